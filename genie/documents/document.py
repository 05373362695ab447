"""A document as the readers give it: its text, and where that text stands on its pages."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import NamedTuple, Self

from genie.result import Box


class Page(NamedTuple):
    """`text[start:end]` is the page's text."""

    start: int
    end: int


class WordBox(NamedTuple):
    """Where `text[start:end]` is printed.

    confidence: OCR's own, and 1 for stored text.
    line: differs between the halves of a word that a hyphen carried over to the next line.
    """

    start: int
    end: int
    box: Box
    confidence: float = 1.0
    line: int = 0


@dataclass(frozen=True)
class Document:
    """In `text`, a line break parts rows, and a tab parts cells or blocks that stand side by side.

    pages, words: in the text's order; empty where the format has no pages or no geometry.
    unread: each part of the file that was not read, such as an attachment or a chart.
    date: the day on which it says that it was sent, from which "tomorrow" is counted.
    """

    text: str
    pages: Sequence[Page] = ()
    words: Sequence[WordBox] = field(default=(), repr=False)
    unread: tuple[str, ...] = ()
    date: datetime.date | None = None

    @classmethod
    def plain(cls, text: str) -> Self:
        """In plain text, a form feed ends a page."""
        ends = [feed.end() for feed in re.finditer("\f", text)]
        borders = sorted({0, *ends, len(text)}) if ends else []
        return cls(text, tuple(Page(*pair) for pair in pairwise(borders)))

    def page_at(self, offset: int) -> int | None:
        """Counted from 1."""
        return bisect_right(self.pages, offset, key=lambda page: page.start) or None

    def words_in(self, start: int, end: int) -> Sequence[WordBox]:
        first = bisect_right(self.words, start, key=lambda word: word.end)
        return self.words[first : bisect_left(self.words, end, key=lambda word: word.start)]

    def boxes(self, start: int, end: int) -> tuple[Box, ...]:
        """One for each line of a span."""
        boxes: list[Box] = []
        reached, line = start, None
        for word in self.words_in(start, end):
            page, left, top, right, bottom = word.box
            if line == (page, word.line) and "\n" not in self.text[reached : word.start]:
                last = boxes.pop()
                left, top = min(left, last.left), min(top, last.top)
                right, bottom = max(right, last.right), max(bottom, last.bottom)
            boxes.append(Box(page, left, top, right, bottom))
            reached, line = word.end, (page, word.line)
        return tuple(boxes)

    def confidence(self, start: int, end: int) -> float:
        """That of the span's least sure word."""
        return min((word.confidence for word in self.words_in(start, end)), default=1.0)
