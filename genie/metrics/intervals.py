"""How far an F1 could move on other documents like these, and whether two F1s really differ.

Documents are the unit of resampling, since the fields of one document fail together.
`counts` is always (documents, 3): the correct, gold and predicted values in each.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from genie.metrics.matching import f1_from

RESAMPLES = 2000
SEED = 12345

Counts = NDArray[np.float64]
Interval = tuple[float, float]


@dataclass(frozen=True)
class Difference:
    """A model's F1 less the first model's, with a paired 95% interval and a two-sided test."""

    baseline: str
    f1: float
    interval: Interval
    p_value: float


def bootstrap(counts: Counts) -> NDArray[np.float64]:
    """The F1 of each resample. Every model draws the same documents, so the draws are paired."""
    return np.array([f1_from(*(times @ counts)) for times in _draws(len(counts))])


def intervals_of(parts: Sequence[Mapping[int, Sequence[int]]], documents: int) -> list[Interval]:
    """The interval of each part of the counts, such as a field, given by document.

    A resample that holds none of a rare field's values says nothing of it, and is left out.
    """
    from scipy.sparse import dok_array

    table = dok_array((3 * len(parts), documents))
    for place, part in enumerate(parts):
        for side, numbers in enumerate(zip(*part.values(), strict=True)):
            table[3 * place + side, list(part)] = numbers
    matrix = table.tocsr()
    totals = np.array([matrix @ times for times in _draws(documents)]).reshape(RESAMPLES, -1, 3)
    samples = ([f1_from(*one) for one in own.tolist() if any(one)] for own in totals.swapaxes(0, 1))
    return [interval(np.array(own or [100.0])) for own in samples]


def _draws(size: int) -> Iterator[NDArray[np.intp]]:
    """How often each resample draws each document."""
    random = np.random.default_rng(SEED)
    return (np.bincount(random.integers(size, size=size), minlength=size) for _ in range(RESAMPLES))


def interval(samples: NDArray[np.float64]) -> Interval:
    """The central 95% of the samples."""
    low, high = np.percentile(samples, [2.5, 97.5])
    return float(low), float(high)


def difference(name: str, baseline: Counts, counts: Counts) -> Difference:
    """How far an F1 lies above that of the baseline called `name`, on the same documents."""
    return Difference(
        name,
        float(f1_from(*counts.sum(0)) - f1_from(*baseline.sum(0))),
        interval(bootstrap(counts) - bootstrap(baseline)),
        p_value(baseline, counts),
    )


def p_value(first: Counts, second: Counts) -> float:
    """Approximate randomisation: how often swapping answers by a coin gives so wide a gap."""
    random, change = np.random.default_rng(SEED), second - first
    first_total, second_total = first.sum(0), second.sum(0)

    def gap(moved: Counts) -> float:
        return abs(f1_from(*(first_total + moved)) - f1_from(*(second_total - moved)))

    observed = gap(np.zeros(3)) - 1e-9
    swaps = (random.integers(2, size=len(change)) @ change for _ in range(RESAMPLES))
    return (1 + sum(bool(gap(moved) >= observed) for moved in swaps)) / (1 + RESAMPLES)
