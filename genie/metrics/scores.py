"""What an evaluation of fields returns. Every score runs from 0 to 100."""

from collections.abc import Iterator
from dataclasses import dataclass
from operator import attrgetter
from typing import Any

from genie.metrics.comparison import (
    NONE,
    SPEED,
    Comparison,
    Measure,
    Table,
    counted,
    figure,
    main_score,
    reliability_measures,
    span,
)
from genie.metrics.intervals import Difference, Interval
from genie.metrics.matching import RULES, Match
from genie.metrics.reliability import Reliability, Threshold


@dataclass(frozen=True)
class Score:
    """Micro precision, recall and F1, and the counts of values behind them."""

    f1: float
    precision: float
    recall: float
    correct: int
    gold: int
    predicted: int


@dataclass(frozen=True)
class FieldScore(Score):
    """f1_interval: a 95% bootstrap interval.

    exact_match: the share of labelled fields whose whole answer is right.
    absent_accuracy: the same among those labelled absent; None where there are none.
    errors: how many errors there are of each kind.
    """

    f1_interval: Interval
    exact_match: float
    absent_accuracy: float | None
    errors: dict[str, int]


@dataclass(frozen=True)
class RecordScore(FieldScore):
    """A record field's scores, which count cells. records: those that count whole records."""

    records: Score
    columns: dict[str, FieldScore]


@dataclass(frozen=True)
class ModelScore(Reliability, FieldScore):
    """One model's scores over all the fields, or those of one set of predictions.

    document_match: the share of documents with every labelled field right.
    records: counts the whole records of all fields; None where no field has records.
    matched_by_value: the labels of a CSV that are right by value, though not as written.
    threshold: None unless a precision was asked for.
    in_text, rewritten: for gold values that stand in the text, and for those that do not.
    unanswered_rows: rows with a failed prediction or none.
    trained_on_rows, documents_per_second: None for predictions.
    signatures: sacreBLEU's record of the settings behind `chrf` and `bleu`.
    """

    name: str
    f1_strict: float
    f1_loose: float
    f1_upper: float
    document_match: float
    chrf: float | None
    bleu: float | None
    fields: dict[str, FieldScore]
    records: Score | None
    in_text: Score
    rewritten: Score
    matched_by_value: int
    threshold: Threshold | None
    unanswered_rows: int
    trained_on_rows: int | None
    documents_per_second: float | None
    signatures: dict[str, str]
    difference: Difference | None = None

    def parts(self) -> dict[tuple[str, str | None], FieldScore]:
        """Each field's scores, and after a record field's those of its columns."""
        parts: dict[tuple[str, str | None], FieldScore] = {}
        for name, score in self.fields.items():
            parts[name, None] = score
            if isinstance(score, RecordScore):
                parts |= {(name, column): own for column, own in score.columns.items()}
        return parts


