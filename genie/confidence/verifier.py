"""The NLI network as an extractor's verifier: does the passage around a quote bear it out?"""

from collections.abc import Sequence

import torch

from genie.confidence.nli import BATCH, NliNetwork, Pair
from genie.schema import label
from genie.text.vocabulary import REWRITE, Vocabulary
from genie.text.words import Span

# The characters on each side of a quote that the premise takes in.
CONTEXT = 60
CONTRADICTED, ENTAILED = 0, 1
# It learns mostly from made-up mistakes, so its certainty is worth only so much.
_SUREST = 6.0


class ValueVerifier:
    """vocabulary: the extractor's. names: the fields that it has learnt."""

    def __init__(self, network: NliNetwork, vocabulary: Vocabulary, names: Sequence[str]) -> None:
        self.network, self.vocabulary, self.names = network, vocabulary, names
        # No text is ever shown with this sign, so it can mark where the quote stands.
        self._mark = vocabulary.pieces(REWRITE, spaced=False)

    def pair(self, text: str, name: str, span: Span, relation: int = -1) -> Pair:
        start, end = span
        parts = text[max(start - CONTEXT, 0) : start], text[start:end], text[end : end + CONTEXT]
        before, quote, after = map(self.vocabulary.encode, parts)
        said = self.vocabulary.encode(f"The {label(name)} is")
        return Pair((*before, *self._mark, *quote, *self._mark, *after), (*said, *quote), relation)

    @torch.inference_mode()
    def support(self, pairs: Sequence[Pair]) -> list[float]:
        """From -1 for a quote that is surely not the field's value, to 1."""
        found: list[float] = []
        for first in range(0, len(pairs), BATCH):
            logits = self.network.logits(pairs[first : first + BATCH])
            lead = logits[:, ENTAILED] - logits[:, CONTRADICTED]
            found += (lead / _SUREST).clamp(-1, 1).tolist()
        return found
