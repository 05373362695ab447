"""Files as documents: PDF, scans and photographs, Word, HTML, e-mail and plain text."""

from genie.documents.document import Document
from genie.documents.progress import on_ocr_page
from genie.documents.reading import DocumentLike, as_document, draw_page, read_document, read_stream

__all__ = [
    "Document",
    "DocumentLike",
    "as_document",
    "draw_page",
    "on_ocr_page",
    "read_document",
    "read_stream",
]
