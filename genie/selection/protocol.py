"""What selection and summarising ask of a model that ranks sentences."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Protocol

import numpy as np
from numpy.typing import NDArray
from tokenizers import Tokenizer
from torch import nn

# (sentences, outputs). An output is a field, or the one score of a summariser.
Table = NDArray[np.float32]


class Marked(NamedTuple):
    """A document to learn from. labels: from 0 to 1. weights: 0 where a label is unknown."""

    sentences: Sequence[str]
    labels: Table
    weights: Table


class Ranker(Protocol):
    @property
    def network(self) -> nn.Module: ...

    @property
    def tokenizer(self) -> Tokenizer | None: ...

    def scores(self, documents: Sequence[Sequence[str]]) -> list[Table]:
        """The logit that each sentence of each document is wanted."""

    def settings(self) -> dict[str, Any]:
        """All that a model folder needs, beside weights and tokenizer, to build it again."""


def probability(logits: Table) -> Table:
    return (1 + np.tanh(logits / 2)) / 2
