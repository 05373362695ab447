"""Fit a calibration: a logistic regression that, short of evidence, trusts the model's own word."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy.optimize import minimize
from scipy.special import expit

from genie.confidence.calibration import Calibration, Features, tally
from genie.metrics.matching import Match
from genie.metrics.reliability import judge_results
from genie.pipeline.calibrate import to_result
from genie.pipeline.predictions import Predictions
from genie.rows import Row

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
    "absent": (0, 2),
    "absent: confidence": (1, 0.5),
}
FIELD_PRIOR = (0, 0.8)


class Case(NamedTuple):
    """One held-out answer. row: which row gave it."""

    row: int
    features: Features
    right: bool


class Fit(NamedTuple):
    """loss: the mean log loss of each answer, by a fit that did not see its row."""

    calibration: Calibration
    loss: float


def cases_of(gold: Sequence[Row], found: Sequence[Predictions], match: Match) -> list[Case]:
    judged = judge_results(gold, [to_result(predictions, None) for predictions in found], match)
    return [
        Case(one.row, own[one.place or 0].features, one.right)
        for one in judged
        for own in [
            [prediction for prediction in found[one.row].items if prediction.name == one.field]
        ]
    ]


def fit_calibration(cases: Sequence[Case]) -> Fit:
    terms = [case.features.terms() for case in cases]
    names = sorted({*PRIORS, *(name for own in terms for name in own)})
    features = np.array([[own.get(name, 0) for name in names] for own in terms], dtype=float)
    right = np.array([case.right for case in cases])
    mean, spread = np.array([PRIORS.get(name, FIELD_PRIOR) for name in names], dtype=float).T

    def fit(chosen: np.ndarray) -> np.ndarray:
        x, y = features[chosen], right[chosen]

        def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
            logits, strain = x @ weights, (weights - mean) / spread
            value = _log_losses(logits, y).sum() + strain @ strain / 2
            return value, x.T @ (expit(logits) - y) + strain / spread

        return minimize(loss, mean, jac=True, method="L-BFGS-B").x

    folds = np.array([case.row % FOLDS for case in cases])
    unseen = np.zeros(len(cases))
    for fold in range(FOLDS):
        unseen[folds == fold] = features[folds == fold] @ fit(folds != fold)
    weights = dict(zip(names, fit(folds >= 0).round(4).tolist(), strict=True))
    rows = len({case.row for case in cases})
    calibration = Calibration(weights, rows, tally(expit(unseen).tolist(), right.tolist()))
    return Fit(calibration, float(_log_losses(unseen, right).mean()))


def _log_losses(logits: np.ndarray, right: np.ndarray) -> np.ndarray:
    return np.logaddexp(0, np.where(right, -logits, logits))
