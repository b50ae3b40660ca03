"""Runs on a Dask cluster. Workers need worldsdsl installed, and no folder in common."""

import logging
import pickle
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any

from ..core.errors import InputError, RunError
from .parcel import Parcel
from .record import Task
from .sweeps import Finished
from .workers import as_finished, lost, work

CONNECT_SECONDS = 10
_AHEAD = 2_000


def on_cluster(
    parcel: Parcel, address: str, tell: Callable[[str], None], tasks: dict[int, Task]
) -> Finished:
    """The scheduler gives the runs of a worker that dies to the others."""
    with _connect(address) as client:
        from distributed import KilledWorker

        if not client.nthreads():
            tell(f"waiting for a worker; start one with `dask worker {address}`")
        # As a task, unlike scattered data, the parcel can be made again if its worker dies.
        sent = client.submit(bytes, pickle.dumps(parcel), pure=False)

        def submit(task: bytes) -> Any:
            return client.submit(work, sent, task, pure=False)

        for number, future in as_finished(tasks, submit, _AHEAD):
            try:
                yield number, pickle.loads(future.result())
            except KilledWorker:
                yield number, lost(tasks[number])
            except (CancelledError, OSError):
                raise RunError(f"the connection to the scheduler at {address} was lost") from None


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a cluster needs Dask; in a clone of worldsdsl, run `pip install ".[dask]"`'
        ) from None
    logging.getLogger("distributed").setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as failure:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {failure}") from None
