"""What a terminal shows: tables, each document's result, and a job's progress."""

import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import PurePath
from typing import Self

from rich import box, progress
from rich.console import Console
from rich.table import Table
from rich.text import Text

from genie.cli.terminal import inert
from genie.data.inputs import Input
from genie.documents import on_ocr_page
from genie.result import Evidence, Result, Summary
from genie.tasks.nli.judgement import Judgement
from genie.tasks.nli.rows import PairRow

_DOUBT = "yellow"
_VERDICTS = {True: "Check holds", False: "Check fails", None: "Not checked, for want of a value"}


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


class ProgressBar:
    """How many items are done, and the page that OCR is at. It leaves nothing on the screen."""

    def __init__(self, noun: str, shown: bool) -> None:
        self._bar = progress.Progress(
            progress.BarColumn(bar_width=20),
            progress.MofNCompleteColumn(),
            noun,
            progress.TimeElapsedColumn(),
            progress.TimeRemainingColumn(),
            progress.TextColumn("{task.description}", markup=False),
            console=Console(stderr=True, quiet=not shown),
            transient=True,
            redirect_stdout=False,  # left alone, standard output stays the pipe that it is
            disable=not shown,
        )
        self._task, self._open = self._bar.add_task("", total=None), ExitStack()

    def __enter__(self) -> Self:
        self._open.enter_context(self._bar)
        self._open.enter_context(on_ocr_page(self._at_page))
        return self

    def __exit__(self, *_: object) -> None:
        self._open.close()

    def count(self, done: int, total: Callable[[], int | None]) -> None:
        if not self._bar.disable:  # counting reads the data sets through
            self._bar.update(self._task, completed=done, total=total())

    def advance(self) -> None:
        self._bar.update(self._task, advance=1, description="")

    @contextmanager
    def hidden(self) -> Iterator[None]:
        """While results go to the same terminal."""
        self._bar.stop()
        yield
        self._bar.start()

    def _at_page(self, name: str, page: int, pages: int) -> None:
        place = f"OCR: page {page:,} of {pages:,}, {inert(' '.join(PurePath(name).name.split()))}"
        self._bar.update(self._task, description=place, refresh=True)


def print_result(document: Input, result: Result, has_threshold: bool) -> None:
    """A table of the values, one for each field of records, and what else a reader should know."""
    console = Console()
    _print_title(console, document)
    records = [n for n, own in result.evidence.items() if own and isinstance(own[0], dict)]
    if values := [name for name in result.fields if name not in records]:
        console.print(_values(values, result, has_threshold))
    for name in records:
        console.print(_records(name, result.evidence[name]))
    for check, holds in result.checks.items():
        console.print(plain(f"{_VERDICTS[holds]}: {check}"), style=_DOUBT * (holds is False))
    _print_unread(console, result.unread)
    if result.share_read < 1:
        percent = math.floor(round(100 * result.share_read, 9)) or "under 1"
        console.print(plain(f"Read {percent}% of the text; the selector skipped the rest."))
    if result.checks or result.unread or result.share_read < 1:
        console.print()  # as a table ends


def print_summary(document: Input, summary: Summary) -> None:
    """One sentence a line, whatever line breaks the document has."""
    _print_title(Console(), document)
    for sentence in summary.sentences:
        print(inert(" ".join(sentence.text.split())))
    _print_unread(Console(), document.document.unread)
    print(flush=True)


def print_judgement(row: PairRow, judgement: Judgement) -> None:
    if row.origin:
        print(inert(f"{row.origin}: {' '.join(row.hypothesis.split())}"))
    odds = ", ".join(f"{name} {value:.2f}" for name, value in judgement.probabilities.items())
    print(f"{'  ' * bool(row.origin)}{judgement.label} ({odds})")


def _print_title(console: Console, document: Input) -> None:
    if document.origin != "--text":
        console.print(plain(document.title), style="bold")


def _print_unread(console: Console, parts: Sequence[str]) -> None:
    for part in parts:
        console.print(plain(f"Not read: {part}"), style=_DOUBT)


def _values(names: Sequence[str], result: Result, has_threshold: bool) -> Table:
    lines = []
    for name in names:
        first, *others = [*map(_cells, result.evidence[name])] or [
            _absent_cells(name, result, has_threshold)
        ]
        lines += [first | {"field": name}, *others]
    used = [column for column in ("page", "review") if any(line.get(column) for line in lines)]
    columns = ["field", "value", "unit", "status", "confidence", "quote", *used]
    table = new_table(*columns)
    for line in lines:
        style = _DOUBT if line["review"] == "review" else "dim" * (line["status"] == "absent")
        table.add_row(*(plain(line.get(column, "")) for column in columns), style=style)
    return table


def _records(name: str, records: Sequence[Mapping[str, Evidence | None]]) -> Table:
    """A record's confidence is that of its least sure cell. `review` names the cells in doubt."""
    sides = []
    for record in records:
        cells = {column: cell for column, cell in record.items() if cell}
        sides.append(
            {
                "confidence": f"{min(cell.confidence for cell in cells.values()):.2f}",
                "page": str(next((cell.page for cell in cells.values() if cell.page), "")),
                "review": ", ".join(c for c, cell in cells.items() if cell.status == "review"),
            }
        )
    used = [column for column in sides[0] if any(side[column] for side in sides)]
    table = new_table(name, *records[0], *used)
    for number, (record, side) in enumerate(zip(records, sides, strict=True), 1):
        values = [
            f"{_value(cell)} {cell.unit or ''}".strip() if cell else "" for cell in record.values()
        ]
        shown = [str(number), *values, *(side[column] for column in used)]
        table.add_row(*map(plain, shown), style=_DOUBT * bool(side["review"]))
    return table


def _value(entry: Evidence) -> str:
    return entry.value if entry.value is not None else " or ".join(entry.readings)


def _cells(entry: Evidence) -> dict[str, str]:
    return {
        "value": _value(entry),
        "unit": entry.unit or "",
        "status": entry.method,
        "confidence": f"{entry.confidence:.2f}",
        "quote": " ".join((entry.text or "").split()),
        "page": str(entry.page or ""),
        "review": entry.status or "",
    }


def _absent_cells(name: str, result: Result, has_threshold: bool) -> dict[str, str]:
    return {
        "status": "absent",
        "confidence": f"{result.absent[name]:.2f}" if name in result.absent else "",
        "review": "review" if name in (result.needs_review or ()) else "accepted" * has_threshold,
    }
