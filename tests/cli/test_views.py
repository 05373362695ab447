"""Records, checks, scans and unread parts, on a terminal and in the closing summary."""

import json
import re
import sys
from email.message import EmailMessage
from pathlib import Path

import commands
import pytest
from commands import extract, printed
from PIL import Image, ImageDraw, ImageFont

model = commands.model
INVOICE = "items oak 3.00\nitems [red]pine €4.00\fnet 7.00 tax 1.00 total 9.00"
FLAGS = ["-f", "items[].name", "-f", "items[].amount:amount", "-f", "net", "-f", "tax"]


@pytest.fixture
def shown(capsys, monkeypatch):
    """Runs the command with standard output on a terminal."""

    def run(*arguments):
        monkeypatch.setattr(sys.stdout, "isatty", lambda: True)
        monkeypatch.setenv("TERM", "dumb")
        assert extract(*arguments) == 0
        return capsys.readouterr()

    return run


def test_checks_come_from_the_flags_and_from_the_schema_file(capsys):
    Path("s.yaml").write_text("fee: amount\nchecks: [fee < total, sum(items.amount) = net]")
    assert extract("--text", INVOICE, "--schema", "s.yaml", *FLAGS, "--check", "net+tax=total") == 0
    [row] = printed(capsys)
    assert row["checks"] == {
        "fee < total": None,
        "sum(items.amount) = net": True,
        "net+tax=total": False,
    }
    assert row["fields"]["items"][0] == {"name": "oak", "amount": "3.00"}
    assert sorted(row["needs_review"]) == ["net", "tax", "total"]


def test_records_are_a_table_and_failed_checks_are_counted(shown):
    checks = ["--check", "net + tax = total", "--check", "items.amount < 3.5", "--check", "net > 0"]
    out, err = shown("--text", INVOICE, *FLAGS, "-f", "iban", *checks)
    assert re.search(r"items +name +amount +confidence +page +review", out)
    assert re.search(r"1 +oak +3.00 +0.90 +1 +\n +2 +\[red\]pine +4.00 € +0.90 +1 +amount", out)
    assert re.search(r"total +9.00 +normalised +0.50 +9.00 +2 +review", out)
    assert "Check fails: net + tax = total" in out and "Check holds: net > 0" in out
    assert "accepted" not in out  # there was no threshold to reach
    assert err == "Values that need review: 4.\nFailed checks: 2.\n"


def test_unread_parts_are_shown_and_are_told_once_a_job(shown):
    mail = EmailMessage()
    mail.set_content("total 9")
    mail.add_attachment(b"\0\1", "application", "zip", filename="sums.zip")
    for name in ("a.eml", "b.eml"):
        Path(name).write_bytes(bytes(mail))
    out, err = shown("a.eml", "b.eml", "-f", "iban")
    assert len(re.findall(r"Not read: .*sums.zip", out)) == 2
    assert re.search(r"iban +absent +1.00 +review", out)
    assert err.splitlines()[1:] == ["Attachments, charts and other parts that were not read: 2."]


def test_a_scan_shows_its_pages_and_gives_boxes(capsys, monkeypatch):
    pages = [Image.new("L", (400, 100), "white") for _ in range(2)]
    for page, text in zip(pages, ["Thank you", "The total 19.90"], strict=True):
        ImageDraw.Draw(page).text((20, 30), text, font=ImageFont.load_default(32))
    pages[0].save("scan.tif", save_all=True, append_images=pages[1:])
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    assert extract("scan.tif") == 0
    out, err = capsys.readouterr()
    assert "page 1 of 2" in err and "page 2 of 2" in err
    [evidence] = json.loads(out)["evidence"]["total"]
    [box] = evidence["boxes"]
    assert (evidence["value"], box["page"], box["left"] > 0.3) == ("19.90", 2, True)


def test_kleister_s_format_refuses_records_before_the_work(capsys, model):
    assert (extract("a.txt", *FLAGS, "--out", "out.tsv"), model.seen) == (1, [])
    assert "cannot hold the records" in capsys.readouterr().err
