"""A world's reachable states, listed one by one, and the figures that they give."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable
from functools import cached_property, partial

import numpy as np
from numpy.typing import NDArray

from ..core.dynamics import State
from ..core.errors import RunError
from .effort import Clock, TooHardError
from .worlds import Moves, Run, World, can_fail, results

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

    def __init__(self, world: World, starts: Iterable[State], limit: int, clock: Clock) -> None:
        self._world = world
        self.numbers = {state: number for number, state in enumerate(dict.fromkeys(starts))}
        self._parents: list[tuple[int, int] | None] = [None] * len(self.numbers)
        self._targets: list[list[int]] = [[] for _ in world.actions]  # each move's, in order
        self._extra: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)  # by chance
        self._states = list(self.numbers)
        self._explore(limit, clock)

    def _explore(self, limit: int, clock: Clock) -> None:
        world, states, numbers = self._world, self._states, self.numbers
        checks, steps = inspections(world), self._steps()
        for number in range(len(states)):
            self._inspect(checks, number)
        for number, state in enumerate(states):
            if len(states) > limit:
                raise TooHardError(f"the world has more than {limit:,} states")
            if world.stochastic or number % 64 == 0:
                clock.check()
            for a, (step, targets) in enumerate(zip(steps, self._targets, strict=True)):
                try:
                    afters = step(state)
                except RunError as failure:
                    raise BrokenError(self._run_to(number, world.actions[a]), failure) from None
                for after in afters:
                    target = numbers.setdefault(after, len(states))
                    if target == len(states):
                        states.append(after)
                        self._parents.append((number, a))
                        if checks:
                            self._inspect(checks, target)
                    if len(targets) == number:
                        targets.append(target)
                    elif target != targets[number]:
                        self._extra[number].append((a, target))

    def _steps(self) -> list[Callable[[State], Iterable[State]]]:
        def every(action: str, state: State) -> list[State]:
            return [after for after, _ in results(self._world, state, action)]

        def only(step: Callable[[State], State]) -> Callable[[State], Iterable[State]]:
            return lambda state: (step(state),)

        if self._world.stochastic:
            return [partial(every, action) for action in self._world.actions]
        return [only(step) for step in self._world.transitions]

    def _inspect(self, checks: list[Callable[[State], object]], number: int) -> None:
        try:
            for check in checks:
                check(self._states[number])
        except RunError as failure:
            raise BrokenError(self._run_to(number), failure) from None

    def _run_to(self, number: int, *then: str) -> Run:
        moves: list[str] = []
        while parent := self._parents[number]:
            number, a = parent
            moves.append(self._world.actions[a])
        return Run(self._states[number], (*reversed(moves), *then))

    @property
    def deterministic(self) -> bool:
        return not self._extra

    def strongly_connected(self) -> bool:
        forward = [list(row) for row in zip(*self._targets, strict=True)]
        for number, arcs in self._extra.items():
            forward[number] += [target for _, target in arcs]
        backward: list[list[int]] = [[] for _ in forward]
        for number, targets in enumerate(forward):
            for target in targets:
                backward[target].append(number)
        return _reaches_all(forward) and _reaches_all(backward)

    def idle_actions(self) -> Moves:
        """Those that never change the state and never give a reward."""
        still = list(range(len(self._states)))
        return tuple(
            action
            for action, targets in zip(self._world.actions, self._targets, strict=True)
            if targets == still and not any(acts(self._world, s, action) for s in self._states)
        )

    def reduced(self, clock: Clock) -> "Reduced":
        """For a deterministic world."""
        codes: dict[Hashable, int] = {}
        readings = []
        for sensor in self._world.sensors:
            clock.check()
            shown = (self._world.read(state, sensor) for state in self._states)
            readings.append([codes.setdefault(reading, len(codes)) for reading in shown])
        keys = zip(*readings, strict=True) if readings else [()] * len(self._states)
        blocks = np.array(_coarsest(keys, self._targets, clock))
        _, chosen = np.unique(blocks, return_index=True)
        table = np.array(readings, np.min_scalar_type(len(codes))).reshape(-1, len(blocks))
        return Reduced(blocks[np.array(self._targets)[:, chosen]], table[:, chosen])


def acts(world: World, state: State, action: str) -> bool:
    return any(after != state or reward for after, reward in results(world, state, action))


def _reaches_all(arcs: list[list[int]]) -> bool:
    seen, level = {0}, {0}
    while level := {target for number in level for target in arcs[number]} - seen:
        seen |= level
    return len(seen) == len(arcs)


def _coarsest(keys: Iterable[Hashable], targets: list[list[int]], clock: Clock) -> list[int]:
    """Hopcroft's algorithm: a block number for each state, equal where no test tells two apart."""
    numbers: dict[Hashable, int] = {}
    block_of = [numbers.setdefault(key, len(numbers)) for key in keys]
    if len(numbers) == len(block_of):
        return block_of
    blocks = [set(members) for members in _inverse(block_of, len(numbers))]
    sources = [_inverse(column, len(block_of)) for column in targets]
    waiting = list(range(len(blocks)))
    while waiting and len(blocks) < len(block_of):
        clock.check()
        splitter = list(blocks[waiting.pop()])
        for into in sources:
            touched = defaultdict(set)
            for target in splitter:
                for state in into[target]:
                    touched[block_of[state]].add(state)
            for block, part in touched.items():
                if len(part) == len(blocks[block]):
                    continue
                blocks[block] -= part
                if len(part) > len(blocks[block]):  # the smaller half is renumbered, and waits
                    blocks[block], part = part, blocks[block]
                for state in part:
                    block_of[state] = len(blocks)
                waiting.append(len(blocks))
                blocks.append(part)
    return block_of


def _inverse(images: list[int], size: int) -> list[list[int]]:
    sources: list[list[int]] = [[] for _ in range(size)]
    for source, image in enumerate(images):
        sources[image].append(source)
    return sources


class Reduced:
    """The world with one state for each set that no test tells apart."""

    def __init__(self, targets: NDArray[np.intp], readings: NDArray[np.integer]) -> None:
        self._targets, self._readings = targets, readings
        self.states = targets.shape[1]

    @cached_property
    def permutation(self) -> bool:
        return bool((np.sort(self._targets) == np.arange(self.states)).all())

    def diversity(self, clock: Clock) -> int:
        """A test is its row of readings, one for each state."""
        limit = min(_MOST_TESTS, _MOST_TEST_ENTRIES // self.states)
        queue = list(dict.fromkeys(row.tobytes() for row in self._readings))
        known = set(queue)
        for test in queue:
            if len(queue) > limit or not clock.left:
                raise TooHardError(f"it is at least {len(queue):,}")
            for row in np.frombuffer(test, self._readings.dtype)[self._targets]:
                if (longer := row.tobytes()) not in known:
                    known.add(longer)
                    queue.append(longer)
        return len(queue)
