"""XLSX: a sheet of values, one for each field of records, and one of evidence.

What is not an amount or a date is a cell typed as text, so `00123` stays and none is a formula.
"""

import datetime
import hashlib
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import Any, NamedTuple

from xlsxwriter import Workbook
from xlsxwriter.exceptions import FileCreateError

from genie.data.evidence import rounded
from genie.data.names import find_name
from genie.data.readers.cells import (
    AMBIGUOUS,
    ERROR,
    EVIDENCE,
    NUMBER,
    SIDES,
    TO_REVIEW,
    guarded,
    value_cell,
)
from genie.data.results import ResultRow
from genie.data.writers import Rows, texts_folder
from genie.data.writers.table import (
    Cells,
    Layout,
    encodable,
    in_words,
    join_keys,
    link,
    record_columns,
    remarks,
)
from genie.errors import DataError
from genie.result import Evidence
from genie.schema import Field

# Excel's limits. The first row is the header, and it counts a 29 February 1900 that never was.
MAX_CELL, MAX_ROWS, MAX_TITLE, DIGITS = 32_767, 1_048_575, 31, 15
_FIRST_DAY = datetime.date(1900, 3, 1)
_MAIN = "results"
_DETAILS = ("field", "item", "column", "value", *SIDES)
_DATE = "yyyy-mm-dd"
# What an empty cell makes of a value that is typed into it. "@" keeps it as text.
_FORMATS = {"date": _DATE, "amount": "General", "number": "General"}
_WIDTHS = {"text": 40, "quote": 30, NUMBER: 6, "item": 6, "page": 6}
_FIGURE = re.compile(r"-?(?:0|[1-9][0-9]*)(?:\.([0-9]+))?")


class _Cell(NamedTuple):
    value: str | float | datetime.date | None
    format: str = "@"
    is_doubted: bool = False


def fits(cell: str) -> bool:
    """Excel counts a character beyond U+FFFF twice."""
    units = guarded(cell, workbook=True).encode("utf-16-le", "surrogatepass")
    return len(units) <= 2 * MAX_CELL


def overlong(row: ResultRow) -> str | None:
    """Why a workbook cannot hold the row. A long text is no reason: it gets a file of its own."""
    layout = Layout.of([row])
    cells = [(name, cell.value) for name, cell in _values(layout, row).items()]
    cells += [(own["field"], own[key]) for own in _details(layout, row) for key in own]
    for column, cell in [*cells, ("id", row.id), *in_words(remarks(row)).items()]:
        if not fits(str(cell)):
            return (
                f'"{column}" is past Excel\'s limit of {MAX_CELL:,} characters a cell. '
                "Write a .csv, .parquet or .jsonl file."
            )
    return None


def check_rows(count: int, out: Path) -> None:
    if count > MAX_ROWS:
        raise DataError(
            f"{out}: past Excel's limit of {MAX_ROWS:,} rows. "
            "Write a .csv, .parquet or .jsonl file, or split the input."
        )


def write(rows: Rows, draft: Path) -> None:
    layout = Layout.of(_with_file(row, draft, save=False) for row in rows())
    keys = join_keys(rows())
    book = _Book(draft)
    ending = [TO_REVIEW, *layout.remarks, *[ERROR] * layout.has_errors]
    main = book.sheet(_MAIN, [*keys, *layout.keys[1:], *layout.fields, *ending])
    sheets = {
        one.name: book.sheet(book.free_title(one.name), [*keys, *record_columns(one)])
        for one in layout.records
    }
    details = [book.sheet(EVIDENCE, [*keys, *_DETAILS])]
    for number, row in enumerate(rows(), 1):
        owner: Cells = {NUMBER: number, "id": row.id}
        cells: Cells = _with_file(row, draft, save=True).heading() | owner | _values(layout, row)
        for one in (one for one in layout.records if one.name in row.fields):
            cells[one.name] = cells[one.name]._replace(value=link(one, sheets[one.name].title))
            for entry in row.evidence[one.name]:
                columns = record_columns(one).items()
                own = {header: _cell(column, entry.get(column.name)) for header, column in columns}
                sheets[one.name].add(owner | own)
        for column, words in in_words(remarks(row)).items():
            cells[column] = _Cell(words, is_doubted=words not in ("passed", None))
        main.add(cells | {TO_REVIEW: ", ".join(row.needs_review or ()), ERROR: row.error})
        for detail in _details(layout, row):
            if details[-1].count == MAX_ROWS:
                details.append(book.sheet(f"{EVIDENCE} {len(details) + 1}", details[0].columns))
            details[-1].add(owner | detail)
    book.close()


def _values(layout: Layout, row: ResultRow) -> dict[str, _Cell]:
    cells = {}
    for one in row.schema:
        if one.fields or one.many:
            cell = _Cell(None if one.fields else value_cell(row.fields[one.name]))
        else:
            cell = _cell(one, next(iter(row.evidence[one.name]), None))
        is_doubted = layout.field_status(row, one.name) in ("review", AMBIGUOUS)
        cells[one.name] = cell._replace(is_doubted=is_doubted)
    return cells


