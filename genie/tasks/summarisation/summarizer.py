"""Extractive summaries: a document's best sentences, as they stand and in their order."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path

from genie.documents.reading import DocumentLike, as_document, chunks
from genie.errors import DataError, OptionError
from genie.models.folder import TrainedRanker
from genie.models.loading import load_summariser
from genie.result import Sentence, Summary
from genie.selection.choosing import choose
from genie.selection.protocol import Table, probability
from genie.text.sentences import sentence_spans
from genie.text.words import Span, as_written

# How much is read ahead of the summary that the caller is waiting for.
CHUNK_CHARACTERS = 200_000


class Summarizer:
    """A loaded summariser. It keeps no state between calls, so threads may share it.

    `sentences` and `tokens` (words) each bound a summary. With neither, it has the number of
    sentences that did best in training.
    """

    def __init__(self, trained: TrainedRanker, name: str) -> None:
        self._trained, self.name = trained, name

    @classmethod
    def load(cls, model: str | os.PathLike[str], *, device: str | None = None) -> "Summarizer":
        """Load a model folder or a Hub id."""
        name = Path(model) if isinstance(model, os.PathLike) else model
        return cls(load_summariser(name, device), str(name))

    def summarize(
        self, text: DocumentLike, sentences: int | None = None, tokens: int | None = None
    ) -> Summary:
        """A Path is a file; a str is always the text itself."""
        [summary] = self.summarize_many([text], sentences, tokens)
        return summary

    def summarize_many(
        self, texts: Iterable[DocumentLike], sentences: int | None = None, tokens: int | None = None
    ) -> Iterator[Summary]:
        """A summary of each text: lazy, batched and in order."""
        if isinstance(texts, str | Path):
            raise DataError("`summarize_many` takes a list of texts. For one, use `summarize`.")
        for name, value in (("sentences", sentences), ("tokens", tokens)):
            if value is not None and (not isinstance(value, int) or value < 1):
                raise OptionError(f"{name} must be a whole number above 0; got {value!r}.")
        count = sentences if sentences or tokens else self._trained.sentences
        return (
            summary
            for chunk in chunks((as_document(t).text for t in texts), len, CHUNK_CHARACTERS)
            for summary in self._summaries(chunk, count, tokens)
        )

    def _summaries(
        self, texts: list[str], count: int | None, tokens: int | None
    ) -> Iterator[Summary]:
        spans = [sentence_spans(text) for text in texts]
        split = [[t[slice(*span)] for span in own] for t, own in zip(texts, spans, strict=True)]
        for own in zip(split, spans, self._trained.ranker.scores(split), strict=True):
            yield _summary(*own, count, tokens)


def _summary(
    sentences: list[str], spans: list[Span], scores: Table, count: int | None, tokens: int | None
) -> Summary:
    chosen = tuple(
        Sentence(sentences[index], *spans[index], round(float(probability(scores[index, 0])), 4))
        for index in choose(sentences, scores[:, 0], count=count, tokens=tokens)
    )
    return Summary("\n".join(as_written(sentence.text) for sentence in chosen), chosen)
