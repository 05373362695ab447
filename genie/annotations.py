"""A Pydantic model as a schema: each attribute's annotation says how to ask for it."""

import datetime
from collections.abc import Sequence
from decimal import Decimal
from enum import Enum
from types import NoneType, UnionType
from typing import Annotated, Any, Literal, NamedTuple, Union, get_args, get_origin

from genie.errors import SchemaError

_TYPES = {
    str: "auto",
    bool: "boolean",
    int: "number",
    float: "number",
    Decimal: "amount",
    datetime.date: "date",
    datetime.time: "time",
}
_LISTS = (list, tuple, set, frozenset, Sequence)


class Wanted(NamedTuple):
    """choices: each one's words, and the member or literal they mean. model: a record's."""

    type: str
    many: bool
    choices: dict[str, object]
    description: str | None
    model: Any = None

    def keys(self) -> dict[str, Any]:
        """As a schema file would describe the field."""
        keys = self._asdict() | {"choices": list(self.choices) or None}
        return {"fields": keys.pop("model")} | keys


def is_model(schema: object) -> bool:
    return isinstance(schema, type) and hasattr(schema, "model_fields")


def wanted_by(model: Any, nested: bool = False) -> dict[str, Wanted]:
    wanted = {}
    for name, info in model.model_fields.items():
        kind = _bare(info.annotation)
        many = (
            get_origin(kind) in _LISTS
            and get_args(kind)[1:] in ((), (...,))
            and bool(get_args(kind))
        )
        kind = _bare(get_args(kind)[0]) if many else kind
        if is_model(kind) and not nested:
            wanted_by(kind, nested=True)
            wanted[name] = Wanted("auto", many, {}, info.description, kind)
            continue
        choices = _choices(kind)
        if not choices and kind not in _TYPES:
            raise SchemaError(
                f'field "{name}" of {model.__name__}: Genie cannot fill {info.annotation}. Use '
                "str, bool, int, float, Decimal, date, time, Enum or Literal, or a list of one. "
                "A model of such fields may nest one deep."
            )
        wanted[name] = Wanted("auto" if choices else _TYPES[kind], many, choices, info.description)
    return wanted


def _bare(annotation: Any) -> Any:
    """The annotation without `Annotated` and `| None`."""
    others = [one for one in get_args(annotation) if one is not NoneType]
    is_optional = get_origin(annotation) in (Union, UnionType) and len(others) == 1
    return _bare(others[0]) if is_optional or get_origin(annotation) is Annotated else annotation


def _choices(kind: Any) -> dict[str, object]:
    if get_origin(kind) is Literal:
        return {_words(one): one for one in get_args(kind) if one is not None}
    if isinstance(kind, type) and issubclass(kind, Enum):
        return {_words(member): member for member in kind}
    return {}


def _words(choice: object) -> str:
    if isinstance(choice, Enum):
        return choice.value if isinstance(choice.value, str) else choice.name.lower()
    return str(choice)
