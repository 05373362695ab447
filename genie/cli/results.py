"""Where extraction results go: a table on a terminal, JSON Lines anywhere else."""

import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TextIO

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from genie.cli.tables import new_table, plain
from genie.cli.terminal import tell
from genie.io.inputs import Document
from genie.io.output import json_line
from genie.result import Evidence, Result

_ERRORS_TOLD = 10
Write = Callable[[Document, Result | None], None]


def write_results(
    results: Iterator[tuple[Document, Result | None]], out: Path | None, *, as_json: bool
) -> int:
    """Write each result as it comes, and return the exit status."""
    tally: Counter[str] = Counter()
    with _progress(shown=out is not None) as advance:
        # The model may yet refuse the fields, so no file is touched until it has answered.
        early = _up_to_first_answer(results)
        with _writer(out, as_json) as write:
            for document, result in chain(early, results):
                write(document, result)
                advance()
                tally["rows"] += 1
                tally["failed"] += result is None
                if result:
                    found = chain.from_iterable(result.evidence.values())
                    tally["ambiguous"] += sum(entry.method == "ambiguous" for entry in found)
                elif tally["failed"] <= _ERRORS_TOLD:
                    tell(f"genie: {document.error}")
    if tally["ambiguous"]:
        tell(
            f"Ambiguous values: {tally['ambiguous']:,}. --locale or --reference-date settles them."
        )
    if tally["failed"]:
        tell(f"genie: {tally['failed']:,} of {tally['rows']:,} documents could not be read.")
    if out:
        tell(f"Wrote {tally['rows']:,} row{'s' * (tally['rows'] != 1)} to {out}.")
    return 1 if tally["failed"] else 0


def _up_to_first_answer(
    results: Iterator[tuple[Document, Result | None]],
) -> list[tuple[Document, Result | None]]:
    early = []
    for document, result in results:
        early.append((document, result))
        if result:
            break
    return early


@contextmanager
def _progress(shown: bool) -> Iterator[Callable[[], None]]:
    if not (shown and sys.stderr.isatty()):
        yield lambda: None
        return
    columns = (SpinnerColumn(), "{task.completed:,} documents", TimeElapsedColumn())
    with Progress(*columns, console=Console(stderr=True), transient=True) as progress:
        task = progress.add_task("", total=None)
        yield lambda: progress.advance(task)


@contextmanager
def _writer(out: Path | None, as_json: bool) -> Iterator[Write]:
    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w", encoding="utf-8", newline="") as file:
            yield partial(_print_line, file, out.parent)
    elif as_json or not sys.stdout.isatty():
        if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe may default to a local code page
            sys.stdout.reconfigure(encoding="utf-8")
        yield partial(_print_line, sys.stdout, Path())
    else:
        yield _print_table


def _print_line(file: TextIO, folder: Path, document: Document, result: Result | None) -> None:
    print(json_line(document, result, folder), file=file, flush=True)


def _print_table(document: Document, result: Result | None) -> None:
    if result is None:
        return
    table = new_table("field", "value", "unit", "status", "confidence", "quote")
    for name in result.fields:
        lines = [_cells(entry) for entry in result.evidence.get(name, [])]
        for number, cells in enumerate(lines or [("", "", "absent", "", "")]):
            style = {"absent": "dim", "ambiguous": "yellow"}.get(cells[2])
            table.add_row(plain("" if number else name), *map(plain, cells), style=style)
    console = Console()
    if document.origin != "--text":
        named = document.id is not None and document.id != document.origin
        console.print(plain(document.origin + f" (id {document.id})" * named), style="bold")
    console.print(table)


def _cells(entry: Evidence) -> tuple[str, str, str, str, str]:
    value = entry.value if entry.value is not None else " or ".join(entry.readings)
    quote = " ".join((entry.text or "").split())
    return value, entry.unit or "", entry.method, f"{entry.confidence:.2f}", quote
