"""Join a Ray cluster, or start a Ray that only this machine can reach."""

import logging
import os
from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any, NamedTuple
from unittest.mock import patch

from genie.errors import OptionError

LOCAL = "local"
# Room for the default model and a batch. It bounds the number of workers unless that is given.
WORKER_BYTES = 2_500_000_000


class Pool(NamedTuple):
    """Each worker has one core and, if `on_gpus`, one GPU."""

    workers: int
    on_gpus: bool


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
    """Be connected to Ray, and say which workers it has room for."""
    if address == LOCAL:
        # Read as Ray is imported. In spite of its name, it means loopback on every system.
        os.environ["RAY_ENABLE_WINDOWS_OR_OSX_CLUSTER"] = "0"
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    # Ray Data's own actors set off a warning about restarts that reads like a failure.
    os.environ.setdefault("RAY_BACKEND_LOG_LEVEL", "fatal")
    import ray

    quiet: dict[str, Any] = {"logging_level": logging.ERROR, "log_to_driver": False}
    try:
        if address == LOCAL:
            # Even with no dashboard and no statistics, Ray starts the dashboard's process, which
            # asks the cloud providers' metadata addresses where it runs. No option prevents that.
            with patch("ray._private.node.Node.start_api_server"):
                ray.init(LOCAL, num_cpus=workers, include_dashboard=False, **quiet)
        else:
            ray.init(address, **quiet)
    except (ConnectionError, ValueError) as error:
        raise OptionError(
            f"cannot reach Ray at {address}: {str(error).splitlines()[0]} Check the address, "
            "or give --ray alone to use this machine."
        ) from error
    try:
        yield choose_pool(ray.cluster_resources(), workers, device)
    finally:
        ray.shutdown()


def choose_pool(resources: dict[str, float], workers: int | None, device: str | None) -> Pool:
    """One worker a GPU if there are any, and otherwise one a core, as far as memory allows."""
    cores, gpus, memory = (resources.get(name, 0) for name in ("CPU", "GPU", "memory"))
    if device == "cuda" and not gpus:
        raise OptionError("this Ray has no GPU. Leave out --device cuda.")
    on_gpus = gpus > 0 and device != "cpu"
    room = min(cores, gpus if on_gpus else memory // WORKER_BYTES)
    return Pool(workers or max(int(room), 1), on_gpus)
