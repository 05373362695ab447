"""The documents under review with what a model proposed for each, and where they are kept."""

import hashlib
import math
from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from genie.data import ResultRow, read_results
from genie.data.datasets import JSON_LINES
from genie.data.names import find_file, find_name, named_file
from genie.data.output import json_line
from genie.documents.reading import SUFFIXES
from genie.errors import DataError
from genie.files import atomic


def text_key(text: str) -> str:
    return hashlib.sha256(text.encode(errors="surrogatepass")).hexdigest()


@dataclass(frozen=True)
class ReviewItem:
    """key: the hash of its file's hash, or of its text. folder: where the row's path starts."""

    key: str
    row: ResultRow
    folder: Path = Path()

    def file(self) -> Path:
        """Raises if it is gone or has changed."""
        return named_file(self.row.path or "", self.row.sha256, self.folder)

    def path(self) -> str | None:
        """The row's path, in a form that holds in any folder."""
        path = self.row.path
        return path and (find_file(path, self.folder) or Path(path)).absolute().as_posix()

    def rank(self, name: str) -> float:
        """A value that is ambiguous or fails a check needs a person, however sure the model is."""
        row = self.row
        is_open = any(cell.method == "ambiguous" for *_, cell in row.cells(name))
        fails = False in row.checks.values() and name in (row.needs_review or ())
        return 0.0 if is_open or fails or math.isnan(sure := row.confidence(name)) else sure

    def updated(self, newer: Self) -> Self:
        """Both items' fields, the newer proposal of each. A file is kept over a bare text."""
        old, new = self.row, newer.row
        kept = [name for name in old.fields if find_name(name, new.fields) is None]

        def of_kept(by_name: dict[str, Any]) -> dict[str, Any]:
            return {name: by_name[name] for name in kept if name in by_name}

        doubted = [name for name in old.needs_review or () if name in kept]
        source = self if old.path and not new.path else newer
        row = replace(
            source.row,
            id=new.id if old.id is None else old.id,
            fields=of_kept(old.fields) | new.fields,
            evidence=of_kept(old.evidence) | new.evidence,
            absent=of_kept(old.absent) | new.absent,
            needs_review=[*doubted, *(new.needs_review or ())],
            checks=old.checks | new.checks,
            schema=(*(field for field in old.schema if field.name in kept), *new.schema),
        )
        return replace(source, key=self.key, row=row)


def read_items(path: Path, text_column: str | None = None) -> list[ReviewItem]:
    """An item for each row of results. The files that they name are read only when shown."""
    if path.suffix.lower() not in JSON_LINES:
        raise DataError(
            f"{path}: --review reads JSON Lines. Write them with `genie extract --out FILE.jsonl`."
        )
    rows = list(read_results(path, text_column))
    if not any(row.fields for row in rows):
        reason = next((f" ({row.error})" for row in rows if row.error), "")
        raise DataError(f"{path}: nothing to review{reason}. Give a file from `genie extract`.")
    return [ReviewItem(key_of(row), row, path.parent) for row in rows]


def key_of(row: ResultRow) -> str:
    content = (row.sha256 or row.path) if row.path else row.text
    return text_key(row.origin if row.error or content is None else content)


class Store:
    """A folder beside the labels, so that a restart loses nothing that was extracted on the page:
    a row of results for each document, and the dropped files."""

    def __init__(self, labels: Path) -> None:
        self.folder = labels.resolve().with_name(f"{labels.name}.review")

    def items(self, since: float = -math.inf, until: float = math.inf) -> Iterator[ReviewItem]:
        """Those that were last written in this time."""
        for written, path in sorted((p.stat().st_mtime, p) for p in self.folder.glob("*.jsonl")):
            if since <= written < until:
                yield from (ReviewItem(path.stem, row, self.folder) for row in read_results(path))

    def keep(self, item: ReviewItem) -> None:
        path = item.row.path if item.folder == self.folder else item.path()
        line = json_line(replace(item.row, path=path).to_dict())
        self.write(f"{item.key}.jsonl", f"{line}\n".encode())

    def keep_file(self, row: ResultRow, data: bytes) -> ResultRow:
        """The row of an upload, naming a copy of the file. Of its name only the format is kept."""
        sha256, suffix = hashlib.sha256(data).hexdigest(), Path(str(row.id)).suffix.lower()
        path = self.write(sha256 + (suffix if suffix in ("", *SUFFIXES) else ".txt"), data)
        return replace(row, text=None, path=path.name, sha256=sha256)

    def write(self, name: str, data: bytes) -> Path:
        self.folder.mkdir(0o700, parents=True, exist_ok=True)
        with atomic(self.folder / name) as draft:
            draft.write_bytes(data)
        return self.folder / name
