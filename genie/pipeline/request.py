"""Match what a caller asks for, fields and a precision, with what a model has learnt."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from numbers import Real
from typing import NamedTuple

from genie.confidence.calibration import Calibration
from genie.documents import Document
from genie.errors import OptionError, SchemaError
from genie.normalize import Conventions
from genie.schema import Field, FieldsLike, FieldSpec, as_fields, name_key, suggestion


@dataclass(frozen=True)
class Task:
    """What is asked of a document. threshold: the confidence below which to review an answer."""

    specs: Mapping[str, FieldSpec]
    conventions: Conventions
    threshold: float | None = None


class Request(NamedTuple):
    document: Document
    task: Task

    @property
    def text(self) -> str:
        return self.document.text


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


def threshold_for(
    min_confidence: float | None, precision: float | None, calibration: Calibration | None
) -> float | None:
    """The confidence from which an answer is accepted, if the caller wants answers marked."""
    for name, share in (("min_confidence", min_confidence), ("precision", precision)):
        if share is not None and not (isinstance(share, Real) and 0 <= float(share) <= 1):
            raise OptionError(f"{name} is a number from 0 to 1, such as 0.98; got {share!r}.")
    if precision is None:
        return min_confidence
    if min_confidence is not None:
        raise OptionError("give min_confidence or precision, not both.")
    if calibration is None:
        raise OptionError(
            "this model is not calibrated, so it can promise no precision. Train it again, with "
            "enough held-out rows (`genie train` says how many), or give min_confidence."
        )
    return calibration.threshold(precision)
