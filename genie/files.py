"""Lose nothing: a file is replaced whole or not at all, and one run owns a work folder."""

import os
import shutil
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from filelock import FileLock, Timeout

from genie.errors import GenieError

LOCK = "lock"


@contextmanager
def atomic(path: Path) -> Iterator[Path]:
    """A draft to make, as a file or a folder. Once it is on the disk, it takes the path's place.

    A file that is replaced keeps its permissions, and a link stays a link.
    """
    path = path.resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(prefix=f".{path.name[:40]}.", dir=path.parent) as scratch:
        draft = Path(scratch) / path.name
        yield draft
        for file in draft.iterdir() if draft.is_dir() else [draft]:
            with file.open("rb+") as written:
                os.fsync(written.fileno())
        if path.is_dir():
            path.rmdir()  # only an empty folder is ever replaced
        elif path.exists():
            shutil.copymode(path, draft)
        draft.replace(path)
    # The new name must outlast a power cut too. Windows and some file systems cannot sync a folder.
    with suppress(OSError):
        folder = os.open(path.parent, os.O_RDONLY)
        try:
            os.fsync(folder)
        finally:
            os.close(folder)


class WorkFolder:
    """The folder beside an output, from which the same command resumes. One run holds its lock.

    own: how the names of its files start. error: what a refusal raises.
    """

    def __init__(self, out: Path, own: tuple[str, ...], error: type[GenieError]) -> None:
        out = out.resolve()
        self.path = out.with_name(f"{out.name}.partial")
        self._own, self._error, self._lock = own, error, FileLock(self.path / LOCK)

    def claim(self) -> None:
        with suppress(FileExistsError):
            self.path.mkdir(parents=True)
        # A kill can leave a hidden draft behind, and a file manager its own hidden files.
        own = (LOCK, ".", *self._own)
        if not self.path.is_dir() or any(
            not one.name.startswith(own) for one in self.path.iterdir()
        ):
            raise self._error(f"{self.path} is not Genie's work folder. Name another --out.")
        try:
            self._lock.acquire(timeout=0)
        except Timeout as error:
            raise self._error(
                f"another run is working in {self.path}. Wait for it, or name another --out."
            ) from error

    def release(self, keep: bool) -> None:
        self._lock.release()
        if not keep:
            shutil.rmtree(self.path)
