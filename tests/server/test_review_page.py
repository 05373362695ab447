"""The page, in real Chromium."""

import json
import re
import shutil
import subprocess
import sys
import threading
from contextlib import contextmanager
from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path

import pytest
from live_server import CODE, proposed, result, saved, serving, write_rows
from playwright.sync_api import expect, sync_playwright

from genie import Extractor, Field
from genie.cli import main
from genie.server.review.proposals import read_results, text_key

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
MODEL = str(Path(__file__).parents[1] / "format1" / "t5")
# The box on screen of the first place where some words stand, on one line.
BOX = """words => {
  const sheet = document.getElementById("sheet");
  const place = (at) => {
    const nodes = document.createTreeWalker(sheet, NodeFilter.SHOW_TEXT);
    while (at > nodes.nextNode().length) at -= nodes.currentNode.length;
    return [nodes.currentNode, at];
  };
  const [range, start] = [new Range(), sheet.textContent.indexOf(words)];
  range.setStart(...place(start));
  range.setEnd(...place(start + words.length));
  return range.getBoundingClientRect().toJSON();
}"""

pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


@pytest.fixture(scope="module")
def browser():
    expect.set_options(timeout=30_000)
    with sync_playwright() as playwright:
        only_loopback = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"
        yield playwright.chromium.launch(executable_path=CHROMIUM, args=[only_loopback])


@pytest.fixture
def page(browser):
    page, faults, hosts = browser.new_page(), [], set()
    page.on("pageerror", lambda error: faults.append(error))
    page.on("console", lambda line: "Security Policy" in line.text and faults.append(line.text))
    page.on("request", lambda request: hosts.update(re.findall(r"^https?://([^:/]+)", request.url)))
    yield page
    page.close()
    assert (faults, hosts) == ([], {"127.0.0.1"})


@contextmanager
def command(*arguments):
    """`genie serve` in a process of its own, which ends as in a crash."""
    line = [sys.executable, "-m", "genie", "serve", "--review", "results.jsonl", *arguments]
    with subprocess.Popen(line, stderr=subprocess.PIPE, text=True) as server:
        try:
            yield next(line.split()[1] for line in server.stderr if line.startswith("Page:"))
        finally:
            server.kill()


def card(page, name):
    return page.locator(f".card[data-name='{name}']")


def turn_to(page, name):
    card(page, name).locator("h3").click()
    expect(card(page, name)).to_have_attribute("aria-current", "true")


def press(page, key, status):
    page.keyboard.press(key)
    expect(page.locator("#status")).to_contain_text(status)


def edit(page, key, text):
    page.keyboard.press(key)
    page.fill("#input", text)
    page.keyboard.press("Enter")


def drag_over(page, words):
    box = page.evaluate(BOX, words)
    page.mouse.move(box["left"] + 1, box["top"] + 5)
    page.mouse.down()
    page.mouse.move(box["right"] - 1, box["top"] + 5, steps=2)
    page.mouse.up()


def test_extract_correct_restart_and_train(page, tmp_path, monkeypatch, tiny_base):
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

    page.keyboard.press("x")
    expect(page.locator("#error")).to_contain_text("does not answer")
    expect(card(page, "name")).not_to_contain_text("Confirmed")
    with command("--port", url.rpartition(":")[2]):
        press(page, "x", "Saved: name")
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
    options = ["--base", str(tiny_base), "--epochs", "1", "--quiet"]
    assert main(["train", str(labels), "--out", "model", *options]) == 0
    learnt = {field.name: field.type for field in Extractor.load("model").fields}
    assert learnt == {"due": "date", "name": "text"}


def test_lists_ambiguities_and_undo(page, reader, tmp_path):
    text, labels = "🧾 Ann, Bo and Cy Lee\fowe 1.234 to Di", tmp_path / "labels.jsonl"
    doubt = {"value": None, "method": "ambiguous", "readings": ["1.234", "1234"]}
    party = [proposed(text, "Ann", 0.9), proposed(text, "Di", 0.4)]
    total = [proposed(text, "1.234", 0.99, **doubt)]
    rows = [
        {"id": "scan.pdf", "fields": {}, "error": "scan.pdf has no text."},
        result("r", text, {"iban": 0.8}, ["party"], party=party, total=total),
    ]
    with serving(reader, labels, read_results(write_rows(tmp_path / "r.jsonl", rows))) as client:
        page.goto(str(client.base_url))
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


def test_a_token_dropped_files_and_the_api_docs(page, reader, tmp_path):
    labels, token = tmp_path / "labels.jsonl", "a-token-for-these-tests"
    schema = [Field(**CODE, many=True), Field("other", description="Z")]
    with serving(reader, labels, schema=schema, token=token) as client:
        page.goto(str(client.base_url))
        page.fill("#token", token)
        page.keyboard.press("Enter")
        expect(page.locator("#fields")).to_have_value("code, other")
        page.fill("#fields", "code")
        files = page.evaluate_handle("""() => {
          const dropped = new DataTransfer();
          dropped.items.add(new File(["%PDF-1.7 cut short"], "bad.pdf"));
          dropped.items.add(new File(["<p>🧾 C1 &amp; <b>C22</b>"], "mail.html"));
          return dropped;
        }""")
        page.dispatch_event("main", "drop", {"dataTransfer": files})
        expect(page.locator("mark")).to_have_text(["C1", "C22"])
        expect(page.locator("#error")).to_contain_text("bad.pdf")
        press(page, "Enter", "Every field is confirmed")
        assert saved(labels) == {"mail.html": {"code": ["C1", "C22"]}}

        page.click("header a")
        page.click(".opblock-post .opblock-summary")
        expect(page.locator(".opblock-body")).to_contain_text("multipart/form-data")


def test_another_site_in_the_browser_gets_nothing(page, reader, tmp_path):
    labels, rows = tmp_path / "labels.jsonl", [result("r", "private", {"iban": 0.5})]
    cases = read_results(write_rows(tmp_path / "r.jsonl", rows))
    pages = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    site = ThreadingHTTPServer(("127.0.0.1", 0), pages)
    with site, serving(reader, labels, cases) as client:
        threading.Thread(target=site.serve_forever, args=(0.01,), daemon=True).start()
        page.goto(f"http://127.0.0.1:{site.server_port}")
        site.shutdown()
        decision = json.dumps({"key": text_key("private"), "name": "iban", "items": []})
        attempt = """([url, body, mode, type]) =>
          fetch(url, { method: "POST", body, mode, headers: { "Content-Type": type } })
            .then((answer) => answer.text(), () => "refused")"""
        url = str(client.base_url.join("/review/decide"))
        for way in (["cors", "application/json"], ["no-cors", "text/plain"]):
            assert page.evaluate(attempt, [url, decision, *way]) == "refused"
        assert not labels.exists()
        page.goto(str(client.base_url))
        assert "private" in page.evaluate(attempt, [url, decision, "cors", "application/json"])
