"""A BiLSTM encoder and an LSTM decoder, with attention and a copy gate.

With s the decoder's state after the previous token, and v each source vector:

    score(s, v) = (W s) · v              dot (Luong et al. 2015)
                = w · tanh(W s + U v)    additive (Bahdanau et al. 2015)
    a = softmax(scores),  c = Σ a v
    P(y) = g softmax(output(s, c))[y] + (1 - g) Σ a over the places of y    (See et al. 2017)
    next s = LSTM([embedding(y); c], s)

With no attention, c is the encoder's last state and nothing is copied.
"""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn

from genie.architectures import AttentionKind
from genie.decoding.protocol import Feed, Scores
from genie.models.batching import BATCH_TOKENS
from genie.models.sequences import Pairs, regroup
from genie.nn.bilstm import BiLstm
from genie.nn.hardware import device_of
from genie.nn.padding import pad


@dataclass(frozen=True)
class LstmConfig:
    vocabulary: int
    attention: AttentionKind = "dot"
    embedding: int = 96
    encoder: int = 192
    decoder: int = 128
    scoring: int = 64
    dropout: float = 0.25


class Source(NamedTuple):
    """Encoded inputs. ids, mask: (batch, source); vectors, keys: (batch, source, size)."""

    ids: Tensor
    mask: Tensor
    vectors: Tensor
    keys: Tensor
    summary: Tensor  # (batch, encoder): the last state of each direction


class Step(NamedTuple):
    """The decoder after a token. Each part is (batch, rows, size), or stacked over steps."""

    state: Tensor
    cell: Tensor
    context: Tensor
    weights: Tensor


class LstmNetwork(nn.Module):
    bf16 = int8 = is_heavy = False
    batch_tokens = BATCH_TOKENS

    def __init__(self, shape: LstmConfig) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(shape.vocabulary, shape.embedding)
        nn.init.normal_(self.embedding.weight, std=0.3)
        self.encoder = BiLstm(shape.embedding, shape.encoder)
        self.bridge = nn.Linear(shape.encoder, shape.decoder)
        self.cell = nn.LSTMCell(shape.embedding + shape.encoder, shape.decoder)
        self.output = nn.Linear(shape.decoder + shape.encoder, shape.embedding)
        self.dropout = nn.Dropout(shape.dropout)
        if shape.attention == "dot":
            self.query = nn.Linear(shape.decoder, shape.encoder, bias=False)
        if shape.attention == "additive":
            self.query = nn.Linear(shape.decoder, shape.scoring, bias=False)
            self.key = nn.Linear(shape.encoder, shape.scoring)
            self.score = nn.Linear(shape.scoring, 1, bias=False)
            # The default scale leaves the scores too flat to point at one token.
            nn.init.normal_(self.score.weight, std=0.5)
        if shape.attention != "none":
            self.gate = nn.Linear(shape.decoder + shape.encoder, 1)

    def encode(self, inputs: Sequence[Sequence[int]]) -> Source:
        ids, mask = pad(inputs, device_of(self))
        vectors = self.encoder(self.dropout(self.embedding(ids)), mask)
        onward, back = vectors.chunk(2, -1)
        last = onward.take_along_dim(mask.sum(1)[:, None, None] - 1, 1)[:, 0]
        keys = self.key(vectors) if self.shape.attention == "additive" else vectors
        return Source(ids, mask, vectors, keys, torch.cat([last, back[:, 0]], -1))

    def start(self, source: Source, rows: int) -> Step:
        context = source.summary[:, None].expand(-1, rows, -1)
        state = self.bridge(context).tanh()
        weights = state.new_zeros(*state.shape[:2], source.ids.shape[1])
        return Step(state, torch.zeros_like(state), context, weights)

    def scores(self, state: Tensor, keys: Tensor) -> Tensor:
        """(batch, rows, source), from state (batch, rows, size) and keys (batch, source, size)."""
        if self.shape.attention == "dot":
            return self.query(state) @ keys.transpose(1, 2)
        return self.score((self.query(state)[:, :, None] + keys[:, None]).tanh())[..., 0]

    def run(self, source: Source, step: Step, tokens: Tensor) -> Step:
        """Feed tokens, (batch, rows, steps). Gives parts of (batch, rows, steps, size)."""
        steps = []
        for embedded in self.dropout(self.embedding(tokens)).unbind(2):
            fed = torch.cat([embedded, step.context], -1).flatten(0, 1)
            state, cell = self.cell(fed, (step.state.flatten(0, 1), step.cell.flatten(0, 1)))
            step = step._replace(state=state.view_as(step.state), cell=cell.view_as(step.cell))
            if self.shape.attention != "none":
                scores = self.scores(step.state, source.keys)
                weights = scores.masked_fill(~source.mask[:, None], -torch.inf).softmax(-1)
                step = step._replace(context=weights @ source.vectors, weights=weights)
            steps.append(step)
        return Step(*(torch.stack(parts, 2) for parts in zip(*steps, strict=True)))

    def log_probs(self, step: Step, ids: Tensor) -> Tensor:
        """step: parts of (places, size); ids: (places, source). Gives (places, vocabulary)."""
        features = self.dropout(torch.cat([step.state, step.context], -1))
        logits = self.output(features).tanh() @ self.embedding.weight.T
        if self.shape.attention == "none":
            return logits.log_softmax(-1)
        gate = self.gate(features).sigmoid()
        mixed = (gate * logits.softmax(-1)).scatter_add(1, ids, (1 - gate) * step.weights)
        return (mixed + 1e-12).log()

    def forward(self, examples: Sequence[Pairs]) -> Tensor:
        """The mean loss of the target tokens."""
        source = self.encode([example.source for example in examples])
        tokens = _grid([[pair.fed for pair in one.pairs] for one in examples], source.ids.device)
        steps = self.run(source, self.start(source, tokens.shape[1]), tokens)
        scored = [
            (index, row, place, token)
            for index, example in enumerate(examples)
            for row, pair in enumerate(example.pairs)
            for place, token in enumerate(pair.target, len(pair.prompt) - 1)
        ]
        inputs, rows, places, wanted = torch.tensor(scored, device=tokens.device).T
        chosen = Step(*(part[inputs, rows, places] for part in steps))
        return nn.functional.nll_loss(self.log_probs(chosen, source.ids[inputs]), wanted)

    def open(self, inputs: Sequence[Sequence[int]], readers: Sequence[int]) -> "LstmSession":
        return LstmSession(self, inputs, readers)


