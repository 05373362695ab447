"""Natural language inference by a BiLSTM with inner attention, after Liu et al. 2016.

    Y = BiLSTM(sentence)        R = mean(Y)
    M = tanh(W_y Y + W_h R)     α = softmax(wᵀM)     sentence vector = Y αᵀ

The premise's vector p and the hypothesis's h are matched as [p, h, p ⊙ h, p − h].
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import NamedTuple

import torch
from torch import Tensor, nn

from genie.architectures import Pooling
from genie.nn.bilstm import BiLstm
from genie.nn.hardware import device_of
from genie.nn.padding import pad
from genie.text.vocabulary import Ids

BATCH, DROPOUT = 128, 0.25
# The spread of GloVe's coordinates, to which every table is brought.
VECTOR_SCALE = 0.4
# A pair counts once in a batch, and once more for every so many tokens, which bounds the memory.
PAIR_TOKENS = 256


@dataclass(frozen=True)
class NliConfig:
    """vocabulary, embedding: the rows and columns of the frozen table.
    width: of a sentence vector, half of it from each direction.
    pooling: "mean" stops at R.
    """

    vocabulary: int
    embedding: int
    width: int = 256
    pooling: Pooling = "attention"
    classes: int = 3


class Pair(NamedTuple):
    """Two sentences of at least one token each. label: the right class, in an example."""

    premise: Ids
    hypothesis: Ids
    label: int = -1

    @property
    def size(self) -> int:
        return 1 + (len(self.premise) + len(self.hypothesis)) // PAIR_TOKENS


class InnerAttention(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.w_y = nn.Linear(width, width, bias=False)
        self.w_h = nn.Linear(width, width, bias=False)
        self.w = nn.Linear(width, 1, bias=False)

    def forward(self, y: Tensor, r: Tensor, mask: Tensor) -> Tensor:
        """y: (batch, length, width); r: (batch, width), its mean; mask: (batch, length)."""
        m = torch.tanh(self.w_y(y) + self.w_h(r)[:, None])
        alpha = self.w(m).masked_fill(~mask[..., None], -torch.inf).softmax(1)
        return (y * alpha).sum(1)


class NliNetwork(nn.Module):
    def __init__(self, shape: NliConfig, table: Tensor | None = None) -> None:
        """table: (vocabulary, embedding), never trained. None where weights are to be loaded."""
        super().__init__()
        self.shape = shape
        table = torch.zeros(shape.vocabulary, shape.embedding) if table is None else table
        self.embedding = nn.Embedding.from_pretrained(table, freeze=True)
        self.lstm = BiLstm(shape.embedding, shape.width)
        self.attention = InnerAttention(shape.width) if shape.pooling == "attention" else None
        self.projection = nn.Linear(4 * shape.width, shape.width)
        self.classes = nn.Linear(shape.width, shape.classes)
        self.dropout = nn.Dropout(DROPOUT)

    def forward(self, examples: Sequence[Pair]) -> Tensor:
        """The mean cross-entropy."""
        labels = torch.tensor([pair.label for pair in examples], device=device_of(self))
        return nn.functional.cross_entropy(self.logits(examples), labels)

    def logits(self, pairs: Sequence[Pair]) -> Tensor:
        """(pairs, classes)."""
        sentences = [ids for pair in pairs for ids in (pair.premise, pair.hypothesis)]
        p, h = self._vectors(sentences).unflatten(0, (-1, 2)).unbind(1)
        matched = torch.cat([p, h, p * h, p - h], -1)
        # Without a non-linear layer before the softmax, p − h would add nothing to p and h.
        return self.classes(self.dropout(self.projection(matched).relu()))

    def encode(self, ids: Tensor, mask: Tensor) -> Tensor:
        """ids, mask: (batch, length). The sentence vectors, (batch, width)."""
        y = self.lstm(self.dropout(self.embedding(ids)), mask)
        r = (y * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
        return r if self.attention is None else self.attention(y, r, mask)

    def _vectors(self, sentences: Sequence[Ids]) -> Tensor:
        """Each distinct sentence is read once, among others of its length, to spare padding."""
        distinct = sorted(dict.fromkeys(map(tuple, sentences)), key=len)
        groups = groupby(distinct, key=lambda ids: round(math.log(len(ids), 1.6)))
        vectors = torch.cat(
            [self.encode(*pad(list(alike), device_of(self))) for _, alike in groups]
        )
        places = {ids: place for place, ids in enumerate(distinct)}
        return vectors[[places[tuple(ids)] for ids in sentences]]


def standardised(table: Tensor) -> Tensor:
    """Word vectors centred and at one scale, so that one learning rate suits any table."""
    centred = table.detach().float() - table.detach().float().mean(0)
    return centred * (VECTOR_SCALE / centred.std().clamp(min=1e-12))
