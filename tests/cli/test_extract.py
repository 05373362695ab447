"""`genie extract`, with the real `Extractor` over a model of patterns."""

import io
import json
import os
import re
import subprocess
import sys
from pathlib import Path

import commands
import pytest
from commands import extract, printed, raising

from genie import DataError
from genie.cli import main
from genie.data import read_rows

model = commands.model


def test_a_pipe_gets_json_lines(capsys, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.TextIOWrapper(io.BytesIO(b"total 2")))
    assert extract("a.txt", "-", "--text", "none\u2028here") == 0
    literal, file, piped = printed(capsys)
    assert literal == {
        "id": None,
        "text": "none\u2028here",
        "fields": {"total": None},
        "evidence": {"total": []},
        "absent": {"total": 1.0},
        "share_read": 1.0,
    }
    assert (file["id"], file["path"], "text" in file) == ("a.txt", "a.txt", False)
    quote = {"value": "9.00", "text": "9.00", "start": 9, "end": 13}
    assert file["evidence"] == {"total": [quote | {"confidence": 0.5, "method": "normalised"}]}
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
    text = "total 1.234 shop [red]\x1b[2J tax €2"
    assert extract("--text", text, "-f", "shop", "-f", "iban", "-f", "tax:amount") == 0
    out = capsys.readouterr().out
    assert re.search(r"total +1234 or 1.234 +ambiguous +0.50 +1.234", out)
    assert re.search(r"tax +2 +€ +normalised", out)
    assert re.search(r"iban +absent", out)
    assert r"[red]\x1b[2J" in out


def test_out_destroys_nothing_unasked(capsys):
    row = '{"text": "total 1"}\n'
    Path("d.jsonl").write_text(row)
    assert extract("a.txt", "--out", "d.jsonl") == 1
    assert extract("d.jsonl", "--out", "./d.jsonl", "--overwrite") == 1
    assert extract("a.txt", "-f", "a", "-f", "a", "--out", "d.jsonl", "--overwrite") == 1
    assert Path("d.jsonl").read_text() == row
    assert re.search("(?s)add --overwrite.*also an input", capsys.readouterr().err)
    assert extract("a.txt", "--out", "d.jsonl", "--overwrite") == 0
    assert read_rows("d.jsonl")[0].id == "a.txt"


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ([], "nothing to read"),
        (["gone.txt"], "gone.txt: no such file"),
        (["*.pdf"], "none matches"),
        (["a.txt", "--out", "out.docx"], "not a format that Genie writes"),
        (["a.txt", "--workers", "2"], "Add --ray"),
        (["a.txt", "--out", "a.txt/out.jsonl"], "cannot write"),
        (["a.txt", "--field", "due:dat"], 'Did you mean "date"'),
        (["a.txt", "--check", "net = total"], '"net" is not one of the fields'),
        (["a.txt", "-f", "items[].parts[].name"], "nest only one deep"),
        (["a.txt", "--reference-date", "soon"], "not a date"),
    ],
)
def test_mistakes_give_one_line_before_a_model_loads(capsys, model, arguments, message):
    assert extract(*arguments) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n"), model.loads) == ("", 1, 0)
    assert message in err


def test_ctrl_c_keeps_the_rows_written(model):
    model.before = raising(KeyboardInterrupt, at="interrupt")
    assert extract("--text", "total 1", "--text", "interrupt", "--out", "out.jsonl") == 130
    assert read_rows("out.jsonl")[0].fields == {"total": ("1",)}


def test_a_closed_pipe_is_quiet(capsys, monkeypatch):
    reading, writing = os.pipe()
    os.close(reading)
    with os.fdopen(writing, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", pipe)
        assert extract("a.txt") == 141
    assert capsys.readouterr().err == ""


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="needs a device that is always full")
def test_a_full_disk_behind_standard_output_is_told_once(capsys, monkeypatch):
    # Closing the file flushes it, as Python does when it exits.
    with Path("/dev/full").open("w") as full, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", full)
        assert extract("a.txt") == 1
    assert capsys.readouterr().err == "genie: No space left on device\n"


