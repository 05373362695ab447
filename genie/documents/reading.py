"""A document's text, from a string, a file or a stream."""

import hashlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path
from typing import BinaryIO, TypeVar

from genie.documents import kinds, limits
from genie.documents.document import Document
from genie.errors import DataError

DocumentLike = str | Path | Document
Item = TypeVar("Item")

CHUNK_DOCUMENTS = 128
MAX_CHARACTERS = limits.MAX_CHARACTERS
SUFFIXES = kinds.SUFFIXES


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
    kinds.check_suffix(name)
    text = kinds.text_in(file.read(limits.MAX_BYTES + 1), name)
    if len(text) > MAX_CHARACTERS:
        raise limits.past(name, MAX_CHARACTERS, "characters")
    return Document.plain(text)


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
