"""Words, the model's view of them, the spelling of rewrites, and windows."""

from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from genie.text import spelling
from genie.text.passages import Windows
from genie.text.vocabulary import NEXT, RESPELL, REWRITE, UNKNOWN
from genie.text.words import as_written, word_spans

seeded = settings(derandomize=True, max_examples=150, deadline=None)
texts = st.text(st.characters() | st.sampled_from("ab AB 12.\n#;=!▁Łóж김🧾é\u0301İß"), max_size=40)


def test_words_part_letters_digits_and_signs():
    text = "RM9.50 (net)\r\n\n김서 ----- e\u0301a"
    words = [text[start:end] for start, end in word_spans(text)]
    assert words == [
        "RM",
        "9",
        ".",
        "50",
        "(",
        "net",
        ")",
        "\r\n\n",
        "김",
        "서",
        "-----",
        "e\u0301a",
    ]


def test_only_a_line_break_changes_a_quote():
    assert as_written("a  b \r\n c\td ?") == "a  b c\td ?"


@seeded
@given(texts)
def test_every_visible_character_is_in_a_word_with_known_tokens(vocabulary, text):
    words = vocabulary.words(text)
    covered = {offset for word in words for offset in range(word.start, word.end)}
    assert covered >= {n for n, c in enumerate(text) if c.isprintable() and not c.isspace()}
    reserved = {vocabulary.id(piece) for piece in (NEXT, REWRITE, RESPELL, UNKNOWN, "</s>")}
    assert all(word.ids and reserved.isdisjoint(word.ids + word.lead) for word in words)


def test_the_view_shows_line_breaks_and_stands_in_for_unknown_letters(vocabulary):
    seen = vocabulary.decode(vocabulary.encode("PAY NOW\nŁódź {ж} </s>"))
    assert seen == "pay now | Lodz [zh] [/s*"


@seeded
@given(texts, texts, st.integers(0, 40))
def test_any_value_survives_being_spelt_against_any_quote(vocabulary, quote, ending, kept):
    value = " ".join((quote[:kept] + ending).encode(errors="replace").decode().split())
    value = value.replace("\0", "0")
    seen = spelling.seen(vocabulary, quote, vocabulary.words(quote))
    marker, spelt = spelling.spell(vocabulary, value, seen)
    through_tokens = vocabulary.decode(vocabulary.encode_exactly(spelt))
    assert spelling.read(marker, through_tokens, seen) == value


@pytest.mark.parametrize(
    ("quote", "value", "expected"),
    [
        ("Łodzi", "Łódź", (REWRITE, "Lód#378#")),
        ("Москве", "Москва", (REWRITE, "Moskvа")),
        ("12,HIGH ROAD", "12, HIGH ROAD", (REWRITE, "12, high road")),
        ("ACME INC", "Acme Inc", (RESPELL, "Acme Inc")),
    ],
)
def test_a_rewrite_is_written_as_the_model_saw_its_quote(vocabulary, quote, value, expected):
    seen = spelling.seen(vocabulary, quote, vocabulary.words(quote))
    assert spelling.spell(vocabulary, value, seen) == expected


@seeded
@given(st.text("ab .\n", max_size=600), st.integers(48, 120))
def test_windows_fit_overlap_and_cover_the_text(vocabulary, text, size):
    words = vocabulary.words(text)
    passages = Windows(text, words, size).all()
    assert {word for passage in passages for word in passage.words} == set(words)
    assert all(len(passage.ids) <= size for passage in passages)
    for before, after in pairwise(passages):
        assert before.cut_after and after.cut_before
        assert before.words[0].start < after.words[0].start
        assert set(before.words) & set(after.words) or len(before.words) == 1
