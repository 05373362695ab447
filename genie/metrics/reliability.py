"""Whether confidences can be acted on: calibration, and how much is covered at a precision.

The unit is an answer: each value returned, and each "absent". `confidence` and `right` have one
entry an answer. A confidence runs from 0 to 1, or is NaN if none was given; scores run to 100.
"""

import math
from collections import defaultdict, deque
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genie.metrics.matching import Match, pair_up, values_of
from genie.result import Result
from genie.rows import Label, Row, label_text

BINS = 10
PRECISIONS = (90, 95, 98)

Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]


class Rated(NamedTuple):
    """A field's answer. evidence: each entry's value and confidence; absent: that of no value."""

    values: Sequence[Label]
    evidence: Sequence[tuple[str | None, float]] = ()
    absent: float = math.nan


class Judged(NamedTuple):
    """One answer to a field of the gold row at index `row`.

    place: its index in the field's evidence; None for "absent", or for a value with no entry.
    """

    row: int
    field: str
    place: int | None
    confidence: float
    right: bool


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


class Curve(NamedTuple):
    """What is accepted at each distinct confidence and above, the highest first."""

    threshold: Floats
    coverage: Floats
    precision: Floats

    def coverage_at(self, precision: float) -> float:
        """The greatest share that a threshold accepts with at least this precision."""
        return float(self.coverage[self.precision >= precision].max(initial=0))


def judge_results(gold: Sequence[Row], results: Sequence[Result], match: Match) -> list[Judged]:
    """Every answer to a field that its row labels, with fields named alike in both."""
    return [
        answer
        for index, (row, result) in enumerate(zip(gold, results, strict=True))
        for name, labels in row.fields.items()
        if name in result.fields
        for answer in judge_field(index, name, labels, rated(result, name), match)
    ]


def rated(result: Result, name: str) -> Rated:
    evidence = [(entry.value, entry.confidence) for entry in result.evidence[name]]
    return Rated(values_of(result.fields[name]), evidence, result.absent.get(name, math.nan))


def judge_field(
    row: int, name: str, labels: Sequence[Label], answer: Rated, match: Match
) -> Iterator[Judged]:
    """A number that was left unsettled is neither a value nor "absent", and so is no answer."""
    entries: dict[str | None, deque[tuple[int, float]]] = defaultdict(deque)
    for place, (value, confidence) in enumerate(answer.evidence):
        entries[value and value.strip()].append((place, confidence))
    if not answer.values and None not in entries:
        yield Judged(row, name, None, answer.absent, not labels)
    right = set(pair_up(labels, answer.values, match).values())
    for index, label in enumerate(answer.values):
        own = entries[label_text(label).strip()]
        entry, stated = own.popleft() if own else (None, math.nan)
        yield Judged(row, name, entry, stated, index in right)


def arrays(answers: Sequence[Judged]) -> tuple[Floats, Flags]:
    """`confidence` and `right`."""
    confidence = np.array([answer.confidence for answer in answers], dtype=np.float64)
    return confidence, np.array([answer.right for answer in answers], dtype=np.bool_)


def probability(written: object) -> float:
    """A confidence from a file. Another program's score that is not from 0 to 1 is none."""
    try:
        number = float(str(written).replace(",", "."))  # a spreadsheet may write 0,95
    except ValueError:
        return math.nan
    return number if 0 <= number <= 1 else math.nan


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
