"""Examples from aligned rows: passages, and what each field should say of them."""

from collections import Counter
from collections.abc import Sequence
from itertools import accumulate, islice

from genie.models.protocol import Example, Model, Target
from genie.schema import FieldSpec
from genie.text.excerpts import excerpt
from genie.text.passages import Passage, Windows
from genie.text.words import Span, overlap
from genie.trainer.alignment import AlignedRow, Alignment
from genie.trainer.selecting import Selection
from genie.trainer.stream import Stream

# Lines this near to a value are never left out.
CONTEXT_LINES = 1


class ExtractionDataset(Stream[AlignedRow]):
    """selection: with it, a long row is taught as the selector will cut it."""

    def __init__(
        self,
        model: Model,
        rows: Sequence[AlignedRow],
        specs: Sequence[FieldSpec],
        seed: str,
        selection: Selection | None = None,
    ) -> None:
        super().__init__(rows, self._examples, seed)
        self.model, self.specs, self.selection = model, specs, selection
        # Rows with no values teach less than the others, so they fill at most a third of an epoch.
        self._full = [row for row in rows if any(row.fields.values())]
        self._empty = [row for row in rows if not any(row.fields.values())]
        self._empty_count = min(len(self._empty), (len(self._full) + 1) // 2 or len(rows))

    def epoch(self) -> list[AlignedRow]:
        return self._full + self.random.sample(self._empty, self._empty_count)

    def _examples(self, item: AlignedRow) -> list[Example]:
        text, vocabulary, window = item.row.text, self.model.vocabulary, self.model.window
        if self.selection and self.selection.covers(item, window):
            sentences = self.selection.sentences(item, self.random, self.line_dropout)
            passages = Windows(text, excerpt(vocabulary, text, sentences), window).all()
            item = self.selection.meant(item, self.specs)
        else:
            spans = [s for values in item.fields.values() for one in values for s in one.spans]
            whole = Windows(text, vocabulary.words(text), window).all()
            passages = [self._drop_lines(passage, spans) for passage in whole]
        taught = [(passage, self._targets(item, passage)) for passage in passages]
        full = [pair for pair in taught if any(pair[1].values())]
        empty = [pair for pair in taught if pair[1] and not any(pair[1].values())]
        # Most windows of a long document hold no value; a sample of them teaches as much.
        empty = self.random.sample(empty, min(len(empty), max(len(full), 1)))
        return [example for pair in full + empty for example in self.model.examples(*pair)]

    def _targets(self, row: AlignedRow, passage: Passage) -> dict[FieldSpec, list[Target]]:
        targets = {}
        for spec in self.specs:
            values = row.fields.get(spec.field.name)
            if values is None:
                continue
            if spec.options:
                targets[spec] = _chosen(spec, values, passage)
            elif not values or spec.generates or any(value.spans for value in values):
                targets[spec] = _quoted(spec, values, passage)
        return targets

    def _drop_lines(self, passage: Passage, spans: Sequence[Span]) -> Passage:
        if not self.line_dropout or any(spec.options or spec.generates for spec in self.specs):
            return passage
        words = passage.words
        lines = [0, *accumulate(not word.lead for word in words)]
        near = {
            line
            for first, stop in filter(None, (_clipped(passage, span) for span in spans))
            for line in range(lines[first] - CONTEXT_LINES, lines[stop - 1] + CONTEXT_LINES + 1)
        }
        share = self.line_dropout * self.random.random() ** 0.5
        kept = {line for line in range(lines[-1] + 1) if self.random.random() >= share} | near
        left = [word for word, line in zip(words, lines, strict=False) if line in kept]
        return Passage(passage.text, left) if near else passage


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
        place = passage.locate(span) if spec.rewrites else _clipped(passage, span)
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


def _clipped(passage: Passage, span: Span) -> Span | None:
    """The words of a span that the passage holds, if it holds any."""
    start, end = passage.span(0, len(passage.words))
    if not overlap(span, (start, end)):
        return None
    place = passage.locate((max(span[0], start), min(span[1], end)))
    return place and passage.trim(*place)
