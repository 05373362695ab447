"""A PDF's text, with a form feed after every page."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import numpy as np
import pypdfium2 as pdfium
from numpy.typing import NDArray
from pypdfium2 import raw

from genie.documents import forms, limits
from genie.documents.document import Document
from genie.documents.graphics import graphics_of
from genie.documents.layout import PageWords, Word, from_words
from genie.documents.letters import stored_words
from genie.documents.scans import is_garbled, may_be_scan, shows_ink
from genie.errors import DataError

# PDFium takes one call at a time, even on separate files. So every handle is also closed under
# this lock, and none is left to the garbage collector of another thread.
_PDFIUM = threading.Lock()
_MOST_DRAWN = 10  # past so many scans, the other doubtful pages are not drawn to make sure
_STREAM = re.compile(rb">>\s*stream\r?\n")
_FLATE = re.compile(rb"/Filter\s*\[?\s*/FlateDecode")
_NOT_TEXT = re.compile(rb"/Subtype\s*/Image|/EmbeddedFile")
_DAMAGED = "this is not a PDF, or it is damaged. Download or save it again."
_STEP = 1 << 14


def read(data: bytes, name: str, depth: int) -> Document:
    _check_streams(data, name)
    with _PDFIUM:
        try:
            with closing(pdfium.PdfDocument(data)) as document:
                return _text(document, name)
        except pdfium.PdfiumError as error:
            if error.err_code in (raw.FPDF_ERR_PASSWORD, raw.FPDF_ERR_SECURITY):
                raise DataError(
                    f"{name}: this PDF is encrypted. Save a copy with no password, for example "
                    "with `qpdf --decrypt --password=... in.pdf out.pdf`."
                ) from None
            raise DataError(f"{name}: {_DAMAGED}") from None


def _text(document: pdfium.PdfDocument, name: str) -> Document:
    if len(document) > limits.MAX_PAGES:
        raise limits.past(name, limits.MAX_PAGES, "pages")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise DataError(f"{name}: this is an XFA form. Print it to PDF from Adobe Reader.")
    if document.get_formtype() != raw.FORMTYPE_NONE:
        document.init_forms()
    pages: list[PageWords] = []
    scanned: list[int] = []
    doubtful, garbled, size = [], [], 0
    for number in range(1, len(document) + 1):
        pages.append(_page(document, number - 1))
        text = " ".join(word.text for word in pages[-1].words)
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as letters:
            if is_garbled(text):
                garbled.append(number)
            elif may_be_scan(page, letters):
                doubtful.append(number)
                if len(scanned) >= _MOST_DRAWN or shows_ink(page, letters):
                    scanned.append(number)
        size += len(text)
        if size > limits.MAX_CHARACTERS:
            raise limits.past(name, limits.MAX_CHARACTERS, "characters")
    # A blank side among pages of text is no loss, but a file of nothing else was a faint scan.
    if not size:
        scanned = doubtful
    if scanned:
        raise DataError(
            f"{name}: {_named(scanned, len(pages))} scanned, with no text to read. Run OCR first, "
            "for example `ocrmypdf --redo-ocr in.pdf out.pdf`, and take out any page that is "
            "only a picture."
        )
    if garbled:
        raise DataError(
            f"{name}: {_named(garbled, len(pages))} set in a font that does not name its letters. "
            "Run OCR first, for example `ocrmypdf --force-ocr in.pdf out.pdf`."
        )
    for index in range(document.count_attachments()):
        limits.report_unread(name, document.get_attachment(index).get_name())
    return from_words(pages)


def _page(document: pdfium.PdfDocument, index: int) -> PageWords:
    with closing(document[index]) as page:
        entries, strikes = forms.entries_of(page), forms.strikes_of(page)
    forms.print_stamps(document, index)
    with closing(document[index]) as page, closing(page.get_textpage()) as letters:
        words = stored_words(letters, [*graphics_of(page).strokes, *strikes])
        filled, notes = forms.placed(entries, words)
        words += filled
        corners = _shown(np.array([word.corners for word in words]), page).tolist()
        shown = [Word(word.text, points) for word, points in zip(words, corners, strict=True)]
        return PageWords(shown, *page.get_size(), notes)


def _shown(points: NDArray[np.float64], page: pdfium.PdfPage) -> NDArray[np.float64]:
    """From the page's own space to the page as a viewer shows it, from its top left."""
    left, bottom, right, top = page.get_bbox()
    centred = points.reshape(-1, 4, 2) @ (1, -1j) - complex(left + right, -bottom - top) / 2
    turned = centred * 1j ** (page.get_rotation() // 90) + complex(*page.get_size()) / 2
    return np.stack([turned.real, turned.imag], -1)


def _named(pages: list[int], total: int) -> str:
    runs = [[n for _, n in run] for _, run in groupby(enumerate(pages), lambda p: p[1] - p[0])]
    listed = ", ".join(f"{run[0]}-{run[-1]}" if run[1:] else str(run[0]) for run in runs)
    return f"pages {listed} of {total} are" if pages[1:] else f"page {listed} of {total} is"


def _check_streams(data: bytes, name: str) -> None:
    """PDFium unpacks a page of any size, and says nothing if it breaks off, so both are checked."""
    size, encrypted = 0, b"/Encrypt" in data
    for stream in _deflated(data):
        unpacker = zlib.decompressobj()
        try:
            for at in range(0, len(stream), _STEP):
                size += len(unpacker.decompress(stream[at : at + _STEP]))
                if size > limits.MAX_UNPACKED_PDF:
                    raise limits.past(name, limits.MAX_UNPACKED_PDF, "bytes unpacked")
                if unpacker.eof:
                    break
        except zlib.error:
            if not encrypted:
                raise DataError(f"{name}: {_DAMAGED}") from None


def _deflated(data: bytes) -> Iterator[bytes]:
    """The streams that are packed by Flate, other than pictures and attached files."""
    end = 0
    while start := _STREAM.search(data, end):
        about = data[max(end, start.start() - 4096) : start.start()]
        end = found if (found := data.find(b"endstream", start.end())) >= 0 else len(data)
        if _FLATE.search(about := about.rpartition(b" obj")[2]) and not _NOT_TEXT.search(about):
            yield data[start.end() : end].rstrip(b"\r\n")
