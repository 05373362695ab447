"""Rows that come as Python objects: dicts, data frames, `Dataset`s, and data sets on the Hub."""

import re
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from typing import Any

from genie.data.names import listed
from genie.data.readers.lines import RawRow
from genie.data.readers.tables import check_names
from genie.errors import DataError
from genie.rows import Row

_PANDAS_INDEX = re.compile(r"__index_level_\d+__|Unnamed: 0")
PREFIX = "hf:"
# With an owner, a name cannot be taken for one of the library's own loaders, such as "json".
_NAME = re.compile(
    rf"{PREFIX}(?:/+datasets/)?/*(\w[\w.-]*/\w[\w.-]*)(?:/(\w[\w.-]*))?(?::(\w[\w.]*))?"
)


def read_objects(data: Any) -> Iterator[RawRow | Row]:
    """One row for each item. A `Row` stays one."""
    features = getattr(data, "features", None)
    for number, item in enumerate(_frame_rows(data) if hasattr(data, "iloc") else data, 1):
        origin = f"row {number}"
        if isinstance(item, Row):
            yield item if item.origin else replace(item, origin=origin)
        elif isinstance(item, Mapping):
            yield RawRow(origin, _values(item, features))
        else:
            problem = f'expected a dict with "text" and "fields", but got {type(item).__name__}.'
            yield RawRow(origin, {}, problem)


def read_mappings(rows: Iterable[Mapping[str, Any]], features: Any, place: str) -> Iterator[RawRow]:
    """Each row of a stored data set. place: the start of each origin."""
    for number, row in enumerate(rows, 1):
        yield RawRow(f"{place}row {number}", _values(row, features))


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


def read_hub(name: str) -> Iterator[RawRow]:
    """The rows of `hf:owner/name[/subset][:split]`, streamed. No code of the data set's is run."""
    if not (parts := _NAME.fullmatch(name)):
        raise DataError(f"{name}: write a Hub data set as hf:owner/name[/subset][:split].")
    from datasets import load_dataset

    repository, subset, split = parts.groups()
    try:
        rows = _split(load_dataset(repository, subset, streaming=True), split, name)
        if rows.features:
            rows = rows.decode(False)  # images and sound, which are never read
        for raw in read_mappings(rows, rows.features, f"{name}, "):
            yield raw._replace(remote=True)
    except DataError:
        raise
    except Exception as error:  # the library, the Hub and the network each have their own
        reason = " ".join(str(error).split())[:300]
        raise DataError(
            f"{name}: cannot read it from the Hub ({reason}). Check the name and the connection, "
            "and run `hf auth login` if it is private."
        ) from None


def _split(splits: Any, wanted: str | None, name: str) -> Any:
    """A split is never guessed, since a model could be scored on the rows that it learnt."""
    if wanted in splits or (wanted is None and len(splits) == 1):
        return splits[wanted or next(iter(splits))]
    example = f"{name.removesuffix(f':{wanted}')}:{next(iter(splits))}"
    raise DataError(f"{name}: its splits are {listed(map(str, splits))}. Name one: {example}.")