@dataclass(frozen=True, repr=False)
class Evaluation(Comparison[ModelScore]):
    match: Match

    @property
    def f1(self) -> float:
        return self.model.f1

    @property
    def precision(self) -> float:
        return self.model.precision

    @property
    def recall(self) -> float:
        return self.model.recall

    @property
    def fields(self) -> dict[str, FieldScore]:
        return self.model.fields

    @property
    def min_confidence(self) -> float | None:
        """The threshold for the precision that was asked for; None unless the rows prove one."""
        return self.model.threshold.min_confidence if self.model.threshold else None

    @property
    def heading(self) -> str:
        return (
            f"{counted(self.rows, 'row')}, {counted(self.models[0].gold, 'gold value')}. "
            f"Matching is {self.match}: {RULES[self.match]}."
        )

    def _settings(self) -> dict[str, Any]:
        return {"match": self.match, "match_rule": RULES[self.match]}

    def measures(self) -> list[Measure]:
        first = self.models[0]
        balance = "Precision and recall in one figure: their harmonic mean."
        return [
            *main_score(
                f"F1, {self.match}", lambda m: m.f1, lambda m: m.f1_interval, meaning=balance
            ),
            *(
                _share(f"F1, {rule}", f"f1_{rule}", f"F1 by this rule: {RULES[rule]}.")
                for rule in RULES
                if rule in ("strict", "loose") and rule != self.match
            ),
            Measure(
                "F1, whole records",
                lambda m: m.records and f1_figure(m.records),
                "A record counts only if all of its cells are right.",
            ),
            _share("Precision", "precision", "Of the values given, the share that is right."),
            _share("Recall", "recall", "Of the gold values, the share that was found."),
            Measure(
                f"Recall, in the text ({first.in_text.gold:,})",
                lambda m: _recall(m.in_text),
                "Of the gold values that can be copied as they stand.",
            ),
            Measure(
                f"Recall, need rewriting ({first.rewritten.gold:,})",
                lambda m: _recall(m.rewritten),
                "Of those that the text writes in another form, or not at all.",
            ),
            _share("Exact match, fields", "exact_match", "Fields whose whole answer is right."),
            _share("Exact match, documents", "document_match", "Documents with every field right."),
            _share("Absent fields right", "absent_accuracy", "Absent fields that were left empty."),
            *reliability_measures(),
            *_threshold_measures(first.threshold),
            _share(
                "chrF", "chrf", "Letters shared with the gold value, so a near miss earns some."
            ),
            _share("BLEU", "bleu", "Words shared with the gold value, as a mean over the values."),
            SPEED,
            Measure(
                "Rows trained on",
                lambda m: (n := m.trained_on_rows) is not None and f"{n:,}",
                "Rows that the model saw in training, on which it scores too well.",
            ),
        ]

    def tables(self) -> list[Table]:
        [overall], first = super().tables(), self.models[0]
        for kind in first.errors:
            counts = (f"{model.errors[kind]:,}" for model in self.models)
            overall.rows.append([f"Errors: {kind.replace('_', ' ')}", *counts])
        lines = [_lines(model) for model in self.models]
        if len(lines) == 1:
            header = [
                "field",
                "gold",
                "precision",
                "recall",
                "F1",
                "95% interval",
                "exact",
                "absent",
            ]
            return [overall, Table(header, [[title, *figures(own)] for title, own in lines[0]])]
        rows = [
            [line[0][0], f"{line[0][1].gold:,}", *(f1_figure(score) for _, score in line)]
            for line in zip(*lines, strict=True)
        ]
        return [overall, Table(["F1 by field", "gold", *overall.header[1:]], rows)]


def _lines(model: ModelScore) -> Iterator[tuple[str, Score]]:
    for (name, column), score in model.parts().items():
        yield name if column is None else f"{name}.{column}", score
        if isinstance(score, RecordScore):
            yield f"{name}, whole records", score.records


def f1_figure(score: Score) -> str:
    """A dash where there was nothing to find and nothing was found."""
    return figure(score.f1 if score.gold or score.predicted else None)


def _recall(score: Score) -> str:
    return figure(score.recall if score.gold else None)


def figures(score: Score) -> list[str]:
    """Gold values, precision, recall, F1, its interval, exact match and absent accuracy."""
    precision = figure(score.precision if score.predicted else None)
    counts = [f"{score.gold:,}", precision, _recall(score), f1_figure(score)]
    if not isinstance(score, FieldScore):
        return [*counts, NONE, NONE, NONE]
    interval = span(score.f1_interval) if score.gold or score.predicted else NONE
    return [*counts, interval, figure(score.exact_match), figure(score.absent_accuracy)]


def _threshold_measures(asked: Threshold | None) -> list[Measure]:
    if asked is None:
        return []
    return [
        Measure(
            f"Min confidence for a precision of {asked.precision:g}",
            lambda m: (
                "not proved" if (least := m.threshold.min_confidence) is None else f"{least:g}"
            ),
            "The least confidence at which these rows prove it, with 95% certainty.",
        ),
        _share("Coverage there", "threshold.coverage", "The share of answers that it accepts."),
    ]


def _share(title: str, key: str, meaning: str) -> Measure:
    return Measure(title, lambda model: figure(attrgetter(key)(model)), meaning)
