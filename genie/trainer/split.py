"""Hold out a development split that shares no text, near-duplicate or group with the rest."""

import random
from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from functools import cache
from operator import attrgetter
from typing import Any, TypeVar

import numpy as np
from rapidfuzz import fuzz
from sklearn.feature_extraction.text import HashingVectorizer

from genie.errors import DataError
from genie.rows import Row, fingerprint, label_text
from genie.schema import name_key, suggestion

FEWEST_ROWS, MOST = 10, 300
# Each of the first rows teaches much. Later ones do more by proving a precision.
FIRST_ROWS, FIRST_SHARE, LATER_SHARE = 100, 0.1, 0.2
# Near-duplicates are so alike, from 0 to 100. They are sought among the rows whose openings
# share most words.
ALIKE, NEIGHBOURS, OPENING, COMPARED = 90, 200, 2000, 20_000

Item = TypeVar("Item")
Links = Callable[[int], Iterable[int]]


def hold_out(
    rows: Sequence[Item],
    group_by: str | None,
    seed: int,
    text: Callable[[Item], str] = attrgetter("text"),
) -> tuple[list[Item], list[Item]]:
    """Training and development rows. A handful of rows cannot spare any."""
    count, texts = len(rows), list(map(text, rows))
    groups = [_group(row, group_by) for row in rows]
    if group_by and len(set(groups)) < 2 and all(groups):
        raise DataError(f'every row has the same "{group_by}". Group by another column, or none.')
    if count < FEWEST_ROWS:
        return list(rows), []
    first = min(count, FIRST_ROWS)
    wanted = min(max(round(first * FIRST_SHARE + (count - first) * LATER_SHARE), 2), MOST)
    exact = [_sharing(groups), _sharing(list(map(fingerprint, texts)))]
    near = cache(_near_duplicates(rows, texts))

    held: set[int] = set()
    seen: set[int] = set()
    order = random.Random(seed).sample(range(count), count)
    for start in order:
        if len(held) >= wanted or near.cache_info().currsize > 10 * MOST:
            break
        if start not in seen:
            members = _linked(start, [*exact, near], 2 * wanted)
            seen |= members
            held |= members if len(held | members) <= 2 * wanted else set()
    if not held:
        starts = {groups[at] or texts[at]: at for at in order}.values()
        held = min((_linked(at, exact, count) for at in starts), key=len)
    if len(held) == count:
        return list(rows), []
    return [row for at, row in enumerate(rows) if at not in held], [rows[at] for at in sorted(held)]


def _linked(start: int, links: Sequence[Links], most: int) -> set[int]:
    """All the rows that one leads to, or at least more than `most` of them."""
    members, waiting = {start}, [start]
    while waiting:
        row = waiting.pop()
        for link in links:
            new = set(link(row)) - members
            members |= new
            waiting += new
            if len(members) > most:
                return members
    return members


def _sharing(keys: Sequence[str]) -> Links:
    members = defaultdict(list)
    for index, key in enumerate(keys):
        members[key].append(index)
    return lambda index: members[keys[index]] if keys[index] else ()


def _near_duplicates(rows: Sequence[object], texts: Sequence[str]) -> Links:
    """Forms on one template are alike too, so most of the labels must also be the same."""
    vectorizer = HashingVectorizer(token_pattern=r"\w+", binary=True, alternate_sign=False)
    words = vectorizer.transform(text[:OPENING] for text in texts)
    by_word = words.T.tocsr()
    labels = cache(lambda index: _labels(rows[index]))
    plain = cache(lambda index: " ".join(texts[index][:COMPARED].casefold().split()))

    def near(one: int) -> list[int]:
        shared = words[one] @ by_word
        nearest = shared.indices[np.argsort(-shared.data, kind="stable")[:NEIGHBOURS]].tolist()
        return [
            other
            for other in nearest
            if 2 * len(labels(one) & labels(other)) > max(len(labels(one)), len(labels(other)))
            or labels(one) == labels(other)
            if fuzz.ratio(plain(one), plain(other), score_cutoff=ALIKE)
        ]

    return near


def _labels(row: object) -> set[tuple[str, str]]:
    if not isinstance(row, Row):
        return set()
    cells = [cell for table in row.records.values() for one in table for cell in one.items()]
    cells += [(name, value) for name, values in row.fields.items() for value in values]
    return {(name, label_text(value).casefold()) for name, value in cells if value is not None}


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
