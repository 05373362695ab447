"""Long tables, with a row for each (text, field, value), as a row for each text."""

import unicodedata
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field

from genie.data.labels import read_labels
from genie.data.names import column_key
from genie.data.parts import Parts
from genie.data.readers.lines import RawRow
from genie.errors import DataError
from genie.rows import Label, fingerprint, label_text

FIELD, VALUE = "field", "value"


@dataclass
class _Group:
    """first: the row that first names it. content: see `_content`."""

    first: RawRow
    content: str
    fields: dict[str, list[Label]] = field(default_factory=dict)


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
    """One row for each id, or else for each text or file. A repeated field is a list."""
    documents: dict[tuple[str | None, str], _Group] = {}
    spellings: dict[str, str] = {}
    lists, has_others = set(), False
    for raw in raws:
        try:
            parts = Parts(raw, text_column)
            row_id, content = parts.row_id(), _content(parts)
            key = row_id, "" if row_id else content
            document = documents.setdefault(key, _Group(raw, content))
            if content not in ("", document.content):
                raise DataError(
                    f"the same id as {document.first.origin}, but another text. Change one."
                )
            names, _ = read_labels(parts.take(FIELD))
            labels, is_list = read_labels(parts.take(VALUE))
            if len(names) > 1 or (labels and not names):
                raise DataError(f'a value needs one name under "{FIELD}". Add it.')
        except DataError as error:
            raise DataError(f"{raw.origin}: {error}") from None
        has_others = has_others or bool(parts.rest)
        for name in map(label_text, names):
            name = spellings.setdefault(column_key(unicodedata.normalize("NFKC", name)), name)
            document.fields.setdefault(name, []).extend(labels)
            if is_list or len(document.fields[name]) > 1:
                lists.add(name)
    # Beside other columns, and with no document twice, "field" and "value" are two fields.
    if has_others and len(documents) == len(raws):
        return raws
    return [_nested(document, lists) for document in documents.values()]


def _content(parts: Parts) -> str:
    """What tells a document from others: its file or its words. A row may give only the id."""
    return parts.path or (fingerprint(parts.own_text) if parts.own_text.strip() else "")


def _nested(document: _Group, lists: set[str]) -> RawRow:
    cells = document.first.values.items()
    rest = {key: cell for key, cell in cells if column_key(key) not in (FIELD, VALUE)}
    labels = {k: v if k in lists else next(iter(v), None) for k, v in document.fields.items()}
    return document.first._replace(values={**rest, "fields": labels})
