"""A table's records, from the sheet or the file beside it that is named after their field."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any

from genie.data.names import find_file, find_name
from genie.data.readers.cells import (
    EVIDENCE,
    LINK,
    NUMBER,
    SIDES,
    TO_REVIEW,
    is_remark,
    is_side,
    side,
    side_column,
    side_entry,
    side_file,
)
from genie.data.readers.delimited import read_delimited
from genie.data.readers.labels import read_cell
from genie.data.readers.lines import RawRow, read_lines
from genie.data.readers.parts import Parts
from genie.data.readers.tables import NoHeaderError, filled
from genie.errors import DataError
from genie.rows import label_text

_KEYS = ("id", NUMBER)
_EVIDENCE_SHEET = re.compile(rf"{EVIDENCE}( \d+)?")

_Columns = dict[str, Any]


def joined(
    raws: list[RawRow], path: Path, text_column: str | None, is_workbook: bool, evidence: bool
) -> list[RawRow]:
    """The rows with their records. evidence: also with what a workbook's sheet of it says."""
    if not raws or any(raw.problem for raw in raws):
        return raws
    links = _links(raws)
    evidence = evidence and is_workbook and TO_REVIEW in raws[0].values
    if not links and not evidence:
        return raws
    titles = {name: link["table"] if link else name for name, link in links.items()}
    tables, rated = _sheets(path, titles, evidence) if is_workbook else (_files(path, titles), [])
    documents = _Documents(raws, text_column)
    for name, link in links.items():
        if name in tables:
            _add_records(documents, name, tables[name], many=not link or bool(link["many"]))
        elif link:
            raise DataError(
                f'{path}: the records of "{name}" are in "{titles[name]}", which is missing or has '
                f'no column "id". Put it back, or delete the column "{name}".'
            )
    _add_evidence(documents, rated)
    return [raw._replace(values=own) for raw, own in zip(raws, documents.columns, strict=True)]


def _links(raws: Sequence[RawRow]) -> dict[str, re.Match[str] | None]:
    """The columns that name another table, and the empty ones, for which there may be one."""
    links = {}
    for name in raws[0].values:
        cells = [cell for raw in raws if filled([cell := raw.values.get(name, "")])]
        found = (LINK.fullmatch(cell.strip()) for cell in cells if isinstance(cell, str))
        link = next(filter(None, found), None)
        if link or not (cells or is_remark(name, raws[0].values)):
            links[name] = link
    return links


def _sheets(
    path: Path, titles: Mapping[str, str], evidence: bool
) -> tuple[dict[str, list[RawRow]], list[RawRow]]:
    from genie.data.readers.workbooks import read_sheets

    def is_evidence(title: str) -> bool:
        return evidence and _EVIDENCE_SHEET.fullmatch(title) is not None

    wanted = list(titles.values())
    sheets = read_sheets(path, lambda title: find_name(title, wanted) or is_evidence(title), _KEYS)
    tables = {name: sheets[own] for name, t in titles.items() if (own := find_name(t, sheets))}
    return tables, [raw for title, rows in sheets.items() if is_evidence(title) for raw in rows]


def _files(path: Path, titles: Mapping[str, str]) -> dict[str, list[RawRow]]:
    """A table saved under a new name goes with a file of that name, or else with its old one."""
    tables = {}
    for name, title in titles.items():
        names = [side_file(path, name).name, *[Path(title).name] * (title != name)]
        file = next(filter(None, (find_file(own, path.parent) for own in names)), None)
        if file and any(map(str.strip, read_lines(file))):
            with suppress(NoHeaderError):
                tables[name] = list(read_delimited(file, _KEYS))
    return tables


class _Documents:
    """The main table's rows, by their number and their id."""

    def __init__(self, raws: Sequence[RawRow], text_column: str | None) -> None:
        self.raws, self.columns = raws, [dict(raw.values) for raw in raws]
        self._places: dict[tuple[str, str | None], list[int]] = defaultdict(list)
        for place, raw in enumerate(raws):
            with suppress(DataError):  # the row's reader says what is wrong with it
                self._places["id", Parts(raw, text_column).row_id()].append(place)
                self._places[NUMBER, _text(raw.values.get(NUMBER))].append(place)

    def owner(self, raw: RawRow) -> tuple[int, _Columns]:
        """The place of the document that a side table's row names, and the row's other cells."""
        if raw.problem:
            raise DataError(raw.problem)
        cells = dict(raw.values)
        row_id, number = (_text(cells.pop(find_name(key, cells) or "", None)) for key in _KEYS)
        key = (NUMBER, number) if number else ("id", row_id)
        if key[1] is None:
            raise DataError("no id. Add that of its document, or delete a row of totals.")
        places = self._places.get(key, [])
        if not places:
            raise DataError(f'no document has the {key[0]} "{key[1]}". Correct or delete the row.')
        if len(places) > 1:
            raise DataError(f'several documents have the {key[0]} "{key[1]}". Give each its own.')
        return places[0], cells


def _add_records(documents: _Documents, name: str, table: Iterable[RawRow], many: bool) -> None:
    records: dict[int, list[_Columns]] = defaultdict(list)
    entries: dict[int, list[_Columns]] = defaultdict(list)
    for raw in table:
        try:
            place, cells = documents.owner(raw)
            cells = {key.removeprefix(f"{name}."): cell for key, cell in cells.items()}
            record = {key: cell for key, cell in cells.items() if not is_side(key, cells)}
            entry = {
                key: side_entry(_text(cell), {own: side(cells, key, own) for own in SIDES})
                for key, cell in record.items()
            }
        except DataError as error:
            raise DataError(f"{raw.origin}: {error}") from None
        records[place].append(record)
        entries[place] += [entry] * (len(record) < len(cells))
    for place, (raw, columns) in enumerate(zip(documents.raws, documents.columns, strict=True)):
        if filled([columns[name]]) and not LINK.fullmatch(str(columns[name]).strip()):
            raise DataError(f'{raw.origin}: "{name}" has a table of its own. Move the value there.')
        own = records[place]
        columns[name] = own if many or len(own) > 1 else next(iter(own), None)
        if entries[place]:
            columns[side_column(name, EVIDENCE)] = entries[place]
        # It speaks for all the cells, each of which has its own.
        columns.pop(side_column(name, "status"), None)


def _add_evidence(documents: _Documents, table: Iterable[RawRow]) -> None:
    entries: dict[tuple[int, str], dict[str | None, Any]] = defaultdict(dict)
    for raw in table:
        with suppress(DataError):  # scores never depend on it, and a document may have been deleted
            place, cells = documents.owner(raw)
            name, item, column = (_text(cells.get(key)) for key in ("field", "item", "column"))
            entry = side_entry(_text(cells.get("value")), cells)
            if name is None or name not in documents.columns[place]:
                continue
            if entry is None:
                documents.columns[place][side_column(name, "confidence")] = cells.get("confidence")
            else:
                own = entries[place, name]
                own[item] = own.get(item, {}) | {column: entry} if column else entry
    for (place, name), own in entries.items():
        documents.columns[place][side_column(name, EVIDENCE)] = list(own.values())


def _text(cell: object) -> str | None:
    label = read_cell(cell)
    return None if label is None else label_text(label)
