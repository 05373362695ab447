"""Calibrate a model on its held-out rows, with a verifier if that helps.

The fit is a logistic regression that, short of evidence, trusts the model's own word.
"""

import math
import time
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genie.confidence.calibration import Calibration, Features, tally
from genie.documents import Document
from genie.metrics.matching import Match
from genie.metrics.reliability import judge_results
from genie.models.folder import Trained
from genie.normalize import Conventions
from genie.pipeline.calibrate import to_result, verify
from genie.pipeline.predictions import Predictions
from genie.pipeline.request import Request, Task
from genie.pipeline.run import predict
from genie.rows import Row
from genie.trainer.alignment import AlignedRow
from genie.trainer.context import TrainingContext
from genie.trainer.loop import in_time
from genie.trainer.verifier import fit_verifier

FOLDS = 10
# The mean and the spread of each weight before any answer is seen. The rest are a field's own.
PRIORS = {
    "value": (0, 2),
    "confidence": (1, 0.5),
    "lowest": (0, 0.5),
    "rival": (0, 1.5),
    "unquoted": (0, 1),
    "rewritten": (0, 1),
    "unparsed": (0, 2),
    "support": (0, 1.5),
    "chosen": (0, 1),
    "listed": (0, 1),
    "length": (0, 0.5),
    "absent": (0, 2),
    "absent: length": (0, 0.5),
    "absent: confidence": (1, 0.5),
}
FIELD_PRIOR = (0, 0.8)
FEWEST_ANSWERS = 50
# With fewer held-out mistakes than this, no verifier could show that it helps.
FEWEST_MISTAKES = 8
# The share of the held-out log loss that a verifier must save.
LEAST_GAIN = 0.02
# Shares of the run's time: to read held-out rows, to find mistakes, and to train the verifier.
HELD_OUT_SHARE, MISTAKES_SHARE, VERIFIER_SHARE = 0.03, 0.01, 0.02
CALIBRATING_SHARE = HELD_OUT_SHARE + MISTAKES_SHARE + VERIFIER_SHARE


class Scored(NamedTuple):
    """One held-out answer. row: which row gave it."""

    row: int
    features: Features
    right: bool


class Fit(NamedTuple):
    """loss: the mean log loss of each answer, by a fit that did not see its row."""

    calibration: Calibration
    loss: float


def scored_answers(gold: Sequence[Row], found: Sequence[Predictions], match: Match) -> list[Scored]:
    judged = judge_results(gold, [to_result(predictions, None) for predictions in found], match)
    features = {
        (row, one.name, one.place, one.column): one.features
        for row, predictions in enumerate(found)
        for one in predictions.items
    }
    keys = ((one.row, one.field, one.place or 0, one.column) for one in judged)
    return [
        Scored(one.row, features[key], one.right)
        for one, key in zip(judged, keys, strict=True)
        if key in features
    ]


def predict_rows(
    trained: Trained, rows: Sequence[Row], conventions: Conventions, seconds: float
) -> list[Predictions]:
    """The model's answers on as many of the first rows as there is time for."""
    task = Task({spec.field.name: spec for spec in trained.specs}, conventions)
    requests = [Request(row.source or Document.plain(row.text), task) for row in rows]
    return in_time(requests, lambda some: list(predict(trained, some)), seconds)


def fit_calibration(answers: Sequence[Scored]) -> Fit:
    terms = [answer.features.terms() for answer in answers]
    names = sorted({*PRIORS, *(name for own in terms for name in own)})
    features = np.array([[own.get(name, 0) for name in names] for own in terms], dtype=float)
    right = np.array([answer.right for answer in answers])
    mean, spread = np.array([PRIORS.get(name, FIELD_PRIOR) for name in names], dtype=float).T

    def fit(chosen: np.ndarray) -> np.ndarray:
        x, y = features[chosen], right[chosen]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits, strain = x @ weights, (weights - mean) / spread
            value = _log_losses(logits, y).sum() + strain @ strain / 2
            return value, x.T @ (expit(logits) - y) + strain / spread

        return minimize(loss, mean, jac=True, method="L-BFGS-B").x

    folds = np.array([answer.row % FOLDS for answer in answers])
    unseen = np.zeros(len(answers))
    for fold in range(FOLDS):
        unseen[folds == fold] = features[folds == fold] @ fit(folds != fold)
    weights = dict(zip(names, fit(folds >= 0).round(4).tolist(), strict=True))
    rows = len({answer.row for answer in answers})
    calibration = Calibration(weights, rows, tally(expit(unseen).tolist(), right.tolist()))
    return Fit(calibration, float(_log_losses(unseen, right).mean()))


def _log_losses(logits: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(right, -logits, logits))


@dataclass(frozen=True)
class Calibrator:
    """Answers count as right as `genie eval` counts them by default: when they are identical."""

    trained: Trained
    rows: Sequence[AlignedRow]
    development: Sequence[Row]
    conventions: Conventions
    context: TrainingContext

    def run(self) -> Trained:
        say = self.context.display.say
        found = self.read(self.development, HELD_OUT_SHARE)
        answers = self.answers(found)
        if len(answers) < FEWEST_ANSWERS:
            say(_too_few(len(found), len(self.development), len(answers)))
            return self.trained
        plain, loss = fit_calibration(answers)
        wrong = sum(not answer.right and not answer.features.absent for answer in answers)
        done = f"Confidence is calibrated on {len(answers)} held-out answers"
        budget = self.context.budget
        is_late = time.monotonic() - budget.started > budget.seconds
        if (
            is_late
            or wrong < FEWEST_MISTAKES
            or not any(
                label.spans
                for row in self.rows
                for labels in row.fields.values()
                for label in labels
            )
        ):
            say(f"{done}.")
            return replace(self.trained, calibration=plain)
        verified, verified_loss = self.with_verifier(found)
        helps = verified_loss < (1 - LEAST_GAIN) * loss
        say(
            f"{done}. A verifier takes their log loss from {loss:.3f} to {verified_loss:.3f}, so "
            f"it is {'kept' if helps else 'left out'}."
        )
        return verified if helps else replace(self.trained, calibration=plain)

    def with_verifier(self, found: Sequence[Predictions]) -> tuple[Trained, float]:
        """The model with a verifier and a calibration that uses it, and their held-out loss."""
        answers = self.read([aligned.row for aligned in self.rows], MISTAKES_SHARE)
        context = self.context.afresh(VERIFIER_SHARE)
        verifier = fit_verifier(self.trained.model, self.rows, answers, context)
        calibration, loss = fit_calibration(self.answers(verify(verifier, found)))
        return replace(self.trained, verifier=verifier, calibration=calibration), loss

    def read(self, rows: Sequence[Row], share: float) -> list[Predictions]:
        seconds = share * self.context.budget.seconds
        return predict_rows(self.trained, rows, self.conventions, seconds)

    def answers(self, found: Sequence[Predictions]) -> list[Scored]:
        return scored_answers(self.development[: len(found)], found, "strict")


def _too_few(read: int, held_out: int, answers: int) -> str:
    needed = math.ceil(FEWEST_ANSWERS * read / answers) if answers else FEWEST_ANSWERS
    remedy = (
        "Give more --minutes."
        if read < held_out
        else f"About {needed} held-out rows would do: label more rows, or give --dev."
    )
    return (
        f"Confidence is not calibrated: that takes {FEWEST_ANSWERS} held-out answers, and there "
        f"were {answers}. {remedy}"
    )
