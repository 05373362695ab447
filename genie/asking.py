"""Match the fields that a caller asks for with those that a model has learnt."""

from collections.abc import Sequence
from dataclasses import replace

from genie.errors import SchemaError
from genie.schema import Field, FieldsLike, FieldSpec, as_fields, name_key, suggestion


def resolve(
    fields: FieldsLike | None, learnt: Sequence[FieldSpec], fixed: bool
) -> dict[str, FieldSpec]:
    """How to answer each field, under the name that the caller gave it."""
    if fields is None:
        if not learnt:
            raise SchemaError('this model has no fields of its own. Name some, such as "due date".')
        return {spec.field.name: spec for spec in learnt}
    known = {name_key(spec.field.name): spec for spec in learnt}
    specs = {}
    for field in as_fields(fields):
        spec = known.get(name_key(field.name))
        if spec is None and fixed:
            names = [spec.field.name for spec in learnt]
            raise SchemaError(
                f'this model was not trained on the field "{field.name}".'
                f"{suggestion(field.name, names)} Its fields are {', '.join(names)}."
            )
        specs[field.name] = FieldSpec(field) if spec is None else _overridden(spec, field)
    return specs


def _overridden(spec: FieldSpec, asked: Field) -> FieldSpec:
    """What the caller states wins; what they leave at its default stays as it was learnt."""
    own = spec.field
    retyped = asked.type != "auto" or asked.choices is not None
    # A model that learnt to choose has never quoted, so it goes on choosing.
    if spec.options and asked.choices is None:
        retyped = False
    field = replace(
        own,
        type=asked.type if retyped else own.type,
        choices=asked.choices if retyped else own.choices,
        many=asked.many or own.many,
        unique=own.unique if asked.unique is None else asked.unique,
        description=asked.description or own.description,
    )
    return replace(spec, field=field, retyped=retyped)
