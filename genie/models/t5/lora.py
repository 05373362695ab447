"""Low-rank adaptation (Hu et al. 2022) of T5's linear layers."""

import re
from collections.abc import Iterator, Mapping
from functools import partial

import torch
from torch import Tensor, nn
from torch.nn import functional

from genie.models.t5.checkpoint import Weights
from genie.models.t5.session import T5Network

# T5's weights differ thirtyfold in scale, so each change is in proportion to its own weight.
GAIN = 8.0

# For each adapted layer, the matrices "<layer>/B" and "<layer>/A" whose product is its change.
Adapter = dict[str, Tensor]


class LoraLinear(nn.Module):
    """The frozen weight, (outputs, inputs), plus `scale * wide @ narrow`."""

    def __init__(self, weight: Tensor, rank: int, dtype: torch.dtype) -> None:
        super().__init__()
        outputs, inputs = weight.shape
        self.scale = GAIN * float(weight.detach().square().mean().sqrt())
        # Autocast would convert a frozen fp32 weight again at every step.
        self.weight = nn.Buffer(weight.detach().to(dtype), persistent=False)
        self.narrow = nn.Parameter(torch.empty(rank, inputs).uniform_(-1, 1) / inputs**0.5)
        self.wide = nn.Parameter(torch.zeros(outputs, rank))

    def forward(self, states: Tensor) -> Tensor:
        low = functional.linear(states, self.narrow)
        wide = self.wide.to(low.dtype).T
        return functional.linear(states, self.weight).addmm_(low, wide, alpha=self.scale)


def add_adapter(network: T5Network, ranks: Mapping[str, int], dtype: torch.dtype) -> None:
    """Freeze a network. ranks: for the linear layers whose names start with each pattern.

    dtype: that of the frozen layers. With bf16, a T5 must run under autocast, and says so.
    """
    network.requires_grad_(False)
    network.bf16 = dtype == torch.bfloat16
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            if rank := next((r for start, r in ranks.items() if re.match(start, name)), 0):
                network.set_submodule(name, LoraLinear(layer.weight, rank, dtype))
            else:
                layer.to(dtype)


def adapter_of(network: nn.Module) -> Adapter:
    """Empty for a network that has none."""
    return {
        f"{name}/{part}": tensor.detach().half().cpu()
        for name, layer in _layers(network)
        for part, tensor in (("A", layer.narrow), ("B", layer.wide * layer.scale))
    }


@torch.no_grad()
def attach(network: T5Network, adapter: Adapter, dtype: torch.dtype) -> None:
    """Add a stored adapter, to go on training it."""
    narrow = {key.removesuffix("/A"): one for key, one in adapter.items() if key.endswith("/A")}
    add_adapter(network, {f"{re.escape(name)}$": len(one) for name, one in narrow.items()}, dtype)
    for name, layer in _layers(network):
        layer.narrow.copy_(narrow[name])
        layer.wide.copy_(adapter[f"{name}/B"].float() / layer.scale)


def merged(weights: Weights, adapter: Adapter) -> Weights:
    """A base's weights with an adapter's changes, so that it runs as fast as the base alone."""

    def read(name: str) -> Tensor:
        wide, narrow = (adapter[f"{name}/{part}"].float() for part in "BA")
        return weights[f"{name}.weight"]().addmm(wide, narrow)

    names = {key.rpartition("/")[0] for key in adapter}
    return {**weights, **{f"{name}.weight": partial(read, name) for name in names}}


@torch.no_grad()
def merge_adapter(network: T5Network) -> None:
    """Fold the adapter into plain fp32 layers, so that a model folder needs no base."""
    for name, layer in list(_layers(network)):
        plain = nn.Linear(layer.weight.shape[1], len(layer.weight), bias=False, device="meta")
        weight = layer.weight.float().addmm(layer.wide, layer.narrow, alpha=layer.scale)
        plain.weight = nn.Parameter(weight, requires_grad=False)
        network.set_submodule(name, plain)
    network.float().bf16 = False


def _layers(network: nn.Module) -> Iterator[tuple[str, LoraLinear]]:
    return ((n, layer) for n, layer in network.named_modules() if isinstance(layer, LoraLinear))
