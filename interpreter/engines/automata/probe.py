"""A learner's only way to the box: every move and reading goes into the trace."""

from ...core.budget import Allowance, Budget
from ...core.environment import Environment, Resettable
from .trace import RESET, Trace


class Probe:
    def __init__(self, box: Environment, budget: Budget, trace: Trace | None = None) -> None:
        self._box = box
        self._allowance = Allowance(budget)
        self.trace = trace or Trace(tuple(box.actions), tuple(box.sensors))

    @property
    def budget_left(self) -> float:
        return max(0.0, self._allowance.share_left(self.trace.now))

    @property
    def moves_left(self) -> int:
        return self._allowance.budget.moves - self.trace.now

    def check_budget(self) -> None:
        self._allowance.check(self.trace.now)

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
