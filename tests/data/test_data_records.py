"""Records as labels, and results with records in every format: written, corrected, read back."""

import csv
import datetime
import json
from decimal import Decimal
from pathlib import Path

import lxml.html
import openpyxl
import pandas as pd
import pyarrow.parquet as pq
import pytest

import genie
from genie import DataError, Document, Field
from genie.data import Input, ResultRow, read_predictions, read_rows, respell
from genie.data.output import result_line
from genie.data.writers import side_files, writer_for
from genie.data.writers.page import page_line
from genie.data.writers.table import check_names
from genie.rows import label_text

COLUMNS = [Field("id", "text"), Field("text"), Field("amount", "amount")]
LINE = r"(?m)^(?P<id>\d+) (?P<text>\S+)(?: (?P<amount>\S+))?"
SCHEMA = [
    Field("items", many=True, fields=COLUMNS, description=LINE),
    Field("ship to", fields=[Field("city")], description=r"to (?P<city>\w+)"),
    Field("total", "amount", description=r"(?<=total )\S+"),
    Field("due", "date", description=r"(?<=due )\S+"),
    Field("order", description=r"(?<=order )\S+"),
]
CHECK = "sum(items.amount) = total"
TEXTS = [
    "007 =Oak 1,036.50\n007 =Oak 1,036.50\n2 <b>\nto Łódź total 2,073.00 due 2026-03-03 order 123",
    "3 Pine 5.00\ntotal 9.00 order 00123",
    "nothing",
]
OAK = {"id": "007", "text": "=Oak", "amount": "1036.50"}
ITEMS = [[OAK, OAK, {"id": "2", "text": "<b>", "amount": None}]]
ITEMS += [[{"id": "3", "text": "Pine", "amount": "5.00"}], []]
FORMATS = ["r.jsonl", "r.csv", "r.tsv", "r.xlsx", "r.parquet"]


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def write(reader):
    def write(name, texts=TEXTS, ids=("a", "007", "c"), schema=SCHEMA, checks=(CHECK,)):
        out, line = Path(name), page_line if name.endswith(".html") else result_line
        lines = []
        for text, row_id in zip(texts, ids, strict=False):
            document = Document(text, unread=("chart 1",) * (text == "nothing"))
            result = reader.read(document, schema, checks=checks)
            lines.append(line(Input.of("t", document, row_id), result, Path(), schema))
        if writer := writer_for(out):
            writer(lambda: map(json.loads, lines), out, out)
        else:
            out.write_text("\n".join(lines), "utf-8")
        return out

    return write


def records(rows, name="items"):
    return [
        [{key: cell and label_text(cell) for key, cell in own.items()} for own in row.records[name]]
        for row in rows
    ]


def table(name):
    with Path(name).open(encoding="utf-8-sig", newline="") as file:
        return list(csv.reader(file))


def save_table(name, rows):
    with Path(name).open("w", encoding="utf-8", newline="") as file:
        csv.writer(file).writerows(rows)


def test_records_from_wherever_objects_can_be_stored():
    shops = [{"city": "Leeds"}, None, None]
    rows = [{"text": "t", "items": own, "shop": s} for own, s in zip(ITEMS, shops, strict=True)]
    frame = pd.DataFrame(rows)
    frame.to_parquet("a.parquet")
    frame.to_json("a.json")
    frame.to_json("a.jsonl", orient="records", lines=True)
    frame.to_csv("printed.csv")
    pd.read_parquet("a.parquet").to_csv("numpy.csv")
    frame.assign(items=frame["items"].map(json.dumps)).to_excel("a.xlsx")
    for data in (rows, frame, pd.read_parquet("a.parquet"), *Path().iterdir()):
        read = read_rows(data)
        assert records(read) == ITEMS, data
        assert records(read, "shop") == [[{"city": "Leeds"}], [], []]
        assert [(row.fields, row.lists) for row in read] == [({}, {"items"})] * 3


