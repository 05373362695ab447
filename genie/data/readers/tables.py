"""A grid of cells as people lay it out: finding its header, and naming each row's cells."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from genie.data.names import FILE_COLUMNS, is_file_name, listed
from genie.data.readers.cells import Cell, unguarded
from genie.data.readers.json import unique_keys
from genie.data.readers.lines import check_utf8
from genie.errors import DataError
from genie.schema import name_key

HEADER_WITHIN = 20  # lines
MAX_COLUMNS = 16_384  # a spreadsheet's own limit
TOO_WIDE = f"past the limit of {MAX_COLUMNS:,} columns. Keep fewer."


class NoHeaderError(DataError):
    """No row names any of the columns that were sought."""


class Header(NamedTuple):
    """doubt: 0 if it names an anchor, 1 a column of files, 2 if it only stands above a file."""

    doubt: int
    row: int
    names: list[str]


def find_header(top: Sequence[Sequence[Any]], anchors: Sequence[str]) -> Header | None:
    """The likeliest header among a table's first rows."""
    keys = {name_key(anchor) for anchor in anchors}
    found = []
    for row, cells, below in _below_titles(top):
        if len(cells) > MAX_COLUMNS:
            raise DataError(TOO_WIDE)
        names = [unguarded(str(cell)).strip() for cell in cells]
        own = set(map(name_key, names))
        if own & keys:
            found.append(Header(0, row, names))
        elif own.intersection(FILE_COLUMNS):
            found.append(Header(1, row, names))
        elif any(map(is_file_name, below)) and not any(map(is_file_name, names)):
            found.append(Header(2, row, names))
    # Of two, the narrower is a note above the table, such as "File, export.csv".
    return min(found, key=lambda header: (header.doubt, -filled(header.names)), default=None)


def _below_titles(
    top: Sequence[Sequence[Any]],
) -> Iterator[tuple[int, Sequence[Any], Sequence[Any]]]:
    """Each row that could be the header, its number, and the row below it.

    Rows above the header are a title only while they are narrower than the table.
    """
    rows = [(number, cells) for number, cells in enumerate(top, 1) if filled(cells)]
    title_width = 0
    for (number, cells), (_, below) in pairwise([*rows, (0, ())]):
        if title_width < max(filled(cells), 2):
            yield number, cells, below
        title_width = max(title_width, filled(cells))


def likely_names(top: Sequence[Sequence[Any]]) -> list[str]:
    """What to show as the columns of a table whose header was not found."""
    first = next((cells for cells in top if filled(cells) > 1), max(top, key=filled, default=()))
    return [str(cell) for cell in first if filled([cell])]


def no_text_column(wanted: str, found: Sequence[str]) -> str:
    """The message for a table or a row in which the text cannot be found."""
    return (
        f'no column "{wanted}". Found: {listed(found)}. '
        'Name the one that holds the text with --text-column, or call a column of files "file".'
    )


def check_names(names: Sequence[str], origin: str) -> None:
    """Refuse a header under which a column would be lost or misspelt."""
    try:
        if len(names) > MAX_COLUMNS:
            raise DataError(TOO_WIDE)
        check_utf8("".join(names))
        unique_keys([(name, None) for name in names if name])
    except DataError as error:
        raise DataError(f"{origin}: {error}") from None


def filled(cells: Iterable[Any]) -> int:
    return sum(1 for cell in cells if not isinstance(cell, str) or cell.strip())


def holds_data(cells: Sequence[Any], names: list[str]) -> bool:
    """Not a blank row, nor the header again, as in tables joined end to end."""
    again = len(names) > 1 and [str(cell).strip("\ufeff ") for cell in cells] == names
    return bool(filled(cells)) and not again


def name_cells(cells: Sequence[Any], names: Sequence[str]) -> dict[str, Any]:
    """A row's cells by their column's name."""
    values = {}
    for column, (name, cell) in enumerate(zip(names, cells, strict=False), 1):
        if name:
            values[name] = Cell(unguarded(cell)) if isinstance(cell, str) else cell
        # pandas writes its index with no name.
        elif filled([cell]) and not (column == 1 and str(cell).isdigit()):
            raise DataError(f"column {column} holds a value but has no name. Name it or delete it.")
    return values
