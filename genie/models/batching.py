"""Group encoder inputs into batches by a token budget."""

from collections.abc import Iterator, Sequence

from genie.text.vocabulary import Ids

BATCH_TOKENS, BATCH_ROWS = 4096, 512


def batches(sources: Sequence[Ids]) -> Iterator[list[int]]:
    """Indices of sources, with those of like length together. Equal sources count once."""
    batch: list[int] = []
    distinct = 0
    for index in sorted(range(len(sources)), key=lambda i: (len(sources[i]), sources[i])):
        source = sources[index]
        is_new = not batch or sources[batch[-1]] != source
        is_full = is_new and (distinct + 1) * len(source) > BATCH_TOKENS
        if batch and (is_full or len(batch) == BATCH_ROWS):
            yield batch
            batch, distinct = [], 0
        distinct += is_new or not batch
        batch.append(index)
    if batch:
        yield batch
