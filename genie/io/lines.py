"""A data file, line by line, so that its size does not matter."""

import io
import lzma
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import IO, Any, NamedTuple

from genie.errors import DataError
from genie.text.documents import ENCODING, MAX_CHARACTERS, NOT_UTF8, opened

MAX_LINE = 2 * MAX_CHARACTERS  # room for the longest document, its escapes and its labels
MAX_UNPACKED = 500_000_000  # characters
MAX_UNPACKED_LINES = 1_000_000
_UNDECODED = re.compile("[\udc80-\udcff]")


class Record(NamedTuple):
    """One row as its source holds it, or the reason why it cannot be read."""

    origin: str
    values: Mapping[str, Any]
    problem: str | None = None


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their ends. Bytes that are not UTF-8 spoil only their row: see `check_utf8`."""
    with opened(path) as binary:
        yield from (_unpacked if path.suffix.lower() == ".xz" else _decoded)(binary, path)


def _unpacked(binary: IO[bytes], path: Path) -> Iterator[str]:
    size = 0
    try:
        with lzma.open(binary) as file:
            for number, line in enumerate(_decoded(file, path), 1):
                size += len(line)
                if size > MAX_UNPACKED or number > MAX_UNPACKED_LINES:
                    raise DataError(
                        f"{path}: unpacks to more than the limit of {MAX_UNPACKED:,} characters "
                        f"or {MAX_UNPACKED_LINES:,} lines. Unpack it yourself, or split it."
                    )
                yield line
    except (lzma.LZMAError, EOFError):
        raise DataError(f"{path}: not a whole .xz file. Copy or pack it again.") from None


def _decoded(binary: IO[bytes] | lzma.LZMAFile, path: Path) -> Iterator[str]:
    with io.TextIOWrapper(binary, ENCODING, "surrogateescape", newline="") as file:
        for number, line in enumerate(iter(lambda: file.readline(MAX_LINE + 1), ""), 1):
            if number == 1 and "\0" in line:
                raise DataError(f"{path}: {NOT_UTF8}")
            if len(line) > MAX_LINE:
                raise DataError(
                    f"{path}, line {number}: past the limit of {MAX_LINE:,} characters a line. "
                    "Put each row on a line of its own."
                )
            yield line


def check_utf8(text: str) -> None:
    """Refuse text from `read_lines` that held bytes of another encoding."""
    if _UNDECODED.search(text):
        raise DataError(NOT_UTF8)
