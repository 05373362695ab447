"""CSV and TSV, as people and spreadsheets save them."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, count, islice
from pathlib import Path

from genie.data.readers.lines import MAX_LINE, RawRow, check_utf8, read_lines
from genie.data.readers.tables import (
    HEADER_WITHIN,
    MAX_COLUMNS,
    TOO_WIDE,
    Header,
    NoHeaderError,
    check_names,
    filled,
    find_header,
    holds_data,
    likely_names,
    name_cells,
    no_text_column,
)
from genie.errors import DataError

SEPARATORS = (",", ";", "\t", "|")
_NO_SEPARATOR = "\x1f"
_QUOTING = (
    'Put a cell that holds a separator, a quote or a line break in "double quotes", '
    "and double the quotes inside it."
)


def read_delimited(path: Path, anchors: Sequence[str]) -> Iterator[RawRow]:
    """Each row that is not blank, numbered as a spreadsheet numbers it.

    anchors: column names, any of which marks the header row; the first is the text's.
    """
    csv.field_size_limit(max(csv.field_size_limit(), MAX_LINE))
    lines = read_lines(path)
    top = list(islice(lines, HEADER_WITHIN))
    if not "".join(top).strip():
        return
    try:
        header, separator = _header_and_separator(top, anchors)
    except DataError as error:
        raise type(error)(f"{path}: {error}") from None
    check_names(header.names, f"{path}, row {header.row}")
    above = csv.reader(top, delimiter=separator, skipinitialspace=True)
    list(islice(above, header.row))  # a cell may hold a line break, so rows are not lines
    # A space after a separator belongs to the text, unless the header is spaced in the same way.
    spaced = f"{separator} " in top[above.line_num - 1]
    separator = separator if len(header.names) > 1 else _NO_SEPARATOR
    body = chain(top[above.line_num :], lines)
    reader = csv.reader(body, delimiter=separator, skipinitialspace=spaced, strict=True)
    for number in count(header.row + 1):
        origin = f"{path}, row {number}"
        try:
            cells = next(reader)
        except StopIteration:
            return
        except csv.Error as error:
            # After a stray quote, no later row's borders can be trusted.
            raise DataError(
                f"{origin}: not valid CSV ({error}), so no later row can be read. {_QUOTING}"
            ) from None
        try:
            if holds_data(cells, header.names):
                _check_row(cells, header.names)
                yield RawRow(origin, name_cells(cells, header.names), untyped=True)
        except DataError as error:
            yield RawRow(origin, {}, str(error))


def _header_and_separator(top: list[str], anchors: Sequence[str]) -> tuple[Header, str]:
    found, likely = [], []
    for separator in SEPARATORS:
        rows: list[list[str]] = []
        for cells in csv.reader(top, delimiter=separator, skipinitialspace=True):
            if not rows and len(cells) > MAX_COLUMNS:
                raise DataError(TOO_WIDE)
            rows.append(cells[:MAX_COLUMNS])  # a long text, cut at a sign that is no separator
        if header := find_header(rows, anchors):
            found.append((header, separator))
        likely.append(likely_names(rows))
    if not found:
        raise NoHeaderError(no_text_column(anchors[0], max(likely, key=len)))
    return min(found, key=lambda pair: (pair[0].doubt, pair[0].row, -len(pair[0].names)))


def _check_row(cells: list[str], names: list[str]) -> None:
    check_utf8("".join(cells))
    if any(names[len(cells) :]) or filled(cells[len(names) :]):
        raise DataError(
            f"the header has {len(names)} columns, but this row ({cells[0][:20]!r}...) has "
            f"{len(cells)}. {_QUOTING}"
        )
