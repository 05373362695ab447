"""Choose the device and the precision by what the machine has."""

from contextlib import AbstractContextManager

import torch
from torch import nn

from genie.errors import OptionError


def choose_device(name: str | None = None) -> torch.device:
    """CUDA where it works. MPS has never been measured, so it is used only if it is named."""
    if name is None:
        return torch.device("cuda" if torch.cuda.is_available() and _works("cuda") else "cpu")
    if not _works(name):
        raise OptionError(
            f'the device "{name}" cannot be used here. Name cpu, cuda or mps, or leave it out.'
        )
    return torch.device(name)


def _works(name: str) -> bool:
    """Torch calls a card available even if it has no kernels for it, so try a product."""
    try:
        ones = torch.ones(2, 2, device=name)
        return (ones @ ones).sum().item() == 8
    except (RuntimeError, AssertionError, ImportError):
        return False


def has_bf16(device: torch.device) -> bool:
    """Whether bf16 runs in hardware. Emulated, it is several times slower than fp32."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    if device.type == "cpu":
        capabilities = torch.cpu.get_capabilities()
        return bool(capabilities.get("avx512_bf16") or capabilities.get("amx_bf16"))
    return False


def device_of(network: nn.Module) -> torch.device:
    return next(network.parameters()).device


def autocast(device: torch.device, bf16: bool) -> AbstractContextManager[object]:
    """Matrix products in bf16, sums in fp32. Never fp16, in which mT5 overflows."""
    return torch.autocast(device.type, torch.bfloat16, enabled=bf16)
