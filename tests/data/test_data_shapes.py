"""Tables of files, long tables, and output that was corrected in a spreadsheet."""

import csv
import hashlib
from pathlib import Path

import openpyxl
import pytest
from conftest import payments
from hypothesis import given, settings
from hypothesis import strategies as st

import genie
from genie import DataError
from genie.cli import main
from genie.data import absence_note, read_predictions, read_rows
from genie.data.datasets import read_file
from genie.data.readers.cells import cell_value, guarded, unguarded, value_cell


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("data/scans").mkdir(parents=True)
    Path("data/scans/a.txt").write_text("Ann owes 9")


def read(content, **options):
    Path("data/t.csv").write_text(content)
    return read_rows("data/t.csv", **options)


@pytest.mark.parametrize(
    ("content", "options"),
    [
        ("File Name;who\nscans/a.txt;Ann\n", {}),
        ("File,export.csv\n\nid,path,who\nscans/a.txt,scans/a.txt,Ann\n", {}),
        ("Answers\nwho,Contract\nAnn,scans/a.txt\n", {}),
        ("file,who\nscans\\a.txt,Ann\n", {"text_column": "file"}),
    ],
)
def test_a_column_of_files_is_read_from_the_tables_folder(content, options):
    [row] = read(content, **options)
    assert (row.text, row.fields) == ("Ann owes 9", {"who": ("Ann",)})
    assert row.id.replace("\\", "/") == "scans/a.txt"


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("file,who\ndata/scans/a.txt,Ann\n", "row 2: data/data/scans/a.txt: no such file"),
        ("file,who\n,Ann\n", "row 2: no file is named"),
        ("text,who\nscans/a.txt,Ann\n", 'holds the name of a file.*call the column "file"'),
        ("path,sha256,who\nscans/a.txt,0f,Ann\n", "has changed"),
        ("id,text,field,value\n1,a,x,1\n1,b,y,2\n", "row 3: the same id as .*row 2"),
        ("text,field,value\na,,1\n", "row 2: a value needs one name"),
    ],
)
def test_bad_tables(content, message):
    with pytest.raises(DataError, match=message):
        read(content)


def test_beside_a_text_a_file_name_and_an_error_are_fields():
    [row] = read("text,file,error,order.status\nt,scans/a.txt,timeout,sent\n")
    assert list(row.fields) == ["file", "error", "order.status"]


def test_long_rows_are_gathered_in_any_order():
    rows = read(
        "Text,Field,Value,shop\na,party,Ann,S\nb,Party,Cy,T\na,total,,S\na ,party,Bo,S\nb,total,9,T"
    )
    assert [(row.text, row.fields, row.lists, row.extra) for row in rows] == [
        ("a", {"party": ("Ann", "Bo"), "total": ()}, {"party"}, {"shop": "S"}),
        ("b", {"party": ("Cy",), "total": ("9",)}, {"party"}, {"shop": "T"}),
    ]
    assert [r.values["Text"] for r in read_file(Path("data/t.csv"), ["text"])] == ["a", "b"]
    assert genie.evaluate(rows, predictions="data/t.csv").f1 == 100


ONLY_VALUES = "text,field,value\na,city,Leeds\na,day,Monday\nb,city,York\nc,party,Ann\nc,party,Bo\n"


def test_where_long_rows_mark_no_absence_a_field_with_no_row_is_absent():
    rows = read(ONLY_VALUES)
    assert rows[1].fields == {"city": ("York",), "day": (), "party": ()}
    assert (rows[1].implied, rows[1].lists) == ({"day", "party"}, {"party"})
    assert "(5 times in 3 texts)" in absence_note(rows)
    for rows in read(ONLY_VALUES, partly_labelled=True), read(ONLY_VALUES + "a,party,\n"):
        assert (rows[1].fields, absence_note(rows)) == ({"city": ("York",)}, None)


def test_a_value_given_where_long_rows_have_none_is_scored_as_wrong():
    read(ONLY_VALUES)
    guessed = [{"text": "a", "city": "Leeds", "day": "Monday"}, {"city": "York", "day": "me"}]
    guessed.append({"party": ["Ann", "Bo"]})
    assert genie.evaluate("data/t.csv", predictions=guessed).f1 == pytest.approx(200 * 5 / 11, 0.01)


