"""A document from a string, a file or a stream, in whichever format it is."""

import hashlib
import io
import re
import threading
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from importlib import import_module
from pathlib import Path, PurePath
from typing import BinaryIO, TypeVar

from cachetools import LRUCache, cached

from genie.documents import limits
from genie.documents.document import Document
from genie.documents.encoding import decode
from genie.errors import DataError, GenieError

DocumentLike = str | Path | Document
Item = TypeVar("Item")

CHUNK_DOCUMENTS = 128
MAX_CHARACTERS = limits.MAX_CHARACTERS

_FORMATS = {
    **dict.fromkeys((".txt", ".text", ".md", ".markdown"), "plain"),
    ".pdf": "pdf",
    **dict.fromkeys((".docx", ".docm"), "docx"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".eml": "mail",
    **dict.fromkeys((".jpg", ".jpeg", ".png", ".webp", ".tif", ".tiff", ".gif", ".bmp"), "image"),
}
SUFFIXES = tuple(_FORMATS)

_RESAVE = "Save it as DOCX, PDF or plain text."
# Some of these decode as text, but their markup would be taken for the document's words.
_OTHER_SUFFIXES = {
    r"\.(doc|rtf|od[tsp]|pages|pptx?|epub|o?xps|mht(ml)?)": _RESAVE,
    r"\.(hei[cf]|avif|jp2|jxl|svg|[ew]mf)": "Save it as JPEG or PNG.",
    r"\.(msg|mbox)": "Save each message as .eml.",
    r"\.(xls[xm]?|parquet)": "Save it as CSV or plain text.",
    r"\.(zip|gz|7z|rar|tar)": "Unpack it first.",
}
_OLD_OFFICE = b"\xd0\xcf\x11\xe0"
_OTHER_CONTENT = {
    (b"{\\rtf",): f"this is an RTF file. {_RESAVE}",
    (_OLD_OFFICE,): f"this is an Outlook or old Office file. {_RESAVE}",
    (b"\x1f\x8b", b"\xfd7zXZ"): "this is a packed file. Unpack it first.",
}
_IMAGE = re.compile(
    rb"\x89PNG|\xff\xd8\xff|II[*+]\0|MM\0[*+]|GIF8[79]a|RIFF....WEBP|BM....\0{4}", re.S
)
_CACHED_BYTES = 200_000_000
_HEAD = 1 << 16
_HTML = re.compile(r"\s*(<\?xml[^>]*>\s*)?(<!--[^>]*>\s*)*<(!doctype html|html|head|body)\b", re.I)
_HEADERS = re.compile(r"(From .*\n)?([\w-]+:.*\n([ \t].*\n)*)+")
_MAIL_ONLY = re.compile(r"^(mime-version|message-id|content-type|return-path):", re.I | re.M)


def as_document(document: DocumentLike) -> Document:
    """A Path is a file; a str is always the text itself."""
    if isinstance(document, Document):
        return document
    if isinstance(document, Path):
        return read_document(document)
    if not isinstance(document, str):
        raise DataError(f"a document is a str or a Path; got {type(document).__name__}.")
    if len(document) > MAX_CHARACTERS:
        raise DataError(
            f"a text of {len(document):,} characters is past the limit of {MAX_CHARACTERS:,}. "
            "Split it."
        )
    return Document.plain(document)


def chunks(items: Iterable[Item], size: Callable[[Item], int], most: int) -> Iterator[list[Item]]:
    """Documents in groups to work on together, each closed once its size reaches `most`."""
    chunk: list[Item] = []
    try:
        for item in items:
            chunk.append(item)
            if len(chunk) == CHUNK_DOCUMENTS or sum(map(size, chunk)) >= most:
                yield chunk
                chunk = []
    except Exception:
        # The texts before a bad one still get their results.
        yield chunk
        raise
    yield chunk


def read_document(path: Path) -> Document:
    """Plain text keeps its line ends, so that offsets hold."""
    with opened(path) as file:
        return read_stream(file, str(path))


def read_stream(file: BinaryIO, name: str) -> Document:
    """An open file or standard input, in the format that its name and bytes show."""
    _check_suffix(name)
    return _read_once(file.read(limits.MAX_BYTES + 1), name)


def _size(document: Document) -> int:
    """Roughly, the bytes that it takes in memory."""
    return 1000 + 2 * len(document.text) + 400 * len(document.words)


@cached(
    LRUCache(_CACHED_BYTES, _size),
    key=lambda data, name: (hashlib.sha256(data).digest(), PurePath(name).suffix.lower()),
    condition=threading.Condition(),
)
def _read_once(data: bytes, name: str) -> Document:
    """A job or a training asks for a file several times, and OCR takes seconds a page."""
    document = document_in(data, name)
    if len(document.text) > MAX_CHARACTERS:
        raise limits.past(name, MAX_CHARACTERS, "characters")
    return document


def draw_page(path: Path, page: int, side: int = 1600) -> bytes:
    """A page of a PDF or a picture, counted from 1, as a JPEG to which its boxes apply.

    side: the most pixels along its longer side.
    """
    with opened(path) as file:
        data = file.read(limits.MAX_BYTES + 1)
    if (kind := _format(data, str(path))) not in ("pdf", "image"):
        raise DataError(f"{path}: only a PDF or a picture has pages to draw.")
    image = import_module(f"genie.documents.{kind}").draw(data, str(path), page, side)
    image.save(drawn := io.BytesIO(), "JPEG", quality=85)
    return drawn.getvalue()


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's bytes, by which a row knows that its file is unchanged."""
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def opened(path: Path) -> Iterator[io.BufferedReader]:
    """A file open for reading, with the system's errors put in the user's terms."""
    try:
        file = path.open("rb")
    except FileNotFoundError:
        raise DataError(f"{path}: no such file. Check the path.") from None
    except IsADirectoryError:
        raise DataError(f"{path}: this is a folder. Name a file in it.") from None
    except (OSError, ValueError) as error:
        reason = getattr(error, "strerror", error)
        raise DataError(f"{str(path)[:200]}: cannot open it ({reason}).") from None
    with file:
        yield file


def document_in(data: bytes, name: str, depth: int = 0, kind: str | None = None) -> Document:
    """A file's bytes as a document. depth: how many files enclose this one."""
    if depth > limits.MAX_ENCLOSED:
        raise limits.too_deep(name, limits.MAX_ENCLOSED)
    if len(data) > limits.MAX_BYTES:
        raise limits.past(name, limits.MAX_BYTES, "bytes")
    kind = kind or _format(data, name)
    if kind != "plain":
        try:
            return import_module(f"genie.documents.{kind}").read(data, name, depth)
        except (GenieError, ImportError):
            raise
        except Exception as error:  # one odd file must not end a batch
            raise DataError(
                f"{name}: cannot read it ({type(error).__name__}: {str(error)[:200]}). "
                "Save it again, or as PDF."
            ) from error
    if len(data) > 4 * (limits.MAX_CHARACTERS + 1):  # no encoding is wider
        raise limits.past(name, limits.MAX_CHARACTERS, "characters")
    return Document.plain(decode(data, name))


def enclosed_in(data: bytes, label: str, name: str, depth: int) -> Document:
    """A file within the file `name`. What keeps it from being read is said under its label.

    label: what it is, ending with its own name, such as "attachment bill.pdf".
    """
    inner = f"{name}, {label}"
    try:
        _check_suffix(inner)
        document = document_in(data, inner, depth + 1)
    except DataError as error:
        return Document("", unread=(label + str(error).removeprefix(inner),))
    return replace(document, unread=tuple(f"{label}, {part}" for part in document.unread))


def _check_suffix(name: str) -> None:
    """Refuse a format that is known not to be read."""
    suffix = PurePath(name).suffix
    for pattern, remedy in _OTHER_SUFFIXES.items():
        if re.fullmatch(pattern, suffix, re.IGNORECASE):
            raise DataError(f"{name}: Genie does not read {suffix} files. {remedy}")


def _format(data: bytes, name: str) -> str:
    if data.startswith(b"%PDF-"):
        return "pdf"
    if data.startswith(b"PK\x03\x04"):
        return "docx"
    if _IMAGE.match(data):
        return "image"
    if data.startswith(_OLD_OFFICE) and "EncryptedPackage".encode("utf-16-le") in data:
        raise DataError(f"{name}: this Office file is encrypted. Save a copy with no password.")
    for starts, problem in _OTHER_CONTENT.items():
        if data.startswith(starts):
            raise DataError(f"{name}: {problem}")
    if suffix := PurePath(name).suffix.lower():
        return _FORMATS.get(suffix, "plain")
    # With no extension to go by, as on standard input. This reads ASCII in any encoding.
    head = data[:_HEAD].replace(b"\0", b"").decode("ascii", "ignore")
    if _HTML.match(head):
        return "html"
    headers = _HEADERS.match(head)
    return "mail" if headers and _MAIL_ONLY.search(headers[0]) else "plain"
