"""The row shape: which of a record's keys hold the text, the id and the labels."""

import json
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from genie.errors import DataError
from genie.io.cells import Cell
from genie.io.jsonl import parse_json
from genie.io.labels import read_label, read_labels
from genie.io.lines import Record
from genie.io.names import find_name
from genie.io.tables import no_text_column
from genie.rows import Label, Row, label_text
from genie.schema import MAX_FIELDS
from genie.text.documents import MAX_CHARACTERS, file_hash, read_document


class Parts:
    """One record, taken apart. Its errors leave it to the caller to name the row."""

    def __init__(self, record: Record, text_column: str | None) -> None:
        if record.problem:
            raise DataError(record.problem)
        self.origin = record.origin
        self.text_column = text_column or "text"
        self.rest = dict(record.values)
        self.has_text = find_name(self.text_column, self.rest) is not None
        self.text = self.take(self.text_column)
        self.id = self.take("id")
        self.names_file = not self.has_text and {"path", "sha256"} <= self.rest.keys()
        self.path = self.take("path") if self.names_file else None
        self.sha256 = self.take("sha256") if self.names_file else None
        self.found = list(record.values)

    def take(self, name: str) -> Any:
        key = find_name(name, self.rest)
        return None if key is None else self.rest.pop(key)

    def document(self, folder: Path) -> str:
        """The row's text. A file that it names is sought from `folder`, then from here."""
        if self.names_file:
            return _named_file(str(self.path), str(self.sha256), folder)
        if not self.has_text:
            raise DataError(no_text_column(self.text_column, self.found))
        if not isinstance(self.text, str):
            got = "null" if self.text is None else f"of type {type(self.text).__name__}"
            raise DataError(f'"{self.text_column}" is {got}. Give the document as a string.')
        if len(self.text) > MAX_CHARACTERS:
            raise DataError(f"past the limit of {MAX_CHARACTERS:,} characters. Split the text.")
        return str(self.text)

    def row_id(self) -> str | None:
        try:
            label = read_label(self.id)
        except DataError:
            raise DataError('"id" must be a string or a number.') from None
        return None if label is None else label_text(label)


def labelled_row(record: Record, text_column: str | None, folder: Path) -> Row:
    """A row to train on or to score against."""
    parts = Parts(record, text_column)
    values, extra = _split_fields(parts)
    error = extra.pop("error", None)
    # A row on which extraction failed may have no text, and labels nothing.
    text = "" if error and not values and parts.text is None else parts.document(folder)
    fields, lists = _read_fields(values)
    if isinstance(parts.text, Cell) and not text.strip() and any(fields.values()):
        raise DataError("labels with no text. Add the text, or delete a row of totals or units.")
    evidence = extra.get("evidence")
    for name, entries in evidence.items() if isinstance(evidence, Mapping) else ():
        if name in fields and _still_ambiguous(fields[name], entries):
            del fields[name]
    problem = str(error) if error else None
    return Row(
        text, fields, parts.row_id(), lists.intersection(fields), parts.origin, extra, problem
    )


def predicted_row(record: Record, text_column: str | None, names: Collection[str]) -> Row:
    """A row of predictions for the fields `names`. It needs no text."""
    parts = Parts(record, text_column)
    values, extra = _split_fields(parts)
    for key in ("error", "evidence", "share_read"):
        if key in values and find_name(key, names) is None:
            extra[key] = values.pop(key)
    error = extra.pop("error", None)
    fields, lists = _read_fields({} if error else values)
    text = str(parts.text) if isinstance(parts.text, str) else ""
    problem = str(error) if error else None
    return Row(text, fields, parts.row_id(), lists, parts.origin, extra, problem)


def _split_fields(parts: Parts) -> tuple[dict[str, Any], dict[str, Any]]:
    """A row's labels and its other keys. In a flat row, every other key is a label."""
    if find_name("fields", parts.rest) is None:
        return parts.rest, {}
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


def _read_fields(values: Mapping[Any, Any]) -> tuple[dict[str, tuple[Label, ...]], frozenset[str]]:
    if len(values) > MAX_FIELDS:
        raise DataError(f"{len(values):,} fields is past the limit of {MAX_FIELDS:,}. Keep fewer.")
    fields, lists = {}, set()
    for name, value in values.items():
        if not isinstance(name, str) or not name.strip():
            raise DataError(f'a field needs a name, such as "total"; got {name!r}.')
        try:
            fields[name], is_list = read_labels(value)
        except DataError as error:
            raise DataError(f'field "{name}": {error}') from None
        if is_list:
            lists.add(name)
    return fields, frozenset(lists)


def _still_ambiguous(labels: tuple[Label, ...], evidence: object) -> bool:
    """Whether Genie left out a number that it could not settle, and no one has filled it in.

    Such a label does not mean "not in this text", so the field counts as not labelled.
    """
    entries = [e for e in evidence if isinstance(e, Mapping)] if isinstance(evidence, list) else []
    unsettled = any(e.get("method") == "ambiguous" and e.get("value") is None for e in entries)
    return unsettled and len(labels) < len(entries)


def _named_file(name: str, sha256: str, folder: Path) -> str:
    path = folder / name if (folder / name).is_file() else Path(name)
    text = read_document(path)
    if file_hash(path) != sha256:
        raise DataError(
            f"{path} has changed since this row was written. Extract it again, or put its text "
            'in the row as "text".'
        )
    return text
