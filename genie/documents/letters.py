"""The words that a PDF's page stores, less those that are struck out.

Everything here is in the page's own space, where y runs up and no rotation is applied.
"""

import ctypes
import re
import unicodedata
from collections.abc import Sequence
from itertools import pairwise

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from genie.documents.layout import Word

Bounds = tuple[float, float, float, float]  # left, bottom, right, top

# PDFium gives a sign of its own for a hyphen that ends a line.
_SIGNS = {
    2: "-",
    0xFFFE: "-",
    0: " ",
    0xF02D: "-",  # the font Symbol's minus and bullet, as Word exports them
    0xF0B7: "•",
    **{n: unicodedata.normalize("NFKC", chr(n)) for n in range(0xFB00, 0xFB07)},
}
_ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˙˚˝¯¸˛^~",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u030b\u0304\u0327\u0328\u0302\u0303",
        strict=True,
    )
)
_ACCENT = re.compile(f"[{re.escape(''.join(_ACCENTS))}\u0300-\u036f]")
_NO_LETTER = re.compile("[\x01-\x1f\ue000-\uf8ff\ufffd]")
# Distances are in heights of the letters.
_SPACE = 0.2
_SHIFT = 0.15  # of the baseline, as at a superscript


def stored_words(letters: pdfium.PdfTextPage, strokes: Sequence[Bounds]) -> list[Word]:
    """A word in a font that does not name its letters has a confidence of 0.

    strokes: the page's thin lines, some of which may strike words out.
    """
    signs, boxes = _signs(letters)
    _join_accents(signs, boxes)
    shown = np.array([n for n, sign in enumerate(signs) if sign.strip()], int)
    spaces = np.cumsum([sign.isspace() for sign in signs])[shown]
    starts = np.diff(spaces, prepend=-1) > 0
    directions = _directions(letters, shown[starts])[starts.cumsum() - 1]
    current = ~_struck(boxes[shown], abs(directions.imag) > abs(directions.real), strokes)
    shown, directions = shown[current], directions[current]
    starts = np.diff(spaces[current], prepend=-1) > 0
    if not len(shown):
        return []

    # Each letter as its word's reader sees it.
    left, bottom, right, top = boxes[shown].T
    centres = ((left + right) / 2 + 1j * (bottom + top) / 2) / directions
    cos, sin = abs(directions.real), abs(directions.imag)
    widths = (right - left) * cos + (top - bottom) * sin
    sizes = (right - left) * sin + (top - bottom) * cos
    lows, size = centres.imag - sizes / 2, np.maximum(sizes[1:], sizes[:-1])
    gaps = abs(np.diff(centres.real)) - (widths[1:] + widths[:-1]) / 2
    # PDFium finds most spaces itself, and knows letters that are only set wide within one run.
    for at in np.flatnonzero(~starts[1:] & (gaps > _SPACE * size)):
        runs = {bytes(raw.FPDFText_GetTextObject(letters, int(n))) for n in shown[at : at + 2]}
        starts[at + 1] = len(runs) > 1 or gaps[at] > size[at]
    # A letter from another font may also hang lower, so only its origin shows a new baseline.
    for at in np.flatnonzero(~starts[1:] & (abs(np.diff(lows)) > _SHIFT / 2 * size)):
        step = (_origin(letters, shown[at + 1]) - _origin(letters, shown[at])) / directions[at]
        starts[at + 1] = abs(step.imag) > _SHIFT * size[at]

    firsts = np.flatnonzero(starts)
    x0 = np.minimum.reduceat(centres.real - widths / 2, firsts)
    x1 = np.maximum.reduceat(centres.real + widths / 2, firsts)
    y0, y1 = np.minimum.reduceat(lows, firsts), np.maximum.reduceat(lows + sizes, firsts)
    corners = np.stack([x0 + 1j * y1, x1 + 1j * y1, x1 + 1j * y0, x0 + 1j * y0], 1)
    corners *= directions[firsts, None]
    kept = [signs[n] for n in shown.tolist()]
    ends = [*firsts.tolist(), len(kept)]
    words = []
    for (start, end), points in zip(
        pairwise(ends), corners.view(float).reshape(-1, 4, 2), strict=True
    ):
        text = _joined(kept[start:end])
        unnamed = raw.FPDFText_HasUnicodeMapError(letters.raw, int(shown[start])) == 1
        unnamed = unnamed or 2 * len(_NO_LETTER.findall(text)) > len(text)
        words.append(Word(text, points, 0.0 if unnamed else 1.0))
    return words


