"""The best policy of a Markov decision process, with bounds on its value.

Values rise from below, and a state changes its action only for a strict gain, so the policy is
always worth at least those values. An upper bound is then guessed, and is proved by a sweep in
which nothing rises: optimistic value iteration (Hartmanns and Kaminski 2020).
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...core.boards import Bools, Ints
from ...core.budget import Allowance
from ...core.errors import InputError
from .process import GOAL, UNREACHED, Floats, Process

_FINE, _COARSE, _LARGE = 1e-8, 1e-6, 100_000  # relative precision, up to so many states and past
_ROUNDING = 1e-13  # a smaller change is taken for none
_HOPELESS = -1e9  # times the largest reward: a value that any way to finish will beat
_BLOCKS, _LEAST_BLOCK = 512, 256  # states; each block of a sweep uses the values of those before
_SURE_ROUNDS = 6  # knowing where the goal is sure only saves sweeps, so it may not cost more
_MOST_TO_INVERT = 1500  # states
_LOOK_EVERY = 64  # sweeps


class Iteration:
    """Maximises the chance of the goal, or the return. It may be cut short at any time."""

    def __init__(self, process: Process, for_goal: bool, discount: float) -> None:
        self._process, self._discount, self._for_goal = process, discount, for_goal
        size = len(process)
        self._precision = _FINE if size <= _LARGE else _COARSE
        self._rewards = process.rewards.reshape(size, -1) * (not for_goal)
        self._scale = float(np.abs(self._rewards).max())
        self._open = np.arange(size) != GOAL  # the states whose values are not yet known
        self._floor = np.zeros(size)
        self._giving_up = np.zeros(size, np.bool_)  # where the floor is no true bound
        self.policy: Ints = np.zeros(size, np.int64)
        self.sweeps = 0
        self.values = self._floor - (0 if for_goal else math.inf)
        self.values[GOAL] = self._floor[GOAL] = for_goal
        self.most = 1.0 if for_goal else math.inf

    @property
    def least(self) -> float:
        """What the policy is sure to be worth, over the starts."""
        unproved = (self._giving_up & (self.values == self._floor)).any()
        return -math.inf if unproved else self._over_starts(self.values)

    @property
    def error(self) -> float:
        slack = 100 * _ROUNDING * (abs(self.least) + self._scale)
        return max(self.most - self.least, 0.0) + slack

    def run(self, allowance: Allowance) -> None:
        self._allowance = allowance
        if self._discount < 1:
            self._floor[self._open] = min(self._rewards.min(), 0) / (1 - self._discount)
        elif self._for_goal:
            self._settle_sure_states()
        else:
            self._settle_endless_states()
        self.values = self._floor.copy()
        self._blocks = self._nearest_first()
        wanted = self._precision
        while True:
            while self._improve() > wanted:
                if self.sweeps % _LOOK_EVERY == 0:
                    self._look_at_policy()
            self._bound_from_above()
            if self.error <= 10 * self._precision * (abs(self.least) + self._scale) < math.inf:
                return
            wanted /= 16

    def _over_starts(self, values: Floats) -> float:
        return float(values[self._process.starts] @ self._process.start_chances)

    def _settle_sure_states(self) -> None:
        if found := self._process.surely(~self._open, _SURE_ROUNDS):
            sure, self.policy = found
            self._floor[sure], self._open = 1, ~sure

    @cached_property
    def _restful(self) -> Bools:
        """By state and action: whether one can go on from there for ever with no reward."""
        return self._process.lasting(self._process.rewards == 0).reshape(self._rewards.shape)

    def _settle_endless_states(self) -> None:
        """A return is a finite sum only where one can come to rest, with no more reward."""
        process = self._process
        restful = self._restful
        resting: Bools = np.logical_or.reduce(restful, axis=1)
        finite, nearing = process.surely(resting, len(process) + 1) or (resting, self.policy)
        if not finite[process.starts].all() or (self._rewards[~finite] > 0).any():
            raise _endless()
        self.policy = np.where(resting, restful.argmax(axis=1), nearing)
        if self._rewards.min() < 0:
            self._giving_up = finite & ~resting
        self._floor[self._giving_up] = _HOPELESS * self._scale
        self._floor[~finite] = -math.inf
        self._open &= finite

    def _nearest_first(self) -> list[range]:
        """Values flow back from where they are known, which is mostly among the last states met."""
        process, size = self._process, len(self._process)
        ends = np.asarray(self._floor > 0 if self._for_goal else self._restful.any(axis=1))
        distances = process.distances(ends, np.ones(self._rewards.size, np.bool_))
        if self._for_goal:
            self._open &= distances < UNREACHED
        known = distances[distances < UNREACHED].astype(float)
        half = len(known) // 2
        outwards = half and known[:half].mean() < known[half:].mean()
        width = max(size // _BLOCKS, _LEAST_BLOCK)
        blocks = (range(first, min(first + width, size)) for first in range(0, size, width))
        blocks = (block for block in blocks if self._open[block.start : block.stop].any())
        return list(blocks)[:: 1 if outwards else -1]

    def _sweep(self, values: Floats) -> Iterator[tuple[Ints, Floats, Ints]]:
        """Block by block: states, their values and best actions. Now and then it is reversed."""
        process, size = self._process, len(self._process)
        self.sweeps += 1
        for block in self._blocks[:: 1 if self.sweeps % 8 else -1]:
            first, last = block.start, block.stop
            states = self._open[first:last].nonzero()[0]
            worth = process.expected(values, first, last) * self._discount
            worth += self._rewards[first:last]
            best = worth.argmax(axis=1).take(states)
            yield states + first, worth.take(states * process.actions + best), best
        self._allowance.check()
        self._allowance.report(self.sweeps, "sweeps", size, "states")

    def _gain(self, old: Floats, new: Floats) -> Floats:
        gain: Floats = (new - old) / (np.abs(old) + (self._scale or 1e-300))
        return gain

    def _improve(self) -> float:
        """The largest relative gain of one sweep."""
        largest = 0.0
        for states, worth, best in self._sweep(self.values):
            gain = self._gain(self.values[states], worth)
            if (better := gain > _ROUNDING).any():
                states, largest = states[better], max(largest, gain.max())
                self.policy[states], self.values[states] = best[better], worth[better]
        return largest

    def _bound_from_above(self) -> None:
        upper = self.values.copy()
        upper[self._open] += self._precision * (np.abs(upper[self._open]) + self._scale)
        for _ in range(self.sweeps + 1):
            rise = 0.0
            for states, worth, _ in self._sweep(upper):
                rise = max(rise, self._gain(upper[states], worth).max())
                upper[states] = worth
            if rise <= _ROUNDING / 10:
                self.most = min(self.most, self._over_starts(upper))
                return

    def _look_at_policy(self) -> None:
        """A policy that gains without end shows as a cycle. A small one is valued exactly."""
        process, moved = self._process, self.values > self._floor
        small = moved.sum() <= _MOST_TO_INVERT
        if self._discount == 1 and (small or self.sweeps.bit_count() <= 2):
            followed: Bools = np.zeros(self._rewards.size, np.bool_)
            followed[process.moves_of(self.policy)] = True
            if (process.distances(~moved, followed) == UNREACHED).any():
                if self._for_goal:
                    return
                raise _endless()
        if small:
            self._evaluate(np.flatnonzero(moved))

    def _evaluate(self, states: Ints) -> None:
        """A step of policy iteration (Howard 1960), where sweeps creep."""
        process, count = self._process, len(states)
        moves = process.moves_of(self.policy)[states]
        outcomes = process.outcomes_of(moves)
        rows = np.repeat(np.arange(count), process.bounds[moves + 1] - process.bounds[moves])
        targets, chances = process.targets[outcomes], process.chances[outcomes] * self._discount
        inner, matrix = np.isin(targets, states), np.eye(count)
        cells = rows[inner], np.searchsorted(states, targets[inner])
        np.subtract.at(matrix, cells, chances[inner])
        outer = np.bincount(rows[~inner], (chances * self.values[targets])[~inner], count)
        exact = np.linalg.solve(matrix, self._rewards.ravel()[moves] + outer)
        self.values[states] = np.maximum(self.values[states], exact)


def _endless() -> InputError:
    return InputError(
        "rewards can go on for ever here, so the return has no limit; give a `discount` below 1"
    )
