"""A learner's only way to the box: every move and reading goes into the trace."""

import time

from ...core.budget import Budget
from ...core.environment import Environment, Resettable
from .trace import RESET, Trace


class BudgetSpentError(Exception):
    """Raised in place of the move that the budget does not allow."""


class Probe:
    def __init__(self, box: Environment, budget: Budget, trace: Trace | None = None) -> None:
        self._box = box
        self._budget = budget
        self._deadline = time.monotonic() + budget.seconds
        self.trace = trace or Trace(tuple(box.actions), tuple(box.sensors))

    @property
    def budget_left(self) -> float:
        moves = 1 - self.trace.now / max(self._budget.moves, 1)
        return max(0.0, min(moves, (self._deadline - time.monotonic()) / self._budget.seconds))

    @property
    def moves_left(self) -> int:
        return self._budget.moves - self.trace.now

    def check_budget(self) -> None:
        if self.trace.now >= self._budget.moves or time.monotonic() > self._deadline:
            raise BudgetSpentError

    def act(self, action: int) -> None:
        self.check_budget()
        self._box.act(self.trace.actions[action])
        self.trace.add_move(action)

    def reset(self) -> None:
        assert isinstance(self._box, Resettable)
        self.check_budget()
        self._box.reset()
        self.trace.add_move(RESET)

    def sense(self, sensor: int) -> int:
        """The number of the sensor's value. The box is asked once for each moment."""
        known = self.trace.readings[-1].get(sensor)
        if known is not None:
            return known
        return self.trace.add_reading(sensor, self._box.sense(self.trace.sensors[sensor]))
