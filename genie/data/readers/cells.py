"""What the writers and the readers of tables agree on, so that output can be read back."""

import ast
import json
import re
import zlib
from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genie.data.names import find_name
from genie.data.readers.json import parse_json
from genie.errors import DataError
from genie.result import Value

SIDES = ("confidence", "status", "unit", "quote", "page")
# The side column that holds whole entries, in a format that can nest them.
EVIDENCE = "evidence"
# Columns that only output has. Each check has one, whose name starts with CHECK.
TO_REVIEW, UNREAD, CHECK = "fields to review", "unread parts", "check: "
# Columns that are fields in other tables. NUMBER joins tables whose ids are missing or repeated.
ERROR, NUMBER = "error", "#"
# The status of a number that could not be settled. Its empty cell does not mean "absent".
AMBIGUOUS = "ambiguous"
# What a workbook shows for such a number, and what stands for the records of another table.
UNSETTLED = re.compile(rf"\[{AMBIGUOUS}: .*\]", re.DOTALL)
LINK = re.compile(r"\[row(?P<many>s?) in (?P<table>.+)\]")

MAX_PRINTED = 1_000_000  # characters of records as Python prints them, which are slow to parse

_FORMULA = re.compile(r"'*(?!-[0-9]+(\.[0-9]+)?\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_ESCAPED = re.compile(r"'+([\[{]|(TRUE|FALSE)\Z)")
_TRUTHS = {"TRUE": "true", "FALSE": "false"}  # as a spreadsheet saves them, however they were typed
_STRING = r"""(?:'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*")"""
_PRINTED_LIST = re.compile(rf"\[\s*(?:{_STRING}[\s,]*)+\]")
_QUOTE = "[\"'“‘„]"
_LIST, _RECORDS = re.compile(rf"\[\s*{_QUOTE}"), re.compile(rf"(\[\s*)?\{{\s*{_QUOTE}")


class Cell(str):
    """A table's cell: text, unless it is read as a label and spells a list."""


@dataclass(frozen=True)
class Unreadable:
    """A workbook's cell whose value is lost. It is an error only where the value is needed."""

    problem: str


def side_column(field: str, side: str) -> str:
    """The name of the column that holds one of a field's `SIDES`."""
    return f"{field}.{side}"


def side_file(table: Path, field: str) -> Path:
    """The file of a field's records, beside a CSV or TSV file. No two fields get the same one."""
    name = re.sub(r"[^\w -]", "_", field)[:60]
    mark = "" if name == field else f"-{zlib.crc32(field.encode(errors='replace')):08x}"
    return table.with_name(f"{table.stem}.{name}{mark}{table.suffix}")


def is_side(key: str, columns: Collection[str]) -> bool:
    """A field may be called "order.status". "confidence" shows side columns whose field is gone."""
    field, _, name = key.rpartition(".")
    if not field or name.lower() not in (*SIDES, EVIDENCE):
        return False
    return any(find_name(owner, columns) for owner in (field, side_column(field, "confidence")))


def is_remark(key: str, columns: Collection[str]) -> bool:
    """Whether a column is one that output puts beside the fields."""
    return key in (TO_REVIEW, UNREAD) or key.startswith(CHECK) or is_side(key, columns)


def side(columns: Mapping[str, Any], field: str, name: str) -> Any:
    """What a row has in one of a field's side columns, or None."""
    cell: Any = columns.get(find_name(side_column(field, name), columns) or "")
    return cell.tolist() if hasattr(cell, "tolist") else None if cell == "" else cell


def side_evidence(
    field: str, value: object, columns: Mapping[str, Any]
) -> tuple[list[Any], object] | None:
    """A field's side columns as stored evidence, and the confidence that the field is absent.

    A list's one confidence is its lowest, so it rates none of several values.
    """
    if entries := side(columns, field, EVIDENCE):
        return entries, None
    items = value if isinstance(value, list) else [value]
    sides = {name: side(columns, field, name) for name in (SIDES[:2] if items is value else SIDES)}
    if sides["confidence"] is None and sides["status"] is None:
        return None
    entry = side_entry(next(iter(items), None), sides) if len(items) < 2 else None
    return ([entry], None) if entry else ([], sides["confidence"])


def side_entry(value: object, sides: Mapping[str, Any]) -> dict[str, Any] | None:
    """One value and its `SIDES` as stored evidence, or None for an absent one."""
    status, page = sides.get("status"), str(sides.get("page"))
    if value is None and status != AMBIGUOUS:
        return None
    keys = {"value": value, "text": sides.get("quote") or None, "method": status, "status": status}
    keys |= {"confidence": sides.get("confidence"), "unit": sides.get("unit") or None}
    return keys | {"page": int(page) if re.fullmatch("[0-9]{1,9}", page) else None}


def guarded(text: str, *, workbook: bool = False) -> str:
    """Any cell's text, behind an apostrophe if a spreadsheet would take it for a formula.

    workbook: a cell typed as text is no formula, so guard only what `unguarded` would shorten.
    """
    needed = _FORMULA.match(text) and (not workbook or text.startswith("'"))
    return f"'{text}" if needed else text


def unguarded(cell: str) -> str:
    """The text that `guarded` was given."""
    return cell[1:] if cell.startswith("'") and _FORMULA.match(cell) else cell


def value_cell(value: Value) -> str:
    """A field's cell, which `cell_value` reads back: empty, the value, or JSON."""
    if isinstance(value, list | dict):
        return json.dumps(value, ensure_ascii=False)
    text = (value or "").strip()
    try:
        is_plain = cell_value(text) == text and not (UNSETTLED.match(text) or LINK.match(text))
    except DataError:
        is_plain = False
    return text if is_plain else f"'{text}"


def cell_value(cell: str) -> Any:
    """The list or record that a cell spells, in JSON or as Python prints one; else its text."""
    cell = cell.strip()
    if not cell.startswith("[") and not _RECORDS.match(cell):
        return cell[1:] if _ESCAPED.match(cell) else _TRUTHS.get(cell, cell)
    try:
        return parse_json(cell)
    except json.JSONDecodeError:
        if not _LIST.match(cell) and not _RECORDS.match(cell):
            return cell
    with suppress(SyntaxError, ValueError, TypeError, RecursionError, MemoryError):
        # NumPy prints no commas between the items.
        if _PRINTED_LIST.fullmatch(cell):
            return [ast.literal_eval(item) for item in re.findall(_STRING, cell)]
        if len(cell) <= MAX_PRINTED:
            return ast.literal_eval(cell.replace("}\n {", "}, {"))
    raise DataError(
        'the cell is not a valid list or record. Write it as ["A", "B"] or [{"amount": "9.00"}], '
        "with straight quotes."
    )
