"""What the writers and the readers of tables agree on, so that output can be read back."""

import ast
import json
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from genie.data.names import find_name
from genie.data.readers.json import parse_json
from genie.errors import DataError
from genie.result import Value

SIDES = ("confidence", "status", "unit", "quote", "page")
# The side column that holds whole entries, in a format that can nest them.
EVIDENCE = "evidence"
ERROR = "error"
# The status of a number that could not be settled. Its empty cell does not mean "absent".
AMBIGUOUS = "ambiguous"

_FORMULA = re.compile(r"'*(?!-[0-9]+(\.[0-9]+)?\Z)(?:[\t\r\n]|\s*[=+\-@＝＋－＠])")
_ESCAPED = re.compile(r"'+(\[|(TRUE|FALSE)\Z)")
_TRUTHS = {"TRUE": "true", "FALSE": "false"}  # as a spreadsheet saves them, however they were typed
_STRING = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
_PRINTED_LIST = re.compile(rf"\[\s*(?:{_STRING}[\s,]*)+\]")


class Cell(str):
    """A table's cell: text, unless it is read as a label and spells a list."""


@dataclass(frozen=True)
class Unreadable:
    """A workbook's cell whose value is lost. It is an error only where the value is needed."""

    problem: str


def side_column(field: str, side: str) -> str:
    """The name of the column that holds one of a field's `SIDES`."""
    return f"{field}.{side}"


def side(columns: Mapping[str, Any], field: str, name: str) -> Any:
    """What a row has in one of a field's side columns, or None."""
    key = find_name(side_column(field, name), columns)
    return None if key is None or columns[key] == "" else columns[key]


def side_evidence(
    field: str, items: Sequence[Any], columns: Mapping[str, Any]
) -> tuple[list[Any], object] | None:
    """A field's side columns as stored evidence, and the confidence that the field is absent.

    A list's one confidence is its lowest, so it rates none of several values.
    """
    confidence, status = side(columns, field, "confidence"), side(columns, field, "status")
    if entries := side(columns, field, EVIDENCE):
        return entries, None
    if confidence is None and status is None:
        return None
    if len(items) > 1 or not (items or status == AMBIGUOUS):
        return [], confidence
    page = str(side(columns, field, "page"))
    entry = {
        "value": next(iter(items), None),
        "text": side(columns, field, "quote"),
        "confidence": confidence,
        "method": status,
        "status": status,
        "unit": side(columns, field, "unit"),
        "page": int(page) if re.fullmatch("[0-9]{1,9}", page) else None,
    }
    return [entry], None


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
    """A field's cell, which `cell_value` reads back: empty, the value, or a JSON list."""
    if isinstance(value, list):
        return json.dumps(value, ensure_ascii=False)
    text = (value or "").strip()
    try:
        is_plain = cell_value(text) == text
    except DataError:
        is_plain = False
    return text if is_plain else f"'{text}"


def cell_value(cell: str) -> Any:
    """The list that a cell spells, in JSON or as Python and NumPy print one; else its text."""
    cell = cell.strip()
    if not cell.startswith("["):
        return cell[1:] if _ESCAPED.match(cell) else _TRUTHS.get(cell, cell)
    try:
        return parse_json(cell)
    except json.JSONDecodeError:
        if not cell[1:].lstrip().startswith(("'", '"', "“", "‘", "„")):
            return cell
    try:
        if _PRINTED_LIST.fullmatch(cell):
            return [ast.literal_eval(item) for item in re.findall(_STRING, cell)]
    except (SyntaxError, ValueError):
        pass
    raise DataError('the cell is not a valid list. Write it as ["A", "B"], with straight quotes.')
