"""Excel workbooks: the one sheet that holds a table, a row at a time."""

import re
import warnings
import zipfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing, contextmanager
from dataclasses import dataclass, field
from itertools import islice, repeat
from pathlib import Path
from typing import IO, Any, NamedTuple

from openpyxl import load_workbook
from openpyxl.reader.excel import ExcelReader
from openpyxl.utils import range_boundaries

from genie.data.names import find_name, listed
from genie.data.readers.cells import TO_REVIEW, Unreadable
from genie.data.readers.lines import BLOCK, MAX_UNPACKED, RawRow
from genie.data.readers.tables import (
    HEADER_WITHIN,
    Header,
    check_names,
    filled,
    find_header,
    holds_data,
    likely_names,
    name_cells,
    no_text_column,
)
from genie.data.readers.workbook_cells import typed_value
from genie.documents.reading import opened
from genie.errors import DataError

MAX_ROWS = 1_048_576  # a spreadsheet's own limit
_OLD_OR_LOCKED = b"\xd0\xcf\x11\xe0"
_MERGED = re.compile(rb"[<:]mergeCell\s+ref=[\"']([A-Z]+\d+:[A-Z]+\d+)[\"']")
_FORMULA = re.compile(rb"</(?:\w+:)?f>")
_STALE = re.compile(rb"fullCalcOnLoad=[\"'](?:1|true)")
_NOT_CALCULATED = Unreadable(
    "the formula has no saved result. Open the workbook in a spreadsheet and save it."
)


class _Book(NamedTuple):
    path: Path
    file: IO[bytes]
    reader: ExcelReader


@dataclass
class _Layout:
    """What openpyxl does not tell while it streams a sheet.

    merged: for each row where cells merged downwards begin, their columns and last rows.
    """

    has_formulas: bool = False
    merged: dict[int, dict[int, int]] = field(default_factory=dict)


def read_workbook(path: Path, anchors: Sequence[str]) -> Iterator[RawRow]:
    """Each row that is not blank. anchors: as for `find_header`."""
    with _loaded(path) as book:
        with _in_users_terms(path):
            sheet, header = _table(book.reader.wb, anchors)
        text_column = find_name(anchors[0], header.names) or ""
        for raw in _raw_rows(book, sheet, header):
            text = raw.values.get(text_column, "")
            is_text = isinstance(text, str | Unreadable)
            yield raw if is_text else raw._replace(values={**raw.values, text_column: str(text)})


def read_sheets(
    path: Path, is_wanted: Callable[[str], object], anchors: Sequence[str]
) -> dict[str, list[RawRow]]:
    """By title, the rows of each wanted sheet that names one of `anchors`, hidden or not."""
    tables = {}
    with _loaded(path) as book:
        for sheet in filter(lambda sheet: is_wanted(sheet.title), book.reader.wb.worksheets):
            with _in_users_terms(path):
                header = find_header(_top(sheet), anchors)
            if header and not header.doubt:
                tables[sheet.title] = list(_raw_rows(book, sheet, header))
    return tables


@contextmanager
def _loaded(path: Path) -> Iterator[_Book]:
    with opened(path) as file:
        with _in_users_terms(path):
            _check_size(file)
            reader = ExcelReader(file, read_only=True, data_only=True, keep_links=False)
            reader.read()
        with closing(reader.wb):
            yield _Book(path, file, reader)


def _raw_rows(book: _Book, sheet: Any, header: Header) -> Iterator[RawRow]:
    path, names = book.path, header.names
    place = f'{path}, sheet "{sheet.title}"' if len(book.reader.wb.worksheets) > 1 else str(path)
    check_names(names, f"{place}, row {header.row}")
    for number, cells in _each_in_users_terms(_rows(book, sheet, header.row), path):
        origin = f"{place}, row {number}"
        try:
            if holds_data(cells, names):
                padded = [*cells, *[""] * len(names)], [*names, *[""] * len(cells)]
                yield RawRow(origin, name_cells(*padded))
        except DataError as error:
            yield RawRow(origin, {}, str(error))


@contextmanager
def _in_users_terms(path: Path) -> Iterator[None]:
    """A damaged workbook raises all kinds of errors, and a sound one warns of its styling."""
    try:
        with warnings.catch_warnings(action="ignore"):
            yield
    except DataError as error:
        raise DataError(f"{path}: {error}") from None
    except Exception:
        raise DataError(
            f"{path}: not an Excel workbook, or a damaged one. Check its extension, or open it "
            "in a spreadsheet and save it as .xlsx."
        ) from None


