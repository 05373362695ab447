"""An endless stream of training batches from placed rows."""

import random
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate, islice

from genie.models.protocol import Lesson, Model, Target
from genie.schema import FieldSpec
from genie.text.passages import Passage, Windows
from genie.text.words import Span, overlap
from genie.trainer.placing import Placed, PlacedRow

# Batches are cut from this many batches' worth of lessons, sorted by size to waste no padding.
POOL = 8
# Lines this near to a value are never left out.
CONTEXT_LINES = 1


class Curriculum:
    """thinning: the greatest share of a passage's idle lines that is left out, which makes a
    lesson cheaper and no two alike. The loop lowers it to nothing, to end on whole texts."""

    def __init__(
        self, model: Model, rows: Sequence[PlacedRow], specs: Sequence[FieldSpec], seed: str
    ) -> None:
        self.model, self.rows, self.specs = model, rows, specs
        self.random = random.Random(seed)
        self.thinning = 0.0
        # Rows with no values teach less than the others, so they fill at most a third of an epoch.
        self._full = [row for row in rows if any(row.fields.values())]
        self._empty = [row for row in rows if not any(row.fields.values())]
        self._empty_count = min(len(self._empty), (len(self._full) + 1) // 2 or len(rows))

    def batches(self, tokens: int) -> Iterator[tuple[list[Lesson], float]]:
        """Batches of about so many tokens, each with the share of an epoch that it stands for."""
        pool: list[Lesson] = []
        size = rows = 0
        while True:
            epoch = self._full + self.random.sample(self._empty, self._empty_count)
            for row in self.random.sample(epoch, len(epoch)):
                lessons = self.lessons(row)
                pool += lessons
                size += sum(lesson.size for lesson in lessons)
                rows += 1
                if pool and (size >= POOL * tokens or rows >= len(epoch)):
                    batches = _cut(pool, max(round(size / tokens), 1))
                    self.random.shuffle(batches)
                    for batch in batches:
                        yield batch, rows / len(epoch) / len(batches)
                    pool, size, rows = [], 0, 0

    def lessons(self, row: PlacedRow) -> list[Lesson]:
        text = row.row.text
        spans = [span for values in row.fields.values() for one in values for span in one.spans]
        passages = Windows(text, self.model.vocabulary.words(text), self.model.window).all()
        taught = [(p, self._targets(row, p)) for p in (self._thin(p, spans) for p in passages)]
        full = [pair for pair in taught if any(pair[1].values())]
        empty = [pair for pair in taught if pair[1] and not any(pair[1].values())]
        # Most windows of a long document hold no value; a sample of them teaches as much.
        empty = self.random.sample(empty, min(len(empty), max(len(full), 1)))
        return [lesson for pair in full + empty for lesson in self.model.lessons(*pair)]

    def _targets(self, row: PlacedRow, passage: Passage) -> dict[FieldSpec, list[Target]]:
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

    def _thin(self, passage: Passage, spans: Sequence[Span]) -> Passage:
        if not self.thinning or any(spec.options or spec.generates for spec in self.specs):
            return passage
        words = passage.words
        lines = [0, *accumulate(not word.lead for word in words)]
        near = {
            line
            for first, stop in filter(None, (_clipped(passage, span) for span in spans))
            for line in range(lines[first] - CONTEXT_LINES, lines[stop - 1] + CONTEXT_LINES + 1)
        }
        share = self.thinning * self.random.random() ** 0.5
        kept = {line for line in range(lines[-1] + 1) if self.random.random() >= share} | near
        thinned = [word for word, line in zip(words, lines, strict=False) if line in kept]
        return Passage(passage.text, thinned) if near else passage


def _chosen(spec: FieldSpec, values: Sequence[Placed], passage: Passage) -> list[Target]:
    options = {spec.option(value.value): value.spans for value in values}
    return [
        Target([place for span in spans if (place := passage.locate(span))], option)
        for option, spans in options.items()
    ]


def _quoted(spec: FieldSpec, values: Sequence[Placed], passage: Passage) -> list[Target]:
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
    unplaced = [Target((), name) for name, one in distinct.items() if not one.spans]
    return targets + unplaced if spec.generates else targets


def _clipped(passage: Passage, span: Span) -> Span | None:
    """The words of a span that the passage holds, if it holds any."""
    start, end = passage.span(0, len(passage.words))
    if not overlap(span, (start, end)):
        return None
    place = passage.locate((max(span[0], start), min(span[1], end)))
    return place and passage.trim(*place)


def _cut(lessons: list[Lesson], count: int) -> list[list[Lesson]]:
    lessons = sorted(lessons, key=lambda lesson: lesson.size)
    ends = list(accumulate(lesson.size for lesson in lessons))
    batches: list[list[Lesson]] = [[] for _ in range(count)]
    for lesson, end in zip(lessons, ends, strict=True):
        batches[(end - 1 - lesson.size // 2) * count // ends[-1]].append(lesson)
    return [batch for batch in batches if batch]
