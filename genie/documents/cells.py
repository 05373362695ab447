"""An upright page's words, joined into cells and rows by where they stand."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from statistics import median

import regex

# Distances are in heights of the letters.
_TAB = 0.8  # a wider gap parts two cells
_STRETCHED = 2.0  # the widest space of a justified line
_SAME_LINE = 0.5  # between middles
_RIGHT_TO_LEFT = regex.compile(r"[\p{Bidi_Class=R}\p{Bidi_Class=AL}]")
_LEFT_TO_RIGHT = regex.compile(r"\p{Bidi_Class=L}")


@dataclass(slots=True)
class Placed:
    """A word in the frame of its own lines. index: its place among the page's words."""

    text: str
    left: float
    right: float
    middle: float
    size: float
    index: int


class Cell:
    """Words that follow each other on a line, with no more than a space between them."""

    def __init__(self, words: list[Placed]) -> None:
        self.left, self.right = words[0].left, max(word.right for word in words)
        usual = max(words, key=lambda word: word.right - word.left)
        self.middle, self.size = usual.middle, usual.size
        self.words = _in_logical_order(words)
        self.text = " ".join(word.text for word in self.words)


Row = list[Cell]


def cells_of(words: Sequence[Placed]) -> list[Cell]:
    return [Cell(part) for chain in _chains(words) for part in _parted(chain)]


def rows_of(cells: Iterable[Cell]) -> list[Row]:
    """Top to bottom, each from left to right."""
    rows: list[Row] = []
    for cell in sorted(cells, key=lambda cell: cell.middle):
        if rows and _fits(cell, rows[-1]):
            rows[-1].append(cell)
        else:
            rows.append([cell])
    return [sorted(row, key=lambda cell: cell.left) for row in rows]


def _fits(cell: Cell, row: Row) -> bool:
    usual = row[len(row) // 2]
    return cell.middle - usual.middle < _SAME_LINE * min(cell.size, usual.size) * 1.2 and not any(
        min(cell.right, other.right) - max(cell.left, other.left) > cell.size
        and cell.middle - other.middle > cell.size / 4
        for other in row[-50:]
    )


def _chains(words: Sequence[Placed]) -> list[list[Placed]]:
    """Each word follows its neighbour on the left, so a line that bends is still one line."""
    step = median(word.size for word in words)
    chains: list[list[Placed]] = []
    ending: defaultdict[int, list[list[Placed]]] = defaultdict(list)  # by the last word's height
    for word in sorted(words, key=lambda word: word.left):
        band = round(word.middle / step)
        best, least = None, _SAME_LINE
        for near in (band - 1, band, band + 1):
            ending[near] = [c for c in ending[near] if word.left - c[-1].right < _reach(c[-1])]
            for chain in ending[near]:
                if (distance := _distance(chain[-1], word)) < least:
                    best, least = chain, distance
        if best is None:
            chains.append(best := [])
        elif _is_overprint(best[-1], word):
            continue
        else:
            last = round(best[-1].middle / step)
            ending[last] = [chain for chain in ending[last] if chain is not best]
        best.append(word)
        ending[band].append(best)
    return chains


def _reach(word: Placed) -> float:
    return _STRETCHED * word.size


def _distance(last: Placed, word: Placed) -> float:
    small, large = sorted((last.size, word.size))
    covered = last.right - word.left > large and last.text != word.text
    if covered or large > 2.5 * small:  # a watermark, or a cell that runs into the next
        return _SAME_LINE
    return abs(last.middle - word.middle) / large


def _is_overprint(last: Placed, word: Placed) -> bool:
    """Bold type and shadows are sometimes made by printing a word twice."""
    return last.text == word.text and word.left - last.left < (word.right - word.left) / 3


def _parted(chain: list[Placed]) -> list[list[Placed]]:
    gaps = [(b.left - a.right) / max(a.size, b.size) for a, b in pairwise(chain)]
    widest = _TAB
    if gaps and max(gaps) > _TAB and sum(word.text.islower() for word in chain) > len(chain) / 3:
        widest = max(_TAB, 1.2 * median(gaps)) if len(gaps) > 1 else _TAB  # justified prose
    parts = [chain[:1]]
    for gap, word in zip(gaps, chain[1:], strict=True):
        if gap > widest:
            parts.append([])
        parts[-1].append(word)
    return parts


def _in_logical_order(words: list[Placed]) -> list[Placed]:
    """Arabic and Hebrew run from the right, but Latin words within them do not."""
    if not any(_RIGHT_TO_LEFT.search(word.text) for word in words if not word.text.isascii()):
        return words
    runs = groupby(words, lambda word: bool(_LEFT_TO_RIGHT.search(word.text)))
    ordered = [list(run) if latin else list(run)[::-1] for latin, run in runs]
    return [word for run in reversed(ordered) for word in run]
