"""No slip on the page writes a label that nobody meant."""

# ruff: noqa: F401, F811 (fixtures are imported)

import pytest
from chromium import (
    browser,
    card,
    drag_over,
    drop,
    edit,
    expect,
    hold,
    labels,
    page,
    press,
    review,
    visit,
)
from live_server import CODE, proposed, result, saved

from genie import Field
from genie.data import Input, ResultRow
from genie.documents import read_document

TEXT = "Birch and Sons owe 1,250.00 and 50 by 3 March 2026, or 4 May 2026, or 06/07/2026"
DUE = proposed(TEXT, "4 May 2026", 0.6, value="2026-05-04", method="normalised")
TOTAL = proposed(TEXT, "1,250.00", 0.7, value="1250.00", method="normalised")
BILL = result("bill", TEXT, due=[DUE], total=[TOTAL])
SCHEMA = [Field(**CODE), Field("buyer", description="Birch"), Field("city", description="Oslo")]


def names(name, *people):
    text = f"{name}: {', '.join(people)}"
    return result(name, text, lists=["party"], party=[proposed(text, one, 0.5) for one in people])


def test_what_is_typed_in_fields_stays_there(page, review, labels):
    with review(BILL, schema=SCHEMA):
        page.fill("#fields", "buyer")
        release = hold(page, "extract")
        page.keyboard.press("Enter")
        page.keyboard.type(", ta")
        release()
        expect(card(page, "buyer")).to_contain_text("Birch")
        page.keyboard.type("x")
        expect(page.locator("#fields")).to_have_value("buyer, tax")
        expect(page.locator("#count")).to_have_text("0 of 3 fields confirmed")
    assert not labels.exists()


def test_what_is_typed_before_the_box_opens_goes_into_it(page, review, labels):
    with review(BILL):
        release = hold(page, "decide")
        page.keyboard.type("\netax")
        release()
        expect(page.locator("#input")).to_have_value("tax")
    assert saved(labels) == {"bill": {"due": "2026-05-04"}}


def test_a_key_that_was_pressed_behind_a_refusal_does_nothing(page, review, labels):
    with review(BILL):
        release = hold(page, "type")
        page.keyboard.type("esoon or so\n\n")
        release()
        expect(page.locator("#error")).to_contain_text("cannot be read")
        expect(page.locator("#input")).to_be_focused()
    assert not labels.exists()


@pytest.mark.parametrize(("action", "label"), [("accept", ["Ann"]), ("absent", [])])
def test_a_double_click_decides_one_document(page, review, labels, action, label):
    with review(names("a", "Ann"), names("b", "Bo")):
        page.locator(f"button[name={action}]").hover()
        page.mouse.down()
        page.mouse.up()
        expect(page.locator("#title")).to_have_text("b")
        expect(page.locator("#cards")).to_have_js_property("inert", False)
        page.mouse.down(click_count=2)
        page.mouse.up(click_count=2)
        press(page, "u", "Undone")
        assert saved(labels) == {}

        # The second of two quick keys comes when the next document has only just appeared.
        page.evaluate("""new MutationObserver(() => queueMicrotask(() => queueMicrotask(() =>
          title.textContent === "b" && document.body.dispatchEvent(
            new KeyboardEvent("keydown", { key: "Enter", bubbles: true }))
        ))).observe(title, { childList: true })""")
        page.click(f"button[name={action}]")
        expect(page.locator("#title")).to_have_text("b")
        page.keyboard.press("ArrowLeft")
        expect(page.locator("#title")).to_have_text("a")
    assert saved(labels) == {"a": {"party": label}}


def test_a_double_click_removes_one_value_and_the_draft_outlives_a_turn(page, review):
    with review(names("a", "Ann", "Bo", "Cy"), names("b", "Di")):
        page.locator(".card .remove").first.dblclick(delay=30)
        for key, values in [("ArrowRight", ["Di"]), ("ArrowLeft", ["Bo", "Cy"])]:
            page.keyboard.press(key)
            expect(page.locator(".value")).to_have_text(values)
        expect(card(page, "party")).to_contain_text("Not saved yet")