def test_records_by_column_in_long_rows_and_in_another_spelling():
    wanted = [[{"name": "A", "n": "1"}, {"name": "B", "n": None}]]
    by_column = [{"text": "t", "Items": {"Name": ["A", "B"], "n": [1, None]}}]
    field = Field("items", many=True, fields=["name", "n"])
    [row] = respell(read_rows(by_column), [field])
    assert (records([row]), row.lists) == (wanted, {"items"})
    long = [{"text": "t", "field": "items", "value": record} for record in wanted[0]]
    assert records(read_rows(long)) == wanted


@pytest.mark.parametrize(
    ("labels", "message"),
    [
        ([[{"a": "1"}, "b"]], "values or objects, not both"),
        ([[{"a": "1"}], "b"], 'row 2: field "x" is a plain value, but an object in row 1'),
        ([[{"a": ["1"]}]], '"a": nested too deep'),
        ([dict.fromkeys(map(str, range(51)), "1")], "limit of 50 fields"),
        (["[rows in items]"], 'its records are in "items"'),
    ],
)
def test_bad_records(labels, message):
    with pytest.raises(DataError, match=message):
        read_rows([{"text": "t", "x": label} for label in labels])


@pytest.mark.parametrize("ids", [("a", "007", "c"), (None, None, None), (1, 1, 2)])
@pytest.mark.parametrize("name", FORMATS)
def test_every_format_gives_the_same_labels_and_confidences(write, name, ids):
    rows = read_rows(write(name, ids=ids))
    assert [(row.text, row.id) for row in rows] == [
        (text, own and str(own)) for text, own in zip(TEXTS, ids, strict=True)
    ]
    assert (records(rows), records(rows, "ship to")) == (ITEMS, [[{"city": "Łódź"}], [], []])
    assert [{n: list(map(label_text, own)) for n, own in row.fields.items()} for row in rows] == [
        {"total": ["2073.00"], "due": ["2026-03-03"], "order": ["123"]},
        {"total": ["9.00"], "due": [], "order": ["00123"]},
        {"total": [], "due": [], "order": []},
    ]
    assert all(row.lists == {"items"} for row in rows)
    assert {*Path().iterdir()} <= {Path(name), *side_files(Path(name), SCHEMA)}
    first, second, _ = map(ResultRow.from_row, read_predictions(name, SCHEMA))
    cell = first.evidence["items"][1]["amount"]
    assert (cell.text, cell.confidence, first.confidence("total")) == ("1,036.50", 0.9, 0.5)
    assert 0 < second.confidence("due") <= 1


@pytest.mark.parametrize("name", FORMATS)
def test_a_number_that_is_not_settled_does_not_train_as_absent(write, name):
    schema = [*SCHEMA, Field("paid", "number", many=True, description=r"(?<=paid )\S+")]
    write(name, ["1 Oak 1.234\n2 Elm 5\ntotal 1.234 paid 5 paid 1.234"], schema=schema)
    [row] = read_rows(name)
    assert row.fields == {"ship to": (), "due": (), "order": ()}
    assert records([row]) == [
        [{"id": "1", "text": "Oak"}, {"id": "2", "text": "Elm", "amount": "5"}]
    ]


def test_every_format_trains_the_same_fields(write, tiny_base):
    texts = [
        f"{n} Oak 1,00{n}.50\n1{n} Elm 7.00\ntotal 1,{n + 7:03}.50 due {n} March 2026"
        for n in range(1, 9)
    ]
    schema = [SCHEMA[0], SCHEMA[2], Field("due", "date", description=r"(?<=due ).+")]
    learnt = set()
    for name in ("r.jsonl", "r.csv", "r.xlsx", "r.parquet"):
        data = write(name, texts, range(8), schema)
        result = genie.train(data, f"{name}.model", base=tiny_base, epochs=1, quiet=True)
        learnt.add(frozenset(result.fields))
    [fields] = learnt
    items, total, due = ({one.name: one for one in fields}[own.name] for own in schema)
    assert (items.many, [column.name for column in items.fields]) == (
        True,
        ["id", "text", "amount"],
    )
    assert (due.type, total.type) == ("date", "amount")


