"""T5, flan-T5 and mT5 (Raffel et al. 2020), laid out for extraction.

Tokens travel as one flat (tokens, width) matrix, so the linear layers never see padding. All the
fields of a passage share one decoder sequence and so one set of cross-attention keys; a mask
keeps them from seeing each other.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from genie.models.padding import Ragged

KeyValues = tuple[Tensor, Tensor]
# Finite, so that a padding position, which may attend to nothing, gives no NaN.
MASKED = -1e9


@dataclass(frozen=True)
class T5Shape:
    vocabulary: int
    width: int
    heads: int
    head_width: int
    feed_forward: int
    encoder_layers: int
    decoder_layers: int
    gated: bool
    tied: bool
    buckets: int = 32
    max_distance: int = 128
    epsilon: float = 1e-6


class Memory(NamedTuple):
    """Encoded inputs. keys: a pair for each layer, (batch, heads, source, head_width)."""

    keys: list[KeyValues]
    bias: Tensor  # (batch, 1, 1, source), hiding the padding


class Attention(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        inner = shape.heads * shape.head_width
        self.heads = shape.heads
        self.norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.q, self.k, self.v = (nn.Linear(shape.width, inner, bias=False) for _ in range(3))
        self.o = nn.Linear(inner, shape.width, bias=False)

    def split(self, flat: Tensor, ragged: Ragged) -> Tensor:
        """(tokens, inner) to (batch, heads, length, head_width)."""
        return ragged.pad(flat).unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def keys(self, states: Tensor, ragged: Ragged) -> KeyValues:
        return self.split(self.k(states), ragged), self.split(self.v(states), ragged)

    def forward(self, states: Tensor, ragged: Ragged, keys: KeyValues, bias: Tensor) -> Tensor:
        """states: (tokens, width), normed; bias broadcasts to (batch, heads, length, keys)."""
        query = self.split(self.q(states), ragged)
        mixed = functional.scaled_dot_product_attention(query, *keys, attn_mask=bias, scale=1.0)
        return self.o(ragged.flatten(mixed.transpose(1, 2).flatten(2)))

    def weights(self, states: Tensor, ragged: Ragged, keys: KeyValues, bias: Tensor) -> Tensor:
        """(batch, length, keys), the mean over heads."""
        scores = self.split(self.q(states), ragged) @ keys[0].transpose(-1, -2) + bias
        return scores.float().softmax(-1).mean(1)


class FeedForward(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.up = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.gate = nn.Linear(shape.width, shape.feed_forward, bias=False) if shape.gated else None
        self.down = nn.Linear(shape.feed_forward, shape.width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        states = self.norm(states)
        if self.gate is None:
            return self.down(self.up(states).relu())
        return self.down(functional.gelu(self.gate(states), approximate="tanh") * self.up(states))


class EncoderLayer(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.own, self.feed = Attention(shape), FeedForward(shape)

    def forward(self, states: Tensor, ragged: Ragged, bias: Tensor) -> Tensor:
        normed = self.own.norm(states)
        states = states + self.own(normed, ragged, self.own.keys(normed, ragged), bias)
        return states + self.feed(states)


class DecoderLayer(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.own, self.cross, self.feed = Attention(shape), Attention(shape), FeedForward(shape)


@dataclass
class Past:
    """What the decoder has been fed. rows, positions: (batch, length); a row of -1 is void."""

    rows: Tensor
    positions: Tensor
    keys: list[KeyValues]


class T5(nn.Module):
    def __init__(self, shape: T5Shape) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = nn.Embedding(shape.vocabulary, shape.width)
        self.encoder_bias = nn.Embedding(shape.buckets, shape.heads)
        self.encoder = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.encoder_norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.decoder_bias = nn.Embedding(shape.buckets, shape.heads)
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.decoder_norm = nn.RMSNorm(shape.width, shape.epsilon)
        # The first T5 scores with its embeddings; flan-T5 and mT5 have a table of their own.
        self.head = None if shape.tied else nn.Embedding(shape.vocabulary, shape.width)

    @property
    def output_table(self) -> Tensor:
        return (self.embedding if self.head is None else self.head).weight

    def encode(self, inputs: Sequence[Sequence[int]]) -> Memory:
        device = self.embedding.weight.device
        ragged = Ragged([len(ids) for ids in inputs], device)
        padding = torch.where(ragged.mask, 0.0, MASKED)[:, None, None]
        steps = torch.arange(ragged.shape[1], device=device)
        bias = self._position_bias(self.encoder_bias, steps - steps[:, None], both_ways=True)
        bias = bias.permute(2, 0, 1).contiguous() + padding
        states = self.embedding(torch.tensor([t for ids in inputs for t in ids], device=device))
        for layer in self.encoder:
            states = layer(states, ragged, bias)
        states = self.encoder_norm(states)
        return Memory([layer.cross.keys(states, ragged) for layer in self._decoder], padding)

    def decode(
        self,
        fed: Tensor,
        ragged: Ragged,
        memory: Memory,
        past: Past | None = None,
        weights: list[Tensor] | None = None,
    ) -> tuple[Tensor, Past]:
        """The states, (tokens, width), from which the next tokens are scored.

        fed: (tokens, 3), each token with its row and its position in that row. The rows of an
            input share one start token, at position 0.
        weights: if given, each layer's attention over the source is added to it.
        """
        rows, positions = ragged.pad(fed[:, 1], fill=-1), ragged.pad(fed[:, 2])
        seen = Past(rows, positions, [])
        if past:
            seen.rows = torch.cat([past.rows, rows], 1)
            seen.positions = torch.cat([past.positions, positions], 1)
        distance = seen.positions[:, None] - positions[:, :, None]
        is_start = (seen.positions == 0) & (seen.rows >= 0)
        hidden = ((seen.rows[:, None] != rows[:, :, None]) | (distance > 0)) & ~is_start[:, None]
        bias = self._position_bias(self.decoder_bias, distance, both_ways=False)
        bias = bias.masked_fill(hidden[..., None], MASKED).permute(0, 3, 1, 2).contiguous()

        states = self.embedding(fed[:, 0])
        for depth, layer in enumerate(self._decoder):
            normed = layer.own.norm(states)
            key, value = layer.own.keys(normed, ragged)
            if past:
                key = torch.cat([past.keys[depth][0], key], 2)
                value = torch.cat([past.keys[depth][1], value], 2)
            seen.keys.append((key, value))
            states = states + layer.own(normed, ragged, (key, value), bias)
            looking = (layer.cross.norm(states), ragged, memory.keys[depth], memory.bias)
            if weights is not None:
                weights.append(layer.cross.weights(*looking))
            states = states + layer.cross(*looking)
            states = states + layer.feed(states)
        states = self.decoder_norm(states)
        return (states * self.shape.width**-0.5 if self.shape.tied else states), seen

    @property
    def _decoder(self) -> list[DecoderLayer]:
        return [layer for layer in self.decoder if isinstance(layer, DecoderLayer)]

    def _position_bias(self, table: nn.Embedding, distance: Tensor, both_ways: bool) -> Tensor:
        """(..., heads) for each key's position minus its query's.

        Near distances have a bucket each; far ones share buckets that widen logarithmically.
        """
        reach = self.shape.max_distance
        steps = torch.arange(-reach, reach + 1, device=distance.device)
        buckets = self.shape.buckets // 2 if both_ways else self.shape.buckets
        size = steps.abs() if both_ways else (-steps).clamp(min=0)
        exact = buckets // 2
        far = torch.log(size.clamp(min=1) / exact) / math.log(reach / exact) * (buckets - exact)
        bucket = torch.where(size < exact, size, (exact + far.long()).clamp(max=buckets - 1))
        by_distance = table(bucket + buckets * (steps > 0) * both_ways)
        return functional.embedding(distance.clamp(-reach, reach) + reach, by_distance)
