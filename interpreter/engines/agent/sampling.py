"""Distinct, balanced, labelled states of a declared world, with near misses.

Fresh random runs give typical states. A rare label is spread from the runs that met it, by small
changes that keep it; a small change that flips it is a near miss. Where chance meets a label
nowhere, breadth-first search looks for it.
"""

import itertools
import random
import time
from collections import deque
from collections.abc import Callable, Collection, Hashable, Iterator, Sequence
from typing import Any, Literal, NamedTuple

from ...core.budget import Budget, Progress, Status, silent
from ...core.dynamics import Declared, State
from ...core.errors import RunError
from .planner import room_for

Stop = Literal["filled", "exhausted", "budget", "ambiguous"]

_LONGEST_WALK = 80
_FRESH_TRIES = 4
_DRIFT = 6  # small changes between one example of a rare label and the next
_NEAR_MISS_TRIES = 12
_PATIENCE = 100  # idle rounds, after which a search backs up chance
_FEW_STARTS = 1000
_FIRST_SEARCH = 5000


class Sample(NamedTuple):
    """After "ambiguous", the last two states look the same and have different labels."""

    states: list[State]
    labels: list[bool]
    stop: Stop


class _Run(NamedTuple):
    picks: tuple[Any, ...]  # how chance fell at the start
    moves: tuple[str, ...]
    state: State
    label: bool


class _StopError(Exception):
    def __init__(self, stop: Stop) -> None:
        self.stop = stop


def sample(
    world: Declared,
    count: int,
    label: Callable[[State], bool],
    view: Callable[[State], Hashable],
    *,
    rng: random.Random,
    budget: Budget,
    progress: Progress = silent,
    seen: Collection[Hashable] = (),
) -> Sample:
    """No two states have the same `view`, and none has a view that is among those `seen`."""
    runs = _Runs(world, label, rng, budget)
    sampler = _Sampler(runs, count, view, seen, rng)
    try:
        while sampler.room[True] or sampler.room[False]:
            sampler.advance()
            progress(Status(runs.work, "moves", len(sampler.taken), "examples", runs.left))
    except _StopError as stopped:
        stop = stopped.stop
    else:
        stop = "filled"
        rng.shuffle(sampler.taken)
    return Sample([run.state for run in sampler.taken], [run.label for run in sampler.taken], stop)


class _Runs:
    """Makes runs of the world, and keeps the budget."""

    def __init__(
        self, world: Declared, label: Callable[[State], bool], rng: random.Random, budget: Budget
    ) -> None:
        self.world, self._label, self._rng, self._budget = world, label, rng, budget
        self._began = time.monotonic()
        self._worked = dict.fromkeys(world.actions, 1)
        self.work = 0

    @property
    def left(self) -> float:
        seconds = (time.monotonic() - self._began) / self._budget.seconds
        return 1 - max(self.work / self._budget.moves, seconds)

    def labelled(self, picks: tuple[Any, ...], moves: tuple[str, ...], state: State) -> _Run:
        if self.left <= 0:
            raise _StopError("budget")
        self.work += 1
        try:
            return _Run(picks, moves, state, bool(self._label(state)))
        except RunError as failure:
            failure.moves = moves
            raise

    def start(self, like: Sequence[Any] = (), changed: int = -1) -> _Run:
        """A start that repeats the picks `like`, where it can, but for the one `changed`."""
        picks: list[Any] = []

        def choose(options: Sequence[Any]) -> Any:
            turn = len(picks)
            repeats = turn < len(like) and turn != changed and like[turn] in options
            picks.append(like[turn] if repeats else self._rng.choice(options))
            return picks[-1]

        state = self.world.initial(choose)
        return self.labelled(tuple(picks), (), state)

    def after(self, run: _Run, actions: Sequence[str]) -> _Run:
        state, moves = run.state, list(run.moves)
        for action in actions:
            try:
                moved, _ = self.world.transition(state, action, self._rng.choice)
            except RunError as failure:
                failure.moves = [*moves, action]
                raise
            if moved != state:
                state = moved
                moves.append(action)
        self.work += len(actions)
        return run if state is run.state else self.labelled(run.picks, tuple(moves), state)

    def onward(self, run: _Run) -> _Run:
        """A random move that changes the state, if any does.

        Actions that seldom work are tried sooner, or walks would stay close to the starts.
        """
        worked = self._worked
        for action in sorted(worked, key=lambda each: self._rng.random() * worked[each]):
            if (moved := self.after(run, [action])) is not run:
                worked[action] += 1
                return moved
        return run

    def fresh(self) -> list[_Run]:
        walk = [self.start()]
        for _ in range(self._rng.randrange(_LONGEST_WALK)):
            walk.append(self.onward(walk[-1]))
        return walk

    def nearby(self, run: _Run) -> _Run:
        """One move further, or the same moves after one pick has fallen otherwise."""
        if run.picks and self._rng.random() < 0.6:
            return self.after(self.start(run.picks, self._rng.randrange(len(run.picks))), run.moves)
        return self.onward(run)

    def breadth_first(self, starts: list[_Run]) -> Iterator[_Run]:
        waiting, known = deque(starts), {run.state for run in starts}
        room = room_for(starts[0].state, self._budget) // 2  # a run also holds its moves
        while waiting:
            yield (run := waiting.popleft())
            if len(known) > room:
                raise _StopError("budget")
            for action in self.world.actions:
                moves = (*run.moves, action)
                try:
                    outcomes = self.world.outcomes(run.state, action)
                except RunError as failure:
                    failure.moves = moves
                    raise
                for _, state, _ in outcomes:
                    if state not in known:
                        known.add(state)
                        waiting.append(self.labelled(run.picks, moves, state))