def test_help_loads_nothing_heavy():
    command = [sys.executable, "-X", "importtime", "-m", "genie", "--help"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert "extract" in done.stdout
    assert not re.search(r"\| +(torch|numpy|transformers|rich)$", done.stderr, re.MULTILINE)


def test_the_share_read_is_told_and_is_no_label(capsys, monkeypatch, model):
    Path("a.txt").write_text("nothing")
    monkeypatch.setattr("genie.pipeline.passages.Search.share_read", lambda search: 0.125)
    assert extract("a.txt", "--out", "out.jsonl") == 0
    assert json.loads(Path("out.jsonl").read_text())["share_read"] == 0.125
    assert read_rows("out.jsonl")[0].fields == {"total": ()}
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    assert extract("a.txt") == 0
    assert "Read 12% of the text" in capsys.readouterr().out


def test_review_marks_are_shown_and_counted_and_drop_nothing(capsys, monkeypatch, model):
    arguments = ["--text", "cover\ftotal 9\f", "-f", "iban", "--min-confidence", "0.95"]
    model.absence = 0.8
    assert extract(*arguments) == 0
    out, err = capsys.readouterr()
    row = json.loads(out)
    assert (row["fields"]["total"], row["needs_review"]) == ("9", ["iban", "total"])
    assert [row["evidence"]["total"][0][key] for key in ("page", "status")] == [2, "review"]
    assert "need review: 2." in err
    monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "dumb")
    assert extract(*arguments) == 0
    assert re.search(r"(?s)absent +0.80 +review.*0.50 +9 +2 +review", capsys.readouterr().out)
    assert extract("a.txt", "--precision", "95") == 2


def files(*names):
    for name in map(Path, names):
        name.parent.mkdir(parents=True, exist_ok=True)
        name.write_text("total 1")


def test_a_folder_is_read_in_order_and_only_hidden_files_are_left_out(capsys):
    files("in/b.txt", "in/a/z", "in/a/.hidden", "in/.git/x.txt", "in/[c].txt")
    Path("in/d.png").write_bytes(b"\x89PNG\r\n\x1a\n\0\0")
    Path("in/e.jsonl").write_text('{"id": 7, "text": "total 7"}')
    Path("in/a/loop").symlink_to("..")
    Path("in/f.txt").symlink_to("gone")
    os.mkfifo("in/g.txt")
    Path("empty").mkdir()
    assert extract("in", "empty") == 1
    rows = printed(capsys)
    assert [row["id"] for row in rows if "error" not in row] == [
        "in/[c].txt",
        "in/a/z",
        "in/b.txt",
        7,
    ]
    assert [row["id"] for row in rows if "error" in row] == [
        "in/d.png",
        "in/f.txt",
        "in/g.txt",
        "empty",
    ]


def test_a_pattern_names_each_file_once(capsys):
    files("in/b.txt", "in/a/z.txt", "in/a/y.md", "in/[c].txt")
    assert extract("in/**/*.md", "in/**", "in/[c].txt") == 0
    names = ["a/y.md", "[c].txt", "a/y.md", "a/z.txt", "b.txt", "[c].txt"]
    assert [row["id"] for row in printed(capsys)] == [f"in/{name}" for name in names]


@pytest.mark.parametrize("given", [".", "**/*"])
def test_a_job_does_not_read_its_own_output(given, monkeypatch):
    for _ in range(2):
        assert extract(given, "--out", "out.jsonl", "--overwrite") == 0
        assert [row.id for row in read_rows("out.jsonl")] == ["a.txt"]
    with Path("out.jsonl").open("w") as redirected, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", redirected)
        assert extract(given) == 0
    assert [row.id for row in read_rows("out.jsonl")] == ["a.txt"]


def test_the_bar_knows_the_total_and_leaves_the_pipe_alone(capsys, monkeypatch):
    Path("d.csv").write_text("text\ntotal 1\ntotal 2\n")
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert extract("a.txt", "d.csv") == 0
    out, err = capsys.readouterr()
    assert (len(out.splitlines()), "3/3" in err) == (3, True)
