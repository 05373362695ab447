"""Rows that are Python objects already: dicts, data frames and `datasets.Dataset`s."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from genie.data.readers.lines import Record
from genie.data.readers.tables import check_names
from genie.rows import Row

_PANDAS_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0")


def read_objects(data: Any) -> Iterator[Record | Row]:
    """One record for each item. A `Row` stays one."""
    features = getattr(data, "features", None)
    for number, item in enumerate(_frame_rows(data) if hasattr(data, "iloc") else data, 1):
        origin = f"row {number}"
        if isinstance(item, Row):
            yield item if item.origin else replace(item, origin=origin)
        elif isinstance(item, Mapping):
            yield Record(origin, _values(item, features))
        else:
            problem = f'expected a dict with "text" and "fields", but got {type(item).__name__}.'
            yield Record(origin, {}, problem)


def read_mappings(rows: Iterable[Mapping[str, Any]], features: Any, place: str) -> Iterator[Record]:
    """One record for each row of a stored data set. place: the start of each origin."""
    for number, row in enumerate(rows, 1):
        yield Record(f"{place}row {number}", _values(row, features))


def _frame_rows(frame: Any) -> Iterable[Any]:
    if not hasattr(frame, "columns"):  # a Series
        return frame
    # An index with a name is a column, most often the id.
    if named := [n for n in frame.index.names if n is not None and n not in frame.columns]:
        frame = frame.reset_index(named)
    check_names(list(map(str, frame.columns)), "the data frame")
    # Widened as it is, 9.1 would be 9.100000381.
    narrow = [name for name, kind in frame.dtypes.items() if kind == "float32"]
    frame = frame.astype(dict.fromkeys(narrow, str)).astype(dict.fromkeys(narrow, float))
    return frame.to_dict("records")


def _values(row: Mapping[Any, Any], features: Any) -> dict[str, Any]:
    features = features if isinstance(features, Mapping) else {}
    return {
        str(key): _named(value, features.get(key))
        for key, value in row.items()
        if not _PANDAS_INDEX.fullmatch(str(key))
    }


def _named(value: Any, feature: Any) -> Any:
    """A data set stores a class label as its number, and keeps the names apart."""
    if isinstance(value, list) and hasattr(feature, "feature"):
        return [_named(item, feature.feature) for item in value]
    if value is None or not hasattr(feature, "int2str"):
        return value
    return feature.names[value] if 0 <= value < len(feature.names) else None
