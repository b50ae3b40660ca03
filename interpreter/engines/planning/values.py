"""The best policy of a Markov decision process, with bounds on its value.

Values rise from below, and a state changes its action only for a strict gain, so the policy is
always worth at least those values. Where sweeps creep, the policy is valued outright, as in policy
iteration (Howard 1960). An upper bound is then guessed, and is proved by a sweep in which nothing
rises: optimistic value iteration (Hartmanns and Kaminski 2020).
"""

import math
from collections.abc import Iterator
from functools import cached_property

import numpy as np

from ...core.boards import Bools, Ints
from ...core.budget import Allowance
from ...core.errors import InputError
from .chains import Chain, totals
from .process import GOAL, UNREACHED, Floats, Process

_FINE, _COARSE, _LARGE = 1e-8, 1e-6, 100_000  # relative precision, up to so many states and past
_ROUNDING = 2e-14  # a smaller change is taken for none
_HOPELESS = -1e30  # times the largest reward: a value that any way to finish will beat
_BLOCKS, _LEAST_BLOCK = 512, 256  # states; each block of a sweep uses the values of those before
_SURE_ROUNDS = 6  # knowing where the goal is sure only saves sweeps, so it may not cost more
_FIRST_WAIT, _SHORT_WAIT = 24, 4  # sweeps before a shortcut is tried; and again, if it paid
_LEVEL = 1e-10  # values that differ by less than this share are mostly on one level
_BYTES_TO_EVALUATE = 250  # for each outcome of the policy
_BLOCK_WORK, _PYTHON_WORK = 5000, 40  # in entries that numpy handles: a block, an outcome by itself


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
        self.sweeps = self._work = 0
        self._doubt = 0.0  # how far the last evaluation may have fallen short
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
        self._settle()
        walk = 2 * _PYTHON_WORK * len(self._process.targets) / self._work_of_a_sweep
        wanted, due, patience = self._precision, max(_FIRST_WAIT, 2 * walk), 0.25
        while True:
            before = self.values.copy()
            if (gain := self._improve()) <= wanted:
                most = self._bound_from_above(settled=not gain)
                if most is not None and not self._wait_for_luck():
                    self.most = min(self.most, most)
                    return
                wanted /= 16
            if self.sweeps >= due:  # shortcuts come often while they gain more than sweeps would
                pace, before, self._work = self._progress(before), self.values.copy(), 0
                self._walk()
                self._evaluate(self.policy, 0)
                sweeps = self._work / self._work_of_a_sweep
                paid = self._progress(before) > pace * sweeps
                patience = 0.25 if paid else 2 * patience
                due = self.sweeps + (_SHORT_WAIT if paid else patience * sweeps)

    def _progress(self, before: Floats) -> float:
        return float((self.values[self._open] - before[self._open]).sum())

    def _spend(self, work: int) -> None:
        self._work += work
        self._allowance.check()

    def _settle(self) -> None:
        """Finds what the graph alone decides, a first policy, and an order for the sweeps."""
        process, best = self._process, self._rewards.max(axis=1)
        if self._discount < 1:
            self._floor[self._open] = min(self._rewards.min(), 0) / (1 - self._discount)
            ends = self._floor > 0 if self._for_goal else best == best[self._open].max()
            ends |= not self._for_goal and self._restful.any(axis=1)
        elif self._for_goal:
            self._settle_sure_states()
            ends = self._floor > 0
        else:
            self._settle_endless_states()
            ends = np.logical_or.reduce(self._restful, axis=1)
        distances = process.distances(ends)
        if self._for_goal:
            self._open &= distances < UNREACHED
        if self._for_goal or self._discount < 1:
            self.policy = np.where(self._open, process.nearing(distances), self.policy)
        self.values, self._blocks = self._floor.copy(), self._nearest_first(distances)
        self._work_of_a_sweep = len(process.targets) + _BLOCK_WORK * len(self._blocks)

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

    def _nearest_first(self, distances: Ints) -> list[range]:
        """Values flow back from where they are known, which is mostly among the last states met."""
        size = len(distances)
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

    @np.errstate(over="ignore")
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

    def _walk(self) -> None:
        """A sweep state by state, there and back, which carries a value down a whole corridor."""
        process, discount, floor = self._process, self._discount, self._scale or 1e-300
        values, policy, rewards = self.values.data, self.policy.data, self._rewards.ravel().data
        bounds, targets, chances = process.bounds.data, process.targets.data, process.chances.data
        count, states = process.actions, np.flatnonzero(self._open)
        for some in np.array_split(np.concatenate([states[::-1], states]), len(self._blocks) + 1):
            for state in some.tolist():
                for move in range(state * count, state * count + count):
                    worth = 0.0
                    for outcome in range(bounds[move], bounds[move + 1]):
                        worth += chances[outcome] * values[targets[outcome]]
                    worth = worth * discount + rewards[move]
                    if worth - values[state] > _ROUNDING * (abs(worth) + floor):
                        values[state], policy[state] = worth, move % count
            self._spend(_PYTHON_WORK * len(some) * len(targets) // len(process))

    def _bound_from_above(self, settled: bool) -> float | None:
        """Values that no sweep changes are all raised alike, and others each by its own size."""
        upper = self.values.copy()
        sizes = self._over_starts(upper) if settled else upper[self._open]
        upper[self._open] += self._precision * (np.abs(sizes) + self._scale)
        for _ in range(self.sweeps + 1):
            rise = 0.0
            for states, worth, _ in self._sweep(upper):
                rise = max(rise, self._gain(upper[states], worth).max())
                upper[states] = worth
            if rise <= 2 * _ROUNDING:
                lost = (
                    rise * np.abs(upper).max() / (1 - self._discount) if self._discount < 1 else 0
                )
                return self._over_starts(upper) + max(lost, self._doubt)
        return None

    def _wait_for_luck(self) -> bool:
        """Tries the moves that cost nothing, risk nothing, and may lead to a higher level.

        To toss until sixty heads come in a row gains too little in one step for floats to show.
        """
        if self._discount < 1:
            return False
        process, sizes = self._process, np.abs(self.values) / (self._scale or 1e-300)
        levels = np.sign(self.values) * np.floor(np.log1p(sizes) / _LEVEL + 1 / math.e)
        safe, rising = (np.zeros(self._rewards.shape, np.bool_) for _ in range(2))
        for block in self._blocks:
            own = slice(block.start, block.stop)
            low, high = process.extremes(levels, block.start, block.stop)
            safe[own] = (low >= levels[own, None]) & (self._rewards[own] == 0)
            rising[own] = safe[own] & (high > levels[own, None])
        ends = self._open & rising.any(axis=1)
        if not ends.any():
            return False
        distances = process.distances(ends, safe.ravel())
        nearing = np.where(ends, rising.argmax(axis=1), process.nearing(distances, safe.ravel()))
        trial = np.where(self._open & (distances < UNREACHED), nearing, self.policy)
        return bool((trial != self.policy).any()) and self._evaluate(trial, self._precision)

    def _evaluate(self, policy: Ints, least_gain: float) -> bool:
        """Takes the policy where it is worth more than the values, if there is memory to tell."""
        process, states = self._process, self._leaving(policy)
        needed = _BYTES_TO_EVALUATE * len(process.targets) // process.actions
        if process.memory + needed > self._allowance.budget.megabytes << 20:
            return False
        old = self.values[states]
        guess = np.where(old < -math.sqrt(-_HOPELESS) * self._scale, 0, old)
        found = totals(self._chain(policy, states), guess, self._spend)
        if found is None or not (self._gain(old, found[0]) > least_gain).any():
            return False
        worth, self._doubt = found
        better = states[worth > old]
        self.values[better], self.policy[better] = worth[worth > old], policy[better]
        if self._doubt and self._for_goal:  # the least values are now known no better than this
            self._scale = max(self._scale, self.values[states].max())
        return True

    def _leaving(self, policy: Ints) -> Ints:
        """The open states that the policy leaves for good. A cycle that has gained is endless."""
        if self._discount < 1:
            return np.flatnonzero(self._open)
        process, unmoved = self._process, self.values == self._floor
        self._spend(_PYTHON_WORK * len(process))
        followed = np.zeros(self._rewards.size, np.bool_)
        followed[process.moves_of(policy)] = True
        ends = ~self._open | (not self._for_goal and unmoved & self._restful.any(axis=1))
        trapped = process.distances(ends, followed) == UNREACHED
        cycles = policy is self.policy and not self._for_goal and trapped.any()
        if cycles and (process.distances(unmoved, followed) == UNREACHED).any():
            raise _endless()
        return np.flatnonzero(~ends & ~trapped)

    def _chain(self, policy: Ints, states: Ints) -> Chain:
        """The policy among those states. To step out of them gains the value that stands there."""
        process, count = self._process, len(states)
        moves = process.moves_of(policy)[states]
        outcomes = process.outcomes_of(moves)
        sources = np.repeat(np.arange(count), process.bounds[moves + 1] - process.bounds[moves])
        targets, chances = process.targets[outcomes], process.chances[outcomes] * self._discount
        numbers = np.full(len(process), -1)
        numbers[states] = np.arange(count)
        inner = numbers[targets] >= 0
        exits, ends = (
            np.bincount(sources[~inner], each, count)
            for each in (chances[~inner], chances[~inner] * self.values[targets[~inner]])
        )
        among = sources[inner], numbers[targets[inner]], chances[inner]
        return Chain(
            *among,
            np.asarray(exits + (1 - self._discount), float),
            self._rewards.ravel()[moves] + ends,
        )


def _endless() -> InputError:
    return InputError(
        "rewards can go on for ever here, so the return has no limit; give a `discount` below 1"
    )
