"""JSON Lines, with numbers kept as they were written."""

import json
from collections import Counter
from collections.abc import Iterator
from decimal import Decimal
from pathlib import Path
from typing import Any

from genie.data.readers.lines import Record, check_utf8, read_lines
from genie.errors import DataError

MAX_DEPTH = 32
TOO_DEEP = f"nested past the limit of {MAX_DEPTH} levels. Flatten it."
EXAMPLE_ROW = '{"text": "...", "fields": {"total": "9.00"}}'
_ONE_A_LINE = f"Write one object a line, such as {EXAMPLE_ROW}, or name a list of them .json."


def read_jsonl(path: Path) -> Iterator[Record]:
    """One record for each line that is not blank."""
    for number, line in enumerate(read_lines(path), 1):
        # Files joined end to end keep their byte order marks.
        if not (line := line.lstrip("\ufeff").rstrip()):
            continue
        origin = f"{path}, line {number}"
        try:
            yield Record(origin, _parse_row(line))
        except DataError as error:
            yield Record(origin, {}, str(error))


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
