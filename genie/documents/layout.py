"""A document from words with boxes, in the order in which people read them."""

import math
import re
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from genie.documents import markup
from genie.documents.blocks import reading_order
from genie.documents.cells import Cell, Placed, Row, cells_of
from genie.documents.document import Document, Page, WordBox
from genie.result import Box

_SAME_DIRECTION = math.radians(20)
_SKEWS = np.radians(np.linspace(-5, 5, 51))
_HYPHENS = ("-", "\u2010", "\xad")
_UNSPACED = re.compile("[\u3000-\u30ff\u3400-\u9fff\uff00-\uffef]{2}")


class Word(NamedTuple):
    """A word, or several on one line.

    corners: clockwise from the top left of its letters, however they are turned. x runs to the
    right and y down, from the page's top left.
    """

    text: str
    corners: Sequence[Sequence[float]] | NDArray[np.float64]
    confidence: float = 1.0

    @classmethod
    def upright(cls, text: str, left: float, top: float, right: float, bottom: float) -> Self:
        return cls(text, ((left, top), (right, top), (right, bottom), (left, bottom)))


class PageWords(NamedTuple):
    """A page's words in any order, and its size in their units.

    notes: lines that end the page and have no place on it, such as comments.
    """

    words: Sequence[Word]
    width: float
    height: float
    notes: Sequence[str] = ()


class _Token(NamedTuple):
    """gap: what stands before it. word: its index in the page's. line: counts printed lines."""

    gap: str
    text: str
    word: int
    line: int


def from_words(pages: Iterable[PageWords]) -> Document:
    """Rows run top to bottom with a tab between cells, and a form feed ends each page."""
    pieces: list[str] = []
    spans: list[Page] = []
    boxes: list[WordBox] = []
    size = 0
    for number, page in enumerate(pages, 1):
        start = size
        words = [word for word in page.words if word.text.strip()]
        corners = np.array([word.corners for word in words], float).reshape(-1, 4, 2)
        shares = (corners / (page.width, page.height)).clip(0, 1).round(4)
        bounds = np.hstack([shares.min(1), shares.max(1)]).tolist()
        for gap, text, index, line in _tokens(words, corners):
            pieces += gap, text
            size += len(gap) + len(text)
            box = Box(number, *bounds[index])
            boxes.append(WordBox(size - len(text), size, box, words[index].confidence, line))
        pieces.append("\n".join([""] * (size > start) + list(page.notes)) + "\f")
        size += len(pieces[-1])
        spans.append(Page(start, size))
    return Document("".join(pieces), tuple(spans), tuple(boxes))


def _tokens(words: Sequence[Word], corners: NDArray[np.float64]) -> list[_Token]:
    rows = [row for group in _upright(words, corners) for row in reading_order(cells_of(group))]
    tokens: list[_Token] = []
    wraps = []
    for line, row in enumerate(rows):
        if line and _wraps(rows[line - 1], row):
            wraps.append(len(tokens))
        for place, cell in enumerate(row):
            first = "\t" if place else "\n" * bool(line)
            tokens += (_Token(*spaced, line) for spaced in _spaced(cell, first))
    texts = markup.without_superscripts([token.text for token in tokens], [t.gap for t in tokens])
    tokens = [
        token._replace(text=new) if new != token.text else token
        for token, new in zip(tokens, texts, strict=True)
    ]
    known = {token.text.strip('.,;:()“”"').lower() for token in tokens} if wraps else set()
    for at in wraps:
        head, tail = tokens[at - 1 : at + 1]
        if _is_one_word(head.text, tail.text, known):
            tokens[at - 1] = head._replace(text=head.text[:-1])
        tokens[at] = tail._replace(gap="")
    return tokens


