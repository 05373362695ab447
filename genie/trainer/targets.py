"""What each field should say of one passage of an aligned row."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import islice

from genie.models.protocol import Target
from genie.schema import FieldSpec
from genie.text.passages import Passage
from genie.text.words import Span, overlap
from genie.trainer.alignment import AlignedRecord, AlignedRow, Alignment
from genie.trainer.label_search import is_typed


def targets_of(
    row: AlignedRow, specs: Sequence[FieldSpec], passage: Passage
) -> dict[FieldSpec, list[Target]]:
    """A field is left out where the row does not tell what the passage holds."""
    targets = {}
    for spec in specs:
        name = spec.field.name
        if name in row.records:
            if not any(_shows(passage, gap) for gap in unaligned_records(row, spec)):
                targets[spec] = _records(spec, row.records[name], passage)
        elif (values := row.fields.get(name)) is None:
            continue
        elif spec.options:
            targets[spec] = _chosen(spec, values, passage)
        elif not values or spec.generates or any(value.spans for value in values):
            targets[spec] = _quoted(spec, values, passage)
    return targets


def unaligned_records(row: AlignedRow, spec: FieldSpec) -> Iterator[Span]:
    """The parts of the text in which records stand that cannot be taught.

    A figure that was not found is only a cell that is not printed, such as a quantity of 1.
    """
    quoted = {one.field.name for one in spec.columns if not one.options and not one.generates}
    reached, is_lost = 0, False
    for record in row.records.get(spec.field.name, ()):
        cells = (one for name, one in record.cells.items() if name in quoted)
        if not record.span or any(not one.spans and not is_typed(one.label) for one in cells):
            is_lost = True
            continue
        if is_lost:
            yield reached, record.span[0]
        reached, is_lost = record.span[1], False
    if is_lost:
        yield reached, len(row.row.text)


def _shows(passage: Passage, span: Span) -> bool:
    return clipped(passage, span) is not None


def _records(spec: FieldSpec, records: Sequence[AlignedRecord], passage: Passage) -> list[Target]:
    """A record that the window's border cuts is taught by the cells that show, as it is met."""
    targets = []
    for record in (one for one in records if one.span and _shows(passage, one.span)):
        cells = {
            column.field.name: found[0]
            for column in spec.columns
            if (one := record.cells.get(column.field.name))
            and (found := (_chosen if column.options else _quoted)(column, [one], passage))
        }
        if any(cell.places for cell in cells.values()):
            targets.append(Target((), cells=cells))
    return targets


def _chosen(spec: FieldSpec, values: Sequence[Alignment], passage: Passage) -> list[Target]:
    options = {spec.option(value.value): value.spans for value in values}
    return [
        Target([place for span in spans if (place := passage.locate(span))], option)
        for option, spans in options.items()
    ]


def _quoted(spec: FieldSpec, values: Sequence[Alignment], passage: Passage) -> list[Target]:
    """Each value's places in the passage, in document order, with no word given to two values."""
    counts = Counter(value.value for value in values)
    distinct = {value.value: value for value in values}
    whole = passage.span(0, len(passage.words))
    # Long quotes have first claim on a word, and then those that are spelt as their value is.
    claims = sorted(
        (span[0] - span[1], not one.is_written_at(passage.text, span), span, name)
        for name, one in distinct.items()
        for span in one.spans
        if overlap(span, whole)
    )
    places: dict[str, list[Span]] = {name: [] for name in distinct}
    taken: set[int] = set()
    for _, _, span, name in claims:
        place = passage.locate(span) if spec.rewrites else clipped(passage, span)
        if place and taken.isdisjoint(range(*place)):
            taken.update(range(*place))
            places[name].append(place)

    targets = []
    for name, found in places.items():
        found.sort()
        repeats = spec.field.many and not spec.field.unique
        for group in [[place] for place in islice(found, counts[name])] if repeats else [found]:
            if group:
                is_enough = distinct[name].is_written_at(passage.text, passage.span(*group[0]))
                targets.append(Target(group, name if spec.rewrites and not is_enough else None))
    targets.sort(key=lambda target: target.places[0])
    unaligned = [Target((), name) for name, one in distinct.items() if not one.spans]
    return targets + unaligned if spec.generates else targets


def clipped(passage: Passage, span: Span) -> Span | None:
    """The words of a span that the passage holds, if it holds any."""
    start, end = passage.span(0, len(passage.words))
    if not overlap(span, (start, end)):
        return None
    place = passage.locate((max(span[0], start), min(span[1], end)))
    return place and passage.trim(*place)
