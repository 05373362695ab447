"""SummaRuNNer (Nallapati, Zhai and Zhou 2017): recurrent layers over words, then over sentences."""

from collections.abc import Sequence
from typing import Any

import numpy as np
import torch
from torch import Tensor, nn

from genie.nn.bilstm import BiLstm
from genie.nn.hardware import device_of
from genie.nn.padding import Ragged, pad
from genie.selection.neural import Run, SentenceNetwork

RUN_TOKENS = 8192
# Sentences go through the word layer in groups of like length, so that little is padding.
_GROUPS = 3


class SummaRunner(SentenceNetwork):
    def __init__(self, outputs: int, vocabulary: int, width: int) -> None:
        super().__init__(outputs, RUN_TOKENS)
        self.embedding = nn.Embedding(vocabulary, width // 2)
        nn.init.normal_(self.embedding.weight, std=0.1)
        self.words, self.sentences = BiLstm(width // 2, width), BiLstm(width, width)
        self.dropout = nn.Dropout(0.2)
        self.sentence, self.document = nn.Linear(width, width), nn.Linear(width, width)
        self.content = nn.Linear(width, outputs)
        self.salience = nn.Parameter(torch.zeros(outputs, width, width))
        self.novelty = nn.Parameter(torch.zeros(outputs, width, width))

    def settings(self) -> dict[str, Any]:
        vocabulary, width = self.embedding.num_embeddings, self.content.in_features
        return {"outputs": self.outputs, "vocabulary": vocabulary, "width": width}

    def logits(self, runs: Sequence[Run]) -> Tensor:
        ragged = Ragged([len(run.pieces) for run in runs], device_of(self))
        vectors = self._sentence_vectors([piece for run in runs for piece in run.pieces])
        states = self.sentences(ragged.pad(self.dropout(vectors)), ragged.mask)
        h = self.sentence(states).tanh()  # (runs, sentences, width)
        d = self.document(_mean(states, ragged.mask)).tanh()  # (runs, width)
        scale = h.shape[-1] ** -0.5
        salience = torch.einsum("rsi,oij,rj->rso", h, self.salience, d) * scale
        fixed = self.content(h) + salience + ragged.pad(self.position_terms(runs))

        against = torch.einsum("rsi,oij->srjo", h, self.novelty) * scale
        summary = torch.zeros_like(against[0])  # (runs, width, outputs)
        logits = []
        for h_j, fixed_j, against_j in zip(h.unbind(1), fixed.unbind(1), against, strict=True):
            logits.append(fixed_j - (against_j * summary.tanh()).sum(1))
            summary = summary + h_j[..., None] * logits[-1].sigmoid()[:, None]
        return ragged.flatten(torch.stack(logits, 1))

    def _sentence_vectors(self, pieces: Sequence[Sequence[int]]) -> Tensor:
        """(pieces, width): the mean of each one's word states."""
        order = np.argsort([len(piece) for piece in pieces], kind="stable")
        means = []
        for group in np.array_split(order, min(_GROUPS, len(order))):
            ids, mask = pad([pieces[index] for index in group], device_of(self))
            means.append(_mean(self.words(self.dropout(self.embedding(ids)), mask), mask))
        return torch.cat(means)[np.argsort(order)]


def _mean(states: Tensor, mask: Tensor) -> Tensor:
    """(batch, length, width) to (batch, width), over the real positions."""
    return (states * mask[..., None]).sum(1) / mask.sum(1, keepdim=True)
