"""A PDF's text, with a form feed after every page."""

import re
import threading
import zlib
from collections.abc import Iterator
from contextlib import closing
from itertools import groupby

import pypdfium2 as pdfium
from pypdfium2 import raw

from genie.documents import limits
from genie.documents.forms import filled_text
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
# PDFium marks a hyphen that ends a line, and joins the lines.
_SIGNS = str.maketrans({"\x02": "-", "\ufffe": "-", "\r": "\n", "\f": "\n", "\0": None})


def read(data: bytes, name: str, depth: int) -> str:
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


def _text(document: pdfium.PdfDocument, name: str) -> str:
    if len(document) > limits.MAX_PAGES:
        raise limits.past(name, limits.MAX_PAGES, "pages")
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise DataError(f"{name}: this is an XFA form. Print it to PDF from Adobe Reader.")
    if document.get_formtype() != raw.FORMTYPE_NONE:
        document.init_forms()
    pages: list[str] = []
    scanned: list[int] = []
    doubtful, garbled, size = [], [], 0
    for number in range(1, len(document) + 1):
        with closing(document[number - 1]) as page, closing(page.get_textpage()) as letters:
            text = filled_text(page, letters).replace("\r\n", "\n")
            if is_garbled(text):
                garbled.append(number)
            elif may_be_scan(page, letters):
                doubtful.append(number)
                if len(scanned) >= _MOST_DRAWN or shows_ink(page, letters):
                    scanned.append(number)
        pages.append(text.translate(_SIGNS) + "\f")
        size += len(text)
        if size > limits.MAX_CHARACTERS:
            raise limits.past(name, limits.MAX_CHARACTERS, "characters")
    # A blank side among pages of text is no loss, but a file of nothing else was a faint scan.
    if not any(map(str.strip, pages)):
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
    return "".join(pages)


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
