"""Tables and pages from `genie extract`, as other programs and as Genie itself read them."""

import csv
from pathlib import Path

import commands
import lxml.html
import openpyxl
import pyarrow.parquet as pq
import pytest
from commands import extract, write_rows

from genie.cli import main
from genie.data import read_rows
from genie.rows import label_text

model = commands.model
TABLES = ["r.csv", "r.tsv", "r.xlsx", "r.parquet"]
TEXTS = [
    "=1+1 total =cmd|x party @a party -b",
    "total -12.50",
    "'=quoted total '+1",
    'one;=2\r\ntwo\t"three"\ftotal 00123 party Łódź\n',
    "<r><t>rich</t></r>",
    "  _x0041_ \x1b total [1] 🧾 ",
    "total NA",
]


@pytest.fixture(autouse=True)
def schema(model):
    Path("s.yaml").write_text("party: {many: true}")


def labels(name):
    return [
        (row.id, row.text, {n: list(map(label_text, own)) for n, own in row.fields.items()})
        for row in read_rows(name)
    ]


@pytest.mark.parametrize("out", TABLES)
@pytest.mark.parametrize("others", [[], ["a.txt", "gone.txt"]])
def test_a_table_trains_as_json_lines_do(out, others):
    rows = [{"id": f"={n:03}", "text": text} for n, text in enumerate([*TEXTS, "total 1.234"])]
    for name in ("r.jsonl", out):
        status = extract(write_rows(rows), *others, "--schema", "s.yaml", "--out", f"new/{name}")
        assert status == bool(others)
    assert labels(f"new/{out}") == labels("new/r.jsonl")
    assert main(["eval", "new/r.jsonl", "--predictions", f"new/{out}"]) == 0
    assert sorted(file.name for file in Path("new").iterdir()) == sorted(["r.jsonl", out])


def test_no_cell_is_a_formula():
    data = write_rows({"id": "+1", "text": text} for text in TEXTS)
    for out in ("r.csv", "r.xlsx"):
        assert extract(data, "-f", "=party", "--out", out) == 0
    with Path("r.csv").open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for line in csv.reader(file) for cell in line]
    assert {cell for cell in cells if cell.startswith(tuple("=+-@"))} == {"-12.50"}
    sheet = openpyxl.load_workbook("r.xlsx").active
    assert {cell.data_type for line in sheet.rows for cell in line} == {"s", "n"}
    assert [sheet[place].value for place in ("C2", "E5", "C6")] == [TEXTS[0], "00123", TEXTS[4]]


def test_side_columns_and_their_types():
    texts = ["\ftotal 1.234 kg party A\fparty B", "\ud83e"]
    data = write_rows({"id": n, "text": text} for n, text in enumerate(texts))
    assert extract(data, "--schema", "s.yaml", "--min-confidence", "1", "-o", "r.parquet") == 0
    found, empty = pq.read_table("r.parquet").to_pylist()
    assert list(found)[:4] == ["id", "text", "party", "total"]
    assert (found["id"], found["party"], found["party.page"]) == (0, ["A", "B"], [2, 3])
    sides = [found[f"total.{side}"] for side in ("confidence", "status", "unit", "quote", "page")]
    assert (found["total"], sides) == (None, [0.5, "ambiguous", "kg", "1.234", 2])
    assert (empty["party"], empty["total.confidence"], empty["total.status"]) == ([], 1, "accepted")
    assert empty["text"] == "\ufffd"


def test_a_workbook_cuts_nothing(capsys):
    # The second fits by Python's count of characters, but not by Excel's.
    texts = ["total 1 ".ljust(32_767, "x"), "total 2 " + "🧾" * 17_000, "total " + "9" * 40_000]
    assert extract(write_rows({"text": text} for text in texts), "--out", "new/r.xlsx") == 1
    rows = read_rows("new/r.xlsx")
    assert [row.text for row in rows[:2]] == texts[:2]
    assert '"total" is past Excel\'s limit' in rows[2].error
    assert (
        "too long for a cell: 1. Their rows name files in new/r.xlsx.texts"
        in capsys.readouterr().err
    )


def test_what_a_table_cannot_hold_is_refused_before_the_work(capsys, model, monkeypatch):
    assert extract("a.txt", "-f", "ID", "--out", "r.csv") == 1
    assert extract("a.txt", "-f", "total.unit", "--out", "r.parquet") == 1
    assert capsys.readouterr().err.count("another name") == 2
    monkeypatch.setattr("genie.data.writers.workbook.MAX_ROWS", 1)
    assert extract("a.txt", "a.txt", "--out", "r.xlsx") == 1
    assert (model.seen, list(Path().glob("r.*"))) == ([], [])


def test_a_page_highlights_values_and_keeps_text_as_text():
    text = '🧾 <script>alert(1)</script> total <b>"9"</b> & party A'
    data = write_rows([{"id": "<i>", "text": text}])
    assert extract(data, "a.txt", "gone.txt", "--schema", "s.yaml", "-f", "l", "-o", "r.html") == 1
    page = lxml.html.parse("r.html").getroot()
    assert page.xpath("//script | //b | //i") == []
    row, file = page.find_class("text")
    assert (row.text_content(), file.text_content().split()) == (text, ["🧾", "total", "9.00"])
    assert [(mark.text, mark.get("title")) for mark in row] == [
        ('<b>"9"</b>', "l, total"),
        ("A", "party"),
    ]
    assert "no such file" in page.find_class("error")[0].text


def test_a_row_that_names_a_file_goes_on_naming_it():
    Path("d.csv").write_text("file,total\na.txt,\n")
    assert extract("d.csv", "--out", "new/r.parquet") == 0
    [row] = pq.read_table("new/r.parquet").to_pylist()
    assert (row["id"], row["path"], row["total"]) == ("a.txt", "../a.txt", "9.00")
    assert read_rows("new/r.parquet")[0].text == "🧾\r\ntotal 9.00"
