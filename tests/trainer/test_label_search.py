"""From (text, value) rows to quotes, forms and a development split."""

import datetime
from decimal import Decimal

import pytest
from genie.data import read_rows

from genie import DataError, Field
from genie.normalize import Conventions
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


def infer(pairs, can_write=True):
    rows = read_rows([{"text": text, "fields": {"it": label}} for text, label in pairs])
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
