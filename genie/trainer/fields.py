"""Check the rows, and settle which fields are trained."""

from collections.abc import Sequence
from dataclasses import replace

from genie.data.names import find_name, respell
from genie.errors import DataError, SchemaError
from genie.rows import Row, label_text
from genie.schema import Field, FieldSpec, as_fields, label, name_key, suggestion


def fields_to_train(
    rows: Sequence[Row], schema: Sequence[Field] | None, group_by: str | None
) -> tuple[Field, ...]:
    """The schema's fields, or else every field that the rows label."""
    names = list(dict.fromkeys(name for row in rows for name in row.fields))
    if schema is None:
        # A column to group by is a field only if the texts hold its values.
        schema = as_fields(n for n in names if not _only_groups(rows, n, group_by))
    if not schema:
        raise DataError(
            'the rows hold no labels. Give each row "fields", or a column for each field.'
        )
    seen: dict[str, str] = {}
    for field in schema:
        twin = seen.setdefault(name_key(label(field.name)), field.name)
        if twin != field.name:
            raise SchemaError(f'"{twin}" and "{field.name}" name one field. Spell it one way.')
        if find_name(field.name, names) is None:
            raise SchemaError(
                f'no row labels the field "{field.name}".{suggestion(field.name, names)} '
                f"The rows have {', '.join(names)}."
            )
    return tuple(schema)


def conform(rows: Sequence[Row], fields: Sequence[Field]) -> list[Row]:
    """The rows that label any of these fields, with only these fields, under these names."""
    specs = {field.name: FieldSpec(field) for field in fields}
    conformed = []
    for row in respell(rows, specs):
        labels = {name: values for name, values in row.fields.items() if name in specs}
        for name in labels:
            _check_options(row, name, specs[name])
        if labels:
            conformed.append(replace(row, fields=labels))
    return conformed


def _check_options(row: Row, name: str, spec: FieldSpec) -> None:
    for value in map(label_text, row.fields[name] if spec.options else ()):
        if spec.option(value) is None:
            raise DataError(
                f'{row.origin}: "{value}" is not a value of "{name}".'
                f"{suggestion(value, spec.options)} Use one of {', '.join(spec.options)}."
            )


def _only_groups(rows: Sequence[Row], name: str, group_by: str | None) -> bool:
    if group_by is None or name_key(name) != name_key(group_by):
        return False
    in_text = [
        label_text(value).casefold() in row.text.casefold()
        for row in rows
        for value in row.fields.get(name, ())
    ]
    return sum(in_text) * 2 < len(in_text)
