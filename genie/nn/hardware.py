"""Choose the device and the precision by what the machine has."""

from contextlib import AbstractContextManager

import torch
from torch import nn

from genie.errors import OptionError


def choose_device(name: str | None = None) -> torch.device:
    if name is None:
        if torch.cuda.is_available():
            return torch.device("cuda")
        return torch.device("mps" if torch.backends.mps.is_available() else "cpu")
    try:
        device = torch.device(name)
        torch.zeros(1, device=device)
    except (RuntimeError, AssertionError, ImportError) as error:
        raise OptionError(
            f'the device "{name}" cannot be used here. Name cpu, cuda or mps, or leave it out.'
        ) from error
    return device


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
