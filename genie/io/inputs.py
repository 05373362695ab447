"""The documents of an extraction job, one at a time. A bad one does not stop the rest."""

import sys
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import islice, tee
from pathlib import Path
from typing import TypeVar

from genie.errors import DataError
from genie.io.data import JSON_LINES, TABLES, read_file
from genie.io.kleister import companions, kleister_input, read_documents
from genie.io.lines import Record
from genie.io.records import Parts
from genie.text.documents import file_hash, read_document, read_stream

STANDARD_INPUT = "-"
_LOOK_AHEAD = 1000
_Answer = TypeVar("_Answer")


@dataclass(frozen=True)
class Document:
    """A text to extract from, or the reason why there is none.

    origin: where it came from, for people: "invoices.csv, row 14".
    path, sha256: set for a file, which output names instead of repeating its text.
    keys: the fields that a Kleister file asks of this document.
    """

    origin: str
    text: str = ""
    id: str | int | None = None
    path: Path | None = None
    sha256: str | None = None
    error: str | None = None
    keys: tuple[str, ...] | None = None


def read_inputs(inputs: Iterable[str], text_column: str | None = None) -> Iterator[Document]:
    """The documents in text files, in data sets, and on standard input for "-"."""
    for name in inputs:
        path = Path(name)
        is_data = path.suffix.lower() in (*JSON_LINES, *TABLES, ".json")
        try:
            if name == STANDARD_INPUT:
                yield Document("standard input", read_stream(sys.stdin.buffer, "standard input"))
            elif documents := kleister_input(path, text_column):
                is_data = True
                for record in read_documents(documents, text_column):
                    document = _from_record(record, text_column, path)
                    yield replace(document, keys=record.values.get("keys"))
            elif is_data:
                for record in read_file(path, [text_column or "text", "sha256"]):
                    yield _from_record(record, text_column, path.parent)
            else:
                yield _from_file(path)
        except DataError as error:
            yield Document(name, id=None if is_data else str(path), error=str(error))


def files_read(inputs: Iterable[str], text_column: str | None = None) -> list[Path]:
    """The files that belong to the inputs, which output must never replace."""
    files = []
    for name in inputs:
        documents = kleister_input(name, text_column)
        files += [documents, *companions(documents)] if documents else [Path(name)]
    return files


def readable(documents: Iterable[Document]) -> Iterator[Document]:
    """The same documents, or an error if none can be read: that is no reason to load a model."""
    documents, ahead = tee(documents)
    errors = []
    for document in islice(ahead, _LOOK_AHEAD):
        if not document.error:
            return documents
        errors.append(document.error)
    if len(errors) == _LOOK_AHEAD:
        return documents
    if not errors:
        raise DataError("the input has no rows. Add a text.")
    others = f" The other {len(errors) - 1} cannot be read either." if errors[1:] else ""
    raise DataError(errors[0] + others)


def paired(
    documents: Iterable[Document], read_many: Callable[[Iterable[str]], Iterator[_Answer]]
) -> Iterator[tuple[Document, _Answer | None]]:
    """Each document with its result, or with None if it could not be read, lazily and in order."""
    documents, ahead = tee(documents)
    results = read_many(document.text for document in ahead if not document.error)
    for document in documents:
        yield document, None if document.error else next(results)


def _from_file(path: Path) -> Document:
    text = read_document(path)
    if not path.is_file():  # a pipe cannot be read again, so its text must be kept
        return Document(str(path), text, str(path))
    return Document(str(path), text, str(path), path, file_hash(path))


def _from_record(record: Record, text_column: str | None, folder: Path) -> Document:
    row_id: str | int | None = None
    try:
        parts = Parts(record, text_column)
        row_id = parts.id if type(parts.id) is int else parts.row_id()
        return Document(record.origin, parts.document(folder), row_id)
    except DataError as error:
        return Document(record.origin, id=row_id, error=f"{record.origin}: {error}")
