"""Where a sentence stands in its document, as a few discrete features."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

_STEPS, _PARTS = 24, 10
POSITIONS = 2 * _STEPS + _PARTS


def positions(indices: ArrayLike, total: int) -> NDArray[np.int64]:
    """(sentences, 3), each below `POSITIONS`: from the start, from the end, and as a share.

    The first few sentences have a step each; after them the steps widen.
    """
    index = np.asarray(indices, dtype=np.int64)

    def step(distance: NDArray[np.int64]) -> NDArray[np.int64]:
        wide = (4 * np.log2(distance + 1) - 4).astype(np.int64)
        return np.where(distance < 8, distance, wide).clip(max=_STEPS - 1)

    share = index * _PARTS // max(total, 1)
    return np.stack([step(index), _STEPS + step(total - 1 - index), 2 * _STEPS + share], 1)
