"""Making the moves, and taking only the readings that tell something."""

import random

import numpy as np

from . import tuning
from .confirmation import Confirmation
from .cycles import longest_cycle
from .hypothesis import Ints, Word
from .merging import Merger
from .planner import Planner
from .prober import Prober
from .propagation import UNREAD


class Explorer:
    def __init__(self, probe: Prober, merger: Merger, rng: random.Random) -> None:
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
        self._may_sweep = not self.check.final and self._merger.graph.control.states == 1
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
        return self._stands_known and self._start_known

    @property
    def stranded(self) -> bool:
        """Whether it is time for a reset."""
        lacks_start = self.check.final and self._stands_known and not self._start_known
        return lacks_start or self._planner.stranded()

    @property
    def _stands_known(self) -> bool:
        return (
            UNREAD not in self._values()[self._merger.graph.exists[:, self._merger.threads.state]]
        )

    @property
    def _start_known(self) -> bool:
        graph, threads = self._merger.graph, self._merger.threads
        if not graph.control.same_start:
            return True
        return UNREAD not in threads.start_values()[graph.exists[:, 0]][graph.control.inputs :]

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
        if inputs := self._merger.graph.control.inputs:
            values[:inputs] = len(self._probe.trace.values)  # as good as known
        return values

    def _ramble(self) -> Word:
        rng, actions = self._rng, range(self._merger.graph.control.actions)
        # A random walk is slow to reach the places where sensors that never changed would do so.
        still = self._merger.still.any()
        if (self.check.final or still) and rng.random() < tuning.RUNS:
            longest = 2 + 2 * max(int(self._merger.access.depth.max()), self._merger.graph.sensors)
            return (rng.choice(actions),) * rng.randint(2, longest)
        return tuple(rng.choices(actions, k=rng.randint(1, tuning.RAMBLE_MOVES)))

    def _run(self, word: Word, doubt_at_end: float) -> None:
        graph, threads = self._merger.graph, self._merger.threads
        for done, action in enumerate(word, 1):
            if threads.contradicted:
                return
            move = threads.state * graph.control.actions + action
            worth = self.check.worth(self._values(), move)
            self._probe.act(action)
            self._doubt[:-1] = self._doubt.take(graph.edges[:, move]) + worth
            threads.catch_up()
            self._look(doubt_at_end if done == len(word) else 1)

    def _look(self, least_doubt: float) -> None:
        """Read each sensor that is not foretold, or is foretold with this much doubt."""
        graph, threads = self._merger.graph, self._merger.threads
        for node in range(graph.control.inputs, graph.sensors):
            if node in self._probe.trace.readings[-1]:
                continue
            doubt, foretold = self._doubt.item(node), threads.foretells(node)
            if foretold and doubt < least_doubt:
                continue
            self._probe.sense(node)
            threads.sensed()
            if doubt:
                roots, doubts = threads.present(), self._doubt[:-1]
                np.maximum(doubts - doubt * (roots == roots[node]), 0, out=doubts)
            if not threads.contradicted:
                self.check.credit(node, foretold)
