"""What a job may spend, what it has spent, and how it tells of its progress."""

from __future__ import annotations

import time
from collections.abc import Callable
from dataclasses import dataclass, replace

from .stops import Limit

_REPORT_SECONDS = 0.1


@dataclass(frozen=True)
class Budget:
    """Limits on one job. An engine heeds those that apply to it."""

    moves: int = 2_000_000
    states: int = 5_000_000
    seconds: float = 300.0
    megabytes: int = 1024
    waits: bool = True  # whether time spent waiting for a black box counts


class TooHardError(Exception):
    """One way to an answer is closed. The message says why, as a clause."""

    def __init__(self, why: str, limit: Limit | None = None) -> None:
        super().__init__(why)
        self.limit = limit


class BudgetSpentError(TooHardError):
    """Raised in place of the step that the budget does not allow."""

    limit: Limit

    def __init__(self, limit: Limit) -> None:
        super().__init__(f"{limit} ran out", limit)


@dataclass(frozen=True)
class Status:
    """A running engine's account of itself: "1,200 moves, 27 classes, 90% of the budget left"."""

    work: int
    work_unit: str
    size: int
    size_unit: str
    budget_left: float


Progress = Callable[[Status], None]


def silent(status: Status) -> None:
    """The progress callback that shows nothing."""


class Allowance:
    """A budget that is being spent, shared by the many steps of a job."""

    def __init__(self, budget: Budget, progress: Progress = silent) -> None:
        self.budget, self._progress = budget, progress
        self._began = self._reported = time.monotonic()
        self.deadline = self._began + budget.seconds
        self._job: Allowance | None = None  # the one of which this is a stage

    @property
    def seconds_spent(self) -> float:
        return time.monotonic() - self._began

    @property
    def seconds_left(self) -> float:
        return max(0.0, self.deadline - time.monotonic())

    def share_left(self, moves: int = 0) -> float:
        """Of the time or of the moves, whichever is less."""
        share = min(self.seconds_left / self.budget.seconds, 1 - moves / max(self.budget.moves, 1))
        return max(0.0, share)

    def check(self, moves: int = -1, states: int = 0, memory: int = 0) -> None:
        """Raises BudgetSpentError unless one more step is allowed. `memory` is in bytes."""
        if moves >= self.budget.moves:
            raise BudgetSpentError("moves")
        if states > self.budget.states:
            raise BudgetSpentError("states")
        if memory > self.budget.megabytes << 20:
            raise BudgetSpentError("memory")
        if time.monotonic() >= self.deadline:
            raise BudgetSpentError("time")

    def report(self, work: int, work_unit: str, size: int, size_unit: str) -> None:
        """Tells of progress, unless it has just done so."""
        if self._job:
            self._job.report(work, work_unit, size, size_unit)
        elif (now := time.monotonic()) >= self._reported + _REPORT_SECONDS:
            self._reported, left = now, self.share_left(work * (work_unit == "moves"))
            self._progress(Status(work, work_unit, size, size_unit, left))

    def waited(self, seconds: float) -> None:
        if not self.budget.waits:
            self.deadline += seconds

    def stage(self, share: float) -> Allowance:
        """That share of the time that is left, so that later stages still have some."""
        seconds = max(self.seconds_left * share, 1e-9)
        stage = Allowance(replace(self.budget, seconds=seconds), self._progress)
        stage._job = self._job or self
        return stage

    def remaining(self, moves: int = 0) -> Budget:
        """The budget for the next step. Raises BudgetSpentError if there is none."""
        self.check(moves)
        return self.stage(1).budget
