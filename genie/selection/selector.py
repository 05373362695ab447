"""In extraction: keep the sentences that any field may need."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from genie.architectures import RankerKind
from genie.selection.choosing import choose
from genie.selection.protocol import Ranker, Table
from genie.text.sentences import sentence_spans
from genie.text.words import Span


@dataclass(frozen=True)
class Cut:
    """How one field's sentences are chosen."""

    threshold: float
    skip_repeats: bool = False

    def keep(self, sentences: Sequence[str], scores: Table) -> list[int]:
        return choose(sentences, scores, threshold=self.threshold, skip_repeats=self.skip_repeats)


@dataclass(frozen=True)
class Selector:
    """cuts: one for each of the ranker's outputs, which are the model's fields."""

    kind: RankerKind
    ranker: Ranker
    cuts: Sequence[Cut]

    def select(self, text: str) -> list[Span]:
        """The sentences to read. They serve all the fields, so no value depends on those asked."""
        spans = sentence_spans(text)
        sentences = [text[start:end] for start, end in spans]
        [scores] = self.ranker.scores([sentences])
        return [spans[index] for index in union(self.cuts, sentences, scores)]


def union(cuts: Iterable[Cut], sentences: Sequence[str], scores: Table) -> list[int]:
    kept = (cut.keep(sentences, own) for cut, own in zip(cuts, scores.T, strict=True))
    return sorted({index for indices in kept for index in indices})
