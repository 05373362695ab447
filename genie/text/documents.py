"""A file's text, exactly as it was saved."""

import hashlib
import re
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO

from genie.errors import DataError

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
