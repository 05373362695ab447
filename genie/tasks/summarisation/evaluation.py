"""Reference summaries and summarisers in, ROUGE out."""

import unicodedata
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import regex

from genie.data import Data
from genie.errors import DataError, OptionError
from genie.metrics.comparison import SPEED, Comparison, Measure, counted, main_score
from genie.metrics.intervals import Counts, Difference, bootstrap, difference, interval
from genie.metrics.systems import Named, distinct, join, loaded, timed
from genie.rows import Row
from genie.tasks.summarisation.rows import (
    SUMMARY,
    SummaryRow,
    read_predicted_summaries,
    read_summaries,
)
from genie.text.sentences import sentence_spans

# ROUGE-L takes time and memory in the product of the two lengths.
MAX_SUMMARY_CHARACTERS = 50_000
RULE = "ROUGE F1, with stemming; ROUGE-L is summary-level"
MEASURES = {"rouge1": "ROUGE-1", "rouge2": "ROUGE-2", "rougeL": "ROUGE-L"}

# These scripts put no spaces between words, so each of their characters is a token.
_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
_TOKEN = regex.compile(
    rf"[[{_UNSPACED}]&&[\p{{L}}\p{{N}}]]\p{{M}}*"
    rf"|[\p{{L}}\p{{N}}][[\p{{L}}\p{{M}}\p{{N}}]--[{_UNSPACED}]]*",
    regex.VERSION1,
)


class Rouge:
    """rouge-score with stemming. Its own tokenizer would drop every letter outside a to z."""

    def __init__(self) -> None:
        from rouge_score.rouge_scorer import RougeScorer
        from rouge_score.tokenizers import DefaultTokenizer

        self._stem = lru_cache(maxsize=100_000)(DefaultTokenizer(use_stemmer=True).tokenize)
        # With `split_summaries` off, sentences are lines, and NLTK's data is never needed.
        self._scorer = RougeScorer(["rouge1", "rouge2", "rougeLsum"], tokenizer=self)

    def tokenize(self, text: str) -> list[str]:
        """Lower-cased words. ASCII text gets exactly rouge-score's own tokens."""
        words = _TOKEN.findall(unicodedata.normalize("NFC", text.lower()))
        return [stem for word in words for stem in (self._stem(word) if word.isascii() else [word])]

    def score(self, reference: str, summary: str) -> list[float]:
        """The F1 of each of `MEASURES`, from 0 to 1. ROUGE-L is summary-level."""
        scores = self._scorer.score(_one_sentence_a_line(reference), _one_sentence_a_line(summary))
        return [float(score.fmeasure) for score in scores.values()]


def _one_sentence_a_line(text: str) -> str:
    """A line break in a summary ends a sentence too: highlights often have no full stop."""
    return "\n".join(
        line[slice(*span)] for line in text.split("\n") for span in sentence_spans(line)
    )


@dataclass(frozen=True)
class RougeScore:
    """The mean ROUGE F1 of one summariser, or of one set of predictions.

    intervals: a 95% bootstrap interval for each measure.
    differences: each measure against the first system's.
    """

    name: str
    rouge1: float
    rouge2: float
    rougeL: float
    intervals: dict[str, tuple[float, float]]
    unanswered_rows: int
    documents_per_second: float | None
    differences: dict[str, Difference] | None = None


class RougeEvaluation(Comparison[RougeScore]):
    @property
    def rouge1(self) -> float:
        return self.model.rouge1

    @property
    def rouge2(self) -> float:
        return self.model.rouge2

    @property
    def rougeL(self) -> float:
        return self.model.rougeL

    @property
    def heading(self) -> str:
        return f"{counted(self.rows, 'row')}. {RULE}."

    def _settings(self) -> dict[str, Any]:
        return {"metric": RULE}

    def measures(self) -> list[Measure]:
        def of(key: str) -> list[Measure]:
            return main_score(
                MEASURES[key],
                lambda m: getattr(m, key),
                lambda m: m.intervals[key],
                lambda m: (m.differences or {}).get(key),
            )

        return [*(measure for key in MEASURES for measure in of(key)), SPEED]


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
        _from_model(name, loaded("Summarizer", source, device=device), gold, length)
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
    found, speed = timed(summarizer.summarize_many((row.text for row in gold), **length), len(gold))
    texts = [summary.text for summary in found]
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
