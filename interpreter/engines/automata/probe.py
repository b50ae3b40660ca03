"""A learner's only way to the box: every move and reading goes into the trace."""

import math
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from time import monotonic
from typing import Any, cast

from ...core.budget import Allowance, Budget, BudgetSpentError
from ...core.environment import Environment, Resettable
from .conformance.tester import Counterexample, Tester
from .glitches import Glitch, Rereading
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
        self.outvoted: Callable[[], Iterable[Glitch]] = list  # what the learner found to be so
        self.rereading: Rereading | None = None
        self._passed = 0  # moves of the tester
        # By the values of all sensors and their types: the output's number, and its readings.
        self._outputs: dict[tuple[Hashable, ...], tuple[int, dict[int, int]]] = {}

    @property
    def budget_left(self) -> float:
        return self._allowance.share_left(self.moves)

    @property
    def moves_left(self) -> int:
        return self._allowance.budget.moves - self.moves

    @property
    def kept(self) -> int:
        """The moves that the learner made itself."""
        return self.moves - self._passed

    def reread(self) -> None:
        """From now on, outvote a wrong reading by reading again."""
        self.box = self.rereading = box = Rereading(self.box)
        self.outvoted = lambda: box.outvoted

    def forget(self) -> None:
        """Begin a new trace where the box stands."""
        self.trace = replace(self.trace, moves=[], readings=[{}], senses=0)

    @contextmanager
    def keeping(self, trace: Trace) -> Iterator[None]:
        """Meanwhile, moves and readings go into that trace."""
        usual, self.trace = self.trace, trace
        try:
            yield
        finally:
            self.trace = usual

    def check_budget(self, memory: int = 0) -> None:
        self._allowance.check(self.moves, memory=memory)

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

    def run(self, word: Sequence[int]) -> list[int]:
        """Make the moves and resets, and read every sensor after each. Gives the outputs."""
        trace, known, outputs = self.trace, self._outputs, []
        act, sense, actions, sensors = self.box.act, self.box.sense, trace.actions, trace.sensors
        moves, readings, first = trace.moves, trace.readings, len(trace.moves)
        began, budget, alone = monotonic(), self._allowance.budget, len(sensors) == 1
        left, deadline = budget.moves - self.moves, budget.waits and self._allowance.deadline
        reset: Any = getattr(self.box, "reset", None)
        key: tuple[Hashable, ...]
        try:
            for move in word if len(word) <= left else word[: max(0, left)]:
                if deadline and monotonic() >= deadline:
                    raise BudgetSpentError("time")
                if move == RESET:
                    reset()
                    self.resets += 1
                else:
                    act(actions[move])
                moves.append(move)
                if alone:  # as in a protocol; it takes half the time
                    key = (value := sense(sensors[0])), type(value)
                else:
                    key = (*(values := [*map(sense, sensors)]), *map(type, values))
                try:
                    output, seen = known[key]
                except (KeyError, TypeError):
                    output, seen = self._new_output(key)
                readings.append(seen)
                outputs.append(output)
        finally:
            if len(readings) == len(moves):  # it was cut short after a move
                readings.append({})
            self.moves += len(moves) - first
            self.senses += len(outputs) * len(sensors)
            self._allowance.waited(monotonic() - began)
        if len(outputs) < len(word):
            raise BudgetSpentError("moves")
        return outputs

    @property
    def _deadline(self) -> float:
        """For a stretch of time that is nearly all the box's."""
        return self._allowance.deadline if self._allowance.budget.waits else math.inf

    def _new_output(self, key: tuple[Hashable, ...]) -> tuple[int, dict[int, int]]:
        trace = self.trace
        seen = {sensor: trace.number(sensor, key[sensor]) for sensor in range(len(trace.sensors))}
        trace.senses += len(seen)
        self._outputs[key] = trace.output(tuple(seen.values())), seen
        return self._outputs[key]

    def test(
        self, tester: Tester, run: Callable[[], Counterexample | None]
    ) -> Counterexample | None:
        """Let the tester use the box. If the model fails, the run that shows it joins the trace."""
        began, moves, resets = monotonic(), tester.moves, tester.resets
        tester.most_moves = moves + self.moves_left
        tester.deadline = self._deadline
        try:
            found = run()
        finally:
            self._allowance.waited(monotonic() - began)
            self.moves += tester.moves - moves
            self._passed += tester.moves - moves
            self.resets += tester.resets - resets
            self.senses += (tester.moves - moves) * len(self.trace.sensors)
        for move, output in tester.observed(found) if found else ():
            self.trace.add_move(move)
            for sensor, value in enumerate(output):
                if value is not UNKNOWN:
                    self.trace.add_reading(sensor, value)
        return found
