"""From (text, value) rows to quotes, forms and a development split."""

import datetime
import random
import tracemalloc
from csv import writer
from decimal import Decimal

import pytest

from genie import DataError, Field
from genie.data import read_rows
from genie.metrics.values import spreadsheet_labels
from genie.normalize import Conventions, Normaliser
from genie.trainer.alignment import align
from genie.trainer.data_report import data_report
from genie.trainer.label_search import Aligner
from genie.trainer.schema_inference import infer_specs
from genie.trainer.split import hold_out


@pytest.mark.parametrize(
    ("text", "label", "quotes"),
    [
        ("Due 60.30, in 30 days", "30", [(14, "30")]),
        ("12 Mill\nLane", "12 Mill Lane", [(0, "12 Mill\nLane")]),
        ("to NORVIK, INC. today", "Norvik_Inc.", [(3, "NORVIK, INC.")]),
        ("by 3 March 2026", "2026-03-03", [(3, "3 March 2026")]),
        ("by 3 March 2026", datetime.date(2026, 3, 3), [(3, "3 March 2026")]),
        ("sum 9.00 of 19.00", Decimal(9), [(4, "9.00")]),
        ("Mieszka w Krakowie.", "Kraków", [(10, "Krakowie")]),
        ("Живёт в Казани.", "Казань", [(8, "Казани")]),
        ("sum 9.50", "9.00", []),
        ("sum 123456", "1234.56", []),
        ("the cart", "art", []),
    ],
)
def test_a_label_is_found_by_its_words_its_value_or_its_likeness(text, label, quotes):
    spans = Aligner(text, Conventions()).find(label)
    assert [(start, text[start:end]) for start, end in spans] == quotes


def infer(pairs, can_write=True, csv=None):
    rows = read_rows([{"text": text, "fields": {"it": label}} for text, label in pairs])
    if csv:
        with csv.open("w", encoding="utf-8-sig", newline="") as file:
            writer(file).writerows([("text", "it"), *pairs])
        rows = spreadsheet_labels(read_rows(csv))
    aligned = [align(row, Conventions()) for row in rows]
    return infer_specs(aligned, [Field("it")], Conventions(), can_write)[0], aligned


def test_labels_as_written_stay_as_written():
    spec, _ = infer([(f"on {day} May 2026", f"{day} May 2026") for day in range(1, 9)])
    assert (spec.field.type, spec.rewrites, spec.generates) == ("text", False, False)


def test_a_normaliser_is_preferred_to_a_rewrite():
    spec, _ = infer([(f"on {day} May 2026", f"2026-05-0{day}") for day in range(1, 9)])
    assert (spec.field.type, spec.rewrites, spec.locale) == ("date", False, None)


def test_labels_teach_the_order_of_day_and_month():
    spec, _ = infer([(f"on 0{day}/11/2026", f"2026-0{day}-11") for day in range(1, 9)])
    assert (spec.field.type, spec.locale) == ("date", "en_US")


def test_a_house_style_needs_a_rewrite_which_a_tagger_lacks():
    pairs = [(f"with Norvik {n} Ltd", f"Norvik_{n}_Ltd") for n in range(8)]
    assert infer(pairs)[0].rewrites
    assert not infer(pairs, can_write=False)[0].rewrites


def test_typos_allow_neither_rewriting_nor_generating(vocabulary):
    pairs = [(f"code K{n}", f"K{n}") for n in range(20)]
    spec, aligned = infer([*pairs, ("from Norvik", "Norvick"), ("code K7", "Q8"), ("no", None)])
    assert not spec.rewrites and not spec.generates
    told = data_report(aligned, 0, [spec], vocabulary, can_write=True)
    [field] = told.fields
    assert (field.quoted, len(field.rewritten), field.absent) == (20, 1, 1)
    assert "row 22. Those labels are not trained on" in str(told)


def test_labels_that_are_not_in_the_text_become_choices_booleans_or_generated():
    texts = [f"message {n}" for n in range(12)]
    assert infer(zip(texts, ["calm", "angry"] * 6, strict=True))[0].options == ("angry", "calm")
    assert infer(zip(texts, [True, False] * 6, strict=True))[0].field.type == "boolean"
    assert infer((text, "xyz" * (n + 1)) for n, text in enumerate(texts))[0].generates


def test_lists_and_their_repeats_are_inferred():
    once, twice = infer([("a b", ["a", "b"])])[0], infer([("a a", ["a", "a"])])[0]
    assert (once.field.many, once.field.unique, twice.field.unique) == (True, True, False)


def test_an_alias_is_aligned_on_the_phrase_that_keeps_going_with_it():
    pairs = [(f"{verb} to Leeds", "Leeds") for verb in ("go", "fly", "ride", "walk", "drive")]
    pairs += [(text, "New York") for text in ("go to NYC", "NYC please", "ride to NYC now")]
    spec, aligned = infer(pairs)
    quotes = [row.row.text[slice(*row.fields["it"][0].spans[0])] for row in aligned[5:]]
    assert spec.rewrites and quotes == ["NYC"] * 3


def test_the_report_suggests_mt5_for_letters_that_the_base_lacks(vocabulary):
    spec, aligned = infer([("Живёт в Казани", "Казани")])
    assert "mt5" in str(data_report(aligned, 0, [spec], vocabulary, can_write=True))


