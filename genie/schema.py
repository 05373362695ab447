"""What to look for: a field's name, type and shape."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from dataclasses import fields as dataclass_fields
from difflib import get_close_matches
from functools import lru_cache
from typing import Any, Literal

from genie.annotations import is_model, wanted_by
from genie.errors import SchemaError

TYPES = ("auto", "text", "date", "time", "number", "amount", "duration", "boolean")
KINDS = TYPES[2:-1]
MAX_FIELDS, MAX_COLUMNS = 1000, 50


@lru_cache(maxsize=4096)
def name_key(name: str) -> str:
    """What is left of a name when case and spacing are ignored: `Due date` is `due_date`."""
    return " ".join(unicodedata.normalize("NFC", name).casefold().replace("_", " ").split())


def label(name: str) -> str:
    """`due_date` and `dueDate` as plain words."""
    return " ".join(re.sub(r"(?<=[a-z]{2})(?=[A-Z][a-z])|_", " ", name).split()) or name


def suggestion(word: str, known: Iterable[str]) -> str:
    """A sentence naming the known word that was probably meant, or nothing."""
    by_lower = {name.lower(): name for name in known}
    close = get_close_matches(word.lower(), by_lower, n=1)
    return f' Did you mean "{by_lower[close[0]]}"?' if close else ""


@dataclass(frozen=True)
class Field:
    """One thing to extract.

    name: a label ("due date") or a question ("When is payment due?").
    type: the form of the value; one of `TYPES`.
    many: the value is a list, in document order.
    unique: a list names each value once. By default it does, except for numbers and amounts.
    choices: the only values allowed.
    description: a few words on what the field means.
    required: the answer is the likeliest value, never "absent".
    fields: the value is a record with these cells or, with `many`, a list of records.
    """

    name: str
    type: str = "auto"
    many: bool = False
    unique: bool | None = None
    choices: Sequence[str] | None = None
    description: str | None = None
    required: bool = False
    fields: "Sequence[Field] | None" = None

    def __post_init__(self) -> None:
        if not isinstance(self.name, str) or not self.name.strip():
            raise SchemaError(f'a field needs a name, such as "due date"; got {self.name!r}.')
        if self.type not in TYPES:
            raise self._error(
                f'unknown type "{self.type}".{suggestion(str(self.type), TYPES)} '
                f"The types are {', '.join(TYPES)}."
            )
        flags = self.many, self.required, False if self.unique is None else self.unique
        if not all(isinstance(flag, bool) for flag in flags):
            raise self._error('"many", "unique" and "required" must be true or false.')
        if not isinstance(self.description, str | None):
            raise self._error(f"the description must be text; got {self.description!r}.")
        if self.choices is not None:
            object.__setattr__(self, "choices", self._checked_choices(self.choices))
        if self.fields is not None:
            object.__setattr__(self, "fields", self._checked_fields(self.fields))

    def _checked_fields(self, fields: Any) -> tuple["Field", ...]:
        columns = as_fields(fields)
        if self.type != "auto" or self.choices or self.unique:
            raise self._error("a record has no type, choices or unique. Give them to its fields.")
        if not 0 < len(columns) <= MAX_COLUMNS:
            raise self._error(f"a record has 1 to {MAX_COLUMNS} fields; got {len(columns)}.")
        for column in columns:
            if column.many or column.fields:
                raise self._error(
                    f'"{column.name}" cannot be a list or a record, since records nest only one '
                    "deep. Ask for it as a field of its own."
                )
        return columns

    def _checked_choices(self, choices: object) -> tuple[str, ...]:
        if (
            not isinstance(choices, list | tuple)
            or not choices
            or not all(isinstance(choice, str) and choice.strip() for choice in choices)
        ):
            raise self._error(
                f'choices must be a list of strings, such as ["low", "high"]; got {choices!r}.'
            )
        if self.type not in ("auto", "text"):
            raise self._error(f'give choices or the type "{self.type}", not both.')
        return tuple(dict.fromkeys(choices))

    def _error(self, problem: str) -> SchemaError:
        return SchemaError(f'field "{self.name}": {problem}')


FieldsLike = str | Field | Iterable[str | Field] | Mapping[str, Any] | type


def as_fields(fields: FieldsLike) -> tuple[Field, ...]:
    """Fields from names, `Field`s, a Pydantic model, or a mapping from names to types or keys."""
    if is_model(fields):
        fields = {name: wanted.keys() for name, wanted in wanted_by(fields).items()}
    if isinstance(fields, str | Field):
        fields = [fields]
    if isinstance(fields, Mapping):
        found = tuple(_from_keys(name, keys) for name, keys in fields.items())
    elif isinstance(fields, Iterable):
        found = tuple(map(_as_field, fields))
    else:
        raise SchemaError(f"fields must be names or Field objects; got {fields!r}.")
    if len(found) > MAX_FIELDS:
        raise SchemaError(f"{len(found)} fields is past the limit of {MAX_FIELDS}. Ask in parts.")
    names = [field.name for field in found]
    for name in names:
        if names.count(name) > 1:
            raise SchemaError(f'field "{name}" is given twice. Keep one.')
    return found


def _as_field(field: Any) -> Field:
    if isinstance(field, Mapping) and "name" in field:
        return _from_keys(field["name"], {key: field[key] for key in field if key != "name"})
    return field if isinstance(field, Field) else Field(field)


def _from_keys(name: str, keys: object) -> Field:
    if keys is None:
        return Field(name)
    if isinstance(keys, str):
        return Field(name, type=keys)
    known = [key.name for key in dataclass_fields(Field) if key.name != "name"]
    if not isinstance(keys, Mapping):
        raise SchemaError(f'field "{name}": expected a type, or the keys {", ".join(known)}.')
    for key in keys:
        if key not in known:
            raise SchemaError(
                f'field "{name}": unknown key "{key}".{suggestion(str(key), known)} '
                f"The keys are {', '.join(known)}."
            )
    return Field(name, **keys)


Casing = Literal["kept", "title", "upper", "lower"]


@dataclass(frozen=True)
class Style:
    """How a field's labels are written.

    dropped: the signs that they leave out of a quote.
    edits: the words, in small letters, that they spell another way. Other words take the casing.
    """

    casing: Casing = "kept"
    dropped: str = ""
    edits: tuple[tuple[str, str], ...] = ()


@dataclass(frozen=True)
class FieldSpec:
    """A field as a model answers it: the user's description plus what training found out.

    rewrites: a quote may be followed by the value in the form of the labels.
    generates: a value may be written with no quote.
    locale: how the training documents wrote dates and numbers, where only their labels told.
    style: the edits that turn a quote into the form of the labels.
    retyped: the caller gave a type, so the quote is normalised and any rewrite is ignored.
    label_type: the one type that all its labels had, where they are left as written.
    columns: the same for each cell of a record.
    """

    field: Field
    rewrites: bool = False
    generates: bool = False
    locale: str | None = None
    style: Style | None = None
    retyped: bool = False
    label_type: str | None = None
    columns: "tuple[FieldSpec, ...]" = ()

    def __post_init__(self) -> None:
        if self.field.fields and not self.columns:
            object.__setattr__(self, "columns", tuple(map(FieldSpec, self.field.fields)))

    @property
    def kind(self) -> str | None:
        """The type of which a quote must hold something."""
        kind = self.field.type if self.retyped or self.field.type in KINDS else self.label_type
        return kind if kind in KINDS else None

    @property
    def options(self) -> tuple[str, ...]:
        """The values to choose from; none for a field that is quoted."""
        return (
            ("true", "false") if self.field.type == "boolean" else tuple(self.field.choices or ())
        )

    def option(self, value: str) -> str | None:
        """The option that a label or a quote names, whatever its case and spacing."""
        if value in self.options:
            return value
        folded = {" ".join(option.casefold().split()): option for option in self.options}
        if self.field.type == "boolean":
            folded |= {"yes": "true", "no": "false", "1": "true", "0": "false"}
        return folded.get(" ".join(value.casefold().split()))
