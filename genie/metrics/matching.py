"""When a predicted value equals a gold one."""

import re
import unicodedata
from collections import defaultdict, deque
from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass
from decimal import Decimal
from functools import cached_property, partial
from typing import Any, Literal

from genie.data import as_list
from genie.data.readers.kleister import underscored
from genie.errors import OptionError
from genie.metrics.values import Saved, is_text, read_value, serial_date, value_key
from genie.normalize import Conventions
from genie.result import Value
from genie.rows import Label, Row, label_text

Match = Literal["strict", "loose", "value", "upper"]
RULES: dict[Match, str] = {
    "strict": "values must be identical",
    "loose": "case and spaces ignored",
    "value": "dates, times and amounts by value, and other text with case and spaces ignored",
    "upper": "upper-cased, with spaces and colons as underscores (GEval)",
}

Key = Callable[[Label], Hashable]


@dataclass(frozen=True)
class Rule:
    """locale: how labels write dates and numbers, for the rule "value"."""

    match: Match
    locale: str | None = None

    def __post_init__(self) -> None:
        if self.match not in RULES:
            raise OptionError(f"match must be one of {', '.join(RULES)}; got {self.match!r}.")
        Conventions(self.locale)

    @cached_property
    def passes(self) -> list[tuple[Key, Key]]:
        """Two values match if any pass gives the gold and the predicted one a key, and the same.

        Two strings are compared as text, so "9" is not "9.00". A value stored as a number or a
        time matches any spelling of it, except under "upper", since GEval knows only text.
        """
        as_text = partial(text_key, match=self.match)

        def if_text(label: Label) -> Hashable:
            return as_text(label) if isinstance(label, str) else None

        def if_stored(label: Label) -> Hashable:
            return None if is_text(label) else value_key(label)

        def if_saved(label: Label) -> Hashable:
            return _as_typed(label) if isinstance(label, Saved) else None

        if self.match == "upper":
            return [(as_text, as_text)]
        passes: list[tuple[Key, Key]] = [
            (if_text, if_text),
            (if_stored, value_key),
            (value_key, if_stored),
            (as_text, as_text),
            (if_saved, _as_typed),
            (serial_date, value_key),
        ]
        return passes + self._by_value() if self.match == "value" else passes

    def _by_value(self) -> list[tuple[Key, Key]]:
        """A unit counts only where both sides have one."""

        def key(is_gold: bool, units: str, label: Label) -> Hashable:
            text = label_text(label)
            _, values, unit = read_value(text, self.locale)
            # An answer's 1.234 is in normal form, whatever the locale. A label's may not be.
            if values and (not is_gold or not is_text(label)) and value_key(label) is not None:
                value = value_key(label)
            elif len(values) == 1:
                value = value_key(values[0]) if value_key(values[0]) is not None else values[0]
            else:
                return None
            if units == "own":
                return value, unit and unit.casefold()
            return None if unit and units == "none" else value

        sides = [("own", "own"), ("any", "none"), ("none", "any")]
        return [(partial(key, True, gold), partial(key, False, given)) for gold, given in sides]


def text_key(label: Label, match: Match) -> str:
    """What the rule compares. Composed and decomposed accents differ only for GEval."""
    text = label_text(label)
    if match == "upper":
        return underscored(text).upper()
    text = text.strip() if match == "strict" else "".join(text.casefold().split())
    return unicodedata.normalize("NFC", text)


def _as_typed(label: Label) -> Hashable:
    """What a spreadsheet keeps of a value typed into it: 03/04/2026 is 3/4/2026 in either order."""
    text = label_text(label)
    if re.fullmatch(r"-?[0-9]+(,[0-9][0-9]?)?", text):
        return Decimal(text.replace(",", "."))
    kind, values, _ = read_value(text)
    return values if kind in ("date", "time") else None


def pair_up(gold: Sequence[Label], predicted: Sequence[Label], rule: Rule) -> dict[int, int]:
    """For each gold value that was found, the place of the prediction that found it."""
    pairs: dict[int, int] = {}
    for gold_key, predicted_key in rule.passes:
        if len(pairs) == min(len(gold), len(predicted)):
            break
        keys = {place: gold_key(label) for place, label in enumerate(gold) if place not in pairs}
        if all(key is None for key in keys.values()):
            continue
        taken = set(pairs.values())
        free: dict[Hashable, deque[int]] = defaultdict(deque)
        for place, label in enumerate(predicted):
            if place not in taken and (key := predicted_key(label)) is not None:
                free[key].append(place)
        pairs |= {place: own.popleft() for place, key in keys.items() if (own := free.get(key))}
    return pairs


def labels_of(row: Row) -> dict[str, Sequence[Any]]:
    """Each labelled field's values or records."""
    return {**row.fields, **row.records}


def values_of(value: Value) -> tuple[Any, ...]:
    """A result's values or records, less any number that was left unsettled."""
    return tuple(filter(None, as_list(value)))


def f1_from(correct: float, gold: float, predicted: float) -> float:
    """F1 from 0 to 100. Finding nothing where there is nothing is a perfect score."""
    return 200 * correct / (gold + predicted) if gold + predicted else 100.0
