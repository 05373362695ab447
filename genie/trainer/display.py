"""Tell the user how training goes, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bar

from genie.trainer.checkpoint import Progress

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
