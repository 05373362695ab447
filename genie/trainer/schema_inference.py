"""Work out each field's shape and form from its labels."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from genie.normalize import Conventions, kinds_of
from genie.normalize.labels import label_kinds
from genie.schema import Field, FieldSpec, Style
from genie.text.style import learn_style, restyle
from genie.trainer.alignment import AlignedRow, Alignment, align_aliases

# A form reproduces a field's labels if it misses no more than typos would explain.
TYPO_SHARE, TYPO_COUNT = 0.05, 2
# A learnt rewrite misspells some values too, so a house style may miss more than that.
STYLE_SHARE, STYLE_FOLDS = 0.15, 4
SLIP_SHARE = 0.01
MAX_INFERRED_CHOICES = 30
# Between them these write day and month, and the decimal mark, each way round.
_LOCALES = ("en_GB", "en_US", "de_DE")

Labelled = tuple[AlignedRow, Alignment]


def infer_specs(
    rows: Sequence[AlignedRow], fields: Sequence[Field], conventions: Conventions, can_write: bool
) -> list[FieldSpec]:
    specs = [_shape(rows, field, can_write) for field in fields]
    if can_write:
        align_aliases(rows, [s.field.name for s in specs if not s.options and not s.generates])
    return [
        spec
        if spec.options
        else _with_form(spec, _labels(rows, spec.field), conventions, can_write)
        for spec in specs
    ]


def _labels(rows: Sequence[AlignedRow], field: Field) -> list[Labelled]:
    return [(row, aligned) for row in rows for aligned in row.fields.get(field.name, ())]


def _shape(rows: Sequence[AlignedRow], field: Field, can_write: bool) -> FieldSpec:
    name, found = field.name, _labels(rows, field)
    if field.many or any(name in row.row.lists and row.fields[name] for row in rows):
        lists = [[aligned.value for aligned in row.fields.get(name, ())] for row in rows]
        # One doubled label among hundreds of lists is a slip, and not a rule.
        doubled = sum(len(set(values)) < len(values) for values in lists)
        repeats = doubled > SLIP_SHARE * sum(map(bool, lists))
        numeric = all("number" in kinds_of(aligned.value) for _, aligned in found)
        unique = not (repeats or numeric) if field.unique is None else field.unique
        field = replace(field, many=True, unique=unique)
    values = Counter(aligned.value for _, aligned in found)
    if field.choices or field.type == "boolean":
        return FieldSpec(field)
    if can_write and values and values.keys() <= {"true", "false"}:
        return FieldSpec(replace(field, type="boolean"))
    # A text may hold the word "no" by chance; such labels are still answers, not quotes.
    is_answer = {value.lower() for value in values} <= {"true", "false", "yes", "no"}
    if can_write and is_answer and len(values) > 1:
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    unaligned = sum(not aligned.spans for _, aligned in found)
    if not can_write or unaligned * 2 <= len(found):
        return FieldSpec(field)
    is_closed = len(values) <= MAX_INFERRED_CHOICES and len(values) * 3 <= len(found)
    if is_closed and not all(map(kinds_of, values)):
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    return FieldSpec(field, generates=True)


def _with_form(
    spec: FieldSpec, found: Sequence[Labelled], conventions: Conventions, can_write: bool
) -> FieldSpec:
    """The first form that gives the labels: as written, a type, a house style, or a rewrite."""
    found = [(row, aligned) for row, aligned in found if aligned.spans]
    kinds = Counter(kind for _, aligned in found for kind in kinds_of(aligned.value))
    typed = [kind for kind, count in kinds.items() if count * 2 > len(found)]
    typed.sort(key=lambda kind: (kind != spec.field.type, kind not in label_kinds(spec.field.name)))
    by_value = spec.field.type in typed or any(not isinstance(p.label, str) for _, p in found)
    order = [*typed, "text"] if by_value else ["text", *typed]
    locales = (None,) if conventions.locale else (None, *_LOCALES)
    misses = {
        (kind, locale): sum(not _gives_label(*one, kind, locale) for one in found)
        for kind in order
        for locale in ((None,) if kind == "text" else locales)
    }
    kind, locale = min(misses, key=misses.__getitem__)
    if misses[kind, locale] > max(TYPO_SHARE * len(found), TYPO_COUNT):
        style = _house_style(found, misses[kind, locale])
        if style or can_write:
            for row, aligned in found:
                _add_inflections(row, aligned)
            field = replace(spec.field, type="text")
            return replace(spec, field=field, style=style, rewrites=not style)
    for _, aligned in found:
        # With no rewrite to follow it, such a quote would be a wrong value.
        if aligned.is_alias:
            aligned.spans = []
    return replace(spec, field=replace(spec.field, type=kind), locale=locale)


def _house_style(found: Sequence[Labelled], other_misses: int) -> Style | None:
    """A table of edits, if it gives nearly all the labels that it was not learnt from."""
    pairs = [(row.row.text[slice(*aligned.spans[0])], aligned.value) for row, aligned in found]
    labels = sorted({label for _, label in pairs})
    misses = 0
    for fold in range(STYLE_FOLDS):
        held = set(labels[fold::STYLE_FOLDS])
        style = learn_style([pair for pair in pairs if pair[1] not in held])
        misses += sum(restyle(style, quote) != label for quote, label in pairs if label in held)
    is_enough = misses <= min(STYLE_SHARE * len(pairs), other_misses / 2)
    return learn_style(pairs) if is_enough else None


def _gives_label(row: AlignedRow, aligned: Alignment, kind: str, locale: str | None) -> bool:
    span = aligned.spans[0]
    if kind == "text":
        return aligned.is_written_at(row.row.text, span)
    mention = row.aligner.normaliser.read_or_assume(*span, kind, locale)
    if mention is None or len(mention.readings) > 1:
        return False
    return aligned.equals(mention.readings[0])


def _add_inflections(row: AlignedRow, aligned: Alignment) -> None:
    """A label that stands in the text may also stand there, and earlier, inflected."""
    if not kinds_of(aligned.value):
        aligned.spans += row.aligner.inflections(aligned.value, aligned.spans)
