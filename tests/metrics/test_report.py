"""The HTML report."""

import re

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


def test_long_texts_and_many_errors_are_shortened(tmp_path):
    gold = [{"text": "filler " * 5000 + "Dorna AG" + " filler" * 5000, "x": "Dorna AG"}] * 30
    page = page_for(tmp_path, gold, predictions=[{"x": None}] * 30)
    assert page.count(">Dorna AG</mark>") == 20
    assert "documents with errors: 30, of which 20 are shown" in page
    assert len(page) < 50_000


class Attentive:
    name, fields, trained_on = "attentive", (), frozenset()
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
