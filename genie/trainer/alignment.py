"""Align every label of every row in its text."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from decimal import Decimal

from genie.normalize import Conventions, kinds_of
from genie.rows import Label, Row, label_text
from genie.text.words import Span
from genie.trainer.label_search import Aligner

# Aliases are sought in short texts only: in a long one, too many phrases go with any label.
ALIAS_TERMS, ALIAS_PHRASE, ALIAS_ROWS = 150, 4, 3


@dataclass
class Alignment:
    """A label, and every span of the text that may be its quote."""

    label: Label
    spans: list[Span]
    is_alias: bool = False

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
class AlignedRow:
    row: Row
    aligner: Aligner
    fields: dict[str, list[Alignment]]


def align(row: Row, conventions: Conventions) -> AlignedRow:
    aligner = Aligner(row.text, conventions)
    fields = {
        name: [Alignment(label, aligner.find(label)) for label in labels]
        for name, labels in row.fields.items()
    }
    return AlignedRow(row, aligner, fields)


def align_aliases(rows: Sequence[AlignedRow], names: Sequence[str]) -> None:
    """Align labels that look nothing like their words, by the phrase that keeps going with them.

    "San Francisco" is aligned on "SF" if several rows have both, and few rows with "SF" lack that
    label. A typo does not repeat, so it stays unaligned.
    """
    labelled = [
        (row, labels)
        for row in rows
        if len(row.aligner.terms) <= ALIAS_TERMS
        and (labels := [aligned for name in names for aligned in row.fields.get(name, ())])
    ]
    lost: dict[str, list[tuple[Alignment, dict[str, Span]]]] = defaultdict(list)
    for row, labels in labelled:
        for aligned in labels:
            if not aligned.spans:
                lost[aligned.value].append((aligned, dict(_phrases(row.aligner))))
    support = Counter((p, value) for value, cases in lost.items() for _, ps in cases for p in ps)
    values_of = defaultdict(set)
    for (phrase, value), count in support.items():
        if count >= ALIAS_ROWS:
            values_of[phrase].add(value)
    against = Counter(
        (phrase, value)
        for row, labels in (labelled if values_of else ())
        for phrase in values_of.keys() & dict(_phrases(row.aligner))
        for value in values_of[phrase].difference(aligned.value for aligned in labels)
    )
    for value, cases in lost.items():
        for aligned, phrases in cases:
            aliases = [
                (count**2 / (count + against[phrase, value]), len(phrase), span)
                for phrase, span in phrases.items()
                if (count := support[phrase, value]) >= max(ALIAS_ROWS, against[phrase, value] / 2)
            ]
            if aliases:
                aligned.spans, aligned.is_alias = [max(aliases)[2]], True


def _phrases(aligner: Aligner) -> Iterator[tuple[str, Span]]:
    terms, folded = aligner.terms, aligner.folded
    for first in range(len(terms)):
        for stop in range(first + 1, min(first + ALIAS_PHRASE, len(terms)) + 1):
            yield " ".join(folded[first:stop]), (terms[first][0], terms[stop - 1][1])
