"""A document as the readers give it: its text, and where that text stands on its pages."""

import datetime
import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import pairwise
from typing import NamedTuple, Self

from genie.result import Box

_INSIDE_WORD = re.compile(r"(?<=\w)\w|(?<=\d)[.,]\d|(?<=\d[.,])\d")


class Page(NamedTuple):
    """`text[start:end]` is the page's text."""

    start: int
    end: int


class WordBox(NamedTuple):
    """Where `text[start:end]` is printed.

    box: None within another file, such as an attachment, whose pages are not the document's.
    confidence: OCR's own, and 1 for stored text.
    line: differs between the halves of a word that a hyphen carried over to the next line.
    """

    start: int
    end: int
    box: Box | None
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

    @classmethod
    def joined(cls, parts: Iterable["str | Document"]) -> Self:
        """Texts and enclosed files, one after the other, as a document with no pages."""
        texts: list[str] = []
        words: list[WordBox] = []
        unread: list[str] = []
        at = 0
        for part in parts:
            if isinstance(part, Document):
                unsure = (word for word in part.words if word.confidence < 1)
                words += (WordBox(at + w.start, at + w.end, None, w.confidence) for w in unsure)
                unread += part.unread
            texts.append(part if isinstance(part, str) else part.text.replace("\f", "\n"))
            at += len(texts[-1])
        return cls("".join(texts), words=tuple(words), unread=tuple(dict.fromkeys(unread)))

    def with_unread(self, parts: Iterable[str]) -> Self:
        return replace(self, unread=tuple(dict.fromkeys((*self.unread, *parts))))

    def find(self, quote: str, near: int = 0, page: int | None = None) -> tuple[int, int] | None:
        """Where a quote from another reading of the same file stands now: its start and end.

        Spaces, hyphens and the marks of notes may differ. Of several places, whole words come
        first, then those on `page`, and then the one nearest to the offset `near`.
        """
        signs = [re.escape(sign) for sign in re.sub(r"[\s-]", "", quote)]
        patterns = [re.escape(quote), r"[\s\[\].-]*".join(signs)] if signs else []

        def rank(found: re.Match[str]) -> tuple[bool, bool, bool, int]:
            partial = any(_INSIDE_WORD.match(self.text, end) for end in found.span())
            elsewhere = page not in (None, self.page_at(found.start()))
            return partial, elsewhere, found[0] != quote, abs(found.start() - near)

        places = [found for pattern in patterns for found in re.finditer(pattern, self.text)]
        return min(places, key=rank).span() if places else None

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
            if word.box is None:
                continue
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
