"""Work out each field's shape and form from its labels."""

import random
import re
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace

from genie.metrics.values import Saved, is_text, value_key
from genie.normalize import NUMERIC, Conventions, kinds_of
from genie.normalize.labels import label_kinds
from genie.schema import KINDS, Field, FieldSpec, Style
from genie.text.style import learn_style, restyle
from genie.trainer.alignment import AlignedRow, Alignment, align_aliases, settle_equal_cells
from genie.trainer.label_search import readings

# A form reproduces a field's labels if it misses no more than typos would explain.
TYPO_SHARE, TYPO_COUNT = 0.05, 2
# A learnt rewrite misspells some values too, so a house style may miss more than that.
STYLE_SHARE, STYLE_FOLDS = 0.15, 4
SLIP_SHARE = 0.01
MAX_INFERRED_CHOICES = 30
# Reading a value takes a millisecond or so, and this many labels tell a form well enough.
FORM_SAMPLE, STYLE_SAMPLE = 300, 3000
# Labels have one type if there are so many, and such a share of them can be read as it.
FEWEST_TYPED, TYPED_SHARE = 5, 0.8
# Between them these write day and month, and the decimal mark, each way round.
_LOCALES = ("en_GB", "en_US", "de_DE")

Labelled = tuple[AlignedRow, Alignment]


def infer_specs(
    rows: Sequence[AlignedRow],
    fields: Sequence[Field],
    conventions: Conventions,
    can_write: bool,
    development: Sequence[AlignedRow] = (),
) -> list[FieldSpec]:
    """Development rows tell only a field's shape, such as its choices, and never its form."""
    every = [*rows, *development]

    def with_form(spec: FieldSpec, found: Sequence[Labelled]) -> FieldSpec:
        return spec if spec.options else _with_form(spec, found, conventions, can_write)

    def record(field: Field) -> FieldSpec:
        name = field.name
        settle_equal_cells([one for row in every for one in row.records.get(name, ())])
        shapes = [_shape(c, _labels(every, name, c.name), can_write) for c in field.fields or ()]
        columns = tuple(with_form(one, _labels(rows, name, one.field.name)) for one in shapes)
        return FieldSpec(replace(field, fields=[one.field for one in columns]), columns=columns)

    plain = {
        field.name: _shape(_with_lists(field, every), _labels(every, field.name), can_write)
        for field in fields
        if not field.fields
    }
    if can_write:
        align_aliases(
            rows, [name for name, s in plain.items() if not s.options and not s.generates]
        )
    return [
        record(field) if field.fields else with_form(plain[field.name], _labels(rows, field.name))
        for field in fields
    ]


def _labels(rows: Sequence[AlignedRow], name: str, column: str | None = None) -> list[Labelled]:
    return [(row, one) for row in rows for one in row.labels(name, column)]


def _with_lists(field: Field, rows: Sequence[AlignedRow]) -> Field:
    name = field.name
    if not field.many and not any(name in row.row.lists and row.labels(name) for row in rows):
        return field
    lists = [[one.value for one in row.labels(name)] for row in rows]
    # One doubled label among hundreds of lists is a slip, and not a rule.
    doubled = sum(len(set(values)) < len(values) for values in lists)
    repeats = doubled > SLIP_SHARE * sum(map(bool, lists))
    numeric = all("number" in kinds_of(value) for values in lists for value in values)
    unique = not (repeats or numeric) if field.unique is None else field.unique
    return replace(field, many=True, unique=unique)


def _shape(field: Field, found: Sequence[Labelled], can_write: bool) -> FieldSpec:
    values = Counter(one.value for _, one in found)
    if field.choices or field.type == "boolean":
        return FieldSpec(field)
    if can_write and values and values.keys() <= {"true", "false"}:
        return FieldSpec(replace(field, type="boolean"))
    # A text may hold the word "no" by chance; such labels are still answers, not quotes.
    is_answer = {value.lower() for value in values} <= {"true", "false", "yes", "no"}
    if can_write and is_answer and len(values) > 1:
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    unaligned = sum(not one.spans for _, one in found)
    if not can_write or unaligned * 2 <= len(found):
        return FieldSpec(field)
    is_closed = len(values) <= MAX_INFERRED_CHOICES and len(values) * 3 <= len(found)
    if is_closed and not all(map(kinds_of, values)):
        return FieldSpec(replace(field, type="text", choices=sorted(values)))
    return FieldSpec(field, generates=True)


def _with_form(
    spec: FieldSpec, labels: Sequence[Labelled], conventions: Conventions, can_write: bool
) -> FieldSpec:
    """The first form that gives the labels: as written, a type, a house style, or a rewrite."""
    found = [(row, one) for row, one in labels if one.spans]
    sample = _sample(found, FORM_SAMPLE)
    typos = max(TYPO_SHARE * len(sample), TYPO_COUNT)
    misses, kind, locale = _best_type(spec.field, sample, conventions, saved=False)
    if misses > min(typos, len(sample) / 2):
        by_value = _best_type(spec.field, sample, conventions, saved=True)
        misses, kind, locale = by_value if by_value[0] <= misses / 2 else (misses, kind, locale)
    if misses > typos:
        style = _house_style(_sample(found, STYLE_SAMPLE), misses / len(sample))
        if style or can_write:
            for row, one in found:
                if spec.field.name in row.fields and len(row.fields[spec.field.name]) < FORM_SAMPLE:
                    _add_inflections(row, one)
            field = replace(spec.field, type="text")
            return replace(spec, field=field, style=style, rewrites=not style)
    for _, one in found:
        # With no rewrite to follow it, such a quote would be a wrong value.
        if one.is_alias:
            one.spans = []
    label_type = _label_type(spec.field, found) if kind == "text" else None
    return replace(spec, field=replace(spec.field, type=kind), locale=locale, label_type=label_type)


