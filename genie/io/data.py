"""Data sets: files, Python rows, data frames and `datasets.Dataset`s, read as one row shape."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, TypeVar

from genie.errors import DataError
from genie.io.jsonl import read_jsonl
from genie.io.kleister import holds_pairs, kleister_input, read_labelled
from genie.io.lines import Record
from genie.io.names import listed, respell
from genie.io.pairs import read_pairs
from genie.io.records import labelled_row, predicted_row
from genie.io.tables import read_table
from genie.rows import Row

Data = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Row]

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
TAGGED = (".conll", ".bio", ".iob", ".iob2")
DATA_SUFFIXES = (*JSON_LINES, ".json", *TABLES, *WORKBOOKS, ".parquet", *TAGGED)

_Item = TypeVar("_Item", bound=Record | Row)
_Row = TypeVar("_Row")


def read_rows(data: Data, *, text_column: str | None = None) -> list[Row]:
    """Labelled rows, to train on or to score against. The first bad row raises DataError."""
    folder = folder_of(data)
    records = read_records(data, [text_column or "text", "sha256"], text_column)
    rows = _rows(records, lambda record: labelled_row(record, text_column, folder))
    if not rows:
        raise no_rows(data, "labels")
    return rows


def folder_of(data: Data) -> Path:
    """Where the files that a data set's rows name are sought first."""
    return Path(data).parent if isinstance(data, str | os.PathLike) else Path()


def no_rows(data: Data, wanted: str) -> DataError:
    name = data if isinstance(data, str | os.PathLike) else "the data"
    return DataError(f"{name}: no rows. Add a text and its {wanted}.")


def read_predictions(
    data: Data,
    names: Sequence[str],
    *,
    text_column: str | None = None,
    documents: int | None = None,
) -> list[Row]:
    """Rows of predictions for the fields `names`. They need no text, and may record an error.

    documents: how many lines a Kleister `out.tsv` must have.
    """
    anchors = [text_column or "text", "id", *names]
    if isinstance(data, str | os.PathLike) and holds_pairs(data, anchors):
        records: Iterable[Record | Row] = (
            Record(f"{data}, line {number}", {"fields": pairs})
            for number, pairs in enumerate(read_pairs(Path(data), documents), 1)
        )
    else:
        records = read_records(data, anchors, text_column)
    return respell(_rows(records, lambda record: predicted_row(record, text_column, names)), names)


def read_records(
    data: Data, anchors: Sequence[str], text_column: str | None = None
) -> Iterator[Record | Row]:
    """A data set's rows, one at a time. A table's header is the row with one of `anchors`."""
    if documents := kleister_input(data, text_column):
        return read_labelled(documents, text_column)
    if isinstance(data, str | os.PathLike):
        return read_file(Path(data), anchors)
    if isinstance(data, Mapping):
        raise DataError(
            f"expected rows, but got a mapping with the keys {listed(map(str, data))}. "
            'Pass a list of rows, or one split of a data set, such as data["train"].'
        )
    if not isinstance(data, Iterable):
        raise DataError(f"expected a path or rows, but got {type(data).__name__}.")
    return _python_records(data)


def is_data(name: str) -> bool:
    """Whether `read_file` takes the name: a data file, or "hf:owner/name" for the Hub."""
    return name.startswith("hf:") or Path(name).suffix.lower() in DATA_SUFFIXES


def read_file(path: Path, anchors: Sequence[str]) -> Iterator[Record]:
    """The rows of a data file, by its extension, or of `Path("hf:owner/name")`, streamed."""
    if path.suffix.lower() in JSON_LINES:
        return read_jsonl(path)
    if path.suffix.lower() in TABLES:
        return read_table(path, anchors)
    problem = "not a format that Genie reads" if path.exists() else "no such file"
    raise DataError(
        f"{path}: {'this is a folder' if path.is_dir() else problem}. "
        "A data set is a .jsonl file (one JSON object a line), a .csv or a .tsv, "
        "or a folder with Kleister's in.tsv."
    )


def _python_records(data: Any) -> Iterator[Record | Row]:
    # A Dataset stores a class label as its number, and keeps the names apart.
    features = getattr(data, "features", None)
    features = features if isinstance(features, Mapping) else {}
    classes = {key: kind.names for key, kind in features.items() if hasattr(kind, "int2str")}
    for number, item in enumerate(data.to_dict("records") if hasattr(data, "iloc") else data, 1):
        origin = f"row {number}"
        if isinstance(item, Row):
            yield item if item.origin else replace(item, origin=origin)
        elif isinstance(item, Mapping):
            values = {str(key): value for key, value in item.items()}
            for key, names in classes.items():
                unlabelled = values[key] is None or values[key] < 0
                values[key] = None if unlabelled else names[values[key]]
            yield Record(origin, values)
        else:
            problem = f'expected a dict with "text" and "fields", but got {type(item).__name__}.'
            yield Record(origin, {}, problem)


def _rows(records: Iterable[Record | Row], to_row: Callable[[Record], Row]) -> list[Row]:
    return convert(records, lambda item: item if isinstance(item, Row) else to_row(item))


def convert(records: Iterable[_Item], to_row: Callable[[_Item], _Row]) -> list[_Row]:
    """Each record as a row. An error is given the place of its record."""
    rows = []
    for record in records:
        try:
            rows.append(to_row(record))
        except DataError as error:
            raise DataError(f"{record.origin}: {error}") from None
    return rows
