"""Sentences, the oracle, choosing, and training and extraction with a selector."""

import json
import random
import shutil

import numpy as np
import pytest
from conftest import payments
from hypothesis import given, settings
from hypothesis import strategies as st

import genie
from genie import Extractor, ModelError, OptionError
from genie.decoding.grammar import Grammar, Markers, Quotes, Rules, State
from genie.models.loading import load_model
from genie.selection import oracle
from genie.selection.choosing import choose
from genie.text.excerpts import excerpt
from genie.text.passages import Passage
from genie.text.sentences import LONGEST, sentence_spans
from genie.trainer.extraction import ExtractionTraining

CLAUSES = ["Each side sent the order by March.", "The city is paid for.", "Keep it dry and cool."]
PIECES = ["Pay now. ", "Łódź ", "\n", "\r\n\r\n", "🧾", "\ud800", "あ。", "x" * 90, "a, b ", '"']


def filler(count, chance):
    return " ".join(chance.choices(CLAUSES, k=count))


def long_payments(count, seed=0, clauses=70):
    chance = random.Random(seed)
    return [
        row | {"text": f"{filler(n, chance)} Then {row['text']}. {filler(clauses - n, chance)}"}
        for row in payments(count, seed)
        for n in [chance.randrange(clauses)]
    ]


def sentences(text):
    return [text[start:end] for start, end in sentence_spans(text)]


@settings(max_examples=150, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=80).map("".join))
def test_sentences_hold_every_character_once_and_in_order(text):
    found = sentences(text)
    assert "".join("".join(found).split()) == "".join(text.split())
    assert all(0 < len(one) <= LONGEST and one == one.strip() for one in found)


def test_a_line_break_ends_no_sentence_but_cuts_text_without_stops():
    assert sentences("The fee is due\nin March. Pay it.") == [
        "The fee is due\nin March.",
        "Pay it.",
    ]
    lines = sentences("ITEM ONE 4 EACH\n" * 200)
    assert len(lines) > 4 and all(one.startswith("ITEM") and one.endswith("EACH") for one in lines)


def test_the_oracle_adds_sentences_until_none_helps():
    text = ["Cats sleep all day.", "Rain fell in Oslo.", "Cats sleep.", "Prices rose by a tenth."]
    score = oracle.rouge(text, "Prices rose by a lot. Cats sleep all day.")
    assert oracle.greedy(range(4), score) == [0, 3]
    assert oracle.greedy(range(4), oracle.rouge(text, "Nothing alike")) == []


def test_the_oracle_covers_values_with_the_fewest_sentences():
    in_two_places, beside_it, across_a_border = [(0,), (4,)], [(4,)], [(6, 7)]
    chosen = oracle.greedy(range(9), oracle.coverage([in_two_places, beside_it, across_a_border]))
    assert chosen == [4, 6, 7]


def test_choosing_skips_repeats_fills_the_budget_and_keeps_the_order():
    text = ["a b c d", "x a b c", "one two three four five six", "p q"]
    scores = np.array([2, 3, 1, 0], dtype=np.float32)
    assert choose(text, scores, count=2) == [1, 2]
    assert choose(text, scores, count=2, skip_repeats=False) == [0, 1]
    assert choose(text, scores, tokens=7) == [1, 3]
    assert choose(text, scores, threshold=9) == [1]


def test_no_quote_runs_across_what_was_left_out(vocabulary):
    text = f"pay Anna{' ' * 30}{'the ' * 40}{' ' * 30}Ben paid"
    words = excerpt(vocabulary, text, [(0, 8), (len(text) - 8, len(text))])
    assert [text[w.start : w.end] for w in words if not w.gap] == ["pay", "Anna", "Ben", "paid"]
    passage = Passage(text, words)
    grammar = Grammar(Quotes(passage), Markers(1, -1, -2, -3, -4), Rules())
    assert grammar.allowed(grammar.advance(State(), vocabulary.id("▁Anna"))) == [1]
    assert passage.locate((4, len(text))) is None
    assert passage.between_gaps(1, 4) == [(1, 2), (3, 4)]


