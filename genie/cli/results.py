"""Where results go: a view for people on a terminal, one line a document anywhere else."""

import io
import sys
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from itertools import chain
from pathlib import Path
from typing import Generic, TextIO, TypeVar

from rich.console import Console
from rich.progress import Progress, SpinnerColumn, TimeElapsedColumn

from genie.cli.terminal import tell
from genie.io.inputs import Document

_ERRORS_TOLD = 10
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Layout(Generic[_Answer]):
    """How a command writes one document's answer.

    line: for a file in the given folder. The answer is None if the document could not be read.
    show: for a terminal.
    warnings: what to say at the end, with `{:,}` for the total of each count.
    """

    line: Callable[[Document, _Answer | None, Path], str]
    show: Callable[[Document, _Answer], None]
    warnings: Callable[[Document, _Answer], dict[str, int]] | None = None


def write_results(
    results: Iterator[tuple[Document, _Answer | None]],
    layout: Layout[_Answer],
    out: Path | None,
    *,
    as_lines: bool,
) -> int:
    """Write each result as it comes, and return the exit status."""
    rows = failed = 0
    warnings: Counter[str] = Counter()
    with _progress(shown=out is not None) as advance:
        # The model may yet refuse the fields, so no file is touched until it has answered.
        early = _up_to_first_answer(results)
        with _writer(layout, out, as_lines) as write:
            for document, result in chain(early, results):
                write(document, result)
                advance()
                rows += 1
                if result is None:
                    failed += 1
                    if failed <= _ERRORS_TOLD:
                        tell(f"genie: {document.error}")
                elif layout.warnings:
                    warnings.update(layout.warnings(document, result))
    for warning, total in (+warnings).items():
        tell(warning.format(total))
    if failed:
        tell(f"genie: {failed:,} of {rows:,} documents could not be read.")
    if out:
        tell(f"Wrote {rows:,} row{'s' * (rows != 1)} to {out}.")
    return 1 if failed else 0


def _up_to_first_answer(
    results: Iterator[tuple[Document, _Answer | None]],
) -> list[tuple[Document, _Answer | None]]:
    early = []
    for document, result in results:
        early.append((document, result))
        if result is not None:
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
def _writer(
    layout: Layout[_Answer], out: Path | None, as_lines: bool
) -> Iterator[Callable[[Document, _Answer | None], None]]:
    def print_line(file: TextIO, folder: Path, document: Document, result: _Answer | None) -> None:
        print(layout.line(document, result, folder), file=file, flush=True)

    if out:
        out.parent.mkdir(parents=True, exist_ok=True)
        with out.open("w", encoding="utf-8", errors="backslashreplace", newline="") as file:
            yield partial(print_line, file, out.parent)
    elif as_lines or not sys.stdout.isatty():
        if isinstance(sys.stdout, io.TextIOWrapper):  # a pipe may default to a local code page
            sys.stdout.reconfigure(encoding="utf-8")
        yield partial(print_line, sys.stdout, Path())
    else:
        yield lambda document, result: None if result is None else layout.show(document, result)
