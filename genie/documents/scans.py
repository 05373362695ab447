"""The part of a PDF's page that shows words which its text does not hold."""

import re
from collections.abc import Sequence

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

from genie.documents.graphics import Graphics
from genie.documents.layout import Word
from genie.documents.letters import Bounds

_MARGIN = 0.08  # of each side: where crop marks, page numbers and most stamps are put
_PICTURE = 0.05  # of the page: more than a logo takes
_OUTLINES = 1000  # segments of paths: a few lines of words drawn as shapes
_BODY = 300  # letters: a picture under so many is stationery, or has been through OCR
_CONTROL = re.compile("[\x01\x03-\x08\x0b\x0e-\x1f]")
_PRIVATE = re.compile("[\ue000-\uf8ff\ufffd]")


def is_garbled(text: str) -> bool:
    """Whether the text is a font's own numbers for its glyphs, and not letters."""
    controls, private = (len(signs.findall(text)) for signs in (_CONTROL, _PRIVATE))
    return controls > max(5, len(text) / 10) or private > max(20, len(text) / 2)


def scanned_part(page: pdfium.PdfPage, graphics: Graphics, words: Sequence[Word]) -> Bounds | None:
    """The bounds of the pictures and shapes that may hold words, if there are any."""
    whole = page.get_bbox()
    centres = np.array([word.corners for word in words], float).reshape(-1, 4, 2).mean(1)
    letters = np.array([len(word.text) for word in words], int)

    def letters_on(bounds: Bounds) -> int:
        return int(letters[((bounds[:2] < centres) & (centres < bounds[2:])).all(1)].sum())

    inner = _grown(whole, -_MARGIN * min(page.get_size()))
    shapes = [segments for bounds, segments in graphics.shapes if _meet(bounds, inner)]
    if not letters_on(inner) and (shapes or any(_meet(one, inner) for one in graphics.pictures)):
        return None if _has_ocr_layer(page) else whole
    if sum(count for count in shapes if count > 8) >= _OUTLINES and letters_on(inner) < _BODY:
        return whole
    least = _PICTURE * page.get_width() * page.get_height()
    pictures = [
        bounds
        for bounds in _joined(graphics.pictures)
        if (bounds[2] - bounds[0]) * (bounds[3] - bounds[1]) >= least and letters_on(bounds) < _BODY
    ]
    return _around(pictures) if pictures and not _has_ocr_layer(page) else None


def _joined(pictures: Sequence[Bounds]) -> list[Bounds]:
    """Scanners and printers store a picture in strips or tiles, one after the other."""
    joined: list[Bounds] = []
    for bounds in pictures:
        while joined and _meet(joined[-1], _grown(bounds, 2)):
            bounds = _around([joined.pop(), bounds])
        joined.append(bounds)
    return joined


def _around(parts: Sequence[Bounds]) -> Bounds:
    left, bottom, right, top = zip(*parts, strict=True)
    return min(left), min(bottom), max(right), max(top)


def _grown(bounds: Bounds, by: float) -> Bounds:
    return bounds[0] - by, bounds[1] - by, bounds[2] + by, bounds[3] + by


def _meet(one: Bounds, other: Bounds) -> bool:
    return one[0] < other[2] and other[0] < one[2] and one[1] < other[3] and other[1] < one[3]


def _has_ocr_layer(page: pdfium.PdfPage) -> bool:
    modes = map(raw.FPDFTextObj_GetTextRenderMode, page.get_objects([raw.FPDF_PAGEOBJ_TEXT]))
    return raw.FPDF_TEXTRENDERMODE_INVISIBLE in modes
