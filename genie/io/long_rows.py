"""Long tables, with a row for each (text, field, value), as a row for each text."""

import hashlib
from collections.abc import Iterable, Iterator
from contextlib import suppress
from typing import Any

from genie.errors import DataError
from genie.io.labels import read_labels
from genie.io.lines import Record
from genie.io.records import Parts
from genie.rows import Label, label_text
from genie.schema import name_key

FIELD, VALUE = "field", "value"


def is_long(record: Record) -> bool:
    keys = set(map(name_key, record.values))
    return {FIELD, VALUE} <= keys and "fields" not in keys


def first_of_each(records: Iterable[Record], text_column: str) -> Iterator[Record]:
    """The records, with each document of a long table once. Only a hash of each is kept."""
    seen = set()
    for record in records:
        if is_long(record):
            with suppress(DataError):  # the row's reader says what is wrong with it
                identity = repr(_identity(Parts(record, text_column))).encode()
                if (key := hashlib.blake2b(identity, digest_size=12).digest()) in seen:
                    continue
                seen.add(key)
        yield record


def gathered(records: list[Record], text_column: str) -> list[Record]:
    """One record for each id, or else for each text or file. A repeated field is a list."""
    documents: dict[Any, tuple[Record, Parts, dict[str, list[Label]]]] = {}
    spellings: dict[str, str] = {}
    lists = set()
    entries = [(record, Parts(record, text_column)) for record in records if not record.problem]
    if len(entries) < len(records) or _is_wide([parts for _, parts in entries]):
        return records
    for record, parts in entries:
        try:
            _, first, fields = documents.setdefault(_identity(parts), (record, parts, {}))
            if (parts.text or parts.path) and (parts.text, parts.path) != (first.text, first.path):
                raise DataError(f"the same id as {first.origin}, but another text. Change one.")
            names, _ = read_labels(parts.take(FIELD))
            labels, is_list = read_labels(parts.take(VALUE))
            if len(names) > 1 or (labels and not names):
                raise DataError(f'a value needs one name under "{FIELD}". Add it.')
        except DataError as error:
            raise DataError(f"{record.origin}: {error}") from None
        for name in map(label_text, names):
            name = spellings.setdefault(name_key(name), name)
            fields.setdefault(name, []).extend(labels)
            if is_list or len(fields[name]) > 1:
                lists.add(name)
    return [_nested(record, fields, lists) for record, _, fields in documents.values()]


def _identity(parts: Parts) -> tuple[str | None, str]:
    row_id = parts.row_id()
    return row_id, "" if row_id else repr((parts.text, parts.path))


def _is_wide(rows: list[Parts]) -> bool:
    """Beside other columns, and with no document twice, "field" and "value" are two fields."""
    return len(rows[0].rest) > 2 and len({repr((r.id, r.text, r.path)) for r in rows}) == len(rows)


def _nested(record: Record, fields: dict[str, list[Label]], lists: set[str]) -> Record:
    rest = {key: cell for key, cell in record.values.items() if name_key(key) not in (FIELD, VALUE)}
    labels = {k: v if k in lists else next(iter(v), None) for k, v in fields.items()}
    return record._replace(values={**rest, "fields": labels})
