"""Parquet, with a list column for a list."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from genie.data.cells import SIDES, side_column
from genie.data.writers import Row, Rows
from genie.data.writers.table import Layout, cells, shape_of

# A row group is held in memory while it is written.
GROUP_ROWS, GROUP_CHARACTERS = 4096, 16_000_000


def write(rows: Rows, draft: Path, out: Path) -> None:
    shape = shape_of(rows())
    schema = _schema(shape)
    group: list[Row] = []
    characters = 0
    with draft.open("wb") as file, pq.ParquetWriter(file, schema) as table:
        for row in map(cells, rows()):
            if not shape.whole_ids and row["id"] is not None:
                row["id"] = str(row["id"])
            group.append(row)
            characters += len(row["text"] or "")
            if len(group) == GROUP_ROWS or characters >= GROUP_CHARACTERS:
                table.write_table(pa.Table.from_pylist(group, schema))
                group, characters = [], 0
        if group:
            table.write_table(pa.Table.from_pylist(group, schema))


def _schema(shape: Layout) -> pa.Schema:
    types = dict.fromkeys(shape.columns, pa.string())
    if shape.whole_ids:
        types["id"] = pa.int64()
    for name in shape.fields:
        confidence, _, unit, quote, page = (side_column(name, side) for side in SIDES)
        types |= {confidence: pa.float64(), page: pa.int32()}
        if name in shape.lists:
            types |= {column: pa.list_(types[column]) for column in (name, unit, quote, page)}
    return pa.schema(types)
