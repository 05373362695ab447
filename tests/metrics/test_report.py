"""The HTML report."""

import errno
import re
import shutil
from pathlib import Path

import pytest

import genie
from genie import DataError, Evidence, Result
from genie.result import Weight

TEXT = "🧾👩‍👩‍👧 Tip 2.00, <script>alert(1)</script> {{ 7 * 7 }} fee 2.00, total 9.00"
GOLD = [{"id": "<i>r1", "text": TEXT, "fields": {"<b>total": "9.00"}}]


def page_for(tmp_path, gold=GOLD, **options):
    genie.evaluate(gold, report=tmp_path / "report.html", **options)
    return (tmp_path / "report.html").read_text("utf-8")


def test_errors_are_marked_at_their_evidence_and_text_stays_text(tmp_path):
    start = TEXT.rindex("2.00")
    evidence = {"<b>total": [{"value": "2.00", "text": "2.00", "start": start, "end": start + 4}]}
    page = page_for(tmp_path, predictions=[{"fields": {"<b>total": "2.00"}, "evidence": evidence}])
    assert re.search(
        r'fee <mark class="predicted"[^>]*>2.00</mark>, total <mark class="gold"', page
    )
    assert "🧾👩‍👩‍👧 Tip 2.00, &lt;script&gt;alert(1)&lt;/script&gt; {{ 7 * 7 }}" in page
    assert not re.search(r"<script|<b>total|<i>r1|https?:|src=", page)


def test_offsets_that_do_not_hold_are_ignored(tmp_path):
    evidence = {"<b>total": [{"value": "2.00", "text": "2.00", "start": 0, "end": 4}]}
    page = page_for(tmp_path, predictions=[{"fields": {"<b>total": "2.00"}, "evidence": evidence}])
    assert re.search(r'Tip <mark class="predicted"[^>]*>2.00</mark>', page)


def test_long_texts_are_shortened_and_no_error_is_hidden(tmp_path):
    text = "filler " * 5000 + "Dorna AG" + " filler" * 5000
    gold = [{"text": text, "x": "Dorna AG", "y": [f"n{n}" for n in range(15)]}] * 30
    page = page_for(tmp_path, gold, predictions=[{"x": None}] * 30)
    assert page.count(">Dorna AG</mark>") == 20
    assert (page.count(">Dorna AG</bdi>"), page.count(">n14</bdi>")) == (30, 30)
    assert re.search(r"⋯</span>filler ", page) and len(page) < 250_000
    links = re.findall(r'href="#(errors-[\d-]+)">(\d+)<', page)
    assert [count for link, count in links if f'id="{link}"' in page] == ["30", "450"]


def test_a_long_value_is_whole_with_its_difference_marked(tmp_path):
    gold, answer = ("word " * 200 + f"{n} days" for n in (30, 60))
    page = page_for(tmp_path, [{"text": "t", "x": gold}], predictions=[{"x": answer}])
    assert re.findall(r'(?:word ){200}<mark class="differs"[^>]*>(.)</mark>0 days', page) == [
        "3",
        "6",
    ]


def test_gold_is_not_shaded_inside_another_number(tmp_path):
    page = page_for(tmp_path, [{"text": "12.50 and 50", "x": "50"}], predictions=[{"x": None}])
    assert '12.50 and <mark class="gold"' in page


def test_records_stand_side_by_side(tmp_path):
    items = [{"name": f"<b>{n}", "price": str(n)} for n in range(100)]
    given = [*items[:50], {"name": "<b>50", "price": "9"}, *items[52:]]
    gold, answers = ([{"text": "t", "fields": {"items": own}}] for own in (items, given))
    page = page_for(tmp_path, gold, predictions=answers)
    left, right = (
        [
            re.sub(r"(\s|<.*?>)+", " ", line).strip()
            for line in re.findall("<tr.*?</tr>", table, re.S)
        ]
        for table in re.findall('<table class="records">.*?</table>', page, re.S)
    )
    assert left[1:] == [
        "50 right records",
        "51 &lt;b&gt;50 50",
        "52 &lt;b&gt;51 51",
        "48 right records",
    ]
    assert right[2:4] == ["51 &lt;b&gt;50 9", "gold record 52 was missed"]


