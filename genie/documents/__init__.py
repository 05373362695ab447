"""Files as documents: PDF, Word, HTML, e-mail and plain text."""

from genie.documents.document import Document
from genie.documents.reading import DocumentLike, as_document, read_document, read_stream

__all__ = ["Document", "DocumentLike", "as_document", "read_document", "read_stream"]
