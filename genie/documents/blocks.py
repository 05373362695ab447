"""Which of a page's cells are read row by row, and which as blocks that stand side by side.

Rows are the default, since a table read by columns parts every value from its label. A part of the
page is cut along a gutter only where rows would break up a running text, such as an address or
prose, and nothing ties the two sides together.
"""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from statistics import fmean
from typing import Literal, NamedTuple

import regex

from genie.documents.cells import Cell, Row, rows_of

_Kind = Literal["address", "prose"] | None  # of a running text

# Distances are in heights of the letters.
_PITCH = 2.0  # from line to line within a block
_PARAGRAPH = 4.0  # from line to line across a paragraph's end, or under a heading
_FLUSH = 0.7  # between edges that are aligned
_LEVEL = 0.25  # between the middles of cells on one line
_MOST_CELLS = 2_000  # a page with more is a table

_POSTCODE = regex.compile(
    r"""(^|,\ )(\p{Lu}{1,2}-)?(\d{4,6}|\d{2}-\d{3}|\d{3}\ \d{2}|\d{4,5}-\d{3}),?\ \p{Lu}
    | \p{L}[.,]?\ (-\ )?(\d{5,6}(-\d{3,4})?|\d{3}[ -]\d{3,4}|(?!19|20)\d{4})(,?\ [\p{L} ]+)?$
    | \b(NSW|ACT)\ \d{4}\b | 〒
    | \b[A-Z]{1,2}\d[A-Z\d]?\ (\d[A-Z]{2}|\d[A-Z]\d|[A-Z][A-Z\d]\d[A-Z\d])\b""",
    regex.VERBOSE,
)
_PAIR = regex.compile(r"\p{L}[^:：]{0,30}[:：]\s*\S")
_AMOUNT = regex.compile(r"\p{Sc}\s?\d|\d\s?[\p{Sc}%]|\d[.,]\d{2,3}(?![\d.,/-])")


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
    if all(len(row) == 1 for row in rows):
        return
    stacks = [(stack, _kind(list(stack.values()))) for stack in _stacks(rows)]
    running = {cell for stack, kind in stacks if kind for cell in stack.values()}
    inside = {n for stack, _ in stacks for n in range(min(stack) + 1, max(stack) + 1)}
    for stack, kind in stacks:
        for cut in _gutters(rows, stack):
            left, right = _sides(rows[cut.start : cut.end], cut.x)
            if (kind or _are_unrelated(left, right)) and not _are_tied(left, right, kind):
                grown = _grown(rows, cut, kind, running)
                # Where growth was stopped inside a block, such as under a label, step back.
                start = next(
                    (n for n in range(grown.start, cut.start) if n not in inside), cut.start
                )
                end = next((n for n in range(grown.end, cut.end, -1) if n not in inside), cut.end)
                yield cut._replace(start=start, end=end)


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
    return flush and cell.middle - last.middle < _PITCH * size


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
    return (
        [row for row in left if row[-1].left >= before[0]],
        [row for row in right if row[0].right <= after[1]],
    )


def _grown(rows: list[Row], cut: _Cut, kind: _Kind, running: set[Cell]) -> _Cut:
    """A cut carried up and down to the ends of the blocks on both its sides."""

    def joins(index: int, inner: int) -> bool:
        row = rows[index]
        if any(cell.left < cut.x < cell.right for cell in row):
            return False
        size = max(cell.size for cell in (*row, *rows[inner]))
        pitch = abs(row[0].middle - rows[inner][0].middle) / size
        left, right = _sides([row], cut.x)
        if index == cut.start - 1 and len(row) == 2 and left and all(map(_is_label, row)):
            return pitch < _PARAGRAPH  # the blocks' headings
        if left and right and (label := left[0][-1]) not in running:
            value = right[0][0]
            paired = kind != "prose" and _is_label(label) and not _is_labelled(value)
            if _is_amount(value) or (paired and all(_level(left, right))):
                return False
        return pitch < (_PARAGRAPH if kind == "prose" and len(row) < 4 else _PITCH)

    start, end = cut.start, cut.end
    while start and joins(start - 1, start):
        start -= 1
    while end < len(rows) and joins(end, end - 1):
        end += 1
    return cut._replace(start=start, end=end)


