"""Fields as people type them: `due date`, `total:amount`, `party[]`, `items[].price:amount`."""

import re
from collections.abc import Iterable

from genie.schema import TYPES, Field, as_fields


def parse_fields(typed: Iterable[str]) -> tuple[Field, ...]:
    """The columns that name one list of records make one field, in the place of the first."""
    order: list[Field | str] = []
    records: dict[str, list[Field]] = {}
    for one in typed:
        name, is_column, column = (part.strip() for part in one.partition("[]."))
        if not is_column:
            order.append(_field(name))
            continue
        if name not in records:
            order.append(name)
        records.setdefault(name, []).append(_field(column, is_list="[]." in column))
    return as_fields(
        Field(one, many=True, fields=records[one]) if isinstance(one, str) else one for one in order
    )


def _field(typed: str, is_list: bool = False) -> Field:
    """A colon that no single word follows is part of the name."""
    whole, kind = typed.removesuffix("[]"), "auto"
    name, _, after = whole.rpartition(":")
    if name and (after.strip().lower() in TYPES or re.fullmatch("[A-Za-z]+", after)):
        name, kind = name.strip(), after.strip().lower()
    else:
        name = whole
    many = is_list or typed.endswith("[]") or name.endswith("[]")
    return Field(name.removesuffix("[]").strip(), kind, many)