def test_a_typed_value_takes_its_normal_form_or_is_refused(page, review, labels):
    doubt = {"method": "ambiguous", "readings": ["2026-06-07", "2026-07-06"]}
    sent = proposed(TEXT, "06/07/2026", 0.9, **doubt)
    with review(result("bill", TEXT, sent=[sent], due=[DUE], total=[TOTAL])):
        edit(page, "e", "06/07/2026", error="ambiguous")
        press(page, "2", "Saved: sent")
        edit(page, "e", "3 March 2026", status="Saved: due")
        edit(page, "e", "Birch and Sons", error="cannot be read")
        page.keyboard.press("Escape")
        drag_over(page, "Birch")
        expect(page.locator("#error")).to_contain_text('"Birch" cannot be read')
        assert saved(labels) == {"bill": {"sent": "2026-07-06", "due": "2026-03-03"}}

        edit(page, "s", "50")
        expect(card(page, "total").locator(".value")).to_have_text("50")
        edit(page, "s", "250", error="does not have these words")


def test_enter_accepts_after_a_click_on_undo(page, review, labels):
    with review(BILL):
        press(page, "x", "Saved: due")
        page.click("#undo")
        expect(page.locator("#status")).to_have_text("Undone: due")
        press(page, "Enter", "Saved: due")
    assert saved(labels) == {"bill": {"due": "2026-05-04"}}


def test_results_keep_their_types_with_no_schema(page, review, reader, labels):
    text, fields = "Leaving on 4 May 2026", [Field("checkout", "date", description="never")]
    row = ResultRow.of(Input("", text, "stay"), reader.read(text, fields), fields).to_dict()
    with review(row):
        drag_over(page, "4 May 2026")
        press(page, "Enter", "Every field")
    assert saved(labels) == {"stay": {"checkout": "2026-05-04"}}


def test_a_restart_keeps_what_was_pasted_and_dropped(page, review, reader, labels):
    with review(schema=SCHEMA):
        page.fill("#text", "Dear Birch,\n  order C7 goes to Oslo")
        page.click("#extract")
        expect(page.locator(".card")).to_have_count(3)
        press(page, "Enter", "Saved")
        drop(page, {"mail.html": "<p>C1 for <b>Birch</b>"})
        expect(page.locator("#title")).to_have_text("mail.html")
    with review():
        expect(page.locator("#queue b")).to_have_text(
            ["Dear Birch, order C7 goes to Oslo", "mail.html"]
        )
        expect(page.locator("#queue small")).to_have_text(["1 of 3 confirmed", "3 to review"])
        page.click("#queue button:has-text('mail.html')")
        expect(page.locator("mark")).to_have_text(["C1", "Birch"])


def test_a_stale_tab_neither_overwrites_nor_undoes(page, browser, review, labels):
    with review(BILL) as client, browser.new_page() as stale:
        visit(stale, client)
        edit(page, "e", "3 March 2026", status="Saved: due")
        press(stale, "Enter", error="changed in another tab")
        expect(card(stale, "due")).to_contain_text("2026-03-03")
        press(stale, "u", "Nothing to undo")
        assert saved(labels) == {"bill": {"due": "2026-03-03"}}

        edit(stale, "e", "2026-05-04", status="Saved: due")
        press(page, "u", error="changed in another tab")
    assert saved(labels) == {"bill": {"due": "2026-05-04"}}


def test_a_file_that_is_reviewed_and_dropped_has_one_row(page, review, reader, labels):
    file = labels.with_name("order.txt")
    file.write_text("C1 or C2")
    document, fields = Input.of("", read_document(file), "order.txt", file), SCHEMA[:1]
    with review(ResultRow.of(document, reader.read(file, fields), fields).to_dict()):
        edit(page, "e", "C2", status="Every field")
        for name, text in [("copy.txt", "C1 or C2"), ("saved again.txt", "\ufeffC1 or C2")]:
            with page.expect_response("**/review/extract"):
                drop(page, {name: text})
            expect(page.locator("#extract")).to_be_enabled()
            expect(page.locator("#queue li")).to_have_count(1)
        press(page, "x", "Every field")
    assert saved(labels) == {"order.txt": {"code": None}}


def test_a_failed_save_says_so_and_can_be_tried_again(page, review, labels):
    with review(BILL):
        labels.mkdir()
        press(page, "Enter", error="Not saved")
        labels.rmdir()
        page.route("**/review/decide", lambda route: route.abort(), times=1)
        edit(page, "e", "3 March 2026", error="Not saved: The server does not answer")
        expect(card(page, "due")).to_contain_text("Not saved yet2026-03-03")
        press(page, "Enter", "Saved: due")
    assert saved(labels) == {"bill": {"due": "2026-03-03"}}
