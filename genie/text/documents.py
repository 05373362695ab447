"""A file's text, exactly as it was saved."""

import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, TypeVar

from genie.errors import DataError

Document = str | Path
Item = TypeVar("Item")

CHUNK_DOCUMENTS = 128
MAX_CHARACTERS = 20_000_000
MAX_BYTES = 4 * MAX_CHARACTERS + 3  # UTF-8 at its widest, after a byte order mark
ENCODING = "utf-8-sig"
NOT_UTF8 = "this is not UTF-8 text. Save the file as UTF-8 (in Excel: CSV UTF-8)."

# Some of these decode as text, but their markup would be taken for the document's words.
_OTHER_FORMATS = re.compile(
    r"\.(pdf|docx?|od[tsp]|rtf|pptx?|xls[xm]?|parquet|html?|eml|msg|zip|gz|png|jpe?g|tiff?)",
    re.IGNORECASE,
)
_OTHER_CONTENT = (b"%PDF-", b"{\\rtf", b"PK\x03\x04")


def text_of(document: Document) -> str:
    """A Path is a file; a str is always the text itself."""
    if isinstance(document, Path):
        return read_document(document)
    if not isinstance(document, str):
        raise DataError(f"a document is a str or a Path; got {type(document).__name__}.")
    if len(document) > MAX_CHARACTERS:
        raise DataError(
            f"a text of {len(document):,} characters is past the limit of {MAX_CHARACTERS:,}. "
            "Split it."
        )
    return document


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


def read_document(path: Path) -> str:
    """The text of a plain-text file, with its line ends kept so that offsets hold."""
    if _OTHER_FORMATS.fullmatch(path.suffix):
        raise DataError(
            f"{path}: Genie does not read {path.suffix} files. Save a document as plain text "
            "(.txt), or a table as CSV."
        )
    with opened(path) as file:
        return read_stream(file, str(path))


def read_stream(file: BinaryIO, name: str) -> str:
    """The text of an open file or of standard input."""
    data = file.read(MAX_BYTES + 1)
    too_long = DataError(f"{name}: past the limit of {MAX_CHARACTERS:,} characters. Split it.")
    if data.startswith(_OTHER_CONTENT):
        raise DataError(f"{name}: this is a PDF, RTF or Office file. Save it as plain text.")
    if len(data) > MAX_BYTES:
        raise too_long
    if b"\0" in data:
        raise DataError(f"{name}: {NOT_UTF8}")
    try:
        text = data.decode(ENCODING)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise DataError(f"{name}, line {line}: {NOT_UTF8}") from None
    if len(text) > MAX_CHARACTERS:
        raise too_long
    return text


def file_hash(path: Path) -> str:
    """The SHA-256 of a file's bytes, by which a row knows that its file is unchanged."""
    with opened(path) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def opened(path: Path) -> Iterator[BufferedReader]:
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