def _details(layout: Layout, row: ResultRow) -> Iterator[Cells]:
    """A row for each value or cell, and for each absent field."""
    for one in row.schema:
        for place, column, cell in row.cells(one.name):
            where = {"field": one.name, "item": place + 1 if one.many else None, "column": column}
            yield where | {"value": value_cell(cell.value)} | layout.sides(cell)
        if not row.evidence[one.name]:
            status, confidence = layout.field_status(row, one.name), row.confidence(one.name)
            yield {"field": one.name, "confidence": rounded(confidence), "status": status}


def _cell(field: Field, found: Evidence | None) -> _Cell:
    if found is None:
        return _Cell(None, _FORMATS.get(field.type, "@"))
    is_doubted = found.status == "review" or found.method == AMBIGUOUS
    if found.value is None:
        # An empty cell would say "absent", to its reader and in training.
        return _Cell(f"[{AMBIGUOUS}: {found.text}]", "General", is_doubted)
    typed = None if field.choices or found.method == AMBIGUOUS else _typed(field.type, found)
    return (typed or _Cell(value_cell(found.value)))._replace(is_doubted=is_doubted)


def _typed(kind: str, found: Evidence) -> _Cell | None:
    """A date or a number, in a format that shows the value's own digits."""
    value = found.value or ""
    if kind in ("date", "auto"):
        with suppress(ValueError):
            day = datetime.date.fromisoformat(value)
            if day.isoformat() == value and day >= _FIRST_DAY:
                return _Cell(day, _DATE)
    figure = _FIGURE.fullmatch(value)
    if not figure or sum(map(str.isdigit, value)) > DIGITS:
        return None
    # With no type to go by, bare digits may be an identifier.
    is_quantity = figure[1] or found.unit or found.method == "normalised"
    if kind in ("amount", "number") or (kind == "auto" and is_quantity):
        decimals = f".{'0' * len(figure[1])}" if figure[1] else ""
        return _Cell(float(value), ("#,##0" if kind == "amount" else "0") + decimals)
    return None


def _with_file(row: ResultRow, draft: Path, save: bool) -> ResultRow:
    """A row whose text is too long for a cell names a file that holds it, as a PDF's row does."""
    if fits(row.text or ""):
        return row
    # The mark settles the encoding for whatever reads the file.
    content = encodable(row.text).encode("utf-8-sig")
    sha256 = hashlib.sha256(content).hexdigest()
    file = texts_folder(draft) / f"{sha256}.txt"
    if save:
        file.parent.mkdir(exist_ok=True)
        file.write_bytes(content)
    return replace(row, text=None, path=file.relative_to(draft.parent).as_posix(), sha256=sha256)


class _Book:
    def __init__(self, path: Path) -> None:
        options = {"constant_memory": True, "tmpdir": str(path.parent), "use_zip64": True}
        self.path, self._book, self._sheets = path, Workbook(str(path), options), list[_Sheet]()
        self.style = cache(lambda **properties: self._book.add_format(properties))

    def sheet(self, title: str, columns: Sequence[str]) -> "_Sheet":
        self._sheets.append(_Sheet(self, self._book.add_worksheet(title), columns))
        return self._sheets[-1]

    def free_title(self, name: str) -> str:
        """The name, as far as Excel allows it and no other sheet has it."""
        title = stem = re.sub(r"[^\w -]", "_", name)[: MAX_TITLE - 6].strip()
        taken = [sheet.title for sheet in self._sheets]
        while find_name(title, [*taken, "history"]) or re.fullmatch(
            rf"(?i){EVIDENCE}( \d+)?", title
        ):
            title = f"{stem} ({len(taken)})"
            taken.append("")
        return title

    def close(self) -> None:
        for sheet in self._sheets:
            sheet.cells.autofilter(0, 0, sheet.count, len(sheet.columns) - 1)
        try:
            self._book.close()
        except FileCreateError as error:
            raise error.args[0] from None


class _Sheet:
    def __init__(self, book: _Book, cells: Any, columns: Sequence[str]) -> None:
        self.book, self.cells, self.columns = book, cells, columns
        self.title, self.count = cells.get_name(), 0
        cells.freeze_panes(1, 1)
        for place, name in enumerate(columns):
            width = _WIDTHS.get(name, min(max(len(name) + 4, 16), 40))
            # So that the id of a row that someone adds keeps its zeros.
            style = book.style(num_format="@") if name == "id" else None
            cells.set_column(place, place, width, style, {"hidden": name == "sha256"})
            header = guarded(encodable(name), workbook=True)
            cells.write_string(0, place, header, book.style(bold=True))

    def add(self, row: Cells) -> None:
        self.count += 1
        check_rows(self.count, Path(self.book.path.name))
        for place, name in enumerate(self.columns):
            cell = row.get(name)
            if not isinstance(cell, _Cell):
                is_number = isinstance(cell, int | float) and abs(cell) < 10**DIGITS
                cell = _Cell(cell, "General") if is_number else _Cell(cell and str(cell))
            shade = {"bg_color": "#FFF2CC"} if cell.is_doubted else {}
            style = self.book.style(num_format=cell.format, **shade)
            if cell.value and isinstance(cell.value, str):
                text = guarded(encodable(cell.value), workbook=True)
                self.cells.write_string(self.count, place, text, style)
            else:
                self.cells.write(self.count, place, cell.value, style)
