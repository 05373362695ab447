"""T5 as a network that Genie trains and decodes with."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from copy import copy
from functools import cached_property
from itertools import groupby, islice
from typing import Self

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from genie.decoding.protocol import Feed, Scores
from genie.models.batching import BATCH_TOKENS
from genie.models.sequences import Pair, Pairs, regroup
from genie.models.t5.attention import QUERY_STEP, Memory, PaddedMemory, SeparateMemory, padding_bias
from genie.models.t5.int8 import Int8Linear, quantise
from genie.models.t5.network import T5, Past, T5Config
from genie.nn.hardware import autocast, device_of
from genie.nn.padding import Ragged

# On a CPU, an input is encoded beside those whose lengths round up to the same multiple of this.
LENGTH_STEP = 8
# About as many tokens go through the encoder at once as keep its work in the processor's cache.
CACHED_TOKENS = 256
# Elsewhere a kernel for each input would cost more than its padding does.
READS_APART = ("cpu",)
# A wrong place matters less than a wrong token.
PLACE_WEIGHT = 0.3
KEY_BYTES = 200_000_000


class T5Network(T5):
    bf16 = int8 = False

    @property
    def is_heavy(self) -> bool:
        """Whether its time goes on arithmetic. If not, neither int8 nor workers speed it up."""
        return self.shape.width >= 256

    @property
    def batch_tokens(self) -> int:
        """A batch's cross-attention keys are held until it ends, so they bound its size."""
        shape = self.shape
        each = 8 * shape.decoder_layers * shape.heads * shape.head_width
        return min(BATCH_TOKENS, KEY_BYTES // each)

    @classmethod
    def blank(cls, shape: T5Config) -> Self:
        """With no weights yet, ready to be given them."""
        with torch.device("meta"):
            return cls(shape)

    def forward(self, examples: Sequence[Pairs]) -> Tensor:
        """The mean loss of the target tokens."""
        rows = [
            [(row, 0, pair.fed) for row, pair in enumerate(example.pairs)] for example in examples
        ]
        device = device_of(self)
        fed, ragged, places = _pack(rows, device)
        pairs = [pair for example in examples for pair in example.pairs]
        memory = self.read([example.source for example in examples])
        memory.looks = [] if any(pair.pointers for pair in pairs) else None
        states, _ = self.decode(fed, ragged, memory)
        scored = [
            p for pair, at in zip(pairs, places, strict=True) for p in at[-len(pair.target) :]
        ]
        states, table = states[scored], self.output_table
        wanted = torch.tensor([token for pair in pairs for token in pair.target], device=device)
        free = torch.tensor([is_free for pair in pairs for is_free in pair.free], device=device)
        # Outside a spelling, decoding only ever weighs tokens that the grammar offers.
        offered = torch.tensor(sorted({t for one in examples for t in one.offered}), device=device)
        loss = _summed_loss(
            states[~free], table[offered], torch.searchsorted(offered, wanted[~free])
        )
        if free.any():
            loss = loss + _summed_loss(states[free], table, wanted[free])
        if memory.looks:
            looks = ragged.flatten(memory.mean_look())
            loss = loss + PLACE_WEIGHT * _place_loss(looks[scored], pairs)
        return loss / len(wanted)

    def all_logits(self, states: Tensor) -> Tensor:
        return self._int8_head(states) if self.int8 else states @ self.output_table.T

    @cached_property
    def _int8_head(self) -> Callable[[Tensor], Tensor]:
        """Only a model that spells ever scores the whole vocabulary."""
        return Int8Linear(*quantise(self.output_table)).forward

    def read(self, inputs: Sequence[Sequence[int]]) -> PaddedMemory:
        ragged = Ragged([len(ids) for ids in inputs], device_of(self))
        return PaddedMemory(self.cross_keys(self.encode(inputs), ragged), padding_bias(ragged))

    def read_apart(self, inputs: Sequence[Sequence[int]]) -> SeparateMemory:
        """An input's padding depends on its own length alone, and so does its encoding."""
        apart = []
        for steps, alike in groupby(inputs, lambda ids: -(-len(ids) // LENGTH_STEP)):
            while group := list(islice(alike, -(-CACHED_TOKENS // (steps * LENGTH_STEP)))):
                lengths = [len(ids) for ids in group]
                states = self.encode(group, LENGTH_STEP)
                keys = self.cross_keys(states, Ragged([len(states)], states.device))
                layers = (zip(*(one.split(lengths, 2) for one in kv), strict=True) for kv in keys)
                apart += [list(own) for own in zip(*layers, strict=True)]
        return SeparateMemory(apart)

    def open(self, inputs: Sequence[Sequence[int]], readers: Sequence[int]) -> "T5Session":
        return T5Session(self, inputs, readers)


class T5Session:
    def __init__(
        self, network: T5Network, inputs: Sequence[Sequence[int]], readers: Sequence[int]
    ) -> None:
        self.network, self.readers, self.device = network, readers, device_of(network)
        self.is_apart = self.device.type in READS_APART
        with autocast(self.device, network.bf16):
            self.memory: Memory = (network.read_apart if self.is_apart else network.read)(inputs)
        self._whole = copy(self.memory)
        self.past: Past | None = None
        self.inputs = list(range(len(inputs)))

    def step(self, feeds: Sequence[Feed]) -> list[list[Scores]]:
        by_input = defaultdict(list)
        for feed in feeds:
            by_input[self.readers[feed.row]].append(feed)
        # Padded keys must be copied to drop an input, which pays only once half have ended.
        if len(by_input) <= (len(self.inputs) - 1 if self.is_apart else len(self.inputs) // 2):
            self._keep([place for place, index in enumerate(self.inputs) if index in by_input])
        self._forget(feeds)

        grouped = [by_input[index] for index in self.inputs]
        fed, ragged, places = _pack([[f[:3] for f in group] for group in grouped], self.device)
        with autocast(self.device, self.network.bf16):
            states, self.past = self.network.decode(fed, ragged, self.memory, self.past)
        of_row = dict(zip((f.row for group in grouped for f in group), places, strict=True))
        scored = [place for feed in feeds for place in of_row[feed.row][-len(feed.candidates) :]]
        return regroup(self._logits(states[scored], feeds), feeds)

    def attention(self, source: int, rows: Sequence[Sequence[int]]) -> list[Scores]:
        fed, ragged, places = _pack([[(n, 0, row) for n, row in enumerate(rows)]], self.device)
        memory = self._whole.only(source)
        memory.looks = []
        with autocast(self.device, self.network.bf16):
            self.network.decode(fed, ragged, memory)
        looks = memory.mean_look()[0].cpu().numpy()
        return [looks[own] for own in places]

    def _logits(self, states: Tensor, feeds: Sequence[Feed]) -> list[Scores]:
        """Score only the candidates: a few rows of the output table, not all of it."""
        table = self.network.output_table
        sets = [candidates for feed in feeds for candidates in feed.candidates]
        tokens = [token for candidates in sets for token in candidates or ()]
        distinct, columns = np.unique(np.array(tokens, dtype=np.int64), return_inverse=True)
        some = (states @ table[torch.from_numpy(distinct)].T).cpu().numpy()
        free = [place for place, candidates in enumerate(sets) if candidates is None]
        every = iter(self.network.all_logits(states[free]).cpu().numpy() if free else ())
        picks = np.split(columns, np.cumsum([len(candidates or ()) for candidates in sets]))
        return [
            next(every) if candidates is None else some[place, picks[place]]
            for place, candidates in enumerate(sets)
        ]

    def _forget(self, feeds: Sequence[Feed]) -> None:
        """Void the drafts that were refused, and the rows that have ended."""
        if self.past:
            keep = [1] * (len(self.readers) + 1)
            for feed in feeds:
                keep[feed.row] = feed.position
            limits = torch.tensor(keep, device=self.device)[self.past.rows]
            self.past.rows = self.past.rows.masked_fill(self.past.positions >= limits, -1)
            self.past = self.past.compact()

    def _keep(self, places: list[int]) -> None:
        """Drop the inputs whose rows have all ended."""
        self.inputs = [self.inputs[place] for place in places]
        self.memory.keep(places)
        if past := self.past:
            keys = [(key[places], value[places]) for key, value in past.keys]
            self.past = Past(past.rows[places], past.positions[places], keys)


def _pack(
    inputs: Sequence[Sequence[tuple[int, int, Sequence[int]]]], device: torch.device
) -> tuple[Tensor, Ragged, list[list[int]]]:
    """Lay each input's (row, position, tokens) end to end, with their start token only once.

    Gives what `T5.decode` takes, and for each row the places of its tokens.
    """
    fed: list[tuple[int, int, int]] = []
    lengths, places = [], []
    for rows in inputs:
        first = len(fed)
        for row, position, tokens in rows:
            shared = int(position == 0 and len(fed) > first)
            own = [(token, row, position + n) for n, token in enumerate(tokens)][shared:]
            places.append([first] * shared + list(range(len(fed), len(fed) + len(own))))
            fed += own
        lengths.append(len(fed) - first)
    return torch.tensor(fed, device=device), Ragged(lengths, device, QUERY_STEP), places


def _place_loss(looks: Tensor, pairs: Sequence[Pair]) -> Tensor:
    """How far the attention, (target tokens, source), favours a rival of the place quoted."""
    loss = looks.new_zeros(())
    for pair, own in zip(pairs, looks.split([len(p.target) for p in pairs]), strict=True):
        for tokens, places in pair.pointers:
            by_token = own[slice(*tokens)].sum(0)
            masses = torch.stack([by_token[slice(*place)].sum() for place in places]) + 1e-6
            loss = loss - (masses[0] / masses.sum()).log()
    return loss


def _summed_loss(states: Tensor, table: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy((states @ table.T).float(), wanted, reduction="sum")