@pytest.fixture(scope="module")
def selecting(tmp_path_factory, tiny_base):
    out = tmp_path_factory.mktemp("selecting") / "model"
    options = {"epochs": 25, "learning_rate": 0.04, "quiet": True, "minutes": 5}
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("genie.trainer.extraction.SELECTED_WINDOW", 256)
        return genie.train(long_payments(120), out, base=tiny_base, **options).path


def test_long_rows_get_a_selector_and_little_of_them_is_read(selecting):
    rows = long_payments(12, seed=5)
    results = list(Extractor.load(selecting).read_many(row["text"] for row in rows))
    assert sum(r.fields == row["fields"] for r, row in zip(results, rows, strict=True)) >= 10
    for row, result in zip(rows, results, strict=True):
        assert 0 < result.share_read < 0.2
        for evidence in result.evidence["total"]:
            assert row["text"][evidence.start : evidence.end] == evidence.text


def test_a_short_text_is_read_whole_and_an_empty_one_is_no_error(selecting):
    extractor = Extractor.load(selecting)
    assert extractor.read("Then total 4 and from Ben. The city is paid for.").share_read == 1
    assert extractor.read(" \n" * 4000).fields == {"name": None, "total": None}


def test_a_value_on_the_last_page_of_a_long_document_is_found(selecting):
    text = f"{filler(8000, random.Random(0))} Then total 7 and order x and from Cara."
    [evidence] = Extractor.load(selecting).read(text, ["total"]).evidence["total"]
    assert (evidence.value, evidence.start) == ("7", text.index("7"))


def test_a_changed_selector_is_refused(selecting, tmp_path):
    copy = shutil.copytree(selecting, tmp_path / "copy")
    (copy / "selector.safetensors").write_bytes(b"")
    with pytest.raises(ModelError, match=r"selector\.safetensors is not the file"):
        Extractor.load(copy)


def stored_selector(rows, out, **options):
    genie.train(rows, out, arch="tagger", base="bilstm", epochs=0.2, **options)
    return json.loads((out / "genie.json").read_text())["selector"]


@pytest.mark.parametrize("kind", ["summarunner", "bertsumext"])
def test_the_neural_rankers_select_too(kind, tmp_path, tiny_bert, monkeypatch):
    monkeypatch.setattr("genie.trainer.rankers.ENCODER_BASE", str(tiny_bert))
    monkeypatch.setattr("genie.trainer.rankers.STEPS", 150 if kind == "bertsumext" else 50)
    monkeypatch.setattr("genie.trainer.rankers.RATE", 0.005)
    monkeypatch.setattr("genie.trainer.rankers.encoder_rate", lambda encoder: 6e-3)
    assert (
        stored_selector(long_payments(30, clauses=8), tmp_path / "m", selector=kind)["kind"] == kind
    )
    text = long_payments(1, seed=9)[0]["text"]
    kept = [
        text[start:end] for start, end in load_model(tmp_path / "m", "cpu").selector.select(text)
    ]
    assert len(kept) < 25 and any("total" in sentence for sentence in kept)


def test_a_selector_that_costs_f1_is_left_out(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("genie.trainer.recipes.WINDOW", 128)
    monkeypatch.setattr(
        ExtractionTraining, "_score", lambda _, model, *__: (50 if model.selector else 90, 3)
    )
    assert stored_selector(long_payments(30), tmp_path / "m") is None
    assert "so it is left out" in capsys.readouterr().err


def test_no_selector_is_fitted_where_it_cannot_learn(tmp_path, monkeypatch, capsys):
    monkeypatch.setattr("genie.trainer.recipes.WINDOW", 128)
    assert stored_selector(long_payments(8), tmp_path / "few") is None
    assert "a selector needs 20 rows" in capsys.readouterr().err
    assert stored_selector(payments(40), tmp_path / "short") is None
    with pytest.raises(OptionError, match="read-once"):
        genie.train(payments(4), tmp_path / "open", selector="tfidf", layout="per-field")