def test_a_null_left_in_a_list_is_no_label_even_with_no_evidence():
    Path("t.csv").write_text('text,paid\nt,"[""5"", null, ""7""]"\n')
    assert read_rows("t.csv")[0].fields == {}


def test_with_no_threshold_a_table_shows_doubt_checks_and_unread_parts(write):
    frames = pd.read_csv(write("r.csv")), pd.read_parquet(write("r.parquet"))
    for frame in frames:
        assert list(frame["total.status"]) == ["found", "review", "review"]
        assert list(frame["order.status"]) == ["found", "found", "review"]
        assert list(frame["due.status"]) == ["found", "absent", "review"]
    assert list(frames[0][f"check: {CHECK}"][:2]) == ["passed", "failed"]
    assert frames[0]["unread parts"][2] == "chart 1"
    rows = pq.read_table("r.parquet").to_pylist()
    assert [row[f"check: {CHECK}"] for row in rows] == [True, False, None]
    assert ([row["items"] for row in rows], rows[2]["unread parts"]) == (ITEMS, ["chart 1"])


def test_the_workbook_is_clean_and_typed(write):
    book = openpyxl.load_workbook(write("r.xlsx"))
    assert book.sheetnames == ["results", "items", "ship to", "evidence"]
    header, first, second, third = book["results"].values
    ending = ("fields to review", f"check: {CHECK}", "unread parts")
    assert header == ("id", "text", *(field.name for field in SCHEMA), *ending)
    assert first[2:7] == (
        "[rows in items]",
        "[row in ship to]",
        2073,
        datetime.datetime(2026, 3, 3),
        "123",
    )
    assert (second[0], second[6], second[8], third[9]) == ("007", "00123", "failed", "chart 1")
    assert set(second[7].split(", ")) == {"items", "total"}
    assert [book["results"][at].fill.fill_type for at in ("E2", "E3")] == [None, "solid"]
    assert list(book["items"].values)[:2] == [
        ("id", "items.id", "text", "amount"),
        ("a", "007", "=Oak", 1036.5),
    ]
    assert ("a", "items", 2, "amount", "1036.50", 0.9, "found", None, "1,036.50", None) in list(
        book["evidence"].values
    )
    assert not any(cell.data_type == "f" for sheet in book for row in sheet for cell in row)


@pytest.mark.parametrize(
    ("kind", "text", "cell"),
    [
        ("auto", "9.50", 9.5),
        ("auto", "007.5", "007.5"),
        ("text", "9.50", "9.50"),
        ("number", "0", 0),
        ("number", "1234567890123456", "1234567890123456"),
        ("date", "1899-12-31", "1899-12-31"),
        ("date", "03/04/2026", "03/04/2026"),
    ],
)
def test_a_cell_is_typed_only_where_that_loses_nothing(write, kind, text, cell):
    write("r.xlsx", [text], schema=[Field("x", kind, description=".+")], checks=())
    assert openpyxl.load_workbook("r.xlsx").active["C2"].value == cell
    assert label_text(read_rows("r.xlsx")[0].fields["x"][0]) == text


def test_a_corrected_workbook_gives_the_corrections(write):
    book = openpyxl.load_workbook(write("r.xlsx", [*TEXTS[:2], "total 1.234"]))
    items = book["items"]
    items["D3"] = 7
    items.delete_rows(4)
    items.append(["c", None, "Elm", 2.5])
    assert book["results"]["E4"].value == "[ambiguous: 1.234]"
    book["results"]["E4"] = None
    book.save("fixed.xlsx")
    edited = ResultRow.from_row(read_predictions("fixed.xlsx", SCHEMA)[0]).evidence["items"]
    assert [record["amount"].text for record in edited] == ["1,036.50", None]
    del book["evidence"]
    book.save("fixed.xlsx")
    rows = read_rows("fixed.xlsx")
    added = {"id": None, "text": "Elm", "amount": "2.5"}
    assert records(rows) == [[OAK, OAK | {"amount": "7.00"}], ITEMS[1], [added]]
    assert [row.fields["total"] for row in rows] == [(Decimal(2073),), (Decimal(9),), ()]


