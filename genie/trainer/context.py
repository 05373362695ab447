"""Where training runs: its processes, its device, its time and its work folder."""

import os
import tempfile
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from typing import Any, TypeVar

import torch
from accelerate import Accelerator
from accelerate.utils import broadcast_object_list

from genie.errors import ModelError, TrainingError
from genie.nn.hardware import choose_device
from genie.trainer.checkpoint import Checkpoint, Progress, check_free
from genie.trainer.display import Display
from genie.trainer.loop import SAVING_SECONDS, Budget, Loop, Scorer
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe
from genie.trainer.stream import Stream

Choice = TypeVar("Choice")


@dataclass(frozen=True)
class TrainingContext:
    """work: None for a short fit that keeps no checkpoint. alone: as in `Loop`."""

    accelerator: Accelerator
    device: torch.device
    budget: Budget
    display: Display
    work: Checkpoint | None
    alone: bool = False

    def fit(
        self,
        recipe: Recipe[Any],
        stream: Stream[Any],
        score: Scorer | None,
        phase: str = "Training",
    ) -> Progress:
        """Train, from the checkpoint if there is one, and leave the best weights in the model."""
        recipe.model.network.to(self.device)
        loop = Loop(self.accelerator, recipe, self.work, self.budget, self.alone)
        loop.progress.base = recipe.base
        if loop.progress.steps:
            self.display.say(f"Resuming at {loop.progress.done:.0%}.")
        # Each process, and each resumed run, sees its own order.
        stream.random.seed(f"{stream.seed} {loop.progress.steps} {self.accelerator.process_index}")
        with self.display.phase(phase):
            loop.run(stream, score, partial(self.display.update, is_main=bool(self.work)))
        return loop.progress

    def save(self, out: Path, write: Callable[[Path], None]) -> None:
        """Write the model. If no checkpoint holds its weights either, try another disk."""
        try:
            check_free(out)
            write(out)
        except (ModelError, TrainingError) as error:
            if self.work and self.work.is_final:
                raise TrainingError(
                    f"{error} The trained weights are safe in {self.work.path}: the same command "
                    "finishes without training again."
                ) from error
            spare = Path(tempfile.mkdtemp(prefix="genie-"), out.name)
            write(spare)
            raise TrainingError(f"{error} The model is in {spare} instead: move it.") from error

    def agreed(self, choice: Choice) -> Choice:
        """The main process's choice, in every process."""
        return broadcast_object_list([choice])[0]

    def less(self, seconds: float) -> "TrainingContext":
        """For a fit that must leave some time for what follows it."""
        return replace(self, budget=replace(self.budget, seconds=self.budget.seconds - seconds))

    def briefly(self, share: float) -> "TrainingContext":
        """For a fit that comes before the main one, and gets a share of the time."""
        return replace(self.less((1 - share) * self.budget.seconds), work=None)

    def afresh(self, share: float) -> "TrainingContext":
        """For a fit by this process alone, after the main one, on a clock of its own."""
        budget = Budget(time.monotonic(), SAVING_SECONDS + share * self.budget.seconds)
        return replace(self, budget=budget, work=None, alone=True)


@contextmanager
def open_context(
    out: Path, run: str, options: TrainOptions, started: float
) -> Iterator[TrainingContext]:
    """run: a hash of the data and the options. The work folder goes when the run has ended."""
    check_free(out)
    device = choose_device(options.device)
    # accelerate fixes its device and precision once for a process, so they are set here instead.
    # Only where it was launched must it know the device, to choose how the processes talk.
    is_launched = int(os.environ.get("WORLD_SIZE", 1)) > 1
    accelerator = Accelerator(cpu=is_launched and device.type == "cpu", mixed_precision="no")
    display = Display(options.quiet or not accelerator.is_main_process)
    if accelerator.num_processes > 1:
        device = accelerator.device
        display.say(f"Training in {accelerator.num_processes} processes.")
    work = Checkpoint(out, run)
    if accelerator.is_main_process:
        try:
            work.claim()
        except OSError as error:
            raise TrainingError(
                f"cannot write in {work.path}: {error.strerror}. Name another --out."
            ) from error
    torch.manual_seed(options.seed)
    finished = False
    try:
        yield TrainingContext(accelerator, device, Budget(started, options.seconds), display, work)
        finished = True
    except KeyboardInterrupt:
        if work.file.exists():
            display.say("Run the same command to resume.")
        raise
    except torch.OutOfMemoryError:
        raise TrainingError(
            "the GPU is out of memory. Free some, name a smaller --base, or use --device cpu."
        ) from None
    finally:
        if accelerator.is_main_process:
            work.release(keep=not finished and work.file.exists())
    accelerator.wait_for_everyone()
