"""Whether confidences can be acted on: calibration, and how much is covered at a precision.

The unit is an answer: each value or cell returned, and each "absent". `confidence` and `right`
have one entry an answer. A confidence is from 0 to 1, or NaN if none was given; scores run to 100.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genie.confidence.calibration import Calibration, tally
from genie.metrics.matching import Match, Rule, labels_of, pair_up, values_of
from genie.metrics.records import has_records, pair_records
from genie.metrics.values import spreadsheet_labels
from genie.result import Evidence, Result
from genie.rows import Label, Row, label_text

BINS = 10
PRECISIONS = (90, 95, 98)

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Answer(NamedTuple):
    """One document's values or records, and what a `Result` has for each field, by gold name."""

    fields: Mapping[str, Sequence[Any]]
    evidence: Mapping[str, Sequence[Any]]
    absent: Mapping[str, float]

    @classmethod
    def of(cls, result: Result) -> "Answer":
        fields = {name: values_of(value) for name, value in result.fields.items()}
        return cls(fields, result.evidence, result.absent)

    def entry(self, name: str, place: int | None, column: str) -> Evidence | None:
        """The evidence of one cell of the record at `place`."""
        entries = self.evidence.get(name, ())
        record = entries[place] if place is not None and place < len(entries) else None
        return record.get(column) if isinstance(record, Mapping) else None


class Judged(NamedTuple):
    """One answer to a field of the gold row at index `row`.

    place: its index in the field's evidence, which for a cell is its record's; None for "absent",
        or for a value with no entry.
    column: which cell of that record it is.
    """

    row: int
    field: str
    place: int | None
    confidence: float
    right: bool
    column: str | None = None


@dataclass(frozen=True)
class Bin:
    """The answers in one tenth of the range: their mean confidence, and the share that is right."""

    answers: int
    confidence: float
    accuracy: float


@dataclass(frozen=True)
class Reliability:
    """answers: how many there are; unrated_answers have no confidence.
    ece: the expected calibration error, over the `reliability` bins.
    coverage: the share of answers that can be accepted at "90", "95" and "98" percent precision.
        Like `ece`, it is None where no answer has a confidence.
    """

    answers: int
    unrated_answers: int
    ece: float | None
    coverage: dict[str, float] | None
    reliability: list[Bin]


@dataclass(frozen=True)
class Threshold:
    """What labelled rows prove of a wanted `precision`. Like it, `min_confidence` is from 0 to 1.

    rows: those that count, which the model was not trained on.
    min_confidence: the least that proves it, or None. coverage: the share of answers it accepts.
    provable: the highest precision, from 0 to 1, that the rows prove at any threshold.
    more_rows: how many more would prove it, if they went as well; None if it is proved, or if no
        number would.
    """

    precision: float
    rows: int
    min_confidence: float | None = None
    coverage: float | None = None
    provable: float = 0.0
    more_rows: int | None = None

    def __str__(self) -> str:
        wanted = f"a precision of {self.precision:g}"
        if self.min_confidence is not None:
            return (
                f"these rows prove {wanted} with --min-confidence {self.min_confidence:g}, which "
                f"accepts {self.coverage:.1f}% of the answers."
            )
        if not self.rows:
            return f"{wanted} needs rows that the model was not trained on, with confidences."
        remedy = "More rows would not help. Improve the model"
        if self.more_rows:
            remedy = f"About {self.more_rows:,} more would do, if they went as well. Label them"
        return (
            f"{wanted} is not proved: these {self.rows:,} rows prove at most {self.provable:g}. "
            f"{remedy}, or ask for less."
        )


class Curve(NamedTuple):
    """What is accepted at each distinct confidence and above, the highest first."""

    threshold: Floats
    coverage: Floats
    precision: Floats

    def coverage_at(self, precision: float) -> float:
        """The greatest share that a threshold accepts with at least this precision."""
        return float(self.coverage[self.precision >= precision].max(initial=0))


def judge_results(
    gold: Sequence[Row], results: Sequence[Result], match: Match, locale: str | None = None
) -> list[Judged]:
    """Every answer to a field that its row labels, with fields named alike in both."""
    answers = list(map(Answer.of, results))
    return judge_answers(spreadsheet_labels(gold, locale), answers, Rule(match, locale))


