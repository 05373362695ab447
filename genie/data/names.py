"""The names of columns, fields and files, as people type them."""

import os
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from functools import lru_cache
from pathlib import Path
from typing import Any

from genie.documents.reading import SUFFIXES, file_hash
from genie.errors import DataError
from genie.rows import RecordLabel, Row
from genie.schema import Field, name_key

FILE_COLUMNS = ("path", "file path", "filepath", "file", "file name", "filename")

column_key = lru_cache(maxsize=20_000)(name_key)  # every row of a table asks for the same ones
_LONGEST_PATH = 4096


def find_name(wanted: str, names: Iterable[str]) -> str | None:
    """`wanted` as it is spelt among `names`, if it is there."""
    if isinstance(names, dict) and wanted in names:
        return wanted
    key = column_key(wanted)
    alike = [name for name in names if column_key(name) == key]
    return wanted if wanted in alike else next(iter(alike), None)


def listed(names: Iterable[str]) -> str:
    """Names for a message, which stays short however many there are."""
    quoted = [f'"{name[:40]}"' for name in names]
    more = f" and {len(quoted) - 12} more" if len(quoted) > 12 else ""
    return ", ".join(quoted[:12]) + more or "none"


def respell(rows: Sequence[Row], wanted: Iterable[str | Field]) -> list[Row]:
    """The rows with each field spelt as it is wanted: a column "Total" labels the field "total".

    A `Field` also gives the spelling of its records' cells.
    """
    columns = {
        one.name if isinstance(one, Field) else one: [
            c.name for c in getattr(one, "fields", ()) or ()
        ]
        for one in wanted
    }

    def respelt(row: Row) -> Row:
        names = _spellings((*row.fields, *row.records), tuple(columns))
        records = {
            names[name]: tuple(_respelt(record, columns.get(names[name], ())) for record in own)
            for name, own in row.records.items()
        }
        return replace(
            row,
            fields={names[name]: labels for name, labels in row.fields.items()},
            records=records,
            lists=frozenset(names.get(name, name) for name in row.lists),
            implied=frozenset(names.get(name, name) for name in row.implied),
        )

    return [respelt(row) for row in rows]


def _respelt(record: RecordLabel, wanted: Sequence[str]) -> RecordLabel:
    return dict(
        zip(_spellings(tuple(record), tuple(wanted)).values(), record.values(), strict=True)
    )


@lru_cache(maxsize=256)
def _spellings(names: tuple[str, ...], wanted: tuple[str, ...]) -> Mapping[str, str]:
    """No two names get the same one."""
    spellings, taken = {}, set(names)
    for name in names:
        spelling = find_name(name, wanted) or name
        spellings[name] = name if spelling in taken else spelling
        taken.add(spelling)
    return spellings


def is_file_name(value: object) -> bool:
    """Whether a cell could be the name of a document."""
    if not isinstance(value, str) or len(value) > _LONGEST_PATH:
        return isinstance(value, os.PathLike)
    return value.strip().lower().endswith(tuple(SUFFIXES)) and "\n" not in value.strip()


def file_column(values: Mapping[str, Any]) -> str | None:
    """The key that names the file of a row with no text: a usual one, or the only one to."""
    if usual := next(filter(None, (find_name(name, values) for name in FILE_COLUMNS)), None):
        return usual
    keys = [key for key, value in values.items() if is_file_name(value) and name_key(key) != "id"]
    return keys[0] if len(keys) == 1 else None


def find_file(name: str, folder: Path) -> Path | None:
    """The file that a table names, though it was typed on Windows or copied from a Mac."""
    slashed = name.replace("\\", "/")
    spellings = (name, *(unicodedata.normalize(form, slashed) for form in ("NFC", "NFD")))
    # Path.is_file raises on a name that is too long.
    return next(filter(os.path.isfile, (folder / spelling for spelling in spellings)), None)


def named_file(name: str, sha256: str | None, folder: Path) -> Path:
    """The file in `folder`. With a hash it must be unchanged, and may be in the current folder."""
    path = find_file(name, folder) or (find_file(name, Path()) if sha256 else None)
    if path is None:
        raise DataError(
            f"{str(folder / name)[:200]}: no such file. Give its path from the data set's folder, "
            "or name a column of texts with --text-column."
        )
    if sha256 and file_hash(path) != sha256.lower():
        raise DataError(
            f"{path} has changed since this row was written. Extract it again, or put its text "
            'in the row as "text".'
        )
    return path
