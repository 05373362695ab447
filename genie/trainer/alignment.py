"""Align every label of every row in its text."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from decimal import Decimal
from functools import cache

from genie.normalize import Conventions
from genie.rows import Label, Row, label_text
from genie.text.words import Span
from genie.trainer.label_search import Aligner
from genie.trainer.record_search import find_records, identity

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
            return bool(re.fullmatch(r"-?[0-9]+(\.[0-9]+)?", value)) and (
                Decimal(value) == self.label
            )
        return value.split() == self.value.split()

    def is_written_at(self, text: str, span: Span) -> bool:
        return self.equals(text[slice(*span)])


@dataclass
class AlignedRecord:
    """cells: those that are not empty, each with one span at most. span: covers all of them."""

    cells: dict[str, Alignment]
    span: Span | None


@dataclass
class AlignedRow:
    row: Row
    aligner: Aligner
    fields: dict[str, list[Alignment]]
    records: dict[str, list[AlignedRecord]] = field(default_factory=dict)

    def labels(self, name: str, column: str | None = None) -> list[Alignment]:
        """A field's labels, or those of one column of its records."""
        if column is None:
            return self.fields.get(name, [])
        return [one.cells[column] for one in self.records.get(name, ()) if column in one.cells]

    def spans(self, name: str) -> list[Span]:
        """Wherever a field's values or records stand."""
        records = [one.span for one in self.records.get(name, ()) if one.span]
        return records + [span for one in self.labels(name) for span in one.spans]

    def lacks(self, name: str) -> bool:
        """Whether the field is labelled as absent."""
        return self.fields.get(name, self.records.get(name)) == []


def align(row: Row, conventions: Conventions) -> AlignedRow:
    if row.source and not conventions.reference_date:
        conventions = replace(conventions, reference_date=row.source.date)
    aligner = Aligner(row.text, conventions)
    find = cache(lambda label, _: aligner.find(label))
    fields = {
        name: [Alignment(label, find(label, label_text(label))) for label in labels]
        for name, labels in row.fields.items()
    }
    return AlignedRow(row, aligner, fields, {n: _records(row, n, aligner) for n in row.records})


def _records(row: Row, name: str, aligner: Aligner) -> list[AlignedRecord]:
    filled = ({c: one for c, one in own.items() if one is not None} for own in row.records[name])
    labels = list(filter(None, filled))
    return [
        AlignedRecord(
            {c: Alignment(one, [cells[c]] if c in cells else []) for c, one in labels[at].items()},
            span,
        )
        for at, cells, span in find_records(aligner, labels, is_list=name in row.lists)
    ]


def opening(aligned: AlignedRow, most: int) -> Row:
    """The row itself or, if it has more values and records than this, the lines of its first."""
    row = aligned.row
    if sum(map(len, (*row.fields.values(), *row.records.values()))) <= most:
        return row
    ends = sorted({end for name in (*row.fields, *row.records) for _, end in aligned.spans(name)})
    if len(ends) <= most:
        return row
    end = row.text.find("\n", ends[most - 1], ends[most])
    end = ends[most - 1] if end < 0 else end
    fields = {}
    for name, labels in aligned.fields.items():
        if all(one.spans for one in labels):
            seen, kept = Counter[str](), []
            for one in labels:
                seen[one.value] += 1
                kept += [one.label] * (sum(at <= end for _, at in one.spans) >= seen[one.value])
            fields[name] = tuple(kept)
    records = {
        name: tuple(
            dict.fromkeys(row.records[name][0]) | {c: cell.label for c, cell in one.cells.items()}
            for one in own
            if one.span and one.span[1] <= end
        )
        for name, own in aligned.records.items()
    }
    return replace(row, text=row.text[:end], fields=fields, records=records, source=None)


def settle_equal_cells(records: Sequence[AlignedRecord]) -> None:
    """Where a price equals its amount, or only one of them is printed, the search cannot tell
    which is which. The records whose cells all differ tell."""
    before, printed, labelled = Counter[tuple[str, str]](), Counter[str](), Counter[str]()
    groups: list[dict[str, Alignment]] = []
    for record in records:
        by_value = defaultdict[object, dict[str, Alignment]](dict)
        for column, one in record.cells.items():
            by_value[identity(one.label)][column] = one
        groups += [group for group in by_value.values() if len(group) > 1]
        lone = [cell for group in by_value.values() if len(group) == 1 for cell in group.items()]
        labelled.update(column for column, _ in lone)
        order = [column for column, one in sorted(lone, key=lambda c: c[1].spans) if one.spans]
        printed.update(order)
        before.update((one, other) for at, one in enumerate(order) for other in order[at + 1 :])
    for group in groups:
        spans = sorted(span for one in group.values() for span in one.spans)
        lead = {c: sum(before[c, other] - before[other, c] for other in group) for c in group}
        in_order = sorted(group, key=lambda column: -lead[column])
        # Between columns that are printed as often, the later one is likelier to be the sum.
        by_share = sorted(in_order, key=lambda c: round(printed[c] / (labelled[c] or 1), 1))
        takers = [column for column in in_order if column in by_share[len(group) - len(spans) :]]
        for column, one in group.items():
            one.spans = [spans[takers.index(column)]] if column in takers else []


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
