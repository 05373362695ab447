"""Data sets: files, the Hub, Python rows and data frames, read as one row shape."""

import os
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path
from typing import Any, TypeVar

from genie.data.names import listed, respell
from genie.data.readers.delimited import read_delimited
from genie.data.readers.json import read_json, read_jsonl
from genie.data.readers.kleister import holds_pairs, kleister_input, read_labelled, read_pairs
from genie.data.readers.lines import RawRow
from genie.data.readers.long_rows import first_of_each, gathered, is_long
from genie.data.readers.objects import PREFIX, read_hub, read_objects
from genie.data.readers.parts import labelled_row, predicted_row
from genie.data.readers.side_tables import joined
from genie.data.readers.tagged import from_tagged, is_conll, is_tagged, read_conll, with_absences
from genie.errors import DataError
from genie.rows import Row
from genie.schema import Field

Data = str | os.PathLike[str] | Iterable[Mapping[str, Any] | Row]

JSON_LINES = (".jsonl", ".ndjson")
TABLES = (".csv", ".tsv")
WORKBOOKS = (".xlsx", ".xlsm")
TAGGED = (".conll", ".bio", ".iob", ".iob2")
DATA_SUFFIXES = (*JSON_LINES, ".json", *TABLES, *WORKBOOKS, ".parquet", *TAGGED)

_Item = TypeVar("_Item", bound=RawRow | Row)
_Row = TypeVar("_Row")


def read_rows(
    data: Data, *, text_column: str | None = None, partly_labelled: bool = False
) -> list[Row]:
    """Labelled rows, to train on or to score against. The first bad row raises DataError.

    partly_labelled: in long rows, a field with no row is never taken for absent.
    """
    folder = folder_of(data)

    def labelled(raw: RawRow) -> Row:
        return labelled_row(
            raw._replace(implied={}) if partly_labelled else raw, text_column, folder
        )

    raws = raw_rows(data, [text_column or "text", "sha256"], text_column)
    rows = _rows(_with_side_tables(raws, data, text_column), labelled)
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
    fields: Sequence[str | Field],
    *,
    text_column: str | None = None,
    documents: int | None = None,
) -> list[Row]:
    """Rows of predictions for the fields. They need no text, and may record an error.

    documents: how many lines a Kleister `out.tsv` must have.
    """
    names = [one.name if isinstance(one, Field) else one for one in fields]
    anchors = [text_column or "text", "id", *names]
    if isinstance(data, str | os.PathLike) and holds_pairs(data, anchors):
        raws: Iterable[RawRow | Row] = (
            RawRow(f"{data}, line {number}", {"fields": pairs})
            for number, pairs in enumerate(read_pairs(Path(data), documents), 1)
        )
    else:
        raws = raw_rows(data, anchors, text_column)
        raws = _with_side_tables(raws, data, text_column, evidence=True)
    return respell(_rows(raws, lambda raw: predicted_row(raw, text_column, names)), fields)


def raw_rows(
    data: Data, anchors: Sequence[str], text_column: str | None = None
) -> Iterator[RawRow | Row]:
    """A data set's rows, one at a time. A table's header is the row with one of `anchors`."""
    if documents := kleister_input(data, text_column):
        return read_labelled(documents, text_column)
    if isinstance(data, str | os.PathLike):
        return _reshaped(_stored(Path(data), anchors), anchors[0])
    if isinstance(data, Mapping):
        raise DataError(
            f"expected rows, but got a mapping with the keys {listed(map(str, data))}. "
            'Pass a list of rows, or one split of a data set, such as data["train"].'
        )
    if not isinstance(data, Iterable):
        raise DataError(f"expected a path or rows, but got {type(data).__name__}.")
    return _reshaped(read_objects(data), anchors[0])


def is_data(name: str) -> bool:
    """Whether `read_file` takes the name: a data file, or "hf:owner/name" for the Hub."""
    return name.startswith(PREFIX) or Path(name).suffix.lower() in DATA_SUFFIXES


def read_file(path: Path, anchors: Sequence[str]) -> Iterator[RawRow]:
    """The rows of a data file or of `Path("hf:owner/name")`, streamed, one for each document.

    anchors: column names, any of which marks a table's header; the first is the text's.
    """
    raws = (from_tagged(raw, anchors[0]) for raw in _stored(path, anchors))
    return first_of_each(raws, anchors[0])