class _Sampler:
    def __init__(
        self,
        runs: _Runs,
        count: int,
        view: Callable[[State], Hashable],
        seen: Collection[Hashable],
        rng: random.Random,
    ) -> None:
        self._runs, self._view, self._seen, self._rng = runs, view, seen, rng
        self.room = {True: count // 2, False: count - count // 2}
        self.taken: list[_Run] = []
        self._by_view: dict[Hashable, _Run] = {}
        self._lines: dict[bool, list[_Run]] = {True: [], False: []}  # each from its own fresh run
        self._idle = {True: 0, False: 0}  # rounds since chance last brought that label
        self._search_size = _FIRST_SEARCH
        self._everything: Iterator[_Run] | None = None

    def advance(self) -> None:
        wanted = self.room[True] >= self.room[False]
        run = self._by_chance(wanted) or self._by_drift(wanted)
        if run and self._take(run):
            self._idle[wanted] = 0
        else:
            self._idle[wanted] += 1
            run = self._search(wanted) if self._idle[wanted] > _PATIENCE else None
            if not run or not self._take(run):
                return
        if self._rng.random() < 0.5:
            self._take_near_miss(run)

    def _take(self, run: _Run) -> bool:
        view = self._view(run.state)
        if (twin := self._by_view.get(view)) and twin.label != run.label:
            self.taken += [twin, run]
            raise _StopError("ambiguous")
        if twin or view in self._seen or not self.room[run.label]:
            return False
        self._by_view[view] = run
        self.room[run.label] -= 1
        self.taken.append(run)
        return True

    def _take_near_miss(self, run: _Run) -> None:
        for _ in range(_NEAR_MISS_TRIES if self.room[not run.label] else 0):
            near = self._runs.nearby(run)
            if near.label != run.label and self._take(near):
                return

    def _by_chance(self, wanted: bool) -> _Run | None:
        for _ in range(_FRESH_TRIES):
            if found := [run for run in self._runs.fresh() if run.label == wanted]:
                self._lines[wanted].append(self._rng.choice(found))
                return self._lines[wanted][-1]
        return None

    def _by_drift(self, wanted: bool) -> _Run | None:
        lines = self._lines[wanted]
        if not lines:
            return None
        line = self._rng.randrange(len(lines))
        for _ in range(_DRIFT):
            if (near := self._runs.nearby(lines[line])).label == wanted:
                lines[line] = near
        return lines[line]

    def _search(self, wanted: bool) -> _Run | None:
        for run in self._searched():
            if run.label == wanted and self._is_new(run):
                self._lines[wanted].append(run)
                return run
        self._search_size *= 2
        return None

    def _is_new(self, run: _Run) -> bool:
        view = self._view(run.state)
        twin = self._by_view.get(view)
        return view not in self._seen and (twin is None or twin.label != run.label)

    def _searched(self) -> Iterator[_Run]:
        """With few starts, one search of all that they lead to; else part of a random start's."""
        if self._everything is None:
            starts = list(itertools.islice(self._runs.world.starts(), _FEW_STARTS + 1))
            runs = [self._runs.labelled((), (), state) for state in dict.fromkeys(starts)]
            self._everything = self._all_from(runs) if len(starts) <= _FEW_STARTS else iter(())
        return itertools.chain(self._everything, self._part_of_one())

    def _all_from(self, starts: list[_Run]) -> Iterator[_Run]:
        yield from self._runs.breadth_first(starts)
        # The search passed over states of one label while it looked for the other.
        for run in self._runs.breadth_first(starts):
            self._take(run)
        if self.room[True] or self.room[False]:
            raise _StopError("exhausted")

    def _part_of_one(self) -> Iterator[_Run]:
        yield from itertools.islice(
            self._runs.breadth_first([self._runs.start()]), self._search_size
        )
