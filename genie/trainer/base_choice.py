"""Choose the T5 to start from, by the rows, the time and the machine's measured speed."""

import time
from collections.abc import Sequence
from typing import NamedTuple

import psutil
import torch

from genie.nn.hardware import has_bf16
from genie.rows import Row
from genie.trainer.options import TrainOptions

LARGE, FAST, SMALL, PLAIN_BASE = "default", "fast", "google/flan-t5-small", "google/flan-t5-base"
# The tokens that each trains on in a second, on a core that multiplies at so many FLOPS.
SPEEDS, REFERENCE_FLOPS = {LARGE: 180, FAST: 600, SMALL: 1500}, 390e9
# A step is not all products, so it gains less than they do, and on a GPU only so much.
SCALING, MOST_GAIN = 0.8, 30
# Loading, scoring and calibrating take the rest of the time.
TRAINING_SHARE = 0.75
# The large model must have time for so many epochs and tokens, and room for so many bytes.
LARGE_EPOCHS, LARGE_TOKENS, LARGE_MEMORY = 3, 40_000, 10e9
# The small model starts from nothing, and catches up only after so many tokens.
SMALL_TOKENS = 500_000
# An example of a long text is a selection or a sample of its windows.
CHARACTERS_A_TOKEN, MOST_ROW_TOKENS, FIELD_TOKENS = 3.2, 1500, 20


class Machine(NamedTuple):
    """gain: its speed against the reference core's. memory: in bytes."""

    gain: float
    memory: float
    is_cpu: bool = True


def measure(device: torch.device) -> Machine:
    """The best of a few products of the size that training does, which takes under a second."""
    dtype = torch.bfloat16 if has_bf16(device) else torch.float32
    rows, is_cpu = 400 if device.type == "cpu" else 8000, device.type == "cpu"
    states, weight = (torch.ones(n, 768, dtype=dtype, device=device) for n in (rows, 2048))
    seconds = []
    for _ in range(12):
        began = time.perf_counter()
        torch.nn.functional.linear(states, weight)[0, 0].item()
        seconds.append(time.perf_counter() - began)
    gain = (2 * rows * weight.numel() / min(seconds) / REFERENCE_FLOPS) ** SCALING
    is_cuda = device.type == "cuda"
    memory = torch.cuda.mem_get_info(device)[0] if is_cuda else psutil.virtual_memory().available
    return Machine(min(gain, MOST_GAIN), memory, is_cpu)


def choose_base(options: TrainOptions, rows: Sequence[Row], machine: Machine) -> tuple[str, str]:
    """The base, and the reason for it."""
    if options.layout in ("read-once", "per-field"):
        return SMALL if machine.is_cpu else PLAIN_BASE, f"the layout is {options.layout}"
    epoch = max(sum(map(_tokens, rows)), 1)
    seconds = TRAINING_SHARE * options.seconds
    tokens = {base: speed * machine.gain * seconds for base, speed in SPEEDS.items()}

    def pace(base: str) -> str:
        return f"time for about {tokens[base] / epoch:.1f} epochs of {base}"

    if tokens[FAST] < epoch and tokens[SMALL] >= SMALL_TOKENS:
        return SMALL, f"there is only {pace(FAST)}"
    if tokens[LARGE] < max(LARGE_EPOCHS * epoch, LARGE_TOKENS):
        return FAST, f"there is only {pace(LARGE)}, which is larger"
    if machine.memory < LARGE_MEMORY:
        return FAST, f"{LARGE}, which is larger, needs {LARGE_MEMORY / 1e9:.0f} GB of free memory"
    if machine.is_cpu and options.minutes is None:
        return FAST, f"no time was given: with --minutes, {LARGE} is taken if it fits"
    return LARGE, f"there is {pace(LARGE)}"


def _tokens(row: Row) -> float:
    values = sum(len(own) or 1 for own in row.fields.values())
    cells = sum(len(record) for table in row.records.values() for record in table)
    text = min(len(row.text) / CHARACTERS_A_TOKEN, MOST_ROW_TOKENS)
    return text + FIELD_TOKENS * (values + cells / 2)