def judge_answers(
    gold: Sequence[Row], answers: Sequence[Answer | None], rule: Rule
) -> list[Judged]:
    """A number that was left unsettled is neither a value nor "absent", and so is no answer."""
    judged = []
    for index, (row, answer) in enumerate(zip(gold, answers, strict=True)):
        for name, labels in labels_of(row).items():
            if answer is None or name not in answer.fields:
                continue
            values = answer.fields[name]
            if not values and not answer.evidence.get(name):
                sure = answer.absent.get(name, math.nan)
                judged.append(Judged(index, name, None, sure, not labels))
            judge = _judge_cells if has_records(labels, values) else _judge_values
            judged += (Judged(index, name, *own) for own in judge(name, labels, answer, rule))
    return judged


def _judge_values(
    name: str, labels: Sequence[Label], answer: Answer, rule: Rule
) -> Iterator[tuple]:
    entries: dict[str, deque[tuple[int, float]]] = defaultdict(deque)
    for place, entry in enumerate(answer.evidence.get(name, ())):
        if isinstance(entry, Evidence) and entry.value:
            entries[entry.value.strip()].append((place, entry.confidence))
    right = set(pair_up(labels, answer.fields[name], rule).values())
    for index, value in enumerate(answer.fields[name]):
        own = entries[label_text(value).strip()]
        yield (*(own.popleft() if own else (None, math.nan)), index in right)


def _judge_cells(name: str, labels: Sequence[Any], answer: Answer, rule: Rule) -> Iterator[tuple]:
    for _, place, cells in pair_records(labels, answer.fields[name], rule):
        for column, cell in cells.items():
            if cell.predicted is not None:
                entry = answer.entry(name, place, column)
                yield place, entry.confidence if entry else math.nan, cell.right, column


def arrays(answers: Sequence[Judged]) -> tuple[Floats, Flags]:
    """`confidence` and `right`."""
    confidence = np.array([answer.confidence for answer in answers], dtype=np.float64)
    return confidence, np.array([answer.right for answer in answers], dtype=np.bool_)


def prove(precision: float, answers: Sequence[Judged]) -> Threshold:
    """The least confidence from which answers like these reach the precision, by 95% certainty."""
    rated = [answer for answer in answers if not math.isnan(answer.confidence)]
    rows = len({answer.row for answer in rated})
    if not rated:
        return Threshold(precision, rows)
    # Rounded down to `tally`'s steps, so that each counts just what its threshold accepts.
    confidences = [math.floor(round(1000 * answer.confidence, 6)) / 1000 for answer in rated]
    own = Calibration({}, rows, tally(confidences, [answer.right for answer in rated]))
    found = Threshold(precision, rows, provable=math.floor(1000 * own.best_bound()) / 1000)
    if (least := own.proven(precision)) is None:
        return replace(found, more_rows=own.rows_needed(precision))
    coverage = 100 * least.answers / len(answers)
    return replace(found, min_confidence=least.confidence, coverage=coverage)


def measure(confidence: Floats, right: Flags) -> Reliability:
    ece, accepted = calibration_error(confidence, right), curve(confidence, right)
    coverage = None if ece is None else {str(p): accepted.coverage_at(p) for p in PRECISIONS}
    unrated = int(np.isnan(confidence).sum())
    return Reliability(len(right), unrated, ece, coverage, bins(confidence, right))


def bins(confidence: Floats, right: Flags) -> list[Bin]:
    """The points of a reliability diagram. A bin with no answers is left out."""
    places = np.minimum(np.floor(confidence * BINS), BINS - 1)
    return [
        Bin(int(own.sum()), 100 * float(confidence[own].mean()), 100 * float(right[own].mean()))
        for place in range(BINS)
        if (own := places == place).any()
    ]


def calibration_error(confidence: Floats, right: Flags) -> float | None:
    """The expected gap between confidence and accuracy; None where there is no confidence."""
    found = bins(confidence, right)
    gaps = sum(one.answers * abs(one.confidence - one.accuracy) for one in found)
    return gaps / sum(one.answers for one in found) if found else None


def curve(confidence: Floats, right: Flags) -> Curve:
    """Equal confidences are accepted together, and an answer with none is never accepted."""
    given = ~np.isnan(confidence)
    negated, group, sizes = np.unique(-confidence[given], return_inverse=True, return_counts=True)
    accepted, correct = sizes.cumsum(), np.bincount(group, right[given]).cumsum()
    return Curve(-negated, 100 * accepted / len(confidence), 100 * correct / accepted)
