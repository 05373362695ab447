"""What the two sequence-to-sequence networks, T5 and the LSTM, have in common."""

from collections.abc import Iterable, Sequence
from itertools import islice
from typing import NamedTuple, Protocol

from torch import Tensor

from genie.decoding.protocol import Decodable, Feed, Scores
from genie.text.vocabulary import Ids


class Pairs(NamedTuple):
    """A lesson: one encoder input, and a decoder prompt with its target for each field."""

    source: Ids
    pairs: Sequence[tuple[Ids, Ids]]

    @property
    def size(self) -> int:
        return len(self.source) + sum(len(prompt) + len(target) for prompt, target in self.pairs)


class Seq2Seq(Decodable, Protocol):
    bf16: bool

    def attention(self, source: Sequence[int], tokens: Sequence[int]) -> Tensor:
        """(tokens, source): where the decoder looks after each token that it is fed."""


def regroup(scores: Iterable[Scores], feeds: Sequence[Feed]) -> list[list[Scores]]:
    """Scores in the order of all the feeds' candidates, as one list a feed."""
    remaining = iter(scores)
    return [list(islice(remaining, len(feed.candidates))) for feed in feeds]
