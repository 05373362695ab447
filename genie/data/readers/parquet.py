"""Parquet, a few rows at a time."""

from collections.abc import Iterator
from pathlib import Path
from typing import Any

import pyarrow as pa
import pyarrow.parquet as pq

from genie.data.readers.json import MAX_DEPTH, TOO_DEEP
from genie.data.readers.lines import RawRow
from genie.data.readers.objects import read_mappings
from genie.data.readers.tables import check_names
from genie.documents.reading import opened
from genie.errors import DataError

MAX_ROW_GROUP = 2_000_000_000  # bytes, unpacked
_BATCH = 64  # rows, each of which may be a long document


def read_parquet(path: Path) -> Iterator[RawRow]:
    with opened(path) as binary:
        try:
            file = pq.ParquetFile(binary, buffer_size=1 << 20, pre_buffer=False)
            _check(file, path)
            yield from read_mappings(_rows(file), _features(file.schema_arrow), f"{path}, ")
        except DataError:
            raise
        except (pa.ArrowException, OSError, ValueError, KeyError, OverflowError) as error:
            raise DataError(
                f"{path}: not a Parquet file, or a damaged one ({str(error).strip()[:100]}). "
                "Check its extension, or write it again."
            ) from None


def _check(file: pq.ParquetFile, path: Path) -> None:
    check_names(file.schema_arrow.names, str(path))
    level = [column.type for column in file.schema_arrow]
    for _ in range(MAX_DEPTH):
        level = [kind.field(i).type for kind in level for i in range(kind.num_fields)]
    if level:
        raise DataError(f"{path}: {TOO_DEEP}")
    groups = map(file.metadata.row_group, range(file.num_row_groups))
    if any(_unpacked_size(group) > MAX_ROW_GROUP for group in groups):
        raise DataError(
            f"{path}: a row group unpacks to more than the limit of {MAX_ROW_GROUP:,} bytes. "
            "Write it with smaller row groups."
        )


def _unpacked_size(group: pq.RowGroupMetaData) -> int:
    """A list that repeats one item is stored in a few bytes, so items are counted too."""
    items = sum(group.column(i).num_values - group.num_rows for i in range(group.num_columns))
    return group.total_byte_size + 8 * items


def _features(schema: pa.Schema) -> Any:
    """The names of class labels, which `datasets` keeps beside the columns."""
    if b"ClassLabel" not in (schema.metadata or {}).get(b"huggingface", b""):
        return None
    from datasets import Features

    return Features.from_arrow_schema(schema)


def _rows(file: pq.ParquetFile) -> Iterator[dict[str, Any]]:
    for batch in file.iter_batches(_BATCH, use_threads=False):
        for index, column in enumerate(batch.columns):
            if column.type == pa.float32():  # widened as it is, 9.1 would be 9.100000381
                wide = column.cast(pa.string()).cast(pa.float64())
                batch = batch.set_column(index, batch.schema.names[index], wide)
        yield from batch.to_pylist(maps_as_pydicts="strict")
