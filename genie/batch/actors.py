"""`Extractor.read_many` on Ray Data: one model an actor, and the results in order.

Ray Data wants a source that it can list, but a job's documents are a stream that only this
process can read. So one task draws chunks of them from a queue, which is kept just full enough.
"""

import logging
from collections.abc import Iterable, Iterator
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import ray
from ray.cloudpickle import dumps, loads  # as for every call between the job's own processes
from ray.util.queue import Queue

from genie.batch.cluster import Pool
from genie.batch.faults import Fault, isolated
from genie.batch.fingerprints import of_model
from genie.documents import Document
from genie.documents.reading import chunks
from genie.errors import GenieError, ModelError
from genie.result import Result

CHUNK_CHARACTERS = 20_000
# Chunks under way, for each worker and besides. Ray's own buffers hold a few back.
AHEAD_A_WORKER, AHEAD = 8, 16
_START = "start"


class Settings(NamedTuple):
    """What each worker does. fingerprint: of the model that the job began with.

    options, asked: the keywords of `Extractor.load` and of `read_many`.
    """

    model: str | None
    fingerprint: str
    options: dict[str, Any]
    asked: dict[str, Any]

    @classmethod
    def of(cls, model: str | None, options: dict[str, Any], asked: dict[str, Any]) -> Self:
        if model and Path(model).is_dir():
            model = str(Path(model).absolute())
        return cls(model, of_model(model), options, asked)


class Worker:
    def __init__(self, settings: Settings, device: str | None) -> None:
        import torch

        from genie.extractor import Extractor

        torch.set_num_threads(1)
        # Raised here, an error would reach the user inside Ray's report of a dead actor.
        self._problem: GenieError | None = None
        try:
            extractor = Extractor.load(settings.model, device=device, **settings.options)
            self._read_many = partial(extractor.read_many, **settings.asked)
            if of_model(settings.model) != settings.fingerprint:
                raise ModelError("its model or its Genie differs from this machine's.")
        except GenieError as error:
            self._problem = ModelError(
                f"a Ray worker cannot start: {error} Every machine needs the same Genie, and the "
                "same model under the same name."
            )

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        try:
            results = self._problem or list(isolated(self._read_many, loads(row["chunk"])))
        except GenieError as error:
            results = error
        return {"chunk": dumps(results)}


def read_many(
    settings: Settings, pool: Pool, documents: Iterable[Document]
) -> Iterator[Result | Fault]:
    """Lazy and in order. Ray replaces a worker that dies, and repeats its chunks."""
    groups = chunks(documents, lambda document: len(document.text), CHUNK_CHARACTERS)
    rows = ({"chunk": dumps(chunk)} for chunk in groups if chunk)
    waiting = chain(rows, [None])
    # On the machine without which the job cannot go on anyway.
    node = {"ray.io/node-id": ray.get_runtime_context().get_node_id()}
    here: dict[str, Any] = {"num_cpus": 0, "label_selector": node}
    queue = Queue(actor_options=here)
    first = list(islice(waiting, AHEAD + AHEAD_A_WORKER * pool.workers))
    if not (workers := min(pool.workers, len(first) - 1)):
        return
    queue.put_nowait_batch([_START, *first])

    def draw(_: object) -> Iterator[Any]:
        if queue.empty() or queue.get() != _START:  # a second try would miss what the first took
            raise RuntimeError("the task that feeds the workers has died.")
        yield from iter(queue.get, None)

    _configure()
    answers = (
        # Not `range`, whose task would wait for a core while the workers hold them all.
        ray.data.from_items([0], override_num_blocks=1)
        .flat_map(draw, **here)
        .map(
            Worker,
            fn_constructor_args=(settings, pool.device),
            # A cluster that is busy or still growing starts with the workers that it has room for.
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=1,
            num_gpus=int(pool.device != "cpu"),
        )
    )
    try:
        for row in answers.iter_rows():
            if isinstance(results := loads(row["chunk"]), GenieError):
                raise results
            queue.put_nowait_batch(list(islice(waiting, 1)))
            yield from results
    except ray.exceptions.RayError as error:
        reason = str(error).strip().splitlines()[-1]
        raise ModelError(f"Ray failed: {reason} With --out, the same command resumes.") from error


def _configure() -> None:
    context = ray.data.DataContext.get_current()
    context.execution_options.preserve_order = True
    # Each chunk is a block of its own, which moves on as soon as it is made.
    context.target_max_block_size = context.target_min_block_size = 1
    context.execution_no_progress_timeout_s = -1  # one long document may take hours
    context.enable_progress_bars = context.print_on_execution_start = False
    logging.getLogger("ray.data").setLevel(logging.CRITICAL)
