"""Building a machine with no reset, by changing as few transitions of an earlier one as will do.

The changes are found afresh from the whole trace each time, greedily, so a wrong one does not last.
"""

import random
from itertools import product
from typing import NamedTuple

from ....core.graphs import routes
from . import tuning
from .hypothesis import Draft, Hypothesis
from .prior import Prior
from .record import Record


class BeyondMendingError(Exception):
    """A few changes do not explain the trace, as when the box has new states."""


class _Run(NamedTuple):
    """How far the machine follows the trace, and where it then stands."""

    end: int
    state: int


class Mending:
    def __init__(self, record: Record, rng: random.Random, prior: Prior) -> None:
        self._record, self._rng, self._prior = record, rng, prior
        self._began = record.probe.moves
        self._failures = self._work = 0
        self._forget_changes()

    @property
    def size(self) -> int:
        return len(self._targets)

    @property
    def coverage(self) -> float:
        return 1.0

    def draft(self) -> Draft:
        return [[*zip(*row, strict=True)] for row in zip(self._targets, self._outputs, strict=True)]

    def step(self) -> Hypothesis | None:
        """The moves after a surprise tell where it led."""
        record = self._record
        record.run(self._rng.choices(range(record.width), k=tuning.AFTERMATH))
        self._failures += 1
        if self._failures > tuning.MOST_MENDS:
            raise BeyondMendingError
        self._forget_changes()
        if not (place := self._place()):
            return None
        for changes in range(tuning.MOST_CHANGES):
            if (run := self._follow(*place)).end == record.now:
                return self._hypothesis(run.state, None if changes else self._began)
            self._change(*place, run.end)
        raise BeyondMendingError

    def _forget_changes(self) -> None:
        self._targets = [list(row) for row in self._prior.targets]
        self._outputs = [list(row) for row in self._prior.outputs]

    def _place(self) -> tuple[int, int] | None:
        """An early time and a state from which the earlier machine fits well."""
        for time in range(min(self._record.now - tuning.AFTERMATH + 1, tuning.RECENT)):
            self._record.probe.check_budget()
            state = max(range(self.size), key=lambda state: self._follow(time, state))
            if self._follow(time, state).end >= time + tuning.AFTERMATH:
                return time, state
        return None

    def _follow(self, time: int, state: int) -> _Run:
        moves, seen = self._record.moves, self._record.outputs
        targets, outputs, now = self._targets, self._outputs, len(moves)
        while time < now and (move := moves[time]) >= 0 and outputs[state][move] == seen[time + 1]:
            time, state = time + 1, targets[state][move]
        return _Run(time, state)

    def _change(self, began: int, state: int, misfit: int) -> None:
        """Of the transitions just before the misfit, change the one that then fits furthest."""
        moves, seen = self._record.moves, self._record.outputs
        if moves[misfit] < 0:
            raise BeyondMendingError
        first: dict[tuple[int, int], int] = {}  # when each transition was first taken
        taken = []
        for time in range(began, misfit + 1):
            taken.append((state, moves[time]))
            first.setdefault(taken[-1], time)
            state = self._targets[state][moves[time]]
        self._outputs[taken[-1][0]][moves[misfit]] = seen[first[taken[-1]] + 1]

        def reach(change: tuple[tuple[int, int], int]) -> tuple[int, bool]:
            (source, move), target = change
            if target == 0:
                self._record.probe.check_budget()
            usual, self._targets[source][move] = self._targets[source][move], target
            end = self._follow(first[source, move], source).end
            self._targets[source][move] = usual
            self._work += end - first[source, move]
            if self._work > tuning.MOST_WORK:
                raise BeyondMendingError
            return end, target == usual

        suspects = dict.fromkeys(reversed(taken[-tuning.LOOK_BACK :]))
        (source, move), target = max(product(suspects, range(self.size)), key=reach)
        self._targets[source][move] = target

    def _hypothesis(self, here: int, since: int | None) -> Hypothesis:
        states = [state for state, _ in routes(here, lambda s: enumerate(self._targets[s]))]
        numbers = {state: number for number, state in enumerate(states)}
        targets = [[numbers[target] for target in self._targets[state]] for state in states]
        return Hypothesis(targets, [self._outputs[state] for state in states], 0, None, since)
