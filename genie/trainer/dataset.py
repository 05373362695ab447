"""Examples from aligned rows: passages, and what each field should say of them."""

from bisect import bisect_left
from collections.abc import Callable, Collection, Sequence
from itertools import accumulate

from genie.models.protocol import Example, Model, Target
from genie.schema import FieldSpec
from genie.text.excerpts import excerpt
from genie.text.passages import Passage, Windows
from genie.text.vocabulary import Word
from genie.text.words import LINE_BREAKS, Span
from genie.trainer.alignment import AlignedRow
from genie.trainer.selecting import Selection
from genie.trainer.stream import Stream
from genie.trainer.targets import clipped, targets_of, unaligned_records
from genie.trainer.variation import Variation

# Lines this near to a value are never left out.
CONTEXT_LINES = 1
# How often a row is shown without a value that no row lacks.
MADE_ABSENT_SHARE = 0.15
# How often a model that reads its questions is asked only some of them.
SUBSET_SHARE = 0.25

Targets = dict[FieldSpec, list[Target]]


def never_absent(rows: Sequence[AlignedRow], specs: Sequence[FieldSpec]) -> list[FieldSpec]:
    """The quoted fields of which no row could teach a model to say "absent"."""
    return [
        spec
        for spec in specs
        if not (spec.options or spec.generates or spec.field.required)
        and not any(row.lacks(spec.field.name) for row in rows)
    ]


