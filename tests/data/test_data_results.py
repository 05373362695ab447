"""The result row, written and read back."""

import json
import math
from dataclasses import replace
from pathlib import Path

import pytest

from genie import Box, Document, Field
from genie.data import Input, ResultRow, read_predictions, read_results, read_rows
from genie.data.inputs import opened, read_inputs
from genie.data.output import result_line
from genie.data.sources import Source
from genie.documents.document import Page, WordBox

OLD = Path(__file__).parent / "v0.3.0"
TEXT = "2 Oak 36\n1 Pine\ntotal 36 paid 5 paid 1.234 paid 7"
COLUMNS = [Field("count", "number"), Field("value"), Field("amount", "amount")]
ROW = r"(?m)^(?P<count>\d) (?P<value>\w+)(?: (?P<amount>\S+))?"
SCHEMA = (
    Field("items", many=True, fields=COLUMNS, description=ROW),
    Field("total", "amount", description=r"(?<=total )\S+"),
    Field("paid", "number", many=True, description=r"(?<=paid )\S+"),
    Field("due", "date", description=r"(?<=due )\S+"),
)


@pytest.fixture(autouse=True)
def here(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def row(reader):
    words = [WordBox(22, 24, Box(1, 0.5, 0.25, 0.75, 0.375))]
    document = Input.of("a", Document(TEXT, [Page(0, len(TEXT))], words, ("chart 1",)), 7)
    result = reader.read(document.document, SCHEMA, checks=["sum(items.amount) = total"])
    return ResultRow.of(document, result, SCHEMA)


def stored(*rows):
    Path("r.jsonl").write_text("".join(f"{json.dumps(keys)}\n" for keys in rows))
    return list(read_results(Path("r.jsonl")))


def test_a_row_comes_back_whole(row):
    assert row.evidence["total"][0].boxes and row.unread and row.checks and row.needs_review
    assert row.fields["paid"] == ["5", None, "7"]
    assert stored(row.to_dict()) == [row]


def test_the_schema_says_only_what_the_name_does_not(reader):
    schema = [Field("checkout", "date"), Field("guest"), Field("room", many=True)]
    result = reader.read("x", [replace(one, description="y") for one in schema])
    keys = json.loads(result_line(Input("a", "x"), result, Path(), schema))
    assert keys["schema"] == {"checkout": "date", "room": {"many": True}}
    assert list(stored(keys)[0].schema) == schema


def test_an_edited_value_loses_its_evidence_and_no_other_does(row):
    keys = json.loads(json.dumps(row.to_dict()))
    keys["fields"] |= {"total": 37, "paid": ["7", None, "8"], "due": "2026-03-03"}
    keys["fields"]["items"][0]["amount"] = "37"
    [edited] = stored(keys)
    assert edited.fields == keys["fields"] | {"total": "37"}
    assert [entry.text for entry in edited.evidence["paid"]] == ["7", "1.234", None]
    assert [cell.text for cell in edited.evidence["items"][0].values()] == ["2", "Oak", None]
    assert edited.evidence["items"][1] == row.evidence["items"][1]
    assert math.isnan(edited.confidence("total")) and edited.absent == {}


def test_the_schema_follows_a_value_that_was_given_another_shape(row):
    keys = row.to_dict()
    keys["fields"] = {"items": [{"count": "2"}, {"vat": "1"}], "total": ["1", "2"], "paid": "5"}
    [edited] = stored(keys)
    assert edited.fields["items"] == [{"count": "2", "vat": None}, {"count": None, "vat": "1"}]
    assert edited.schema[0].fields == (COLUMNS[0], Field("vat"))
    assert (edited.schema[1].many, edited.schema[2].many) == (True, False)


def test_a_quote_is_found_again_in_a_text_of_another_order(row):
    text = "total\t36\n1 Pine\n2 Oak 36"
    moved = row.located(Document(text))
    assert moved.fields == row.fields
    pine = moved.evidence["items"][1]["value"]
    assert (pine.start, pine.end) == (11, 15)
    assert [(entry.text, entry.start) for entry in moved.evidence["paid"]][2] == ("7", None)


def test_what_makes_no_sense_spoils_only_itself():
    odd = {"text": "t", "fields": {"a": "x"}, "schema": {"a": "colour"}, "share_read": "all"}
    odd |= {"evidence": {"A": [3, {"value": "x", "confidence": 12, "start": "0", "boxes": [1]}]}}
    first, second = stored(odd, {"text": "t", "fields": 3})
    assert (first.fields, first.schema, first.share_read) == ({"a": "x"}, (Field("a"),), 1)
    assert math.isnan(first.confidence("a"))
    assert 'r.jsonl, line 2: "fields" must map' in second.error


def test_a_table_of_predictions_gives_its_confidences():
    Path("r.csv").write_text(
        'id,n,n.confidence,n.status\n1,9,"0,9",found\n2,,0.8,absent\n3,,0.7,ambiguous\n'
    )
    rows = [ResultRow.from_row(row) for row in read_predictions("r.csv", ["n"])]
    assert [(row.confidence("n"), len(row.evidence["n"])) for row in rows] == [
        (0.9, 1),
        (0.8, 0),
        (0.7, 1),
    ]


@pytest.mark.parametrize("suffix", ["jsonl", "csv", "xlsx", "parquet"])
def test_results_of_0_3_0_train_and_are_scored(suffix):
    path = OLD / f"results.{suffix}"
    assert [(row.id, row.fields, bool(row.error)) for row in read_rows(path)] == [
        ("007", {"party": ("Łódź", "[1]"), "total": ("00123",)}, False),
        ("b", {}, False),
        ("c", {"party": (), "total": ()}, False),
        ("bill.pdf", {"party": ("Alder",), "total": ("19.90",)}, False),
        ("gone.txt", {}, True),
    ]
    rows = [ResultRow.from_row(row) for row in read_predictions(path, ["party", "total"])]
    assert [row.confidence("total") for row in rows[:4]] == [0.9, 0.5, 0.8, 0.9]


def test_results_of_0_3_0_open_for_review_though_a_pdfs_order_has_changed():
    _, unsettled, _, pdf, failed = read_results(OLD / "results.jsonl")
    assert unsettled.fields == {"party": ["5", None], "total": None}
    assert "no such file" in failed.error
    document = pdf.document(OLD)
    [before], [after] = pdf.evidence["total"], pdf.located(document).evidence["total"]
    assert document.text[before.start : before.end] != "19.90"
    assert (document.text[after.start : after.end], after.boxes[0].page) == ("19.90", 1)


def test_a_file_on_another_drive_is_named_in_full(monkeypatch):
    def across_drives(path, start):
        raise ValueError("path is on mount 'C:', start on mount 'D:'")

    monkeypatch.setattr("os.path.relpath", across_drives)
    row = ResultRow.of(Input("a", path=Path("a.txt")), None, folder=Path("out"))
    assert row.path == Path("a.txt").absolute().as_posix()


def test_a_named_file_keeps_its_document():
    Path("a.eml").write_text("Date: Tue, 3 Mar 2026 09:00:00 +0000\nSubject: Hi\n\nPay tomorrow")
    Path("t.csv").write_text("file,due\na.eml,\n")
    inputs = map(opened, read_inputs([Source("a.eml"), Source("t.csv")]))
    documents = [*(one.document for one in inputs), read_rows("t.csv")[0].source]
    assert [str(document.date) for document in documents] == ["2026-03-03"] * 3


def test_no_fault_in_one_file_ends_the_rest(monkeypatch):
    def damaged(path):
        raise LookupError("unknown encoding")

    monkeypatch.setattr("genie.data.inputs.read_document", damaged)
    Path("a.txt").write_text("a")
    Path("t.jsonl").write_text('{"file": "a.txt"}\n{"text": "b"}')
    file, named, plain = map(opened, read_inputs([Source("a.txt"), Source("t.jsonl")]))
    assert file.error.startswith("a.txt: cannot read it (LookupError")
    assert named.error.startswith("t.jsonl, line 1: a.txt: cannot read it")
    assert (plain.text, plain.error) == ("b", None)
