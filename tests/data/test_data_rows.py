"""Data sets in: JSON Lines, tables and Python rows."""

import csv
import datetime
import io
import json
from decimal import Decimal

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genie import DataError
from genie.data import read_rows, respell
from genie.rows import Row, label_text

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


@pytest.fixture(scope="module")
def read(tmp_path_factory):
    folder = tmp_path_factory.mktemp("rows")

    def read(name, content, **options):
        path = folder / name
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return read_rows(path, **options)

    return read


def test_nested_row(read):
    [row] = read(
        "a.jsonl",
        '\ufeff\n{"id": 7, "text": "a\\r\\nb", "shop": "S", "fields": {"total": 9.50, "paid": true,'
        ' "party": ["A", " B ", ""], "term": null, "tax": "", "codes": []}}\r\n',
    )
    assert (row.id, row.text, row.extra) == ("7", "a\r\nb", {"shop": "S"})
    assert row.fields == {
        "total": (Decimal("9.5"),),
        "paid": ("true",),
        "party": ("A", "B"),
        "term": (),
        "tax": (),
        "codes": (),
    }
    assert label_text(row.fields["total"][0]) == "9.50"
    assert row.lists == {"party", "codes"}
    assert row.origin.endswith("a.jsonl, line 2")


@pytest.mark.parametrize(
    "content",
    [
        'id,text,code,note\nr1,"Łódź, 9",00123,NA\n',
        "\ufeffID;Text;code;note\r\nr1;Łódź, 9;00123;NA\r\n",
        "id\tTEXT\tcode\tnote\rr1\tŁódź, 9\t00123\tNA",
        "sep=|\nid|text|code|note\nr1|Łódź, 9|00123|NA\n",
        'Receipts, March,,\n,,,\nid,text,code,note,\n\nr1,"Łódź, 9",00123,NA,\n,,,,\n',
        'id, text, code, note\nr1, "Łódź, 9", 00123, NA\n',
        ',id,text,code,note\n0,r1,"Łódź, 9",00123,NA\n',
    ],
)
def test_tables_as_people_save_them(read, content):
    [row] = read("a.csv", content)
    assert (row.id, row.text, row.fields) == (
        "r1",
        "Łódź, 9",
        {"code": ("00123",), "note": ("NA",)},
    )


def test_one_column_is_not_split_and_keeps_its_spaces(read):
    assert [row.text for row in read("a.csv", 'text\n a, b; c\n"d, e"\n')] == [" a, b; c", "d, e"]


def test_a_data_row_is_not_taken_for_the_header(read):
    with pytest.raises(DataError, match=r'no column "text"\. Found: "Body", "Kind"'):
        read("a.csv", "Body,Kind\nhello,mail\nhi,text\nyo,call\n")
    assert len(read("a.csv", "Body,Kind\nhello,mail\nhi,text\n", text_column="body")) == 2


@pytest.mark.parametrize(
    ("cell", "labels"),
    [
        ('["A", "B, C"]', ("A", "B, C")),
        ("['A', \"B's\"]", ("A", "B's")),
        ("['A' 'B']", ("A", "B")),
        ("[]", ()),
        ("[redacted]", ("[redacted]",)),
        ("A; B", ("A; B",)),
    ],
)
def test_lists_in_a_cell(read, cell, labels):
    quoted = cell.replace('"', '""')
    assert read("a.csv", f'text,party\nx,"{quoted}"\n')[0].fields == {"party": labels}


BAD_FILES = [
    ("a.jsonl", '{"text": "a"}\n{"text": "b"', "line 2: not valid JSON"),
    ("a.jsonl", '[{"text": "a"}]', "line 1: not a JSON object"),
    ("a.jsonl", '{"body": "a"}', 'no column "text". Found: "body".*--text-column'),
    ("a.jsonl", '{"text": null}', '"text" is null'),
    ("a.jsonl", '{"text": "a", "id": [1]}', '"id" must be'),
    ("a.jsonl", '{"text": "a", "x": 1, "x": 2}', '"x" is given twice'),
    ("a.jsonl", '{"text": "a", "fields": ["x"]}', '"fields" must map'),
    ("a.jsonl", '{"text": "a", "fields": {"x": {"y": {}}}}', 'field "x": "y": nested too deep'),
    ("a.jsonl", '{"text": "a", "x": 1e999999}', "limit of 100 digits"),
    ("a.jsonl", '{"text": "a", "x": ' + "[" * 40 + "]" * 40 + "}", "limit of 32 levels"),
    ("a.jsonl", "[" * 100_000, "limit of 32 levels"),
    ("a.jsonl", "\n\n", "no rows"),
    ("a.jsonl", '{"text": "a"}'.encode("utf-16")[:-1], "cut short"),
    ("a.csv", "text,x\nCafé,1\n".encode() + b"Caf\xe9,2\n", "row 3: this is not UTF-8"),
    ("a.csv", b"PK\x03\x04\x14\0", "binary data"),
    ("a.csv", "text,x\na,b,1\n", "row 2: the header has 2 columns.* has 3"),
    ("a.csv", "text,x\nfirst line\nsecond,1\n", "row 2: the header has 2 columns.* has 1"),
    ("a.csv", 'text,x\n"open,1\nb,2\n', "row 2: not valid CSV"),
    ("a.csv", "text,x,x\na,1,2\n", 'row 1: "x" is given twice'),
    ("a.csv", "text,,x\na,1,2\n", "column 2 holds a value but has no name"),
    ("a.csv", "text,x\na,[“A”]\n", "not a valid list"),
    ("a.csv", "text,total\na,1\n,1\n", "row 3: labels with no text"),
    ("a.csv", "text" + "," * 20_000, "limit of 16,384 columns"),
    ("a.xls", "", "not a format that Genie reads"),
]


