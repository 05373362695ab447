"""Whether a value stands in a text as it is, and where."""

import re
from collections.abc import Hashable
from decimal import Decimal
from functools import lru_cache

from genie.metrics.matching import Match, value_key
from genie.normalize import Normaliser, kinds_of
from genie.rows import Label, label_text

Span = tuple[int, int]


def locate(label: Label, text: str, match: Match) -> Span | None:
    """The first place where copying would give the value under the matching rule."""
    value = label_text(label)
    start = text.find(value)
    if start >= 0 and _stands_alone(text, start, start + len(value)):
        return start, start + len(value)
    for found in _pattern(label, match).finditer(text):
        if found[0] and _stands_alone(text, *found.span()):
            return found.span()
    return None


def sources(label: Label, text: str) -> list[Span]:
    """The places that the normalisers can read as this date, time, number or duration."""
    value = label_text(label)
    kinds = kinds_of(value)
    return _readings(text, kinds[0]).get(_identity(value), []) if kinds else []


@lru_cache(maxsize=4)  # one document's kinds, for all of its fields
def _readings(text: str, kind: str) -> dict[Hashable, list[Span]]:
    places: dict[Hashable, list[Span]] = {}
    for mention in Normaliser(text).mentions(kind):
        for reading in mention.readings:
            places.setdefault(_identity(reading), []).append((mention.start, mention.end))
    return places


def _identity(value: str) -> Hashable:
    number = value_key(value)
    return value if number is None else number


def _pattern(label: Label, match: Match) -> re.Pattern[str]:
    value = label_text(label)
    if isinstance(label, Decimal):
        whole, _, decimals = value.partition(".")
        decimals = decimals.rstrip("0")
        return re.compile(rf"{whole}\.{decimals}0*" if decimals else rf"{whole}(?:\.0+)?")
    if match == "loose":
        return re.compile(r"\s*+".join(map(re.escape, "".join(value.split()))), re.IGNORECASE)
    if match == "upper":
        words = value.replace("_", " ").replace(":", " ").split()
        return re.compile(r"[\s_:]++".join(map(re.escape, words)), re.IGNORECASE)
    return re.compile(r"\s++".join(map(re.escape, value.split())))


def _stands_alone(text: str, start: int, end: int) -> bool:
    borders = (text[max(start - 1, 0) : start + 1], text[end - 1 : end + 1])
    return not any(len(pair) == 2 and _one_word(*pair) for pair in borders)


def _one_word(left: str, right: str) -> bool:
    """Scripts without letter case are let off, since most do not space their words or endings."""
    cased = left.lower() != left.upper() and right.lower() != right.upper()
    return cased or (left.isdigit() and right.isdigit())