def test_a_table_saved_under_a_new_name_finds_its_records(write):
    write("r.csv").rename("fixed.csv")
    assert records(read_rows("fixed.csv")) == ITEMS
    save_table("fixed.items.csv", table("r.items.csv")[:2])
    assert records(read_rows("fixed.csv")) == [[OAK], [], []]


@pytest.mark.parametrize(
    ("row_id", "message"),
    [
        ("7", 'row 5: no document has the id "7"'),
        ("", "row 5: no id"),
        (None, "missing"),
        (0, "missing"),
    ],
)
def test_no_record_is_lost_in_silence(write, row_id, message):
    write("r.csv")
    *rows, last = table("r.items.csv")
    save_table("r.items.csv", [*rows, [row_id, *last[1:]]])
    if row_id is None:
        Path("r.items.csv").unlink()
    elif row_id == 0:
        Path("r.items.csv").write_text("")
    with pytest.raises(DataError, match=message):
        read_rows("r.csv")


def test_a_sheet_made_by_hand_belongs_to_the_empty_column_of_its_name():
    with pd.ExcelWriter("t.xlsx") as book:
        sheets = {
            "Items": {"ID": [2, 2], "text": ["Oak", "Elm"]},
            "mail": {"id": [1, 2], "text": ["a", "b"], "items": None, "notes": None},
            "notes": {"to do": ["label more"]},
        }
        for title, columns in sheets.items():
            pd.DataFrame(columns).to_excel(book, sheet_name=title, index=False)
    rows = read_rows("t.xlsx")
    assert records(rows) == [[], [{"text": "Oak"}, {"text": "Elm"}]]
    assert rows[0].fields == {"notes": ()}


@pytest.mark.parametrize("name", ["r.csv", "r.xlsx"])
def test_any_name_gets_a_table_of_its_own(write, name):
    names = ["results", "Evidence", "../a/b?", "..:a:b?", "x" * 40, "x" * 41]
    schema = [Field(own, fields=["n"], description=f"(?P<n>{n})") for n, own in enumerate(names)]
    [row] = read_rows(write(name, ["0 1 2 3 4 5"], schema=schema, checks=()))
    assert row.records == {own: ({"n": str(n)},) for n, own in enumerate(names)}


def test_evidence_past_a_sheets_last_row_goes_on_in_another(write, monkeypatch):
    monkeypatch.setattr("genie.data.writers.workbook.MAX_ROWS", 10)
    assert openpyxl.load_workbook(write("r.xlsx")).sheetnames[-1] == "evidence 3"
    assert ResultRow.from_row(read_predictions("r.xlsx", SCHEMA)[1]).confidence("order") == 0.5


def test_a_records_column_may_not_pass_for_evidence():
    with pytest.raises(DataError, match=r'"price\.unit" of its own'):
        check_names([Field("items", fields=["price", "price.unit"])], Path("r.csv"))


def test_the_page_shows_records_checks_and_unread_parts(write):
    page = lxml.html.parse(write("r.html")).getroot()
    first, second, third = page.iter("article")
    rows = [
        [cell.text_content().strip() for cell in row]
        for row in first.find_class("records")[0].iter("tr")
    ]
    assert rows[0] == ["id", "text", "amount", "Confidence"]
    assert rows[2:] == [["007", "=Oak", "1036.50", "0.90"], ["2", "<b>", "", "0.90"]]
    assert f"Check failed: {CHECK}" in second.text_content()
    assert "Not read: chart 1" in third.text_content()
    assert [own.get("class") for own in (first, second, third)] == [None, "check", "check"]