def _each_in_users_terms(
    rows: Iterator[tuple[int, list[Any]]], path: Path
) -> Iterator[tuple[int, list[Any]]]:
    """The rows, with the caller's own errors and warnings left alone between them."""
    while True:
        with _in_users_terms(path):
            row = next(rows, None)
        if row is None:
            return
        yield row


def _check_size(file: IO[bytes]) -> None:
    if file.read(len(_OLD_OR_LOCKED)) == _OLD_OR_LOCKED:
        raise DataError("this has a password, or is an old .xls. Save it as .xlsx with none.")
    parts = zipfile.ZipFile(file).infolist()
    # With these two methods, no part is unpacked past the size that it declares.
    if any(part.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED) for part in parts):
        raise zipfile.BadZipFile
    if sum(part.file_size for part in parts) > MAX_UNPACKED:
        raise DataError(
            f"unpacks to more than the limit of {MAX_UNPACKED:,} bytes. Split it, or save it "
            "as CSV."
        )


def _top(sheet: Any) -> list[list[Any]]:
    sheet.reset_dimensions()  # some programs record a wrong size, which would cut the table
    return [list(map(typed_value, row)) for row in islice(sheet.iter_rows(), HEADER_WITHIN)]


def _table(book: Any, anchors: Sequence[str]) -> tuple[Any, Header]:
    found, likely = [], []
    for sheet in book.worksheets:
        if sheet.sheet_state != "visible":
            continue
        top = _top(sheet)
        if header := find_header(top, anchors):
            is_empty = len(top) < HEADER_WITHIN and not any(map(filled, top[header.row :]))
            found.append(((TO_REVIEW not in header.names, is_empty, header.doubt), sheet, header))
        likely.append(likely_names(top))
    if not found:
        raise DataError(no_text_column(anchors[0], max(likely, key=len, default=[])))
    # A sheet named after another's column holds that field's records.
    found = [
        (rank, sheet, header)
        for rank, sheet, header in found
        if not any(find_name(sheet.title, other.names) for *_, other in found if other != header)
    ] or found
    least = min(rank for rank, _, _ in found)
    tables = [(sheet, header) for rank, sheet, header in found if rank == least]
    if len(tables) > 1:
        raise DataError(
            f"several sheets hold a table: {listed(sheet.title for sheet, _ in tables)}. "
            "Hide all but one, or save each as a file of its own."
        )
    return tables[0]


def _rows(book: _Book, sheet: Any, header_row: int) -> Iterator[tuple[int, list[Any]]]:
    """The values under the header. A cell merged downwards holds for each of its rows."""
    archive, parser = book.reader.archive, book.reader.parser
    parts = {one.name: relation.target for one, relation in parser.find_sheets()}
    layout = _layout(archive, parts[sheet.title])
    formulas: Iterator[Sequence[Any]] = repeat(())
    is_stale = False
    if layout.has_formulas:
        twin = load_workbook(book.file, read_only=True, keep_links=False)[sheet.title]
        twin.reset_dimensions()
        formulas = twin.iter_rows(header_row + 1)
        # A program that cannot calculate writes 0, and asks the spreadsheet to do it.
        is_stale = _STALE.search(archive.read(parser.workbook_part_name)) is not None
    held: dict[int, tuple[int, Any]] = {}
    both = zip(sheet.iter_rows(header_row + 1), formulas, strict=False)
    for number, (row, written) in enumerate(both, header_row + 1):
        if number > MAX_ROWS:
            raise DataError(f"past the limit of {MAX_ROWS:,} rows. Save it as CSV.")
        if not row:
            continue
        cells = list(map(typed_value, row))
        for column, (result, cell) in enumerate(zip(row, written, strict=False)):
            lacking = result.value is None and result.data_type == "n"
            if cell.data_type == "f" and (lacking or (is_stale and result.value == 0)):
                cells[column] = _NOT_CALCULATED
        held = {column: kept for column, kept in held.items() if kept[0] >= number}
        for column, last in layout.merged.get(number, {}).items():
            held[column] = last, cells[column] if column < len(cells) else ""
        if held and filled(cells):
            cells += [""] * (max(held) + 1 - len(cells))
            cells = [held[i][1] if i in held else cell for i, cell in enumerate(cells)]
        yield number, cells


def _layout(archive: zipfile.ZipFile, part: str) -> _Layout:
    layout, tail = _Layout(), b""
    with archive.open(part) as xml:
        for block in iter(lambda: xml.read(BLOCK), b""):
            text, tail = tail + block, block[-100:]
            layout.has_formulas = layout.has_formulas or _FORMULA.search(text) is not None
            for cells in _MERGED.findall(text) if b"mergeCell" in text else ():
                column, first, _, last = range_boundaries(cells.decode())
                if last > first:
                    layout.merged.setdefault(first, {})[column - 1] = last
    return layout
