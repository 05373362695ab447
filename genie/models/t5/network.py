"""T5, flan-T5 and mT5 (Raffel et al. 2020), laid out for extraction.

Tokens travel as one flat (tokens, width) matrix, so the linear layers never see padding. All the
fields of a passage share one decoder sequence and so one set of cross-attention keys; a mask
keeps them from seeing each other.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import torch
from torch import Tensor, nn
from torch.nn import functional

from genie.models.t5.attention import MASKED, KeyValues, Memory, attend, padding_bias
from genie.nn.padding import Ragged

_GELU = 2 * math.sqrt(2 / math.pi)
# So many tokens of a feed-forward layer fit in the cache of one core.
CACHED_ROWS = 128
# From this length on, attention takes more of the encoder's time than is worth spending in fp32.
LONG = 256


@dataclass(frozen=True)
class T5Config:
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


class Sublayer(nn.Module):
    """Projects one input in several ways: by separate layers, or by one once they are joined."""

    def __init__(self, shape: T5Config, together: tuple[str, ...]) -> None:
        super().__init__()
        self.norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.together = together
        self.joined: nn.Module | None = None

    def project(self, states: Tensor) -> Sequence[Tensor]:
        if self.joined is None:
            if torch.is_autocast_enabled(states.device.type):
                states = states.bfloat16()  # once, and not in each layer
            return [getattr(self, name)(states) for name in self.together]
        return self.joined(states).chunk(len(self.together), 1)

    def frozen_layers(self) -> dict[str, tuple[str, ...]]:
        """Each layer that inference has, and the layers whose weights it joins."""
        names = (name for name, one in self.named_children() if isinstance(one, nn.Linear))
        return {"joined": self.together} | {n: (n,) for n in names if n not in self.together}

    def freeze(self, make: Callable[[str], nn.Module]) -> None:
        for name, parts in self.frozen_layers().items():
            for part in parts:
                delattr(self, part)
            setattr(self, name, make(name))


class Attention(Sublayer):
    def __init__(self, shape: T5Config, together: tuple[str, ...] = ("q", "k", "v")) -> None:
        super().__init__(shape, together)
        inner = shape.heads * shape.head_width
        self.heads = shape.heads
        self.q, self.k, self.v = (nn.Linear(shape.width, inner, bias=False) for _ in range(3))
        self.o = nn.Linear(inner, shape.width, bias=False)

    def split(self, flat: Tensor, ragged: Ragged) -> Tensor:
        """(tokens, inner) to (batch, heads, length, head_width)."""
        return ragged.pad(flat).unflatten(-1, (self.heads, -1)).transpose(1, 2)

    def join(self, mixed: Tensor, ragged: Ragged) -> Tensor:
        """(batch, heads, length, head_width) to (tokens, width)."""
        return self.o(ragged.flatten(mixed.transpose(1, 2).flatten(2)))


class FeedForward(Sublayer):
    def __init__(self, shape: T5Config) -> None:
        super().__init__(shape, ("up", "gate") if shape.gated else ("up",))
        self.up = nn.Linear(shape.width, shape.feed_forward, bias=False)
        self.gate = nn.Linear(shape.width, shape.feed_forward, bias=False) if shape.gated else None
        self.down = nn.Linear(shape.feed_forward, shape.width, bias=False)

    def forward(self, states: Tensor) -> Tensor:
        if self.joined is None or not states.is_cpu:
            return self._feed(states)
        return torch.cat(
            [self._feed(own) for own in states.split(CACHED_ROWS * torch.get_num_threads())]
        )

    def _feed(self, states: Tensor) -> Tensor:
        up, *gate = self.project(self.norm(states))
        return self.down(_gated(up, gate[0]) if gate else up.relu())


def _gated(up: Tensor, gate: Tensor) -> Tensor:
    if gate.requires_grad or not gate.is_cpu:
        return functional.gelu(gate, approximate="tanh") * up
    # The same function. A CPU's tanh is four times as slow as its sigmoid.
    inner = (gate * gate).mul_(0.044715 * _GELU).add_(_GELU).mul_(gate)
    return inner.sigmoid_().mul_(gate).mul_(up)


class EncoderLayer(nn.Module):
    def __init__(self, shape: T5Config) -> None:
        super().__init__()
        self.own, self.feed = Attention(shape), FeedForward(shape)

    def forward(self, states: Tensor, ragged: Ragged, bias: Tensor) -> Tensor:
        own = self.own
        query, key, value = (own.split(part, ragged) for part in own.project(own.norm(states)))
        states = states + own.join(attend(query, key, value, bias), ragged)
        return states + self.feed(states)


class DecoderLayer(nn.Module):
    def __init__(self, shape: T5Config) -> None:
        super().__init__()
        self.own, self.cross = Attention(shape), Attention(shape, ("k", "v"))
        self.feed = FeedForward(shape)


@dataclass
class Past:
    """What the decoder has been fed. rows, positions: (batch, length); a row of -1 is void."""

    rows: Tensor
    positions: Tensor
    keys: list[KeyValues]

    def compact(self) -> "Past":
        """Without its void places, once they are enough to repay the copy."""
        void = self.rows < 0
        needed = int((~void).sum(1).max())
        if 2 * needed > void.shape[1]:
            return self
        places = void.argsort(dim=1, stable=True)[:, :needed]
        inputs = torch.arange(len(places), device=places.device)[:, None]
        keys = [
            (key[inputs, :, places].transpose(1, 2), value[inputs, :, places].transpose(1, 2))
            for key, value in self.keys
        ]
        return Past(self.rows[inputs, places], self.positions[inputs, places], keys)


class T5(nn.Module):
    # The type in which the decoder attends to itself, where it is not that of the projections.
    own_attention_dtype: torch.dtype | None = None
    # Whether the encoder attends in bf16 over a long input, though its other sums are in fp32.
    long_in_bf16 = False

    def __init__(self, shape: T5Config) -> None:
        super().__init__()
        self.shape = shape
        self.embedding = _table(shape.vocabulary, shape.width)
        self.encoder_bias = _table(shape.buckets, shape.heads)
        self.encoder = nn.ModuleList(EncoderLayer(shape) for _ in range(shape.encoder_layers))
        self.encoder_norm = nn.RMSNorm(shape.width, shape.epsilon)
        self.decoder_bias = _table(shape.buckets, shape.heads)
        self.decoder = nn.ModuleList(DecoderLayer(shape) for _ in range(shape.decoder_layers))
        self.decoder_norm = nn.RMSNorm(shape.width, shape.epsilon)
        # The first T5 scores with its embeddings; flan-T5 and mT5 have a table of their own.
        self.head = None if shape.tied else _table(shape.vocabulary, shape.width)

    @property
    def output_table(self) -> Tensor:
        return (self.embedding if self.head is None else self.head).weight

    def encode(self, inputs: Sequence[Sequence[int]], multiple: int = 1) -> Tensor:
        """(tokens, width). Attention runs over a length that is a multiple of `multiple`."""
        device = self.embedding.weight.device
        ragged = Ragged([len(ids) for ids in inputs], device, multiple)
        length = ragged.shape[1]
        steps = torch.arange(1 - length, length, device=device)
        by_distance = self._position_bias(self.encoder_bias, steps, both_ways=True).T.contiguous()
        if torch.is_autocast_enabled(device.type) or (self.long_in_bf16 and length > LONG):
            by_distance = by_distance.bfloat16()
        # Each query's row is a window on the same numbers, one place further to the left.
        padding = padding_bias(ragged).to(by_distance.dtype)
        bias = by_distance.unfold(1, length, 1).flip(1).contiguous() + padding
        states = self.embedding(torch.tensor([t for ids in inputs for t in ids], device=device))
        for layer in self.encoder:
            states = layer(states, ragged, bias)
        return self.encoder_norm(states)

    def cross_keys(self, states: Tensor, ragged: Ragged) -> list[KeyValues]:
        """For each layer of the decoder, the keys and values of encoded inputs."""
        return [
            (layer.cross.split(key, ragged), layer.cross.split(value, ragged))
            for layer in self._decoder
            for key, value in [layer.cross.project(states)]
        ]

    def decode(
        self, fed: Tensor, ragged: Ragged, memory: Memory, past: Past | None = None
    ) -> tuple[Tensor, Past]:
        """The states, (tokens, width), from which the next tokens are scored.

        fed: (tokens, 3), each token with its row and its position in that row. The rows of an
            input share one start token, at position 0.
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
        bias = bias.to(self.own_attention_dtype)

        states = self.embedding(fed[:, 0])
        for depth, layer in enumerate(self._decoder):
            own, cross = layer.own, layer.cross
            parts = own.project(own.norm(states))
            query, key, value = (own.split(p.to(self.own_attention_dtype), ragged) for p in parts)
            if past:
                key = torch.cat([past.keys[depth][0], key], 2)
                value = torch.cat([past.keys[depth][1], value], 2)
            seen.keys.append((key, value))
            states = states + own.join(attend(query, key, value, bias).to(parts[0].dtype), ragged)
            query = cross.split(cross.q(cross.norm(states)), ragged)
            states = states + cross.join(memory.attend(depth, query, ragged.lengths), ragged)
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


def _table(rows: int, width: int) -> nn.Embedding:
    """A checkpoint fills it. Drawing random values first would take seconds of imports."""
    return nn.Embedding.from_pretrained(torch.empty(rows, width), freeze=False)
