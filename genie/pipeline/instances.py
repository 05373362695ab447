"""Fill a Pydantic model from a result. What does not fit is an error, and never a guess."""

import datetime
import re
from calendar import monthrange
from collections.abc import Mapping, Sequence
from typing import Any, TypeVar

import pydantic

from genie.annotations import Wanted, wanted_by
from genie.errors import AmbiguousValueError, DataError
from genie.result import Evidence, Result

Instance = TypeVar("Instance", bound=pydantic.BaseModel)

# Pydantic would read other digits as seconds since 1970.
_WHOLE = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d\d:\d\d(:\d\d)?"}


def to_instance(result: Result, model: type[Instance]) -> Instance:
    """An instance of the model whose fields were read. An absent field takes its default."""
    values = _values(result.evidence, model, result.reference_date)
    try:
        return model.model_validate(values, strict=False, by_alias=False, by_name=True)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = f'field "{".".join(map(str, first["loc"]))}"' if first["loc"] else model.__name__
        if first["input"] is None:
            raise DataError(
                f"{where} is not in the text. Make it optional, or give it a default."
            ) from error
        raise DataError(f"{where}: {first['input']!r} was found, but: {first['msg']}.") from error


def _values(
    evidence: Mapping[str, Sequence[Any]], model: Any, today: datetime.date | None
) -> dict[str, object]:
    values: dict[str, object] = {}
    for name, wanted in wanted_by(model).items():
        if name not in evidence:
            raise DataError(f'the result has no field "{name}". Read with {model.__name__} first.')
        found = [
            _values({n: [cell] if cell else [] for n, cell in one.items()}, wanted.model, today)
            if wanted.model
            else _value(name, wanted, one, today)
            for one in evidence[name]
        ]
        if len(found) > 1 and not wanted.many:
            raise DataError(f'field "{name}" has {len(found)} values. Declare it as a list.')
        if found or model.model_fields[name].is_required():
            values[name] = found if wanted.many else next(iter(found), None)
    return values


def _nearest(month: int, day: int, today: datetime.date) -> datetime.date:
    years = range(max(today.year - 4, 1), min(today.year + 5, datetime.MAXYEAR))
    days = (datetime.date(y, month, day) for y in years if day <= monthrange(y, month)[1])
    return min(days, key=lambda one: abs(one - today))


def _value(name: str, wanted: Wanted, evidence: Evidence, today: datetime.date | None) -> object:
    value = evidence.value
    if value is None or (evidence.method == "ambiguous" and wanted.type != "auto"):
        raise AmbiguousValueError(name, evidence.text or "", evidence.readings)
    if today and wanted.type == "date" and (yearless := re.fullmatch(r"--(\d\d)-(\d\d)", value)):
        return _nearest(int(yearless[1]), int(yearless[2]), today)
    if wanted.type in _WHOLE and not re.fullmatch(_WHOLE[wanted.type], value):
        raise DataError(
            f'field "{name}": the text has "{evidence.text or value}", which is not a whole '
            f"{wanted.type}. Declare it as str, or give a reference_date if it lacks a year."
        )
    return wanted.choices.get(value, value)
