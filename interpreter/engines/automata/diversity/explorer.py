"""Choosing the moves and readings that tell most."""

import random

import numpy as np

from ..probe import Probe
from .check import DULL, Check
from .sketch import OPEN, Edge, Flags, Floats, Ints, Word
from .theory import SURELY_NEW, Theory
from .threads import UNREAD

CONFIRMING = 0.2  # the worth of confirming an edge, against 1 for a comparison that a leaf needs
TIP_INTEREST = 3.0  # other questions wait on the tip of a repetition
TIRING = 0.7  # what is left of the interest in a leaf after each experiment on it
DOUBT_TO_SENSE = 1.0
RAMBLE = 0.4  # the chance of random moves after an experiment
FINAL_RAMBLE = 0.6
RAMBLE_MOVES = 3
DETOUR = 0.5


class Explorer:
    def __init__(self, probe: Probe, theory: Theory, rng: random.Random) -> None:
        self._probe = probe
        self._theory = theory
        self._rng = rng
        self._noise = np.random.default_rng(rng.getrandbits(64))
        self._doubt = np.zeros(1)
        self.check = Check(theory, probe.trace)
        self.brief()

    def brief(self) -> None:
        """Take in the questions that a review has left open."""
        theory, sketch = self._theory, self._theory.sketch
        if self.check.version != sketch.version:
            self.check = Check(theory, self._probe.trace)
        odds = theory.odds * theory.live
        tips = theory.compatible.any(1)
        self._share = odds / (odds.sum(1) + np.where(tips, 1e-12, SURELY_NEW))[:, None]
        self._interest = np.where(tips, TIP_INTEREST, 1) / (1 + theory.tries / 20)
        # By node: how much its thread's value rests on unconfirmed edges. The last entry is OPEN's.
        doubt = self._doubt[:-1][: len(sketch)]
        self._doubt = np.concatenate([doubt, np.zeros(len(sketch) + 1 - len(doubt))])

    def values(self) -> Ints:
        threads = self._theory.threads
        return threads.value_of(threads.present())

    @property
    def satisfied(self) -> bool:
        return self.check.final and not self.check.need.any() and UNREAD not in self.values()

    def experiment(self) -> None:
        self.look()
        word = self._choose()
        self._run(word, DULL if self.check.final else DOUBT_TO_SENSE)
        if not word or self._rng.random() < (FINAL_RAMBLE if self.check.final else RAMBLE):
            self._run(self._ramble(), DOUBT_TO_SENSE)

    def _run(self, word: Word, last: float) -> None:
        sketch, threads = self._theory.sketch, self._theory.threads
        for done, action in enumerate(word, 1):
            if threads.contradicted:
                return
            worth = self.check.worth(self.values())[:, action]
            self._probe.act(action)
            self._doubt[:-1] = self._doubt[sketch.edges[:, action]] + worth
            threads.catch_up()
            self.look(last if done == len(word) else DOUBT_TO_SENSE)

    def _ramble(self) -> Word:
        rng, actions = self._rng, range(self._theory.sketch.actions)
        if self.check.final and rng.random() < 0.1:
            return (rng.choice(actions),) * rng.randint(
                2, 2 + 2 * int(self._theory.atlas.depth.max())
            )
        return tuple(rng.choices(actions, k=rng.randint(1, RAMBLE_MOVES)))

    def look(self, least_doubt: float = 1) -> None:
        threads = self._theory.threads
        for sensor in range(self._theory.sketch.sensors):
            if sensor in self._probe.trace.readings[-1]:
                continue
            roots = threads.present()
            foretold = threads.value_of(roots[sensor]) != UNREAD
            if foretold and self._doubt[sensor] < least_doubt:
                continue
            self._probe.sense(sensor)
            threads.catch_up()
            if doubt := self._doubt[sensor]:
                self._doubt[:-1] = np.maximum(
                    self._doubt[:-1] - doubt * (roots == roots[sensor]), 0
                )
            if not threads.contradicted:
                self.check.credit(sensor, foretold)

    def _choose(self) -> Word:
        theory, sketch, atlas = self._theory, self._theory.sketch, self._theory.atlas
        values = self.values()
        known = values != UNREAD
        gain = (
            np.append(self._under_way(known), 0)[sketch.edges]
            + self.check.worth(values) * CONFIRMING
        )
        gain.flat[theory.leaves] = (self._share * (known | theory.compatible)).sum(
            1
        ) * self._interest
        gain[sketch.constant >= 0] = 0
        score = gain / (atlas.depth[:, None] + 1) * (1 + 0.05 * self._noise.random(gain.shape))
        edge = divmod(int(score.argmax()), sketch.actions)
        best, word = score[edge], atlas.word(edge)
        if len(theory.leaves):
            prepared = self._prepare(known, gain, best)
            if prepared:
                best, edge, word = prepared
        if sketch.edges[edge] == OPEN:
            self._interest[theory.index(edge)] *= TIRING
        return word if best > 0 else ()

    def _under_way(self, known: Flags) -> Floats:
        """For each node, what reading the thread that it now holds would tell."""
        theory, threads = self._theory, self._theory.threads
        worth = self._doubt[:-1] * known * CONFIRMING
        unread = np.flatnonzero(~known)
        if self.check.final:
            worth[unread] = 1
        else:
            which, leaves, rows = threads.origins(threads.present()[unread])
            index = np.searchsorted(theory.leaves, leaves)
            compared = threads.values(rows[:, None], np.arange(len(known))) != UNREAD
            worth[unread[which]] = (self._share[index] * compared).sum(1) * self._interest[index]
        worth[: theory.sketch.sensors] = 0
        return worth

    def _prepare(
        self, known: Flags, gain: Floats, to_beat: float
    ) -> tuple[float, Edge, Word] | None:
        """An experiment that first makes a leaf's likeliest equal known."""
        theory, atlas, rng = self._theory, self._theory.atlas, self._rng
        missing = self._share * ~(known | theory.compatible)
        most = missing.max(1) * self._interest
        hope = most / (atlas.depth[theory.leaves // theory.sketch.actions] + 2)
        index = int(hope.argmax())
        if hope[index] <= to_beat:
            return None
        leaf = theory.leaf(index)
        node = rng.choice(np.flatnonzero(missing[index] == missing[index].max()).tolist())
        # By the shortest way alone, the two would always be compared in the same circumstances.
        detour: Word = ()
        while rng.random() < DETOUR:
            ways = [
                (a, u) for a, u in enumerate(atlas.edges[node]) if u != OPEN and atlas.knowable[u]
            ]
            if ways:
                action, node = rng.choice(ways)
                detour = (action, *detour)
        order = rng.sample(range(theory.sketch.actions), theory.sketch.actions)
        way, word = atlas.preparation(node, known, order), atlas.word(leaf)
        score = (most[index] + gain[leaf]) / (len(way) + len(word))
        return (score, leaf, way + detour + word) if score > to_beat else None
