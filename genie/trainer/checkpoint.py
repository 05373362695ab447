"""The work folder beside the output, from which the same command resumes."""

import hashlib
import json
import shutil
from collections.abc import Iterable
from dataclasses import asdict, dataclass, replace
from pathlib import Path

import torch
from filelock import FileLock, Timeout
from safetensors import SafetensorError, safe_open
from safetensors.torch import save_file
from torch import Tensor

from genie.errors import TrainingError
from genie.trainer.options import TrainOptions

STATE, LOCK = "state.safetensors", "lock"


@dataclass
class Progress:
    """How far training has come.

    done: the share of the plan that is behind it, from 0 to 1.
    seconds: the time that the command has used, over all its runs.
    """

    done: float = 0.0
    steps: int = 0
    epochs: float = 0.0
    seconds: float = 0.0
    best_f1: float | None = None
    development_rows: int | None = None


def digest(options: TrainOptions, data: Iterable[object]) -> str:
    """What tells one job from another. More time, or another machine, is still the same job."""
    hashed = hashlib.sha256(ascii(replace(options, minutes=1, device=None, quiet=False)).encode())
    for part in data:
        hashed.update(ascii(part).encode())
    return hashed.hexdigest()


def check_free(out: Path) -> None:
    if out.exists() and (not out.is_dir() or any(out.iterdir())):
        raise TrainingError(
            f"{out} already exists and is never overwritten. Name another --out, or remove it."
        )


class WorkFolder:
    """job: a hash of the data and the options, so that only the same command resumes."""

    def __init__(self, out: Path, job: str) -> None:
        out = out.resolve()
        self.path, self.job = out.with_name(f"{out.name}.partial"), job
        self._lock = FileLock(self.path / LOCK)

    def claim(self) -> None:
        self.path.mkdir(parents=True, exist_ok=True)
        # safetensors writes through a hidden file, which a kill can leave behind.
        if any(not file.name.startswith((STATE, LOCK, ".tmp")) for file in self.path.iterdir()):
            raise TrainingError(f"{self.path} is not Genie's work folder. Name another --out.")
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise TrainingError(
                f"another run is training in {self.path}. Wait for it, or name another --out."
            ) from error

    def release(self, finished: bool) -> None:
        """Leave the folder only if it holds something to resume from."""
        self._lock.release()
        if finished or not (self.path / STATE).exists():
            shutil.rmtree(self.path)

    def save(self, progress: Progress, tensors: dict[str, Tensor]) -> None:
        draft = self.path / f"{STATE}.new"
        notes = {"job": self.job, "progress": json.dumps(asdict(progress))}
        try:
            save_file({name: tensor.contiguous() for name, tensor in tensors.items()}, draft, notes)
        except SafetensorError as error:
            raise TrainingError(
                f"cannot write a checkpoint in {self.path}: {error}. "
                "Free some space, then run the same command to resume."
            ) from error
        draft.replace(self.path / STATE)

    def load(self) -> tuple[Progress, dict[str, torch.Tensor]] | None:
        if not (self.path / STATE).exists():
            return None
        try:
            with safe_open(self.path / STATE, "pt") as state:
                notes = state.metadata()
                if notes["job"] != self.job:
                    raise TrainingError(
                        f"{self.path} holds an unfinished run with other data or options. Repeat "
                        "that command to resume it, remove that folder, or name another --out."
                    )
                names = state.keys()
                tensors = {name: state.get_tensor(name) for name in names}
                return Progress(**json.loads(notes["progress"])), tensors
        except SafetensorError as error:
            raise TrainingError(
                f"{self.path}: the checkpoint is damaged. Remove that folder to start again."
            ) from error
