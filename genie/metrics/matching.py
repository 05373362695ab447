"""When a predicted value equals a gold one, and the F1 that follows."""

import datetime
import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Mapping, Sequence
from decimal import Decimal
from typing import Literal

from genie.data.pairs import underscored
from genie.errors import OptionError
from genie.result import Value
from genie.rows import Label, Row, label_text

Match = Literal["strict", "loose", "upper"]
RULES: dict[Match, str] = {
    "strict": "values must be identical",
    "loose": "case and spaces ignored",
    "upper": "upper-cased, with spaces and colons as underscores (GEval)",
}

_NUMBER = re.compile(r"[+-]?[0-9]+(\.[0-9]+)?")
_TIME = re.compile(r"([01][0-9]|2[0-3])(:[0-5][0-9]){1,2}")


def check_match(match: str) -> None:
    if match not in RULES:
        raise OptionError(f'match must be "strict", "loose" or "upper"; got {match!r}.')


def text_key(label: Label, match: Match) -> str:
    """What the rule compares. Composed and decomposed accents differ only for GEval."""
    text = label_text(label)
    if match == "upper":
        return underscored(text).upper()
    text = "".join(text.casefold().split()) if match == "loose" else text.strip()
    return unicodedata.normalize("NFC", text)


def value_key(label: Label) -> Hashable:
    """The number or time that a label stores or spells, or None."""
    text = label_text(label)
    if _NUMBER.fullmatch(text):
        return Decimal(text)
    return datetime.time.fromisoformat(text) if _TIME.fullmatch(text) else None


def pair_up(gold: Sequence[Label], predicted: Sequence[Label], match: Match) -> dict[int, int]:
    """For each gold value that was found, the place of the prediction that found it.

    Each value pairs once. Two strings are compared as text, so "9" is not "9.00"; a value
    stored as a number or a time then pairs with any spelling of it that is left, except
    under "upper", since GEval knows only text.
    """

    def as_text(label: Label) -> Hashable:
        return text_key(label, match)

    def if_stored(label: Label) -> Hashable:
        return None if isinstance(label, str) else value_key(label)

    def if_text(label: Label) -> Hashable:
        return as_text(label) if isinstance(label, str) else None

    passes: list[tuple[Callable[[Label], Hashable], Callable[[Label], Hashable]]] = [
        (if_text, if_text),
        (value_key, if_stored),
        (if_stored, value_key),
        (as_text, as_text),
    ]
    pairs: dict[int, int] = {}
    for gold_key, predicted_key in passes[-1:] if match == "upper" else passes:
        if len(pairs) == min(len(gold), len(predicted)):
            break
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, label in enumerate(predicted):
            if place not in taken and (key := predicted_key(label)) is not None:
                free[key].append(place)
        for place, label in enumerate(gold):
            if place not in pairs and (waiting := free.get(gold_key(label))):
                pairs[place] = waiting.popleft()
    return pairs


def values_of(value: Value) -> tuple[str, ...]:
    """A result's value as a tuple, which is empty for an absent field."""
    return tuple(item for item in (value if isinstance(value, list) else [value]) if item)


def f1_from(correct: float, gold: float, predicted: float) -> float:
    """F1 from 0 to 100. Finding nothing where there is nothing is a perfect score."""
    return 200 * correct / (gold + predicted) if gold + predicted else 100.0


def f1_score(
    gold: Sequence[Row], predicted: Sequence[Mapping[str, Value]], *, match: Match = "loose"
) -> float:
    """Micro F1 over the labelled fields, from 0 to 100; `predicted` has one entry a row."""
    check_match(match)
    correct = wanted = given = 0
    for row, answers in zip(gold, predicted, strict=True):
        for name, labels in row.fields.items():
            values = values_of(answers.get(name))
            correct += len(pair_up(labels, values, match))
            wanted += len(labels)
            given += len(values)
    return f1_from(correct, wanted, given)
