"""The row shape: which of a raw row's keys hold the text, the id and the labels."""

import json
import os
from collections.abc import Collection, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from genie.data.evidence import Entry, read_entries, value_of
from genie.data.names import (
    FILE_COLUMNS,
    file_column,
    find_file,
    find_name,
    is_file_name,
    named_file,
)
from genie.data.readers.cells import (
    AMBIGUOUS,
    ERROR,
    EVIDENCE,
    NUMBER,
    Cell,
    Unreadable,
    is_remark,
    side,
)
from genie.data.readers.json import parse_json
from genie.data.readers.labels import Labels, read_field, read_label, read_labels
from genie.data.readers.lines import RawRow
from genie.data.readers.tables import no_text_column
from genie.documents import Document
from genie.documents.reading import MAX_CHARACTERS, read_document
from genie.errors import DataError
from genie.rows import Row, label_text
from genie.schema import MAX_FIELDS, name_key

_OUTPUT_KEYS = (
    ERROR,
    "evidence",
    "absent",
    "needs_review",
    "share_read",
    "unread",
    "checks",
    "schema",
)


class Parts:
    """One raw row, taken apart. Its errors leave it to the caller to name the row.

    path: the name of the file that stands for the text, which is then also the id by default.
    """

    def __init__(self, raw: RawRow, text_column: str | None) -> None:
        if raw.problem:
            raise DataError(raw.problem)
        self.origin, self.remote, self.untyped = raw.origin, raw.remote, raw.untyped
        self.text_column = text_column or "text"
        self.found = list(raw.values)
        self.rest = dict(raw.values)
        self.has_text = find_name(self.text_column, self.rest) is not None
        self.text = self.take(self.text_column)
        self.id = self.take("id")
        self.path: str | None = None
        self.sha256: str | None = None
        self.names_file = False
        if find_name("path", self.rest) and find_name("sha256", self.rest):
            # Output for both texts and files has all three columns.
            path, self.sha256 = self.take("path"), _name(self.take("sha256"))
            if not self.has_text or (_is_empty(self.text) and not _is_empty(path)):
                self._name_file(path)
            return  # its id is as it was written, even if that is none
        if self.has_text and name_key(self.text_column) in FILE_COLUMNS:
            self._name_file(self.text)
        elif self.text_column == "text" and not self.has_text and (key := file_column(self.rest)):
            self._name_file(self.take(key))
        if self.names_file and find_name("id", self.found) is None:
            self.id = self.path

    def _name_file(self, name: object) -> None:
        self.names_file, self.path, self.text = True, _name(name), None

    @property
    def own_text(self) -> str:
        """The text that the row itself holds, if any."""
        return str(self.text) if isinstance(self.text, str) else ""

    def take(self, name: str) -> Any:
        key = find_name(name, self.rest)
        return None if key is None else self.rest.pop(key)

    def file(self, folder: Path) -> Path | None:
        """The file that the row names, as seen from the data set's `folder`."""
        if not self.names_file:
            return None
        if self.remote:
            raise DataError(f"{no_text_column('text', self.found)} Files need a local data set.")
        if self.path is None:
            raise DataError("no file is named. Add its name, or delete a row of totals or units.")
        return named_file(self.path, self.sha256, folder)

    def read(self, folder: Path) -> Document:
        """The row's text, or the file that it names."""
        if path := self.file(folder):
            return read_document(path)
        return Document.plain(self._checked_text(folder))

    def _checked_text(self, folder: Path) -> str:
        if not self.has_text:
            raise DataError(no_text_column(self.text_column, self.found))
        if isinstance(self.text, Unreadable):
            raise DataError(self.text.problem)
        if not isinstance(self.text, str):
            got = "null" if _is_empty(self.text) else f"of type {type(self.text).__name__}"
            raise DataError(f'"{self.text_column}" is {got}. Give the document as a string.')
        if len(self.text) > MAX_CHARACTERS:
            raise DataError(f"past the limit of {MAX_CHARACTERS:,} characters. Split the text.")
        # A text never opens a file, but neither is a file's name taken for its content.
        if not self.remote and is_file_name(self.text) and find_file(self.text.strip(), folder):
            raise DataError(
                f'"{self.text_column}" holds the name of a file, not a text. To read the files, '
                'call the column "file".'
            )
        return str(self.text)

    def row_id(self) -> str | None:
        if isinstance(self.id, Unreadable):
            raise DataError(f'"id": {self.id.problem}')
        try:
            label = read_label(self.id)
        except DataError:
            raise DataError('"id" must be a string or a number.') from None
        return None if label is None else label_text(label)


def _is_empty(value: object) -> bool:
    try:
        return read_label(value) is None
    except DataError:
        return False


def _name(value: object) -> str | None:
    if isinstance(value, Unreadable):
        raise DataError(value.problem)
    if isinstance(value, os.PathLike):
        return os.fspath(value)
    return None if _is_empty(value) else str(value).strip()


