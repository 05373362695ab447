"""The default model: LoRA weights that the package carries, added to a base from the Hub."""

from pathlib import Path
from typing import Any

import torch
from safetensors import safe_open
from safetensors.torch import save_file
from torch import nn

from genie.models.pretrained import load_t5
from genie.models.translator import Translator

BASE = "google/flan-t5-base"
ADAPTER = Path(__file__).parent / "default" / "adapter.safetensors"
# Leaves room for the question within the 512 tokens on which T5 was trained.
WINDOW = 448


def load_adapter(file: Path = ADAPTER) -> Translator:
    """The base with the adapter merged in, so that it runs as fast as the base alone."""
    with safe_open(file, "pt") as stored, torch.no_grad():
        network, vocabulary = load_t5(stored.metadata()["base"])
        names = stored.keys()
        for layer in sorted({name.rpartition("/")[0] for name in names}):
            wide, narrow = (stored.get_tensor(f"{layer}/{part}").float() for part in "BA")
            network.get_parameter(f"{layer}.weight").addmm_(wide, narrow)
    return Translator(network, vocabulary, "per-field", WINDOW)


def save_adapter(network: nn.Module, base: str, file: Path) -> None:
    """Write each of peft's LoRA layers as two matrices whose product is its change."""
    tensors = {}
    layer: Any
    for name, layer in network.named_modules():
        if hasattr(layer, "lora_A"):
            tensors[f"{name}/A"] = layer.lora_A["default"].weight
            tensors[f"{name}/B"] = layer.lora_B["default"].weight * layer.scaling["default"]
    save_file({name: t.detach().half().cpu() for name, t in tensors.items()}, file, {"base": base})
