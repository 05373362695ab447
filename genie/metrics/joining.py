"""Which prediction answers which gold row."""

from collections.abc import Sequence

from genie.data.names import listed
from genie.errors import DataError
from genie.rows import Row


def join(gold: Sequence[Row], predicted: Sequence[Row]) -> tuple[list[Row | None], list[str]]:
    """Each gold row's prediction, or None if it failed or is missing, and notes on the gaps."""
    by_id = all(row.id is not None or row.error for row in (*gold, *predicted))
    joined = _join_by_id(gold, predicted) if by_id else _join_by_position(gold, predicted)
    rows = [row if row and not row.error else None for row in joined]
    notes = []
    if lacking := rows.count(None):
        notes.append(f"no answer for {lacking:,} of {len(gold):,} rows, which count as missed.")
    spare = sum(row.id is not None for row in predicted) - sum(map(bool, joined))
    if by_id and spare:
        notes.append(f"ids that are not in the data, and so are not scored: {spare:,}.")
    return rows, notes


def _index(rows: Sequence[Row]) -> dict[str | None, Row]:
    index: dict[str | None, Row] = {}
    for row in rows:
        if row.id in index:
            raise DataError(
                f'{row.origin}: the id "{row.id}" is also used in {index[row.id].origin}. '
                "Give each row its own."
            )
        if row.id is not None:
            index[row.id] = row
    return index


def _join_by_id(gold: Sequence[Row], predicted: Sequence[Row]) -> list[Row | None]:
    wanted, given = _index(gold), _index(predicted)
    if given and not given.keys() & wanted.keys():
        raise DataError(
            f"{predicted[0].origin}: none of the predictions' ids ({listed(map(str, given))}) is "
            f"in the data ({listed(map(str, wanted))}). Use the same ids, or none."
        )
    return [given.get(row.id) for row in gold]


def _join_by_position(gold: Sequence[Row], predicted: Sequence[Row]) -> list[Row | None]:
    _index(predicted)
    remedy = 'Give every row an "id" in both, or keep the rows in the same order.'
    if len(predicted) > len(gold):
        raise DataError(
            f"{predicted[len(gold)].origin}: more predictions than the data's {len(gold):,} "
            f"rows. {remedy}"
        )
    texts = {row.text for row in gold} - {""}
    for wanted, row in zip(gold, predicted, strict=False):
        other_id = None not in (row.id, wanted.id) and row.id != wanted.id
        if other_id or (row.text != wanted.text and row.text in texts):
            raise DataError(f"{row.origin}: not the same document as {wanted.origin}. {remedy}")
    return [*predicted, *[None] * (len(gold) - len(predicted))]
