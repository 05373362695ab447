"""A data file's text, a block or a line at a time, so that its size does not matter."""

import io
import json
import lzma
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from genie.documents.encoding import SAVE_AS_UTF8, decode
from genie.documents.reading import MAX_CHARACTERS, opened
from genie.errors import DataError

MAX_LINE = 2 * MAX_CHARACTERS  # room for the longest document, its escapes and its labels
MAX_UNPACKED = 500_000_000  # characters of an .xz file, or bytes of a workbook
MAX_UNPACKED_LINES = 1_000_000
BLOCK = 1 << 18
_UNDECODED = re.compile("[\udc80-\udcff]")
# In no encoding is a smaller byte part of a longer character.
_WITHIN_CHARACTERS = bytes(range(0x30, 0x100))

_Binary = io.BufferedReader | lzma.LZMAFile


class RawRow(NamedTuple):
    """One row as its source holds it, or the reason why it cannot be read.

    remote: it comes from the Hub, so it may not name a file on this machine.
    implied: the empty value of each field for which a long table has no row.
    untyped: it comes from a CSV or TSV file.
    """

    origin: str
    values: Mapping[str, Any]
    problem: str | None = None
    remote: bool = False
    implied: Mapping[str, Any] = {}
    untyped: bool = False


def read_lines(path: Path) -> Iterator[str]:
    """Lines with their ends. Bytes that cannot be read spoil only their row: see `check_utf8`."""
    most = MAX_UNPACKED_LINES if _is_packed(path) else None
    pieces: list[str] = []
    number = 1
    for block in read_blocks(path):
        for piece in io.StringIO(block, newline=""):
            # A return ends its line only once it is known that no line feed follows.
            if pieces and pieces[-1].endswith("\r") and piece != "\n":
                yield "".join(pieces)
                pieces, number = [], number + 1
            pieces.append(piece)
            if most and number > most:
                raise _too_large(path)
            if sum(map(len, pieces)) > MAX_LINE:
                raise _too_long(f"{path}, line {number}")
            if piece.endswith("\n"):
                yield "".join(pieces)
                pieces, number = [], number + 1
    if pieces:
        yield "".join(pieces)


def read_blocks(path: Path) -> Iterator[str]:
    """The text, in pieces that end anywhere."""
    with opened(path) as binary:
        yield from (_unpacked if _is_packed(path) else _decoded)(binary, path)


def check_utf8(text: str) -> None:
    """Refuse text from `read_lines` that held bytes of no known encoding."""
    if _UNDECODED.search(text):
        raise DataError(f"this is not UTF-8, and its encoding is unclear or mixed. {SAVE_AS_UTF8}")


def _is_packed(path: Path) -> bool:
    return path.suffix.lower() == ".xz"


def _unpacked(binary: io.BufferedReader, path: Path) -> Iterator[str]:
    size = 0
    try:
        with lzma.open(binary) as file:
            for block in _decoded(file, path):
                if (size := size + len(block)) > MAX_UNPACKED:
                    raise _too_large(path)
                yield block
    except (lzma.LZMAError, EOFError):
        raise DataError(f"{path}: not a whole .xz file. Copy or pack it again.") from None


def _decoded(binary: _Binary, path: Path) -> Iterator[str]:
    start = binary.peek(64)[:64]
    codec = json.detect_encoding(start)
    if not codec.startswith("utf-8"):
        return _wide(binary, codec, path)
    if re.match(rb"[^\r\n]*\0", start):
        raise DataError(f"{path}: this is binary data, not text. Check its extension.")
    return _narrow(binary, path)


def _wide(binary: _Binary, codec: str, path: Path) -> Iterator[str]:
    with io.TextIOWrapper(binary, codec, newline="") as file:
        try:
            yield from iter(lambda: file.read(BLOCK), "")
        except UnicodeError:
            raise DataError(f"{path}: damaged or cut short as {codec}. {SAVE_AS_UTF8}") from None


def _narrow(binary: _Binary, path: Path) -> Iterator[str]:
    """Each block is decoded after the first that is not ASCII, so that one encoding holds."""
    first, known = b"", ""
    for block in _whole_characters(binary, path):
        text = block.decode("utf-8-sig" if not first else "utf-8", "surrogateescape")
        if _UNDECODED.search(text) or (first and not block.isascii()):
            # Where `decode` refuses, the rows that hold such bytes are refused one by one.
            with suppress(DataError):
                both = decode(first + block, str(path))
                text = both[len(known) :] if both.startswith(known) else text
        if not first and not block.isascii():
            first, known = block, text
        yield text


def _whole_characters(binary: _Binary, path: Path) -> Iterator[bytes]:
    rest = bytearray()
    while block := binary.read(BLOCK):
        end = len(block if block[-4:].isascii() else block.rstrip(_WITHIN_CHARACTERS))
        if end and len(block) == BLOCK:
            yield bytes(rest) + block[:end]
            rest, block = bytearray(), block[end:]
        rest += block
        if len(rest) > 2 * MAX_LINE:
            raise _too_long(str(path))
    yield bytes(rest)


def _too_long(origin: str) -> DataError:
    return DataError(
        f"{origin}: past the limit of {MAX_LINE:,} characters a line. "
        "Put each row on a line of its own."
    )


def _too_large(path: Path) -> DataError:
    return DataError(
        f"{path}: unpacks to more than the limit of {MAX_UNPACKED:,} characters "
        f"or {MAX_UNPACKED_LINES:,} lines. Unpack it yourself, or split it."
    )
