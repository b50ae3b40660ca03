"""Runs of a declared world: random ones, ones close to a given run, and all in breadth."""

from __future__ import annotations

import random
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, TypeAlias

from ...core.budget import Allowance, BudgetSpentError
from ...core.dynamics import Declared, State
from ...core.errors import RunError
from ..planning.breadth_first import room_for

_LONGEST_WALK = 80
_LONGEST_REPLAY = 2 * _LONGEST_WALK  # or each example would cost more than the one before

_Trail: TypeAlias = "tuple[str, _Trail] | None"  # the last move, and those before it


@dataclass(slots=True, eq=False, repr=False)
class Run:
    """A state, and the way to it. Runs share the earlier parts of their trails."""

    picks: tuple[Any, ...]  # how chance fell at the start
    state: State
    trail: _Trail = None
    length: int = 0

    @property
    def moves(self) -> list[str]:
        trail, moves = self.trail, []
        while trail:
            action, trail = trail
            moves.append(action)
        return moves[::-1]

    def then(self, action: str, state: State) -> Run:
        return Run(self.picks, state, (action, self.trail), self.length + 1)


class Runs:
    def __init__(
        self,
        world: Declared,
        label: Callable[[State], bool],
        rng: random.Random,
        allowance: Allowance,
    ) -> None:
        self.world, self._label, self._rng, self._allowance = world, label, rng, allowance
        self._worked = dict.fromkeys(world.actions, 1)
        self.work = 0

    @property
    def left(self) -> float:
        return self._allowance.share_left(self.work)

    def label(self, run: Run) -> bool:
        """Raises BudgetSpentError at the end of the budget."""
        self._allowance.check(self.work)
        self.work += 1
        try:
            return self._label(run.state)
        except RunError as failure:
            failure.moves = run.moves
            raise

    def start(self, like: Sequence[Any] = (), changed: int = -1) -> Run:
        """A start that repeats the picks `like`, where it can, but for the one `changed`."""
        picks: list[Any] = []

        def choose(options: Sequence[Any]) -> Any:
            turn = len(picks)
            repeats = turn < len(like) and turn != changed and like[turn] in options
            picks.append(like[turn] if repeats else self._rng.choice(options))
            return picks[-1]

        state = self.world.initial(choose)
        return Run(tuple(picks), state)

    def walk(self) -> list[Run]:
        """Each stage of a random walk from a random start."""
        stages = [self.start()]
        for _ in range(self._rng.randrange(_LONGEST_WALK)):
            stages.append(self._onward(stages[-1]))
        return stages

    def nearby(self, run: Run) -> Run:
        """One move further, or the same moves after one pick has fallen otherwise."""
        if not run.picks or run.length > _LONGEST_REPLAY or self._rng.random() < 0.4:
            return self._onward(run)
        twin = self.start(run.picks, self._rng.randrange(len(run.picks)))
        for action in run.moves:
            twin = self._after(twin, action)
        return twin

    def breadth_first(self, starts: list[Run]) -> Iterator[Run]:
        waiting, known = deque(starts), {run.state for run in starts}
        room = room_for(starts[0].state, self._allowance.budget) // 2  # each has a trail too
        while waiting:
            yield (run := waiting.popleft())
            if len(known) > room:
                raise BudgetSpentError(
                    "states" if 2 * room >= self._allowance.budget.states else "memory"
                )
            for action in self.world.actions:
                try:
                    outcomes = self.world.outcomes(run.state, action)
                except RunError as failure:
                    failure.moves = [*run.moves, action]
                    raise
                for _, state, _ in outcomes:
                    if state not in known:
                        known.add(state)
                        waiting.append(run.then(action, state))

    def _onward(self, run: Run) -> Run:
        """A random move that changes the state, if any does.

        Actions that seldom work are tried sooner, or walks would stay close to the starts.
        """
        chance = self._rng.random
        for _, action in sorted([(chance() * times, each) for each, times in self._worked.items()]):
            if (moved := self._after(run, action)) is not run:
                self._worked[action] += 1
                return moved
        return run

    def _after(self, run: Run, action: str) -> Run:
        self.work += 1
        try:
            state, _ = self.world.transition(run.state, action, self._rng.choice)
        except RunError as failure:
            failure.moves = [*run.moves, action]
            raise
        return run if state == run.state else run.then(action, state)
