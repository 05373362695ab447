"""Join a Ray cluster, or start a Ray that only this machine can reach."""

import logging
import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple

from genie.errors import OptionError

LOCAL = "local"
# What a worker needs for its batches, beside its model.
BATCH_BYTES = 1_000_000_000


class Pool(NamedTuple):
    """Each worker has one core and, unless its device is "cpu", one GPU.

    device: None lets each worker try its own card, since a cluster's may differ.
    """

    workers: int
    device: str | None


def check_ray(address: str, device: str | None) -> None:
    """Refuse, before any work is done, what cannot run."""
    if find_spec("ray") is None:
        raise OptionError(
            '--ray needs the "ray" extra. In Genie\'s folder, run: pip install ".[ray]"'
        )
    if address not in (LOCAL, "auto") and Path(address).exists():
        raise OptionError(f"--ray took the file {address} for an address. Put --ray last.")
    if "://" in address:
        raise OptionError(
            f"Ray Data does not run through {address}. Run Genie on one of the cluster's machines, "
            "with --ray auto or --ray HOST:PORT."
        )
    if device not in (None, "cpu", "cuda"):
        raise OptionError("Ray gives each worker its device. Use --device cpu or --device cuda.")


@contextmanager
def joined(address: str, workers: int | None, device: str | None) -> Iterator[Pool]:
    """Be connected to Ray, and say which workers it has room for. Load the model first."""
    import psutil

    worker_bytes = psutil.Process().memory_info().rss + BATCH_BYTES
    if address == LOCAL:
        # Read as Ray is imported. In spite of its name, it means loopback on every system.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Ray Data's own actors set off a warning about restarts that reads like a failure.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    if address == LOCAL:
        _leave_out_dashboard()
    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            # Told of no TPU, Ray does not ask Google's metadata address about one.
            ray.init(
                LOCAL, num_cpus=workers, resources={"TPU": 0}, include_dashboard=False, **quiet
            )
        else:
            ray.init(address, **quiet)
    except Exception as error:  # Ray raises a bare one when it is too slow to start
        reason = str(error).strip().partition("\n")[0]
        raise OptionError(
            f"Ray did not start: {reason} Try again, or leave out --ray."
            if address == LOCAL
            else f"cannot reach Ray at {address}: {reason} Check the address, or give --ray alone "
            "to use this machine."
        ) from error
    try:
        probe = ray.remote(num_cpus=0, num_gpus=1)(_has_cuda)
        resources = ray.cluster_resources()
        yield choose_pool(resources, workers, device, worker_bytes, lambda: ray.get(probe.remote()))
    finally:
        ray.shutdown()


def choose_pool(
    resources: dict[str, float],
    workers: int | None,
    device: str | None,
    worker_bytes: int,
    has_cuda: Callable[[], bool],
) -> Pool:
    """One worker a GPU if CUDA works there, and otherwise one a core, as far as memory allows."""
    cores, gpus, memory = (resources.get(name, 0) for name in ("CPU", "GPU", "memory"))
    # Ray also counts Apple's and Intel's GPUs, and cards for which torch has no kernels.
    on_gpus = gpus > 0 and device != "cpu" and has_cuda()
    if device == "cuda" and not on_gpus:
        raise OptionError("this Ray has no GPU on which CUDA works. Leave out --device cuda.")
    room = min(cores, gpus if on_gpus else memory // worker_bytes)
    return Pool(workers or max(int(room), 1), device if on_gpus else "cpu")


def _has_cuda() -> bool:
    from genie.nn.hardware import choose_device

    return choose_device().type == "cuda"


def _leave_out_dashboard() -> None:
    """Even with no dashboard and no statistics, Ray starts the dashboard's process, which asks the
    cloud providers' metadata addresses where it runs. No public option prevents that."""
    from ray._private.node import Node

    if not hasattr(Node, "start_api_server"):
        raise OptionError(
            "Genie cannot keep this version of Ray from contacting outside addresses. Install "
            "ray 2.61, or start a Ray yourself and give --ray auto."
        )
    Node.start_api_server = lambda *_, **__: None  # type: ignore[method-assign]