def _stored(path: Path, anchors: Sequence[str]) -> Iterator[RawRow]:
    """The rows as the format that the name gives holds them. Heavy libraries load only here."""
    suffix = path.suffix.lower()
    if path.as_posix().startswith(PREFIX):
        return read_hub(path.as_posix())
    if suffix in JSON_LINES:
        return read_jsonl(path)
    if suffix == ".json":
        return read_json(path, anchors)
    if suffix in WORKBOOKS:
        from genie.data.readers.workbooks import read_workbook

        return read_workbook(path, anchors)
    if suffix == ".parquet":
        from genie.data.readers.parquet import read_parquet

        return read_parquet(path)
    # Tagged corpora come as .txt, and so does what Excel saves as "Unicode Text".
    if suffix in TAGGED or (suffix == ".txt" and is_conll(path)):
        return read_conll(path, anchors[0])
    if suffix in (*TABLES, ".txt"):
        return read_delimited(path, anchors)
    raise _not_data(path)


def _not_data(path: Path) -> DataError:
    formats = "JSON Lines, JSON, CSV, TSV, XLSX, Parquet or CoNLL"
    if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises on a name that is too long
        return DataError(
            f"{path}: this is a folder with no in.tsv. Name a data set in it ({formats}), such "
            'as a table with the names of its documents under "file".'
        )
    if os.path.exists(path):  # noqa: PTH110
        return DataError(f"{path}: not a format that Genie reads. Save it as {formats}.")
    return DataError(
        f"{path}: no such file. Check the path, or write a Hub data set as {PREFIX}owner/name."
    )


def _reshaped(items: Iterator[RawRow | Row], text_column: str) -> Iterator[RawRow | Row]:
    """The rows with all their labels, which long and tagged data show only as a whole."""
    items = (from_tagged(i, text_column) if isinstance(i, RawRow) else i for i in items)
    top = list(islice(items, 1))
    if not any(isinstance(item, RawRow) and (is_long(item) or is_tagged(item)) for item in top):
        yield from chain(top, items)
        return
    raws = list(map(as_raw_row, chain(top, items)))
    yield from gathered(raws, text_column) if is_long(raws[0]) else with_absences(raws)


def _with_side_tables(
    raws: Iterable[RawRow | Row], data: Data, text_column: str | None, evidence: bool = False
) -> Iterable[RawRow | Row]:
    path = Path(data) if isinstance(data, str | os.PathLike) else Path()
    if path.suffix.lower() not in (*TABLES, *WORKBOOKS):
        return raws
    is_workbook = path.suffix.lower() in WORKBOOKS
    return joined(list(map(as_raw_row, raws)), path, text_column, is_workbook, evidence)


def as_raw_row(item: RawRow | Row) -> RawRow:
    """A `Row` as the flat raw row that would give it."""
    if isinstance(item, RawRow):
        return item
    values = {**item.extra, **item.fields, **item.records, "id": item.id, "text": item.text}
    return RawRow(item.origin, values | ({"error": item.error} if item.error else {}))


def _rows(raws: Iterable[RawRow | Row], to_row: Callable[[RawRow], Row]) -> list[Row]:
    """The rows, each with a field under `records` if any row has a record of it."""
    rows = convert(raws, lambda item: item if isinstance(item, Row) else to_row(item))
    holders = {name: row for row in reversed(rows) for name in row.records}

    def sorted_out(row: Row) -> Row:
        empty = [name for name in row.fields if name in holders]
        if name := next(filter(row.fields.get, empty), None):
            raise DataError(
                f'{row.origin}: field "{name}" is a plain value, but an object in '
                f"{holders[name].origin}. Give it the same shape in every row."
            )
        fields = {name: labels for name, labels in row.fields.items() if name not in holders}
        return replace(row, fields=fields, records={**row.records, **dict.fromkeys(empty, ())})

    return list(map(sorted_out, rows)) if holders else rows


def convert(raws: Iterable[_Item], to_row: Callable[[_Item], _Row]) -> list[_Row]:
    """Each raw row as a row. An error is given its place."""
    rows = []
    for raw in raws:
        try:
            rows.append(to_row(raw))
        except DataError as error:
            raise DataError(f"{raw.origin}: {error}") from None
    return rows
