"""A field's labels, from whatever a file, a data frame or a data set stores them as."""

import datetime
from collections.abc import Mapping
from decimal import Decimal

from genie.data.cells import Cell, Unreadable, cell_value
from genie.errors import DataError
from genie.rows import Label

MAX_DIGITS = 100


def read_labels(value: object) -> tuple[tuple[Label, ...], bool]:
    """The values, and whether they were given as a list."""
    value = cell_value(value) if isinstance(value, Cell) else _plain(value)
    items = value if isinstance(value, list | tuple) else [value]
    labels = tuple(label for item in items if (label := read_label(item)) is not None)
    return labels, items is value


def read_label(value: object) -> Label | None:
    """One value, or None for any of the ways to store an empty one."""
    match _plain(value):
        case None:
            return None
        case str() as text:
            return text.strip() or None
        case bool() as truth:
            return "true" if truth else "false"
        case float() as number:
            return _number(Decimal(repr(number)))
        case int() | Decimal() as exact:
            return _number(Decimal(exact))
        case datetime.datetime() as moment if moment.time() == datetime.time.min:
            return moment.date()  # how spreadsheets and data frames store a date
        case datetime.date() | datetime.time() as stored:
            return stored
        case Unreadable(problem):
            raise DataError(problem)
        case Mapping() | list() | tuple():
            raise DataError(
                "a nested value cannot be a label. Use a string or a list of strings, as in "
                '{"text": "...", "fields": {"party": ["A", "B"]}}.'
            )
    raise DataError(f"a {type(value).__name__} cannot be a label. Write it as a string.")


def _number(number: Decimal) -> Decimal | None:
    if number.is_nan():
        return None
    if number.is_infinite() or abs(number.adjusted()) >= MAX_DIGITS:
        raise DataError(f"the number is past the limit of {MAX_DIGITS} digits. Use a string.")
    return number


def _plain(value: object) -> object:
    """Python's own type for a value from NumPy, pandas or torch, without importing them."""
    kind = type(value).__name__
    if kind in ("NAType", "NaTType"):
        return None
    if kind == "datetime64":  # in nanoseconds, it would turn into an integer
        value = value.astype("datetime64[s]")  # type: ignore[attr-defined]
    return value.tolist() if hasattr(value, "tolist") else value
