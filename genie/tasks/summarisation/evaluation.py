"""Reference summaries and summarisers in, ROUGE out."""

import time
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from genie.data import Data
from genie.errors import DataError, OptionError
from genie.metrics.intervals import Counts, bootstrap, difference, interval
from genie.metrics.joining import join
from genie.metrics.scores import RougeEvaluation, RougeScore
from genie.metrics.systems import Named, distinct, loaded, with_progress
from genie.rows import Row
from genie.tasks.summarisation.rouge import MEASURES, Rouge
from genie.tasks.summarisation.rows import (
    SUMMARY,
    SummaryRow,
    read_predicted_summaries,
    read_summaries,
)

# ROUGE-L takes time and memory in the product of the two lengths.
MAX_SUMMARY_CHARACTERS = 50_000


class _Written(NamedTuple):
    """One system's summary of each gold row, or None where it has none."""

    name: str
    summaries: Sequence[str | None]
    notes: Sequence[str] = ()
    documents_per_second: float | None = None


def evaluate_summaries(
    data: Data,
    models: Named,
    predictions: Named,
    *,
    length: dict[str, int | None],
    text_column: str | None,
    device: str | None,
) -> RougeEvaluation:
    """Score each system, and compare it with the first. length: `summarize_many`'s options."""
    if not models and any(value is not None for value in length.values()):
        raise OptionError("sentences and tokens limit a model's summaries, not predictions.")
    gold = read_summaries(data, text_column)
    _check_lengths([(row.origin, row.summary) for row in gold])
    # Predictions are read first, so that a mistake in them costs no model's time.
    given = [_from_predictions(name, source, gold, text_column) for name, source in predictions]
    made = [
        _from_model(name, loaded("Summarizer", source, device), gold, length)
        for name, source in models
    ]
    rouge = Rouge()
    scores: list[RougeScore] = []
    notes: list[str] = []
    baseline: dict[str, Counts] = {}
    for written in (*made, *given):
        name = distinct(written.name, [score.name for score in scores])
        counts = _counts(rouge, gold, written._replace(name=name))
        score = _score(written._replace(name=name), counts)
        if scores:
            gaps = {key: difference(scores[0].name, baseline[key], counts[key]) for key in counts}
            score = replace(score, differences=gaps)
        baseline = baseline or counts
        scores.append(score)
        notes.extend(f"{name}: {note}" for note in written.notes)
    return RougeEvaluation(len(gold), tuple(scores), tuple(notes))


def _from_model(
    name: str, summarizer: Any, gold: Sequence[SummaryRow], length: dict[str, int | None]
) -> _Written:
    started = time.perf_counter()
    summaries: Iterator[Any] = summarizer.summarize_many((row.text for row in gold), **length)
    texts = [summary.text for summary in with_progress(summaries, len(gold))]
    speed = len(gold) / max(time.perf_counter() - started, 1e-9)
    return _Written(name or summarizer.name, texts, documents_per_second=speed)


def _from_predictions(
    name: str, source: Any, gold: Sequence[SummaryRow], text_column: str | None
) -> _Written:
    wanted = [Row(row.text, {}, row.id, origin=row.origin) for row in gold]
    joined, notes = join(wanted, read_predicted_summaries(source, text_column))
    return _Written(name, [str(row.fields[SUMMARY][0]) if row else None for row in joined], notes)


def _check_lengths(summaries: Sequence[tuple[str, str]]) -> None:
    for origin, summary in summaries:
        if len(summary) > MAX_SUMMARY_CHARACTERS:
            raise DataError(
                f"{origin}: the summary is past ROUGE's limit of {MAX_SUMMARY_CHARACTERS:,} "
                "characters. Shorten it."
            )


def _counts(rouge: Rouge, gold: Sequence[SummaryRow], written: _Written) -> dict[str, Counts]:
    """Each document as one gold and one predicted value, right to the degree of its ROUGE.

    The micro F1 of such counts is the mean ROUGE, so the same intervals and test apply.
    """
    pairs = [(row, summary or "") for row, summary in zip(gold, written.summaries, strict=True)]
    _check_lengths([(f"{written.name}, for {row.origin}", summary) for row, summary in pairs])
    scores = np.array([rouge.score(row.summary, summary) for row, summary in pairs])
    ones = np.ones((len(gold), 2))
    return {key: np.column_stack([f1, ones]) for key, f1 in zip(MEASURES, scores.T, strict=True)}


def _score(written: _Written, counts: dict[str, Counts]) -> RougeScore:
    rouge1, rouge2, rouge_l = (100 * float(counts[key][:, 0].mean()) for key in MEASURES)
    return RougeScore(
        written.name,
        rouge1,
        rouge2,
        rouge_l,
        intervals={key: interval(bootstrap(counts[key])) for key in MEASURES},
        unanswered_rows=sum(summary is None for summary in written.summaries),
        documents_per_second=written.documents_per_second,
    )
