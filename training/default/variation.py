"""Vary a sample as it is drawn, so that the model meets no text twice and every kind of layout."""

import random
import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from genie.text.words import Span, overlap
from training.samples import Sample, Slot

# A span of the text, and what stands there instead.
Edit = tuple[int, int, str]

_SLIPS = dict(zip("O0Il1S5B8ecnmu,.", "0OlIl5S8Bcemnv.,", strict=True))
# What may stand for a run of tabs, and how often: a PDF shows no empty cells, pasted text has no
# borders, and some readers give each cell a line.
_BORDERS = {"\t": 0.55, None: 0.2, " ": 0.17, "\n": 0.08}


class Variation:
    """samples: where other values and clutter are taken from."""

    def __init__(self, samples: Sequence[Sample], chance: random.Random) -> None:
        self.chance = chance
        self._values: dict[tuple[str, str], list[str]] = defaultdict(list)
        self._small_print: dict[str, list[str]] = defaultdict(list)
        for sample in samples:
            for slot in filter(_is_name, sample.slots):
                value = sample.text[slice(*slot.spans[0])]
                self._values[sample.language, slot.names[0]].append(value)
            marked = list(_spans(sample.slots))
            for line in re.finditer(r"(?m)^[^\t\n\d>]{70,300}$", sample.text):
                if "\t" in sample.text and not any(overlap(line.span(), one) for one in marked):
                    self._small_print[sample.language].append(line[0])

    def __call__(self, sample: Sample) -> Sample:
        steps = (
            (0.25, self._without_a_value),
            (0.1, self._part),
            (0.3, self._other_names),
            (0.5, self._other_figures),
            (0.1, self._with_clutter),
            (0.12, self._longer_table),
            (1.0, self._other_borders),
            (0.07, self._other_case),
            (0.08, self._with_slips),
        )
        for share, step in steps:
            if self.chance.random() < share:
                sample = step(sample)
        return sample

    def _without_a_value(self, sample: Sample) -> Sample:
        """A field goes absent, and its neighbours stay."""
        text = sample.text
        lone = [one.spans[0] for one in sample.slots if len(one.spans) == 1]
        figures = [span for span in lone if re.search(r"\d", text[slice(*span)])]
        if text.count("\n") < 3 or not figures:
            return sample
        chosen = self.chance.sample(figures, min(len(figures), 2))
        lines = {(text.rfind("\n", 0, a) + 1, f"{text}\n".index("\n", b) + 1) for a, b in chosen}
        cuts = sorted(lines)
        return without(sample, cuts[:1] if overlap(cuts[0], cuts[-1]) else cuts)

    def _part(self, sample: Sample) -> Sample:
        """The top or the bottom alone, as in a window of a longer document."""
        breaks = [found.end() for found in re.finditer("\n", sample.text)]
        if len(breaks) < 12:
            return sample
        at = self.chance.choice(breaks[4:-4])
        return without(sample, [self.chance.choice([(0, at), (at, len(sample.text))])])

    def _other_names(self, sample: Sample) -> Sample:
        edits = []
        for slot in filter(_is_name, sample.slots):
            start, end = slot.spans[0]
            words = sample.text[start:end].lower().split()
            others = self._values.get((sample.language, slot.names[0]), ())
            # A name that comes again, even in part, would no longer agree with itself.
            is_lone = all(sample.text.lower().count(word) == 1 for word in words if len(word) > 3)
            if len(others) > 20 and is_lone:
                edits.append((start, end, self.chance.choice(others)))
        return edited(sample, sorted({edit[:2]: edit for edit in edits}.values()))

    def _other_figures(self, sample: Sample) -> Sample:
        """Identifiers only: dates stay valid, and amounts add up."""
        typed = list(_spans(one for one in _flat(sample.slots) if one.type != "auto"))
        runs = list(re.finditer(r"(?<![\d.,])(?!19|20)\d{4,}(?![.,]?\d)", sample.text))
        kept = {run[0] for run in runs if any(overlap(run.span(), one) for one in typed)}
        new = {run[0]: re.sub("[1-9]", self._digit, run[0]) for run in runs}
        return edited(sample, [(*run.span(), new[run[0]]) for run in runs if run[0] not in kept])

    def _with_clutter(self, sample: Sample) -> Sample:
        lines = self._small_print.get(sample.language)
        if not lines or "\t" not in sample.text:
            return sample
        return replace(sample, text="\n".join([sample.text, *self.chance.choices(lines, k=2)]))

    def _longer_table(self, sample: Sample) -> Sample:
        """Written tables are short. Add copies of a table's rows, with other figures."""
        text = sample.text
        table = next((slot for slot in sample.slots if slot.columns and slot.many), None)
        lines = defaultdict(set)
        for column in table.columns if table else ():
            for row, (start, end) in zip(column.rows, column.spans, strict=True):
                lines[row].add((text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1))
        rows = {row: min(own) for row, own in lines.items() if len(own) == 1 and min(own)[1]}
        if not table or len(rows) < max(len(lines), 3) or len(set(rows.values())) < len(rows):
            return sample
        at, added = max(rows.values())[1], ""
        moves = []
        for row in self.chance.choices(list(rows), k=self.chance.randint(4, 20)):
            moves.append((row, at + len(added) - rows[row][0]))
            added += re.sub(r"[1-9](?=\d?[.,]\d\d\b)", self._digit, text[slice(*rows[row])])
        # Any other list may have had a value on those lines.
        others = [slot for slot in sample.slots if not slot.many and not slot.choices]
        longer = edited(replace(sample, slots=others), [(at, at, added)])

        def grown(column: Slot) -> Slot:
            own = dict(zip(column.rows, column.spans, strict=True))
            new = {
                max(rows) + n: (own[row][0] + shift, own[row][1] + shift)
                for n, (row, shift) in enumerate(moves, 1)
                if row in own
            }
            return replace(column, rows=[*own, *new], spans=[*own.values(), *new.values()])

        return replace(
            longer, slots=[*longer.slots, replace(table, columns=list(map(grown, table.columns)))]
        )

    def _digit(self, _: object) -> str:
        return self.chance.choice("123456789")

    def _other_borders(self, sample: Sample) -> Sample:
        [border] = self.chance.choices(list(_BORDERS), list(_BORDERS.values()))
        runs = re.finditer("\t+", sample.text)
        return edited(sample, [(*run.span(), border) for run in runs]) if border else sample

    def _other_case(self, sample: Sample) -> Sample:
        text = self.chance.choice([str.upper, str.upper, str.lower])(sample.text)
        return replace(sample, text=text) if len(text) == len(sample.text) else sample

    def _with_slips(self, sample: Sample) -> Sample:
        letters = (_SLIPS.get(c, c) if self.chance.random() < 0.025 else c for c in sample.text)
        return replace(sample, text="".join(letters))


