"""Work out each field's shape and form from its labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from genie.normalize import Conventions, kinds_of
from genie.normalize.labels import label_kinds
from genie.schema import Field, FieldSpec, Style
from genie.text.style import learn_style, restyle
from genie.trainer.alignment import Placed, PlacedRow, place_by_habit

# A form reproduces a field's labels if it misses no more than typos would explain.
TYPO_SHARE, TYPO_COUNT = 0.05, 2
# A learnt rewrite misspells some values too, so a house style may miss more than that.
STYLE_SHARE, STYLE_FOLDS = 0.15, 4
SLIP_SHARE = 0.01
MAX_INFERRED_CHOICES = 30
# Between them these write day and month, and the decimal mark, each way round.
_LOCALES = ("en_GB", "en_US", "de_DE")

Case = tuple[PlacedRow, Placed]


def infer_specs(
    rows: Sequence[PlacedRow], fields: Sequence[Field], conventions: Conventions, can_write: bool
) -> list[FieldSpec]:
    specs = [_shape(rows, field, can_write) for field in fields]
    if can_write:
        place_by_habit(rows, [s.field.name for s in specs if not s.options and not s.generates])
    return [
        spec if spec.options else _with_form(spec, _cases(rows, spec.field), conventions, can_write)
        for spec in specs
    ]


def _cases(rows: Sequence[PlacedRow], field: Field) -> list[Case]:
    return [(row, placed) for row in rows for placed in row.fields.get(field.name, ())]


def _shape(rows: Sequence[PlacedRow], field: Field, can_write: bool) -> FieldSpec:
    name, cases = field.name, _cases(rows, field)
    if field.many or any(name in row.row.lists and row.fields[name] for row in rows):
        lists = [[placed.value for placed in row.fields.get(name, ())] for row in rows]
        # One doubled label among hundreds of lists is a slip, and not a habit.
        doubled = sum(len(set(values)) < len(values) for values in lists)
        repeats = doubled > SLIP_SHARE * sum(map(bool, lists))
        numeric = all("number" in kinds_of(placed.value) for _, placed in cases)
        unique = not (repeats or numeric) if field.unique is None else field.unique
        field = replace(field, many=True, unique=unique)
    values = Counter(placed.value for _, placed in cases)
    if field.choices or field.type == "boolean":
        return FieldSpec(field)
    if can_write and values and values.keys() <= {"true", "false"}:
        return FieldSpec(replace(field, type="boolean"))
    # A text may hold the word "no" by chance; such labels are still answers, not quotes.
    is_answer = {value.lower() for value in values} <= {"true", "false", "yes", "no"}
    if can_write and is_answer and len(values) > 1:
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    unplaced = sum(not placed.spans for _, placed in cases)
    if not can_write or unplaced * 2 <= len(cases):
        return FieldSpec(field)
    is_closed = len(values) <= MAX_INFERRED_CHOICES and len(values) * 3 <= len(cases)
    if is_closed and not all(map(kinds_of, values)):
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    return FieldSpec(field, generates=True)


def _with_form(
    spec: FieldSpec, cases: Sequence[Case], conventions: Conventions, can_write: bool
) -> FieldSpec:
    """The first form that gives the labels: as written, a type, a house style, or a rewrite."""
    cases = [(row, placed) for row, placed in cases if placed.spans]
    kinds = Counter(kind for _, placed in cases for kind in kinds_of(placed.value))
    typed = [kind for kind, count in kinds.items() if count * 2 > len(cases)]
    typed.sort(key=lambda kind: (kind != spec.field.type, kind not in label_kinds(spec.field.name)))
    by_value = spec.field.type in typed or any(not isinstance(p.label, str) for _, p in cases)
    order = [*typed, "text"] if by_value else ["text", *typed]
    locales = (None,) if conventions.locale else (None, *_LOCALES)
    misses = {
        (kind, locale): sum(not _gives_label(*case, kind, locale) for case in cases)
        for kind in order
        for locale in ((None,) if kind == "text" else locales)
    }
    kind, locale = min(misses, key=misses.__getitem__)
    if misses[kind, locale] > max(TYPO_SHARE * len(cases), TYPO_COUNT):
        style = _house_style(cases, misses[kind, locale])
        if style or can_write:
            for row, placed in cases:
                _add_inflections(row, placed)
            field = replace(spec.field, type="text")
            return replace(spec, field=field, style=style, rewrites=not style)
    for _, placed in cases:
        # With no rewrite to follow it, such a quote would be a wrong value.
        if placed.by_habit:
            placed.spans = []
    return replace(spec, field=replace(spec.field, type=kind), locale=locale)


def _house_style(cases: Sequence[Case], other_misses: int) -> Style | None:
    """A table of edits, if it gives nearly all the labels that it was not learnt from."""
    pairs = [(row.row.text[slice(*placed.spans[0])], placed.value) for row, placed in cases]
    labels = sorted({label for _, label in pairs})
    misses = 0
    for fold in range(STYLE_FOLDS):
        held = set(labels[fold::STYLE_FOLDS])
        style = learn_style([pair for pair in pairs if pair[1] not in held])
        misses += sum(restyle(style, quote) != label for quote, label in pairs if label in held)
    is_enough = misses <= min(STYLE_SHARE * len(pairs), other_misses / 2)
    return learn_style(pairs) if is_enough else None


def _gives_label(row: PlacedRow, placed: Placed, kind: str, locale: str | None) -> bool:
    span = placed.spans[0]
    if kind == "text":
        return placed.is_written_at(row.row.text, span)
    mention = row.aligner.normaliser.read_or_assume(*span, kind, locale)
    if mention is None or len(mention.readings) > 1:
        return False
    return placed.equals(mention.readings[0])


def _add_inflections(row: PlacedRow, placed: Placed) -> None:
    """A label that stands in the text may also stand there, and earlier, inflected."""
    if not kinds_of(placed.value):
        placed.spans += row.aligner.inflections(placed.value, placed.spans)
