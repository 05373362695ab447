"""Encoded inputs as T5's decoder attends to them: padded into one batch, or each apart."""

from collections.abc import Sequence
from typing import Protocol

import torch
from torch import Tensor
from torch.nn import functional

from genie.nn.padding import Ragged

# Finite, so that a padding position, which may attend to nothing, gives no NaN.
MASKED = -1e9
# A matrix product of fewer rows than this takes another kernel, which sums in another order.
QUERY_STEP = 4

KeyValues = tuple[Tensor, Tensor]


def attend(query: Tensor, key: Tensor, value: Tensor, bias: Tensor | None = None) -> Tensor:
    """All (batch, heads, length, head_width). T5 does not scale its scores."""
    if query.is_cpu and query.dtype == torch.bfloat16:
        # The fused kernel multiplies bf16 no faster than fp32, and so takes three times as long.
        return weights(query, key, bias) @ value
    if bias is not None and bias.dtype == torch.bfloat16 != query.dtype:
        return _by_head(query, key, value, bias)
    return functional.scaled_dot_product_attention(query, key, value, bias, scale=1.0)


def _by_head(query: Tensor, key: Tensor, value: Tensor, bias: Tensor) -> Tensor:
    """In bf16, and a head at a time, whose scores then stay in the processor's cache."""
    heads = (part.flatten(0, 1).to(bias.dtype).contiguous() for part in (query, key, value, bias))
    mixed = [torch.addmm(b, q, k.T).softmax(-1) @ v for q, k, v, b in zip(*heads, strict=True)]
    return torch.stack(mixed).view(query.shape).to(query.dtype)


def weights(query: Tensor, key: Tensor, bias: Tensor | None = None) -> Tensor:
    """(batch, heads, length, source)."""
    scores = query @ key.mT
    return (scores if bias is None else scores.add_(bias.to(scores.dtype))).softmax(-1)


def padding_bias(ragged: Ragged) -> Tensor:
    """(batch, 1, 1, length)."""
    return torch.where(ragged.mask, 0.0, MASKED)[:, None, None]


class Memory(Protocol):
    def attend(self, depth: int, query: Tensor, lengths: Sequence[int]) -> Tensor:
        """query: (batch, heads, length, head_width), of which each input has `lengths` places."""

    def keep(self, places: list[int]) -> None:
        """Drop the other inputs."""

    def only(self, place: int) -> "PaddedMemory": ...


class PaddedMemory:
    """One kernel for all inputs, as training and accelerators want it.

    keys: a pair for each layer, (batch, heads, source, head_width).
    looks: if a list, each layer's mean attention, (batch, length, source), is added to it.
    """

    def __init__(self, keys: list[KeyValues], bias: Tensor) -> None:
        self.keys, self.bias = keys, bias
        self.looks: list[Tensor] | None = None

    def attend(self, depth: int, query: Tensor, lengths: Sequence[int]) -> Tensor:
        key, value = self.keys[depth]
        if self.looks is None:
            return attend(query, key, value, self.bias)
        by_head = weights(query, key, self.bias)
        self.looks.append(by_head.mean(1).float())
        return by_head @ value

    def keep(self, places: list[int]) -> None:
        self.keys = [(key[places], value[places]) for key, value in self.keys]
        self.bias = self.bias[places]

    def only(self, place: int) -> "PaddedMemory":
        own = slice(place, place + 1)
        return PaddedMemory([(key[own], value[own]) for key, value in self.keys], self.bias[own])

    def mean_look(self) -> Tensor:
        """(batch, length, source): the mean over the heads of the upper half of the layers."""
        looks = self.looks or []
        return torch.stack(looks[len(looks) // 2 :]).mean(0)


class SeparateMemory:
    """For decoding on a CPU: no padding is read, and no input's sums depend on another's.

    inputs: for each input, a pair for each layer, (1, heads, source, head_width).
    """

    def __init__(self, inputs: list[list[KeyValues]]) -> None:
        self.inputs = inputs

    def attend(self, depth: int, query: Tensor, lengths: Sequence[int]) -> Tensor:
        mixed = torch.zeros_like(query)
        for place, (keys, length) in enumerate(zip(self.inputs, lengths, strict=True)):
            own = slice(place, place + 1), slice(None), slice(-(-length // QUERY_STEP) * QUERY_STEP)
            mixed[own] = attend(query[own], *keys[depth])
        return mixed

    def keep(self, places: list[int]) -> None:
        self.inputs = [self.inputs[place] for place in places]

    def only(self, place: int) -> PaddedMemory:
        return PaddedMemory(keys := self.inputs[place], keys[0][0].new_zeros(1, 1, 1, 1))
