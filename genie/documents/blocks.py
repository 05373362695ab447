"""Which of a page's cells are read row by row, and which as blocks that stand side by side.

Rows are the default, since a table read by columns parts every value from its label. A part of the
page is cut along a gutter only where rows would break up a running text, such as an address or
prose, and nothing ties the two sides together.
"""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, pairwise
from statistics import fmean
from typing import NamedTuple

from genie.documents.cells import Cell, Row, rows_of
from genie.documents.roles import (
    AMOUNT,
    PAIR,
    Kind,
    has_colon,
    is_figure,
    is_item,
    is_label,
    is_labelled,
    is_priced,
    is_prose,
    kind_of,
)

# Distances are in heights of the letters.
_PITCH = 2.0  # from line to line within a block
_PARAGRAPH = 4.0  # from line to line across a paragraph's end, or under a heading
_FLUSH = 0.7  # between edges that are aligned
_LEVEL = 0.25  # between the middles of cells on one line
_MOST_CELLS = 2_000  # a page with more is a table


class _Cut(NamedTuple):
    """`rows[start:end]` are parted by a gutter of some width, which holds the line at `x`."""

    width: float
    start: int
    end: int
    x: float


def reading_order(cells: Sequence[Cell]) -> list[Row]:
    ordered: list[Row] = []
    waiting = [cells]
    while waiting:
        rows = rows_of(part := waiting.pop())
        if len(part) > _MOST_CELLS or not (cut := max(_cuts(rows), default=None)):
            ordered += rows
            continue
        above, beside, below = (
            [cell for row in some for cell in row]
            for some in (rows[: cut.start], rows[cut.start : cut.end], rows[cut.end :])
        )
        left = [cell for cell in beside if cell.left < cut.x]
        waiting += [below, [cell for cell in beside if cell.left >= cut.x], left, above]
    return ordered


def _cuts(rows: list[Row]) -> Iterator[_Cut]:
    # Nothing is cut through a table of items, however close the blocks above it stand.
    tabular = {n for n, row in enumerate(rows) if is_item(row)}
    tabular |= {
        n - 1 for n in tabular if n and len(rows[n - 1]) > 2 and all(map(is_label, rows[n - 1]))
    }
    for is_table, run in groupby(range(len(rows)), tabular.__contains__):
        indices = list(run)
        first = indices[0]
        for cut in () if is_table else _cuts_between_tables(rows[first : indices[-1] + 1]):
            yield cut._replace(start=first + cut.start, end=first + cut.end)


def _cuts_between_tables(rows: list[Row]) -> Iterator[_Cut]:
    if all(len(row) == 1 for row in rows):
        return
    stacks = [(stack, kind_of(list(stack.values()))) for stack in _stacks(rows)]
    running = {cell for stack, kind in stacks if kind for cell in stack.values()}
    inside = {n for stack, _ in stacks for n in range(min(stack) + 1, max(stack) + 1)}
    for stack, kind in stacks:
        for cut in _gutters(rows, stack):
            left, right = _sides(rows[cut.start : cut.end], cut.x)
            if (kind or _are_unrelated(left, right)) and not _are_tied(left, right, kind):
                yield _grown(rows, cut, kind, running, inside)


def _stacks(rows: list[Row]) -> list[dict[int, Cell]]:
    """Runs of aligned cells, each close under the last, by the index of their rows."""
    stacks: list[dict[int, Cell]] = []
    ends: list[tuple[Cell, dict[int, Cell]]] = []
    for index, row in enumerate(rows):
        ends = [end for end in ends if row[0].middle - end[0].middle < _PARAGRAPH * end[0].size]
        begun = []
        for cell in row:
            over = [end for end in ends if end[0].left < cell.right and cell.left < end[0].right]
            stack = next((stack for last, stack in over if _continues(last, cell)), {})
            if not stack:
                stacks.append(stack)
            stack[index] = cell
            begun.append((cell, stack))
            ends = [end for end in ends if not any(end is one for one in over)]
        ends += begun
    return [stack for stack in stacks if len(stack) > 1]


def _continues(last: Cell, cell: Cell) -> bool:
    size = max(last.size, cell.size)
    lefts, rights = last.left - cell.left, last.right - cell.right
    flush = min(abs(lefts), abs(rights), abs(lefts + rights) / 2) < _FLUSH * size
    pitch = _PARAGRAPH if is_labelled(last) and is_labelled(cell) else _PITCH  # room to sign
    return flush and cell.middle - last.middle < pitch * size


def _gutters(rows: list[Row], stack: dict[int, Cell]) -> Iterator[_Cut]:
    """The clear strips between a stack and what stands beside it."""
    start, end = min(stack), max(stack) + 1
    spans = _spans(cell for row in rows[start:end] for cell in row)
    first = stack[start]
    own = next(n for n, (_, right) in enumerate(spans) if right >= first.right)
    for (_, left), (right, _) in pairwise(spans[max(own - 1, 0) : own + 2]):
        # Blocks are ragged on the right, so the line keeps to the other side.
        yield _Cut(right - left, start, end, right - min(first.size, (right - left) / 2))


def _spans(cells: Iterable[Cell]) -> list[list[float]]:
    """The left and right edges of the columns that cells form."""
    spans: list[list[float]] = []
    for cell in sorted(cells, key=lambda cell: cell.left):
        if spans and cell.left < spans[-1][1]:
            spans[-1][1] = max(spans[-1][1], cell.right)
        else:
            spans.append([cell.left, cell.right])
    return spans


