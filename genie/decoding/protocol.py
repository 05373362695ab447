"""What decoding asks of a network: encode once, then step several rows over candidate tokens."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray

Scores = NDArray[np.float32]
# The tokens to score at one position; None is the whole vocabulary.
Candidates = Sequence[int] | None


class Feed(NamedTuple):
    """Tokens that go on a row from `position`. Whatever the row held from there on is forgotten.

    candidates: what may follow each of the last `len(candidates)` tokens.
    """

    row: int
    position: int
    tokens: Sequence[int]
    candidates: Sequence[Candidates]


class Session(Protocol):
    """Encoded inputs, and the decoder rows that read them. It belongs to one call."""

    def step(self, feeds: Sequence[Feed]) -> list[list[Scores]]:
        """For each feed, the logits of each of its sets of candidates.

        A row that is left out of a step has ended, and is never fed again.
        """

    def attention(self, source: int, rows: Sequence[Sequence[int]]) -> list[Scores]:
        """For each row of tokens, (tokens, source): where the decoder looks after each of them."""


class Decodable(Protocol):
    def open(self, inputs: Sequence[Sequence[int]], readers: Sequence[int]) -> Session:
        """Encode each input once. `readers[row]` is the input that the row reads."""
