"""Which sentences hold a row's values, and the thresholds at which a selector keeps them."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from genie.schema import FieldSpec
from genie.selection import oracle
from genie.selection.oracle import Place
from genie.selection.protocol import Marked, Table
from genie.selection.selector import Cut, union
from genie.text.sentences import sentence_spans
from genie.text.words import Span
from genie.trainer.alignment import AlignedRow

# A threshold goes down as long as each further held-out value costs fewer sentences than this,
# and then a little more, for values that were not seen.
SENTENCES_A_VALUE, SLACK = 40, 0.25
# Repeats are skipped only if that lost none of at least so many held-out values.
FEWEST_TO_SKIP = 100
# The greedy search takes the cube of a field's values. Past so many, each is placed by itself.
MOST_GREEDY = 20
LEAST_FIELD_RECALL = 0.85


class SplitRow:
    """values: for each field, each aligned value's places; None where the row does not tell."""

    def __init__(self, row: AlignedRow, specs: Sequence[FieldSpec]) -> None:
        self.spans = sentence_spans(row.row.text)
        self.sentences = [row.row.text[start:end] for start, end in self.spans]
        self.values: list[list[list[Place]] | None] = []
        for spec in specs:
            labels = row.fields.get(spec.field.name)
            found = [[self.place(span) for span in one.spans] for one in labels or () if one.spans]
            if spec.field.many and not spec.field.unique:
                # Each repeat is a value of its own, so no other place can stand in for it.
                found = [[place] for place in sorted({p for places in found for p in places})]
            self.values.append(found if found or labels == [] else None)

    def place(self, span: Span) -> Place:
        first = bisect_right(self.spans, span[0], key=lambda sentence: sentence[1])
        return tuple(range(first, bisect_left(self.spans, span[1], key=lambda s: s[0])))

    def every_align(self) -> Marked:
        """Each value's places share its weight, since nothing yet tells which one is meant."""
        marked = self._unmarked()
        for field, values in enumerate(self.values):
            for places in values or ():
                holders = sorted({index for place in places for index in place})
                marked.labels[holders, field] = 1
                marked.weights[holders, field] = 1 / len(holders)
        return marked

    def oracle(self, preference: Table) -> Marked:
        """The fewest sentences that hold each field's values; among equals, those preferred.

        A value's other places may or may not be meant, so they teach nothing.
        """
        marked = self._unmarked()
        for field, values in enumerate(self.values):
            holders = sorted({i for places in values or () for place in places for i in place})
            holders.sort(key=preference[:, field].__getitem__, reverse=True)
            if values and len(values) > MOST_GREEDY:
                best = (
                    max(own, key=lambda at: preference[list(at), field].sum()) for own in values
                )
                chosen = [index for place in best for index in place]
            else:
                chosen = oracle.greedy(holders, oracle.coverage(values or ()))
            marked.weights[holders, field] = 0
            marked.labels[chosen, field] = marked.weights[chosen, field] = 1
        return marked

    def held(self, field: int, kept: Sequence[int]) -> int:
        """How many of a field's values stand whole in these sentences."""
        holds = set(kept).issuperset
        return sum(any(map(holds, places)) for places in self.values[field] or ())

    def _unmarked(self) -> Marked:
        known = np.array([values is not None for values in self.values], dtype=np.float32)
        weights = np.tile(known, (len(self.spans), 1))
        return Marked(self.sentences, np.zeros_like(weights), weights)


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
) -> tuple[float, float, list[int]]:
    """The share of the values, and of the characters, in the sentences kept; and the fields whose
    values are often lost, which the others' recall would hide."""
    held, values, read, length = np.zeros(len(cuts)), np.zeros(len(cuts)), 0, 0
    for split, table in zip(splits, scores, strict=True):
        kept = union(cuts, split.sentences, table)
        held += [split.held(field, kept) for field in range(len(cuts))]
        values += [len(own or ()) for own in split.values]
        read += sum(len(split.sentences[index]) for index in kept)
        length += sum(map(len, split.sentences))
    neglected = np.flatnonzero(held < LEAST_FIELD_RECALL * values).tolist()
    return held.sum() / max(values.sum(), 1), read / max(length, 1), neglected
