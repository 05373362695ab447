"""Find where a list of records stands in a text: each one's cells together, and all in order.

A `1` stands everywhere, so no cell can be placed by itself. A beam search goes down the text, and
at each record weighs only the next few places, so its time grows as the records do.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator, Mapping, Sequence
from functools import cache
from typing import NamedTuple

from rapidfuzz.distance import Prefix

from genie.metrics.values import value_key
from genie.rows import Label, label_text
from genie.text.words import LINE_BREAKS, Span, overlap
from genie.trainer.label_search import Aligner, folded_terms, is_typed

# A cell that is found is worth 1, less these costs for each character and line break between it
# and the rest of its record. Words are worth more than a figure, which may be there by chance.
CHARACTER_COST, LINE_COST, WORDS_WORTH = 0.002, 0.1, 2.0
# A second place for one value is more often a subtotal than another cell.
REPEAT_WORTH = 0.25
BEAM, ANCHOR_COLUMNS, ANCHOR_PLACES = 6, 3, 2
# How many characters from its record a cell is sought by likeness.
REACH = 1000
# A wrapped label goes on within so many lines. Some texts give each cell a line.
WRAP_LINES = 4

Cells = dict[str, Span]


class Found(NamedTuple):
    """number: which of the records it is. span: covers its cells, and their wrapped lines."""

    number: int
    cells: Cells
    span: Span | None


class _Cell(NamedTuple):
    column: str
    value: str
    identity: object
    places: Sequence[Span]
    worth: float


class _Path(NamedTuple):
    """The cells of the latest record, after those of the others. end: where the next may start."""

    score: float
    end: int
    cells: Cells
    before: "_Path | None"


def find_records(
    aligner: Aligner, records: Sequence[Mapping[str, Label]], is_list: bool
) -> list[Found]:
    """In the text's order. The cells of a record that is not in a list may be far apart."""
    search = _Search(aligner, 1 if is_list else 0.001)
    table = [search.cells(record) for record in records]
    order = list(range(len(table)))
    score, found = search.run(table)
    if any(len(cells) < len(own) for cells, own in zip(found, table, strict=True)):
        # The labels may be in another order than the text.
        other = sorted(order, key=lambda at: _rarest_place(table[at]))
        if other != order and (again := search.run([table[at] for at in other]))[0] > score:
            order, table, found = other, [table[at] for at in other], again[1]
        if (wider := search.widened(table, found)) != table:
            found = search.run(wider)[1]
    return [Found(at, own, search.extent(own)) for at, own in zip(order, found, strict=True)]


def identity(label: Label) -> object:
    """The same for two labels that one quote could give, such as 1 and 1.00."""
    return value_key(label) or label_text(label)


def _rarest_place(cells: Sequence[_Cell]) -> Span:
    places = (cell.places for cell in cells if cell.places)
    return min(places, key=len, default=[(0, 0)])[0]


def _wrapped(aligner: Aligner, value: str) -> dict[Span, int]:
    """Where a label starts on one line and goes on below, past other cells: the span of its first
    part, and the end of its last."""
    words, terms, folded, found = folded_terms(value), aligner.terms, aligner.folded, {}

    def run(at: int, done: int) -> int:
        return Prefix.similarity(words[done:], folded[at : at + len(words) - done])

    def lines(one: int, other: int) -> int:
        return aligner.text.count("\n", terms[one][1], terms[other][0])

    for first in (at for at, word in enumerate(folded) if [word] == words[:1]):
        done = head = run(first, 0)
        stop = first + head
        while done < len(words):
            below = (at for at in range(stop, len(terms)) if folded[at] == words[done])
            runs = [(run(at, done), -at) for at in below if 0 < lines(stop - 1, at) <= WRAP_LINES]
            if not runs:
                break
            length, at = max(runs)
            done, stop = done + length, length - at
        if head < done == len(words):
            found[terms[first][0], terms[first + head - 1][1]] = terms[stop - 1][1]
    return found


