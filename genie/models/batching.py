"""Group encoder inputs into batches by a token budget."""

import math
from collections.abc import Iterator, Sequence
from itertools import groupby

from genie.text.vocabulary import Ids

BATCH_TOKENS, BATCH_ROWS = 4096, 512
# A smaller batch spends its time reading weights, which every worker would have to do again.
FEWEST_TOKENS = 150


def batches(
    sources: Sequence[Ids], workers: int = 1, tokens: int = BATCH_TOKENS
) -> Iterator[list[int]]:
    """Indices of sources, with those of like length together. Equal sources count once.

    workers: the batches are of about one size, and a multiple of this in number.
    """
    order = sorted(range(len(sources)), key=lambda i: (len(sources[i]), sources[i]))
    equals = [list(group) for _, group in groupby(order, sources.__getitem__)]
    total = sum(len(sources[group[0]]) for group in equals)
    needed = max(total / tokens, len(sources) / BATCH_ROWS)
    count = workers * math.ceil(needed / workers) if total >= workers * FEWEST_TOKENS else 1
    batch: list[int] = []
    distinct = passed = part = 0
    for group in equals:
        length = len(sources[group[0]])
        own_part = (passed + length // 2) * count // max(total, 1)
        # The last test bounds the padding, where lengths differ widely.
        if batch and (own_part != part or (distinct + 1) * length > 2 * tokens):
            yield from _in_rows(batch)
            batch, distinct = [], 0
        batch += group
        distinct, passed, part = distinct + 1, passed + length, own_part
    yield from _in_rows(batch)


def _in_rows(batch: list[int]) -> Iterator[list[int]]:
    most = 2 * BATCH_ROWS
    return (batch[first : first + most] for first in range(0, len(batch), most))