def labelled_row(raw: RawRow, text_column: str | None, folder: Path) -> Row:
    """A row to train on or to score against."""
    parts = Parts(raw, text_column)
    values, extra = _split_fields(parts)
    if _is_empty(parts.text) and not parts.path and (key := find_name(ERROR, values)):
        extra[ERROR] = values.pop(key)
    error = _name(extra.pop(ERROR, None) or None)
    fields = _read_fields({**values, **raw.implied})
    # A row on which extraction failed may have no text, and labels nothing.
    if error and not _has_values(fields):
        return _row(parts, {}, extra, error=error)
    document = parts.read(folder)
    if isinstance(parts.text, Cell) and not document.text.strip() and _has_values(fields):
        raise DataError("labels with no text. Add the text, or delete a row of totals or units.")
    settled = {name: _settled(name, labels, extra) for name, labels in fields.items()}
    row = _row(parts, {n: own for n, own in settled.items() if not own.is_open}, extra, error)
    source = document if parts.names_file else None
    return replace(row, text=document.text, source=source, implied=frozenset(raw.implied))


def predicted_row(raw: RawRow, text_column: str | None, names: Collection[str]) -> Row:
    """A row of predictions for the fields `names`. It needs no text."""
    parts = Parts(raw, text_column)
    is_nested = find_name("fields", parts.rest) is not None
    values, extra = _split_fields(parts)
    is_output_table = any(is_remark(key, parts.rest) for key in extra)
    for key in (ERROR,) if is_nested else _OUTPUT_KEYS:
        if (own := find_name(key, values)) and find_name(key, names) is None:
            extra[key] = values.pop(own)
    error = _name(extra.pop(ERROR, None) or None)
    fields = _read_fields({} if error and not is_output_table else values)
    # Only a person can have put values into a table's failed row.
    if error and not _has_values(fields):
        return _row(parts, {}, extra, error)
    return _row(parts, fields, extra)


def _row(
    parts: Parts, fields: Mapping[str, Labels], extra: dict[str, Any], error: str | None = None
) -> Row:
    values = {name: own.values for name, own in fields.items() if not own.records}
    records = {name: own.records for name, own in fields.items() if own.records}
    lists = frozenset(name for name, own in fields.items() if own.is_list)
    keys = parts.row_id(), lists, parts.origin, extra, error, records
    return Row(parts.own_text, values, *keys, untyped=parts.untyped)


def _has_values(fields: Mapping[str, Labels]) -> bool:
    return any(own.values or own.records for own in fields.values())


def _split_fields(parts: Parts) -> tuple[dict[str, Any], dict[str, Any]]:
    """A row's labels and its other keys."""
    if find_name("fields", parts.rest) is None:
        return _split_columns(parts)
    values = parts.take("fields")
    try:
        values = parse_json(values) if isinstance(values, Cell) and values.strip() else values
    except json.JSONDecodeError:
        values = str(values)
    if values is None or (isinstance(values, str) and not values.strip()):
        values = {}
    if not isinstance(values, Mapping):
        raise DataError('"fields" must map each name to its value, as in {"total": "9.00"}.')
    return dict(values), parts.rest


def _split_columns(parts: Parts) -> tuple[dict[str, Any], dict[str, Any]]:
    """In a flat row every key is a label, but for the columns that output puts beside them."""
    extra = {key: cell for key, cell in parts.rest.items() if is_remark(key, parts.rest)}
    values = {key: cell for key, cell in parts.rest.items() if key not in extra}
    # Elsewhere "error" may be a field, as in a log.
    for name in (ERROR, NUMBER) if extra or parts.sha256 else ():
        if (key := find_name(name, values)) and not find_name(f"{name}.confidence", extra):
            extra[name] = values.pop(key)
    return values, extra


def _read_fields(values: Mapping[Any, Any]) -> dict[str, Labels]:
    if len(values) > MAX_FIELDS:
        raise DataError(f"{len(values):,} fields is past the limit of {MAX_FIELDS:,}. Keep fewer.")
    fields = {}
    for name, value in values.items():
        if not isinstance(name, str) or not name.strip():
            raise DataError(f'a field needs a name, such as "total"; got {name!r}.')
        try:
            fields[name] = read_field(value)
        except DataError as error:
            raise DataError(f'field "{name}": {error}') from None
    return fields


def _settled(name: str, labels: Labels, extra: Mapping[str, Any]) -> Labels:
    """The gap that Genie left for a number that it could not settle does not mean "absent".

    Until someone fills it in, the field is not labelled; in records, that column's empty cells.
    """
    stored = extra.get(EVIDENCE)
    written = stored.get(name) if isinstance(stored, Mapping) else side(extra, name, EVIDENCE)
    entries = read_entries(written)
    gaps = {column for entry in entries for column in _gaps(entry)}
    if any(isinstance(entry, dict) for entry in entries):
        # Rows may have been added or moved, so no cell is matched with its evidence by place.
        records = tuple(
            {key: cell for key, cell in record.items() if cell is not None or key not in gaps}
            for record in labels.records
        )
        blank = any(not any(value_of(entry).values()) for entry in entries)  # type: ignore[union-attr]
        is_open = blank and len(records) < len(entries)
        return labels._replace(records=records, is_open=labels.is_open or is_open)
    expected = len(entries) if gaps else 0
    if _name(side(extra, name, "status")) == AMBIGUOUS and not labels.records:
        expected = max(len(read_labels(side(extra, name, "quote"))[0]), 1)
    return labels._replace(is_open=labels.is_open or len(labels.values) < expected)


def _gaps(entry: Entry) -> list[str]:
    cells = entry.items() if isinstance(entry, dict) else [("", entry)]
    return [key for key, cell in cells if cell and cell.value is None and cell.method == AMBIGUOUS]
