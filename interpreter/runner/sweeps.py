"""Many runs: wherever they are made and whenever they finish, they come back in order."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Generator, Iterable, Sequence
from contextlib import closing
from typing import TYPE_CHECKING

from ..reports.runs import Run
from .record import Task
from .run import Job

if TYPE_CHECKING:
    from .journal import Journal

MOST_RUNS_DRAWN = 8  # of one sweep, so that its report stays small

Finished = Generator[tuple[int, Run], None, None]  # each with the number of its task
Runner = Callable[[dict[int, Task]], Finished]


def tasks_of(jobs: Iterable[Job], drawn: bool) -> list[Task]:
    seen: Counter[str] = Counter()
    tasks = []
    for job in jobs:
        seen[job.experiment] += 1
        tasks.append(Task(job, drawn and seen[job.experiment] <= MOST_RUNS_DRAWN))
    return tasks


def sweep(
    tasks: Sequence[Task],
    runner: Runner,
    journal: Journal | None = None,
    progress: Callable[[int], None] = lambda done: None,
) -> Generator[Run, None, None]:
    """`progress` is told how many are done: first those that the journal holds."""
    found = {number: journal and journal.find(task) for number, task in enumerate(tasks)}
    ready = {number: run for number, run in found.items() if run}
    waiting = {number: task for number, task in enumerate(tasks) if number not in ready}
    done = len(ready)
    progress(done)
    with closing(runner(waiting)) as finished:
        for turn in range(len(tasks)):
            while turn not in ready:
                number, ready[number] = next(finished)
                if journal:
                    journal.keep(tasks[number], ready[number])
                done += 1
                progress(done)
            yield ready.pop(turn)
