"""Kleister's `expected.tsv` and `out.tsv`: one line of `key=value` pairs for each document."""

import re
from collections.abc import Mapping
from pathlib import Path

from genie.data.readers.lines import check_utf8, read_lines
from genie.errors import DataError
from genie.result import Value

Pairs = dict[str, list[str]]

_RESERVED = re.compile(r"[\s:]")
# An underscore at either end stays, since a label loses the spaces around it.
_INNER_UNDERSCORES = re.compile(r"(?<=[^_])_++(?=[^_])")


def underscored(value: str) -> str:
    """A value as the format spells it."""
    return _RESERVED.sub("_", value.strip())


def pair_key(name: str) -> str:
    """A field's name as the format spells it."""
    return underscored(name).replace("=", "_")


def pairs_line(fields: Mapping[str, Value]) -> str:
    """One document's line, sorted by key. An absent field is left out."""
    return " ".join(
        f"{pair_key(name)}={underscored(item)}"
        for name, value in sorted(fields.items())
        for item in (value if isinstance(value, list) else [value])
        if item and item.strip()
    )


def read_pairs(path: Path, documents: int | None) -> list[Pairs]:
    """Each document's values by key, with underscores read as spaces.

    Only its place ties a line to its document, so the number of lines must be right.
    """
    rows: list[Pairs] = []
    spellings: dict[str, str] = {}
    for number, line in enumerate(read_lines(path), 1):
        try:
            if documents is None or number <= documents:
                rows.append(_parse(line, spellings))
            elif line.strip():
                raise DataError(
                    f"more lines than the {documents:,} documents. Write one line for each."
                )
        except DataError as error:
            raise DataError(f"{path}, line {number}: {error}") from None
    if documents is not None and len(rows) < documents:
        raise DataError(
            f"{path}: {len(rows):,} line{'s' * (len(rows) != 1)} for {documents:,} documents. "
            "Write one line for each, and an empty line for a document with no values."
        )
    return rows


def _parse(line: str, spellings: dict[str, str]) -> Pairs:
    check_utf8(line)
    pairs: Pairs = {}
    for pair in line.lstrip("\ufeff").split():
        key, _, value = pair.partition("=")
        if not key or not value:
            raise DataError(
                f"{pair[:40]!r} is not key=value. Write the spaces in a value as underscores, "
                "and leave out a key that has no value."
            )
        spaced = _INNER_UNDERSCORES.sub(lambda found: " " * len(found[0]), value)
        pairs.setdefault(spellings.setdefault(key.upper(), key), []).append(spaced)
    return pairs
