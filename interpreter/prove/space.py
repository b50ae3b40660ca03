"""A world's reachable states, listed one by one, and the figures that they give."""

from collections.abc import Callable, Hashable, Iterable, Iterator
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..core.budget import Allowance, TooHardError
from ..core.dynamics import State
from ..core.errors import RunError
from ..core.graphs import Search, coarsest_partition, strongly_connected
from .worlds import Moves, Run, World, can_fail, results

_STATES_BETWEEN_CHECKS = 64  # of the time, which costs as much as a small world's move
_MOST_TESTS = 100_000
_MOST_TEST_ENTRIES = 50_000_000


class BrokenError(Exception):
    """The world fails on this run."""

    def __init__(self, run: Run, failure: RunError) -> None:
        super().__init__(run, failure)
        self.run, self.failure = run, failure


def inspections(world: World) -> list[Callable[[State], object]]:
    """The sensors that could fail, and the goal if it could."""
    nodes = world.ir.sensors.items()
    readers = [partial(_read, world, sensor) for sensor, node in nodes if can_fail(node)]
    goal = world.goal if world.ir.goal and can_fail(world.ir.goal) else None
    return [*readers, *([goal] if goal else [])]


def _read(world: World, sensor: str, state: State) -> Hashable:
    return world.read(state, sensor)


class Space:
    """Breadth first from all the starts at once, so that a failure is met by a shortest run."""

    def __init__(
        self, world: World, starts: Iterable[State], limit: int, allowance: Allowance
    ) -> None:
        self._world, self._allowance, self._by_chance = world, allowance, world.stochastic
        self._steps = list(zip(world.actions, world.transitions, strict=True))
        self._search = search = Search(starts, self._exits)
        self.numbers, self._states = search.numbers, search.nodes
        checks, most = inspections(world), max(limit, len(search.nodes) - 1)
        for number, state in enumerate(search):
            try:
                for check in checks:
                    check(state)
            except RunError as failure:
                raise BrokenError(Run(*search.path(number)), failure) from None
            if number >= most:
                raise TooHardError(f"the world has more than {limit:,} states", "states")
            if number % _STATES_BETWEEN_CHECKS == 0:
                self._tick()
        self.deterministic = all(len(row) == len(world.actions) for row in search.rows)

    def _tick(self) -> None:
        self._allowance.check()
        moves = len(self._search.rows) * len(self._steps)
        self._allowance.report(moves, "transitions", len(self._states), "states")

    def _exits(self, state: State) -> Iterator[tuple[str, State]]:
        world, done = self._world, len(self._search.rows)
        if done % _STATES_BETWEEN_CHECKS == 0 or self._by_chance:
            self._tick()
        try:
            for action, step in self._steps:
                if self._by_chance:
                    afters = {after: None for after, _ in results(world, state, action)}
                    yield from ((action, after) for after in afters)
                else:
                    yield action, step(state)
        except RunError as failure:
            start, moves = self._search.path(done)
            raise BrokenError(Run(start, (*moves, action)), failure) from None

    def strongly_connected(self) -> bool:
        return strongly_connected(self._search.rows)

    def idle_actions(self, allowance: Allowance) -> Moves:
        """Those that never change the state and never give a reward."""
        return tuple(action for action in self._world.actions if self._is_idle(action, allowance))

    def _is_idle(self, action: str, allowance: Allowance) -> bool:
        a, rows = self._world.actions.index(action), self._search.rows
        if self.deterministic and any(row[a] != number for number, row in enumerate(rows)):
            return False
        for state in self._states:
            allowance.check()
            if acts(self._world, state, action):
                return False
        return True

    def reduced(self, allowance: Allowance) -> "Reduced":
        """For a deterministic world."""
        codes: dict[Hashable, int] = {}
        readings = []
        for sensor in self._world.sensors:
            allowance.check()
            shown = (self._world.read(state, sensor) for state in self._states)
            readings.append([codes.setdefault(reading, len(codes)) for reading in shown])
        keys = zip(*readings, strict=True) if readings else [()] * len(self._states)
        columns = list(zip(*self._search.rows, strict=True))
        blocks = np.array(coarsest_partition(keys, columns, allowance.check))
        _, chosen = np.unique(blocks, return_index=True)
        table = np.array(readings, np.min_scalar_type(len(codes))).reshape(-1, len(blocks))
        return Reduced(blocks[np.array(columns)[:, chosen]], table[:, chosen])


def acts(world: World, state: State, action: str) -> bool:
    return any(after != state or reward for after, reward in results(world, state, action))


class Reduced:
    """The world with one state for each set that no test tells apart."""

    def __init__(self, targets: NDArray[np.intp], readings: NDArray[np.integer]) -> None:
        self._targets, self._readings = targets, readings
        self.states = targets.shape[1]

    @cached_property
    def permutation(self) -> bool:
        return bool((np.sort(self._targets) == np.arange(self.states)).all())

    def diversity(self, allowance: Allowance) -> int:
        """A test is its row of readings, one for each state."""
        limit = min(_MOST_TESTS, _MOST_TEST_ENTRIES // self.states)

        def longer(test: bytes) -> Iterable[tuple[int, bytes]]:
            if (count := len(tests.nodes)) > limit or not allowance.seconds_left:
                raise TooHardError(
                    f"it is at least {count:,}", "states" if count > limit else "time"
                )
            rows = np.frombuffer(test, self._readings.dtype)[self._targets]
            return enumerate(map(np.ndarray.tobytes, rows))

        tests: Search[bytes, int] = Search((row.tobytes() for row in self._readings), longer)
        return sum(1 for _ in tests)
