"""Train the NLI model on (premise, hypothesis, label) rows."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from statistics import fmean

import torch

from genie.confidence.nli import VECTOR_SCALE, NliConfig, NliNetwork, Pair, standardised
from genie.tasks.nli.judgement import RELATIONS
from genie.tasks.nli.model import NliModel, save_nli
from genie.tasks.nli.rows import PairRow
from genie.tasks.nli.vectors import load_vectors
from genie.trainer.checkpoint import digest
from genie.trainer.context import open_context
from genie.trainer.loop import in_time
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import ENCODER_BASE, nli_recipe
from genie.trainer.result import TrainResult, nli_card
from genie.trainer.split import hold_out
from genie.trainer.stream import Stream

RANDOM_ROWS = 4096


def train_nli(
    given: Sequence[PairRow],
    given_development: Sequence[PairRow] | None,
    options: TrainOptions,
    out: Path,
    started: float,
) -> TrainResult:
    run = digest(options, [(row.text, row.label) for row in (*given, *(given_development or ()))])
    labelled = [row for row in given if row.label]
    if given_development is None:
        rows, development = hold_out(labelled, None, options.seed, lambda row: row.premise)
    else:
        rows, development = labelled, [row for row in given_development if row.label]

    with open_context(out, run, options, started) as context:
        unlabelled = len(given) - len(labelled)
        context.display.say(
            f"{len(rows)} pairs to train on, {len(development)} for development."
            + (f" {unlabelled} have no label, and are left out." if unlabelled else "")
        )
        base = options.base or ENCODER_BASE
        model = _new_model(base, rows, options)
        recipe = nli_recipe(model, base, options.learning_rate).with_epochs(options.epochs)

        @cache
        def pair(index: int) -> list[Pair]:
            row = rows[index]
            return [model.pair(row.premise, row.hypothesis, RELATIONS.index(row.label))]

        def right(some: Sequence[PairRow]) -> list[bool]:
            found = model.judge((row.premise, row.hypothesis) for row in some)
            return [row.label == one.label for row, one in zip(some, found, strict=True)]

        def score(most: int | None, seconds: float) -> tuple[float, int]:
            scores = in_time(development[:most], right, seconds)
            return 100 * fmean(scores), len(scores)

        stream = Stream(range(len(rows)), pair, options.seed)
        progress = context.fit(recipe, stream, score if development else None)
        if context.accelerator.is_main_process:
            context.save(
                out, lambda to: save_nli(model, to, nli_card(options, base, len(rows), progress))
            )
            accuracy = f" Development accuracy: {progress.best_f1:.1f}." if development else ""
            context.display.say(f"Saved {out}.{accuracy}")
    return TrainResult(out, (), progress.best_f1, progress.epochs, None)


def _new_model(base: str, rows: Sequence[PairRow], options: TrainOptions) -> NliModel:
    vectors = load_vectors(base, (row.text for row in rows))
    chance = torch.Generator().manual_seed(options.seed)
    random_rows = torch.randn(RANDOM_ROWS, vectors.table.shape[1], generator=chance)
    table = torch.cat([standardised(vectors.table), VECTOR_SCALE * random_rows])
    shape = NliConfig(len(table), table.shape[1], pooling=options.pooling or "attention")
    network = NliNetwork(shape, table)
    return NliModel(network, vectors.tokenizer, vectors.unknown, options.remove_shared)
