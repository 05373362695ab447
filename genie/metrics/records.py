"""Which predicted record answers which gold one."""

from collections.abc import Hashable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from genie.errors import DataError
from genie.metrics.matching import Rule
from genie.rows import Label, RecordLabel, Row

# Gold records times predicted records, in one field of one document.
MAX_PAIRS = 25_000_000


class Cell(NamedTuple):
    """right: both have a value and they match, or both are empty."""

    gold: Label | None
    predicted: Label | None
    right: bool


class RecordPair(NamedTuple):
    """A gold record and the predicted one that answers it, by their indexes, or one alone."""

    gold: int | None
    predicted: int | None
    cells: dict[str, Cell]


def columns_of(rows: Sequence[Row]) -> dict[str, list[str]]:
    """Each field that has records, with the columns that any of them labels."""
    columns: dict[str, dict[str, None]] = {}
    for row in rows:
        for name, records in row.records.items():
            columns.setdefault(name, {}).update({column: None for one in records for column in one})
    return {name: list(own) for name, own in columns.items()}


def has_records(*sides: Sequence[Any]) -> bool:
    return any(isinstance(item, Mapping) for side in sides for item in side)


def pair_records(gold: Sequence[Any], predicted: Sequence[Any], rule: Rule) -> list[RecordPair]:
    """Pair records one to one, so that the most cells match. In the order of the gold ones.

    A cell that its gold record does not label is left out, and so is a record with no value.
    """
    if len(gold) * len(predicted) > MAX_PAIRS:
        raise DataError(
            f"{len(gold):,} gold records against {len(predicted):,} predicted is past the limit "
            f"of {MAX_PAIRS:,} pairs in one document. Split it."
        )
    columns = list(
        dict.fromkeys(name for one in _filled(gold or predicted).values() for name in one)
    )
    wanted, given = _filled(gold), _filled(predicted, columns or None)
    rows, answers = list(wanted.values()), list(given.values())
    equal = {
        name: _equal([one.get(name) for one in rows], [one.get(name) for one in answers], rule)
        for name in (columns if rows and answers else ())
    }
    partner = _assign(rows, answers, equal) if equal else {}
    places, pairs = list(given), []
    for g, (place, record) in enumerate(wanted.items()):
        p = partner.get(g)
        cells = {}
        for name, label in record.items():
            value = None if p is None else answers[p].get(name)
            right = label is value is None or (p is not None and bool(equal[name][g, p]))
            cells[name] = Cell(label, value, right)
        pairs.append(RecordPair(place, None if p is None else places[p], cells))
    for p in sorted(set(range(len(answers))) - set(partner.values())):
        cells = {name: Cell(None, value, value is None) for name, value in answers[p].items()}
        pairs.append(RecordPair(None, places[p], cells))
    return pairs


def _filled(items: Sequence[Any], columns: Sequence[str] | None = None) -> dict[int, RecordLabel]:
    """By index. A plain value where a record is wanted is a record that matches none."""
    records = {}
    for place, item in enumerate(items):
        record = item if isinstance(item, Mapping) else {"": item}
        if columns and isinstance(item, Mapping):
            record = {name: item.get(name) for name in columns}
        if any(cell is not None for cell in record.values()):
            records[place] = record
    return records


def _equal(
    gold: Sequence[Label | None], predicted: Sequence[Label | None], rule: Rule
) -> NDArray[np.bool_]:
    """Which of a column's cells match: (gold, predicted). An empty one matches none."""
    equal = np.zeros((len(gold), len(predicted)), dtype=np.bool_)
    for gold_key, predicted_key in rule.passes:
        ids: dict[Hashable, int] = {None: 0}
        keys = (None if label is None else gold_key(label) for label in gold)
        left = np.array([ids.setdefault(key, len(ids)) for key in keys])
        if left.any():
            keys = (None if label is None else predicted_key(label) for label in predicted)
            equal |= left[:, None] == np.array([ids.get(key) or -1 for key in keys])
    return equal


def _assign(
    gold: Sequence[RecordLabel], predicted: Sequence[RecordLabel], equal: Mapping[str, NDArray]
) -> dict[int, int]:
    """The most cells; of such pairings, the most whole records; of those, the nearest in order."""
    from scipy.optimize import linear_sum_assignment

    size = max(len(gold), len(predicted)) + 1
    shared = np.zeros((len(gold), len(predicted)))
    whole = np.ones_like(shared, dtype=np.bool_)
    for name, same in equal.items():
        shared += same
        empty = np.outer(
            [r.get(name) is None for r in gold], [r.get(name) is None for r in predicted]
        )
        whole &= same | empty | np.array([[name not in record] for record in gold])
    apart = abs(np.subtract.outer(np.arange(len(gold)), np.arange(len(predicted))))
    rows, answers = linear_sum_assignment((shared * size + whole) * size**2 - apart, maximize=True)
    # Records that share no cell are no pair, unless each is all that its side has.
    return {
        g: p
        for g, p in zip(rows.tolist(), answers.tolist(), strict=True)
        if shared[g, p] or size == 2
    }
