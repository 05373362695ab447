"""The work folder beside the output, from which the same command resumes."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from genie.errors import TrainingError
from genie.files import WorkFolder, atomic
from genie.trainer.options import TrainOptions

STATE = "state.safetensors"


@dataclass
class Progress:
    """How far training has come.

    done: the share of the plan that is behind it, from 0 to 1.
    seconds: the time that the command has used, over all its runs.
    scored: `done` when the development rows were last scored. start_f1: their score at step 0.
    best_step: that of the weights that are kept.
    base: what the run starts from, where that was chosen by the machine's speed.
    """

    done: float = 0.0
    steps: int = 0
    epochs: float = 0.0
    seconds: float = 0.0
    best_f1: float | None = None
    development_rows: int | None = None
    scored: float = 0.0
    start_f1: float | None = None
    best_step: int = 0
    base: str | None = None


def digest(options: TrainOptions, data: Iterable[object]) -> str:
    """What tells one run from another. More time, or another machine, is still the same run."""
    hashed = hashlib.sha256(ascii(replace(options, minutes=1, device=None, quiet=False)).encode())
    for part in data:
        hashed.update(ascii(part).encode())
    return hashed.hexdigest()


def check_free(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TrainingError(
            f"{out} already exists and is never overwritten. Name another --out, or remove it."
        )


class Checkpoint(WorkFolder):
    """run: a hash of the data and the options, so that only the same command resumes."""

    def __init__(self, out: Path, run: str) -> None:
        super().__init__(out, (STATE,), TrainingError)
        self.file, self.run = self.path / STATE, run
        # Whether the file holds the weights of a training that has ended.
        self.is_final = False

    def save(self, progress: Progress, tensors: dict[str, Tensor]) -> None:
        notes = {"job": self.run, "progress": json.dumps(asdict(progress))}
        try:
            with atomic(self.file) as draft:
                save_file({name: t.contiguous() for name, t in tensors.items()}, draft, notes)
        except (SafetensorError, OSError) as error:
            raise TrainingError(
                f"cannot write a checkpoint in {self.path}: {error}. "
                "Free some space, then run the same command to resume."
            ) from error
        self.is_final = progress.done == 1

    def load(self) -> tuple[Progress, dict[str, Tensor]] | None:
        if not self.file.exists():
            return None
        try:
            with safe_open(self.file, "pt") as state:
                notes = state.metadata()
                if notes["job"] != self.run:
                    raise TrainingError(
                        f"{self.path} holds an unfinished run with other data or options. Repeat "
                        "that command to resume it, remove that folder, or name another --out."
                    )
                names = state.keys()
                tensors = {name: state.get_tensor(name) for name in names}
                progress = Progress(**json.loads(notes["progress"]))
                self.is_final = progress.done == 1
                return progress, tensors
        except SafetensorError as error:
            raise TrainingError(
                f"{self.path}: the checkpoint is damaged. Remove that folder to start again."
            ) from error
