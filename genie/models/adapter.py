"""The default model: LoRA weights that the package carries, added to a base from the Hub."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import torch
from pydantic import TypeAdapter
from safetensors import safe_open
from safetensors.torch import save_file
from torch import Tensor, nn
from torch.nn.utils import parametrize

from genie.confidence.calibration import Calibration
from genie.models.seq2seq import Seq2SeqExtractor
from genie.models.t5.checkpoint import load_t5
from genie.models.t5.session import T5Network
from genie.text.vocabulary import Vocabulary

BASE = "google/flan-t5-base"
ADAPTER = Path(__file__).parent / "default" / "adapter.safetensors"
CALIBRATION = ADAPTER.with_name("calibration.json")
# Leaves room for the question within the 512 tokens on which T5 was trained.
WINDOW = 448
# The lean towards "absent". `python -m training.default.null_bias` shows what others would do.
NULL_BIAS = 1.5


def load_default() -> Seq2SeqExtractor:
    """It is to be frozen."""
    return Seq2SeqExtractor(*load_adapted(merged=False), "per-field", WINDOW, null_bias=NULL_BIAS)


def load_calibration() -> Calibration:
    return TypeAdapter(Calibration).validate_json(CALIBRATION.read_bytes())


def load_adapted(file: Path = ADAPTER, merged: bool = True) -> tuple[T5Network, Vocabulary]:
    """The base with the adapter in its weights, so that it runs as fast as the base alone.

    merged: if not, each weight is made only as it is read. For a network that is about to be
    frozen, that spares a whole copy in fp32.
    """
    with safe_open(file, "pt") as stored, torch.no_grad():
        network, vocabulary = load_t5(stored.metadata()["base"])
        names = stored.keys()
        for name in sorted({name.rpartition("/")[0] for name in names}):
            change = _LowRank(*(stored.get_tensor(f"{name}/{part}").float() for part in "BA"))
            layer = network.get_submodule(name)
            parametrize.register_parametrization(layer, "weight", change, unsafe=True)
            if merged:
                parametrize.remove_parametrizations(layer, "weight")
    return network, vocabulary


class _LowRank(nn.Module):
    def __init__(self, wide: Tensor, narrow: Tensor) -> None:
        super().__init__()
        self.wide, self.narrow = nn.Buffer(wide), nn.Buffer(narrow)

    def forward(self, weight: Tensor) -> Tensor:
        return weight.addmm(self.wide, self.narrow)


def save_adapter(network: nn.Module, base: str, file: Path) -> None:
    """Write each of peft's LoRA layers as two matrices whose product is its change."""
    tensors = {}
    for name, narrow, wide, scale in lora_layers(network):
        tensors[f"{name}/A"], tensors[f"{name}/B"] = narrow, wide * scale
    save_file({name: t.detach().half().cpu() for name, t in tensors.items()}, file, {"base": base})


def lora_layers(network: nn.Module) -> Iterator[tuple[str, Tensor, Tensor, float]]:
    """Each layer's name, its matrices A and B, and the scale of their product."""
    layer: Any
    for name, layer in network.named_modules():
        if hasattr(layer, "lora_A"):
            narrow, wide = layer.lora_A["default"].weight, layer.lora_B["default"].weight
            yield name, narrow, wide, layer.scaling["default"]
