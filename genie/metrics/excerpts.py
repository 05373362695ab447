"""Parts of a text cut into marked pieces, ready for a template to escape.

Cutting here rather than in the browser keeps offsets in characters, which JavaScript's are not.
"""

from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

from genie.text.words import Span

CONTEXT = 160  # characters kept on each side of a mark
WHOLE = 600  # a text, or a marked stretch of one, no longer than this is not shortened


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
    pieces: list[Piece] = []
    shown = 0
    for start, end in _windows(len(text), around):
        if start > shown:
            pieces.append(Piece(None))
        inside = [mark for mark in marks if mark.start < end and mark.end > start]
        cuts = {start, end, *(c for mark in inside for c in mark[:2] if start < c < end)}
        for left, right in pairwise(sorted(cuts)):
            covering = tuple(mark for mark in inside if mark.start <= left < mark.end)
            pieces.append(Piece(text[left:right], covering))
        shown = end
    return pieces + [Piece(None)] * (shown < len(text))


def _windows(length: int, around: Sequence[Span]) -> list[Span]:
    if length <= WHOLE or not around:
        return [(0, min(length, WHOLE))]
    windows: list[Span] = []
    for start, end in sorted(around):
        start, end = max(start - CONTEXT, 0), min(min(end, start + WHOLE) + CONTEXT, length)
        if windows and start <= windows[-1][1]:
            start, before = windows.pop()
            end = max(end, before)
        windows.append((start, end))
    return windows
