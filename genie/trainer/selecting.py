"""Fit a sentence selector where documents are long, and cut training rows as it will cut others."""

import random
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

import numpy as np

from genie.architectures import RankerKind
from genie.models.protocol import Model
from genie.schema import FieldSpec
from genie.selection.protocol import Marked, Ranker, Table
from genie.selection.selector import Selector, union
from genie.text.words import Span
from genie.trainer.alignment import AlignedRow
from genie.trainer.context import TrainingContext
from genie.trainer.marking import SplitRow, best_cut, measure
from genie.trainer.options import TrainOptions
from genie.trainer.rankers import LinearFit, marked_stream, prepare_ranker

FOLDS = 4
# A selector is not used if it has too few rows to learn from, or would gain or keep too little.
FEWEST_ROWS, LEAST_ALIGNED = 20, 0.8
MOST_READ, LEAST_RECALL = 0.6, 0.93
NEURAL_SHARE = 0.3


class Guide(NamedTuple):
    """What the selector makes of one training row. tokens: its length, or at least that."""

    split: SplitRow
    marked: Marked
    scores: Table
    tokens: int


@dataclass(frozen=True)
class Selection:
    """guides: by the id of each row."""

    selector: Selector
    guides: dict[int, Guide]

    def sentences(self, row: AlignedRow, chance: random.Random, line_dropout: float) -> list[Span]:
        """A row as the model will meet it, with its values, less a share of the idle sentences."""
        split, marked, scores, _ = self.guides[id(row)]
        kept = set(np.flatnonzero(marked.labels.any(1)).tolist())
        share = line_dropout * chance.random() ** 0.5
        for index in union(self.selector.cuts, split.sentences, scores):
            if chance.random() >= share:
                kept.add(index)
        return [split.spans[index] for index in sorted(kept or {0})]

    def covers(self, row: AlignedRow, window: int) -> bool:
        """Whether the row is too long to be read whole."""
        return id(row) in self.guides and self.guides[id(row)].tokens > window

    def meant(self, row: AlignedRow, specs: Sequence[FieldSpec]) -> AlignedRow:
        """The row without the places where a value's words stand for another reason."""
        split, marked, scores, _ = self.guides[id(row)]
        likely = (marked.labels > 0) | (scores > [cut.threshold for cut in self.selector.cuts])
        fields = {
            spec.field.name: [
                replace(one, spans=[s for s in one.spans if own[list(split.place(s))].any()])
                for one in row.fields[spec.field.name]
            ]
            for spec, own in zip(specs, likely.T, strict=True)
            if spec.field.name in row.fields
        }
        return replace(row, fields=fields)


def fit_selector(
    rows: Sequence[AlignedRow],
    specs: Sequence[FieldSpec],
    model: Model,
    options: TrainOptions,
    context: TrainingContext,
) -> Selection | None:
    """A selector for rows that are longer than the model's window, if it serves."""
    if options.selector == "none" or not model.shares_encoding:
        return None
    every = [row for row in rows if row.row.text.strip()]
    sizes = [len(model.vocabulary.encode(row.row.text[: 20 * model.window])) for row in every]
    if options.selector == "auto" and sum(sizes) < 1.5 * model.window * len(sizes):
        return None
    if problem := _obstacle(every, specs):
        context.display.say(f"Long texts are read whole, since {problem}.")
        return None

    kind: RankerKind = "tfidf" if options.selector == "auto" else options.selector
    with context.display.phase("Fitting the selector"):
        return _fit(kind, every, sizes, specs, options, context)


def _fit(
    kind: RankerKind,
    every: Sequence[AlignedRow],
    sizes: Sequence[int],
    specs: Sequence[FieldSpec],
    options: TrainOptions,
    context: TrainingContext,
) -> Selection | None:
    splits = [SplitRow(row, specs) for row in every]
    linear = LinearFit([split.sentences for split in splits], len(specs))
    indices = range(len(splits))
    # A value may stand in many places. A first fit to all of them tells which the oracle takes.
    linear.fit([split.every_align() for split in splits], indices)
    marked = [s.oracle(scores) for s, scores in zip(splits, linear.scores(indices), strict=True)]
    ranker: Ranker
    if kind == "tfidf":
        ranker, scores, held = linear.ranker, _cross_validated(linear, marked), splits
    else:
        count = len(every) - max(len(every) // 10, FEWEST_ROWS // 4)
        ranker = _fit_neural(kind, marked[:count], options, context.briefly(NEURAL_SHARE))
        scores, held = ranker.scores([split.sentences for split in splits]), splits[count:]

    held_scores = scores[-len(held) :]
    cuts = [best_cut(held, held_scores, field) for field in range(len(specs))]
    recall, share, neglected = measure(held, held_scores, cuts)
    found = f"The {kind} selector keeps {recall:.1%} of held-out values in {share:.0%} of the text"
    if neglected:
        found += f", but it misses many of {specs[neglected[0]].field.name!r}"
    falls_short = recall < LEAST_RECALL or share > MOST_READ or neglected
    if options.selector == "auto" and falls_short:
        context.display.say(f"{found}, so long texts are read whole.")
        return None
    context.display.say(f"{found}.")
    guides = dict(zip(map(id, every), map(Guide, splits, marked, scores, sizes), strict=True))
    return Selection(Selector(kind, ranker, cuts), guides)


def _obstacle(rows: Sequence[AlignedRow], specs: Sequence[FieldSpec]) -> str | None:
    if len(rows) < FEWEST_ROWS:
        return f"a selector needs {FEWEST_ROWS} rows"
    for spec in specs:
        name = spec.field.name
        if spec.columns:
            return f"a selector could lose records of {name!r}"
        aligned = [bool(one.spans) for row in rows for one in row.fields.get(name, ())]
        if spec.options or spec.generates or sum(aligned) <= LEAST_ALIGNED * len(aligned):
            return f"a selector cannot learn where {name!r} stands"
    return None


def _cross_validated(linear: LinearFit, marked: Sequence[Marked]) -> list[Table]:
    """Each row's scores by a ranker that has not seen it. The last fit is to all the rows."""
    indices = range(len(marked))
    scores: dict[int, Table] = {}
    for fold in range(FOLDS):
        linear.fit(marked, [index for index in indices if index % FOLDS != fold])
        scores |= zip(indices[fold::FOLDS], linear.scores(indices[fold::FOLDS]), strict=True)
    linear.fit(marked, indices)
    return [scores[index] for index in indices]


def _fit_neural(
    kind: str, marked: Sequence[Marked], options: TrainOptions, context: TrainingContext
) -> Ranker:
    texts = (sentence for document in marked for sentence in document.sentences)
    recipe = prepare_ranker(kind, texts, marked[0].labels.shape[1], options.for_selector())
    stream = marked_stream(recipe.model, marked.__getitem__, len(marked), options.seed)
    context.fit(recipe, stream, None, "Training the selector")
    return recipe.model
