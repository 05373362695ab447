"""Column and field names, which people type in any letter case."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import lru_cache

from genie.rows import Label, Row
from genie.schema import name_key

FILE_COLUMNS = ("path", "file path", "filepath", "file", "file name", "filename")

column_key = lru_cache(maxsize=20_000)(name_key)  # every row of a table asks for the same ones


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


def respell(rows: Sequence[Row], names: Iterable[str]) -> list[Row]:
    """The rows with each field spelt as in `names`: a column "Total" labels the field "total"."""
    names = list(names)
    used = {name for row in rows for name in row.fields}
    spellings = {name: find_name(name, names) or name for name in used}

    def respelt(row: Row) -> Row:
        fields: dict[str, tuple[Label, ...]] = {}
        for name, labels in row.fields.items():
            taken = spellings[name] in row.fields or spellings[name] in fields
            fields[name if taken else spellings[name]] = labels
        lists = (name if name in fields else spellings.get(name, name) for name in row.lists)
        return replace(row, fields=fields, lists=frozenset(lists))

    return [respelt(row) for row in rows]
