"""From scores to sentences: rank, skip repeats, fill a budget, and restore document order."""

import math
from collections.abc import Sequence

import numpy as np

from genie.selection.protocol import Table
from genie.text.sentences import terms


def choose(
    sentences: Sequence[str],
    scores: Table,
    *,
    threshold: float = -math.inf,
    count: int | None = None,
    tokens: int | None = None,
    skip_repeats: bool = True,
) -> list[int]:
    """The indices of the best sentences, in order. The very best needs to pass no threshold.

    scores: (sentences,). tokens: the most words in all; a sentence that would pass it is skipped.
    skip_repeats: skip a sentence that shares a word trigram with one already chosen.
    """
    chosen: list[int] = []
    seen: set[tuple[str, ...]] = set()
    room = math.inf if tokens is None else tokens
    for index in np.argsort(-scores, kind="stable").tolist():
        if len(chosen) == count or (chosen and scores[index] < threshold):
            break
        words = terms(sentences[index])
        trigrams = {tuple(words[at : at + 3]) for at in range(max(len(words) - 2, 1))}
        if len(words) <= room and not (skip_repeats and seen & trigrams):
            chosen.append(index)
            seen |= trigrams
            room -= len(words)
    return sorted(chosen)
