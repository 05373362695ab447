"""Place every label of every row in its text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from genie.normalize import Conventions, kinds_of
from genie.rows import Label, Row, label_text
from genie.text.words import Span
from genie.trainer.label_search import Aligner

# Habits are sought in short texts only: in a long one, too many phrases go with any label.
HABIT_TERMS, HABIT_PHRASE, HABIT_ROWS = 150, 4, 3


@dataclass
class Placed:
    """A label, and every span of the text that may be its quote."""

    label: Label
    spans: list[Span]
    by_habit: bool = False

    @property
    def value(self) -> str:
        return " ".join(label_text(self.label).split())

    def equals(self, value: str) -> bool:
        """Whether a value is this label. A label stored as a number is compared by value."""
        if isinstance(self.label, Decimal):
            return "number" in kinds_of(value) and Decimal(value) == self.label
        return value.split() == self.value.split()

    def is_written_at(self, text: str, span: Span) -> bool:
        return self.equals(text[slice(*span)])


@dataclass
class PlacedRow:
    row: Row
    aligner: Aligner
    fields: dict[str, list[Placed]]


def place(row: Row, conventions: Conventions) -> PlacedRow:
    aligner = Aligner(row.text, conventions)
    fields = {
        name: [Placed(label, aligner.find(label)) for label in labels]
        for name, labels in row.fields.items()
    }
    return PlacedRow(row, aligner, fields)


def place_by_habit(rows: Sequence[PlacedRow], names: Sequence[str]) -> None:
    """Place labels that look nothing like their words, by the phrase that keeps going with them.

    "San Francisco" is placed on "SF" if several rows have both, and few rows with "SF" lack that
    label. A typo does not repeat, so it stays unplaced.
    """
    labelled = [
        (row, labels)
        for row in rows
        if len(row.aligner.terms) <= HABIT_TERMS
        and (labels := [placed for name in names for placed in row.fields.get(name, ())])
    ]
    lost: dict[str, list[tuple[Placed, dict[str, Span]]]] = defaultdict(list)
    for row, labels in labelled:
        for placed in labels:
            if not placed.spans:
                lost[placed.value].append((placed, dict(_phrases(row.aligner))))
    support = Counter((p, value) for value, cases in lost.items() for _, ps in cases for p in ps)
    values_of = defaultdict(set)
    for (phrase, value), count in support.items():
        if count >= HABIT_ROWS:
            values_of[phrase].add(value)
    against = Counter(
        (phrase, value)
        for row, labels in (labelled if values_of else ())
        for phrase in values_of.keys() & dict(_phrases(row.aligner))
        for value in values_of[phrase].difference(placed.value for placed in labels)
    )
    for value, cases in lost.items():
        for placed, phrases in cases:
            habits = [
                (count**2 / (count + against[phrase, value]), len(phrase), span)
                for phrase, span in phrases.items()
                if (count := support[phrase, value]) >= max(HABIT_ROWS, against[phrase, value] / 2)
            ]
            if habits:
                placed.spans, placed.by_habit = [max(habits)[2]], True


def _phrases(aligner: Aligner) -> Iterator[tuple[str, Span]]:
    terms, folded = aligner.terms, aligner.folded
    for first in range(len(terms)):
        for stop in range(first + 1, min(first + HABIT_PHRASE, len(terms)) + 1):
            yield " ".join(folded[first:stop]), (terms[first][0], terms[stop - 1][1])
