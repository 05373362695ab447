"""Rows that name a file in place of a text."""

import os
import unicodedata
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from genie.data.names import FILE_COLUMNS, find_name
from genie.documents.reading import SUFFIXES, file_hash, read_document
from genie.errors import DataError
from genie.schema import name_key

_LONGEST_PATH = 4096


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
    """The file in `folder`. One whose hash will be checked may also be in the current folder."""
    path = find_file(name, folder) or (find_file(name, Path()) if sha256 else None)
    if path is None:
        raise DataError(
            f"{str(folder / name)[:200]}: no such file. Give its path from the data set's folder, "
            "or name a column of texts with --text-column."
        )
    return path


def read_unchanged(path: Path, sha256: str | None) -> str:
    """The file's text, unless the row was written for other content."""
    text = read_document(path).text
    if sha256 and file_hash(path) != sha256.lower():
        raise DataError(
            f"{path} has changed since this row was written. Extract it again, or put its text "
            'in the row as "text".'
        )
    return text
