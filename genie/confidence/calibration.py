"""The probability that an answer is right, and the confidence that a wanted precision takes."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from genie.errors import OptionError

# The chance that a threshold's true precision is below its bound.
RISK = 0.05
# No model is surer than this, so that a logit stays finite.
_EDGE = 1e-4


class Features(NamedTuple):
    """What is known of one answer: a value, or that there is none.

    field: empty where nothing is to be learnt of the field.
    confidence, lowest: the model's probability of the whole answer, and of its least sure token.
    rival: its probability of the likeliest other value, found in another passage.
    unquoted: the value is not in the text. rewritten: it differs from its quote.
    unparsed: it is not of its field's type, or has two readings.
    support: the verifier's, from -1 to 1; 0 where there is none.
    chosen: it is one of a field's options. listed: it is an item of a list, or a cell.
    passages: how many the document has, each of them a chance for a false answer.
    """

    field: str
    absent: bool
    confidence: float
    lowest: float = 1.0
    rival: float = 0.0
    unquoted: bool = False
    rewritten: bool = False
    unparsed: bool = False
    support: float = 0.0
    chosen: bool = False
    listed: bool = False
    passages: int = 1

    def terms(self) -> dict[str, float]:
        """The terms of the logistic regression. Model folders store their weights by name."""
        if self.absent:
            own = {"absent": 1.0, "absent: confidence": logit(self.confidence)}
            own["absent: length"] = math.log(self.passages)
            return own | ({f"absent: field {self.field}": 1.0} if self.field else {})
        return ({f"field {self.field}": 1.0} if self.field else {}) | {
            "value": 1.0,
            "confidence": logit(self.confidence),
            "lowest": logit(self.lowest) - logit(self.confidence),
            "rival": self.rival,
            "unquoted": self.unquoted,
            "rewritten": self.rewritten,
            "unparsed": self.unparsed,
            "support": self.support,
            "chosen": self.chosen,
            "listed": self.listed,
            "length": math.log(self.passages),
        }


class Tally(NamedTuple):
    """Of the held-out answers with at least this confidence: how many, and how many were right."""

    confidence: float
    answers: int
    right: int


@dataclass(frozen=True)
class Calibration:
    """rows: how many held-out rows it was fitted on. tallies: from the surest answers down."""

    weights: dict[str, float]
    rows: int
    tallies: list[Tally]

    def probability(self, features: Features) -> float:
        terms = features.terms().items()
        total = sum(self.weights.get(name, 0.0) * value for name, value in terms)
        return 0.5 + 0.5 * math.tanh(total / 2)

    def threshold(self, precision: float) -> float:
        """The least confidence at which the held-out answers prove the precision."""
        if proven := self.proven(precision):
            return proven.confidence
        remedy = "More held-out rows would not help. Train on more rows, or ask for less."
        if more := self.rows_needed(precision):
            remedy = (
                f"About {more:,} more would do, if they went as well. Train with them in --dev, "
                "or ask for less."
            )
        raise OptionError(
            f"a precision of {precision:g} cannot be promised: this model's {self.rows} held-out "
            f"rows prove at most {math.floor(1000 * self.best_bound()) / 1000:g}. {remedy}"
        )

    def proven(self, precision: float) -> Tally | None:
        """The lowest tally whose bound reaches the precision."""
        bounds = zip(self.tallies, self._bounds(1), strict=True)
        return min((one for one, bound in bounds if bound >= precision), default=None)

    def best_bound(self) -> float:
        return float(self._bounds(1).max())

    def rows_needed(self, precision: float) -> int | None:
        """How many more rows would prove it, if their answers were as good as these."""
        enough = (t for t in np.geomspace(1.05, 100, 60) if self._bounds(t).max() >= precision)
        return next((math.ceil(self.rows * (times - 1)) for times in enough), None)

    def _bounds(self, times: float) -> NDArray:
        _, answers, right = np.array(self.tallies).T
        return lower_bound(right * times, answers * times)


def lower_bound(right: NDArray, answers: NDArray) -> NDArray:
    """Clopper and Pearson's one-sided bound on a share."""
    from scipy.special import betaincinv

    return np.where(right > 0, betaincinv(np.maximum(right, 1), answers - right + 1, RISK), 0.0)


def tally(confidences: Sequence[float], right: Sequence[bool]) -> list[Tally]:
    """A threshold takes all the answers of one confidence, or none of them."""
    levels, level_of = np.unique(-np.round(confidences, 3), return_inverse=True)
    answers, good = np.bincount(level_of).cumsum(), np.bincount(level_of, right).cumsum()
    return [Tally(-float(c), int(n), int(k)) for c, n, k in zip(levels, answers, good, strict=True)]


def logit(probability: float) -> float:
    inside = min(max(probability, _EDGE), 1 - _EDGE)
    return math.log(inside / (1 - inside))
