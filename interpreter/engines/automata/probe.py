"""A learner's only way to the box: every move and reading goes into the trace."""

import math
from collections.abc import Callable
from time import monotonic
from typing import cast

from ...core.budget import Allowance, Budget
from ...core.environment import Environment, Resettable
from .conformance.tester import Counterexample, Tester
from .graph import UNKNOWN
from .trace import RESET, Trace


class Probe:
    """The counts include the tests that a model passed, which the trace leaves out."""

    def __init__(self, box: Environment, budget: Budget, trace: Trace | None = None) -> None:
        self.box = box
        self._allowance = Allowance(budget)
        self.trace = trace or Trace(tuple(box.actions), tuple(box.sensors))
        self.moves, self.senses = self.trace.now, self.trace.senses
        self.resets = self.trace.moves.count(RESET)

    @property
    def budget_left(self) -> float:
        return max(0.0, self._allowance.share_left(self.moves))

    @property
    def moves_left(self) -> int:
        return self._allowance.budget.moves - self.moves

    def check_budget(self) -> None:
        self._allowance.check(self.moves)

    def act(self, action: int) -> None:
        self._allowance.check(self.moves)
        began = monotonic()
        self.box.act(self.trace.actions[action])
        self._allowance.waited(monotonic() - began)
        self.moves += 1
        self.trace.add_move(action)

    def reset(self, owed: bool = False) -> None:
        """One that is `owed` is made even though the budget is spent."""
        if not owed:
            self.check_budget()
        began = monotonic()
        cast(Resettable, self.box).reset()
        self._allowance.waited(monotonic() - began)
        self.moves += 1
        self.resets += 1
        self.trace.add_move(RESET)

    def sense(self, sensor: int) -> int:
        """The number of the sensor's value. The box is asked once for each moment."""
        known = self.trace.readings[-1].get(sensor)
        if known is not None:
            return known
        began = monotonic()
        value = self.box.sense(self.trace.sensors[sensor])
        self._allowance.waited(monotonic() - began)
        self.senses += 1
        return self.trace.add_reading(sensor, value)

    def test(self, tester: Tester, run: Callable[[], Counterexample | None]) -> bool:
        """Let the tester use the box. If the model fails, the run that shows it joins the trace."""
        began, moves, resets = monotonic(), tester.moves, tester.resets
        tester.most_moves = moves + self.moves_left
        tester.deadline = self._allowance.deadline if self._allowance.budget.waits else math.inf
        try:
            found = run()
        finally:
            self._allowance.waited(monotonic() - began)
            self.moves += tester.moves - moves
            self.resets += tester.resets - resets
            self.senses += (tester.moves - moves) * len(self.trace.sensors)
        for move, output in tester.observed(found) if found else ():
            self.trace.add_move(move)
            for sensor, value in enumerate(output):
                if value is not UNKNOWN:
                    self.trace.add_reading(sensor, value)
        return found is None
