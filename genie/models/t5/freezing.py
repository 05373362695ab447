"""Make T5 ready for inference: join its projections, and convert them to the device's best dtype.

The network can then be neither trained nor saved.
"""

import hashlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path

import torch
from platformdirs import user_cache_path
from safetensors import SafetensorError
from safetensors.torch import save_file
from torch import Tensor, nn

from genie.architectures import Dtype
from genie.errors import OptionError
from genie.files import atomic
from genie.models.t5.checkpoint import Weights, tensors_in
from genie.models.t5.int8 import Int8Linear, fits, has_int8, quantise
from genie.models.t5.network import Sublayer, T5Config
from genie.models.t5.session import T5Network
from genie.nn.hardware import has_bf16

# Raise it when the cached tensors change their meaning.
CACHE_VERSION, CACHED_MODELS = 1, 4


def frozen(
    config: T5Config,
    read: Callable[[], Weights],
    device: torch.device,
    dtype: Dtype | None,
    key: str | None = None,
) -> T5Network:
    """key: says which weights these are. Under it, int8 ones are kept in the user's cache."""
    network = T5Network.blank(config).eval()
    dtype = _choose(network, device, dtype)
    network.int8, network.bf16 = dtype == "int8", dtype == "bf16"
    # Padding changes the order of attention's sums. Rounding to int8 would make that last bit
    # a real difference, so it is kept far below the last bit of fp32.
    network.own_attention_dtype = torch.float64 if network.int8 else None
    network.long_in_bf16 = network.int8 and has_bf16(device)
    if network.int8 and key:
        tensors = _cached(f"{CACHE_VERSION} {key}", lambda: _converted(network, read(), dtype))
    else:
        tensors = _handed_over(_converted(network, read(), dtype))
    for name, sublayer in _sublayers(network):
        sublayer.freeze(partial(_layer, tensors, name))
    rest = {name: tensors[name]() for name, weight in network.named_parameters() if weight.is_meta}
    network.load_state_dict(rest, strict=False, assign=True)
    return network.to(device).requires_grad_(False)


def freeze(network: T5Network, device: torch.device, dtype: Dtype | None) -> T5Network:
    return frozen(network.shape, partial(_handed_over, network.state_dict()), device, dtype)


def _choose(network: T5Network, device: torch.device, dtype: Dtype | None) -> Dtype:
    shape = network.shape
    widths = shape.width, shape.feed_forward, shape.heads * shape.head_width
    fits_int8 = has_int8(device) and all(map(fits, widths))
    if dtype == "int8" and not fits_int8:
        raise OptionError("int8 needs an x86 CPU with AVX2, and wide layers. Leave it out.")
    best: Dtype = (
        "bf16" if has_bf16(device) and (network.is_heavy or device.type != "cpu") else "fp32"
    )
    return dtype or ("int8" if fits_int8 and network.is_heavy else best)


def _converted(network: T5Network, weights: Weights, dtype: Dtype) -> dict[str, Tensor]:
    tensors, left = {}, dict.fromkeys(network.state_dict())
    for prefix, sublayer in _sublayers(network):
        for name, parts in sublayer.frozen_layers().items():
            keys = [f"{prefix}.{part}.weight" for part in parts]
            weight, own = torch.cat([weights[key]() for key in keys]), f"{prefix}.{name}"
            if dtype == "int8":
                tensors[own], tensors[f"{own}.scales"] = quantise(weight)
            else:
                tensors[own] = weight.bfloat16() if dtype == "bf16" else weight
            left = {key: None for key in left if key not in keys}
    return tensors | {key: weights[key]().clone() for key in left}


def _layer(tensors: Weights, prefix: str, name: str) -> nn.Module:
    weight = tensors[f"{prefix}.{name}"]()
    if scales := tensors.get(f"{prefix}.{name}.scales"):
        return Int8Linear(weight, scales())
    layer = nn.Linear(weight.shape[1], len(weight), bias=False, device="meta")
    layer.weight = nn.Parameter(weight, requires_grad=False)
    return layer


def _cached(key: str, convert: Callable[[], dict[str, Tensor]]) -> Weights:
    folder = user_cache_path("genie")
    file = folder / f"{hashlib.sha256(key.encode()).hexdigest()[:32]}.safetensors"
    with suppress(OSError, SafetensorError):
        found = tensors_in(file)
        with suppress(OSError):
            file.touch()
        return found
    tensors = convert()
    # The cache only saves time, so a full or read-only disk stops nothing.
    with suppress(OSError, SafetensorError):
        with atomic(file) as draft:
            save_file(tensors, draft)
        for old in sorted(folder.glob("*.safetensors"), key=_used)[:-CACHED_MODELS]:
            old.unlink()
    return _handed_over(tensors)


def _used(file: Path) -> float:
    return file.stat().st_mtime


def _handed_over(tensors: dict[str, Tensor]) -> Weights:
    """Each is let go of as it is taken."""
    return {name: partial(tensors.pop, name) for name in tensors}


def _sublayers(network: T5Network) -> Iterator[tuple[str, Sublayer]]:
    return iter([(n, one) for n, one in network.named_modules() if isinstance(one, Sublayer)])