def edited(sample: Sample, edits: Sequence[Edit]) -> Sample:
    """edits: in order. Each lies wholly inside a value or outside all of them."""
    ends = [end for _, end, _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for start, end, new in edits)]

    def moved(slot: Slot) -> Slot:
        spans = [
            (a + shifts[bisect_right(ends, a)], b + shifts[bisect_right(ends, b)])
            for a, b in slot.spans
        ]
        return replace(slot, spans=spans, columns=list(map(moved, slot.columns)))

    text = sample.text
    for start, end, new in reversed(edits):
        text = text[:start] + new + text[end:]
    return replace(sample, text=text, slots=list(map(moved, sample.slots)))


def without(sample: Sample, cuts: Sequence[Span]) -> Sample:
    """Without some of its lines, and without the fields whose answer is then in doubt."""
    rest = edited(replace(sample, slots=()), [(*cut, "") for cut in cuts]).text.lower()

    def left(slot: Slot) -> Slot | None:
        gone = [span for span in slot.spans if any(overlap(span, cut) for cut in cuts)]
        if not gone:
            return slot
        if slot.many or slot.columns or len(slot.spans) > 1:
            return None
        value = sample.text[slice(*gone[0])].lower()
        is_whole = any(a <= gone[0][0] and gone[0][1] <= b for a, b in cuts)
        is_gone = is_whole and max(value.split(), key=len) not in rest
        return replace(slot, spans=()) if is_gone else None

    slots = [
        kept
        for slot in sample.slots
        if not slot.choices and all(left(column) is column for column in slot.columns)
        if (kept := left(slot))
    ]
    return edited(replace(sample, slots=slots), [(*cut, "") for cut in cuts])


def _is_name(slot: Slot) -> bool:
    kinds = r"supplier|vendor|merchant|customer|seller|buyer|.* name|sender|.*address"
    return len(slot.spans) == 1 and bool(re.fullmatch(kinds, slot.names[0]))


def _flat(slots: Iterable[Slot]) -> Iterable[Slot]:
    return (one for slot in slots for one in (slot, *slot.columns))


def _spans(slots: Iterable[Slot]) -> Iterable[Span]:
    return (span for slot in _flat(slots) for span in slot.spans)
