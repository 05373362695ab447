"""ROUGE F1 of one summary against its reference, in any script."""

import unicodedata
from functools import lru_cache

import regex

from genie.text.sentences import sentence_spans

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
