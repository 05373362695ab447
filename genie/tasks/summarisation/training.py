"""Train a summariser on (text, summary) rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from statistics import fmean

import numpy as np

from genie.errors import DataError
from genie.models import folder
from genie.models.folder import TrainedRanker
from genie.selection import oracle
from genie.selection.choosing import choose
from genie.selection.protocol import Marked, Ranker
from genie.tasks.summarisation.rows import SummaryRow
from genie.text.sentences import sentence_spans
from genie.trainer.checkpoint import digest
from genie.trainer.context import open_context
from genie.trainer.loop import in_time
from genie.trainer.options import TrainOptions
from genie.trainer.rankers import marked_stream, prepare_ranker
from genie.trainer.result import TrainResult, summariser_card
from genie.trainer.split import hold_out

# The vocabulary is learnt from at most so many rows, and the length is chosen up to this.
VOCABULARY_ROWS, MOST_SENTENCES = 2000, 12
# Checkpoints differ by a point or so of ROUGE, and single rows by about ten.
ROUGE_SPREAD = 10.0


def train_summariser(
    rows: Sequence[SummaryRow],
    development: Sequence[SummaryRow] | None,
    options: TrainOptions,
    out: Path,
    started: float,
) -> TrainResult:
    rows = [row for row in rows if row.text.strip() and row.summary.strip()]
    if not rows:
        raise DataError('no row has both a "text" and a "summary" to learn from.')
    run = digest(options, [(row.text, row.summary) for row in (*rows, *(development or ()))])
    if development is None:
        rows, development = hold_out(rows, None, options.seed)

    with open_context(out, run, options, started) as context:
        context.display.say(f"{len(rows)} rows to train on, {len(development)} for development.")
        texts = (row.text for row in rows[:VOCABULARY_ROWS])
        recipe = replace(prepare_ranker(options.arch, texts, 1, options), spread=ROUGE_SPREAD)
        recipe = recipe.with_epochs(options.epochs)
        ranker = recipe.model

        def score(most: int | None, seconds: float) -> tuple[float, int]:
            scores = in_time(development[:most], lambda some: _by_length(ranker, some), seconds)
            return 100 * max(map(fmean, zip(*scores, strict=True))), len(scores)

        marked = cache(lambda index: mark(rows[index]))
        stream = marked_stream(ranker, marked, len(rows), options.seed)
        progress = context.fit(recipe, stream, score if development else None)
        if context.accelerator.is_main_process:
            sample = development[: progress.development_rows] or rows
            sentences = 1 + int(np.mean(_by_length(ranker, sample), 0).argmax())
            card = summariser_card(options, recipe.base, len(rows), progress)
            context.save(
                out,
                lambda to: folder.save_ranker(
                    TrainedRanker(options.arch, ranker, sentences), to, card
                ),
            )
            context.display.say(f"Saved {out}. Its summaries have up to {sentences} sentences.")
    return TrainResult(out, (), progress.best_f1, progress.epochs, None)


def mark(row: SummaryRow) -> Marked:
    """A row's sentences, with the oracle's marked."""
    sentences = _sentences(row)
    labels = np.zeros((len(sentences), 1), dtype=np.float32)
    chosen = oracle.greedy(range(len(sentences)), oracle.rouge(sentences, row.summary))
    # A summary that shares no word with its text still gives an example: the text's opening.
    labels[chosen or [0]] = 1
    return Marked(sentences, labels, np.ones_like(labels))


def _by_length(ranker: Ranker, rows: Sequence[SummaryRow]) -> list[list[float]]:
    """Each row's ROUGE with one sentence, with two, and so on."""
    documents = [_sentences(row) for row in rows]
    return [
        [rouge(choose(sentences, scores[:, 0], count=n + 1)) for n in range(MOST_SENTENCES)]
        for row, sentences, scores in zip(rows, documents, ranker.scores(documents), strict=True)
        for rouge in [oracle.rouge(sentences, row.summary)]
    ]


def _sentences(row: SummaryRow) -> list[str]:
    return [row.text[start:end] for start, end in sentence_spans(row.text)]
