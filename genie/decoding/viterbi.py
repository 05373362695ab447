"""The best well-formed BIO tagging. Tag 0 is O; field f has B at 2f + 1 and I at 2f + 2."""

from collections.abc import Iterator

import numpy as np

from genie.decoding.protocol import Scores


def best_tags(log_probs: Scores) -> list[int]:
    """log_probs: (words, tags). An I may follow only the B or I of its own field."""
    words, tags = log_probs.shape
    best = log_probs[0].copy()
    best[2::2] = -np.inf
    came_from = np.empty((words, tags), dtype=np.int64)
    begins = np.arange(1, tags, 2)
    for word in range(1, words):
        came_from[word] = best.argmax()
        came_from[word, 2::2] = begins + (best[2::2] > best[1::2])
        best = best[came_from[word]] + log_probs[word]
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
