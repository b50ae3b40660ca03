"""The classes of tests of a world that is too large to list.

Two tests are apart once a reachable state shows it, and alike once that is proved.
"""

import functools
from collections.abc import Hashable, Iterable

from ..core.budget import Allowance, TooHardError
from ..core.dynamics import State
from .induction import Prover
from .outcomes import Outcome
from .worlds import Run, World

_MOST_CLASSES = 20_000

Readings = tuple[Hashable, ...]


class Classes:
    """For a deterministic world that never fails. `edges[t][a]` is the class of "a, then t"."""

    def __init__(
        self, world: World, prover: Prover, reached: Iterable[State], allowance: Allowance
    ) -> None:
        self._world, self._prover, self._allowance = world, prover, allowance
        self._outcomes = outcomes = prover.outcomes
        self._spots = [outcomes.spot(state) for state in reached]
        self._tests: list[Outcome] = []
        self._by_form: dict[Outcome, int] = {}
        self._by_readings: dict[Readings, int] = {}
        try:
            for sensor in world.sensors:
                self._class_of(outcomes.of_sensor(sensor))
            self.edges = [
                [self._class_of(outcomes.after(action, test)) for action in world.actions]
                for test in self._tests
            ]
        except TooHardError as obstacle:
            so_far = f"it is at least {len(self._tests):,}, and " if self._tests else ""
            raise TooHardError(f"{so_far}{obstacle}", obstacle.limit) from None

    @property
    def permutation(self) -> bool:
        """Actions permute the classes just if they permute the distinguishable states."""
        return all(len(set(column)) == len(column) for column in zip(*self.edges, strict=True))

    def _class_of(self, test: Outcome) -> int:
        self._allowance.check()
        self._allowance.report(len(self._by_form), "tests", len(self._tests), "classes")
        if test not in self._by_form:
            self._by_form[test] = self._compared(test)
        return self._by_form[test]

    def _compared(self, test: Outcome) -> int:
        number = self._by_readings.setdefault(self._readings(test), len(self._tests))
        if number == len(self._tests):
            if number >= _MOST_CLASSES:
                raise TooHardError("no more are counted", "states")
            self._tests.append(test)
            return number
        same = self._outcomes.same(test, self._tests[number])
        if self._prover.proves(same, self._allowance):
            return number
        self._add_witness(self._prover.counterexample(same, self._allowance), test, number)
        return self._compared(test)

    def _add_witness(self, run: Run | None, test: Outcome, number: int) -> None:
        """Adds the state at the end of the run, which must tell the test from the class."""
        if run is not None:
            witness = functools.reduce(self._world.step, run.moves, run.start)
            self._spots.append(self._outcomes.spot(witness))
            self._by_readings = {self._readings(each): i for i, each in enumerate(self._tests)}
        if self._by_readings.get(self._readings(test)) == number:
            raise TooHardError("two tests can be neither told apart nor proved alike")

    def _readings(self, test: Outcome) -> Readings:
        return tuple(self._outcomes.readings(test, self._spots))
