"""A result as the cells of a table, and tables as CSV and TSV."""

import csv
import json
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Self

from genie.data.evidence import rounded
from genie.data.names import find_name
from genie.data.readers.cells import (
    AMBIGUOUS,
    CHECK,
    ERROR,
    EVIDENCE,
    NUMBER,
    SIDES,
    TO_REVIEW,
    UNREAD,
    guarded,
    side_column,
    side_file,
    value_cell,
)
from genie.data.results import ResultRow
from genie.data.writers import Rows
from genie.errors import DataError
from genie.result import Evidence
from genie.schema import Field

_SOURCES = ("text", "path", "sha256")
_SURROGATE = re.compile("[\ud800-\udfff]")

Cells = dict[str, Any]


@dataclass
class Layout:
    """What a table's rows have between them.

    keys: "id", then "text", or "path" and "sha256", or all three.
    remarks: the columns for unread parts and for checks, where any row has those.
    has_threshold: an answer that needs no review was accepted, and not merely found.
    """

    keys: list[str] = field(default_factory=list)
    fields: dict[str, Field] = field(default_factory=dict)
    remarks: dict[str, None] = field(default_factory=dict)
    whole_ids: bool = False
    has_errors: bool = False
    has_threshold: bool = False

    @classmethod
    def of(cls, rows: Iterable[ResultRow]) -> Self:
        layout, keys, id_kinds = cls(), set[str](), set[bool]()
        for row in rows:
            keys.update(row.heading())
            layout.fields |= {
                f.name: f for f in row.schema if f.fields or f.name not in layout.fields
            }
            layout.remarks |= dict.fromkeys(remarks(row))
            layout.has_errors |= row.error is not None
            statuses = (cell.status for name in row.fields for *_, cell in row.cells(name))
            layout.has_threshold |= row.needs_review == [] or "accepted" in statuses
            if row.id is not None:
                id_kinds.add(isinstance(row.id, int) and abs(row.id) < 2**63)
        layout.keys = ["id", *([key for key in _SOURCES if key in keys] or ["text"])]
        layout.whole_ids = id_kinds == {True}
        return layout

    @property
    def records(self) -> list[Field]:
        return [one for one in self.fields.values() if one.fields]

    def columns(self, record_sides: Sequence[str] = SIDES[:2]) -> list[str]:
        sides = [
            side_column(one.name, side)
            for one in self.fields.values()
            for side in (record_sides if one.fields else SIDES)
        ]
        return [*self.keys, *self.fields, *sides, *self.remarks, ERROR]

    def status(self, cells: Sequence[Evidence], is_doubted: bool = False) -> str:
        """Of a field, or of one value or cell."""
        if any(cell.method == AMBIGUOUS for cell in cells):
            return AMBIGUOUS
        if is_doubted or any(cell.status == "review" for cell in cells):
            return "review"
        return "accepted" if self.has_threshold else "found" if cells else "absent"

    def field_status(self, row: ResultRow, name: str) -> str:
        return self.status([cell for *_, cell in row.cells(name)], name in (row.needs_review or ()))

    def sides(self, cell: Evidence) -> Cells:
        own = rounded(cell.confidence), self.status([cell]), cell.unit, cell.text, cell.page
        return dict(zip(SIDES, own, strict=True))

    def cells(self, row: ResultRow) -> Cells:
        """The row by column. A list's units, quotes and pages are lists too, one for each entry."""
        found = row.heading() | row.fields | remarks(row) | {ERROR: row.error}
        for one in row.schema:
            sides: Cells = {}
            each = [] if one.fields else list(map(self.sides, row.evidence[one.name]))
            for side in SIDES[2:]:
                if any(items := [own[side] for own in each]):
                    sides[side] = items if one.many else items[0]
            sides["confidence"] = rounded(row.confidence(one.name))
            sides["status"] = self.field_status(row, one.name)
            found |= {side_column(one.name, side): cell for side, cell in sides.items()}
        return found


def remarks(row: ResultRow) -> Cells:
    unread: Cells = {UNREAD: list(row.unread)} if row.unread else {}
    return unread | {CHECK + check: holds for check, holds in row.checks.items()}


def in_words(remarks: Cells) -> Cells:
    """Unread parts and checks, for a table that people read."""
    verdicts = {True: "passed", False: "failed", None: None}
    return {k: "; ".join(v) if k == UNREAD else verdicts[v] for k, v in remarks.items()}


