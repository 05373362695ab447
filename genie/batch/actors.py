"""`Extractor.read_many` on Ray Data: one model an actor, and the results in order.

Ray Data wants a source that it can list, but a job's documents are a stream that only this
process can read. So one task draws chunks of them from a queue, which is kept just full enough.
"""

import logging
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice
from pathlib import Path
from typing import Any, NamedTuple, Self

import ray
from ray.cloudpickle import dumps, loads  # as for every call between the job's own processes
from ray.util.queue import Queue

from genie.batch.cluster import Pool
from genie.batch.fingerprints import of_model
from genie.documents.reading import chunks
from genie.errors import GenieError, ModelError
from genie.result import Result
from genie.schema import Field

CHUNK_CHARACTERS = 20_000
# Chunks under way, for each worker and besides. Ray's own buffers hold a few back.
AHEAD_A_WORKER, AHEAD = 8, 16
_START = "start"


class Settings(NamedTuple):
    """What each worker does. fingerprint: of the model that the job began with."""

    model: str | None
    fingerprint: str
    options: dict[str, Any]
    fields: Sequence[Field] | None

    @classmethod
    def of(cls, model: str | None, options: dict[str, Any], fields: Sequence[Field] | None) -> Self:
        if model and Path(model).is_dir():
            model = str(Path(model).absolute())
        return cls(model, of_model(model), options, fields)


class Worker:
    def __init__(self, settings: Settings, device: str) -> None:
        import torch

        from genie.extractor import Extractor

        torch.set_num_threads(1)
        self._fields = settings.fields
        # Raised here, an error would reach the user inside Ray's report of a dead actor.
        self._problem: GenieError | None = None
        try:
            self._extractor = Extractor.load(settings.model, device=device, **settings.options)
            if of_model(settings.model) != settings.fingerprint:
                raise ModelError("its model or its Genie differs from this machine's.")
        except GenieError as error:
            self._problem = ModelError(
                f"a Ray worker cannot start: {error} Every machine needs the same Genie, and the "
                "same model under the same name."
            )

    def __call__(self, row: dict[str, bytes]) -> dict[str, bytes]:
        texts = loads(row["chunk"])
        return {"chunk": dumps(self._problem or [*self._extractor.read_many(texts, self._fields)])}


def read_many(settings: Settings, pool: Pool, texts: Iterable[str]) -> Iterator[Result]:
    """A result for each text, lazily. Ray replaces a worker that dies, and repeats its chunks."""
    rows = ({"chunk": dumps(chunk)} for chunk in chunks(texts, len, CHUNK_CHARACTERS) if chunk)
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
        ray.data.range(1, override_num_blocks=1)
        .flat_map(draw, **here)
        .map(
            Worker,
            fn_constructor_args=(settings, "cuda" if pool.on_gpus else "cpu"),
            # A cluster that is busy or still growing starts with the workers that it has room for.
            compute=ray.data.ActorPoolStrategy(min_size=1, max_size=workers, initial_size=workers),
            num_cpus=1,
            num_gpus=int(pool.on_gpus),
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
