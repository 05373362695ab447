"""A result as the cells of a table, and tables as CSV and TSV."""

import csv
import json
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genie.data.cells import AMBIGUOUS, ERROR, SIDES, guarded, side_column, value_cell
from genie.data.names import find_name
from genie.data.writers import Row, Rows
from genie.errors import DataError

_SOURCES = ("text", "path", "sha256")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class Layout:
    """What a table's rows have between them.

    sources: "text", or "path" and "sha256", or all three.
    lists: the fields whose values are lists.
    """

    sources: tuple[str, ...]
    fields: tuple[str, ...]
    lists: frozenset[str]
    whole_ids: bool

    @property
    def columns(self) -> list[str]:
        return ["id", *self.sources, *self.fields, *_side_columns(self.fields), ERROR]


def shape_of(rows: Iterable[Row]) -> Layout:
    keys: set[str] = set()
    is_list: dict[str, bool] = {}
    id_kinds = set()
    for row in rows:
        keys.update(row)
        is_list |= {name: isinstance(value, list) for name, value in row["fields"].items()}
        if row["id"] is not None:
            id_kinds.add(isinstance(row["id"], int) and abs(row["id"]) < 2**63)
    sources = tuple(key for key in _SOURCES if key in keys) or ("text",)
    return Layout(
        sources, tuple(is_list), frozenset(filter(is_list.get, is_list)), id_kinds == {True}
    )


def check_names(names: Sequence[str], out: Path) -> None:
    """Refuse a field whose column would be taken for another when the table is read."""
    taken = ["id", *_SOURCES, "fields", ERROR, *_side_columns(names)]
    for name in names:
        if find_name(name, taken):
            raise DataError(
                f'{out}: a table has a column "{name}" of its own. Give the field another name, '
                "or write a .jsonl file."
            )


def cells(row: Row) -> dict[str, Any]:
    """The row by column. A list's units, quotes and pages are lists too, one for each entry."""
    found = {key: row.get(key) for key in ("id", *_SOURCES, ERROR)}
    for name, value in row["fields"].items():
        entries = row["evidence"].get(name, [])
        confidences = [entry["confidence"] for entry in entries]
        sides = {
            "confidence": min(confidences, default=row["absent"].get(name)),
            "status": _status(name, entries, row.get("needs_review")),
        }
        for side, key in {"unit": "unit", "quote": "text", "page": "page"}.items():
            items = [entry.get(key) for entry in entries]
            if any(items):
                sides[side] = items if isinstance(value, list) else items[0]
        found |= {name: value} | {side_column(name, side): cell for side, cell in sides.items()}
    return {column: encodable(cell) for column, cell in found.items()}


def flat_cells(row: Row) -> dict[str, str | float]:
    """The row for a format without lists. Empty cells are left out."""
    flat = {}
    for column, cell in cells(row).items():
        if column in row["fields"]:
            cell = value_cell(cell)
        if cell is not None:
            flat[column] = json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell
    return flat


def encodable(cell: Any) -> Any:
    """Half a surrogate pair, which only JSON can hold, becomes U+FFFD, so that offsets hold."""
    if isinstance(cell, list):
        return list(map(encodable, cell))
    return _SURROGATE.sub("\ufffd", cell) if isinstance(cell, str) else cell


def _side_columns(fields: Iterable[str]) -> list[str]:
    return [side_column(name, side) for name in fields for side in SIDES]


def _status(name: str, entries: Sequence[Row], needs_review: Sequence[str] | None) -> str:
    if any(entry["method"] == AMBIGUOUS for entry in entries):
        return AMBIGUOUS
    if needs_review is not None:
        return "review" if name in needs_review else "accepted"
    return "found" if entries else "absent"


def write(rows: Rows, draft: Path, out: Path) -> None:
    columns = shape_of(rows()).columns
    # Without the byte order mark, Excel reads the file in the local code page.
    with draft.open("w", encoding="utf-8-sig", newline="") as file:
        # Unquoted, "a;=1" would open a formula where the list separator is a semicolon.
        dialect = "excel-tab" if out.suffix.lower() == ".tsv" else "excel"
        table = csv.writer(file, dialect, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(map(guarded, columns))
        for row in map(flat_cells, rows()):
            line = (row.get(column, "") for column in columns)
            table.writerow(guarded(cell) if isinstance(cell, str) else cell for cell in line)