@pytest.mark.parametrize(("name", "content", "message"), BAD_FILES, ids=range(len(BAD_FILES)))
def test_bad_files_name_the_place_and_the_cause(read, name, content, message):
    with pytest.raises(DataError, match=f"{name}.*{message}"):
        read(name, content)


def test_an_overlong_line_is_refused(read, monkeypatch):
    monkeypatch.setattr("genie.data.readers.lines.MAX_LINE", 30)
    with pytest.raises(DataError, match="line 1: past the limit of 30 characters"):
        read("a.jsonl", json.dumps({"text": "x" * 30}))


def test_python_rows_keep_their_types():
    day = datetime.date(2026, 3, 3)
    moment = datetime.datetime(2026, 3, 3)
    row = {"text": "t", "a": 0.1, "b": float("nan"), "c": day, "d": moment, "e": "[1]"}
    first, second = read_rows(iter([row, Row("u", {})]))
    assert first.fields == {
        "a": (Decimal("0.1"),),
        "b": (),
        "c": (day,),
        "d": (day,),
        "e": ("[1]",),
    }
    assert second.origin == "row 2"
    with pytest.raises(DataError, match="row 1: expected a dict"):
        read_rows(["just a text"])


def test_data_sets_and_data_frames():
    from datasets import ClassLabel, Dataset, DatasetDict

    data = Dataset.from_dict({"text": ["a", "b"], "risk": [1, 0], "party": [["A", "B"], None]})
    assert read_rows(data.to_pandas())[0].fields == {"risk": (1,), "party": ("A", "B")}
    data = data.cast_column("risk", ClassLabel(names=["low", "high"]))
    assert [row.fields for row in read_rows(data)] == [
        {"risk": ("high",), "party": ("A", "B")},
        {"risk": ("low",), "party": ()},
    ]
    with pytest.raises(DataError, match="one split"):
        read_rows(DatasetDict(train=data))


def test_respell_never_merges_two_fields():
    rows = read_rows([{"text": "t", "Due_Date": ["x"]}, {"text": "t", "A": "1", "a": "2"}])
    first, second = respell(rows, ["due date", "a"])
    assert (first.fields, first.lists) == ({"due date": ("x",)}, {"due date"})
    assert second.fields == {"A": ("1",), "a": ("2",)}


words = st.text(min_size=1).filter(lambda text: text == text.strip())
tables = st.lists(st.tuples(st.text().filter(str.strip), st.lists(words, max_size=3)), min_size=1)


@seeded
@given(tables, st.sampled_from(",;\t|"), st.booleans())
def test_any_text_survives_both_formats(read, table, separator, ascii_only):
    written = io.StringIO()
    cells = [(text, json.dumps(values, ensure_ascii=ascii_only)) for text, values in table]
    csv.writer(written, delimiter=separator).writerows([("text", "x"), *cells])
    lines = [json.dumps({"text": t, "x": values}, ensure_ascii=ascii_only) for t, values in table]
    for rows in read("a.csv", written.getvalue()), read("a.jsonl", "\n".join(lines)):
        assert [(row.text, list(row.fields["x"])) for row in rows] == table


@seeded
@given(
    st.sampled_from(["a.csv", "a.jsonl"]),
    st.sampled_from([b"", b"text,x\n", b'{"text": "a", "fields": ']),
    st.binary() | st.text("{}[]\"':,;\n\r\\ 1ex\0").map(str.encode),
)
def test_any_bytes_give_rows_or_a_data_error(read, name, start, rest):
    try:
        assert all(isinstance(row.text, str) for row in read(name, start + rest))
    except DataError as error:
        assert name in str(error)
