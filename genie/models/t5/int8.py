"""Linear layers in 8-bit integers, on FBGEMM. A model folder never holds such weights.

Each token has its own scale and integer sums are exact, so a token's result is the same, to the
bit, in any batch. Torch's other int8 kernels, oneDNN's, pack the weights anew at every call on a
CPU without VNNI, which makes a decoder's step three times as slow.
"""

import warnings
from functools import reduce

import torch
from torch import Tensor, nn

# A few of T5's channels are a hundred times the rest, and would take the whole range. A Hadamard
# rotation spreads each over this many, which leaves a third of the error (Ashkboos et al. 2024).
BLOCK = 32
_ROTATION = reduce(torch.kron, [torch.tensor([[1.0, 1.0], [1.0, -1.0]]) / 2**0.5] * 5)
# Without VNNI, pairs of products are summed in 16 bits, which wider weights would overflow.
# Every CPU takes this range, so that all are as accurate as the one measured.
WEIGHT_RANGE = 64
INPUT_RANGE, INPUT_ZERO = 127, 128
_MAKER = "_make_per_channel_quantized_tensor"
_PRODUCT = "linear_with_input_q_dq_qweight_dq_output_fp32"


def has_int8(device: torch.device) -> bool:
    """FBGEMM has fast integer kernels from AVX2 on."""
    is_x86 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))
    has_kernel = hasattr(torch.ops.quantized, _PRODUCT) and hasattr(torch, _MAKER)
    return is_x86 and has_kernel and torch.backends.quantized.engine in ("x86", "fbgemm")


def fits(inputs: int) -> bool:
    """A lone token of under four blocks would be rotated by another kernel than in a batch."""
    return inputs % BLOCK == 0 and inputs >= 4 * BLOCK


class Int8Linear(nn.Module):
    def __init__(self, whole: Tensor, scales: Tensor) -> None:
        """As `quantise` gives them."""
        super().__init__()
        zeros = torch.zeros(len(whole), dtype=torch.int64)
        # Torch means to drop its quantised tensors. `has_int8` then says no, and fp32 takes over.
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", ".*quantized tensor creation functions")
            quantised = getattr(torch, _MAKER)(whole, scales.double(), zeros, 0)
        self.packed = torch.ops.quantized.linear_prepack(quantised, None)
        self.product = getattr(torch.ops.quantized, _PRODUCT).default

    def forward(self, states: Tensor) -> Tensor:
        """(tokens, inputs) to (tokens, outputs)."""
        rotated, scales = _rotated(states, INPUT_RANGE)
        # The kernel rounds its input, at one scale for all tokens.
        return self.product(rotated.div_(scales), 1.0, INPUT_ZERO, self.packed).mul_(scales)


def quantise(weight: Tensor) -> tuple[Tensor, Tensor]:
    """The rows of (outputs, inputs) in whole numbers, and the scale of each."""
    # A few rows at a time stay in the processor's cache, and ask the system for no memory.
    whole, scales = zip(*map(_quantised, weight.detach().split(128)), strict=True)
    return torch.cat(whole), torch.cat(scales)


def _quantised(weight: Tensor) -> tuple[Tensor, Tensor]:
    rotated, scales = _rotated(weight, WEIGHT_RANGE)
    return rotated.div_(scales).round_().to(torch.int8), scales[:, 0]


def _rotated(rows: Tensor, reach: int) -> tuple[Tensor, Tensor]:
    """The rows after the rotation, and the scale, (rows, 1), that brings each within reach."""
    rotated = (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)
    return rotated, rotated.abs().amax(1, keepdim=True).clamp_(min=1e-20).div_(reach)
