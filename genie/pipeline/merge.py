"""Join what overlapping windows found for one field."""

from bisect import bisect_left
from collections.abc import Iterable
from typing import NamedTuple

from genie.models.protocol import Answer, record
from genie.text.words import Span, overlap


class Found(NamedTuple):
    """cut: the quote touches its window's border, so it may be only a part of the value."""

    answer: Answer
    cut: bool


def merge(found: Iterable[Found], many: bool) -> list[Found]:
    """The answers that stand, in document order: for a single value, the most confident.

    Where quotes overlap, a whole one beats a cut one, and cut ones join into one.
    """
    spans: list[Span] = []
    quoted: list[Found] = []
    unquoted: dict[str | None, Found] = {}
    for item in sorted(found, key=lambda item: (item.cut, -_rank(item))):
        span = item.answer.span
        if span is None:
            unquoted.setdefault(item.answer.written, item)
            continue
        first = stop = bisect_left(spans, span)
        while first and overlap(spans[first - 1], span):
            first -= 1
        while stop < len(spans) and overlap(spans[stop], span):
            stop += 1
        rivals = quoted[first:stop]
        if not all(rival.cut for rival in rivals):
            continue
        if rivals:
            span = min(span[0], spans[first][0]), max(span[1], spans[stop - 1][1])
            best = max(rivals, key=_rank).answer
            item = Found(
                best if best.span == span else best._replace(span=span, written=None), True
            )
        spans[first:stop], quoted[first:stop] = [span], [item]
    standing = [*quoted, *unquoted.values()]
    return standing if many or not standing else [max(standing, key=_rank)]


def merge_records(found: Iterable[Found], many: bool) -> list[Found]:
    """Records that share a cell are one, as the passage that saw most of it read it."""
    standing: list[Found] = []
    taken: set[int] = set()
    for item in sorted(found, key=lambda one: (one.cut, -len(one.answer.cells or ()), -_rank(one))):
        cells = (item.answer.cells or {}).values()
        places = {place for cell in cells if cell.span for place in range(*cell.span)}
        if taken.isdisjoint(places):
            taken |= places
            standing.append(item)
    if many or not standing:
        return sorted(standing, key=lambda one: one.answer.span or (0, 0))
    best: dict[str, Answer] = {}
    for name, cell in (pair for one in standing for pair in (one.answer.cells or {}).items()):
        best[name] = max(best.get(name, cell), cell, key=lambda one: round(one.confidence, 3))
    return [Found(record(best), False)]


def _rank(item: Found) -> float:
    # Rounded, so that a tie goes to the earlier place and not to rounding noise.
    return round(item.answer.confidence, 3)
