"""Where training runs: its processes, its device, its time, its display and its work folder."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import torch
from accelerate import Accelerator
from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

from genie.nn.hardware import choose_device
from genie.trainer.checkpoint import Checkpoint, Progress, check_free
from genie.trainer.loop import SAVING_SECONDS, Budget, Loop, Scorer
from genie.trainer.options import TrainOptions
from genie.trainer.recipes import Recipe
from genie.trainer.stream import Stream

LOG_SECONDS = 30


class Display:
    """A bar on a terminal; in a log, a line now and then."""

    def __init__(self, quiet: bool) -> None:
        self._console = Console(
            stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        columns = (BarColumn(), TaskProgressColumn(), TextColumn("{task.description}"))
        self._bar = Bar(*columns, console=self._console, disable=not self._console.is_terminal)
        self._task = self._bar.add_task("starting", total=1)
        self._logged = time.monotonic()

    def say(self, message: object) -> None:
        self._console.print(str(message))

    @contextmanager
    def training(self) -> Iterator[None]:
        with self._bar:
            yield

    def update(self, progress: Progress, loss: float, f1: float | None, left: float) -> None:
        minutes, seconds = divmod(round(left), 60)
        status = (
            f"epoch {progress.epochs:.1f}  loss {loss:.3f}  "
            f"development score {'-' if f1 is None else f'{f1:.1f}'}  {minutes}:{seconds:02} left"
        )
        self._bar.update(self._task, completed=progress.done, description=status)
        is_due = time.monotonic() - self._logged > LOG_SECONDS or progress.done == 1
        if self._bar.disable and is_due:
            self.say(f"{progress.done:4.0%}  {status}")
            self._logged = time.monotonic()


@dataclass(frozen=True)
class TrainingContext:
    """work: None for a short fit that keeps no checkpoint. alone: as in `Loop`."""

    accelerator: Accelerator
    device: torch.device
    budget: Budget
    display: Display
    work: Checkpoint | None
    alone: bool = False

    def fit(self, recipe: Recipe[Any], stream: Stream[Any], score: Scorer | None) -> Progress:
        """Train, from the checkpoint if there is one, and leave the best weights in the model."""
        recipe.model.network.to(self.device)
        loop = Loop(self.accelerator, recipe, self.work, self.budget, self.alone)
        if loop.progress.steps:
            self.display.say(f"Resuming at {loop.progress.done:.0%}.")
        # Each process, and each resumed run, sees its own order.
        stream.random.seed(f"{stream.seed} {loop.progress.steps} {self.accelerator.process_index}")
        try:
            with self.display.training():
                loop.run(stream, score, self.display.update)
        except KeyboardInterrupt:
            self.display.say("Run the same command to resume.")
            raise
        return loop.progress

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
    # The loop sets the precision itself, because accelerate fixes it once for a process.
    accelerator = Accelerator(cpu=device.type == "cpu", mixed_precision="no")
    display = Display(options.quiet or not accelerator.is_main_process)
    if accelerator.num_processes > 1:
        device = accelerator.device
        display.say(f"Training in {accelerator.num_processes} processes.")
    work = Checkpoint(out, run)
    if accelerator.is_main_process:
        work.claim()
    torch.manual_seed(options.seed)
    finished = False
    try:
        yield TrainingContext(
            accelerator, device, Budget(started, options.minutes * 60), display, work
        )
        finished = True
    finally:
        if accelerator.is_main_process:
            work.release(keep=not finished and work.file.exists())
    accelerator.wait_for_everyone()
