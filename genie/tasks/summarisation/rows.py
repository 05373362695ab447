"""Texts with their summaries, to train a summariser on or to score one against."""

import os
from collections.abc import Iterator
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from genie.data.datasets import Data, as_raw_row, convert, folder_of, no_rows, raw_rows
from genie.data.names import find_name, listed
from genie.data.readers.labels import read_labels
from genie.data.readers.lines import RawRow
from genie.data.readers.objects import PREFIX
from genie.data.readers.parts import Parts
from genie.errors import DataError
from genie.result import Summary
from genie.rows import Row, label_text
from genie.schema import name_key

SUMMARY = "summary"


@dataclass(frozen=True)
class SummaryRow:
    """A text and its summary, in which sentences given as a list stand one to a line.

    origin: where the row came from, for messages: "articles.csv, row 14".
    """

    text: str
    summary: str
    id: str | None = None
    origin: str = ""


def read_summaries(data: Data, text_column: str | None = None) -> list[SummaryRow]:
    """Rows with a text and a "summary". The first bad row raises DataError."""
    raws = raw_rows(data, [text_column or "text", "sha256"], text_column)
    folder = folder_of(data)
    rows = convert(map(as_raw_row, raws), lambda raw: _row(raw, text_column, folder))
    if not any(rows):
        raise no_rows(data, "summary")
    return [row for row in rows if row]


def take_summary(parts: Parts) -> str | None:
    """A row's summary, or None where it only records that summarising failed."""
    if find_name(SUMMARY, parts.rest) is None:
        if parts.take("error"):
            return None
        raise DataError(
            f'no column "{SUMMARY}". Found: {listed(parts.found)}. '
            "Give that name to the one that holds the summary."
        )
    try:
        sentences, _ = read_labels(parts.take(SUMMARY))
    except DataError:
        raise DataError(
            f'"{SUMMARY}" must be a string, or a list of sentences such as ["One.", "Two."].'
        ) from None
    summary = "\n".join(map(label_text, sentences))
    return None if not summary and parts.take("error") else summary


def _row(raw: RawRow, text_column: str | None, folder: Path) -> SummaryRow | None:
    parts = Parts(raw, text_column)
    summary = take_summary(parts)
    if summary is None:
        return None
    text = parts.read(folder).text
    if not text.strip() or not summary:
        lacking = "summary" if text.strip() else "text"
        raise DataError(f"the {lacking} is empty. Add it, or delete the row.")
    return SummaryRow(text, summary, parts.row_id(), parts.origin)


def read_predicted_summaries(data: Any, text_column: str | None = None) -> list[Row]:
    """Rows whose one field is the summary, or that record an error. They need no text."""

    def predicted(raw: RawRow) -> Row:
        parts = Parts(raw, text_column)
        summary = take_summary(parts)
        error = "not summarised" if summary is None else None
        fields = {} if summary is None else {SUMMARY: (summary,)}
        return Row(parts.own_text, fields, parts.row_id(), origin=parts.origin, error=error)

    return convert(_any_rows(data, text_column), predicted)


def columns_of(data: Any, text_column: str | None = None) -> set[str]:
    """The keys that hold answers or labels in the first row that has any, as `name_key`s.

    Data that cannot be read has none: the reader that comes next says why.
    """
    is_local = isinstance(data, str | os.PathLike) and not os.fspath(data).startswith(PREFIX)
    if is_local and not Path(data).is_file():
        return set()  # a look would use up a pipe
    others = {name_key(text_column or "text"), "id", "path", "sha256", "error"}
    with suppress(DataError):
        for raw in _any_rows(data, text_column):
            if raw.problem:
                break
            if keys := set(map(name_key, raw.values)) - others:
                return keys
    return set()


def _any_rows(data: Any, text_column: str | None) -> Iterator[RawRow]:
    """Rows with or without a text, or the `Summary`s of `summarize_many`."""
    if isinstance(data, list | tuple):
        data = [
            {SUMMARY: item.text, "sentences": ()} if isinstance(item, Summary) else item
            for item in data
        ]
    anchors = [text_column or "text", "id", SUMMARY]
    return map(as_raw_row, raw_rows(data, anchors, text_column))
