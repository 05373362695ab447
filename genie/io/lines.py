"""A data file, line by line, so that its size does not matter."""

import io
import re
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any, NamedTuple

from genie.errors import DataError
from genie.text.documents import ENCODING, MAX_CHARACTERS, NOT_UTF8, opened

MAX_LINE = 2 * MAX_CHARACTERS  # room for the longest document, its escapes and its labels
_UNDECODED = re.compile("[\udc80-\udcff]")


class Record(NamedTuple):
    """One row as its source holds it, or the reason why it cannot be read."""

    origin: str
    values: Mapping[str, Any]
    problem: str | None = None


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their ends. Bytes that are not UTF-8 spoil only their row: see `check_utf8`."""
    with (
        opened(path) as binary,
        io.TextIOWrapper(binary, ENCODING, "surrogateescape", newline="") as file,
    ):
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
