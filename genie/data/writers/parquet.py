"""Parquet, with a list column for a list and a struct for a record."""

from pathlib import Path

import pyarrow as pa
import pyarrow.parquet as pq

from genie.data.evidence import each, evidence_keys
from genie.data.readers.cells import EVIDENCE, SIDES, UNREAD, side_column
from genie.data.writers import Rows
from genie.data.writers.table import Cells, Layout, encodable
from genie.result import Box

# A row group is held in memory while it is written.
GROUP_ROWS, GROUP_CHARACTERS = 4096, 16_000_000

_BOX = pa.struct(dict.fromkeys(Box._fields, pa.float64()) | {"page": pa.int32()})
_EVIDENCE = pa.struct(
    dict.fromkeys(("value", "text", "method", "unit", "status"), pa.string())
    | dict.fromkeys(("start", "end", "page"), pa.int32())
    | {"confidence": pa.float64(), "readings": pa.list_(pa.string()), "boxes": pa.list_(_BOX)}
)


def write(rows: Rows, draft: Path) -> None:
    layout = Layout.of(rows())
    schema = _schema(layout)
    group: list[Cells] = []
    characters = 0
    with draft.open("wb") as file, pq.ParquetWriter(file, schema) as table:
        for row in rows():
            cells = layout.cells(row)
            if not layout.whole_ids and row.id is not None:
                cells["id"] = str(row.id)
            for name in (one.name for one in layout.records if one.name in row.fields):
                entries = [each(entry, evidence_keys) for entry in row.evidence[name]]
                cells[side_column(name, EVIDENCE)] = entries
            group.append(encodable(cells))
            characters += len(row.text or "")
            if len(group) == GROUP_ROWS or characters >= GROUP_CHARACTERS:
                table.write_table(pa.Table.from_pylist(group, schema))
                group, characters = [], 0
        if group:
            table.write_table(pa.Table.from_pylist(group, schema))


def _schema(layout: Layout) -> pa.Schema:
    types = dict.fromkeys(layout.columns((*SIDES[:2], EVIDENCE)), pa.string())
    types |= {
        name: pa.list_(pa.string()) if name == UNREAD else pa.bool_() for name in layout.remarks
    }
    if layout.whole_ids:
        types["id"] = pa.int64()
    for name, one in layout.fields.items():
        confidence, _, unit, quote, page = (side_column(name, side) for side in SIDES)
        types[confidence] = pa.float64()
        if columns := [column.name for column in one.fields or ()]:
            types[name] = pa.struct(dict.fromkeys(columns, pa.string()))
            entry = pa.struct(dict.fromkeys(columns, _EVIDENCE))
            types[side_column(name, EVIDENCE)] = pa.list_(entry)
        else:
            types[page] = pa.int32()
        if one.many:
            types |= {
                key: pa.list_(types[key]) for key in (name, unit, quote, page) if key in types
            }
    return pa.schema(types)
