"""Parts of a text cut into marked pieces, ready for a template to escape.

Cutting here rather than in the browser keeps offsets in characters, which JavaScript's are not.
"""

import re
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from rapidfuzz.distance import Postfix, Prefix

from genie.result import Evidence
from genie.text.words import Span

CONTEXT = 80  # characters kept on each side of a mark
WHOLE = 240  # a text no longer than this is not shortened
LONGEST_MARK = 600
SHORT_VALUE = 40  # in a longer one, a difference is hard to find unaided


class Mark(NamedTuple):
    """style: a CSS class. heat: from 0 to 1, for attention."""

    start: int
    end: int
    style: str
    title: str = ""
    heat: float = 0.0


class Piece(NamedTuple):
    """A run of text with the marks that cover it. `text` is None where some is left out."""

    text: str | None
    marks: tuple[Mark, ...] = ()


def excerpt(text: str, marks: Sequence[Mark], around: Sequence[Span]) -> list[Piece]:
    """The text near the spans `around`, or its beginning if there are none."""
    text = _bound(text)
    pieces: list[Piece] = []
    shown = 0
    for start, end in _windows(text, around):
        if start > shown:
            pieces.append(Piece(None))
        inside = [mark for mark in marks if mark.start < end and mark.end > start]
        cuts = {start, end, *(c for mark in inside for c in mark[:2] if start < c < end)}
        for left, right in pairwise(sorted(cuts)):
            covering = tuple(mark for mark in inside if mark.start <= left < mark.end)
            pieces.append(Piece(text[left:right], covering))
        shown = end
    return pieces + [Piece(None)] * (shown < len(text))


def differing(value: str, other: str | None) -> list[Piece]:
    """A whole value. In a long one, the stretch in which it differs from the other is marked."""
    value, other = _bound(value), other and _bound(other)
    if other is None or len(value) <= SHORT_VALUE:
        return [Piece(value)]
    start = Prefix.similarity(value, other)
    end = len(value) - Postfix.similarity(value[start:], other[start:])
    mark = (Mark(start, end, "differs"),)
    pieces = [Piece(value[:start]), Piece(value[start:end], mark), Piece(value[end:])]
    return [piece for piece in pieces if piece.text]


def heat_map(text: str, entry: Evidence) -> list[Piece]:
    """The text where the model looked most, with its quote."""
    strongest = sorted(entry.attention, key=lambda word: -word.weight)
    peak = strongest[0].weight or 1.0
    # The square root keeps the second and third words visible beside a sharp peak.
    marks = [
        Mark(start, end, "heat", f"{weight:.1%}", (weight / peak) ** 0.5)
        for start, end, weight in strongest
        if weight >= peak / 200
    ]
    around = [(word.start, word.end) for word in strongest[:3] if word.weight >= peak / 4]
    if entry.start is not None and entry.end is not None:
        marks.append(Mark(entry.start, entry.end, "quote"))
        around.append((entry.start, entry.end))
    return excerpt(text, marks, around)


def _bound(text: str) -> str:
    """With a no-break space, 1 234,50 stays on one line, and in order among right-to-left words."""
    return re.sub(r"(?<=\d) (?=\d{3}(?!\d))", "\xa0", text)


def _windows(text: str, around: Sequence[Span]) -> list[Span]:
    if len(text) <= WHOLE:
        return [(0, len(text))]
    windows: list[Span] = []
    for start, end in sorted(around) or [(0, WHOLE - CONTEXT)]:
        end = min(end, start + LONGEST_MARK)
        start -= _reach(text[max(start - CONTEXT, 0) : start][::-1])
        end += _reach(text[end : end + CONTEXT])
        if windows and start <= windows[-1][1]:
            start, before = windows.pop()
            end = max(end, before)
        windows.append((start, end))
    return windows


def _reach(context: str) -> int:
    """Whole lines, since a line's first letter sets its direction; failing that, whole words."""
    borders = (context.rfind(border) for border in "\n ")
    return next((at for at in borders if at >= 0 and len(context) == CONTEXT), len(context))
