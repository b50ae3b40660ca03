"""A Markov decision process as arrays, and what its graph alone decides."""

import itertools
from array import array
from collections.abc import Callable, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Bools, Ints
from ...core.budget import Allowance
from ...core.dynamics import Outcome, State
from .breadth_first import Batched, bytes_to_hold

Floats = NDArray[np.float64]

GOAL = 0  # the number that all goal states share; no move leaves it
UNREACHED = np.iinfo(np.int32).max

_LEAST_BATCH, _BATCH = 400, 1 << 15  # moves; fewer are quicker one by one
_FEW = 24  # states
_BYTES_PER_OUTCOME, _BYTES_PER_MOVE = 26, 32  # at the peak of solving


class Results(NamedTuple):
    """Of every action in each of some states. A move is `state * actions + action`."""

    moves: Ints  # in any order
    chances: Floats
    states: Sequence[State]
    rewards: Floats


Outcomes = Callable[[State, str], Sequence[Outcome]]
Together = Callable[[Sequence[State]], Results | None]  # None if these are better taken one by one


class Process:
    """Every state within reach, numbered breadth first. The outcomes of a move lie together."""

    def __init__(self, names: Sequence[str], goal: Batched | None, allowance: Allowance) -> None:
        self._names, self.actions, self._goal, self._allowance = names, len(names), goal, allowance
        self.numbers: dict[State, int] = {}
        self.states: list[State] = [None]
        self.memory = 0  # bytes, roughly

    def explore(
        self, starts: Mapping[State, float], outcomes: Outcomes, together: Together | None = None
    ) -> None:
        self.starts = np.array(self._numbered([*starts]))
        self.start_chances = np.array([*starts.values()])
        counts, paid = array("i", [1] * self.actions), array("d", [0] * self.actions)
        targets, odds = array("i", [GOAL] * self.actions), array("d", [1] * self.actions)
        done = checked = 1
        while batch := self.states[done : done + max(_BATCH // self.actions, 1)]:
            if (
                together
                and len(batch) * self.actions >= _LEAST_BATCH
                and (found := together(batch))
            ):
                moves, chances, following, rewards = found
                order = np.argsort(moves, kind="stable")
                counts.frombytes(np.bincount(moves).astype(np.int32).tobytes())
                paid.frombytes(np.bincount(moves, chances * rewards).tobytes())
                targets.frombytes(np.asarray(self._numbered(following))[order].tobytes())
                odds.frombytes(chances[order].tobytes())
            else:
                batch = batch[:_LEAST_BATCH]
                listed = [*itertools.starmap(outcomes, itertools.product(batch, self._names))]
                counts.extend(map(len, listed))
                paid.extend([sum([chance * pay for chance, _, pay in each]) for each in listed])
                targets.extend(self._numbered([to for each in listed for _, to, _ in each]))
                odds.extend([chance for each in listed for chance, _, _ in each])
            done += len(batch)
            self._allowance.check(states=len(self.numbers))
            if done >= checked + _FEW:
                checked, self.memory = done, len(self.numbers) * bytes_to_hold(batch[-1])
                self.memory += len(targets) * _BYTES_PER_OUTCOME + len(paid) * _BYTES_PER_MOVE
                self._allowance.check(memory=self.memory)
                self._allowance.report(done * self.actions, "steps", len(self.numbers), "states")
        self.targets, self.chances, self.rewards = map(np.asarray, (targets, odds, paid))
        self.bounds = np.concatenate([[0], np.cumsum(counts)])  # of each move's outcomes

    def _numbered(self, states: Sequence[State]) -> "array[int]":
        numbers = self.numbers
        if fresh := [*dict.fromkeys(itertools.filterfalse(numbers.__contains__, states))]:
            goals = self._goal(fresh) if self._goal else [False] * len(fresh)
            for state, at_goal in zip(fresh, goals, strict=True):
                numbers[state] = GOAL if at_goal else len(self.states)
                if not at_goal:
                    self.states.append(state)
        return array("i", map(numbers.__getitem__, states))

    def __len__(self) -> int:
        return len(self.states)

    def outcomes_of(self, moves: Ints) -> Ints:
        return spans(self.bounds, moves)

    def moves_of(self, policy: Ints) -> Ints:
        return np.arange(len(self)) * self.actions + policy

    def expected(self, values: NDArray[Any], first: int, last: int) -> Floats:
        """The mean value after each action, with a row for each of those states."""
        bounds = self.bounds[first * self.actions : last * self.actions + 1]
        span = slice(bounds[0], bounds[-1])
        terms = values.take(self.targets[span]) * self.chances[span]
        return np.add.reduceat(terms, bounds[:-1] - bounds[0]).reshape(-1, self.actions)

    def extremes(self, values: NDArray[Any], first: int, last: int) -> list[NDArray[Any]]:
        """The least value and the greatest after each action, in rows like those of `expected`."""
        bounds = self.bounds[first * self.actions : last * self.actions + 1]
        ahead, starts = values.take(self.targets[bounds[0] : bounds[-1]]), bounds[:-1] - bounds[0]
        return [
            f.reduceat(ahead, starts).reshape(-1, self.actions) for f in (np.minimum, np.maximum)
        ]

    def visited(self, policy: Ints) -> list[int]:
        """The states that the policy can lead to."""
        moves, bounds, targets = self.moves_of(policy).data, self.bounds.data, self.targets.data
        seen = set(waiting := self.starts.tolist())
        while waiting:
            move = moves[waiting.pop()]
            waiting += (fresh := {*targets[bounds[move] : bounds[move + 1]]} - seen)
            seen |= fresh
        return sorted(seen)

    # The graph, backwards. `usable` has an entry for each move.

    @cached_property
    def _backwards(self) -> tuple[Ints, NDArray[np.int32]]:
        keys = self.targets.astype(np.int64)
        keys <<= 32
        keys |= np.repeat(np.arange(len(self.rewards), dtype=np.int32), np.diff(self.bounds))
        keys.sort()
        return np.searchsorted(keys, np.arange(len(self) + 1) << 32), keys.astype(np.int32)

    def _retreat(self, ends: Bools, usable: Bools, needed: Ints) -> tuple[Ints, Bools]:
        """A move falls when it may lead to a state that has, and a state with so many of its moves.

        The ends fall first. This gives the round in which each state falls, and the moves left.
        """
        (bounds, into), usable, needed = self._backwards, usable.copy(), needed * ~ends
        rounds = np.where(ends, 0, UNREACHED)
        level, count = np.flatnonzero(ends), 0
        while len(level):
            self._allowance.check()
            if len(level) < _FEW:
                level, count = self._retreat_singly(
                    level, count, bounds, into, usable, needed, rounds
                )
                continue
            moves = into[spans(bounds, level)]
            moves = np.sort(moves[usable[moves]])
            moves = moves[np.diff(moves, prepend=-1) > 0]
            usable[moves] = False
            sources, fallen = np.unique(moves // self.actions, return_counts=True)
            needed[sources] -= fallen
            level = sources[(needed[sources] <= 0) & (rounds[sources] == UNREACHED)]
            rounds[level] = count = count + 1
        return rounds, usable

    def _retreat_singly(self, first: Ints, count: int, *arrays: Any) -> tuple[Ints, int]:
        """The same while the rounds are small, as in a corridor, where numpy is the slower."""
        bounds, into, usable, needed, rounds = (a.data for a in arrays)
        level = first.tolist()
        while 0 < len(level) < _FEW:
            fallen, level, count = level, [], count + 1
            for state in fallen:
                for move in into[bounds[state] : bounds[state + 1]]:
                    if usable[move]:
                        usable[move] = False
                        needed[source := move // self.actions] -= 1
                        if needed[source] == 0:
                            rounds[source] = count
                            level.append(source)
        return np.array(level, np.int64), count

    def distances(self, ends: Bools, usable: Bools | None = None) -> Ints:
        """The fewest moves to one of the ends, with the best of luck."""
        usable = np.ones(len(self.rewards), np.bool_) if usable is None else usable
        return self._retreat(ends, usable, np.ones(len(self), np.int64))[0]

    def lasting(self, usable: Bools) -> Bools:
        """Those of the moves after which one can keep to such moves for ever."""
        options = usable.reshape(-1, self.actions).sum(axis=1)
        return self._retreat(options == 0, usable, options)[1]

    def surely(self, ends: Bools, rounds: int) -> tuple[Bools, Ints] | None:
        """Where a policy comes to one of the ends with chance 1, and that policy.

        This is Prob1E (de Alfaro 1997). None if it takes more rounds than those.
        """
        at_end, usable = ends.repeat(self.actions), np.ones(len(self.rewards), np.bool_)
        for _ in range(rounds):
            distances = self.distances(ends, usable)
            sure = distances < UNREACHED
            kept = usable & sure.repeat(self.actions)
            if (kept == usable).all():
                return sure, self.nearing(distances, usable)
            usable = self.lasting(kept | at_end)
        return None

    def nearing(self, distances: Ints, usable: Bools | None = None) -> Ints:
        """Of the moves that may come nearer, the one that does so most on average."""
        policy = np.zeros(len(self), np.int64)
        for first in range(0, len(self), _BATCH):
            last = min(first + _BATCH, len(self))
            fit = self.extremes(distances, first, last)[0] < distances[first:last, None]
            fit &= usable is None or usable.reshape(-1, self.actions)[first:last]
            mean = self.expected(distances, first, last)
            policy[first:last] = np.where(fit, mean, np.inf).argmin(axis=1)
        return policy


def spans(bounds: Ints, chosen: Ints) -> Ints:
    """Every index from `bounds[i]` up to `bounds[i + 1]`, for each chosen `i`."""
    firsts = bounds[chosen]
    counts = bounds[chosen + 1] - firsts
    every: Ints = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    return every
