"""The quotes that a passage offers to a decoder."""

from collections import defaultdict
from functools import cached_property
from itertools import accumulate, pairwise

from genie.text.passages import Passage
from genie.text.words import LINE_BREAKS, Span


class Quotes:
    """Every quote that a passage offers, token by token. Its fields share one."""

    def __init__(self, passage: Passage) -> None:
        self.passage = passage
        self.words = passage.words
        self._offsets = passage.offsets
        self._owner = [index for index, word in enumerate(self.words) for _ in word.ids]
        self.openings: dict[int, list[int]] = defaultdict(list)
        for index, word in enumerate(self.words):
            if word.lead:
                self.openings[word.lead[0]].append(index)

    def token(self, start: int, depth: int, used: frozenset[int]) -> int | None:
        """The token that follows `depth` tokens of the quote from word `start`."""
        lead = self.words[start].lead
        if depth < len(lead):
            return lead[depth]
        position = self._offsets[start + 1] + depth - len(lead)
        if position >= len(self._owner) or self.words[self._owner[position]].gap:
            return None
        # No quote ends on a border, so it may take one only with the word after it.
        word = self._owner[position] + (not self.words[self._owner[position]].lead)
        return None if word == len(self.words) or word in used else self.passage.ids[position]

    def stop(self, start: int, depth: int) -> int | None:
        """The word before which such a quote ends, if it may end there."""
        past_lead = depth - len(self.words[start].lead)
        if past_lead < 0:
            return None
        position = self._offsets[start + 1] + past_lead
        last = self._owner[position - 1]
        return last + 1 if self._offsets[last + 1] == position and self.words[last].lead else None

    def at_border(self, start: int, depth: int) -> bool:
        """Whether such a quote has reached the end of its line or cell."""
        stop = self.stop(start, depth)
        return stop is not None and (stop == len(self.words) or not self.words[stop].lead)

    def likewise(self, before: Span, after: Span, last: Span) -> Span | None:
        """The words that stand to `last` as `after` does to `before`, by cells and then words."""
        cells, borders = self._cells, self._borders
        cell = cells[last[1] - 1] + cells[after[0]] - cells[before[1] - 1]
        if not cells[last[1] - 1] <= cell < len(borders) - 1:
            return None
        if cell == cells[last[1] - 1]:
            first = last[1] + after[0] - before[1]
        else:
            first = borders[cell] + after[0] - borders[cells[after[0]]]
        fills = after[1] == borders[cells[after[0]] + 1]
        stop = borders[cell + 1] if fills else first + after[1] - after[0]
        return (
            (first, stop)
            if 0 <= first < stop <= borders[cell + 1] and self.words[first].lead
            else None
        )

    def shape(self, line: int) -> tuple[bool, ...]:
        """Whether each of a line's cells is mostly figures."""
        return self._shapes.get(line, ())

    @cached_property
    def _shapes(self) -> dict[int, tuple[bool, ...]]:
        shapes: dict[int, tuple[bool, ...]] = defaultdict(tuple)
        for before, stop in pairwise(self._borders):
            if before + 1 < stop:
                cell = self.passage.text[slice(*self.passage.span(before + 1, stop))]
                is_figure = sum(map(str.isdigit, cell)) >= max(sum(map(str.isalpha, cell)), 1)
                shapes[self.lines[before + 1]] += (is_figure,)
        return shapes

    @cached_property
    def lines(self) -> list[int]:
        """Each word's line."""
        text = self.passage.text
        return list(
            accumulate(int(word.gap or text[word.start] in LINE_BREAKS) for word in self.words)
        )

    @cached_property
    def _cells(self) -> list[int]:
        """Each word's cell, counted through all the lines."""
        return list(accumulate(int(not word.lead) for word in self.words))

    @cached_property
    def _borders(self) -> list[int]:
        """The word before each cell, and after the last."""
        return [-1, *(at for at, word in enumerate(self.words) if not word.lead), len(self.words)]
