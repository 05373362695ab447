"""The documents of an extraction job, one at a time. A bad one does not stop the rest."""

import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Self

from genie.data.datasets import is_data, read_file
from genie.data.readers.kleister import kleister_input, read_documents
from genie.data.readers.lines import RawRow
from genie.data.readers.parts import Parts
from genie.data.sources import STANDARD_INPUT, Source
from genie.documents import Document
from genie.documents.reading import file_hash, read_document, read_stream
from genie.errors import DataError


@dataclass(frozen=True)
class Input:
    """A text to extract from, or the reason why there is none.

    origin: where it came from, for people: "invoices.csv, row 14".
    path, sha256: set for a file, which output names instead of repeating its text.
    keys: the fields that a Kleister file asks of this document.
    source: what a reader made of the file or the stream, with its boxes and its unread parts.
    """

    origin: str
    text: str = ""
    id: str | int | None = None
    path: Path | None = None
    sha256: str | None = None
    error: str | None = None
    keys: tuple[str, ...] | None = None
    source: Document | None = field(default=None, compare=False, repr=False)

    @classmethod
    def of(
        cls, origin: str, document: Document, id: str | int | None = None, path: Path | None = None
    ) -> Self:
        return cls(
            origin, document.text, id, path, file_hash(path) if path else None, source=document
        )

    @property
    def document(self) -> Document:
        return self.source or Document.plain(self.text)

    @property
    def title(self) -> str:
        """Its origin, with its id where that says more."""
        named = self.id is not None and self.id != self.origin
        return self.origin + f" (id {self.id})" * named


def read_inputs(sources: Iterable[Source], text_column: str | None = None) -> Iterator[Input]:
    """The documents in files, in data sets, and on standard input for "-".

    A file is only hashed, since a job that resumes must not run OCR on it again: see `opened`.
    """
    for name, problem in sources:
        path, raws = Path(name), None
        try:
            if problem:
                raise DataError(problem)
            if name == STANDARD_INPUT:
                yield Input.of("standard input", read_stream(sys.stdin.buffer, "standard input"))
            elif (raws := _raw_rows(name, text_column)) is None:
                yield _from_file(path)
            else:
                folder, is_kleister = path.parent, kleister_input(path, text_column)
                for raw in raws:
                    document = _from_row(raw, text_column, folder)
                    keys = raw.values.get("keys") if is_kleister else None
                    yield document if keys is None else replace(document, keys=keys)
        except Exception as error:
            holds_rows = raws is not None or is_data(name)
            yield Input(name, id=None if holds_rows else str(path), error=_reason(error, name))


def opened(one: Input) -> Input:
    """The input with its file read, or with the reason why it cannot be."""
    if one.path is None or one.source:
        return one
    try:
        document = read_document(one.path)
        return replace(one, text=document.text, source=document)
    except Exception as error:
        reason = _reason(error, one.path)
        place = "" if one.origin == str(one.path) else f"{one.origin}: "
        return Input(one.origin, id=one.id, error=place + reason)


def count_inputs(sources: Iterable[Source], text_column: str | None = None) -> int | None:
    """How many documents there are, or None if a pipe or the Hub would have to be read twice."""
    count = 0
    for name, problem in sources:
        try:
            if problem or (raws := _raw_rows(name, text_column)) is None:
                count += 1
            elif Path(name).is_file() or Path(name).is_dir():
                for _ in raws:
                    count += 1
            else:
                return None
        except Exception:  # it gives one error row
            count += 1
    return count


def _raw_rows(name: str, text_column: str | None) -> Iterator[RawRow] | None:
    """The rows of a data set, or None for a single document."""
    if documents := kleister_input(name, text_column):
        return read_documents(documents, text_column)
    return read_file(Path(name), [text_column or "text", "sha256"]) if is_data(name) else None


def _from_file(path: Path) -> Input:
    if path.is_file():
        return Input(str(path), id=str(path), path=path, sha256=file_hash(path))
    # A pipe cannot be read again, so its row keeps its text.
    return Input.of(str(path), read_document(path), str(path))


def _from_row(raw: RawRow, text_column: str | None, folder: Path) -> Input:
    row_id: str | int | None = None
    try:
        parts = Parts(raw, text_column)
        row_id = parts.id if type(parts.id) is int else parts.row_id()
        if path := parts.file(folder):
            return Input(raw.origin, id=row_id, path=path, sha256=file_hash(path))
        return Input(raw.origin, parts.read(folder).text, row_id)
    except Exception as error:
        return Input(raw.origin, id=row_id, error=f"{raw.origin}: {_reason(error, 'this row')}")


def _reason(error: Exception, name: str | Path) -> str:
    """A library may raise anything on a damaged file, and one file must not end a batch."""
    if isinstance(error, DataError):
        return str(error)
    return f"{name}: cannot read it ({type(error).__name__}: {str(error)[:200]}). Save it again."
