"""What the two neural rankers share: sentences in runs that a network can read at once."""

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from tokenizers import Tokenizer
from torch import Tensor, nn
from torch.nn import functional

from genie.nn.hardware import device_of
from genie.selection.positions import POSITIONS, positions
from genie.selection.protocol import Marked, Table
from genie.text.sentences import encodable

BATCH_TOKENS = 8192


class Run(NamedTuple):
    """Sentences in a row. One that is too long comes in pieces, which share its index.

    pieces: the tokens of each. total: the sentences in the whole document.
    """

    pieces: Sequence[Sequence[int]]
    indices: Sequence[int]
    total: int

    @property
    def size(self) -> int:
        return sum(map(len, self.pieces))


class MarkedRun(NamedTuple):
    """An example. labels, weights: (pieces, outputs)."""

    run: Run
    labels: Table
    weights: Table

    @property
    def size(self) -> int:
        return self.run.size


class SentenceNetwork(nn.Module):
    """run_tokens: the most tokens in a run, counting the two that frame each piece."""

    def __init__(self, outputs: int, run_tokens: int) -> None:
        super().__init__()
        self.outputs, self.run_tokens = outputs, run_tokens
        self.position = nn.EmbeddingBag(POSITIONS, outputs, mode="sum")
        # Three of these add up to the odds that a sentence is wanted, which are low.
        nn.init.constant_(self.position.weight, -0.8)

    def logits(self, runs: Sequence[Run]) -> Tensor:
        """(pieces, outputs), for the pieces of all the runs in turn."""
        raise NotImplementedError

    def settings(self) -> dict[str, Any]:
        raise NotImplementedError

    def position_terms(self, runs: Sequence[Run]) -> Tensor:
        """(pieces, outputs): what a sentence's absolute and relative positions add."""
        places = np.concatenate([positions(run.indices, run.total) for run in runs])
        return self.position(torch.from_numpy(places).to(device_of(self)))

    def forward(self, examples: Sequence[MarkedRun]) -> Tensor:
        logits = self.logits([example.run for example in examples])
        labels, weights = (
            torch.from_numpy(np.concatenate(tables)).to(logits.device)
            for tables in ([one.labels for one in examples], [one.weights for one in examples])
        )
        return functional.binary_cross_entropy_with_logits(logits, labels, weights)


class NeuralRanker:
    def __init__(self, network: SentenceNetwork, tokenizer: Tokenizer) -> None:
        tokenizer.no_padding()
        tokenizer.no_truncation()
        tokenizer.encode_special_tokens = True  # a "[CLS]" in a document is only text
        self.network, self.tokenizer = network, tokenizer

    def settings(self) -> dict[str, Any]:
        return self.network.settings()

    @torch.inference_mode()
    def scores(self, documents: Sequence[Sequence[str]]) -> list[Table]:
        tables = [np.full((len(d), self.network.outputs), -np.inf, np.float32) for d in documents]
        work = [(run, t) for d, t in zip(documents, tables, strict=True) for run in self.runs(d)]
        work.sort(key=lambda pair: pair[0].size)
        while work:
            count = max(BATCH_TOKENS // work[-1][0].size, 1)
            work, batch = work[:-count], work[-count:]
            logits = self.network.logits([run for run, _ in batch]).float().cpu()
            each = logits.split([len(run.pieces) for run, _ in batch])
            for (run, table), own in zip(batch, each, strict=True):
                np.maximum.at(table, list(run.indices), own.numpy())
        return tables

    def examples(self, document: Marked) -> list[MarkedRun]:
        return [
            MarkedRun(run, document.labels[list(run.indices)], document.weights[list(run.indices)])
            for run in self.runs(document.sentences)
        ]

    def runs(self, sentences: Sequence[str]) -> Iterator[Run]:
        limit = self.network.run_tokens
        longest = min(limit - 2, 128)
        encoded = self.tokenizer.encode_batch_fast(
            [encodable(sentence) for sentence in sentences], add_special_tokens=False
        )
        pieces: list[Sequence[int]] = []
        indices: list[int] = []
        size = 0
        for index, ids in enumerate(encoding.ids or [0] for encoding in encoded):
            for piece in (ids[at : at + longest] for at in range(0, len(ids), longest)):
                if size + len(piece) + 2 > limit:
                    yield Run(pieces, indices, len(sentences))
                    pieces, indices, size = [], [], 0
                pieces.append(piece)
                indices.append(index)
                size += len(piece) + 2
        if pieces:
            yield Run(pieces, indices, len(sentences))
