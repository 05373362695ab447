"""Hold out a development split."""

import random
from collections import defaultdict
from collections.abc import Sequence

from genie.errors import DataError
from genie.rows import Row, fingerprint, label_text
from genie.schema import name_key, suggestion

SHARE, MOST, FEWEST_ROWS = 0.1, 300, 10


def development_size(rows: int) -> int:
    """A handful of rows cannot spare any, so all of them train."""
    return min(max(round(rows * SHARE), 2), MOST) if rows >= FEWEST_ROWS else 0


def hold_out(rows: Sequence[Row], group_by: str | None, seed: int) -> tuple[list[Row], list[Row]]:
    """Training and development rows. Equal texts, and a group, stay on one side."""
    keys = [_group(row, group_by) for row in rows]
    first_key: dict[str, str] = {}
    merged = {key: key for key in keys}

    def root(key: str) -> str:
        while merged[key] != key:
            key = merged[key]
        return key

    for row, key in zip(rows, keys, strict=True):
        merged[root(key)] = root(first_key.setdefault(fingerprint(row.text), key))
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[root(key)].append(index)
    if group_by and len(groups) < 2:
        raise DataError(f'every row has the same "{group_by}". Group by another column, or none.')

    wanted = development_size(len(rows))
    held: set[int] = set()
    for members in random.Random(seed).sample(list(groups.values()), len(groups)):
        if len(held) < wanted and len(held) + len(members) <= 2 * wanted:
            held.update(members)
    if wanted and not held and len(groups) > 1:
        held = set(sorted(groups.values(), key=len)[0])
    training = [row for index, row in enumerate(rows) if index not in held]
    return training, [rows[index] for index in sorted(held)]


def _group(row: Row, column: str | None) -> str:
    if column is None:
        return fingerprint(row.text)
    labels = {name: " ".join(map(label_text, values)) for name, values in row.fields.items()}
    cells = {name_key(name): cell for name, cell in {**row.extra, **labels}.items()}
    if name_key(column) not in cells:
        raise DataError(
            f'{row.origin}: no "{column}" to group by.{suggestion(column, cells)} '
            f"The row has {', '.join(cells) or 'only its text'}."
        )
    return " ".join(str(cells[name_key(column)] or "").casefold().split()) or fingerprint(row.text)
