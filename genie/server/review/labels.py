"""The rows file in which decisions are kept. At every moment it is whole, and fit to train on."""

import json
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from itertools import count
from pathlib import Path

import pydantic
from filelock import FileLock

from genie.data.datasets import JSON_LINES
from genie.data.names import find_name
from genie.data.output import check_writable, json_line
from genie.data.readers.json import read_jsonl
from genie.errors import DataError
from genie.files import atomic
from genie.result import Value
from genie.server.bodies import Id, checked

Place = tuple[int, int] | None


class Mark(pydantic.BaseModel):
    """Says that the page wrote this row. quotes: where each value was seen, to show it again."""

    key: str
    quotes: dict[str, list[Place]] = {}


class Labelled(pydantic.BaseModel, extra="allow"):
    id: Id = None
    text: str
    fields: dict[str, Value]
    review: Mark


class Labels:
    """It is read again if it has changed, so that a second server or an editor loses nothing."""

    def __init__(self, path: Path) -> None:
        if path.suffix.lower() not in JSON_LINES:
            raise DataError(f"{path}: labels are JSON Lines. Give --out a name ending in .jsonl.")
        self.path, self._file = path, path.resolve()
        self._rows: dict[str, Labelled] = {}
        self._lines: dict[str, bytes] = {}
        self._stamp: tuple[int, ...] | None = None
        self._lock = threading.RLock()

    def rows(self) -> dict[str, Labelled]:
        """The rows by their documents' keys. Raises if the file holds anything else."""
        with self._lock:
            if (stamp := self._current_stamp()) != self._stamp:
                self._rows = self._read() if stamp else {}
                self._lines = {key: _line(row) for key, row in self._rows.items()}
                self._stamp = stamp
            return self._rows

    def row(self, key: str, text: str | None) -> Labelled | None:
        """One text has one row, even if it came once in a file and once pasted."""
        rows = self.rows()
        return rows.get(key) or next((row for row in rows.values() if row.text == text), None)

    def spelling(self, name: str, row: Labelled) -> str:
        """Training refuses one field under two spellings."""
        used = dict.fromkeys(name for one in (row, *self.rows().values()) for name in one.fields)
        return find_name(name, used) or name

    @contextmanager
    def editing(self, blank: Labelled) -> Iterator[Labelled]:
        """A document's row, to change while no one else can. blank: in case it has none yet."""
        check_writable(self._file)
        self._file.parent.mkdir(parents=True, exist_ok=True)
        with self._lock, FileLock(self._file.with_name(f".{self._file.name}.lock"), timeout=30):
            saved = self.row(blank.review.key, blank.text)
            row = saved.model_copy(deep=True) if saved else self._with_own_id(blank)
            yield row
            key = row.review.key
            rows, lines = self._rows | {key: row}, self._lines | {key: _line(row)}
            if not row.fields:
                del rows[key], lines[key]
            with atomic(self._file) as draft:
                draft.touch(0o600)
                draft.write_bytes(b"".join(lines.values()))
            self._rows, self._lines, self._stamp = rows, lines, self._current_stamp()

    def _with_own_id(self, row: Labelled) -> Labelled:
        """Scoring refuses an id that is doubled, as the names of dropped files may be."""
        taken = {str(other.id) for other in self._rows.values()}
        first = row.review.key[:12] if row.id is None else row.id
        ids = (first if number == 1 else f"{first} ({number})" for number in count(1))
        return row.model_copy(update={"id": next(i for i in ids if str(i) not in taken)}, deep=True)

    def _current_stamp(self) -> tuple[int, ...] | None:
        if not self._file.exists():
            return None
        status = self._file.stat()
        return status.st_ino, status.st_size, status.st_mtime_ns

    def _read(self) -> dict[str, Labelled]:
        rows: dict[str, Labelled] = {}
        for record in read_jsonl(self._file):
            try:
                # Keys that a person has added may hold decimals, which must be written again.
                row = checked(Labelled, json.loads(json.dumps(record.values, default=float)))
            except DataError as error:
                raise DataError(
                    f"{record.origin}: the review page did not write this row, so it leaves the "
                    f"file alone. Give --out another name, or mend it: {record.problem or error}"
                ) from None
            if rows.setdefault(row.review.key, row) is not row:
                raise DataError(f"{record.origin}: this document has a row already. Keep one.")
        return rows


def _line(row: Labelled) -> bytes:
    return f"{json_line(row.model_dump())}\n".encode()
