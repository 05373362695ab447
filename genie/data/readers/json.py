"""JSON Lines and JSON, streamed, with numbers kept as they were written."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from decimal import Decimal
from pathlib import Path
from typing import Any

from genie.data.names import FILE_COLUMNS, find_name
from genie.data.readers.lines import MAX_LINE, RawRow, check_utf8, read_blocks, read_lines
from genie.errors import DataError

MAX_DEPTH = 32
TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels. Flatten it."
EXAMPLE_ROW = '{"text": "...", "fields": {"total": "9.00"}}'
_ONE_A_LINE = f"Write one object a line, such as {EXAMPLE_ROW}, or name a list of them .json."
_SIGN = re.compile(r"[^\s\ufeff]")
_WRITE = json.JSONEncoder(ensure_ascii=False, default=str).encode
_A_LIST = f"Write a list of objects, such as [{EXAMPLE_ROW}]."


def read_jsonl(path: Path) -> Iterator[RawRow]:
    """One row for each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        # Files joined end to end keep their byte order marks.
        if not (line := line.lstrip("\ufeff").rstrip()):
            continue
        origin = f"{path}, line {number}"
        try:
            yield RawRow(origin, _parse_row(line))
        except DataError as error:
            yield RawRow(origin, {}, str(error))


def _parse_row(line: str) -> dict[str, Any]:
    check_utf8(line)
    try:
        row = parse_json(line)
    except json.JSONDecodeError as error:
        reason = f"{error.msg.removesuffix(' at')} at column {error.colno}"
        raise DataError(f"not valid JSON ({reason}). {_ONE_A_LINE}") from None
    if not isinstance(row, dict):
        raise DataError(f"not a JSON object. {_ONE_A_LINE}")
    return row


def parse_json(text: str) -> Any:
    """Raises JSONDecodeError for bad syntax, and DataError for JSON that cannot be used."""
    value, end = parse_next(text, len(text) - len(text.lstrip()))
    if rest := text[end:].lstrip():
        raise json.JSONDecodeError("Extra data", text, len(text) - len(rest))
    return value


def parse_next(text: str, start: int) -> tuple[Any, int]:
    """The value that begins at `start`, and where it ends. It raises as `parse_json` does."""
    try:
        value, end = _DECODER.raw_decode(text, start)
    except (json.JSONDecodeError, DataError):
        raise
    except RecursionError:
        raise DataError(TOO_DEEP) from None
    except (ValueError, ArithmeticError):
        raise DataError("a number is too long. Write it as a string.") from None
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        nests = [item for item in level if isinstance(item, dict | list)]
        if not nests:
            return value, end
        level = [x for nest in nests for x in (nest.values() if isinstance(nest, dict) else nest)]
    raise DataError(TOO_DEEP)


def unique_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    """A mapping, unless a repeated key would drop a value unseen."""
    mapping = dict(pairs)
    if len(mapping) < len(pairs):
        key = Counter(key for key, _ in pairs).most_common(1)[0][0]
        raise DataError(f'"{key}" is given twice. Keep one.')
    return mapping


_DECODER = json.JSONDecoder(parse_float=Decimal, object_pairs_hook=unique_keys)


def read_json(path: Path, anchors: Sequence[str]) -> Iterator[RawRow]:
    """One row for each row. anchors: keys, any of which marks an object as a row."""
    for number, (row, source) in enumerate(_rows(_Reader(path), [*anchors, *FILE_COLUMNS]), 1):
        origin = f"{path}, row {number}"
        try:
            check_utf8(source)
            if not isinstance(row, dict):
                raise DataError(f"not a JSON object. {_A_LIST}")
            yield RawRow(origin, row)
        except DataError as error:
            yield RawRow(origin, {}, str(error))


class _Reader:
    """JSON values one after another, with little more than one of them in memory."""

    def __init__(self, path: Path) -> None:
        self.path, self.blocks = path, read_blocks(path)
        self.text, self.place, self.line = "", 0, 1

    def sign(self) -> str:
        """The next character that is not a space, or nothing at the end of the file."""
        while not (found := _SIGN.search(self.text, self.place)):
            self.place = len(self.text)
            if not self._read_on():
                return ""
        self.place = found.start()
        return found[0]

    def skip(self, sign: str) -> bool:
        is_next = self.sign() == sign
        self.place += is_next
        return is_next

    def value(self) -> tuple[Any, str]:
        """The next value, and how it is written."""
        self.sign()
        while True:
            try:
                value, end = parse_next(self.text, self.place)
            except json.JSONDecodeError as error:
                # Only the end of the file tells bad syntax from a value that goes on.
                if not self._read_on():
                    raise self.invalid(error.msg.removesuffix(" at"), error.pos) from None
            except DataError as error:
                raise DataError(f"{self._origin(self.place)}: {error}") from None
            else:
                source, self.place = self.text[self.place : end], end
                return value, source

    def invalid(self, reason: str, place: int) -> DataError:
        return DataError(f"{self._origin(place)}: not valid JSON ({reason}). {_A_LIST}")

    def _read_on(self) -> bool:
        """Double what is left to read, so that a long value is parsed only a few times."""
        left, more = len(self.text) - self.place, []
        if left > MAX_LINE:
            raise DataError(
                f"{self._origin(self.place)}: not valid JSON, or past the limit of {MAX_LINE:,} "
                f"characters an object. {_A_LIST}"
            )
        for block in filter(None, self.blocks):
            more.append(block)
            if (size := sum(map(len, more))) >= left or left + size > MAX_LINE:
                break
        if more:
            self.line += self.text.count("\n", 0, self.place)
            self.text, self.place = "".join([self.text[self.place :], *more]), 0
        return bool(more)

    def _origin(self, place: int) -> str:
        line = self.line + self.text.count("\n", 0, place)
        return f"{self.path}, line {line}"


def _rows(reader: _Reader, anchors: Sequence[str]) -> Iterator[tuple[Any, str]]:
    """Each row, and its JSON."""
    while reader.sign():
        if not reader.skip("["):
            value, source = reader.value()
            for row in _rows_within(value, anchors):
                yield row, source if row is value else _WRITE(row)
            continue
        while not reader.skip("]"):
            yield reader.value()
            if not reader.skip(",") and reader.sign() != "]":
                raise reader.invalid("Expecting ',' or ']'", reader.place)


def _rows_within(value: Any, anchors: Sequence[str]) -> list[Any]:
    """The rows of an object that holds columns, or wraps one list. Any other is a row itself."""
    if not isinstance(value, dict):
        return [value]
    columns = list(value.values())
    if not any(find_name(anchor, value) for anchor in anchors):
        lists = [item for item in columns if item and isinstance(item, list)]
        lists = [item for item in lists if isinstance(item[0], dict)]
        return lists[0] if len(lists) == 1 else [value]
    if all(isinstance(item, dict) and item.keys() == columns[0].keys() for item in columns):
        return [{name: value[name][index] for name in value} for index in columns[0]]
    if all(isinstance(item, list) and len(item) == len(columns[0]) for item in columns):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return [value]
