"""Samples that the default model never saw, as requests with their right answers."""

import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from genie import Document, Field
from genie.metrics.matching import Match, Rule, f1_from, values_of
from genie.metrics.records import pair_records
from genie.models.protocol import Answer
from genie.normalize import Normaliser
from genie.pipeline.normalise import Values
from genie.rows import Row
from genie.schema import FieldSpec
from genie.text.words import Span
from training.samples import YES_NO, Sample, Slot


class Case(NamedTuple):
    """A row, and the fields with which to ask for its labels."""

    row: Row
    fields: Sequence[Field]


def cases(samples: Sequence[Sample], typed: bool = True) -> Iterator[Case]:
    """Each slot by one of its names, by chance. Its label is what the right quote would give."""
    for number, sample in enumerate(samples):
        chance = random.Random(sample.text)
        values = Values(Document.plain(sample.text), Normaliser(sample.text))
        asked = {
            (field := _field(slot, chance, typed)).name: (field, slot) for slot in sample.slots
        }
        labels = {
            name: tuple(slot.chosen or _labels(values, field, sorted(slot.spans)))
            for name, (field, slot) in asked.items()
            if not slot.columns
        }
        records = {name: _records(values, *pair) for name, pair in asked.items() if pair[1].columns}
        about = {"kind": sample.kind, "language": sample.language}
        lists = frozenset(name for name, (field, _) in asked.items() if field.many)
        row = Row(sample.text, labels, str(number), lists, extra=about, records=records)
        yield Case(row, [field for field, _ in asked.values()])


def false_share(rows: Sequence[Row], given: Sequence[Mapping[str, Any]]) -> float | None:
    """The percentage of absent fields that were given a value; None if none is absent."""
    false = [
        bool(own.get(name))
        for row, own in zip(rows, given, strict=True)
        for name, labels in row.fields.items()
        if not labels
    ]
    return 100 * sum(false) / len(false) if false else None


def records_f1(
    rows: Sequence[Row], given: Sequence[Mapping[str, Any]], match: Match
) -> float | None:
    """F1 on records that are right in every cell; None if no row has any."""
    pairs = [
        pair
        for row, own in zip(rows, given, strict=True)
        for name, records in row.records.items()
        for pair in pair_records(records, values_of(own[name]), Rule(match))
    ]
    right = sum(all(cell.right for cell in pair.cells.values()) for pair in pairs)
    gold, found = (sum(pair[side] is not None for pair in pairs) for side in (0, 1))
    return f1_from(right, gold, found) if pairs else None


def _field(slot: Slot, chance: random.Random, typed: bool) -> Field:
    field = Field(chance.choice(slot.names), many=slot.many, description=slot.description)
    if sorted(slot.choices) == sorted(YES_NO):
        return replace(field, type="boolean")
    if slot.columns:
        names = {column.names[0]: column for column in slot.columns}
        return replace(field, fields=[Field(name, one.type) for name, one in names.items()])
    return replace(field, type=slot.type if typed else "text", choices=slot.choices or None)


def _labels(values: Values, field: Field, spans: Sequence[Span]) -> list[str]:
    made = values.make(FieldSpec(field), [Answer(span, None, 1.0) for span in spans])
    found = [evidence.value or evidence.text or "" for evidence, _ in made]
    return found or [values.text[slice(*span)] for span in spans]


def _records(values: Values, field: Field, slot: Slot) -> tuple[dict[str, str | None], ...]:
    columns = {column.names[0]: column for column in slot.columns}
    rows: dict[int, dict[str, str | None]] = {}
    for own in field.fields or ():
        for row, span in zip(columns[own.name].rows, columns[own.name].spans, strict=True):
            rows.setdefault(row, dict.fromkeys(columns))[own.name] = _labels(values, own, [span])[0]
    return tuple(rows[number] for number in sorted(rows))
