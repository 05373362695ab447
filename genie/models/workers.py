"""One worker a core. Batches side by side are faster than each in turn spread over all cores,
which leaves all but one idle during every small step."""

import os
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from typing import TypeVar

import torch

Item = TypeVar("Item")
Done = TypeVar("Done")

# Python runs a quarter of the work, one thread at a time, so more workers would only wait.
MOST_WORKERS = 4


def worker_count(device: torch.device) -> int:
    """As many as divide torch's threads evenly."""
    threads = torch.get_num_threads() if device.type == "cpu" else 1
    return max(count for count in range(1, MOST_WORKERS + 1) if threads % count == 0)


def side_by_side(work: Callable[[Item], Done], items: Sequence[Item], workers: int) -> list[Done]:
    if workers == 1 or len(items) < workers:
        return [work(item) for item in items]
    return list(_pool(workers, torch.get_num_threads()).map(work, items))


@cache
def _pool(workers: int, threads: int) -> ThreadPoolExecutor:
    pool, together = ThreadPoolExecutor(workers, "genie"), threading.Barrier(workers)

    def settle(_: int) -> None:
        torch.get_num_threads()  # a thread's first call would undo the next
        torch.set_num_threads(threads // workers)
        together.wait()

    list(pool.map(settle, range(workers)))
    # The setting is each thread's own, but the last one made is also what new threads start with.
    torch.set_num_threads(threads)
    return pool


if hasattr(os, "register_at_fork"):  # a child has none of its parent's threads
    os.register_at_fork(after_in_child=_pool.cache_clear)
