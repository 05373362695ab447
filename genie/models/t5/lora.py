"""Low-rank adaptation (Hu et al. 2022) of T5's linear layers."""

import re
from collections.abc import Iterator, Mapping

import torch
from torch import Tensor, nn
from torch.nn import functional

# T5's weights differ thirtyfold in scale, so each change is in proportion to its own weight.
GAIN = 8.0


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


def add_adapter(network: nn.Module, ranks: Mapping[str, int], dtype: torch.dtype) -> None:
    """Freeze a network. ranks: for the linear layers whose names start with each pattern."""
    network.requires_grad_(False)
    for name, layer in list(network.named_modules()):
        if isinstance(layer, nn.Linear):
            if rank := next((r for start, r in ranks.items() if re.match(start, name)), 0):
                network.set_submodule(name, LoraLinear(layer.weight, rank, dtype))
            else:
                layer.to(dtype)


def adapter_of(network: nn.Module) -> dict[str, Tensor]:
    """For each adapted layer, the matrices B and A whose product is its change."""
    return {
        f"{name}/{part}": tensor.detach().half().cpu()
        for name, layer in _layers(network)
        for part, tensor in (("A", layer.narrow), ("B", layer.wide * layer.scale))
    }


@torch.no_grad()
def set_adapter(network: nn.Module, adapter: Mapping[str, Tensor]) -> None:
    for name, layer in _layers(network):
        layer.narrow.copy_(adapter[f"{name}/A"])
        layer.wide.copy_(adapter[f"{name}/B"].float() / layer.scale)


def _layers(network: nn.Module) -> Iterator[tuple[str, LoraLinear]]:
    return ((n, layer) for n, layer in network.named_modules() if isinstance(layer, LoraLinear))
