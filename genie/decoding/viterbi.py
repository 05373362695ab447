"""The best well-formed BIO tagging. Tag 0 is O; field f has B at 2f + 1 and I at 2f + 2."""

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from genie.decoding.protocol import Scores


def well_formed(tags: int) -> NDArray[np.bool_]:
    """(before, after): an I may follow only the B or I of its own field. A text starts after O."""
    before, after = np.ogrid[:tags, :tags]
    return (after == 0) | (after % 2 == 1) | (before == after) | (before == after - 1)


def best_tags(scores: Scores, transitions: Scores) -> list[int]:
    """scores: (words, tags); transitions: (before, after)."""
    words, tags = scores.shape
    transitions = np.where(well_formed(tags), transitions, -np.inf)
    best = transitions[0] + scores[0]
    came_from = np.empty((words, tags), dtype=np.int64)
    for word in range(1, words):
        paths = best[:, None] + transitions
        came_from[word] = paths.argmax(0)
        best = paths.max(0) + scores[word]
    path = [int(best.argmax())]
    for word in range(words - 1, 0, -1):
        path.append(int(came_from[word, path[-1]]))
    return path[::-1]


def tagged_spans(tags: list[int]) -> Iterator[tuple[int, int, int]]:
    """Each value's field, first word, and the word before which it stops."""
    for first, tag in enumerate(tags):
        if tag % 2:
            stop = first + 1
            while stop < len(tags) and tags[stop] == tag + 1:
                stop += 1
            yield tag // 2, first, stop
