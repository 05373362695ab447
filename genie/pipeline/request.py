"""Match what a caller asks for, fields and a precision, with what a model has learnt."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from numbers import Real
from typing import NamedTuple

from genie.checks import Check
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
    checks: Sequence[Check] = ()

    @property
    def schema(self) -> list[Field]:
        """The fields as a result describes them."""
        return [replace(_described(spec), name=name) for name, spec in self.specs.items()]

    @cached_property
    def open(self) -> frozenset[FieldSpec]:
        """The single fields for which a check may want another candidate."""
        named = (self.specs[term.field] for one in self.checks for term in one.terms.values())
        return frozenset(spec for spec in named if not spec.field.many and not spec.columns)


class Request(NamedTuple):
    """pause: called between groups of passages. It may do other work, or raise to give up."""

    document: Document
    task: Task
    pause: Callable[[], None] | None = None

    @property
    def text(self) -> str:
        return self.document.text

    @property
    def conventions(self) -> Conventions:
        """Unless the caller gave a reference date, a message's own date is."""
        given, sent = self.task.conventions, self.document.date
        return replace(given, reference_date=sent) if sent and not given.reference_date else given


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
        is_new = spec is None or (
            not fixed and _columns(field) not in (set(), _columns(spec.field))
        )
        specs[field.name] = _overridden(spec, field) if spec and not is_new else FieldSpec(field)
    return specs


def _described(spec: FieldSpec) -> Field:
    """Labels that were all of one type are not mere text, though they stay as written."""
    is_typed = spec.label_type and not spec.retyped and spec.field.type == "text"
    columns = list(map(_described, spec.columns)) or None
    return replace(spec.field, type="auto" if is_typed else spec.field.type, fields=columns)


def _columns(field: Field) -> set[str]:
    return {name_key(column.name) for column in field.fields or ()}


def _overridden(spec: FieldSpec, asked: Field) -> FieldSpec:
    """What the caller states wins; what they leave at its default stays as it was learnt."""
    own = spec.field
    if _columns(asked) not in (set(), _columns(own)):
        learnt = f"the fields {', '.join(sorted(_columns(own)))}" if own.fields else "plain values"
        raise SchemaError(f'this model learnt "{own.name}" with {learnt}. Ask for it by its name.')
    columns = resolve(asked.fields, spec.columns, fixed=True) if own.fields else {}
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
        required=asked.required or own.required,
    )
    return replace(spec, field=field, retyped=retyped, columns=tuple(columns.values()))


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
    if calibration is None or not calibration.tallies:
        raise OptionError(
            "this model was not calibrated on your rows, so it can promise no precision. Label "
            "some, let `genie eval --precision` find the threshold, and give it as "
            "min_confidence or --min-confidence."
        )
    return calibration.threshold(precision)
