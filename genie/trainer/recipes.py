"""How each architecture starts, and the settings at which it learns best."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from typing import cast

import torch
from torch import nn

from genie.models.pretrained import load_t5
from genie.models.prompts import Layout
from genie.models.protocol import Model
from genie.models.translator import Translator
from genie.schema import FieldSpec
from genie.trainer.options import TrainOptions

CPU_BASE, GPU_BASE = "google/flan-t5-small", "google/flan-t5-base"
WINDOW = 512
LORA_RANK = 16


@dataclass(frozen=True)
class Recipe:
    """rates: each trained weight's peak learning rate.
    epochs, steps: training ends when both are done, unless the time runs out first.
    """

    model: Model
    base: str | None
    rates: dict[str, float]
    batch_tokens: int
    epochs: float
    steps: int
    thinning: float = 0.0


def prepare(
    options: TrainOptions, texts: Sequence[str], specs: Sequence[FieldSpec], device: torch.device
) -> Recipe:
    return _t5(options, device)


def merge_adapter(network: nn.Module) -> None:
    """Fold LoRA weights into their layers, so that a model folder needs no base."""
    from peft.tuners.lora import LoraLayer

    for name, layer in list(network.named_modules()):
        if isinstance(layer, LoraLayer):
            layer.merge()
            network.set_submodule(name, layer.get_base_layer())


def _t5(options: TrainOptions, device: torch.device) -> Recipe:
    base = options.base or (CPU_BASE if device.type == "cpu" else GPU_BASE)
    network, vocabulary = load_t5(base)
    # The tables hold half of a small T5's weights, and a few hundred rows would only spoil them.
    for module in network.modules():
        if isinstance(module, nn.Embedding):
            module.requires_grad_(False)
    if options.lora:
        from peft import LoraConfig, inject_adapter_in_model

        targets = ["q", "k", "v", "o", "up", "gate", "down"]
        config = LoraConfig(r=LORA_RANK, lora_alpha=2 * LORA_RANK, target_modules=targets)
        inject_adapter_in_model(config, network)
        rates = _even_rates(network, options.learning_rate or 2e-3)
    else:
        # T5's weights differ thirtyfold in scale, so each moves in proportion to its own, as it
        # did under Adafactor in pretraining.
        rate = options.learning_rate or 5e-3
        rates = {
            name: rate * max(weight.detach().square().mean().sqrt().item(), 1e-3)
            for name, weight in network.named_parameters()
            if weight.requires_grad
        }
    model = Translator(network, vocabulary, cast(Layout, options.layout), WINDOW)
    return Recipe(model, base, rates, batch_tokens=int(os.environ.get("BT", 1000)), epochs=10, steps=120, thinning=float(os.environ.get("THIN", 0)))


def _even_rates(network: nn.Module, rate: float) -> dict[str, float]:
    return {name: rate for name, weight in network.named_parameters() if weight.requires_grad}
