"""One budget, shared by the many steps of a job."""

import time
from dataclasses import replace

from ...core.budget import Budget


class SpentError(Exception):
    """The budget of the whole job is gone."""


class Allowance:
    def __init__(self, budget: Budget) -> None:
        self.budget = budget
        self._deadline = time.monotonic() + budget.seconds

    def share_left(self, moves: int = 0) -> float:
        """Of the time or of the moves, whichever is less."""
        seconds = self._deadline - time.monotonic()
        return min(seconds / self.budget.seconds, 1 - moves / self.budget.moves)

    def remaining(self, moves: int = 0) -> Budget:
        """The budget for the next step. Raises SpentError if there is none."""
        if self.share_left(moves) <= 0:
            raise SpentError
        return replace(self.budget, seconds=max(self._deadline - time.monotonic(), 1e-9))
