import pytest

from genie.data import read_rows
from genie.normalize import Conventions
from genie.schema import Field
from genie.text.style import learn_style, restyle
from genie.trainer.alignment import align
from genie.trainer.label_search import Aligner
from genie.trainer.schema_inference import infer_specs

FIRMS = ["Alder", "Birch", "Cedar", "Dunlin", "Elm", "Fir", "Gorse", "Hazel"]
HABITS = [("{} & SONS, LIMITED", "{} and Sons Ltd."), ("{} Mills, L.L.C.", "{} Mills LLC")]
PAIRS = [(quote.format(f.upper()), label.format(f)) for f in FIRMS for quote, label in HABITS]


def spec_of(pairs):
    rows = read_rows(
        {"text": f"Sold by {q} today", "fields": {"firm": label}} for q, label in pairs
    )
    placed = [align(row, Conventions()) for row in rows]
    return infer_specs(placed, [Field("firm")], Conventions(), can_write=True)[0]


def test_a_style_carries_over_to_a_new_name():
    assert restyle(learn_style(PAIRS), "ŁÓDŹ & Oak,\nLimited") == "Łódź and Oak Ltd."


def test_one_labels_oddity_is_no_habit():
    style = learn_style([*PAIRS, *[("Ivy Works", "Ivy Work")] * 5])
    assert restyle(style, "Yew Works") == "Yew Works"


def test_training_takes_a_style_only_where_it_gives_the_labels():
    styled = spec_of(PAIRS)
    assert restyle(styled.style, "YEW Mills, L.L.C.") == "Yew Mills LLC" and not styled.rewrites
    inflected = spec_of([(f"{firm}towie", f"{firm}tow") for firm in FIRMS])
    assert inflected.rewrites and inflected.style is None


@pytest.mark.parametrize(
    ("text", "label", "quotes"),
    [
        ("Elm is here. ELM, INCORPORATED signs.", "Elm Inc.", ["ELM, INCORPORATED"]),
        ("by Fir &\nOak L. L. C. today", "Fir and Oak LLC", ["Fir &\nOak L. L. C"]),
        ("for one year or more", "3 years", []),
    ],
)
def test_shortened_words_are_found_in_full_but_another_number_is_not(text, label, quotes):
    assert [text[a:b] for a, b in Aligner(text, Conventions()).find(label)] == quotes