def _kind(lines: list[Cell]) -> _Kind:
    return "prose" if _is_prose(lines) else "address" if _is_address(lines) else None


def _is_address(lines: list[Cell]) -> bool:
    """A name, and under it a postcode. A table's column of addresses would have many."""
    found = [None if ":" in line.text else _POSTCODE.search(line.text) for line in lines]
    # A house number may look like a postcode that leads its line.
    leading = Counter(code.start() == 0 for code in found if code)
    return any(found[1:8]) and max(leading.values()) <= max(1, len(lines) / 2)


def _is_prose(lines: list[Cell]) -> bool:
    """Long lines that fill their column, with sentences that run from one to the next."""
    width = max(line.right - line.left for line in lines)
    full = [line.right - line.left > max(0.75 * width, 8 * line.size) for line in lines[:-1]]
    run_on = [regex.match(r"[\p{Ll}\p{Lo}]", line.text) is not None for line in lines[1:]]
    return len(lines) > 2 and fmean(full) > 0.6 and fmean(run_on) >= 0.4


def _are_unrelated(left: list[Row], right: list[Row]) -> bool:
    """Whether the sides keep lines of their own, or each has its own heading or labels."""
    if min(len(left), len(right)) < 2:
        return False
    if min(len(left), len(right)) > 2 and _share_level(left, right) < 0.5:
        return True
    if any(len(row) > 1 for row in left):
        return False
    headed = [len(side[0]) == 1 and _has_colon(side[0][0]) for side in (left, right)]
    paired = [
        fmean(bool(_PAIR.match(" ".join(cell.text for cell in row))) for row in side) > 0.5
        for side in (left, right)
    ]
    return all(headed) or (paired[1] and not any(_AMOUNT.search(row[0].text) for row in left))


def _are_tied(left: list[Row], right: list[Row], kind: _Kind) -> bool:
    """Whether the cells along a gutter are labels and their values, or a table's columns."""
    before, after = [row[-1] for row in left], [row[0] for row in right]
    if len(before) == 1 and _has_colon(before[0]):
        return True
    if len(before) == 1 or len(after) == 1:  # a lone title breaks up a block beside its middle
        lone = before[0] if len(before) == 1 else after[0]
        top = min(before[0].middle, after[0].middle)
        return not kind or _is_figure(lone) or lone.middle - top < lone.size / 2
    figures = fmean(map(_is_figure, after))
    if fmean(map(_is_amount, after)) > 1 / 3 or (figures >= 0.5 and kind != "address"):
        return True
    if all(len(row) == 1 and _is_figure(row[0]) for row in left) and kind != "address":
        return True
    if _share_level(left, right) < 0.7 or fmean(map(_is_labelled, after)) > 0.5:
        return False
    if _has_colon(before[0]) and _has_colon(after[0]):
        return False
    return fmean(map(_has_colon, before)) > 0.5 or (
        all(map(_is_label, before)) and not _is_prose(before)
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


def _is_labelled(cell: Cell) -> bool:
    return _has_colon(cell) or bool(_PAIR.match(cell.text))


def _is_amount(cell: Cell) -> bool:
    return _is_figure(cell) and bool(_AMOUNT.search(cell.text))


def _has_colon(cell: Cell) -> bool:
    return cell.text.endswith((":", "："))


def _is_label(cell: Cell) -> bool:
    return len(cell.text) < 40 and not regex.search(r"\d\d|^\d", cell.text)


def _is_figure(cell: Cell) -> bool:
    """A number, a date or a code, with no more letters than a currency or a month needs."""
    return sum(map(str.isalpha, cell.text)) <= 3 and any(map(str.isdigit, cell.text))
