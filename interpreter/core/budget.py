"""What an engine may spend, and how it tells of its progress."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace


@dataclass(frozen=True)
class Budget:
    """Limits on one run. An engine heeds those that apply to it."""

    moves: int = 2_000_000
    states: int = 5_000_000
    seconds: float = 300.0
    megabytes: int = 1024
    waits: bool = True  # whether time spent waiting for a black box counts


class BudgetSpentError(Exception):
    """Raised in place of the step that the budget does not allow."""


class Allowance:
    """One budget, shared by the many steps of a job."""

    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self.deadline = time.monotonic() + budget.seconds

    def share_left(self, moves: int = 0) -> float:
        """Of the time or of the moves, whichever is less."""
        seconds = self.deadline - time.monotonic()
        return min(seconds / self.budget.seconds, 1 - moves / max(self.budget.moves, 1))

    def check(self, moves: int = 0) -> None:
        if moves >= self.budget.moves or time.monotonic() >= self.deadline:
            raise BudgetSpentError

    def waited(self, seconds: float) -> None:
        if not self.budget.waits:
            self.deadline += seconds

    def remaining(self, moves: int = 0) -> Budget:
        """The budget for the next step. Raises BudgetSpentError if there is none."""
        self.check(moves)
        return replace(self.budget, seconds=max(self.deadline - time.monotonic(), 1e-9))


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
