"""CSV and TSV, as people and spreadsheets save them."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path
from typing import NamedTuple

from genie.errors import DataError
from genie.io.cells import Cell, unguarded
from genie.io.jsonl import unique_keys
from genie.io.lines import MAX_LINE, Record, check_utf8, read_lines
from genie.io.names import listed
from genie.schema import name_key

SEPARATORS = (",", ";", "\t", "|")
HEADER_WITHIN = 20  # lines
MAX_COLUMNS = 16_384  # a spreadsheet's own limit
_NO_SEPARATOR = "\x1f"
_QUOTING = (
    'Put a cell that holds a separator, a quote or a line break in "double quotes", '
    "and double the quotes inside it."
)


class _Header(NamedTuple):
    names: list[str]
    separator: str
    row: int
    line: int  # later than `row` where a cell above holds a line break


def read_table(path: Path, anchors: Sequence[str]) -> Iterator[Record]:
    """One record for each row that is not blank, numbered as a spreadsheet numbers it.

    anchors: column names, any of which marks the header row; the first is the text's.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    if not "".join(top).strip():
        return
    header = _find_header(top, anchors, path)
    try:
        check_utf8("".join(header.names))
        unique_keys([(name, None) for name in header.names if name])
    except DataError as error:
        raise DataError(f"{path}, row {header.row}: {error}") from None
    # A space after a separator belongs to the text, unless the header is spaced in the same way.
    spaced = f"{header.separator} " in top[header.line - 1]
    body = chain(top[header.line :], lines)
    reader = csv.reader(body, delimiter=header.separator, skipinitialspace=spaced, strict=True)
    for number in count(header.row + 1):
        origin = f"{path}, row {number}"
        try:
            cells = next(reader)
            if _filled(cells):
                yield Record(origin, _name_cells(cells, header.names))
        except StopIteration:
            return
        except DataError as error:
            yield Record(origin, {}, str(error))
        except csv.Error as error:
            # After a stray quote, no later row's borders can be trusted.
            raise DataError(
                f"{origin}: not valid CSV ({error}), so no later row can be read. {_QUOTING}"
            ) from None


def _find_header(top: list[str], anchors: Sequence[str], path: Path) -> _Header:
    keys = {name_key(anchor) for anchor in anchors}
    found, widest = [], [""]
    for separator in SEPARATORS:
        title_width = 0
        reader = csv.reader(top, delimiter=separator, skipinitialspace=True)
        for row, cells in enumerate(reader, 1):
            if row == 1 and len(cells) > MAX_COLUMNS:
                raise DataError(f"{path}: past the limit of {MAX_COLUMNS:,} columns. Keep fewer.")
            # Rows above the header are a title only while they are narrower than the table.
            if keys & set(map(name_key, cells)) and title_width < max(_filled(cells), 2):
                used = separator if len(cells) > 1 else _NO_SEPARATOR
                found.append(_Header([cell.strip() for cell in cells], used, row, reader.line_num))
                break
            if _filled(cells) > _filled(widest) and title_width < 2:
                widest = cells
            title_width = max(title_width, _filled(cells))
    if not found:
        raise DataError(f"{path}: {no_text_column(anchors[0], widest)}")
    return min(found, key=lambda header: (header.line, -len(header.names)))


def no_text_column(wanted: str, found: Sequence[str]) -> str:
    """The message for a table or a row in which the text cannot be found."""
    return (
        f'no column "{wanted}". Found: {listed(found)}. '
        "Name the one that holds the text with --text-column."
    )


def _filled(cells: Sequence[str]) -> int:
    return sum(1 for cell in cells if cell.strip())


def _name_cells(cells: list[str], header: list[str]) -> dict[str, Cell]:
    check_utf8("".join(cells))
    if any(header[len(cells) :]) or _filled(cells[len(header) :]):
        raise DataError(
            f"the header has {len(header)} columns, but this row ({cells[0][:20]!r}...) has "
            f"{len(cells)}. {_QUOTING}"
        )
    for column, (name, cell) in enumerate(zip(header, cells, strict=False), 1):
        row_number = column == 1 and cell.isdigit()  # pandas writes its index with no name
        if not name and cell.strip() and not row_number:
            raise DataError(f"column {column} holds a value but has no name. Name it or delete it.")
    return {name: Cell(unguarded(cell)) for name, cell in zip(header, cells, strict=False) if name}