def join_keys(rows: Iterable[ResultRow]) -> list[str]:
    """The columns by which a side table names its document: the id, if that tells them apart."""
    seen = {""}
    for row in rows:
        if (row_id := "" if row.id is None else str(row.id).strip()) in seen:
            return [NUMBER, "id"]
        seen.add(row_id)
    return ["id"]


def link(record: Field, table: str) -> str:
    """What stands for a field's records in the main table."""
    return f"[row{'s' * record.many} in {table}]"


def record_columns(record: Field) -> dict[str, Field]:
    """A record's fields by their headers, of which none is taken for the document's id."""
    prefix = f"{record.name}."
    return {
        prefix * bool(find_name(one.name, ["id", NUMBER]) or one.name.startswith(prefix))
        + one.name: one
        for one in record.fields or ()
    }


def check_names(fields: Sequence[Field | str], out: Path) -> None:
    """Refuse a field whose column would be taken for another when the table is read."""
    own = [one if isinstance(one, Field) else Field(one) for one in fields]
    reserved = ["id", NUMBER, *_SOURCES, "fields", ERROR, TO_REVIEW, UNREAD]
    for table, keys in [(own, reserved), *((one.fields, []) for one in own if one.fields)]:
        taken = [*keys, *(side_column(f.name, side) for f in table for side in (*SIDES, EVIDENCE))]
        for name in (one.name for one in table):
            if find_name(name, taken) or name.startswith(CHECK):
                raise DataError(
                    f'{out}: a table has a column "{name}" of its own. Give the field another '
                    "name, or write a .jsonl file."
                )


def encodable(cell: Any) -> Any:
    """Half a surrogate pair, which only JSON can hold, becomes U+FFFD, so that offsets hold."""
    if isinstance(cell, list):
        return list(map(encodable, cell))
    if isinstance(cell, dict):
        return {key: encodable(own) for key, own in cell.items()}
    return _SURROGATE.sub("\ufffd", cell) if isinstance(cell, str) else cell


def write(rows: Rows, draft: Path) -> None:
    layout = Layout.of(rows())
    keys = join_keys(rows()) if layout.records else []
    files = {one.name: side_file(draft, one.name) for one in layout.records}
    with ExitStack() as stack:
        add = stack.enter_context(_delimited(draft, [*keys[:-1], *layout.columns()]))
        add_record = {}
        for one in layout.records:
            names = list(record_columns(one))
            columns = [*keys, *names, *(side_column(n, side) for n in names for side in SIDES)]
            add_record[one.name] = stack.enter_context(_delimited(files[one.name], columns))
        for number, row in enumerate(rows(), 1):
            cells = layout.cells(row) | in_words(remarks(row)) | {NUMBER: number}
            for name, value in row.fields.items():
                if name not in files:
                    cells[name] = value_cell(value)
                    continue
                cells[name] = link(layout.fields[name], files[name].name)
                for entry in row.evidence[name]:
                    own = _record_cells(layout, layout.fields[name], entry)
                    add_record[name](own | {NUMBER: number, "id": row.id})
            add(cells)


def _record_cells(layout: Layout, record: Field, entry: Mapping[str, Evidence | None]) -> Cells:
    cells: Cells = {}
    for header, column in record_columns(record).items():
        if cell := entry.get(column.name):
            cells[header] = value_cell(cell.value)
            cells |= {side_column(header, side): own for side, own in layout.sides(cell).items()}
    return cells


@contextmanager
def _delimited(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Cells], object]]:
    def flat(cell: Any) -> Any:
        cell = json.dumps(cell, ensure_ascii=False) if isinstance(cell, list) else cell
        return guarded(encodable(cell)) if isinstance(cell, str) else "" if cell is None else cell

    # Without the byte order mark, Excel reads the file in the local code page.
    with path.open("w", encoding="utf-8-sig", newline="") as file:
        # Unquoted, "a;=1" would open a formula where the list separator is a semicolon.
        dialect = "excel-tab" if path.suffix.lower() == ".tsv" else "excel"
        table = csv.writer(file, dialect, quoting=csv.QUOTE_NONNUMERIC)
        table.writerow(map(flat, columns))
        yield lambda cells: table.writerow(flat(cells.get(column)) for column in columns)
