"""A field's labels, from whatever a file, a data frame or a data set stores them as."""

import datetime
from collections.abc import Mapping
from decimal import Decimal
from typing import Any, NamedTuple

from genie.data.readers.cells import LINK, UNSETTLED, Cell, Unreadable, cell_value
from genie.errors import DataError
from genie.rows import Label, RecordLabel
from genie.schema import MAX_COLUMNS

MAX_DIGITS = 100
MIXED = "a list holds values or objects, not both. Make each item an object."


class Labels(NamedTuple):
    """One field's label in one row: its values, or else its records.

    is_open: a value is there but not known, so the label is not whole.
    """

    values: tuple[Label, ...] = ()
    records: tuple[RecordLabel, ...] = ()
    is_list: bool = False
    is_open: bool = False


def read_labels(value: object) -> tuple[tuple[Label, ...], bool]:
    """The values, and whether they were given as a list. Records are an error."""
    labels = read_field(value)
    if labels.records:
        raise DataError("expected a value or a list of them, but got an object.")
    return labels.values, labels.is_list


def read_field(value: object) -> Labels:
    if _is_unsettled(value):
        return Labels(is_open=True)
    if isinstance(value, str) and (link := LINK.fullmatch(value.strip())):
        raise DataError(
            f'its records are in "{link["table"]}". Give the path of the table that it belongs to.'
        )
    value = _by_record(cell_value(value) if isinstance(value, Cell) else _plain(value))
    items = value if isinstance(value, list | tuple) else [value]
    is_list = items is value
    values = [read_label(item) for item in items if not isinstance(item, Mapping)]
    objects: list[Mapping[Any, Any]] = [item for item in items if isinstance(item, Mapping)]
    if objects and any(label is not None for label in values):
        raise DataError(MIXED)
    records = list(map(_read_record, objects))
    filled = [record for record in records if any(c is not None for c in record.values())]
    # In a list, null is the place of a number that could not be settled.
    is_open = is_list and not objects and any(item is None for item in items)
    for record, cells in zip(records, objects, strict=True):
        # Its only value is not settled, so there is no telling where the record stands.
        is_open |= len(record) < len(cells) and all(cell is None for cell in record.values())
    return Labels(tuple(v for v in values if v is not None), tuple(filled), is_list, is_open)


def _is_unsettled(value: object) -> bool:
    return isinstance(value, str) and UNSETTLED.fullmatch(value.strip()) is not None


def _by_record(value: Any) -> Any:
    """`datasets` may store a list of records as one list for each column."""
    if not isinstance(value, Mapping) or not value:
        return value
    columns: list[Any] = list(map(_plain, value.values()))
    if all(isinstance(own, list) and len(own) == len(columns[0]) for own in columns):
        return [dict(zip(value, cells, strict=True)) for cells in zip(*columns, strict=True)]
    return value


def _read_record(cells: Mapping[Any, Any]) -> RecordLabel:
    if len(cells) > MAX_COLUMNS:
        raise DataError(f"a record is past the limit of {MAX_COLUMNS} fields. Keep fewer.")
    record = {}
    for name, cell in cells.items():
        if not isinstance(name, str) or not name.strip():
            raise DataError(f'a record\'s field needs a name, such as "amount"; got {name!r}.')
        try:
            if not _is_unsettled(cell):
                record[name] = read_cell(cell)
        except DataError as error:
            raise DataError(f'"{name}": {error}') from None
    return record


def read_cell(cell: object) -> Label | None:
    """One cell of a record."""
    return read_label(cell_value(cell) if isinstance(cell, Cell) else cell)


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
                "nested too deep for a label, which is a value, an object of values, or a list of "
                "either. Make the inner one a field of its own."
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
