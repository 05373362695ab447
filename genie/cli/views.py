"""What a terminal shows: tables, each document's result, and a job's progress."""

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from genie.cli.terminal import inert
from genie.data.inputs import Input
from genie.result import Evidence, Result, Summary
from genie.tasks.nli.judgement import Judgement
from genie.tasks.nli.rows import PairRow


def plain(text: str) -> Text:
    """Users' text for a cell: brackets are not markup, and control characters do nothing."""
    return Text(inert(text))


def new_table(*headers: str, figures: bool = False) -> Table:
    """A table that folds long cells instead of cutting them.

    figures: every column but the first holds numbers.
    """
    table = Table(box=box.SIMPLE_HEAD, pad_edge=False, collapse_padding=True)
    for number, header in enumerate(headers):
        right = figures and number > 0
        table.add_column(plain(header), justify="right" if right else "left", overflow="fold")
    return table


@contextmanager
def progress_bar(
    noun: str, done: int, count: Callable[[], int | None], shown: bool
) -> Iterator[Callable[[], None]]:
    """Yields a function that notes one more item. count: how many there are, if known."""
    times = progress.TimeElapsedColumn(), progress.TimeRemainingColumn()
    columns = progress.BarColumn(), progress.MofNCompleteColumn(), noun, *times
    console = Console(stderr=True, quiet=not shown)
    # Left alone, standard output stays the pipe that it is.
    with progress.Progress(
        *columns, console=console, transient=True, redirect_stdout=False, disable=not shown
    ) as bar:
        task = bar.add_task("", total=count() if shown else None, completed=done)
        yield lambda: bar.advance(task)


def print_fields(document: Input, result: Result) -> None:
    columns = ["value", "unit", "status", "confidence", "quote"]
    if any(entry.page for found in result.evidence.values() for entry in found):
        columns.append("page")
    if result.needs_review is not None:
        columns.append("review")
    table = new_table("field", *columns)
    for name in result.fields:
        lines = [_cells(entry) for entry in result.evidence.get(name, [])]
        for number, cells in enumerate(lines or [_absent_cells(name, result)]):
            doubtful = cells["status"] == "ambiguous" or cells["review"] == "review"
            style = "yellow" if doubtful else "dim" if cells["status"] == "absent" else None
            shown = ["" if number else name, *(cells.get(column, "") for column in columns)]
            table.add_row(*map(plain, shown), style=style)
    console = Console()
    _print_title(console, document)
    console.print(table)
    if result.share_read < 1:
        percent = math.floor(round(100 * result.share_read, 9)) or "under 1"
        console.print(plain(f"Read {percent}% of the text; the selector skipped the rest."))


def print_summary(document: Input, summary: Summary) -> None:
    """One sentence a line, whatever line breaks the document has."""
    _print_title(Console(), document)
    for sentence in summary.sentences:
        print(inert(" ".join(sentence.text.split())))
    print(flush=True)


def print_judgement(row: PairRow, judgement: Judgement) -> None:
    if row.origin:
        print(inert(f"{row.origin}: {' '.join(row.hypothesis.split())}"))
    odds = ", ".join(f"{name} {value:.2f}" for name, value in judgement.probabilities.items())
    print(f"{'  ' * bool(row.origin)}{judgement.label} ({odds})")


def _print_title(console: Console, document: Input) -> None:
    if document.origin != "--text":
        console.print(plain(document.title), style="bold")


def _cells(entry: Evidence) -> dict[str, str]:
    return {
        "value": entry.value if entry.value is not None else " or ".join(entry.readings),
        "unit": entry.unit or "",
        "status": entry.method,
        "confidence": f"{entry.confidence:.2f}",
        "quote": " ".join((entry.text or "").split()),
        "page": str(entry.page or ""),
        "review": entry.status or "",
    }


def _absent_cells(name: str, result: Result) -> dict[str, str]:
    return {
        "status": "absent",
        "confidence": f"{result.absent[name]:.2f}" if name in result.absent else "",
        "review": "review" if name in (result.needs_review or ()) else "accepted",
    }
