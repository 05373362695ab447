"""The progress bar of a job."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import progress
from rich.console import Console


@contextmanager
def progress_bar(done: int, count: Callable[[], int | None]) -> Iterator[Callable[[], None]]:
    """Yields a function that notes one more document. count: how many there are, if known."""
    columns = (
        progress.BarColumn(),
        progress.MofNCompleteColumn(),
        "documents",
        progress.TimeElapsedColumn(),
        progress.TimeRemainingColumn(),
    )
    # Left alone, standard output stays the pipe that it is.
    with progress.Progress(
        *columns, console=Console(stderr=True), transient=True, redirect_stdout=False
    ) as bar:
        task = bar.add_task("", total=None, completed=done)
        bar.update(task, total=count())
        yield lambda: bar.advance(task)
