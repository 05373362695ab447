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
from typing import Any, BinaryIO

from filelock import FileLock, Timeout

from genie.batch.fingerprints import of_document
from genie.data.inputs import Input
from genie.data.writers import Row, Writer
from genie.documents.reading import file_hash
from genie.errors import DataError

LOCK, LEDGER, ROWS, DRAFTS, MADE = "lock", "ledger", "rows.jsonl", "drafts", "made"
SYNC_SECONDS = 5


def work_folder(out: Path) -> Path:
    return out.with_name(f"{out.name}.partial")


class Job:
    """writer: makes the output from the rows; None if they are the output.

    done, counts: how many rows are finished, and the sums of what was counted in them.
    """

    def __init__(self, out: Path, writer: Writer | None, overwrite: bool) -> None:
        self.out, self._writer, self._overwrite = out, writer, overwrite
        self.done = 0
        self.counts: Counter[str] = Counter()
        self._work = work_folder(out)
        self._ledger, self._rows = self._work / LEDGER, self._work / ROWS if writer else out
        self._header = b""
        self._ends = (0, 0)  # of the finished part of the ledger and of the rows
        self._files: list[BinaryIO] = []
        self._synced = time.monotonic()

    @contextmanager
    def claimed(self) -> Iterator[None]:
        """Keep other runs out. The work folder stays only if there is something to resume."""
        known = {LOCK, LEDGER, ROWS, DRAFTS, MADE}
        if self._work.exists() and (not self._work.is_dir() or _names(self._work) - known):
            raise DataError(f"{self._work} is not Genie's work folder. Give --out another name.")
        self._work.mkdir(parents=True, exist_ok=True)
        lock = FileLock(self._work / LOCK)
        try:
            lock.acquire(timeout=0)
        except Timeout:
            raise DataError(
                f"another run is writing {self.out}. Wait for it, or give --out another name."
            ) from None
        try:
            if self._writer or not self._ledger.exists():
                self._check_replaceable()
            yield
        finally:
            lock.release()
            if _names(self._work) <= {LOCK}:
                shutil.rmtree(self._work, ignore_errors=True)

    def resume(self, identity: Mapping[str, str], documents: Iterator[Input]) -> Iterator[Input]:
        """The documents that are still to do. Nothing is written yet.

        identity: a hash of each thing that must not change, under its name in a message.
        """
        self._header = _entry(identity)
        if not (self._ledger.exists() and self._rows.is_file()):
            return documents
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
                document = next(documents, None)
                if document is None or of_document(document) != seen:
                    self._refuse(f"the input changed at row {self.done + 1:,}")
                    return chain([document] if document else [], documents)
                self._count(counts)
                self._ends = ledger.tell(), rows.tell()
        return documents

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Take rows with `add`, and make the output once the last is in."""
        try:
            with ExitStack() as stack:
                if not self._writer and not self._ledger.exists():
                    self._check_replaceable()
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
                f"cannot write {self.out}: {error.strerror or error}. "
                "Put that right, then run the same command to resume."
            ) from error
        for name in (LEDGER, ROWS, MADE):
            (self._work / name).unlink(missing_ok=True)

    def add(self, document: Input, line: str, counts: Mapping[str, int]) -> None:
        row = f"{line}\n".encode(errors="backslashreplace")
        entry = _entry([of_document(document), zlib.crc32(row), counts])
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
        drafts = self._work / DRAFTS
        shutil.rmtree(drafts, ignore_errors=True)
        drafts.mkdir()
        try:
            draft = drafts / self.out.name
            writer(self._read_rows, draft, self.out)
            with draft.open("rb+") as written:
                os.fsync(written.fileno())
            self._check_replaceable()
            # A run that is killed just after the move must know the output for its own.
            with (self._work / MADE).open("a") as made:
                print(file_hash(draft), file=made)
            if self.out.exists():
                shutil.copymode(self.out, draft)
            draft.replace(self.out)
        finally:
            shutil.rmtree(drafts, ignore_errors=True)

    def _read_rows(self) -> Iterator[Row]:
        with self._rows.open("rb") as rows:
            yield from map(json.loads, rows)

    def _check_replaceable(self) -> None:
        if self._overwrite or not self.out.exists() or not self.out.stat().st_size:
            return
        made = self._work / MADE
        if not made.exists() or file_hash(self.out) not in made.read_text():
            raise DataError(f"{self.out} exists. Give --out another name, or add --overwrite.")

    def _refuse(self, reason: str) -> None:
        """With --overwrite, the caller does the rows from here on again."""
        if not self._overwrite:
            raise DataError(
                f"cannot resume the unfinished {self.out}: {reason}. Repeat the first command, "
                "give --out another name, or add --overwrite to start again."
            )


def _names(folder: Path) -> set[str]:
    """File managers leave hidden files in any folder that is looked at."""
    return {file.name for file in folder.glob("[!.]*")}


def _entry(content: object) -> bytes:
    return f"{json.dumps(content)}\n".encode()


def _parsed(entry: bytes, otherwise: object) -> Any:
    with suppress(ValueError):
        if entry.endswith(b"\n"):
            return json.loads(entry)
    return otherwise