def _upright(words: Sequence[Word], corners: NDArray[np.float64]) -> Iterator[list[Placed]]:
    """The words of each direction, turned upright: first the body, then margins and stamps."""
    along = (corners[:, 1] + corners[:, 2] - corners[:, 0] - corners[:, 3]) @ (0.5, 0.5j)
    across = (corners[:, 2] + corners[:, 3] - corners[:, 0] - corners[:, 1]) @ (0.5, 0.5j)
    centres = corners.mean(1) @ (1, 1j)
    letters = np.array([len(word.text) for word in words])
    waiting = np.arange(len(words))
    while len(waiting):
        angles = np.angle(along[waiting])
        sectors = np.round(angles / (math.pi / 12)).astype(int) % 24
        main = np.bincount(sectors, letters[waiting]).argmax() * math.pi / 12
        offsets = (angles - main + math.pi) % math.tau - math.pi
        near = abs(offsets) < _SAME_DIRECTION
        group, waiting = waiting[near], waiting[~near]
        widths, sizes = abs(along[group]), abs(across[group]).clip(1e-6)
        angle = main + np.quantile(offsets[near], 0.5, weights=widths + 1e-6, method="inverted_cdf")
        turned = centres[group] * np.exp(-1j * angle)
        turned *= np.exp(-1j * _skew(turned, float(np.median(sizes))))
        lefts, rights = turned.real - widths / 2, turned.real + widths / 2
        texts = (" ".join(words[index].text.split()) for index in group)
        columns = (array.tolist() for array in (lefts, rights, turned.imag, sizes, group))
        yield list(map(Placed, texts, *columns))


def _skew(centres: NDArray[np.complex128], size: float) -> float:
    """The small further turn that best lines words up. Short words' boxes hardly show a skew."""
    levels = np.sort(centres.imag)
    if len(levels) < 4 or np.mean(np.diff(levels) < size / 1000) > 0.4:  # set by a computer
        return 0.0
    scores = []
    for angle in _SKEWS:
        levels = np.sort((centres * np.exp(-1j * angle)).imag) / size
        pairs = sum(
            (np.searchsorted(levels, levels + near) - np.arange(1, len(levels) + 1)).sum()
            for near in (0.1, 0.2, 0.3, 0.4)
        )
        # A table also lines up when it is turned by a whole row, so a larger turn must do better.
        scores.append(pairs * (1 - 2 * abs(angle)))
    best = int(np.argmax(scores))
    return float(_SKEWS[best]) if scores[best] > 1.1 * scores[len(scores) // 2] + 4 else 0.0


def _spaced(cell: Cell, gap: str) -> Iterator[tuple[str, str, int]]:
    words = cell.words
    raised = False
    for n, word in enumerate(words):
        after_mark, raised = raised, _is_raised(word, words[n - 1 if n else min(1, len(words) - 1)])
        if n:
            last = words[n - 1]
            touches = word.left - last.right < 0.15 * max(word.size, last.size)
            joined = raised or (touches and after_mark and not word.text[0].isalnum())
            gap = (
                "" if joined or (touches and _UNSPACED.match(last.text[-1] + word.text[0])) else " "
            )
        yield gap, markup.superscript(word.text) if raised else word.text, word.index


def _is_raised(word: Placed, base: Placed) -> bool:
    if word.size > 0.85 * base.size or len(word.text) > 5:
        return False
    lift = base.middle + base.size / 2 - word.middle - word.size / 2
    gap = max(word.left - base.right, base.left - word.right)
    return lift > 0.2 * base.size and gap < 0.3 * base.size


def _wraps(above: Row, row: Row) -> bool:
    """Whether a word that was broken at a line's end goes on in the next line."""
    last, first = above[-1], row[0]
    return (
        last.text.endswith(_HYPHENS)
        and last.text[-2:-1].isalpha()
        and first.text[0].isalnum()
        and first.left < last.right
        and (last.left < first.right or len(above) == len(row) == 1)
    )


def _is_one_word(head: str, tail: str, known: set[str]) -> bool:
    """Whether the hyphen is only the typesetter's, as far as the page's other words show."""
    if head.endswith("\xad"):
        return True
    head, tail = head[:-1].split()[-1], tail.split()[0].rstrip(".,;:)")
    if re.search(r"[-@/\d]", head + tail) or not (tail.islower() or (head + tail).isupper()):
        return False
    head, tail = head.lower(), tail.lower()
    return head + tail in known or not (f"{head}-{tail}" in known or {head, tail} <= known)
