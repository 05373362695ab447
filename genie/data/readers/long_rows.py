"""Long tables, with a row for each (text, field, value), as a row for each text."""

import unicodedata
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Any

from genie.data.names import column_key
from genie.data.readers.labels import read_field, read_labels
from genie.data.readers.lines import RawRow
from genie.data.readers.parts import Parts
from genie.errors import DataError
from genie.rows import Row, fingerprint, label_text

FIELD, VALUE = "field", "value"


@dataclass
class _Group:
    """The rows of one document. first: the row that first names it. content: see `_content`."""

    first: RawRow
    content: str
    fields: dict[str, list[Any]] = field(default_factory=dict)


def is_long(raw: RawRow) -> bool:
    keys = set(map(column_key, raw.values))
    return {FIELD, VALUE} <= keys and "fields" not in keys


def first_of_each(raws: Iterable[RawRow], text_column: str) -> Iterator[RawRow]:
    """The rows, with each document of a long table once. Only a hash of each is kept."""
    seen = set()
    for raw in raws:
        if is_long(raw):
            with suppress(DataError):  # the row's reader says what is wrong with it
                parts = Parts(raw, text_column)
                row_id, content = parts.row_id(), _content(parts)
                if (row_id, content) in seen and (row_id or content):
                    continue
                seen |= {(row_id, content), (row_id, "")}
        yield raw


def gathered(raws: list[RawRow], text_column: str) -> list[RawRow]:
    """One row for each id, or else for each text or file. A field with two values is a list."""
    groups: dict[tuple[str | None, str], _Group] = {}
    spellings: dict[str, str] = {}
    lists, has_others, marks_absence = set(), False, False
    for raw in raws:
        try:
            parts = Parts(raw, text_column)
            row_id, content = parts.row_id(), _content(parts)
            group = groups.setdefault((row_id, "" if row_id else content), _Group(raw, content))
            if content not in ("", group.content):
                raise DataError(
                    f"the same id as {group.first.origin}, but another text. Change one."
                )
            names, _ = read_labels(parts.take(FIELD))
            labels = read_field(parts.take(VALUE))
            items = [*labels.values, *labels.records, *[None] * labels.is_open]
            if len(names) > 1 or (items and not names):
                raise DataError(f'a value needs one name under "{FIELD}". Add it.')
        except DataError as error:
            raise DataError(f"{raw.origin}: {error}") from None
        has_others = has_others or bool(parts.rest)
        for name in map(label_text, names):
            name = spellings.setdefault(column_key(unicodedata.normalize("NFKC", name)), name)
            group.fields.setdefault(name, []).extend(items)
            lists.update([name] * labels.is_list)
            marks_absence = marks_absence or not items
    documents = list(groups.values())
    if len(documents) == len(raws):
        # Beside other columns, and with no document twice, "field" and "value" are two fields.
        if has_others and all(len(own) < 2 for own in _names_by_content(documents).values()):
            return raws
        documents = _by_content(documents)
    # A row that is only repeated, as in a data set that has one text twice, makes no list.
    lists |= {n for one in documents for n, own in one.fields.items() if own[1:] != own[:-1]}
    named = _names_by_content(documents)
    implied = [] if marks_absence else spellings.values()
    return [
        _nested(one, lists, [n for n in implied if n not in named.get(one.content, one.fields)])
        for one in documents
    ]


def absence_note(rows: Sequence[Row]) -> str | None:
    """What to tell the user, if `read_rows` took any field for absent."""
    count = sum(len(row.implied) for row in rows)
    note = (
        f"no long row marks a field as absent, so one with no row counts as absent ({count:,} "
        f"times in {len(rows):,} texts). If some values are not labelled, add --partly-labelled."
    )
    return note if count else None


def _content(parts: Parts) -> str:
    """What tells a document from others: its file or its words. A row may give only the id."""
    return parts.path or (fingerprint(parts.own_text) if parts.own_text.strip() else "")


def _names_by_content(groups: Iterable[_Group]) -> dict[str, set[str]]:
    names: dict[str, set[str]] = {}
    for group in groups:
        if group.content:
            names.setdefault(group.content, set()).update(group.fields)
    return names


def _by_content(groups: Iterable[_Group]) -> list[_Group]:
    """Ids that never repeat number the rows, so those that share a text are one document."""
    merged: dict[object, _Group] = {}
    for group in groups:
        if (first := merged.setdefault(group.content or id(group), group)) is not group:
            for name, items in group.fields.items():
                first.fields.setdefault(name, []).extend(items)
    return list(merged.values())


def _nested(group: _Group, lists: set[str], implied: Iterable[str]) -> RawRow:
    def label(name: str) -> Any:
        items = group.fields.get(name, [])
        return items if name in lists or None in items else next(iter(items), None)

    cells = group.first.values.items()
    rest = {key: cell for key, cell in cells if column_key(key) not in (FIELD, VALUE)}
    values = {**rest, "fields": {name: label(name) for name in group.fields}}
    return group.first._replace(values=values, implied={name: label(name) for name in implied})
