"""Linear layers in 8-bit integers, on oneDNN. The weights are made on loading and never stored.

Each token has its own scale and integer sums are exact, so a token's result is the same, to the
bit, in any batch.
"""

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


def has_int8(device: torch.device) -> bool:
    """oneDNN has fast integer kernels from AVX2 on."""
    is_x86 = device.type == "cpu" and bool(torch.cpu.get_capabilities().get("avx2"))
    return is_x86 and torch.backends.mkldnn.is_available()


def fits(inputs: int) -> bool:
    """A lone token of under four blocks would be rotated by another kernel than in a batch."""
    return inputs % BLOCK == 0 and inputs >= 4 * BLOCK


class Int8Linear(nn.Module):
    def __init__(self, weight: Tensor) -> None:
        """weight: (outputs, inputs)."""
        super().__init__()
        # A few rows at a time stay in the processor's cache, and ask the system for no memory.
        parts = zip(*map(_quantised, weight.detach().split(128)), strict=True)
        whole, self.scales, sums = map(torch.cat, parts)
        # oneDNN takes unsigned inputs, and is quicker with their zero as a bias than as an option.
        self.offsets = -INPUT_ZERO * sums * self.scales
        self.zeros = torch.zeros(len(weight), dtype=torch.int64)
        self.packed = torch.ops.onednn.qlinear_prepack(whole, None)

    def forward(self, states: Tensor) -> Tensor:
        """(tokens, inputs) to (tokens, outputs)."""
        rotated, scales = _rotated(states, INPUT_RANGE)
        # oneDNN compiles a kernel for each number of rows, so they come in steps.
        tokens, inputs = states.shape
        step = 1 if tokens <= 4 else 4 if tokens <= 64 else 8
        whole = torch.empty(-(-tokens // step) * step, inputs, dtype=torch.int8)
        whole[:tokens] = rotated.div_(scales).round_()
        # Casting to a signed byte is vectorised, and flipping its top bit adds the zero.
        sums = torch.ops.onednn.qlinear_pointwise.default(
            *(whole.view(torch.uint8).bitwise_xor_(INPUT_ZERO), 1.0, 0),
            *(self.packed, self.scales, self.zeros, self.offsets),
            *(1.0, 0, torch.float32, "none", [], ""),
        )
        return sums[:tokens].mul_(scales)


def _quantised(weight: Tensor) -> tuple[Tensor, Tensor, Tensor]:
    """The rows in whole numbers, and the scale and the sum of each."""
    rotated, scales = _rotated(weight, WEIGHT_RANGE)
    whole = rotated.div_(scales).round_()
    return whole.to(torch.int8), scales[:, 0], whole.sum(1)


def _rotated(rows: Tensor, reach: int) -> tuple[Tensor, Tensor]:
    """The rows after the rotation, and the scale, (rows, 1), that brings each within reach."""
    rotated = (rows.reshape(-1, BLOCK) @ _ROTATION).view(rows.shape)
    return rotated, rotated.abs().amax(1, keepdim=True).clamp_(min=1e-20).div_(reach)
