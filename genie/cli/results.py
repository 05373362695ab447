"""Where results go: a view for people on a terminal, lines to a pipe, or a job's file."""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, replace
from itertools import chain
from pathlib import Path
from typing import Generic, TypeVar

from genie.batch.fingerprints import digest, of_model
from genie.batch.job import Job
from genie.cli.documents import Inputs, out_file
from genie.cli.progress import progress_bar
from genie.cli.terminal import tell
from genie.data.inputs import Input, paired
from genie.data.output import check_writable
from genie.data.writers import Writer

_ERRORS_TOLD = 10
_FAILED = "failed"
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Layout(Generic[_Answer]):
    """How a command writes one document's answer.

    line: for a file in the given folder. The answer is None if the document could not be read.
    show: for a terminal.
    count: what to sum up at the end. notes: what to say of each sum, with `{:,}` for it.
    writer: makes the file from the lines, if they are not the file.
    objection: why the file cannot hold an answer, if it cannot.
    """

    line: Callable[[Input, _Answer | None, Path], str]
    show: Callable[[Input, _Answer], None]
    count: Callable[[Input, _Answer], Counter[str]] = lambda document, answer: Counter()
    notes: Mapping[str, str] | None = None
    writer: Writer | None = None
    objection: Callable[[Input, _Answer], str | None] = lambda document, answer: None


class Run(Generic[_Answer]):
    """One command's way from its inputs to its output. Make it before loading a model."""

    def __init__(self, args: argparse.Namespace, layout: Layout[_Answer]) -> None:
        self._layout, self._model = layout, args.model
        self._shows = args.out is None and sys.stdout.isatty()
        if out := out_file(args):
            check_writable(out)
        self.inputs = Inputs(args)
        self._job = Job(out, layout.writer, args.overwrite) if out else None
        self._folder = out.parent if out else Path()
        self._documents: Iterator[Input] = iter(())

    @contextmanager
    def started(self) -> Iterator[None]:
        """Refuse an output that is not free, and inputs of which none can be read."""
        with self._job.claimed() if self._job else nullcontext():
            self._documents = self.inputs.documents()
            try:
                yield
            except KeyboardInterrupt:
                if self._job and self._job.done:
                    tell("Run the same command to resume.")
                raise

    def resume(self, **settings: object) -> None:
        """Skip what an earlier run has done. settings: all else on which the answers depend."""
        if job := self._job:
            identity = {"input": self.inputs.fingerprint(), "model": of_model(self._model)}
            identity |= {name: digest([setting]) for name, setting in settings.items()}
            self._documents = job.resume(identity, self._documents)
            if job.done:
                tell(f"Resuming after {_rows(job.done)}.")

    def finish(self, answer_many: Callable[[Iterable[str]], Iterator[_Answer]]) -> int:
        """Write each answer as it comes, and return the exit status."""
        job, layout = self._job, self._layout
        rows, totals = (job.done, job.counts.copy()) if job else (0, Counter[str]())
        answers = paired(self._documents, answer_many)
        # A bar would run into rows that go to the same terminal.
        shown = sys.stderr.isatty() and (job is not None or not sys.stdout.isatty())
        with progress_bar(rows, self.inputs.count) if shown else nullcontext(None) as advance:
            # The model may yet refuse the fields, so no file is touched until it has answered.
            early = _up_to_first_answer(answers)
            with job.writing() if job else nullcontext():
                for document, answer in chain(early, answers):
                    totals.update(counts := self._write(document, answer))
                    rows += 1
                    if _FAILED in counts and totals[_FAILED] <= _ERRORS_TOLD:
                        tell(f"genie: {document.error or self._objection(document, answer)}")
                    if advance:
                        advance()
        for name, note in (layout.notes or {}).items():
            if totals[name]:
                tell(note.format(totals[name]))
        if totals[_FAILED]:
            tell(f"genie: {totals[_FAILED]:,} of {rows:,} documents could not be read.")
        if job:
            tell(f"Wrote {_rows(rows)} to {job.out}.")
        return 1 if totals[_FAILED] else 0

    def _objection(self, document: Input, answer: _Answer | None) -> str | None:
        reason = None if answer is None else self._layout.objection(document, answer)
        return reason and f"{document.origin}: {reason}"

    def _write(self, document: Input, answer: _Answer | None) -> Counter[str]:
        layout, written = self._layout, document
        if objection := self._objection(document, answer):
            written, answer = replace(document, error=objection), None
        counts = Counter([_FAILED]) if answer is None else +layout.count(document, answer)
        if self._job:
            self._job.add(document, layout.line(written, answer, self._folder), counts)
        elif not self._shows:
            _print_line(layout.line(written, answer, self._folder))
        elif answer is not None:
            layout.show(document, answer)
        return counts


def _up_to_first_answer(
    answers: Iterator[tuple[Input, _Answer | None]],
) -> list[tuple[Input, _Answer | None]]:
    early = []
    for document, answer in answers:
        early.append((document, answer))
        if answer is not None:
            break
    return early


def _print_line(line: str) -> None:
    # A pipe may default to a local code page.
    if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
        sys.stdout.reconfigure(encoding="utf-8")
    print(line, flush=True)


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
