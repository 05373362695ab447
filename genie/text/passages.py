"""Overlapping windows over a document, each short enough for a model to read at once."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate, pairwise

from genie.text.vocabulary import Ids, Word, flatten
from genie.text.words import Span


@dataclass(frozen=True, eq=False)
class Passage:
    """Some words of `text`. `cut_before` and `cut_after` say that the document goes on."""

    text: str
    words: Sequence[Word]
    cut_before: bool = False
    cut_after: bool = False

    @cached_property
    def ids(self) -> Ids:
        return flatten(self.words)

    @cached_property
    def offsets(self) -> list[int]:
        """The tokens before each word, and in all."""
        return [0, *accumulate(len(word.ids) for word in self.words)]

    def span(self, first: int, stop: int) -> Span:
        return self.words[first].start, self.words[stop - 1].end

    def locate(self, span: Span) -> Span | None:
        """The range of words that covers a span of the text, if the passage holds all of it."""
        if span[0] < self.words[0].start or span[1] > self.words[-1].end:
            return None
        first = bisect_right(self.words, span[0], key=lambda word: word.end)
        stop = bisect_left(self.words, span[1], key=lambda word: word.start)
        is_whole = first < stop and not any(word.gap for word in self.words[first:stop])
        return (first, stop) if is_whole else None

    def between_gaps(self, first: int, stop: int) -> list[Span]:
        """The parts of a range of words that are quotes: trimmed, and with no gap in them."""
        gaps = [first - 1, *(at for at in range(first, stop) if self.words[at].gap), stop]
        return [part for one, other in pairwise(gaps) if (part := self.trim(one + 1, other))]

    def trim(self, first: int, stop: int) -> Span | None:
        """A range of words without the line breaks at its ends, if anything is left."""
        inside = [index for index in range(first, stop) if self.words[index].lead]
        return (inside[0], inside[-1] + 1) if inside else None

    def may_cut(self, span: Span, by_line: bool = False) -> bool:
        """Whether a quote, or its line, touches a border beyond which it might go on."""
        start, end = self.span(0, len(self.words))
        sides = (
            (self.cut_before, self.text[start : span[0]]),
            (self.cut_after, self.text[span[1] : end]),
        )
        return any(
            is_cut and (not rest or (by_line and "\n" not in rest.rstrip("\n")))
            for is_cut, rest in sides
        )


class Windows:
    """Cuts one document into passages of at most `size` tokens."""

    def __init__(self, text: str, words: Sequence[Word], size: int) -> None:
        self.text, self.words, self.size = text, words, size
        self._offsets = [0, *accumulate(len(word.ids) for word in words)]

    @property
    def tokens(self) -> int:
        return self._offsets[-1]

    def all(self) -> list[Passage]:
        """Passages that cover the text, each sharing at least an eighth with the next."""
        passages: list[Passage] = []
        first = 0
        while first < len(self.words):
            stop = self._stop(first)
            passages.append(self._passage(first, stop))
            if stop == len(self.words):
                break
            latest = self._word_at(self._offsets[stop] - self.size // 8)
            first = max(self._border(latest), first + 1)
        return passages

    def around(self, span: Span) -> Passage:
        """A passage with the span as near to its middle as can be."""
        first, stop = Passage(self.text, self.words).locate(span) or (0, 1)
        spare = max(self.size - (self._offsets[stop] - self._offsets[first]), 0)
        first = self._word_at(self._offsets[first] - spare // 2)
        return self._passage(first, self._stop(first))

    def _passage(self, first: int, stop: int) -> Passage:
        return Passage(self.text, self.words[first:stop], first > 0, stop < len(self.words))

    def _word_at(self, offset: int) -> int:
        return max(bisect_right(self._offsets, offset) - 1, 0)

    def _stop(self, first: int) -> int:
        limit = self._word_at(self._offsets[first] + self.size)
        return limit if limit == len(self.words) else max(self._border(limit), first + 1)

    def _border(self, latest: int) -> int:
        """The best place to cut shortly before a word: a new line, a new sentence or a space."""
        earliest = max(self._word_at(self._offsets[latest] - self.size // 8), 1)
        return max(range(latest, earliest - 1, -1), key=self._border_quality, default=latest)

    def _border_quality(self, index: int) -> int:
        before, after = self.words[index - 1], self.words[index]
        if not before.lead:
            return 3
        if not after.lead or before.end == after.start:
            return 0
        return 2 if self.text[before.start] in ".!?;" else 1
