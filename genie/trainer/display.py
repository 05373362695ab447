"""Tell the user how training goes, on standard error."""

import time
from collections.abc import Iterator
from contextlib import contextmanager

from rich.console import Console
from rich.progress import BarColumn, TaskProgressColumn, TextColumn
from rich.progress import Progress as Bars

from genie.trainer.checkpoint import Progress

LOG_SECONDS = 10


class Display:
    """On a terminal, a bar with the name of each phase. In a log, a line now and then."""

    def __init__(self, quiet: bool) -> None:
        self._console = Console(
            stderr=True, quiet=quiet, markup=False, emoji=False, highlight=False, soft_wrap=True
        )
        name, status = TextColumn("{task.description}"), TextColumn("{task.fields[status]}")
        self._bars = Bars(
            *(name, BarColumn(20), TaskProgressColumn(), status),
            console=self._console,
            transient=True,
        )
        self._logged = time.monotonic()

    def say(self, message: object) -> None:
        self._console.print(str(message))

    @contextmanager
    def phase(self, name: str) -> Iterator[None]:
        """Its bar has no end until `update` gives one."""
        if not self._console.is_terminal:
            self.say(f"{name}...")
            yield
            return
        task, is_first = (
            self._bars.add_task(name, total=None, status=""),
            not self._bars.live.is_started,
        )
        self._bars.start()
        try:
            yield
        finally:
            self._bars.remove_task(task)
            if is_first:
                self._bars.stop()

    def update(
        self, progress: Progress, loss: float, f1: float | None, left: float, is_main: bool
    ) -> None:
        """A log has the share done of the main fit alone, so that it never starts again."""
        minutes, seconds = divmod(round(left), 60)
        score = "" if f1 is None else f"development score {f1:.1f}  "
        status = f"epoch {progress.epochs:.1f}  loss {loss:.3f}  {score}{minutes}:{seconds:02} left"
        if self._console.is_terminal:
            self._bars.update(
                self._bars.task_ids[-1], total=1, completed=progress.done, status=status
            )
        elif is_main and (time.monotonic() - self._logged > LOG_SECONDS or progress.done == 1):
            self.say(f"{progress.done:4.0%}  {status}")
            self._logged = time.monotonic()
