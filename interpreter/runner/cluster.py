"""Runs on a Dask cluster. Workers need worldsdsl installed, and no folder in common."""

import logging
import operator
import pickle
import pkgutil
import warnings
from collections.abc import Callable
from concurrent.futures import CancelledError
from typing import Any
from uuid import uuid4

from ..core.errors import InputError, RunError
from .bundle import Parcel
from .record import Task
from .sweeps import Finished
from .workers import as_finished, lost

CONNECT_SECONDS = 10
_AHEAD = 2_000


def on_cluster(
    parcel: Parcel, address: str, tell: Callable[[str], None], tasks: dict[int, Task]
) -> Finished:
    """The scheduler gives the runs of a worker that dies to the others."""
    with _connect(address) as client:
        try:
            if not client.nthreads():
                tell(f"waiting for a worker; start one with `dask worker {address}`")
            yield from _submitted(client, parcel, tasks)
        except ImportError as failure:
            raise InputError(f"a worker of {address} cannot load worldsdsl: {failure}") from None
        except Exception as failure:  # older versions of Dask raise nothing narrower once closed
            if client.status == "running" and not isinstance(failure, CancelledError | OSError):
                raise
            raise RunError(f"the connection to the scheduler at {address} was lost") from None


def _submitted(client: Any, parcel: Parcel, tasks: dict[int, Task]) -> Finished:
    from distributed import KilledWorker

    def submit(task: bytes) -> Any:
        return client.submit(operator.call, work, sent, task, key=f"run-{uuid4().hex}")

    # Tasks name only functions of Python's own. So the scheduler, which unpickles them, needs no
    # worldsdsl, and no bytecode is sent, which would crash another version of Python.
    work = client.submit(pkgutil.resolve_name, "worldsdsl.runner.workers:work", pure=False)
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        # As a task, unlike scattered data, the parcel can be made again if its worker dies.
        sent = client.submit(bytes, pickle.dumps(parcel), pure=False)
    for number, future in as_finished(tasks, submit, _AHEAD):
        try:
            yield number, pickle.loads(future.result())
        except KilledWorker:
            yield number, lost(tasks[number])


def _connect(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise InputError(
            'a cluster needs Dask; in a clone of worldsdsl, run `pip install ".[dask]"`'
        ) from None
    for name in "distributed", "distributed.client", "distributed.gc":  # each has its own level
        logging.getLogger(name).setLevel(logging.CRITICAL)
    try:
        return Client(address, timeout=CONNECT_SECONDS, set_as_default=False)  # type: ignore[no-untyped-call]
    except (OSError, ValueError, TypeError) as failure:
        raise InputError(f"cannot reach a Dask scheduler at {address}: {failure}") from None
