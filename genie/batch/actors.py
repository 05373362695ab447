"""`Extractor.read_many` on Ray Data: one model an actor, and the results in order.

Ray Data wants a source that it can list, but a job's documents are a stream that only this
process can read. So one task draws parcels of texts from a feed, which is kept just full enough.
"""

import asyncio
import logging
import pickle
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import chain, count, islice
from typing import Any

import pyarrow as pa
import ray

from genie.batch.cluster import Pool
from genie.batch.fingerprints import of_model
from genie.documents.reading import chunks
from genie.errors import GenieError, ModelError
from genie.result import Result
from genie.schema import Field

PARCEL_CHARACTERS = 20_000
# Parcels under way, for each worker and besides. Ray's own buffers hold a few back.
AHEAD_A_WORKER, AHEAD = 8, 16


@dataclass(frozen=True)
class Task:
    """What each worker does. fingerprint: of the model that the job began with."""

    model: str | None
    fingerprint: str
    options: dict[str, Any]
    fields: Sequence[Field] | None


class Feed:
    """The parcels that have no answer yet, by number. None follows the last."""

    def __init__(self) -> None:
        self._parcels: dict[int, asyncio.Future[list[str] | None]] = defaultdict(asyncio.Future)
        self._answered = 0

    async def put(self, number: int, parcel: list[str] | None, answered: int) -> None:
        self._parcels[number].set_result(parcel)
        for done in range(self._answered, answered):
            del self._parcels[done]
        self._answered = max(self._answered, answered)

    async def take(self, number: int) -> list[str] | None:
        """A reader that dies starts again from the first, and Ray drops what it has had before."""
        return [] if number < self._answered else await self._parcels[number]


class Worker:
    def __init__(self, task: Task, device: str) -> None:
        import torch

        from genie.extractor import Extractor

        torch.set_num_threads(1)
        self._fields = task.fields
        # Raised here, an error would reach the user inside Ray's report of a dead actor.
        self._problem: GenieError | None = None
        try:
            self._extractor = Extractor.load(task.model, device=device, **task.options)
            if of_model(task.model) != task.fingerprint:
                raise ModelError("its model or its Genie differs from this machine's.")
        except GenieError as error:
            self._problem = ModelError(
                f"a Ray worker cannot start: {error} Every machine needs the same Genie, and the "
                "same model under the same name."
            )

    def __call__(self, batch: pa.Table) -> Iterator[pa.Table]:
        for texts in _unpacked(batch):
            yield _packed(self._problem or list(self._extractor.read_many(texts, self._fields)))


def read_many(task: Task, pool: Pool, texts: Iterable[str]) -> Iterator[Result]:
    """A result for each text, lazily. Ray replaces a worker that dies, and repeats its parcels."""
    parcels = enumerate(chain(filter(None, chunks(texts, len, PARCEL_CHARACTERS)), [None]))
    # On the machine without which the job cannot go on anyway.
    here = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    feed: Any = ray.remote(Feed).options(num_cpus=0, label_selector=here).remote()
    for last, parcel in islice(parcels, AHEAD + AHEAD_A_WORKER * pool.workers):
        feed.put.remote(last, parcel, 0)
    if not last:
        return

    def draw(_: pa.Table) -> Iterator[pa.Table]:
        numbers = count()
        yield from map(_packed, iter(lambda: ray.get(feed.take.remote(next(numbers))), None))

    _configure()
    workers = min(pool.workers, last)
    answers = (
        ray.data.from_items([0], override_num_blocks=1)
        .map_batches(draw, batch_format="pyarrow", num_cpus=0, label_selector=here)
        .map_batches(
            Worker,
            batch_format="pyarrow",
            fn_constructor_args=(task, "cuda" if pool.on_gpus else "cpu"),
            # A cluster that is busy or still growing starts with the workers that it has room for.
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=1,
            num_gpus=int(pool.on_gpus),
        )
    )
    try:
        batches = answers.iter_batches(batch_size=None, batch_format="pyarrow")
        for answered, results in enumerate(chain.from_iterable(map(_unpacked, batches)), 1):
            if isinstance(results, GenieError):
                raise results
            for number, parcel in islice(parcels, 1):
                feed.put.remote(number, parcel, answered)
            yield from results
    except ray.exceptions.RayError as error:
        reason = str(error).strip().splitlines()[-1]
        raise ModelError(f"Ray failed: {reason} With --out, the same command resumes.") from error


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    # Each parcel is a block of its own, which moves on as soon as it is made.
    context.target_max_block_size = context.target_min_block_size = 1
    context.execution_no_progress_timeout_s = -1  # one long document may take hours
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)


def _packed(content: object) -> pa.Table:
    """Only between the job's own processes, which Ray's calls reach by pickle too."""
    return pa.table({"parcel": pa.array([pickle.dumps(content)], pa.large_binary())})


def _unpacked(batch: pa.Table) -> Iterator[Any]:
    return map(pickle.loads, batch["parcel"].to_pylist())