class ExtractionDataset(Stream[AlignedRow]):
    """selection: with it, a long row is taught as the selector will cut it.
    is_open: the model reads its questions and starts trained, so both they and the rows vary.
    """

    def __init__(
        self,
        model: Model,
        rows: Sequence[AlignedRow],
        specs: Sequence[FieldSpec],
        seed: int,
        selection: Selection | None = None,
        is_open: bool = False,
    ) -> None:
        super().__init__(rows, self._examples, seed)
        self.model, self.specs, self.selection, self.is_open = model, specs, selection, is_open
        self._variation = Variation(rows, specs, self.random) if is_open else None
        self._never_absent = never_absent(rows, specs)
        # Rows with no values teach less than the others, so they fill at most a third of an epoch.
        self._full, self._empty = list[AlignedRow](), list[AlignedRow]()
        for row in rows:
            has_values = any(row.fields.values()) or any(row.records.values())
            (self._full if has_values else self._empty).append(row)
        self._empty_count = min(len(self._empty), (len(self._full) + 1) // 2 or len(rows))

    def epoch(self) -> list[AlignedRow]:
        return self._full + self.random.sample(self._empty, self._empty_count)

    def _examples(self, row: AlignedRow) -> list[Example]:
        chance, specs = self.random, self.specs
        if self.is_open and chance.random() < SUBSET_SHARE:
            specs = chance.sample(specs, chance.randint(1, len(specs)))
        row, passages = self._passages(row)
        taught = [(passage, targets_of(row, specs, passage)) for passage in passages]
        full = [pair for pair in taught if any(pair[1].values())]
        empty = [pair for pair in taught if pair[1] and not any(pair[1].values())]
        # Most windows of a long document hold no value; a sample of them teaches as much.
        empty = chance.sample(empty, min(len(empty), max(len(full), 1)))
        for passage, targets in full[:]:
            if chance.random() < MADE_ABSENT_SHARE:
                full += self._made_absent(row, passage, targets)
        return [example for pair in full + empty for example in self.model.examples(*pair)]

    def _passages(self, row: AlignedRow) -> tuple[AlignedRow, list[Passage]]:
        vocabulary, window = self.model.vocabulary, self.model.window
        if self.selection and self.selection.covers(row, window):
            sentences = self.selection.sentences(row, self.random, self.line_dropout)
            windows = Windows(row.row.text, excerpt(vocabulary, row.row.text, sentences), window)
            return self.selection.meant(row, self.specs), windows.all()
        row = self._variation(row) if self._variation else row
        text = row.row.text
        words = vocabulary.words(text)
        # Records that cannot be taught are taken out from between those that can.
        gaps = (gap for spec in self.specs for gap in unaligned_records(row, spec))
        words = _without(text, words, [(a, b) for a, b in gaps if a > 0 and b < len(text)])
        windows = Windows(text, words, window)
        passages = windows.all()
        # A record that is longer than the windows' overlap is whole in none of them.
        bounds = [passage.span(0, len(passage.words)) for passage in passages]
        for span in (span for name in row.records for span in row.spans(name)):
            at = bisect_left(bounds, span[1], key=lambda bound: bound[1])
            if at < len(bounds) and span[0] < bounds[at][0]:
                passages.append(windows.around(span))
        spans = [span for spec in self.specs for span in row.spans(spec.field.name)]
        return row, [self._drop_lines(passage, spans) for passage in passages]

    def _drop_lines(self, passage: Passage, spans: Sequence[Span]) -> Passage:
        own = (one for spec in self.specs for one in (spec, *spec.columns))
        if not self.line_dropout or any(spec.options or spec.generates for spec in own):
            return passage
        lines = _units(passage, _ends_line)
        near = _touched(passage, lines, spans, CONTEXT_LINES)
        share = self.line_dropout * self.random.random() ** 0.5
        kept = {line for line in range(lines[-1] + 1) if self.random.random() >= share} | near
        return _only(passage, lines, kept) if near else passage

    def _made_absent(
        self, row: AlignedRow, passage: Passage, targets: Targets
    ) -> list[tuple[Passage, Targets]]:
        """The passage without a value's lines or, if little else would be left, its words."""
        present = [spec for spec in self._never_absent if targets.get(spec)]
        if not present:
            return []
        spec = self.random.choice(present)
        spans = _with_repeats(passage, row.spans(spec.field.name))
        for ends_unit in (_ends_line, _ends_sentence, lambda *_: True):
            units = _units(passage, ends_unit)
            kept = set(units[:-1]) - _touched(passage, units, spans, 0)
            rest = _only(passage, units, kept)
            if 2 * len(rest.words) >= len(passage.words):
                break
        if not any(word.lead for word in rest.words):
            return []
        # What was taken out may have been the ground for a choice.
        quoted = [one for one in targets if not one.options and not one.generates]
        return [(rest, targets_of(row, quoted, rest))]


def _ends_line(text: str, word: Word) -> bool:
    return word.gap or text[word.start] in LINE_BREAKS


def _ends_sentence(text: str, word: Word) -> bool:
    is_stop = text[word.start] in ".!?;。" and not text[word.end : word.end + 1].isdigit()
    return is_stop or _ends_line(text, word)


def _units(passage: Passage, ends_unit: Callable[[str, Word], bool]) -> list[int]:
    """The line or the sentence of each word."""
    return [0, *accumulate(ends_unit(passage.text, word) for word in passage.words)]


def _touched(passage: Passage, units: Sequence[int], spans: Sequence[Span], near: int) -> set[int]:
    return {
        unit
        for first, stop in filter(None, (clipped(passage, span) for span in spans))
        for unit in range(units[first] - near, units[stop - 1] + near + 1)
    }


def _only(passage: Passage, units: Sequence[int], kept: Collection[int]) -> Passage:
    pairs = zip(passage.words, units, strict=False)
    return Passage(passage.text, [word for word, unit in pairs if unit in kept])


def _without(text: str, words: Sequence[Word], cuts: Sequence[Span]) -> list[Word]:
    """One line break stays for each cut that had any."""
    gone: set[int] = set()
    for cut in cuts:
        inside = range(*(bisect_left(words, at, key=lambda word: word.start) for at in cut))
        stays = next((at for at in inside if _ends_line(text, words[at])), None)
        gone.update(at for at in inside if at != stays)
    return [word for at, word in enumerate(words) if at not in gone]


def _with_repeats(passage: Passage, spans: Sequence[Span]) -> list[Span]:
    """Also where the same words stand less plainly, as the 9.00 of RM9.00."""
    text, (start, end), found = passage.text, passage.span(0, len(passage.words)), list(spans)
    for quote in {text[a:b] for a, b in spans if start <= a < end and b - a > 3}:
        at = start
        while (at := text.find(quote, at, end)) >= 0:
            found.append((at, at := at + len(quote)))
    return found
