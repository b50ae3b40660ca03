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

_BATCH = 1 << 15  # moves
_BYTES_PER_OUTCOME, _BYTES_PER_MOVE = 26, 32  # at the peak of solving


class Results(NamedTuple):
    """Of every action in each of some states. A move is `state * actions + action`."""

    moves: Ints  # in any order
    chances: Floats
    states: Sequence[State]
    rewards: Floats


Expand = Callable[[Sequence[State]], Results]


def by_outcomes(outcomes: Callable[[State, str], list[Outcome]], actions: Sequence[str]) -> Expand:
    def expand(states: Sequence[State]) -> Results:
        found = list(itertools.starmap(outcomes, itertools.product(states, actions)))
        chances, following, rewards = zip(*itertools.chain(*found), strict=True)
        moves = np.repeat(np.arange(len(found)), list(map(len, found)))
        return Results(moves, np.array(chances, float), following, np.array(rewards, float))

    return expand


class Process:
    """Every state within reach, numbered breadth first. The outcomes of a move lie together."""

    def __init__(self, actions: int, goal: Batched | None, allowance: Allowance) -> None:
        self.actions, self._goal, self._allowance = actions, goal, allowance
        self.numbers: dict[State, int] = {}
        self.states: list[State] = [None]

    def explore(self, starts: Mapping[State, float], expand: Expand) -> None:
        self.starts, self.start_chances = self._numbered([*starts]), np.array([*starts.values()])
        counts, paid = array("i", [1] * self.actions), array("d", [0] * self.actions)
        targets, odds = array("i", [GOAL] * self.actions), array("d", [1] * self.actions)
        done = 1
        while batch := self.states[done : done + max(_BATCH // self.actions, 1)]:
            moves, chances, following, rewards = expand(batch)
            order = np.argsort(moves, kind="stable")
            counts.frombytes(np.bincount(moves).astype(np.int32).tobytes())
            paid.frombytes(np.bincount(moves, chances * rewards).tobytes())
            targets.frombytes(self._numbered(following)[order].tobytes())
            odds.frombytes(chances[order].tobytes())
            done += len(batch)
            memory = len(targets) * _BYTES_PER_OUTCOME + len(paid) * _BYTES_PER_MOVE
            memory += len(self.numbers) * bytes_to_hold(batch[-1])
            self._allowance.check(states=len(self.numbers), memory=memory)
            self._allowance.report(done * self.actions, "steps", len(self.numbers), "states")
        self.targets, self.chances, self.rewards = map(np.asarray, (targets, odds, paid))
        self.bounds = np.concatenate([[0], np.cumsum(counts)])  # of each move's outcomes

    def _numbered(self, states: Sequence[State]) -> NDArray[np.int32]:
        numbers = self.numbers
        found = np.fromiter(map(numbers.get, states, itertools.repeat(-1)), np.int32, len(states))
        unknown = list(itertools.compress(states, (found < 0).tolist()))
        fresh = list(dict.fromkeys(unknown))
        goals = self._goal(fresh) if self._goal and fresh else [False] * len(fresh)
        for state, at_goal in zip(fresh, goals, strict=True):
            numbers[state] = GOAL if at_goal else len(self.states)
            if not at_goal:
                self.states.append(state)
        found[found < 0] = list(map(numbers.__getitem__, unknown))
        return found

    def __len__(self) -> int:
        return len(self.states)

    def outcomes_of(self, moves: Ints) -> Ints:
        return _spans(self.bounds, moves)

    def moves_of(self, policy: Ints) -> Ints:
        return np.arange(len(self)) * self.actions + policy

    def expected(self, values: NDArray[Any], first: int, last: int) -> Floats:
        """The mean value after each action, with a row for each of those states."""
        bounds = self.bounds[first * self.actions : last * self.actions + 1]
        span = slice(bounds[0], bounds[-1])
        terms = values.take(self.targets[span]) * self.chances[span]
        return np.add.reduceat(terms, bounds[:-1] - bounds[0]).reshape(-1, self.actions)

    def visited(self, policy: Ints) -> Ints:
        """The states that the policy can lead to."""
        seen, moves, fresh = np.zeros(len(self), np.bool_), self.moves_of(policy), self.starts
        while len(fresh := np.unique(fresh[~seen[fresh]])):
            seen[fresh] = True
            fresh = self.targets[self.outcomes_of(moves[fresh])]
        return np.flatnonzero(seen)

    # The graph, backwards. `usable` has an entry for each move.

    @cached_property
    def _backwards(self) -> tuple[Ints, NDArray[np.int32]]:
        keys = self.targets.astype(np.int64)
        keys <<= 32
        keys |= np.repeat(np.arange(len(self.rewards), dtype=np.int32), np.diff(self.bounds))
        keys.sort()
        return np.searchsorted(keys, np.arange(len(self) + 1) << 32), keys.astype(np.int32)

    def _moves_into(self, states: Ints) -> NDArray[np.int32]:
        self._allowance.check()
        bounds, moves = self._backwards
        return moves[_spans(bounds, states)]

    def distances(self, ends: Bools, usable: Bools) -> NDArray[np.int32]:
        """The fewest moves to one of the ends, with the best of luck."""
        distances = np.full(len(self), UNREACHED, np.int32)
        level, distance = np.flatnonzero(ends), 0
        while len(level):
            distances[level], distance = distance, distance + 1
            moves = self._moves_into(level)
            sources = moves[usable[moves]] // self.actions
            level = np.unique(sources[distances[sources] == UNREACHED]).astype(np.int64)
        return distances

    def lasting(self, usable: Bools) -> Bools:
        """Those of the moves after which one can keep to such moves for ever."""
        usable = usable.copy()
        by_state = usable.reshape(-1, self.actions)
        stuck = np.flatnonzero(~by_state.any(axis=1))
        while len(stuck):
            moves = self._moves_into(stuck)
            moves = moves[usable[moves]]
            usable[moves] = False
            sources = np.unique(moves // self.actions).astype(np.int64)
            stuck = sources[~by_state[sources].any(axis=1)]
        return usable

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
                return sure, self._nearing(distances, usable)
            usable = self.lasting(kept | at_end)
        return None

    def _nearing(self, distances: NDArray[np.int32], usable: Bools) -> Ints:
        """Of the moves that may come nearer, the one that does so most on average."""
        policy = np.zeros(len(self), np.int64)
        for first in range(0, len(self), _BATCH):
            last = min(first + _BATCH, len(self))
            moves = slice(first * self.actions, last * self.actions)
            bounds = self.bounds[moves.start : moves.stop + 1]
            ahead = distances[self.targets[bounds[0] : bounds[-1]]]
            nearest = np.minimum.reduceat(ahead, bounds[:-1] - bounds[0])
            fit = usable[moves] & (nearest < distances[first:last].repeat(self.actions))
            mean = self.expected(distances, first, last)
            policy[first:last] = np.where(fit.reshape(mean.shape), mean, np.inf).argmin(axis=1)
        return policy


def _spans(bounds: Ints, chosen: Ints) -> Ints:
    """Every index from `bounds[i]` up to `bounds[i + 1]`, for each chosen `i`."""
    firsts = bounds[chosen]
    counts = bounds[chosen + 1] - firsts
    spans: Ints = np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(counts.sum())
    return spans