def test_long_rows_that_share_a_text_do_not_contradict_each_other():
    numbered = "id,text,field,value\n1,a,city,Leeds\n2,b,city,York\n3,a,day,Monday\n4,b,city,York\n"
    assert [(row.id, row.fields, row.lists) for row in read(numbered)] == [
        ("1", {"city": ("Leeds",), "day": ("Monday",)}, set()),
        ("2", {"city": ("York",), "day": ()}, set()),
    ]
    # Here ids name documents, of which two have the same text.
    rows = read("id,text,field,value\n1,a,city,Leeds\n1,a,who,Bo\n2,a,day,Monday\n3,b,who,Cy\n")
    assert [list(row.fields) for row in rows] == [["city", "who"], ["day"], ["who", "city", "day"]]


def test_long_rows_of_files_and_wide_rows_that_look_long():
    [row] = read("file,field,value\nscans/a.txt,who,Ann\nscans/a.txt,total,9\n")
    assert (row.text, row.fields) == ("Ann owes 9", {"who": ("Ann",), "total": ("9",)})
    assert list(read("text,field,value,year\na,law,9,2026\n")[0].fields) == [
        "field",
        "value",
        "year",
    ]


def test_output_columns_are_not_labels():
    sha256 = hashlib.sha256(b"Ann owes 9").hexdigest()
    rows = read(
        "id,text,path,sha256,n,n.confidence,n.status,n.quote,gone.confidence,gone.unit,error\n"
        f"1,,scans/a.txt,{sha256},9,0.9,found,9,,,\n"
        "2,'- 1.234,,,,0.9,ambiguous,1.234,,,\n"
        "3,1.234,,,1234,0.9,ambiguous,1.234,,,\n"
        '4,5 and 1.234,,,[5],0.9,ambiguous,"[""5"", ""1.234""]",,,\n'
        "5,,scans/lost.pdf,0f,,,,,,,a scan\n"
        "6,none,,,,0.9,absent,,,,\n"
        "7,typed,,,TRUE,,,,,,too long\n"
    )
    assert [row.text for row in rows[:2]] == ["Ann owes 9", "- 1.234"]
    labels = [row.fields.get("n") for row in rows]
    assert labels == [("9",), None, ("1234",), None, None, (), ("true",)]
    assert {name for row in rows for name in row.fields} == {"n"}
    predicted = read_predictions("data/t.csv", ["n"])
    assert [row.id for row in predicted if row.error] == ["5"]


@settings(derandomize=True, deadline=None, max_examples=300, database=None)
@given(
    st.lists(st.sampled_from([*"'\"=+-@[]{}1. \t", "TRUE", "[rows in x]"]), max_size=5).map("".join)
)
def test_any_cell_comes_back_as_it_was(text):
    assert unguarded(guarded(text)) == unguarded(guarded(text, workbook=True)) == text
    assert not guarded(text).lstrip().startswith(("=", "+", "@"))
    assert cell_value(value_cell(text)) == text.strip()
    assert cell_value(value_cell([text])) == [text]


def test_output_corrected_in_a_spreadsheet_trains_and_scores(trained, tiny_base):
    gold = payments(12, seed=1)
    with Path("in.csv").open("w", newline="") as file:
        csv.writer(file).writerows([("id", "text"), *((r["id"], r["text"]) for r in gold)])
    assert main(["extract", "in.csv", "--model", str(trained.path), "--out", "out.xlsx"]) == 0
    book = openpyxl.load_workbook("out.xlsx")
    header, *rows = book.active.iter_rows()
    for cells, right in zip(rows, gold, strict=True):
        by_name = {name.value: cell for name, cell in zip(header, cells, strict=True)}
        by_name["name"].value = right["fields"]["name"]
        by_name["total"].value = int(right["fields"]["total"])
    book.save("fixed.xlsx")
    assert genie.evaluate(gold, predictions="fixed.xlsx").f1 == 100
    outcome = genie.train("fixed.xlsx", "model", base=tiny_base, epochs=1, quiet=True)
    assert [field.name for field in outcome.fields] == ["name", "total"]
