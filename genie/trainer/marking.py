"""A row's sentences, and which of them hold its values."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence

import numpy as np

from genie.schema import FieldSpec
from genie.selection import oracle
from genie.selection.oracle import Place
from genie.selection.protocol import Marked, Table
from genie.text.sentences import sentence_spans
from genie.text.words import Span
from genie.trainer.alignment import PlacedRow


class SplitRow:
    """values: for each field, each placed value's places; None where the row does not tell."""

    def __init__(self, row: PlacedRow, specs: Sequence[FieldSpec]) -> None:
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

    def every_place(self) -> Marked:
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