def test_a_group_and_equal_texts_stay_on_one_side():
    rows = [{"text": f"t{n % 57}", "fields": {"a": "t"}, "shop": f"s{n % 19}"} for n in range(95)]
    training, development = hold_out(read_rows(rows), "Shop", seed=1)
    assert development and len(training) + len(development) == 95
    assert not {r.extra["shop"] for r in training} & {r.extra["shop"] for r in development}
    training, development = hold_out(read_rows(rows), None, seed=1)
    assert development and not {r.text for r in training} & {r.text for r in development}
    with pytest.raises(DataError, match=r'no "shops" to group by\. Did you mean "shop"'):
        hold_out(read_rows(rows), "shops", seed=1)


def test_a_long_label_with_a_slip_is_found_in_little_memory():
    chance = random.Random(0)
    words = ["".join(chance.choices("abcdefghij", k=6)) for _ in range(3000)]
    quote = " ".join(words[1000:1200]) + " buyer’s own " + " ".join(words[1200:1400])
    text = f"{' '.join(words[:1000])} {quote} {' '.join(words[1400:])}"
    tracemalloc.start()
    spans = Aligner(text, Conventions()).find(quote.replace("’s own", "'s"))
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert [text[a:b] for a, b in spans] == [quote] and peak < 30e6


def test_the_form_of_thousands_of_amounts_is_told_from_a_sample(monkeypatch):
    reads, read = [], Normaliser.read
    monkeypatch.setattr(Normaliser, "read", lambda *a: reads.append(1) or read(*a))
    values = [range(1000 + 500 * row, 1500 + 500 * row) for row in range(6)]
    spec, aligned = infer(
        ("\n".join(f"Fee ${n:,}.50" for n in own), [f"{n}.50" for n in own]) for own in values
    )
    assert spec.field.type in ("number", "amount") and len(reads) < 1000
    assert all(len(one.spans) == 1 for row in aligned for one in row.fields["it"])


@pytest.mark.parametrize(
    ("pairs", "kind", "locale"),
    [
        ([(f"by {day} May 2026", f"5/{day}/2026") for day in range(8, 16)], "date", None),
        (
            [(f"by 0{d}/11/2026", f"11/{d}/2026") for d in range(1, 9)]
            + [("by 25 May 2026", "5/25/2026")],
            "date",
            "en_GB",
        ),
        ([(f"at {hour}.30 pm", f"{hour}:30:00 PM") for hour in range(1, 9)], "time", None),
        ([(f"pay ${n}.50", f"{n}.5") for n in range(8)], "number", None),
        ([(f"pay {n}.234,50 €", f"{n},234.50") for n in range(1, 9)], "number", None),
        ([(f"No. 00691{n}", f"691{n}") for n in range(8)], "text", None),
    ],
)
def test_labels_as_a_spreadsheet_saves_them_are_matched_by_value(pairs, kind, locale, tmp_path):
    spec, aligned = infer(pairs, csv=tmp_path / "rows.csv")
    assert (spec.field.type, spec.locale) == (kind, locale)
    assert not (spec.generates or spec.rewrites or spec.style)
    assert all(row.fields["it"][0].spans for row in aligned)


@pytest.mark.parametrize(
    ("quotes", "kind"),
    [
        ([f"{day}/01/2018" for day in range(10, 20)], "date"),
        ([f"{n}.50" for n in range(10)] + ["RM 9.00"], "number"),
        ([f"{day} May 2026" for day in range(1, 12)] + ["571.04"], None),
        ([f"{n} Mill Lane" for n in range(10)], None),
        ([f"2026010{n}" for n in range(1, 10)], None),
    ],
)
def test_labels_as_written_give_their_one_type(quotes, kind):
    spec, _ = infer([(f"It is {quote} here", quote) for quote in quotes])
    assert (spec.field.type, spec.label_type) == ("text", kind)


def test_a_form_is_not_fitted_to_the_development_rows():
    _, aligned = infer([(f"by Firm{n} LIMITED", f"Firm{n} Ltd.") for n in range(8)] * 2)
    _, plain = infer([("by Oak", "Oak")])
    assert infer_specs(aligned, [Field("it")], Conventions(), True)[0].style
    assert not infer_specs(plain, [Field("it")], Conventions(), True, aligned)[0].style


def test_a_mails_own_date_settles_its_relative_dates(tmp_path):
    mail = "From: a@example.com\nDate: Tue, 3 Mar 2026 10:00:00 +0000\n\nPlease pay tomorrow.\n"
    (tmp_path / "a.eml").write_text(mail)
    (tmp_path / "rows.csv").write_text("file,due\na.eml,2026-03-04\n")
    [row] = read_rows(tmp_path / "rows.csv")
    assert [row.text[a:b] for a, b in align(row, Conventions()).spans("due")] == ["tomorrow"]


def test_near_duplicates_stay_on_one_side_but_one_template_may_be_on_both():
    terms = "Payment is due within thirty days of the date above, without any deduction. " * 3
    rows = read_rows(
        {
            "text": f"Invoice K{n} for {n}.50{end} {terms}",
            "fields": {"no": f"K{n}", "sum": f"{n}.50"},
        }
        for n in range(30)
        for end in ("", " (copy)", ". Page 1")
    )
    for seed in range(3):
        training, development = hold_out(rows, None, seed)
        assert len(development) == 9
        assert not {r.fields["no"] for r in training} & {r.fields["no"] for r in development}
