"""Pages of a PDF that show words which its text does not hold."""

import re

import numpy as np
import pypdfium2 as pdfium
from pypdfium2 import raw

_MARGIN = 0.1  # of each side: where page numbers, headers and most stamps are put
_EDGE = 0.02  # where a scanner leaves its shadow
_BODY = 50  # letters and digits within the margins that no stamp comes to
_COVER_WITH_TEXT, _COVER, _COVER_ALONE = 0.4, 0.15, 0.03  # shares of the page past any logo's
_OUTLINES = 1000  # segments of paths: a few lines of words drawn as shapes
_SIDE, _PAPER, _SPECKS = 800, 215, 30  # pixels; the darkest grey of paper; pixels of dust
_MOST_PIXELS = 100_000_000
_CONTROL = re.compile("[\x01\x03-\x08\x0b\x0e-\x1f]")
_PRIVATE = re.compile("[\ue000-\uf8ff\ufffd]")


def is_garbled(text: str) -> bool:
    """Whether the text is a font's own numbers for its glyphs, and not letters."""
    controls, private = (len(signs.findall(text)) for signs in (_CONTROL, _PRIVATE))
    return controls > max(5, len(text) / 10) or private > max(20, len(text) / 2)


def may_be_scan(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> bool:
    """Whether the page is mostly pictures or shapes, with no more text than a stamp's."""
    body = _body(page, letters)
    if body >= _BODY:
        return False
    area, segments = 0.0, 0
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_IMAGE:
            area += _area(item)
        elif item.type == raw.FPDF_PAGEOBJ_PATH:
            segments += raw.FPDFPath_CountSegments(item)
        elif raw.FPDFTextObj_GetTextRenderMode(item) == raw.FPDF_TEXTRENDERMODE_INVISIBLE:
            return False  # OCR has been here, and this is all that it found
    least = _COVER_WITH_TEXT if body else _COVER if letters.count_chars() else _COVER_ALONE
    return area >= least * page.get_width() * page.get_height() or (
        not body and segments >= _OUTLINES
    )


def shows_ink(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> bool:
    """Whether anything shows besides the text: not so on a blank side, or on headed paper."""
    margin = _MARGIN if _body(page, letters) else _EDGE
    for item in page.get_objects():
        if item.type == raw.FPDF_PAGEOBJ_TEXT:
            raw.FPDFPageObj_SetIsActive(item, False)
        elif isinstance(item, pdfium.PdfImage) and np.prod(item.get_px_size()) > _MOST_PIXELS:
            return True
    scale = _SIDE / max(page.get_size())
    bitmap = page.render(scale, grayscale=True, may_draw_forms=False, draw_annots=False)
    try:
        top, left = int(bitmap.height * margin), int(bitmap.width * margin)
        pixels = bitmap.to_numpy()[top : bitmap.height - top, left : bitmap.width - left]
        return int(np.count_nonzero(pixels < _PAPER)) > _SPECKS
    finally:
        bitmap.close()


def _body(page: pdfium.PdfPage, letters: pdfium.PdfTextPage) -> int:
    left, bottom, right, top = page.get_bbox()
    across, down = (right - left) * _MARGIN, (top - bottom) * _MARGIN
    text = letters.get_text_bounded(left + across, bottom + down, right - across, top - down)
    return sum(map(str.isalnum, text))


def _area(image: pdfium.PdfObject) -> float:
    area, item = 1.0, image
    while item is not None:  # an image is a unit square, scaled by itself and by its containers
        matrix = item.get_matrix()
        area *= abs(matrix.a * matrix.d - matrix.b * matrix.c)
        item = item.container
    return area
