"""T5 as a network that Genie trains and decodes with."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import torch
from torch import Tensor
from torch.nn import functional

from genie.decoding.protocol import Feed, Scores
from genie.models.hardware import autocast, device_of
from genie.models.padding import Ragged
from genie.models.sequences import Pairs, regroup
from genie.models.t5 import T5, Memory, Past


class T5Network(T5):
    bf16 = False

    def forward(self, lessons: Sequence[Pairs]) -> Tensor:
        """The mean loss of the target tokens."""
        rows = [[(row, 0, pair.fed) for row, pair in enumerate(lesson.pairs)] for lesson in lessons]
        device = device_of(self)
        fed, ragged, places = _pack(rows, device)
        states, _ = self.decode(fed, ragged, self.encode([lesson.source for lesson in lessons]))
        pairs = [pair for lesson in lessons for pair in lesson.pairs]
        scored = [
            p for pair, at in zip(pairs, places, strict=True) for p in at[-len(pair.target) :]
        ]
        states, table = states[scored], self.output_table
        wanted = torch.tensor([token for pair in pairs for token in pair.target], device=device)
        free = torch.tensor([is_free for pair in pairs for is_free in pair.free], device=device)
        # Outside a spelling, decoding only ever weighs tokens that the grammar offers.
        offered = torch.tensor(sorted({t for one in lessons for t in one.offered}), device=device)
        loss = _summed_loss(
            states[~free], table[offered], torch.searchsorted(offered, wanted[~free])
        )
        if free.any():
            loss = loss + _summed_loss(states[free], table, wanted[free])
        return loss / len(wanted)

    def use_bf16(self) -> None:
        for module in self.modules():
            if isinstance(module, torch.nn.Linear):
                module.to(torch.bfloat16)
        self.bf16 = True

    def open(self, inputs: Sequence[Sequence[int]], readers: Sequence[int]) -> "T5Session":
        return T5Session(self, inputs, readers)

    def attention(self, source: Sequence[int], tokens: Sequence[int]) -> Tensor:
        """(tokens, source): the mean over heads and the upper half of the layers."""
        device = device_of(self)
        fed = torch.tensor([(token, 0, at) for at, token in enumerate(tokens)], device=device)
        weights: list[Tensor] = []
        with autocast(device, self.bf16):
            self.decode(fed, Ragged([len(tokens)], device), self.encode([source]), None, weights)
        return torch.cat(weights[len(weights) // 2 :]).mean(0)


class T5Session:
    def __init__(
        self, network: T5Network, inputs: Sequence[Sequence[int]], readers: Sequence[int]
    ) -> None:
        self.network, self.readers, self.device = network, readers, device_of(network)
        with autocast(self.device, network.bf16):
            self.memory = network.encode(inputs)
        self.past: Past | None = None
        self.inputs = list(range(len(inputs)))

    def step(self, feeds: Sequence[Feed]) -> list[list[Scores]]:
        by_input = defaultdict(list)
        for feed in feeds:
            by_input[self.readers[feed.row]].append(feed)
        if len(by_input) * 2 <= len(self.inputs):
            self._keep([place for place, index in enumerate(self.inputs) if index in by_input])
        self._forget(feeds)

        grouped = [by_input[index] for index in self.inputs]
        fed, ragged, places = _pack([[f[:3] for f in group] for group in grouped], self.device)
        with autocast(self.device, self.network.bf16):
            states, self.past = self.network.decode(fed, ragged, self.memory, self.past)
        of_row = dict(zip((f.row for group in grouped for f in group), places, strict=True))
        scored = [place for feed in feeds for place in of_row[feed.row][-len(feed.candidates) :]]
        return regroup(self._logits(states[scored], feeds), feeds)

    def _logits(self, states: Tensor, feeds: Sequence[Feed]) -> list[Scores]:
        """Score only the candidates: a few rows of the output table, not all of it."""
        table = self.network.output_table
        sets = [candidates for feed in feeds for candidates in feed.candidates]
        tokens = [token for candidates in sets for token in candidates or ()]
        distinct, columns = np.unique(np.array(tokens, dtype=np.int64), return_inverse=True)
        some = (states @ table[torch.from_numpy(distinct)].T).cpu().numpy()
        free = [place for place, candidates in enumerate(sets) if candidates is None]
        every = iter((states[free] @ table.T).cpu().numpy() if free else ())
        picks = np.split(columns, np.cumsum([len(candidates or ()) for candidates in sets]))
        return [
            next(every) if candidates is None else some[place, picks[place]]
            for place, candidates in enumerate(sets)
        ]

    def _forget(self, feeds: Sequence[Feed]) -> None:
        """Void the drafts that were refused."""
        if self.past:
            keep = [1] * (len(self.readers) + 1)
            for feed in feeds:
                keep[feed.row] = feed.position
            limits = torch.tensor(keep, device=self.device)[self.past.rows]
            self.past.rows = self.past.rows.masked_fill(self.past.positions >= limits, -1)

    def _keep(self, places: list[int]) -> None:
        """Drop the inputs whose rows have all ended."""
        self.inputs = [self.inputs[place] for place in places]
        keys = [(key[places], value[places]) for key, value in self.memory.keys]
        self.memory = Memory(keys, self.memory.bias[places])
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
    return torch.tensor(fed, device=device), Ragged(lengths, device), places


def _summed_loss(states: Tensor, table: Tensor, wanted: Tensor) -> Tensor:
    return functional.cross_entropy((states @ table.T).float(), wanted, reduction="sum")
