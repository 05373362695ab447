"""`genie extract`, around a stand-in model that quotes the word after a field's name."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path
from types import SimpleNamespace

import pytest

from genie import DataError, Evidence, Field, Result, SchemaError
from genie.cli import main
from genie.cli.extract import parse_field
from genie.io import read_rows


def find(name, text):
    if not (found := re.search(rf"{name} (\S+)", text)):
        return []
    if found[1] == "1.234":
        return [
            Evidence(None, found[1], *found.span(1), 0.5, "ambiguous", "EUR", ("1.234", "1234"))
        ]
    return [Evidence(found[1], found[1], *found.span(1), 0.9)]


class StandIn:
    fields = ()

    def __init__(self):
        self.loads = 0

    def load(self, model, **options):
        self.loads += 1
        return self

    def read_many(self, texts, fields):
        for text in texts:
            if text == "interrupt":
                raise KeyboardInterrupt
            if fields[0].name == "unknown":
                raise SchemaError("no such field")
            evidence = {field.name: find(field.name, text) for field in fields}
            yield Result({n: e[0].value if e else None for n, e in evidence.items()}, evidence)


@pytest.fixture(autouse=True)
def model(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("a.txt").write_bytes("🧾\r\ntotal 9.00".encode())
    model = StandIn()
    monkeypatch.setitem(sys.modules, "genie.extractor", SimpleNamespace(Extractor=model))
    return model


def extract(*arguments):
    return main(["extract", *arguments, "--field", "total"])


def printed(capsys):
    return [json.loads(line) for line in capsys.readouterr().out.splitlines()]


def test_a_pipe_gets_json_lines(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"total 2")))
    assert extract("a.txt", "-", "--text", "none\u2028here") == 0
    literal, file, piped = printed(capsys)
    assert literal == {
        "id": None,
        "text": "none\u2028here",
        "fields": {"total": None},
        "evidence": {"total": []},
        "share_read": 1.0,
    }
    assert (file["id"], file["path"], "text" in file) == ("a.txt", "a.txt", False)
    quote = {"value": "9.00", "text": "9.00", "start": 9, "end": 13}
    assert file["evidence"] == {"total": [quote | {"confidence": 0.9, "method": "copied"}]}
    assert (piped["text"], piped["fields"]) == ("total 2", {"total": "2"})


def test_bad_rows_do_not_stop_the_rest(capsys):
    Path("d.jsonl").write_text('{"id": 1, "text": null}\nbroken\n{"id": 3, "text": "total 3"}\n')
    assert extract("d.jsonl", "gone.txt", "a.txt") == 1
    rows = printed(capsys)
    assert [row["id"] for row in rows] == [1, None, 3, "gone.txt", "a.txt"]
    assert [row["fields"].get("total") for row in rows] == [None, None, "3", None, "9.00"]
    assert rows[1]["error"].startswith("d.jsonl, line 2: not valid JSON")


def test_output_reads_back_from_anywhere(tmp_path, monkeypatch):
    Path("d.csv").write_text("id,text\nr1,total 1.234\nr2,none\n")
    assert extract("a.txt", "d.csv", "gone.txt", "--out", "new/out.jsonl") == 1
    monkeypatch.chdir(tmp_path.parent)
    out = tmp_path / "new/out.jsonl"
    rows = read_rows(out)
    assert rows[0].text == "🧾\r\ntotal 9.00"
    # The ambiguous number and the failed file label nothing; only "none" labels an absence.
    assert [row.fields for row in rows] == [{"total": ("9.00",)}, {}, {"total": ()}, {}]
    out.write_text(out.read_text().replace('{"total": null}', '{"total": "1234"}', 1))
    assert read_rows(out)[1].fields == {"total": ("1234",)}
    assert main(["eval", str(out), "--predictions", str(out)]) == 0
    (tmp_path / "a.txt").write_text("edited")
    with pytest.raises(DataError, match="has changed since this row was written"):
        read_rows(out)


def test_a_terminal_gets_an_inert_table(capsys, monkeypatch):
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    assert extract("--text", "total 1.234 shop [red]\x1b[2J", "-f", "shop", "-f", "iban") == 0
    out = capsys.readouterr().out
    assert re.search(r"total +1.234 or 1234 +EUR +ambiguous +0.50 +1.234", out)
    assert re.search(r"iban +absent", out)
    assert r"[red]\x1b[2J" in out


def test_out_destroys_nothing_unasked(capsys):
    row = '{"text": "total 1"}\n'
    Path("d.jsonl").write_text(row)
    assert extract("a.txt", "--out", "d.jsonl") == 1
    assert extract("d.jsonl", "--out", "./d.jsonl", "--overwrite") == 1
    assert extract("a.txt", "-f", "unknown", "--out", "d.jsonl", "--overwrite") == 1
    assert Path("d.jsonl").read_text() == row
    assert re.search("(?s)add --overwrite.*also an input", capsys.readouterr().err)
    assert extract("a.txt", "--out", "d.jsonl", "--overwrite") == 0
    assert read_rows("d.jsonl")[0].id == "a.txt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to read"),
        (["gone.txt"], "gone.txt: no such file"),
        (["."], "this is a folder"),
        (["a.pdf"], "does not read .pdf files"),
        (["a.txt", "--out", "out.csv"], "JSON Lines only"),
        (["a.txt", "--out", "a.txt/out.jsonl"], "cannot write"),
        (["a.txt", "--field", "due:dat"], 'Did you mean "date"'),
        (["a.txt", "--reference-date", "soon"], "not a date"),
    ],
)
def test_mistakes_give_one_line_before_a_model_loads(capsys, model, arguments, message):
    assert extract(*arguments) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), model.loads) == ("", 1, 0)
    assert message in err


def test_a_colon_may_belong_to_the_name():
    assert parse_field("due date: Date") == Field("due date", type="date")
    assert parse_field("price at 10:30") == Field("price at 10:30")
    assert parse_field("Q: who pays?") == Field("Q: who pays?")


def test_ctrl_c_keeps_the_rows_written():
    assert extract("--text", "total 1", "--text", "interrupt", "--out", "out.jsonl") == 130
    assert read_rows("out.jsonl")[0].fields == {"total": ("1",)}


def test_a_closed_pipe_is_quiet(capsys, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", pipe)
        assert extract("a.txt") == 141
    assert capsys.readouterr().err == ""


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "genie", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in done.stdout
    assert not re.search(r"\| +(torch|numpy|transformers|rich)$", done.stderr, re.MULTILINE)


def test_the_share_read_is_told_and_is_no_label(capsys, monkeypatch, model):
    partly = Result({"total": None}, {"total": []}, share_read=0.125)
    monkeypatch.setattr(model, "read_many", lambda texts, fields: (partly for _ in texts))
    assert extract("a.txt", "--out", "out.jsonl") == 0
    assert json.loads(Path("out.jsonl").read_text())["share_read"] == 0.125
    assert read_rows("out.jsonl")[0].fields == {"total": ()}
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert extract("a.txt") == 0
    assert "Read 12% of the text" in capsys.readouterr().out
