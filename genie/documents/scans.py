"""The part of a PDF's page that shows words which its text does not hold."""

from collections.abc import Sequence

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from genie.documents.graphics import Graphics
from genie.documents.layout import Word
from genie.documents.letters import Bounds

_MARGIN = 0.08  # of each side: where crop marks, page numbers and most stamps are put
_HEAD = 0.2  # of each side: where logos are put
_PICTURE, _LOGO = 0.04, 0.08  # of the page: more than a signature takes, and than a logo
_OUTLINES = 1000  # segments of paths: a few lines of words drawn as shapes
_BODY = 300  # letters: a picture under so many is stationery, or has been through OCR
_GARBLED = 5  # letters: more than a few signs from a font of symbols


def is_garbled(words: Sequence[Word]) -> bool:
    """Whether any words are a font's own numbers for its glyphs, and not letters."""
    unnamed = (word.text for word in words if not word.confidence and len(word.text) > 1)
    return sum(map(len, unnamed)) >= _GARBLED


def scanned_part(page: pdfium.PdfPage, graphics: Graphics, words: Sequence[Word]) -> Bounds | None:
    """The bounds of the pictures and shapes that may hold words, if there are any."""
    whole = page.get_bbox()
    centres = np.array([word.corners for word in words], float).reshape(-1, 4, 2).mean(1)
    letters = np.array([len(word.text) for word in words], int)

    inner = _inset(whole, _MARGIN)

    def letters_on(bounds: Bounds) -> int:
        """Those in the page's margins do not count."""
        low, high = np.maximum(bounds[:2], inner[:2]), np.minimum(bounds[2:], inner[2:])
        return int(letters[((low < centres) & (centres < high)).all(1)].sum())

    shapes = [segments for bounds, segments in graphics.shapes if _meet(bounds, inner)]
    if not letters_on(inner) and (shapes or any(_meet(one, inner) for one in graphics.pictures)):
        return None if _has_ocr_layer(page) else whole
    if sum(count for count in shapes if count > 8) >= _OUTLINES and letters_on(inner) < _BODY:
        return whole
    middle = _inset(whole, _HEAD)
    pictures = [
        bounds
        for bounds in _joined(graphics.pictures)
        if _area(bounds) >= _area(whole) * (_PICTURE if _meet(bounds, middle) else _LOGO)
        and letters_on(bounds) < _BODY
    ]
    return _around(pictures) if pictures and not _has_ocr_layer(page) else None


def _joined(pictures: Sequence[Bounds]) -> list[Bounds]:
    """Scanners and printers store a picture in strips or tiles, one after the other."""
    joined: list[Bounds] = []
    for bounds in pictures:
        while joined and _meet(joined[-1], bounds, gap=2):
            bounds = _around([joined.pop(), bounds])
        joined.append(bounds)
    return joined


def _around(parts: Sequence[Bounds]) -> Bounds:
    left, bottom, right, top = zip(*parts, strict=True)
    return min(left), min(bottom), max(right), max(top)


def _area(bounds: Bounds) -> float:
    return (bounds[2] - bounds[0]) * (bounds[3] - bounds[1])


def _inset(bounds: Bounds, share: float) -> Bounds:
    left, bottom, right, top = bounds
    across, down = share * (right - left), share * (top - bottom)
    return left + across, bottom + down, right - across, top - down


def _meet(one: Bounds, other: Bounds, gap: float = 0) -> bool:
    return all(one[n] < other[n + 2] + gap and other[n] < one[n + 2] + gap for n in (0, 1))


def _has_ocr_layer(page: pdfium.PdfPage) -> bool:
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes
