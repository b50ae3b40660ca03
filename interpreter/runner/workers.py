"""Runs in other processes: on this machine's cores, and what any worker does with a task."""

import multiprocessing
import os
import pickle
import signal
import threading
from collections.abc import Callable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import contextmanager, suppress
from functools import lru_cache
from itertools import islice
from multiprocessing.connection import Connection
from queue import SimpleQueue
from typing import Any

from ..api.program import Program
from ..core.errors import InputError
from ..reports.runs import Run
from .bundle import Parcel, build
from .record import Task, blank, record
from .sweeps import Finished

_one_at_a_time = threading.Lock()  # a worker may have threads; the checker and z3 allow none
_parcel = b""  # in a process of the pool


def work(parcel: bytes, task: bytes) -> bytes:
    """All is pickled by hand, so that Dask does not look inside it for tasks of its own."""
    with _one_at_a_time:
        program, data = _unpacked(parcel)
        return pickle.dumps(record(program, pickle.loads(task), data=data))


@lru_cache(maxsize=1)
def _unpacked(packed: bytes) -> tuple[Program, dict[str, bytes]]:
    parcel: Parcel = pickle.loads(packed)
    if parcel.build != build():
        raise InputError("a worker has another version of worldsdsl, so its results could differ")
    return Program(parcel.path, parcel.files), parcel.data


def lost(task: Task) -> Run:
    run = blank(task.job)
    run.outcome, run.error = "lost", "each process that tried this run died; is memory short?"
    return run


def as_finished(
    tasks: dict[int, Task], submit: Callable[[bytes], Any], ahead: int
) -> Iterator[tuple[int, Any]]:
    """Each task's number with its future, with at most `ahead` of them under way."""
    finished: SimpleQueue[tuple[int, Any]] = SimpleQueue()
    waiting = iter(tasks)

    def start(count: int) -> None:
        for number in islice(waiting, count):
            future = submit(pickle.dumps(tasks[number]))
            future.add_done_callback(lambda done, number=number: finished.put((number, done)))

    start(ahead)
    for _ in tasks:
        yield finished.get()
        start(1)


def on_cores(parcel: Parcel, count: int, tasks: dict[int, Task]) -> Finished:
    """When a process dies, the runs under way are tried again alone, to find the one to blame."""
    packed, left = pickle.dumps(parcel), dict(tasks)
    while left:
        ahead = 2 * count
        with suppress(BrokenProcessPool):
            for number, run in _in_pool(packed, min(count, len(left)), dict(left), ahead):
                del left[number]
                yield number, run
        for number in list(islice(left, ahead)):
            task = left.pop(number)
            try:
                yield from _in_pool(packed, 1, {number: task}, 1)
            except BrokenProcessPool:
                yield number, lost(task)


def _in_pool(parcel: bytes, count: int, tasks: dict[int, Task], ahead: int) -> Finished:
    context = multiprocessing.get_context("spawn")
    lifeline, held = context.Pipe(duplex=False)

    def submit(task: bytes) -> Future[bytes]:
        with _deaf_to_ctrl_c():
            return pool.submit(_work_here, task)

    with ProcessPoolExecutor(count, context, _start, (parcel, lifeline)) as pool, lifeline, held:
        for number, future in as_finished(tasks, submit, ahead):
            yield number, pickle.loads(future.result())


@contextmanager
def _deaf_to_ctrl_c() -> Iterator[None]:
    """A process that starts meanwhile stays so, and leaves Ctrl-C to this one."""
    if not hasattr(signal, "pthread_sigmask"):  # without POSIX it listens until `_start`
        yield
        return
    before = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    try:
        yield
    finally:
        signal.pthread_sigmask(signal.SIG_SETMASK, before)


def _start(parcel: bytes, lifeline: Connection) -> None:
    global _parcel
    _parcel = parcel
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with, args=[lifeline], daemon=True).start()


def _end_with(lifeline: Connection) -> None:
    """The other end closes when the sweep is over or its process is gone, however that came."""
    with suppress(OSError):  # which is how Windows tells of it
        lifeline.poll(None)
    os._exit(0)


def _work_here(task: bytes) -> bytes:
    return work(_parcel, task)
