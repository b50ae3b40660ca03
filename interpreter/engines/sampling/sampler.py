"""Filling both halves of a sample: by chance, then by drift, then by search."""

import itertools
import random
from collections.abc import Callable, Collection, Hashable, Iterator
from typing import NamedTuple

from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, Status, silent
from ...core.dynamics import Declared, State
from ...core.stops import Limit, Stop
from .runs import Run, Runs

_WALKS = 3  # for one example, before a rare label is spread instead
_LOOKS_A_WALK = 12  # its stages are much alike, and a label may cost more than a move
_DRIFT = 6  # small changes between one example of a rare label and the next
_NEAR_MISS_TRIES = 12
_PATIENCE = 100  # idle rounds, after which a search backs up chance
_FEW_STARTS = 1000
_FIRST_SEARCH = 5000


class Sample(NamedTuple):
    """After "nondeterministic", the last two states look the same and have different labels."""

    states: list[State]
    labels: list[bool]
    stop: Stop
    limit: Limit | None


class _Example(NamedTuple):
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
    runs = Runs(world, label, rng, Allowance(budget))
    sampler = _Sampler(runs, count, view, seen, rng)
    taken = sampler.taken
    stop: Stop = "finished"
    limit = None
    try:
        while any(sampler.room.values()):
            sampler.advance()
            progress(Status(runs.work, "moves", len(taken), "examples", runs.left))
        rng.shuffle(taken)
    except BudgetSpentError as spent:
        stop, limit = "budget", spent.limit
    except _StopError as stopped:
        stop = stopped.stop
    return Sample([each.state for each in taken], [each.label for each in taken], stop, limit)


class _Sampler:
    def __init__(
        self,
        runs: Runs,
        count: int,
        view: Callable[[State], Hashable],
        seen: Collection[Hashable],
        rng: random.Random,
    ) -> None:
        self._runs, self._view, self._seen, self._rng = runs, view, seen, rng
        self.room = {True: count // 2, False: count - count // 2}
        self.taken: list[_Example] = []
        self._by_view: dict[Hashable, _Example] = {}
        self._lines: dict[bool, list[Run]] = {True: [], False: []}  # each from its own fresh run
        self._idle = {True: 0, False: 0}  # rounds since chance last brought that label
        self._search_size = _FIRST_SEARCH
        self._everything: Iterator[Run] | None = None

    def advance(self) -> None:
        wanted = self.room[True] >= self.room[False]
        run = self._by_chance(wanted) or self._by_drift(wanted)
        if run and self._take(run, wanted):
            self._idle[wanted] = 0
        else:
            self._idle[wanted] += 1
            run = self._by_search(wanted) if self._idle[wanted] > _PATIENCE else None
        if run and self._rng.random() < 0.5:
            self._take_near_miss(run, not wanted)

    def _take(self, run: Run, label: bool) -> bool:
        view, example = self._view(run.state), _Example(run.state, label)
        if (twin := self._by_view.get(view)) and twin.label != label:
            self.taken += [twin, example]
            raise _StopError("nondeterministic")
        if twin or view in self._seen or not self.room[label]:
            return False
        self._by_view[view] = example
        self.room[label] -= 1
        self.taken.append(example)
        return True

    def _take_near_miss(self, run: Run, wanted: bool) -> None:
        for _ in range(_NEAR_MISS_TRIES if self.room[wanted] else 0):
            near = self._runs.nearby(run)
            if self._runs.label(near) == wanted and self._take(near, wanted):
                return

    def _by_chance(self, wanted: bool) -> Run | None:
        for _ in range(_WALKS):
            stages = self._runs.walk()
            for run in self._rng.sample(stages, min(len(stages), _LOOKS_A_WALK)):
                if self._runs.label(run) == wanted:
                    self._lines[wanted].append(run)
                    return run
        return None

    def _by_drift(self, wanted: bool) -> Run | None:
        lines = self._lines[wanted]
        if not lines:
            return None
        line = self._rng.randrange(len(lines))
        for _ in range(_DRIFT):
            if self._runs.label(near := self._runs.nearby(lines[line])) == wanted:
                lines[line] = near
        return lines[line]

    def _by_search(self, wanted: bool) -> Run | None:
        """Takes the run that it finds."""
        for run in self._searched():
            if self._runs.label(run) == wanted and self._take(run, wanted):
                self._lines[wanted].append(run)
                return run
        self._search_size *= 2
        return None

    def _searched(self) -> Iterator[Run]:
        """With few starts, one search of all that they lead to; else part of a random start's."""
        if self._everything is None:
            starts = list(itertools.islice(self._runs.world.starts(), _FEW_STARTS + 1))
            runs = [Run((), state) for state in dict.fromkeys(starts)]
            self._everything = self._all_from(runs) if len(starts) <= _FEW_STARTS else iter(())
        return itertools.chain(self._everything, self._part_of_one())

    def _all_from(self, starts: list[Run]) -> Iterator[Run]:
        yield from self._runs.breadth_first(starts)
        # The search passed over states of one label while it looked for the other.
        for run in self._runs.breadth_first(starts):
            self._take(run, self._runs.label(run))
        if any(self.room.values()):
            raise _StopError("exhausted")

    def _part_of_one(self) -> Iterator[Run]:
        yield from itertools.islice(
            self._runs.breadth_first([self._runs.start()]), self._search_size
        )
