"""The search's clock. Choices depend on counted work alone, so that time only ever ends a run."""

import time

from ...core.budget import Budget, Progress, Status

LEAST_MEGABYTES = 32
_IN_FLIGHT_MEGABYTES = 24  # for the batches being worked on, whatever the budget
_REPORT_SECONDS = 0.1


class OverBudgetError(Exception):
    pass


class Meter:
    def __init__(self, budget: Budget, progress: Progress) -> None:
        self.budget = budget
        self.candidates = 0
        self.size = 0  # of the largest term tried
        self._progress = progress
        self._start = self._reported = time.monotonic()

    @property
    def seconds(self) -> float:
        return time.monotonic() - self._start

    @property
    def memory(self) -> int:
        """The bytes that the search may keep."""
        return (self.budget.megabytes - _IN_FLIGHT_MEGABYTES) * 2**20

    def tick(self, candidates: int = 0, size: int = 0) -> None:
        self.candidates += candidates
        self.size = max(self.size, size)
        now = time.monotonic()
        left = 1 - (now - self._start) / self.budget.seconds
        if left <= 0:
            raise OverBudgetError
        if now - self._reported >= _REPORT_SECONDS:
            self._reported = now
            self._progress(Status(self.candidates, "candidates", self.size, "operators", left))