def _signs(letters: pdfium.PdfTextPage) -> tuple[list[str], NDArray[np.float64]]:
    """Each letter, and its bounds from the font's ascent to its descent."""
    count, handle = letters.count_chars(), letters.raw
    codes = [raw.FPDFText_GetUnicode(handle, n) for n in range(count)]
    signs = [_SIGNS.get(code) or chr(min(code, 0x10FFFF)) for code in codes]
    rects = (raw.FS_RECTF * count)()
    for n, sign in enumerate(signs):
        if sign != " ":
            raw.FPDFText_GetLooseCharBox(handle, n, rects[n])
    return signs, np.frombuffer(rects, np.float32).reshape(-1, 4)[:, [0, 3, 2, 1]].astype(float)


def _directions(letters: pdfium.PdfTextPage, firsts: NDArray[np.int_]) -> NDArray[np.complex128]:
    matrix, handle, steps = raw.FS_MATRIX(), letters.raw, []
    for n in firsts.tolist():
        raw.FPDFText_GetMatrix(handle, n, matrix)
        steps.append(complex(matrix.a, matrix.b) * raw.FPDFText_GetFontSize(handle, n))
    return np.exp(1j * np.angle(steps))


def _origin(letters: pdfium.PdfTextPage, index: int) -> complex:
    raw.FPDFText_GetCharOrigin(letters, int(index), x := ctypes.c_double(), y := ctypes.c_double())
    return complex(x.value, y.value)


def _joined(signs: list[str]) -> str:
    text = "".join(signs)
    if text.isascii():
        return text
    whole = text.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
    return unicodedata.normalize("NFC", whole)


def _join_accents(signs: list[str], boxes: NDArray[np.float64]) -> None:
    """TeX and older fonts print an accent as a letter of its own, over the letter that has it."""
    for at in [n for n, sign in enumerate(signs) if _ACCENT.match(sign)]:
        centre = (boxes[at, :2] + boxes[at, 2:]) / 2
        slack = (boxes[at, 3] - boxes[at, 1]) / 3  # over a capital, it is lifted
        under = (boxes[:, :2] < centre) & (centre < boxes[:, 2:] + (0, slack))
        bases = [
            n
            for n in np.flatnonzero(under.all(1)).tolist()
            if signs[n][:1].isalpha() and not _ACCENT.match(signs[n])
        ]
        if bases:
            base = min(bases, key=lambda n: abs(n - at))
            signs[base] = signs[base].replace("ı", "i") + _ACCENTS.get(signs[at], signs[at])
            signs[at] = ""
            # PDFium takes the step back to the letter, or the lift, for a space.
            for n in range(max(0, at - 2), min(at + 3, len(signs))):
                if signs[n].isspace() and _touch(signs, boxes, n):
                    signs[n] = ""


def _touch(signs: list[str], boxes: NDArray[np.float64], space: int) -> bool:
    last = next((n for n in range(space, -1, -1) if signs[n].strip()), space)
    following = next((n for n in range(space, len(signs)) if signs[n].strip()), space)
    return abs(boxes[following, 0] - boxes[last, 2]) < (boxes[last, 3] - boxes[last, 1]) / 10


def _struck(
    boxes: NDArray[np.float64], sideways: NDArray[np.bool_], strokes: Sequence[Bounds]
) -> NDArray[np.bool_]:
    """A line strikes letters out if it runs along their middle, and ends where they end."""
    struck = np.zeros(len(boxes), bool)
    for x, y in (0, 1), (1, 0):  # the axis along the letters, and that across them
        own = np.flatnonzero(sideways == bool(x))
        left, bottom, right, top = boxes[own][:, [x, y, x + 2, y + 2]].T
        low, high = bottom + (top - bottom) / 3, top - (top - bottom) / 3
        centres = (left + right) / 2
        for stroke in set(strokes) if len(own) else ():
            start, end, level = stroke[x], stroke[x + 2], (stroke[y] + stroke[y + 2]) / 2
            if end - start < stroke[y + 2] - stroke[y]:
                continue
            near = np.flatnonzero((low < level) & (level < high))
            if len(hit := near[(start < centres[near]) & (centres[near] < end)]):
                beyond = max(left[hit].min() - start, end - right[hit].max())
                filled = (right[hit] - left[hit]).sum() > (end - start) / 2
                struck[own[hit]] |= filled and beyond < (top[hit] - bottom[hit]).max()
    return struck
