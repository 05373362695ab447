"""Check the rows, and settle which fields are trained."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace

from genie.data.names import find_name, respell
from genie.errors import DataError, SchemaError
from genie.rows import Label, RecordLabel, Row, label_text
from genie.schema import Field, FieldSpec, as_fields, label, name_key, suggestion


def fields_to_train(
    rows: Sequence[Row], schema: Sequence[Field] | None, group_by: str | None
) -> tuple[Field, ...]:
    """The schema's fields, or else every field that the rows label."""
    names = list(dict.fromkeys(name for row in rows for name in (*row.fields, *row.records)))
    if schema is None:
        # A column to group by is a field only if the texts hold its values.
        schema = as_fields(n for n in names if not _only_groups(rows, n, group_by))
    if not schema:
        raise DataError(
            'the rows hold no labels. Give each row "fields", or a column for each field.'
        )
    _check_names(schema, names)
    return tuple(_with_columns(field, rows, find_name(field.name, names)) for field in schema)


def conform(rows: Sequence[Row], fields: Sequence[Field], partly_labelled: bool) -> list[Row]:
    """The rows that label any of these fields, with only these fields, under these names."""
    specs = {field.name: FieldSpec(field) for field in fields}
    rows = respell(rows, fields)
    # Where no cell is ever marked as empty, one that is left out is.
    marked = {
        n for row in rows for n, t in row.records.items() if any(None in r.values() for r in t)
    }
    conformed = []
    for row in rows:
        labels, records = {}, {}
        for name, spec in specs.items():
            values, table = row.fields.get(name), row.records.get(name)
            if values is None and table is None:
                continue
            if values if spec.columns else table:
                wanted = "records" if spec.columns else "plain values"
                raise DataError(f'{row.origin}: "{name}" must hold {wanted}, here as elsewhere.')
            if not spec.columns:
                labels[name] = values or ()
                _check_options(row, labels[name], spec)
                continue
            own = tuple(_record(row, one, spec) for one in table or ())
            # A table with a cell that is not labelled would teach that cell as empty.
            is_whole = all(len(one) == len(spec.columns) for one in own)
            if is_whole or not (partly_labelled or name in marked):
                records[name] = own
        lists = row.lists | {name for name in records if specs[name].field.many}
        if labels or records:
            conformed.append(replace(row, fields=labels, records=records, lists=lists))
    return conformed


def _check_names(fields: Iterable[Field], names: Sequence[str]) -> None:
    seen: dict[str, str] = {}
    for field in fields:
        twin = seen.setdefault(name_key(label(field.name)), field.name)
        if twin != field.name:
            raise SchemaError(f'"{twin}" and "{field.name}" name one field. Spell it one way.')
        if find_name(field.name, names) is None:
            raise SchemaError(
                f'no row labels the field "{field.name}".{suggestion(field.name, names)} '
                f"The rows have {', '.join(names)}."
            )


def _with_columns(field: Field, rows: Sequence[Row], name: str | None) -> Field:
    tables = [(row, row.records[name]) for row in rows if name and row.records.get(name)]
    if not tables:
        return field
    names = list(dict.fromkeys(column for _, table in tables for one in table for column in one))
    columns = field.fields or as_fields(names)
    _check_names(columns, names)
    many = field.many or any(name in row.lists or len(table) > 1 for row, table in tables)
    return replace(field, fields=columns, many=many)


def _record(row: Row, record: RecordLabel, spec: FieldSpec) -> Mapping[str, Label | None]:
    cells = {}
    for column in (column for column in spec.columns if column.field.name in record):
        cell = cells[column.field.name] = record[column.field.name]
        _check_options(row, () if cell is None else [cell], column)
    return cells


def _check_options(row: Row, labels: Iterable[Label], spec: FieldSpec) -> None:
    for value in map(label_text, labels if spec.options else ()):
        if spec.option(value) is None:
            raise DataError(
                f'{row.origin}: "{value}" is not a value of "{spec.field.name}".'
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
