"""A PDF's pages: their stored words, what was filled in, and by OCR what is only a picture."""

import threading
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import NamedTuple

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import ArrayLike, NDArray
from PIL import Image
from pypdfium2 import raw

from genie.documents import forms, limits, ocr, progress
from genie.documents.document import Document
from genie.documents.graphics import graphics_of
from genie.documents.layout import PageWords, Word, from_words
from genie.documents.letters import Bounds, stored_words
from genie.documents.scans import is_garbled, scanned_part
from genie.documents.streams import DAMAGED, check_streams
from genie.errors import DataError

# PDFium takes one call at a time, even on separate files. So every handle is also closed under
# this lock, and none is left to the garbage collector of another thread.
_PDFIUM = threading.Lock()
_SCAN_PIXELS, _MOST_SCALE = 6_000_000, 8  # A4 at 250 dpi; pixels a point


class _Scan(NamedTuple):
    """A part of a page, drawn for OCR. origin: its top left. scale: pixels a point."""

    image: Image.Image
    origin: NDArray[np.float64]
    scale: float


def read(data: bytes, name: str, depth: int) -> Document:
    unread = check_streams(data, name)
    with _opened(data, name) as document:
        with _PDFIUM:
            count, attached = len(document), range(document.count_attachments())
            unread += [f"attachment {document.get_attachment(n).get_name()}" for n in attached]

        def pages() -> Iterator[PageWords]:
            size = 0
            for number in range(1, count + 1):
                with _PDFIUM:
                    page, scan, files = _page(document, number - 1, name)
                unread.extend(f"attachment {file}" for file in files)
                if scan:
                    progress.report(name, number, count)
                    page, missed = _with_scan(page, scan, name, number)
                    unread.extend(missed)
                size += sum(len(word.text) for word in page.words)
                if size > limits.MAX_CHARACTERS:
                    raise limits.past(name, limits.MAX_CHARACTERS, "characters")
                yield page

        return from_words(pages()).with_unread(unread)


def draw(data: bytes, name: str, page: int, side: int) -> Image.Image:
    check_streams(data, name)
    with _opened(data, name) as document, _PDFIUM:
        limits.check_page(name, page, len(document))
        with closing(document[page - 1]) as shown:
            if graphics_of(shown).pixels > limits.MAX_PIXELS:
                raise limits.too_many_pixels(f"{name}, page {page}")
            with closing(shown.render(side / max(shown.get_size()))) as bitmap:
                return bitmap.to_pil().convert("RGB")


@contextmanager
def _opened(data: bytes, name: str) -> Iterator[pdfium.PdfDocument]:
    """The lock is not held throughout, so that one thread's OCR keeps no other from reading."""
    document = None
    try:
        with _PDFIUM:
            document = pdfium.PdfDocument(data)
            if len(document) > limits.MAX_PAGES:
                raise limits.past(name, limits.MAX_PAGES, "pages")
            if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
                raise DataError(f"{name}: this is an XFA form. Print it to PDF from Adobe Reader.")
            if document.get_formtype() != raw.FORMTYPE_NONE:
                document.init_forms()
        yield document
    except pdfium.PdfiumError as error:
        if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
            raise DataError(
                f"{name}: this PDF is encrypted. Save a copy with no password, for example "
                "with `qpdf --decrypt --password=... in.pdf out.pdf`."
            ) from None
        raise DataError(f"{name}: {DAMAGED}") from None
    finally:
        if document is not None:
            with _PDFIUM:
                document.close()


def _page(
    document: pdfium.PdfDocument, index: int, name: str
) -> tuple[PageWords, _Scan | None, list[str]]:
    """A page's stored words, the part of it that needs OCR, and the files pinned to it."""
    page = document[index]
    try:
        entries, strikes, files = (
            forms.entries_of(page),
            forms.strikes_of(page),
            forms.files_of(page),
        )
        if forms.print_stamps(page):
            page.close()
            page = document[index]
        graphics = graphics_of(page)
        with closing(page.get_textpage()) as letters:
            words = stored_words(letters, [*graphics.strokes, *strikes])
        garbled = is_garbled(words)
        words = [word for word in words if word.confidence or not garbled]
        part = page.get_bbox() if garbled else scanned_part(page, graphics, words)
        if part and graphics.pixels > limits.MAX_PIXELS:
            raise limits.too_many_pixels(f"{name}, page {index + 1}")
        filled, notes = forms.placed(entries, words, page.get_rotation() // 90, named=not part)
        words += filled
        corners = _shown(np.array([word.corners for word in words]), page).reshape(-1, 4, 2)
        shown = [Word(word.text, points) for word, points in zip(words, corners, strict=True)]
        scan = _drawn(page, part, garbled) if part else None
        width, height = page.get_size()
        return PageWords(shown, width, height, notes), scan, files
    finally:
        page.close()


def _shown(points: ArrayLike, page: pdfium.PdfPage) -> NDArray[np.float64]:
    """From the page's own space to the page as a viewer shows it, from its top left."""
    left, bottom, right, top = page.get_bbox()
    centred = np.reshape(points, (-1, 2)) @ (1, -1j) - complex(left + right, -bottom - top) / 2
    turned = centred * 1j ** (page.get_rotation() // 90) + complex(*page.get_size()) / 2
    return np.stack([turned.real, turned.imag], -1)


def _drawn(page: pdfium.PdfPage, part: Bounds, with_text: bool) -> _Scan | None:
    ends = _shown(part, page).clip(0, page.get_size())
    (left, top), (right, bottom) = ends.min(0), ends.max(0)
    scale = min(_MOST_SCALE, (_SCAN_PIXELS / max(1, (right - left) * (bottom - top))) ** 0.5)
    if min(right - left, bottom - top) * scale < 8:
        return None
    for item in () if with_text else page.get_objects([raw.FPDF_PAGEOBJ_TEXT]):
        raw.FPDFPageObj_SetIsActive(item, False)
    crop = left, page.get_height() - bottom, page.get_width() - right, top
    with closing(page.render(scale, crop=crop, may_draw_forms=False, draw_annots=False)) as bitmap:
        return _Scan(bitmap.to_pil().convert("RGB"), ends.min(0), scale)


def _with_scan(page: PageWords, scan: _Scan, name: str, number: int) -> tuple[PageWords, list[str]]:
    """The page with the words of its pictures, and what OCR left unread."""
    found = ocr.recognise(scan.image)
    if not found.legible and found.missed > 2 and not page.words:
        raise DataError(f"{name}, page {number}: {ocr.ILLEGIBLE}")
    stored = np.reshape([word.corners for word in page.words], (-1, 4, 2))
    low, high = stored.min(1), stored.max(1)
    words = list(page.words)
    for word in found.words:
        corners = np.divide(word.corners, scan.scale) + scan.origin
        # Earlier OCR may have put its text under the picture.
        if not ((low < corners.mean(0)) & (corners.mean(0) < high)).all(1).any():
            words.append(word._replace(corners=corners.tolist()))
    unread = found.unread(f"page {number}")
    if not words and not unread and not _is_blank(scan.image):
        unread = [f"page {number}: a picture in which OCR found no text"]
    return page._replace(words=words), unread


def _is_blank(image: Image.Image) -> bool:
    """Whether the page within its margins is all paper, dust aside."""
    grey = np.asarray(image.convert("L").resize((200, 200), Image.Resampling.BOX))[16:-16, 16:-16]
    return bool(np.count_nonzero(grey < np.median(grey) - 25.0) < 30)