def _sample(found: Sequence[Labelled], most: int) -> Sequence[Labelled]:
    return found if len(found) <= most else random.Random(0).sample(found, most)


def _best_type(
    field: Field, found: Sequence[Labelled], conventions: Conventions, saved: bool
) -> tuple[int, str, str | None]:
    """The fewest labels that a type and a locale miss. saved: a spreadsheet changed the labels."""
    values = (readings(one.label)[0] if saved else one.value for _, one in found)
    kinds = Counter(kind for value in values for kind in kinds_of(value))
    typed = _likeliest_first(field, [k for k, count in kinds.items() if count * 2 > len(found)])
    by_value = field.type in typed or any(not isinstance(one.label, str) for _, one in found)
    locales = (None,) if conventions.locale else (None, *_LOCALES)
    misses = {}
    for kind in [*typed, "text"] if by_value else ["text", *typed]:
        for locale in (None,) if kind == "text" else locales:
            misses[kind, locale] = sum(not _gives(*one, kind, locale, saved) for one in found)
            if not misses[kind, locale]:
                return 0, kind, locale
    best = min(misses, key=misses.__getitem__)
    return misses[best], *best


def _likeliest_first(field: Field, kinds: Sequence[str]) -> list[str]:
    return sorted(kinds, key=lambda kind: (kind != field.type, kind not in label_kinds(field.name)))


def _quote(row: AlignedRow, one: Alignment) -> str:
    return row.row.text[slice(*one.spans[0])]


def _gives(row: AlignedRow, one: Alignment, kind: str, locale: str | None, saved: bool) -> bool:
    quote, values = _quote(row, one), set(map(value_key, readings(one.label)))
    # A spreadsheet takes a code for a number, and drops its first zeros or its last digits.
    if re.fullmatch(r"0[0-9]+|[0-9]{12,}", quote) and not is_text(one.label):
        return kind == "text" and value_key(quote) in values
    if kind == "text":
        return one.equals(quote)
    mention = row.aligner.normaliser.read_or_assume(*one.spans[0], kind, locale)
    if mention is None or len(mention.readings) > 1:
        return False
    [reading] = mention.readings
    # "9.00" for a printed 9 is a form that someone wants.
    is_padded = kinds_of(one.value) == NUMERIC and len(one.value) > len(reading)
    if saved and isinstance(one.label, Saved) and not is_padded:
        return value_key(reading) in values
    return one.equals(reading)


def _house_style(found: Sequence[Labelled], other_misses: float) -> Style | None:
    """A table of edits, if it gives nearly all the labels that it was not learnt from.

    other_misses: the share of the labels that the best other form misses.
    """
    pairs = [(_quote(row, one), one.value) for row, one in found]
    labels = sorted({label for _, label in pairs})
    misses = 0
    for fold in range(STYLE_FOLDS):
        held = set(labels[fold::STYLE_FOLDS])
        style = learn_style([pair for pair in pairs if pair[1] not in held])
        misses += sum(restyle(style, quote) != label for quote, label in pairs if label in held)
    is_enough = misses <= min(STYLE_SHARE, other_misses / 2) * len(pairs)
    return learn_style(pairs) if is_enough else None


def _label_type(field: Field, labels: Sequence[Labelled]) -> str | None:
    """The type that labels left as written all have, if holding answers to it would lose none."""
    found = [(row, one) for row, one in labels if one.spans]
    if len(found) < FEWEST_TYPED:
        return None
    # Quotes that differ only in their digits are judged alike, so a few stand for the rest.
    by_pattern = defaultdict(list)
    for one in found:
        by_pattern[re.sub(r"\d", "0", _quote(*one))].append(one)
    sample = _sample(found, FORM_SAMPLE // 6)
    # Long runs of digits are codes, and the next one may have letters or look like a date.
    if not label_kinds(field.name) and all(_quote(*one).isdigit() for one in sample):
        kinds = ["number"] * all(len(_quote(*one)) < 5 for one in sample)
    else:
        kinds = _likeliest_first(field, sorted(KINDS, key=NUMERIC.__contains__))
    for kind in kinds:
        if sum(_is_whole_value(*one, kind) for one in sample) >= TYPED_SHARE * len(sample) and all(
            row.aligner.normaliser.is_plausible(*one.spans[0], kind)
            for alike in by_pattern.values()
            for row, one in _sample(alike, FORM_SAMPLE // 3)
        ):
            return kind
    return None


def _is_whole_value(row: AlignedRow, one: Alignment, kind: str) -> bool:
    """Whether a quote is a value and its unit. "12 Mill Lane" only holds a number."""
    (start, end), text = one.spans[0], row.row.text
    if not (mention := row.aligner.normaliser.read(start, end, kind)):
        return False
    rest = (text[start : mention.start] + text[mention.end : end]).replace(mention.unit or " ", "")
    # As a time, 9.50 would shut out 99.50.
    is_figure = kind not in NUMERIC and re.fullmatch(r"\d+([.,]\d+)?", text[start:end])
    return not is_figure and not any(map(str.isalnum, rest))


def _add_inflections(row: AlignedRow, one: Alignment) -> None:
    """A label that stands in the text may also stand there, and earlier, inflected."""
    if not kinds_of(one.value):
        one.spans = one.spans + row.aligner.inflections(one.value, one.spans)