def _sides(rows: list[Row], x: float) -> tuple[list[Row], list[Row]]:
    """The rows that reach a gutter from the left, and those that start at it."""
    left = [part for row in rows if (part := [cell for cell in row if cell.left < x])]
    right = [part for row in rows if (part := [cell for cell in row if cell.left >= x])]
    if not left or not right:
        return left, right
    before, after = _spans(row[-1] for row in left)[-1], _spans(row[0] for row in right)[0]
    labelled = has_colon(right[0][0])  # and so what is indented under it is its own
    return (
        [row for row in left if row[-1].left >= before[0]],
        [row for row in right if row[0].right <= after[1] or labelled],
    )


def _grown(rows: list[Row], cut: _Cut, kind: Kind, running: set[Cell], inside: set[int]) -> _Cut:
    """A cut carried up and down to the ends of the blocks on both its sides.

    running: the cells of running texts. inside: the rows that continue a stack.
    """
    x = cut.x
    edge = max(cell.right for row in rows[cut.start : cut.end] for cell in row if cell.left < x)

    def joins(index: int, inner: int) -> bool:
        nonlocal x, edge
        row = rows[index]
        # Labels that are set flush right may start further out than those before them.
        moved = min((cell.left for cell in row if cell.left < x < cell.right), default=x)
        reach = max([edge, *(cell.right for cell in row if cell.left < moved)])
        if moved < x and moved < reach + row[0].size:
            return False
        x, edge = moved, reach
        size = max(cell.size for cell in (*row, *rows[inner]))
        pitch = abs(row[0].middle - rows[inner][0].middle) / size
        left, right = _sides([row], x)
        if index == cut.start - 1 and len(row) == 2 and left and all(map(is_label, row)):
            return pitch < _PARAGRAPH  # the blocks' headings
        if left and right and (label := left[0][-1]) not in running:
            value = right[0][0]
            paired = kind != "prose" and is_label(label) and not is_labelled(value)
            if is_priced(right[0]) or (paired and all(_level(left, right))):
                return False
        return pitch < (_PARAGRAPH if kind == "prose" and len(row) < 4 else _PITCH)

    start, end = cut.start, cut.end
    while start and joins(start - 1, start):
        start -= 1
    while end < len(rows) and joins(end, end - 1):
        end += 1
    # Where that stopped inside a block, such as under a label, step back.
    start = next((n for n in range(start, cut.start) if n not in inside), cut.start)
    end = next((n for n in range(end, cut.end, -1) if n not in inside), cut.end)
    return _Cut(cut.width, start, end, x)


def _are_unrelated(left: list[Row], right: list[Row]) -> bool:
    """Whether the sides keep lines of their own, or each has its own heading or labels."""
    if min(len(left), len(right)) < 2:
        return False
    if min(len(left), len(right)) > 2 and _share_level(left, right) < 0.5:
        return True
    labels = [
        {row[0].text.partition(":")[0] for row in side if is_labelled(row[0])}
        for side in (left, right)
    ]
    if len(labels[0] & labels[1]) > 1:  # as where two parties sign
        return True
    apart = any(b[0].middle - a[0].middle > _PITCH * a[0].size for a, b in pairwise(left))
    if apart or any(len(row) > 1 for row in left):
        return False
    headed = [len(side[0]) == 1 and has_colon(side[0][0]) for side in (left, right)]
    paired = [
        fmean(bool(PAIR.match(" ".join(cell.text for cell in row))) for row in side) > 0.5
        for side in (left, right)
    ]
    return all(headed) or (paired[1] and not any(AMOUNT.search(row[0].text) for row in left))


def _are_tied(left: list[Row], right: list[Row], kind: Kind) -> bool:
    """Whether the cells along a gutter are labels and their values, or a table's columns."""
    before, after = [row[-1] for row in left], [row[0] for row in right]
    if len(before) == 1 and has_colon(before[0]):
        return True
    if len(before) == 1 or len(after) == 1:  # a lone title breaks up a block beside its middle
        lone = before[0] if len(before) == 1 else after[0]
        top = min(before[0].middle, after[0].middle)
        return not kind or is_figure(lone) or lone.middle - top < lone.size / 2
    figures = fmean(map(is_figure, after))
    if fmean(map(is_priced, right)) > 1 / 3 or (figures >= 0.5 and kind != "address"):
        return True
    if all(len(row) == 1 and is_figure(row[0]) for row in left) and kind != "address":
        return True
    if _share_level(left, right) < 0.7 or fmean(map(is_labelled, after)) > 0.5:
        return False
    if has_colon(before[0]) and has_colon(after[0]):
        return False
    return fmean(map(has_colon, before)) > 0.5 or (
        all(map(is_label, before)) and not is_prose(before)
    )


def _share_level(left: list[Row], right: list[Row]) -> float:
    return max(fmean(_level(left, right)), fmean(_level(right, left)))


def _level(side: list[Row], other: list[Row]) -> list[bool]:
    """For each row of a side, whether the other side has one on the same line."""
    middles = [cell.middle for row in other for cell in {row[0], row[-1]}]
    return [
        any(abs(row[-1].middle - middle) < _LEVEL * row[-1].size for middle in middles)
        for row in side
    ]
