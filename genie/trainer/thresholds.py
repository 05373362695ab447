"""Set a selector's thresholds by its scores on held-out rows, and measure what they keep."""

from collections.abc import Sequence

import numpy as np

from genie.selection.protocol import Table
from genie.selection.selector import Cut, union
from genie.trainer.marking import SplitRow

# A threshold goes down as long as each further held-out value costs fewer sentences than this,
# and then a little more, for values that were not seen.
SENTENCES_A_VALUE, SLACK = 40, 0.25
# Repeats are skipped only if that lost none of at least so many held-out values.
FEWEST_TO_SKIP = 100
LEAST_FIELD_RECALL = 0.85


def best_cut(splits: Sequence[SplitRow], scores: Sequence[Table], field: int) -> Cut:
    own = [table[:, field] for table in scores]
    # The score down to which one must read to meet each value. The best sentence is always read.
    needs = [
        np.inf if need == column.max() else need
        for split, column in zip(splits, own, strict=True)
        for places in split.values[field] or ()
        for need in [max(column[list(place)].min() for place in places)]
    ]
    optional = np.sort(np.concatenate([np.delete(column, column.argmax()) for column in own]))
    # Whatever the ranker holds more likely than not is kept, so the search starts at a logit of 0.
    levels = np.array([0.0, *sorted((need for need in needs if need < 0), reverse=True)])
    sentences = len(optional) - np.searchsorted(optional, levels)
    gains = np.arange(len(levels)) - sentences / SENTENCES_A_VALUE
    plain = Cut(round(float(levels[gains.argmax()]) - SLACK, 3))
    skipping = Cut(plain.threshold, skip_repeats=True)
    kept, kept_skipping = (
        sum(s.held(field, cut.keep(s.sentences, c)) for s, c in zip(splits, own, strict=True))
        for cut in (plain, skipping)
    )
    return skipping if kept_skipping == kept >= FEWEST_TO_SKIP else plain


def measure(
    splits: Sequence[SplitRow], scores: Sequence[Table], cuts: Sequence[Cut]
) -> tuple[float, float]:
    """The share of the placed values, and of the characters, in the sentences kept."""
    held = values = read = length = 0
    for split, table in zip(splits, scores, strict=True):
        kept = union(cuts, split.sentences, table)
        held += sum(split.held(field, kept) for field in range(len(cuts)))
        values += sum(len(own or ()) for own in split.values)
        read += sum(len(split.sentences[index]) for index in kept)
        length += sum(map(len, split.sentences))
    return held / max(values, 1), read / max(length, 1)


def neglected_field(
    splits: Sequence[SplitRow], scores: Sequence[Table], cuts: Sequence[Cut]
) -> int | None:
    """A field whose values are often lost, which the others' recall would hide."""
    kept = [union(cuts, s.sentences, table) for s, table in zip(splits, scores, strict=True)]
    for field in range(len(cuts)):
        held = sum(split.held(field, own) for split, own in zip(splits, kept, strict=True))
        if held < LEAST_FIELD_RECALL * sum(len(split.values[field] or ()) for split in splits):
            return field
    return None