def test_a_failed_report_leaves_the_earlier_one(tmp_path, monkeypatch):
    earlier = page_for(tmp_path, predictions=GOLD)

    def fill_the_disk(path, content):
        path.write_text("<!doc")
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_bytes", fill_the_disk)
    with pytest.raises(DataError, match="No space left"):
        page_for(tmp_path, predictions=[GOLD, GOLD])
    assert [file.read_text("utf-8") for file in tmp_path.iterdir()] == [earlier]


class Attentive:
    name, fields, fixed, trained_on = "attentive", (), False, frozenset()
    explained = 0

    def read_many(self, texts, fields):
        return (self.read(text, fields) for text in texts)

    def read(self, text, fields, attention=False):
        self.explained += attention
        weights = (Weight(2, 7, 0.2), Weight(8, 9, 0.8)) if attention else ()
        return Result({"x": "9"}, {"x": [Evidence("9", "9", 8, 9, 0.9, attention=weights)]})


def test_attention_is_asked_for_only_the_rows_shown(tmp_path):
    model = Attentive()
    page = page_for(tmp_path, [{"text": "🧾 total 9", "x": "9"}] * 10, model=model)
    assert model.explained == 3
    assert '🧾 <mark class="heat" title="20.0%" style="--heat:0.5">total</mark>' in page
    assert '<mark class="heat quote" title="80.0%" style="--heat:1.0">9</mark>' in page


def test_only_an_earlier_report_is_replaced(tmp_path):
    assert page_for(tmp_path, predictions=GOLD) == page_for(tmp_path, predictions=GOLD)
    (tmp_path / "report.html").write_text("my page")
    with pytest.raises(DataError, match="not a Genie report"):
        page_for(tmp_path, predictions=GOLD)
    assert (tmp_path / "report.html").read_text() == "my page"


# For each text node that has the words: the left and top of each of their characters.
PLACES = """words => {
  const nodes = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT), found = [];
  while (nodes.nextNode()) {
    const node = nodes.currentNode, start = node.data.indexOf(words), range = new Range();
    if (start >= 0) found.push([...words].map((_, at) => {
      range.setStart(node, start + at);
      range.setEnd(node, start + at + 1);
      return [range.getBoundingClientRect().left, Math.round(range.getBoundingClientRect().top)];
    }));
  }
  return found;
}"""


def test_nothing_is_cut_broken_or_reordered_on_a_phone_or_in_print(tmp_path):
    api = pytest.importorskip("playwright.sync_api", reason="the layout's test needs Playwright")
    if not (chromium := shutil.which("chromium") or shutil.which("chromium-browser")):
        pytest.skip("the layout's test needs chromium on PATH")
    name, amount = "counterparty_registered_company_name_as_on_the_invoice", "1 234 567,50"
    items = [{"description": "Oak shelf, oiled, with brackets", "price": amount, "sum": amount}]
    text = f"שלום {amount}\n(net) Birch and Sons"
    gold = [{"text": text, "fields": {name: "Birch and Sons", "items": items}}]
    sets = {f"runs/model-{n}": [{name: f"wrong{n}", "items": items}] for n in range(3)}
    page_for(tmp_path, gold, predictions=sets)
    with api.sync_playwright() as playwright:
        offline = "--host-resolver-rules=MAP * ~NOTFOUND"
        page = playwright.chromium.launch(executable_path=chromium, args=[offline]).new_page()
        page.goto((tmp_path / "report.html").as_uri())
        for media, width in (("screen", 1280), ("screen", 390), ("print", 718)):
            page.emulate_media(media=media)
            page.set_viewport_size({"width": width, "height": 800})
            cells = (
                "[...document.querySelectorAll('td, dd')].map(c => c.getBoundingClientRect().right)"
            )
            assert max(page.evaluate(cells)) <= width
            assert all(page.get_by_text(f"wrong{n}").is_visible() for n in range(3))
            for words in ("company", "(net)", amount.replace(" ", "\xa0")):
                found = page.evaluate(PLACES, words)
                assert found and all(own == sorted(own) for own in found), (words, width)
                assert all(len({top for _, top in own}) == 1 for own in found), (words, width)
