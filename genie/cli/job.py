"""A job: from a command's inputs, through a model, to a terminal, a pipe or a file."""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice, tee
from pathlib import Path
from typing import Generic, TypeVar

from genie.batch.fingerprints import digest, of_files, of_model
from genie.batch.output import Output
from genie.cli.inputs import Inputs, Item
from genie.cli.options import out_file
from genie.cli.terminal import tell
from genie.cli.views import progress_bar
from genie.data.datasets import JSON_LINES
from genie.data.output import check_writable
from genie.data.sources import inode
from genie.data.writers import Writer
from genie.errors import DataError

_ERRORS_TOLD, _LOOK_AHEAD = 10, 1000
_FAILED = "failed"
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Format(Generic[Item, Answer]):
    """How a command writes one answer.

    line: for a file in the given folder. The answer is None if the item could not be read.
    show: for a terminal.
    count: what to sum up at the end. notes: what to say of each sum, with `{:,}` for it.
    writer: makes the file from the lines, if they are not the file.
    objection: why the file cannot hold an answer, if it cannot.
    """

    line: Callable[[Item, Answer | None, Path], str]
    show: Callable[[Item, Answer], None]
    count: Callable[[Item, Answer], Counter[str]] = lambda item, answer: Counter()
    notes: Mapping[str, str] = field(default_factory=dict)
    writer: Writer | None = None
    objection: Callable[[Item, Answer], str | None] = lambda item, answer: None


def check_json_lines(args: argparse.Namespace, answers: str) -> None:
    if (out := out_file(args)) and out.suffix.lower() not in JSON_LINES:
        raise DataError(f"{out}: {answers} are JSON Lines. Give --out a name ending in .jsonl.")


class Job(Generic[Item, Answer]):
    """Make it and start it before loading a model, so that a mistake shows at once."""

    def __init__(
        self, args: argparse.Namespace, inputs: Inputs[Item], form: Format[Item, Answer]
    ) -> None:
        self._inputs: Inputs[Item] = inputs
        self._format: Format[Item, Answer] = form
        self._items: Iterator[tuple[str, Item]] = inputs.items
        self._model, self._shows = args.model, args.out is None and sys.stdout.isatty()
        if out := out_file(args):
            check_writable(out)
            read = filter(None, [*inputs.files, getattr(args, "schema", None)])
            if out.exists() and inode(out) in map(inode, read):
                raise DataError(f"{out} is also an input. Give --out another name.")
        self._output = Output(out, form.writer, args.overwrite) if out else None
        self._folder = out.parent if out else Path()

    @contextmanager
    def started(self) -> Iterator[None]:
        """Refuse an output that is not free, and inputs of which none can be read."""
        with self._output.claimed() if self._output else nullcontext():
            self._check_readable()
            try:
                yield
            except KeyboardInterrupt:
                if self._output and self._output.done:
                    tell("Run the same command to resume.")
                raise

    def resume(self, **settings: object) -> None:
        """Skip what an earlier run has done. settings: all else on which the answers depend."""
        if output := self._output:
            read = digest([self._inputs.options, of_files(self._inputs.files)])
            identity = {"input": read, "model": of_model(self._model)}
            identity |= {name: digest([setting]) for name, setting in settings.items()}
            self._items = output.resume(identity, self._items)
            if output.done:
                tell(f"Resuming after {_rows(output.done)}.")

    def finish(self, answer_many: Callable[[Iterable[Item]], Iterator[Answer]]) -> int:
        """Write each answer as it comes, and return the exit status."""
        output, inputs = self._output, self._inputs
        rows, totals = (output.done, output.counts.copy()) if output else (0, Counter[str]())
        # A bar would run into rows that go to the same terminal.
        shown = sys.stderr.isatty() and (output is not None or not sys.stdout.isatty())
        with progress_bar(inputs.noun, rows, inputs.count, shown) as advance:
            answers, ahead = tee(self._answers(answer_many))
            # The model may yet refuse the fields, so no file is touched until it has answered.
            any(answer is not None for *_, answer in ahead)
            del ahead
            with output.writing() if output else nullcontext():
                for fingerprint, item, answer in answers:
                    totals.update(self._write(fingerprint, item, answer))
                    rows += 1
                    if item.error and totals[_FAILED] <= _ERRORS_TOLD:
                        tell(f"genie: {item.error}")
                    advance()
        for name, note in self._format.notes.items():
            if totals[name]:
                tell(note.format(totals[name]))
        if totals[_FAILED]:
            tell(f"genie: {totals[_FAILED]:,} of {rows:,} {inputs.noun} could not be read.")
        if output:
            tell(f"Wrote {_rows(rows)} to {output.path}.")
        return 1 if totals[_FAILED] else 0

    def _check_readable(self) -> None:
        self._items, ahead = tee(self._items)
        errors = []
        for _, item in islice(ahead, _LOOK_AHEAD):
            if not item.error:
                return
            errors.append(item.error)
        if not errors:
            raise DataError("the input has no rows. Add one.")
        if len(errors) < _LOOK_AHEAD:
            others = f" The other {len(errors) - 1} cannot be read either." if errors[1:] else ""
            raise DataError(errors[0] + others)

    def _answers(
        self, answer_many: Callable[[Iterable[Item]], Iterator[Answer]]
    ) -> Iterator[tuple[str, Item, Answer | None]]:
        """Each item with its answer or with its error, lazily and in order."""
        items, ahead = tee(self._items)
        answers = answer_many(item for _, item in ahead if not item.error)
        for fingerprint, item in items:
            answer = None if item.error else next(answers)
            if answer is not None and (reason := self._format.objection(item, answer)):
                item, answer = replace(item, error=f"{item.origin}: {reason}"), None
            yield fingerprint, item, answer

    def _write(self, fingerprint: str, item: Item, answer: Answer | None) -> Counter[str]:
        form = self._format
        counts = Counter([_FAILED]) if answer is None else +form.count(item, answer)
        if self._output:
            self._output.add(fingerprint, form.line(item, answer, self._folder), counts)
        elif not self._shows:
            # A pipe may default to a local code page.
            if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
                sys.stdout.reconfigure(encoding="utf-8")
            print(form.line(item, answer, self._folder), flush=True)
        elif answer is not None:
            form.show(item, answer)
        return counts


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
