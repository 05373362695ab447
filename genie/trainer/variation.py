"""Make few rows go further: other values, other digits, moved lines and OCR slips."""

import random
import re
from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate

from genie.schema import FieldSpec
from genie.text.words import Span, overlap
from genie.trainer.alignment import AlignedRecord, AlignedRow, Alignment

# With more rows than this, real ones vary enough, and the shares below shrink.
FEW_ROWS = 100
VALUE_SHARE, DIGITS_SHARE, LINES_SHARE, SLIPS_SHARE = 0.5, 0.5, 0.2, 0.15
SLIP_RATE, MOST_PLACES = 0.02, 200
_SLIPS = dict(zip("O0Il1S5B8ecnmu", "0OlIl5S8Bcemnv", strict=True))
_FIGURE = re.compile(
    r"(?<![\d/:])(?<!\d[.,-])(?:\d{1,9}(?:(?P<group>[.,])\d{3}){0,3}(?P<point>[.,])\d\d|\d{5,})"
    r"(?![\d/:%]|[.,-]\d)"
)

# A span of the text, and what stands there instead.
Edit = tuple[Span, str]


class Variation:
    """Only quotes are changed, so a field whose value the model writes out stays as it is."""

    def __init__(
        self, rows: Sequence[AlignedRow], specs: Sequence[FieldSpec], chance: random.Random
    ) -> None:
        self.chance, self.rate = chance, min(FEW_ROWS / max(len(rows), 1), 1)
        own = [one for spec in specs for one in (spec, *spec.columns)]
        # Any part of the text may be the ground for a choice.
        self._is_fixed = any(spec.options or spec.generates for spec in own)
        self._written = [s.field.name for s in specs if any(c.rewrites for c in (s, *s.columns))]
        self._quotes = {
            name: sorted({row.row.text[slice(*span)] for row in rows for span in row.spans(name)})
            for spec in specs
            if (name := spec.field.name) not in self._written
            # Amounts must go on adding up, and dates stay in their order.
            and not (spec.columns or spec.field.many or spec.kind)
        }
        self._typed = [s.field.name for s in specs if s.kind in ("date", "time")]

    def __call__(self, row: AlignedRow) -> AlignedRow:
        steps = (
            (VALUE_SHARE, self._other_values),
            (DIGITS_SHARE, self._other_digits),
            (LINES_SHARE, self._moved_line),
            (SLIPS_SHARE, self._slips),
        )
        for share, step in steps:
            if self.chance.random() < share * self.rate and not self._is_fixed:
                row = edited(row, step(row)) if len(_spans(row)) <= MOST_PLACES else row
        return row

    def _other_values(self, row: AlignedRow) -> list[Edit]:
        every, edits = _spans(row), []
        for name, quotes in self._quotes.items():
            spans = row.spans(name)
            is_alone = all(sum(overlap(span, other) for other in every) == 1 for span in spans)
            if spans and is_alone and self.chance.random() < 0.7:
                quote = self.chance.choice(quotes)
                edits += [(span, quote) for span in spans]
        return edits

    def _other_digits(self, row: AlignedRow) -> list[Edit]:
        """Amounts are all multiplied alike, so that they still add up. Codes get other digits."""
        kept = [span for name in (*self._written, *self._typed) for span in row.spans(name)]
        borders = {at for span in _spans(row) for at in span}
        digits = str.maketrans("123456789", "".join(self.chance.sample("123456789", 9)))
        factor = self.chance.randint(2, 9)
        return [
            (one.span(), _multiplied(one, factor) if one["point"] else one[0].translate(digits))
            for one in _FIGURE.finditer(row.row.text)
            if not any(overlap(one.span(), span) for span in kept)
            and borders.isdisjoint(range(one.start() + 1, one.end()))
        ]

    def _moved_line(self, row: AlignedRow) -> list[Edit]:
        """A line that is far from every value changes places with another."""
        spans, lines = _spans(row), [one.span() for one in re.finditer(r".+\n", row.row.text)]
        idle = [
            line
            for before, line, after in zip(lines, lines[1:], lines[2:], strict=False)
            if not any(overlap((before[0], after[1]), span) for span in spans)
        ]
        if len(idle) < 2:
            return []
        line, other = self.chance.sample(idle, 2)
        return [(line, row.row.text[slice(*other)]), (other, row.row.text[slice(*line)])]

    def _slips(self, row: AlignedRow) -> list[Edit]:
        """In the words around the values. A slip in a value would make it another one."""
        spans, text = _spans(row), row.row.text
        places = self.chance.sample(range(len(text)), int(SLIP_RATE * len(text)))
        return [
            ((at, at + 1), _SLIPS[text[at]])
            for at in places
            if text[at] in _SLIPS and not any(overlap((at - 1, at + 2), span) for span in spans)
        ]


def _multiplied(amount: re.Match[str], factor: int) -> str:
    whole, cents = divmod(factor * int(re.sub(r"[.,]", "", amount[0])), 100)
    return f"{whole:_}".replace("_", amount["group"] or "") + f"{amount['point']}{cents:02}"


def _spans(row: AlignedRow) -> list[Span]:
    return [span for name in (*row.fields, *row.records) for span in row.spans(name)]


def edited(row: AlignedRow, edits: Sequence[Edit]) -> AlignedRow:
    """edits: none overlaps another, or crosses a value's border."""
    edits = sorted(edits)
    ends = [end for (_, end), _ in edits]
    shifts = [0, *accumulate(len(new) - (end - start) for (start, end), new in edits)]

    def moved(span: Span) -> Span:
        start, end = (at + shifts[bisect_right(ends, at)] for at in span)
        return start, end

    def aligned(one: Alignment) -> Alignment:
        return replace(one, spans=list(map(moved, one.spans)))

    def record(one: AlignedRecord) -> AlignedRecord:
        cells = {column: aligned(cell) for column, cell in one.cells.items()}
        return AlignedRecord(cells, one.span and moved(one.span))

    text = row.row.text
    between = (text[a:b] for a, b in zip([0, *ends], (one[0][0] for one in edits), strict=False))
    parts = (part for pair in zip(between, (new for _, new in edits), strict=True) for part in pair)
    return AlignedRow(
        replace(row.row, text="".join(parts) + text[max(ends, default=0) :]),
        row.aligner,
        {name: list(map(aligned, labels)) for name, labels in row.fields.items()},
        {name: list(map(record, records)) for name, records in row.records.items()},
    )
