"""`genie eval`."""

import json
import re
from pathlib import Path

import pytest
from PIL import Image, ImageDraw, ImageFont

from genie.cli import main


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("gold.csv").write_text("id,Body,[red]shop\n1,At Dorna,Dorna\n2,At Brixa,Brixa\n")
    Path("a.csv").write_text("ID;[red]Shop\n2;BRIXA\n1;Dorna\n")
    Path("b.jsonl").write_text('{"id": 1, "fields": {"[red]shop": "Dorna"}}\n')


def run(*options):
    return main(["eval", "gold.csv", "--text-column", "Body", *options])


@pytest.mark.parametrize(("match", "f1"), [("strict", 50), ("loose", 100)])
def test_json_states_the_rule_and_gives_both_scores(capsys, match, f1):
    assert run("--predictions", "a.csv", "--json", "--match", match) == 0
    scores = json.loads(capsys.readouterr().out)
    assert [scores[key] for key in ("match", "f1", "f1_strict", "f1_loose")] == [match, f1, 50, 100]


def test_table_for_one(capsys):
    assert run("--predictions", "a.csv") == 0
    out = capsys.readouterr().out
    assert "2 rows, 2 gold values. Matching is strict" in out
    assert re.search(r"F1, loose +100.0", out)
    assert re.search(r"\[red\]shop +2 +50.0 +50.0 +50.0", out)


def test_several_files_are_compared(capsys):
    assert run("--predictions", "a.csv", "b.jsonl", "--report", "out/report.html") == 0
    out, err = capsys.readouterr()
    assert re.search(r"F1, strict +50.0 +66.7", out)
    assert re.search(r"F1 against the first +– +\+16.7", out)
    assert "b.jsonl: no answer for 1 of 2 rows" in err
    assert "b.jsonl" in Path("out/report.html").read_text("utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["--predictions", "gone.jsonl"], "gone.jsonl: no such file"),
        (["--report", "gold.csv"], "ending in .html"),
        (["--locale", "klingon"], "unknown locale"),
    ],
)
def test_mistakes_give_one_line(capsys, options, message):
    assert run(*options) == 1
    out, err = capsys.readouterr()
    assert (out, err.count("\n")) == ("", 1)
    assert message in err


def test_scans_are_read_and_their_pages_are_told(capsys, monkeypatch):
    scan = Image.new("L", (300, 80), "white")
    ImageDraw.Draw(scan).text((20, 20), "At Dorna", font=ImageFont.load_default(32))
    scan.save("a.png")
    Path("scans.csv").write_text("file,shop\na.png,Dorna\n")
    monkeypatch.setattr("genie.cli.terminal.OCR_SECONDS", 0)
    assert main(["eval", "scans.csv", "--predictions", "scans.csv", "--json"]) == 0
    out, err = capsys.readouterr()
    assert (json.loads(out)["f1"], "OCR: page 1 of 1, a.png" in err) == (100, True)