class _Search:
    def __init__(self, aligner: Aligner, strictness: float) -> None:
        self.aligner, self.strictness = aligner, strictness
        self._breaks = [one.start() for one in re.finditer(rf"[{LINE_BREAKS}]\s*", aligner.text)]
        self._places = cache(aligner.find_all)
        self._wrapped: dict[Span, int] = {}

    def cells(self, record: Mapping[str, Label]) -> list[_Cell]:
        """The most telling first."""
        cells = [
            _Cell(column, label_text(one), identity(one), self._places(one), worth)
            for column, one in record.items()
            for worth in [1 if is_typed(one) else WORDS_WORTH]
        ]
        return sorted(cells, key=lambda cell: (-cell.worth, len(cell.places), -len(cell.value)))

    def run(self, table: Sequence[Sequence[_Cell]]) -> tuple[float, list[Cells]]:
        beam = [_Path(0, 0, {}, None)]
        for cells in table:
            paths = [new for path in beam for new in self._next(path, cells)]
            # A path that uses more of the text must have more to show for it.
            beam = []
            for path in sorted(paths, key=lambda one: (one.end, -one.score)):
                if not beam or path.score > beam[-1].score + 1e-9:
                    beam.append(path)
            del beam[1:-BEAM]
        found, last = [], beam[-1]
        while last.before:
            found.append(last.cells)
            last = last.before
        return beam[-1].score, found[::-1]

    def widened(self, table: Sequence[list[_Cell]], found: Sequence[Cells]) -> list[list[_Cell]]:
        """With the places near its record where a missing cell is wrapped, or spelt otherwise."""
        text, wider, reached = self.aligner.text, [], 0
        for cells, own in zip(table, found, strict=True):
            first, last = self.extent(own) or (reached, reached + REACH)
            start = max(first - REACH, reached) if self.strictness == 1 else 0
            end = last + REACH if self.strictness == 1 else len(text)
            near = Aligner(text[start:end], self.aligner.normaliser.conventions)
            more = {
                cell.column: self._alike(near, start, cell.value)
                for cell in cells
                if cell.column not in own and cell.worth == WORDS_WORTH
            }
            wider.append(
                [
                    cell._replace(places=sorted({*self._within(cell, start, end), *places}))
                    if (places := more.get(cell.column))
                    else cell
                    for cell in cells
                ]
            )
            reached = last if own else max([reached, *(p[0][1] for p in more.values() if p)])
        return wider

    def extent(self, cells: Cells) -> Span | None:
        ends = [self._wrapped.get(span, span[1]) for span in cells.values()]
        return (min(cells.values())[0], max(ends)) if cells else None

    def _within(self, cell: _Cell, start: int, end: int) -> Sequence[Span]:
        return cell.places[
            bisect_left(cell.places, (start, 0)) : bisect_left(cell.places, (end, 0))
        ]

    def _alike(self, near: Aligner, start: int, value: str) -> list[Span]:
        wrapped = {
            (a + start, b + start): end + start for (a, b), end in _wrapped(near, value).items()
        }
        self._wrapped |= wrapped
        return list(wrapped) or [(a + start, b + start) for a, b in near.find(value)]

    def _next(self, path: _Path, cells: Sequence[_Cell]) -> Iterator[_Path]:
        yield _Path(path.score, path.end, {}, path)
        for anchor in [cell for cell in cells if cell.places][:ANCHOR_COLUMNS]:
            first = bisect_left(anchor.places, (path.end, 0))
            for place in anchor.places[first : first + ANCHOR_PLACES]:
                yield from self._prefixes(path, self._around(anchor, place, cells, path.end))

    def _around(
        self, anchor: _Cell, place: Span, cells: Sequence[_Cell], start: int
    ) -> dict[Span, _Cell]:
        """Each other cell at its nearest free place from `start` on, if that is near enough."""
        taken, (low, high) = {place: anchor}, place
        for cell in (cell for cell in cells if cell is not anchor):
            at = bisect_left(cell.places, (low, 0))
            free = (
                (max(self._cost(span[1], low), self._cost(high, span[0]), 0), span)
                for span in cell.places[max(at - 1, 0) : at + len(cells) + 1]
                if span[0] >= start and not any(overlap(span, other) for other in taken)
            )
            cost, span = min(free, default=(cell.worth, place))
            if cost < cell.worth:
                taken[span], low, high = cell, min(low, span[0]), max(high, span[1])
        return taken

    def _prefixes(self, path: _Path, taken: Mapping[Span, _Cell]) -> Iterator[_Path]:
        """The record with and without its last cells, which may belong to the next."""
        score, end, cells, values = path.score, None, {}, set()
        for span in sorted(taken):
            cell = taken[span]
            score += cell.worth * (REPEAT_WORTH if cell.identity in values else 1)
            score -= 0 if end is None else self._cost(end, span[0])
            cells[cell.column], end = span, span[1]
            values.add(cell.identity)
            yield _Path(score, end, dict(cells), path)

    def _cost(self, start: int, end: int) -> float:
        lines = bisect_left(self._breaks, end) - bisect_left(self._breaks, start)
        return self.strictness * (CHARACTER_COST * (end - start) + LINE_COST * lines)
