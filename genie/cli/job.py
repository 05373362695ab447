"""A job: from a command's inputs, through a model, to a terminal, a pipe or a file."""

import argparse
import io
import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import dataclass, field, replace
from itertools import islice, tee
from pathlib import Path
from typing import Generic, TypeVar

from genie.batch.faults import Fault, reason_for
from genie.batch.fingerprints import digest, of_files, of_model
from genie.batch.output import Output
from genie.cli.inputs import Inputs, Item
from genie.cli.options import out_file
from genie.cli.terminal import tell
from genie.cli.views import ProgressBar
from genie.data.datasets import JSON_LINES
from genie.data.inputs import Input
from genie.data.output import check_writable
from genie.data.sources import STANDARD_INPUT, inode
from genie.data.writers import Writer
from genie.errors import DataError

_ERRORS_TOLD, _LOOK_AHEAD = 10, 1000
_FAILED, _UNREAD = "failed", "unread"
_UNREAD_NOTE = "Attachments, charts and other parts that were not read: {:,}."
Answer = TypeVar("Answer")


@dataclass(frozen=True)
class Format(Generic[Item, Answer]):
    """How a command writes one answer.

    line: for a file in the given folder. The answer is None if the item could not be read.
        It raises if the file cannot hold the answer.
    show: for a terminal.
    count: what to sum up at the end. notes: what to say of each sum, with `{:,}` for it.
    """

    line: Callable[[Item, Answer | None, Path], str]
    show: Callable[[Item, Answer], None]
    count: Callable[[Item, Answer], Counter[str]] = lambda item, answer: Counter()
    notes: Mapping[str, str] = field(default_factory=dict)


def check_json_lines(args: argparse.Namespace, answers: str) -> None:
    if (out := out_file(args)) and out.suffix.lower() not in JSON_LINES:
        raise DataError(f"{out}: {answers} are JSON Lines. Give --out a name ending in .jsonl.")


class Job(Generic[Item]):
    """Make it and start it before loading a model, so that a mistake shows at once.

    writer: makes the file from the lines, if they are not the file.
    """

    def __init__(
        self, args: argparse.Namespace, inputs: Inputs[Item], writer: Writer | None = None
    ) -> None:
        self._inputs: Inputs[Item] = inputs
        self._items: Iterator[tuple[str, Item]] = inputs.items
        self._model, self._shows = args.model, args.out is None and sys.stdout.isatty()
        self._read = [*inputs.files, *filter(None, [getattr(args, "schema", None)])]
        if out := out_file(args):
            self._check_place(out)
        self._output = Output(out, writer, args.overwrite) if out else None
        self._folder = out.parent if out else Path()

    @contextmanager
    def started(self) -> Iterator[None]:
        """Refuse an output that is not free, and inputs of which none can be read."""
        with self._output.claimed() if self._output else nullcontext():
            if not (self._output and self._output.is_unfinished):
                with self._progress_bar():
                    self._check_readable()
            try:
                yield
            except KeyboardInterrupt:
                if self._output and self._output.done:
                    tell("Run the same command to resume.")
                raise

    def claim(self, side_files: Sequence[Path]) -> None:
        """Refuse now to replace, at the end, a file that the writer makes beside the output."""
        for file in side_files:
            if self._output and not file.is_dir():
                self._check_place(file)
                self._output.check_replaceable(file)

    def resume(self, **settings: object) -> None:
        """Skip what an earlier run has done. settings: all else on which the answers depend."""
        if output := self._output:
            read = digest([self._inputs.options, of_files(self._inputs.files)])
            identity = {"input": read, "model": of_model(self._model)}
            identity |= {name: digest([setting]) for name, setting in settings.items()}
            self._items = output.resume(identity, self._items)
            if output.done:
                tell(f"Resuming after {_rows(output.done)}.")

    def finish(
        self,
        form: Format[Item, Answer],
        answer_many: Callable[[Iterable[Item]], Iterator[Answer | Fault]],
    ) -> int:
        """Write each answer as it comes, and return the exit status."""
        output = self._output
        rows, totals = (output.done, output.counts.copy()) if output else (0, Counter[str]())
        with self._progress_bar() as bar:
            bar.count(rows, self._inputs.count)
            answers, ahead = tee(self._answers(answer_many))
            # The model may yet turn out not to work, so no file is touched until it has answered.
            any(answer is not None for *_, answer in ahead)
            del ahead
            with output.writing() if output else nullcontext():
                for fingerprint, item, answer in answers:
                    with bar.hidden() if not output and sys.stdout.isatty() else nullcontext():
                        error, counts = self._write(form, fingerprint, item, answer)
                    totals.update(counts)
                    rows += 1
                    if error and totals[_FAILED] <= _ERRORS_TOLD:
                        tell(f"genie: {error}")
                    bar.advance()
        for name, note in {**form.notes, _UNREAD: _UNREAD_NOTE}.items():
            if totals[name]:
                tell(note.format(totals[name]))
        if totals[_FAILED]:
            tell(f"genie: {totals[_FAILED]:,} of {rows:,} {self._inputs.noun} could not be read.")
        if output:
            beside = f", with {', '.join(map(str, output.side_files))}" * bool(output.side_files)
            tell(f"Wrote {_rows(rows)} to {output.path}{beside}.")
        return 1 if totals[_FAILED] else 0

    def _check_place(self, file: Path) -> None:
        check_writable(file)
        if file.exists() and inode(file) in map(inode, self._read):
            raise DataError(f"{file} is also an input. Give --out another name.")

    def _progress_bar(self) -> ProgressBar:
        is_typed = Path(STANDARD_INPUT) in self._inputs.files and sys.stdin.isatty()
        return ProgressBar(self._inputs.noun, shown=sys.stderr.isatty() and not is_typed)

    def _opened(self) -> Iterator[tuple[str, Item]]:
        return ((fingerprint, self._inputs.opened(item)) for fingerprint, item in self._items)

    def _check_readable(self) -> None:
        self._items, ahead = tee(self._opened())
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
        self, answer_many: Callable[[Iterable[Item]], Iterator[Answer | Fault]]
    ) -> Iterator[tuple[str, Item, Answer | None]]:
        """Each item with its answer or with its error, lazily and in order."""
        items, ahead = tee(self._opened())
        answers = answer_many(item for _, item in ahead if not item.error)
        for fingerprint, item in items:
            answer = None if item.error else next(answers)
            if isinstance(answer, Fault):
                item, answer = replace(item, error=f"{item.origin}: {answer.reason}"), None
            yield fingerprint, item, answer

    def _write(
        self, form: Format[Item, Answer], fingerprint: str, item: Item, answer: Answer | None
    ) -> tuple[str | None, Counter[str]]:
        """Returns the row's error, if it has one, and what it adds to the summary."""
        try:
            line = form.line(item, answer, self._folder)
        except Exception as error:
            item, answer = replace(item, error=f"{item.origin}: {reason_for(error)}"), None
            line = form.line(item, None, self._folder)
        unread = Counter({_UNREAD: len(item.document.unread) if isinstance(item, Input) else 0})
        counts = Counter([_FAILED]) if answer is None else form.count(item, answer) + unread
        if self._output:
            self._output.add(fingerprint, line, counts)
        elif not self._shows:
            # A pipe may default to a local code page.
            if isinstance(sys.stdout, io.TextIOWrapper) and sys.stdout.encoding != "utf-8":
                sys.stdout.reconfigure(encoding="utf-8")
            print(line, flush=True)
        elif answer is not None:
            form.show(item, answer)
        return item.error, counts


def _rows(count: int) -> str:
    return f"{count:,} row{'s' * (count != 1)}"
