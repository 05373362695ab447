"""Fill a Pydantic model from a result. What does not fit is an error, and never a guess."""

import re
from typing import TypeVar

import pydantic

from genie.annotations import Wanted, wanted_by
from genie.errors import AmbiguousValueError, DataError
from genie.result import Evidence, Result

Instance = TypeVar("Instance", bound=pydantic.BaseModel)

# Pydantic would read other digits as seconds since 1970.
_WHOLE = {"date": r"\d{4}-\d\d-\d\d", "time": r"\d\d:\d\d(:\d\d)?"}


def to_instance(result: Result, model: type[Instance]) -> Instance:
    """An instance of the model whose fields were read. An absent field takes its default."""
    values = {}
    for name, wanted in wanted_by(model).items():
        if name not in result.evidence:
            raise DataError(f'the result has no field "{name}". Read with {model.__name__} first.')
        found = [_value(name, wanted, evidence) for evidence in result.evidence[name]]
        if len(found) > 1 and not wanted.many:
            raise DataError(f'field "{name}" has {len(found)} values. Declare it as a list.')
        if found or model.model_fields[name].is_required():
            values[name] = found if wanted.many else next(iter(found), None)
    try:
        return model.model_validate(values, strict=False, by_alias=False, by_name=True)
    except pydantic.ValidationError as error:
        first = error.errors()[0]
        where = f'field "{first["loc"][0]}"' if first["loc"] else model.__name__
        if first["input"] is None:
            raise DataError(
                f"{where} is not in the text. Make it optional, or give it a default."
            ) from error
        raise DataError(f"{where}: {first['input']!r} was found, but: {first['msg']}.") from error


def _value(name: str, wanted: Wanted, evidence: Evidence) -> object:
    value = evidence.value
    if value is None or (evidence.method == "ambiguous" and wanted.type != "auto"):
        raise AmbiguousValueError(name, evidence.text or "", evidence.readings)
    if wanted.type in _WHOLE and not re.fullmatch(_WHOLE[wanted.type], value):
        raise DataError(
            f'field "{name}": the text has "{evidence.text or value}", which is not a whole '
            f"{wanted.type}. Declare the field as str, or give a reference_date if it is relative."
        )
    return wanted.choices.get(value, value)
