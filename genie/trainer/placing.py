"""Place every label of every row in its text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from genie.rows import Label, Row, label_text
from genie.text.align import Aligner
from genie.text.forms import Conventions
from genie.text.words import Span

# Habits are sought in short texts only: in a long one, too many phrases go with any label.
HABIT_TERMS, HABIT_PHRASE, HABIT_ROWS = 150, 4, 3


@dataclass
class Placed:
    """A label, and every span of the text that may be its quote."""

    label: Label
    spans: list[Span]

    @property
    def value(self) -> str:
        return " ".join(label_text(self.label).split())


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

    "San Francisco" is placed on "SF" if several rows have both, and most rows with "SF" have that
    label. A typo does not repeat, so it stays unplaced.
    """
    short = [row for row in rows if len(row.aligner.terms) <= HABIT_TERMS]
    lost: dict[str, list[tuple[Placed, dict[str, Span]]]] = defaultdict(list)
    for row in short:
        for placed in (p for name in names for p in row.fields.get(name, ()) if not p.spans):
            lost[placed.value].append((placed, dict(_phrases(row.aligner))))
    with_label = {
        value: Counter(phrase for _, phrases in cases for phrase in phrases)
        for value, cases in lost.items()
        if len(cases) >= HABIT_ROWS
    }
    wanted = {p for counts in with_label.values() for p, n in counts.items() if n >= HABIT_ROWS}
    if not wanted:
        return
    # A row that leaves these fields empty says nothing against a phrase.
    anywhere = Counter(
        phrase
        for row in short
        if any(row.fields.get(name) for name in names)
        for phrase in wanted.intersection(dict(_phrases(row.aligner)))
    )
    for value, counts in with_label.items():
        for placed, phrases in lost[value]:
            habits = [
                (counts[phrase] / (anywhere[phrase] + 2), len(phrase), span)
                for phrase, span in phrases.items()
                if counts[phrase] >= HABIT_ROWS and counts[phrase] * 3 >= anywhere[phrase]
            ]
            if habits:
                placed.spans = [max(habits)[2]]


def _phrases(aligner: Aligner) -> Iterator[tuple[str, Span]]:
    terms, folded = aligner.terms, aligner.folded
    for first in range(len(terms)):
        for stop in range(first + 1, min(first + HABIT_PHRASE, len(terms)) + 1):
            yield " ".join(folded[first:stop]), (terms[first][0], terms[stop - 1][1])
