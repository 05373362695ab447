"""A job's output file, and the work folder beside it from which the same command resumes.

Each finished document adds an entry to the ledger and then a line to the rows. A row counts only
if the two agree, so a kill or a full disk at any byte leaves a known state. The rows are the
output itself if its format has one line a document. Otherwise they wait in the work folder, and
the output appears whole at the end.
"""

import json
import os
import shutil
import time
import zlib
from collections import Counter
from collections.abc import Iterator, Mapping
from contextlib import ExitStack, contextmanager, suppress
from itertools import chain
from pathlib import Path
from typing import Any, BinaryIO, TypeVar

from genie.data.writers import Writer
from genie.documents.reading import file_hash
from genie.errors import DataError
from genie.files import WorkFolder, atomic

LEDGER, ROWS, DRAFTS, MADE = "ledger", "rows.jsonl", "drafts", "made"
SYNC_SECONDS = 5
Item = TypeVar("Item")


def work_folder(out: Path) -> WorkFolder:
    return WorkFolder(out, (LEDGER, ROWS, DRAFTS, MADE), DataError)


class Output:
    """writer: makes the file from the rows; None if they are the file.

    done, counts: how many rows are finished, and the sums of what was counted in them.
    side_files: the files and folders that the writer has made beside it.
    """

    def __init__(self, path: Path, writer: Writer | None, overwrite: bool) -> None:
        self.path, self._writer, self._overwrite = path, writer, overwrite
        self.done = 0
        self.counts: Counter[str] = Counter()
        self.side_files: list[Path] = []
        self._work = work_folder(path)
        self._ledger, self._made = self._work.path / LEDGER, self._work.path / MADE
        self._rows = self._work.path / ROWS if writer else path
        self._header = b""
        self._ends = (0, 0)  # of the finished part of the ledger and of the rows
        self._files: list[BinaryIO] = []
        self._synced = time.monotonic()

    @property
    def is_unfinished(self) -> bool:
        return self._ledger.exists()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs out. The work folder stays only if there is something to resume."""
        self._work.claim()
        try:
            if self._writer or not self.is_unfinished:
                self.check_replaceable(self.path)
            yield
        finally:
            self._work.release(keep=self.is_unfinished)

    def resume(
        self, identity: Mapping[str, str], items: Iterator[tuple[str, Item]]
    ) -> Iterator[tuple[str, Item]]:
        """The items, each with its fingerprint, that are still to do. Nothing is written yet.

        identity: a hash of each thing that must not change, under its name in a message.
        """
        self._header = _entry(identity)
        if not (self.is_unfinished and self._rows.is_file()):
            return items
        with self._ledger.open("rb") as ledger, self._rows.open("rb") as rows:
            header = ledger.readline()
            for line in rows:
                entry = ledger.readline()
                # With no whole row before it, half a row is only ours if the ledger ends there too.
                if not line.endswith(b"\n") and (self.done or (entry and not ledger.peek())):
                    break
                if header != self._header and entry:
                    before = _parsed(header, {})
                    changed = [name for name, now in identity.items() if before.get(name) != now]
                    self._refuse(f"the {' and the '.join(changed)} changed")
                    break
                seen, checksum, counts = _parsed(entry, (None, None, {}))
                if checksum != zlib.crc32(line):
                    if not self._writer:
                        self._refuse(f"line {self.done + 1:,} of it is not what Genie wrote")
                    break
                item = next(items, None)
                if item is None or item[0] != seen:
                    self._refuse(f"the input changed at row {self.done + 1:,}")
                    return chain([item] if item else [], items)
                self._count(counts)
                self._ends = ledger.tell(), rows.tell()
        return items

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Take rows with `add`, and make the output once the last is in."""
        try:
            with ExitStack() as stack:
                if not self._writer and not self.is_unfinished:
                    self.check_replaceable(self.path)
                for path in (self._ledger, self._rows):
                    self._files.append(stack.enter_context(path.open("ab")))
                # The rows first, so that none is ever without its entry.
                for file, end in zip(self._files[::-1], self._ends[::-1], strict=True):
                    if file.seekable() and file.tell() > end:
                        file.truncate(end)
                if not self.done:
                    self._files[0].write(self._header)
                yield
                self._sync()
            if self._writer:
                self._publish(self._writer)
        except OSError as error:
            raise DataError(
                f"cannot write {self.path}: {error.strerror or error}. "
                "Put that right, then run the same command to resume."
            ) from error
        self._ledger.unlink()

    def add(self, fingerprint: str, line: str, counts: Mapping[str, int]) -> None:
        row = f"{line}\n".encode(errors="backslashreplace")
        entry = _entry([fingerprint, zlib.crc32(row), counts])
        for file, content in zip(self._files, (entry, row), strict=True):
            file.write(content)
            file.flush()
        self._count(counts)
        if time.monotonic() - self._synced > SYNC_SECONDS:
            self._sync()

    def _count(self, counts: Mapping[str, int]) -> None:
        self.done += 1
        self.counts.update(counts)

    def _sync(self) -> None:
        for file in self._files:
            file.flush()
            if Path(file.name).is_file():
                os.fsync(file.fileno())
        self._synced = time.monotonic()

    def _publish(self, writer: Writer) -> None:
        drafts = self._work.path / DRAFTS
        shutil.rmtree(drafts, ignore_errors=True)
        drafts.mkdir()
        try:
            draft = drafts / self.path.name
            writer(self._read_rows, draft, self.path)
            made = {file: self.path.parent / file.relative_to(drafts) for file in drafts.rglob("*")}
            self.side_files = sorted(made[file] for file in drafts.iterdir() if file != draft)
            # The main file comes last, so whoever sees it finds its side files whole.
            files = sorted(filter(Path.is_file, made), key=lambda file: file == draft)
            # A run that is killed just after a move must know the file for its own.
            with self._made.open("a") as hashes:
                hashes.writelines(f"{file_hash(file)}\n" for file in files)
            for file in files:
                self.check_replaceable(made[file])
            for file in files:
                with atomic(made[file]) as place:
                    shutil.move(file, place)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _read_rows(self) -> Iterator[dict[str, Any]]:
        with self._rows.open("rb") as rows:
            yield from map(json.loads, rows)

    def check_replaceable(self, file: Path) -> None:
        if self._overwrite or not file.exists() or not file.stat().st_size:
            return
        if not self._made.exists() or file_hash(file) not in self._made.read_text():
            raise DataError(f"{file} exists. Give --out another name, or add --overwrite.")

    def _refuse(self, reason: str) -> None:
        """With --overwrite, the caller does the rows from here on again."""
        if not self._overwrite:
            raise DataError(
                f"cannot resume the unfinished {self.path}: {reason}. Repeat the first command, "
                "give --out another name, or add --overwrite to start again."
            )


def _entry(content: object) -> bytes:
    return f"{json.dumps(content)}\n".encode()


def _parsed(entry: bytes, otherwise: object) -> Any:
    with suppress(ValueError):
        if entry.endswith(b"\n"):
            return json.loads(entry)
    return otherwise
