"""The page in real Chromium, and what a person does on it."""

import re
import shutil
from contextlib import contextmanager

import pytest
from live_server import MADE, serving, write_rows

from genie.server.review.items import read_items

sync_api = pytest.importorskip("playwright.sync_api", reason="the page's tests need Playwright")
expect = sync_api.expect
CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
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


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("the page's tests need chromium on PATH")
    expect.set_options(timeout=30_000)
    with sync_api.sync_playwright() as playwright:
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


@pytest.fixture
def labels(tmp_path):
    return tmp_path / "labels.jsonl"


@pytest.fixture
def review(page, reader, labels):
    """Serves these rows of results, and opens the page on them."""

    @contextmanager
    def start(*rows, **options):
        items = read_items(write_rows(labels.with_name("results.jsonl"), rows)) if rows else ()
        with serving(reader, labels, items, **options) as client:
            visit(page, client)
            yield client

    return start


def visit(page, client):
    page.goto("about:blank")
    page.goto(f"{client.base_url}/#token={MADE.secret}")
    expect(page.locator("main section:visible")).to_have_count(1)


def card(page, name):
    return page.locator(f".card[data-name='{name}']")


def turn_to(page, name):
    card(page, name).locator("h3").click()
    expect(card(page, name)).to_have_attribute("aria-current", "true")


def press(page, key, status="", error=""):
    expect(page.locator("#cards")).to_have_js_property("inert", False)
    page.keyboard.press(key)
    expect(page.locator("#error" if error else "#status")).to_contain_text(error or status)


def edit(page, key, text, **outcome):
    page.keyboard.press(key)
    page.fill("#input:focus", text)
    press(page, "Enter", **outcome)


def drag(page, start, end):
    page.mouse.move(*start)
    page.mouse.down()
    page.mouse.move(*end, steps=2)
    page.mouse.up()


def drag_over(page, words):
    box = page.evaluate(BOX, words)
    drag(page, (box["left"] + 1, box["top"] + 5), (box["right"] - 1, box["top"] + 5))


def drop(page, files):
    dropped = page.evaluate_handle(
        """files => {
          const dropped = new DataTransfer();
          for (const [name, text] of files) dropped.items.add(new File([text], name));
          return dropped;
        }""",
        [list(file) for file in files.items()],
    )
    page.dispatch_event("main", "drop", {"dataTransfer": dropped})


def hold(page, action):
    """Keep the page's next request of this kind waiting. Gives the function that lets it go."""
    held = []
    page.route(f"**/review/{action}*", lambda route: held.append(route), times=1)

    def release():
        while not held:
            page.wait_for_timeout(10)
        held[0].continue_()

    return release