class LstmSession:
    def __init__(
        self, network: LstmNetwork, inputs: Sequence[Sequence[int]], readers: Sequence[int]
    ) -> None:
        self.network, self.readers = network, readers
        self.source = network.encode(inputs)
        start = network.start(self.source, 1)
        self.first = torch.cat(start[:3], -1)[:, 0]
        self.sizes = [part.shape[-1] for part in start[:3]]
        # Each row's state after each token, so that a refused draft can be undone.
        self.history: list[list[Tensor]] = [[self.first[index]] for index in readers]

    def step(self, feeds: Sequence[Feed]) -> list[list[Scores]]:
        groups = defaultdict(list)
        for feed in feeds:
            groups[self.readers[feed.row]].append(feed)
        source = Source(*(part[list(groups)] for part in self.source))
        tokens = _grid([[f.tokens for f in group] for group in groups.values()], source.ids.device)
        slots = {
            feed.row: (index, slot)
            for index, group in enumerate(groups.values())
            for slot, feed in enumerate(group)
        }
        before = self.first.new_zeros(*tokens.shape[:2], self.first.shape[-1])
        for feed in feeds:
            before[slots[feed.row]] = self.history[feed.row][feed.position]
        state, cell, context = (part.contiguous() for part in before.split(self.sizes, -1))
        start = Step(state, cell, context, self.network.start(source, tokens.shape[1]).weights)
        steps = self.network.run(source, start, tokens)

        after = torch.cat(steps[:3], -1)
        scored = []
        for feed in feeds:
            count = len(feed.tokens)
            self.history[feed.row][feed.position + 1 :] = after[slots[feed.row]][:count].unbind()
            scored += [(*slots[feed.row], n) for n in range(count - len(feed.candidates), count)]
        inputs, rows, places = torch.tensor(scored, device=tokens.device).T
        chosen = Step(*(part[inputs, rows, places] for part in steps))
        log_probs = self.network.log_probs(chosen, source.ids[inputs]).cpu().numpy()
        sets = [candidates for feed in feeds for candidates in feed.candidates]
        picked = (
            row if c is None else row[list(c)] for row, c in zip(log_probs, sets, strict=True)
        )
        return regroup(picked, feeds)

    def attention(self, source: int, rows: Sequence[Sequence[int]]) -> list[Scores]:
        own = Source(*(part[source : source + 1] for part in self.source))
        start, fed = self.network.start(own, len(rows)), _grid([rows], own.ids.device)
        looks = self.network.run(own, start, fed).weights[0].cpu().numpy()
        return [one[: len(row)] for one, row in zip(looks, rows, strict=True)]


def _grid(groups: Sequence[Sequence[Sequence[int]]], device: torch.device) -> Tensor:
    """Each input's rows of tokens, padded to (batch, rows, steps)."""
    rows = max(map(len, groups))
    flat = [tokens for group in groups for tokens in (*group, *[()] * (rows - len(group)))]
    return pad(flat, device)[0].unflatten(0, (len(groups), rows))
