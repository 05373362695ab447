"""Labelled sentence pairs and NLI models in, accuracy out."""

import math
import os
from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from genie.data import Data
from genie.data.evidence import probability
from genie.errors import OptionError
from genie.metrics.comparison import (
    Comparison,
    Measure,
    counted,
    figure,
    main_score,
    reliability_measures,
)
from genie.metrics.intervals import Counts, Difference, bootstrap, difference, interval
from genie.metrics.reliability import Reliability, measure
from genie.metrics.systems import Named, distinct, join, loaded, timed
from genie.rows import Label, Row
from genie.tasks.nli.judgement import RELATIONS
from genie.tasks.nli.rows import LABEL, PairRow, read_labelled_pairs, read_predicted_labels


@dataclass(frozen=True)
class NliScore(Reliability):
    """The accuracy of one NLI model, or of one set of predictions.

    confusion: the count of pairs, by gold label and then by predicted label.
    difference: against the first system; its `f1` is the gap in accuracy.
    """

    name: str
    accuracy: float
    accuracy_interval: tuple[float, float]
    confusion: dict[str, dict[str, int]]
    unanswered_rows: int
    pairs_per_second: float | None
    difference: Difference | None

    def recall(self, label: str) -> float | None:
        """Among the pairs that were answered."""
        answers = self.confusion[label]
        return 100 * answers[label] / total if (total := sum(answers.values())) else None


class NliEvaluation(Comparison[NliScore]):
    @property
    def accuracy(self) -> float:
        return self.model.accuracy

    @property
    def heading(self) -> str:
        return f"{counted(self.rows, 'labelled pair')}."

    def _settings(self) -> dict[str, Any]:
        return {"metric": "accuracy"}

    def measures(self) -> list[Measure]:
        def recall(label: str, model: NliScore) -> str:
            return figure(model.recall(label))

        return [
            *main_score("Accuracy", lambda m: m.accuracy, lambda m: m.accuracy_interval),
            *(Measure(f"Recall, {label}", partial(recall, label)) for label in RELATIONS),
            *reliability_measures(),
            Measure("Pairs a second", lambda m: (s := m.pairs_per_second) and f"{s:,.0f}"),
        ]


class _Labels(NamedTuple):
    """One system's label and confidence for each labelled pair. A missing label is None."""

    name: str
    answers: Sequence[tuple[Label | None, float]]
    notes: Sequence[str] = ()
    pairs_per_second: float | None = None


def evaluate_nli(
    data: Data, models: Named, predictions: Named, device: str | None
) -> NliEvaluation:
    """Score each system, and compare it with the first."""
    if any(source is None for _, source in models):
        raise OptionError("there is no default NLI model. Train one with `genie train --arch nli`.")
    if not all(isinstance(s, str | os.PathLike) or hasattr(s, "verify_many") for _, s in models):
        raise OptionError("some of the models are NLI models and some are not. Score them apart.")
    rows = read_labelled_pairs(data)
    gold = [row for row in rows if row.label]
    # Predictions are read first, so that a mistake in them costs no model's time.
    given = [_from_predictions(name, source, rows) for name, source in predictions]
    made = [
        _from_model(name, loaded("Verifier", source, device=device), gold)
        for name, source in models
    ]
    notes = []
    if unlabelled := len(rows) - len(gold):
        notes.append(f"pairs that have no label, and so are not scored: {unlabelled:,}.")
    scores: list[NliScore] = []
    baseline: tuple[str, Counts] | None = None
    for system in (*made, *given):
        name = distinct(system.name, [score.name for score in scores])
        score, counts = _score(gold, system._replace(name=name), baseline)
        baseline = baseline or (name, counts)
        scores.append(score)
        notes.extend(f"{name}: {note}" for note in system.notes)
    return NliEvaluation(len(gold), tuple(scores), tuple(notes))


def _from_model(name: str, verifier: Any, gold: Sequence[PairRow]) -> _Labels:
    pairs = ((row.premise, row.hypothesis) for row in gold)
    found, speed = timed(verifier.verify_many(pairs), len(gold))
    answers = [(one.label, one.confidence) for one in found]
    return _Labels(name or verifier.name, answers, pairs_per_second=speed)


def _from_predictions(name: str, source: Any, rows: Sequence[PairRow]) -> _Labels:
    """Unlabelled pairs are joined too, since a file of predictions has a line for each."""
    wanted = [Row(row.text, {}, row.id, origin=row.origin) for row in rows]
    joined, notes = join(wanted, read_predicted_labels(source))
    answers = [
        (one.fields[LABEL][0], probability(one.extra.get("confidence")))
        if one
        else (None, math.nan)
        for row, one in zip(rows, joined, strict=True)
        if row.label
    ]
    return _Labels(name, answers, notes if any(label is None for label, _ in answers) else ())


def _score(
    gold: Sequence[PairRow], system: _Labels, baseline: tuple[str, Counts] | None
) -> tuple[NliScore, Counts]:
    """A premise's pairs fail together, so premises are resampled.

    Each pair counts as one gold and one predicted value, whose micro F1 is the accuracy.
    """
    labels, confidence = zip(*system.answers, strict=True)
    pairs = [(row.label, label) for row, label in zip(gold, labels, strict=True)]
    right = np.array([wanted == label for wanted, label in pairs])
    places: dict[str, int] = {}
    premises = [places.setdefault(row.premise, len(places)) for row in gold]
    sizes = np.bincount(premises)
    counts = np.column_stack([np.bincount(premises, right), sizes, sizes]).astype(np.float64)
    score = NliScore(
        **vars(measure(np.array(confidence), right)),
        name=system.name,
        accuracy=100 * float(right.mean()),
        accuracy_interval=interval(bootstrap(counts)),
        confusion={g: {p: pairs.count((g, p)) for p in RELATIONS} for g in RELATIONS},
        unanswered_rows=labels.count(None),
        pairs_per_second=system.pairs_per_second,
        difference=baseline and difference(*baseline, counts),
    )
    return score, counts
