"""Hold out a development split."""

import random
from collections import defaultdict
from collections.abc import Callable, Sequence
from operator import attrgetter
from typing import Any, TypeVar

from genie.errors import DataError
from genie.rows import fingerprint, label_text
from genie.schema import name_key, suggestion

SHARE, MOST, FEWEST_ROWS = 0.1, 300, 10
Item = TypeVar("Item")


def hold_out(
    rows: Sequence[Item],
    group_by: str | None,
    seed: int,
    text: Callable[[Item], str] = attrgetter("text"),
) -> tuple[list[Item], list[Item]]:
    """Training and development rows. Equal texts, and a group, stay on one side."""
    texts = [fingerprint(text(row)) for row in rows]
    keys = [_group(row, group_by) or own for row, own in zip(rows, texts, strict=True)]
    first_key: dict[str, str] = {}
    merged = {key: key for key in keys}

    def root(key: str) -> str:
        while merged[key] != key:
            key = merged[key]
        return key

    for own, key in zip(texts, keys, strict=True):
        merged[root(key)] = root(first_key.setdefault(own, key))
    groups = defaultdict(list)
    for index, key in enumerate(keys):
        groups[root(key)].append(index)
    if group_by and len(groups) < 2:
        raise DataError(f'every row has the same "{group_by}". Group by another column, or none.')

    wanted = min(max(round(len(rows) * SHARE), 2), MOST) if len(rows) >= FEWEST_ROWS else 0
    held: set[int] = set()
    for members in random.Random(seed).sample(list(groups.values()), len(groups)):
        if len(held) < wanted and len(held) + len(members) <= 2 * wanted:
            held.update(members)
    if wanted and not held and len(groups) > 1:
        held = set(sorted(groups.values(), key=len)[0])
    training = [row for index, row in enumerate(rows) if index not in held]
    return training, [rows[index] for index in sorted(held)]


def _group(row: Any, column: str | None) -> str:
    if column is None:
        return ""
    labels = {name: " ".join(map(label_text, values)) for name, values in row.fields.items()}
    cells = {name_key(name): cell for name, cell in {**row.extra, **labels}.items()}
    if name_key(column) not in cells:
        raise DataError(
            f'{row.origin}: no "{column}" to group by.{suggestion(column, cells)} '
            f"The row has {', '.join(cells) or 'only its text'}."
        )
    return " ".join(str(cells[name_key(column)] or "").casefold().split())
