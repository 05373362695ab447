"""A linear ranker over TF-IDF: a sentence's words, their shapes, its neighbours and its place."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from torch import nn

from genie.selection.positions import POSITIONS, positions
from genie.selection.protocol import Table

Keys = NDArray[np.int64]

_TOKEN = re.compile(r"\w+|[^\w\s]|\n")
_RUN = re.compile(r"(.)\1+")
_BITS = 40
_MASK = (1 << _BITS) - 1
# Norms of the parts of a vector, beside 1 for the sentence's own terms.
NEIGHBOUR, POSITION = 0.3, 0.25


class Features(NamedTuple):
    """A sparse matrix of sentences by terms, as its entries."""

    rows: Keys
    columns: Keys
    values: Table


class TfidfRanker(nn.Module):
    """keys: the hashes of the terms, sorted. weight: (3, terms, outputs), for a term in the
    sentence itself, in the one before and in the one after."""

    tokenizer = None
    keys: torch.Tensor
    idf: torch.Tensor

    def __init__(self, terms: int, outputs: int) -> None:
        super().__init__()
        self.register_buffer("keys", torch.zeros(terms, dtype=torch.int64))
        self.register_buffer("idf", torch.zeros(terms))
        self.weight = nn.Parameter(torch.zeros(3, terms, outputs), requires_grad=False)
        self.place = nn.Parameter(torch.zeros(POSITIONS, outputs), requires_grad=False)
        self.bias = nn.Parameter(torch.zeros(outputs), requires_grad=False)

    @property
    def network(self) -> nn.Module:
        return self

    def settings(self) -> dict[str, Any]:
        return {"terms": len(self.keys), "outputs": len(self.bias)}

    def scores(self, documents: Sequence[Sequence[str]]) -> list[Table]:
        return [self._scores(sentences) for sentences in documents]

    def features(self, rows: Keys, keys: Keys) -> Features:
        """The known terms among `hashed` ones, weighted, at length 1 for each sentence."""
        known = self.keys.numpy()
        columns = np.searchsorted(known, keys).clip(max=len(known) - 1)
        found = known[columns] == keys
        rows, columns = rows[found], columns[found]
        values = self.idf.numpy()[columns]
        lengths = np.sqrt(np.bincount(rows, values**2))
        return Features(rows, columns, (values / lengths[rows]).astype(np.float32))

    def _scores(self, sentences: Sequence[str]) -> Table:
        count = len(sentences)
        rows, columns, values = self.features(*hashed(sentences))
        starts = torch.from_numpy(np.searchsorted(rows, np.arange(count)))
        own, before, after = (
            nn.functional.embedding_bag(
                torch.from_numpy(columns),
                part,
                starts,
                mode="sum",
                per_sample_weights=torch.from_numpy(values),
            )
            for part in self.weight
        )
        own[1:] += NEIGHBOUR * before[:-1]
        own[:-1] += NEIGHBOUR * after[1:]
        places = self.place[torch.from_numpy(positions(range(count), count))].sum(1)
        return (own + POSITION * places + self.bias).numpy()


def hashed(sentences: Sequence[str]) -> tuple[Keys, Keys]:
    """Each sentence's index beside each distinct term of it: words and pairs of words, and the
    shapes (`Aa`, `0`) of three tokens in a row, which mark out names and dates never seen."""
    tokens = [_TOKEN.findall(sentence) for sentence in sentences]
    rows = np.repeat(np.arange(len(tokens)), [len(own) for own in tokens])
    both = np.array([_hashes(token) for own in tokens for token in own], dtype=np.int64)
    words, shapes = both.reshape(-1, 2).T
    in_line = words != _hashes("\n")[0]
    entries = [
        _runs(rows[in_line], words[in_line], 1),
        _runs(rows[in_line], words[in_line], 2),
        _runs(rows, shapes, 3),
    ]
    distinct = np.unique(np.concatenate(entries))
    return distinct >> _BITS, distinct & _MASK


def _runs(rows: Keys, hashes: Keys, length: int) -> Keys:
    """The hash of every run of so many tokens within a sentence, under that sentence's index."""
    count = max(len(rows) - length + 1, 0)
    keys = np.zeros(count, dtype=np.int64)
    for step in range(length):
        keys = (keys * 1_000_003 + hashes[step : step + count]) & _MASK
    inside = rows[:count] == rows[length - 1 : length - 1 + count]
    return (rows[:count] << _BITS | keys)[inside]


@lru_cache(maxsize=1 << 16)
def _hashes(token: str) -> tuple[int, int]:
    word = "".join("0" if sign.isdigit() else sign for sign in token.casefold())
    shape = "".join("A" if c.isupper() else "a" if c.isalpha() else c for c in token[:3])
    shape = _RUN.sub(r"\1", "0" if token[0].isdigit() else shape)
    return _crc(word), _crc(f" {shape}")


def _crc(text: str) -> int:
    return zlib.crc32(text.encode(errors="surrogatepass"))
