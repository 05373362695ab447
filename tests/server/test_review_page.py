"""The page, in real Chromium."""

# ruff: noqa: F401, F811 (fixtures are imported)

import json
import re
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import openpyxl
import psutil
from chromium import (
    browser,
    card,
    drag,
    drag_over,
    drop,
    edit,
    expect,
    labels,
    page,
    press,
    review,
    turn_to,
)
from conftest import payments
from live_server import CODE, MADE, proposed, result, saved, serving, write_rows
from PIL import Image, ImageDraw, ImageFont
from reportlab.pdfgen.canvas import Canvas

from genie import Extractor, Field
from genie.cli import main
from genie.data import Input, ResultRow, read_rows
from genie.server.access import Token
from genie.server.review.items import text_key

MODEL = str(Path(__file__).parents[1] / "format1" / "t5")
TOTAL = Field("total", "amount", description=r"(?<=Total\s)[\d,.]+")


@contextmanager
def command(*arguments):
    """`genie serve` in a process of its own, which ends as in a crash."""
    line = [sys.executable, "-m", "genie", "serve", "--review", "results.jsonl", *arguments]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[1] for line in server.stderr if line.startswith("Page:"))
        finally:
            server.kill()


def test_extract_correct_and_restart(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delenv("GENIE_TOKEN", raising=False)
    labels = Path("genie-labels.jsonl")
    marked_up = (
        "🎉👩‍👩‍👧 <b>pay</b> by 7 March 2026\r\nfrom Cara's city &amp;\r\n"
        "<img src=x onerror=alert(1)><script>alert(2)</script> 🧾 or 9 April 2026 at last"
    )
    Path("<i>a.txt").write_bytes(marked_up.encode())
    write_rows(Path("b.jsonl"), [{"id": "b", "text": "pay by 5 March 2026 from Anna's city"}])
    assert main(["extract", "b.jsonl", "<i>a.txt", "-m", MODEL, "--out", "results.jsonl"]) == 0
    evidence = json.loads(Path("results.jsonl").read_bytes().splitlines()[1])["evidence"]

    with command("--model", MODEL, "--port", "0") as url:
        page.goto(url)
        expect(page.locator("#title")).to_have_text("<i>a.txt")
        assert "#token=" in url and "token" not in page.url
        assert page.locator("#sheet").text_content() == marked_up
        assert page.locator("#sheet :not(mark), #title *, #queue i").count() == 0
        for name, [found] in evidence.items():
            turn_to(page, name)
            assert "".join(page.locator("mark.current").all_text_contents()) == found["text"]

        turn_to(page, "due")
        assert page.locator("mark.current").text_content() == "9 April 2026"
        drag_over(page, " 7 March 2026")
        expect(card(page, "due").locator(".value")).to_have_text("2026-03-07")
        assert page.locator("mark.current").text_content() == "7 March 2026"
        assert not labels.exists()
        press(page, "Enter", "Saved: due")
        edit(page, "e", "Cara")
        expect(page.locator("#title")).to_have_text("b")

        page.keyboard.press("d")
        pasted = "🙂 pay by 2 March 2026\nfrom Dev's city"
        page.fill("#text", pasted)
        page.click("#extract")
        expect(page.locator("mark[data-name=due]")).to_have_text("2 March 2026")
        expect(card(page, "due")).to_contain_text(re.compile(r"\d+%2026-03-02"))
        turn_to(page, "due")
        press(page, "Enter", "Saved: due")

    press(page, "x", error="does not answer")
    expect(card(page, "name")).not_to_contain_text("Confirmed")
    with command("--port", re.search(r":(\d+)", url)[1]) as again:
        page.keyboard.press("x")
        page.fill("#token", again)
        press(page, "Enter", "Saved: name")
        page.reload()
        expect(page.locator("#count")).to_have_text("4 of 6 fields confirmed")
        turn_to(page, "due")
        press(page, "Enter", "Saved: due")
        page.click("#queue button:has-text('a.txt')")
        expect(page.locator("mark[data-name=due]")).to_have_text("7 March 2026")

    assert saved(labels) == {
        "<i>a.txt": {"due": "2026-03-07", "name": "Cara"},
        text_key(pasted)[:12]: {"due": "2026-03-02", "name": None},
        "b": {"due": "2026-03-05"},
    }


def test_lists_ambiguities_and_undo(page, review, labels):
    text = "🧾 Ann, Bo and Cy Lee\fowe 1.234 to Di"
    doubt = {"value": None, "method": "ambiguous", "readings": ["1.234", "1234"]}
    party = [proposed(text, "Ann", 0.9), proposed(text, "Di", 0.4)]
    total = [proposed(text, "1.234", 0.99, **doubt)]
    rows = [
        {"id": "scan.pdf", "fields": {}, "error": "scan.pdf has no text."},
        result("r", text, {"iban": 0.8}, ["party"], party=party, total=total),
    ]
    with review(*rows):
        expect(page.locator(".card h3")).to_have_text(["total", "party", "iban"])
        page.keyboard.press("Enter")
        expect(page.locator("#error")).to_contain_text("ambiguous")
        press(page, "2", "Saved: total")

        values = card(page, "party").locator(".value")
        edit(page, "s", "cy  lee")
        expect(values).to_have_text(["Ann", "Cy Lee", "Di"])
        drag_over(page, "Bo")
        expect(values).to_have_text(["Ann", "Bo", "Cy Lee", "Di"])
        card(page, "party").locator(".remove").last.click()
        press(page, "Enter", "Saved: party")
        press(page, "Enter", "Every field is confirmed")
        first = {"total": "1234", "party": ["Ann", "Bo", "Cy Lee"]}
        assert saved(labels) == {"r": first | {"iban": None}}

        page.keyboard.press("ArrowUp")
        edit(page, "e", "Bo\nAnn & Co")
        expect(values).to_have_text(["Bo", "Ann & Co"])
        press(page, "u", "Undone: party")
        page.keyboard.press("ArrowRight")
        expect(page.locator("#problem")).to_have_text("scan.pdf has no text.")
        press(page, "u", "Undone: iban")
        assert saved(labels) == {"r": first}
        page.keyboard.press("ArrowUp")
        press(page, "r", "Reopened: party")
        expect(values).to_have_text(["Ann", "Di"])
        assert saved(labels) == {"r": {"total": "1234"}}


def test_a_wrong_token_broken_files_and_the_api_docs(page, reader, labels):
    token = Token("a-token-for-these-tests")
    schema = [Field(**CODE, many=True), Field("other", description="Z")]
    with serving(reader, labels, schema=schema, token=token) as client:
        page.goto(str(client.base_url))
        for typed, shows_wrong in [("a-wrong-one", False), (token.secret, True)]:
            expect(page.locator("#wrong-token")).to_be_visible(visible=shows_wrong)
            page.fill("#token", typed)
            page.keyboard.press("Enter")
        expect(page.locator("#fields")).to_have_value("code, other")
        page.fill("#fields", "code, items[].due:dtae")
        drop(page, {"a.txt": "C1"})
        expect(page.locator("#broken")).to_contain_text('"due": unknown type "dtae"')
        page.click("#dismiss")
        page.fill("#fields", "code")
        page.keyboard.press("Escape")
        broken = {f"bad{number}.pdf": f"%PDF-1.7 cut short {number}" for number in range(7)}
        mail = (
            "Content-Type: multipart/mixed; boundary=b\n\n--b\n\nC1 & C22\n--b\n"
            "Content-Type: application/zip\nContent-Disposition: attachment; filename=sums.zip"
            "\n\nPK\n--b--\n"
        )
        drop(page, broken | {"mail.eml": mail})
        expect(page.locator("mark")).to_have_text(["C1", "C22"])
        expect(page.locator("#unread")).to_contain_text("sums.zip")
        press(page, "Enter", "Every field is confirmed")
        expect(page.locator("#broken li")).to_contain_text(list(broken))
        assert saved(labels) == {"mail.eml": {"code": ["C1", "C22"]}}

        page.click("header a")
        page.click(".opblock-post .opblock-summary")
        expect(page.locator(".opblock-body")).to_contain_text("multipart/form-data")


def test_a_pdf_is_reviewed_on_its_pages(page, review, labels):
    pdf = Canvas(str(file := labels.with_name("bill.pdf")), pagesize=(600, 400))
    pdf.drawString(60, 300, "Alder Tools BV")
    pdf.showPage()
    for y, words in [(300, "Total 36.00"), (200, "Paid 1,240.50")]:
        pdf.drawString(60, y, words)
    pdf.save()

    def on_page(number, x, y):
        sheet = page.locator("figure").nth(number - 1)
        sheet.locator("img").scroll_into_view_if_needed()
        box = sheet.bounding_box()
        return box["x"] + box["width"] * x / 600, box["y"] + box["height"] * (1 - y / 400)

    with review(schema=[TOTAL, Field("seller", description="never")]):
        page.set_input_files("#files", file)
        expect(page.locator("figure img")).to_have_count(2)
        (x, y), box = on_page(2, 105, 304), page.locator(".box.current").bounding_box()
        assert 0 < x - box["x"] < box["width"] < 60 and 0 < y - box["y"] < box["height"] < 30
        expect(page.locator("#cards")).to_have_js_property("inert", False)
        page.mouse.click(*on_page(2, 110, 204))
        expect(card(page, "total").locator(".value")).to_have_text("1240.50")
        press(page, "Enter", "Saved: total")
        drag(page, on_page(1, 50, 320), on_page(1, 110, 290))
        press(page, "Enter", "Every field")

        for key, is_down in [("End", True), ("Home", False), ("PageDown", True)]:
            page.keyboard.press(key)
            assert page.evaluate("document.querySelector('main').scrollTop > 0") == is_down
        page.keyboard.press("t")
        expect(page.locator("mark")).to_have_text(["Alder Tools", "1,240.50"])
    assert saved(labels) == {"bill.pdf": {"total": "1240.50", "seller": "Alder Tools"}}


def test_a_scan_is_shown_with_its_box(page, review, labels):
    scan = Image.new("RGB", (400, 120), "white")
    ImageDraw.Draw(scan).text((30, 40), "Total 36.00", "black", ImageFont.load_default(32))
    scan.save(file := labels.with_name("scan.png"))
    with review(schema=[TOTAL]):
        page.set_input_files("#files", file)
        expect(page.locator("figure:has(img) .box")).to_have_count(1)
        expect(page.locator(".value")).to_have_text("36.00")


def test_records_are_a_table_under_their_checks(page, review, reader, labels):
    text = "Oak shelf\t36.00\nSubtotal\t36.00\nhook\t1,004.50\nTotal\t1,040.50"
    columns = [Field("name"), Field("amount", "amount")]
    pattern = r"(?P<name>Oak|Subtotal)[a-z ]*\t(?P<amount>[\d.]+)"
    fields = [Field("items", many=True, fields=columns, description=pattern), TOTAL]
    read = reader.read(text, fields, checks=["sum(items.amount) = total"])
    cells = page.locator("[name=cell]")
    with review(ResultRow.of(Input("", text, "bill"), read, fields).to_dict()):
        expect(page.locator(".failed")).to_contain_text(["sum(items.amount) = total"] * 2)
        edit(page, "e", "Oak shelf")
        edit(page, "e", "free", error="cannot be read")
        page.keyboard.press("Escape")
        page.keyboard.press("Enter")
        expect(page.locator("tbody th")).to_have_text(["✓", "2"])
        page.locator("[title='Delete the row']").last.dblclick(delay=30)
        page.keyboard.press("n")
        expect(cells).to_have_text(["Oak shelf", "36.00", "–", "–"])
        for words, values in [("hook", ["hook", "–"]), ("1,004.50", ["hook", "1004.50"])]:
            drag_over(page, words)
            expect(cells).to_have_text(["Oak shelf", "36.00", *values])
        assert not labels.exists()
        press(page, "Enter", "Saved: items")
        expect(page.locator(".failed")).to_have_count(0)

        edit(page, "e", "36.00", status="A check still fails")
        expect(page.locator("td.doubted")).to_have_text(["36.00", "1004.50"])
        press(page, "r", "Reopened: total")
        with page.expect_download() as download:
            page.click("#workbook")
        download.value.save_as(labels.with_name("review.xlsx"))
    book = openpyxl.load_workbook(labels.with_name("review.xlsx"))
    assert list(book["items"].values)[1:] == [("bill", "Oak shelf", 36), ("bill", "hook", 1004.5)]
    assert list(book["results"].values)[1][-3:] == (1040.5, "total", "passed")
    rows = ({"name": "Oak shelf", "amount": "36.00"}, {"name": "hook", "amount": "1004.50"})
    assert read_rows(labels)[0].records == {"items": rows}


def test_training_from_the_page_proposes_the_rest_anew(page, review, labels, tiny_base):
    rows = payments(13)
    write_rows(labels, [row | {"review": {"key": text_key(row["text"])}} for row in rows[1:]])
    text = rows[0]["text"]
    left = result("left", text, total=[proposed(text, "order", 0.01)])
    with review(left, train=[f"--base={tiny_base}", "--epochs=1"]):
        page.click("#train button")
        expect(page.locator("#training")).to_contain_text("1 document anew", timeout=300_000)
        expect(card(page, "total")).not_to_contain_text("order")
    learnt = Extractor.load(labels.with_name("labels-model-1")).fields
    assert {field.name: field.type for field in learnt} == {"name": "text", "total": "amount"}
    assert len(saved(labels)) == 12


def test_training_shows_its_progress_and_may_stop_or_fail(page, review, tmp_path, monkeypatch):
    def train_by(script):
        python = tmp_path / "python"
        python.write_text(f"#!/bin/sh\n{script}\n")
        python.chmod(0o700)
        monkeypatch.setattr(sys, "executable", str(python))
        page.click("#train button")

    with review(result("r", "Ann", name=[proposed("Ann", "Ann", 0.5)])):
        page.click("#train button")
        expect(page.locator("#error")).to_contain_text("nothing to train on")
        page.click("button[name=accept]")
        expect(page.locator("#count")).to_have_text("1 of 1 fields confirmed")

        train_by(f"echo $$ >{tmp_path}/pid; echo ' 42%  epoch 1.0' >&2; exec sleep 600")
        expect(page.locator("#training")).to_have_text("Training: epoch 1.0")
        page.reload()
        expect(page.locator("#trained")).to_have_js_property("value", 0.42)
        page.click("#stop")
        expect(page.locator("#training")).to_have_text("Stopped.")
        assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))
        for script, told in [
            ("echo 'genie: too few.' >&2; exit 1", "too few."),
            ("kill $$", "-15"),
        ]:
            train_by(script)
            expect(page.locator("#training")).to_contain_text(re.compile(f"failed: .*{told}"))


def test_another_site_in_the_browser_gets_nothing(page, review, labels, tmp_path):
    pages = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    site = ThreadingHTTPServer(("127.0.0.1", 0), pages)
    with site, review(result("r", "private", {"iban": 0.5})) as client:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
        decision = json.dumps(
            {"key": text_key("private"), "name": "iban", "cells": [], "was": None}
        )
        attempt = """([url, body, Authorization, mode, type]) =>
          fetch(url, { method: "POST", body, mode,
                       headers: { "Content-Type": type, Authorization } })
            .then((answer) => answer.text(), () => "refused")"""
        bearer = f"Bearer {MADE.secret}"
        url = str(client.base_url.join("/review/decide"))
        for way in (["cors", "application/json"], ["no-cors", "text/plain"]):
            assert page.evaluate(attempt, [url, decision, bearer, *way]) == "refused"
        assert not labels.exists()
        page.goto(str(client.base_url))
        own = [url, decision, bearer, "cors", "application/json"]
        assert "private" in page.evaluate(attempt, own)
