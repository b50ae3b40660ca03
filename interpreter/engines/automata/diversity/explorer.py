"""Making the moves, and taking only the readings that tell something."""

import random

import numpy as np

from ..probe import Probe
from . import tuning
from .confirmation import Confirmation
from .cycles import longest_cycle
from .hypothesis import Ints, Word
from .merging import Merger
from .planner import Planner
from .propagation import UNREAD


class Explorer:
    def __init__(self, probe: Probe, merger: Merger, rng: random.Random) -> None:
        self._probe, self._merger, self._rng = probe, merger, rng
        self.check = Confirmation(merger, probe.trace)
        # By node, and last for OPEN: how many unconfirmed edges its thread's value rests on.
        self._doubt = np.zeros(1)
        self._rate = 1.0  # what plain experiments have lately told per move
        self.brief()

    def brief(self) -> None:
        """Take in the questions that a review has left open."""
        self.check.refresh()
        self._planner = Planner(self._merger, self.check, self._rng)
        self._may_sweep = not self.check.final and self._merger.graph.modes == 1
        size = len(self._merger.graph)
        doubt, self._doubt = self._doubt[:-1][:size], np.zeros(size + 1)
        self._doubt[: len(doubt)] = doubt

    @property
    def satisfied(self) -> bool:
        """Whether every edge is confirmed and every current value is known."""
        return self.check.final and not self.check.need.any() and self.placed

    @property
    def placed(self) -> bool:
        """Whether every current value is known."""
        return UNREAD not in self._values()[self._merger.graph.in_mode(self._merger.threads.mode)]

    def experiment(self) -> None:
        self._look(1)
        if word := self._sweep():
            self._run(word, tuning.DULL)
            return
        word, rate = self._planner.plan(self._values(), self._doubt)
        self._rate += (rate - self._rate) * min(1, len(word) / tuning.MEMORY)
        self._run(word, tuning.DULL)
        if not word or self._rng.random() < max(tuning.RAMBLE, self._merger.still.mean()):
            self._run(self._ramble(), 1)

    def _sweep(self) -> Word:
        """Once after each review: go round a long cycle, if that beats plain experiments."""
        cycle = longest_cycle(self._merger.graph) if self._may_sweep else None
        self._may_sweep = False
        if cycle is None:
            return ()
        word, rate = self._planner.sweep(*cycle, self._values())
        return word if rate > self._rate else ()

    def _values(self) -> Ints:
        threads = self._merger.threads
        values = threads.value_of(threads.present())
        if self._merger.graph.modes > 1:
            values[~self._merger.graph.in_mode(threads.mode)] = UNREAD
        return values

    def _ramble(self) -> Word:
        rng, actions = self._rng, range(self._merger.graph.actions)
        # A random walk is slow to reach the places where sensors that never changed would do so.
        still = self._merger.still.any()
        if (self.check.final or still) and rng.random() < tuning.RUNS:
            longest = 2 + 2 * max(int(self._merger.access.depth.max()), self._merger.graph.sensors)
            return (rng.choice(actions),) * rng.randint(2, longest)
        return tuple(rng.choices(actions, k=rng.randint(1, tuning.RAMBLE_MOVES)))

    def _run(self, word: Word, doubt_at_end: float) -> None:
        edges, threads = self._merger.graph.edges, self._merger.threads
        for done, action in enumerate(word, 1):
            if threads.contradicted:
                return
            worth = self.check.worth(self._values(), action)
            self._probe.act(action)
            self._doubt[:-1] = self._doubt[edges[:, action]] + worth
            threads.catch_up()
            self._look(doubt_at_end if done == len(word) else 1)

    def _look(self, least_doubt: float) -> None:
        """Read each sensor that is not foretold, or is foretold with this much doubt."""
        threads, trace = self._merger.threads, self._probe.trace
        first = threads.mode * len(trace.sensors)
        for sensor, node in enumerate(range(first, first + len(trace.sensors))):
            if sensor in trace.readings[-1]:
                continue
            doubt, foretold = self._doubt.item(node), threads.foretells(node)
            if foretold and doubt < least_doubt:
                continue
            self._probe.sense(sensor)
            threads.sensed()
            if doubt:
                roots, doubts = threads.present(), self._doubt[:-1]
                np.maximum(doubts - doubt * (roots == roots[node]), 0, out=doubts)
            if not threads.contradicted:
                self.check.credit(node, foretold)
