"""Conclusions from the trace: which tests to merge, to tell apart, and to think again on."""

import math

import numpy as np

from ..trace import Trace
from . import limits, tuning
from .access import AccessWords
from .control import Control
from .counterexamples import suspects
from .cycles import Cycle
from .evidence import Evidence, node_evidence
from .hypothesis import OPEN, Edge, Flags, Floats, Hypothesis, Ints
from .prior import prior
from .propagation import Propagation


class Merger:
    """A graph that fits the trace, and the questions that it leaves open. It makes no move.

    After `review`, row i of `odds`, `live` and `compatible` is about `leaves[i]`.
    """

    def __init__(self, trace: Trace, control: Control, cycle: Cycle | None) -> None:
        self._trace = trace
        self.graph = Hypothesis(control, len(trace.sensors))
        self._cycle = cycle
        self._lay_cycle()
        self.threads = Propagation(self.graph, trace)
        self.access = AccessWords(self.graph)
        self._evidence = Evidence(self.graph, self.threads)
        self.contradictions = 0
        self.counts: Floats = np.zeros((len(trace.sensors), 0))  # readings by sensor and value
        self._counted = 0
        self.work = 0  # since the learner last collected it
        self._prior_version = -1
        self._next_fold = 0.0
        self._next_fresh_start = tuning.MUDDLED, 0.0
        self._version, self._changed = -1, 0  # of the graph; and since when it has been that
        self.review()

    def review(self) -> None:
        self._start_afresh_if_muddled()
        self._count_readings()
        while True:
            while self.threads.contradicted:
                self.repair()
            self.lossy = self.graph.lossy
            if self.access.version != self.graph.version:
                self.access = AccessWords(self.graph)
            if self._fold():
                continue
            self._weigh()
            self.work += 450 + self.odds.size // 8
            if self.work + self.threads.work > limits.MOST_WORK or not (
                self._merge() | self._promote()
            ):
                return

    @property
    def caution(self) -> float:
        """Bits of distrust, in a world that has misled before."""
        return math.log2(1 + self.contradictions)

    def leaf(self, index: int) -> Edge:
        return divmod(int(self.leaves[index]), self.graph.transitions)

    def index(self, leaf: Edge) -> int:
        return int(np.searchsorted(self.leaves, leaf[0] * self.graph.transitions + leaf[1]))

    def _count_readings(self) -> None:
        trace, have = self._trace, self.counts.shape[1]
        if len(trace.values) > have:
            self.counts = np.pad(self.counts, ((0, 0), (0, len(trace.values) - have)))
        for readings in trace.readings[self._counted : trace.now]:
            for sensor, value in readings.items():
                self.counts[sensor, value] += 1
        self._counted = trace.now
        self.still: Flags = (self.counts > 0).sum(1) < 2  # sensors that have never changed
        self._surprise = _surprise(self.counts)
        if fresh := range(have, min(len(trace.values), limits.MOST_CONSTANTS)):
            for value in fresh:
                self.graph.add_constant(value)
            self.threads.rebuild()

    def _weigh(self) -> None:
        evidence = self._evidence
        evidence.update(self.access, self._surprise, self.lossy, self._trace.now)
        self.leaves, control = evidence.leaves, self.graph.control
        nodes, moves = np.divmod(self.leaves, control.transitions)
        self._starts, self._parents = (
            control.starts[moves],
            nodes * control.states + control.ends[moves],
        )
        likelihood = (
            np.exp2(
                np.minimum(
                    evidence.bits * tuning.MERGE_BITS / (tuning.MERGE_BITS + self.caution), 200
                )
            )
            * ~evidence.apart
        )
        if self._prior_version != self.graph.version:
            self._prior_version = self.graph.version
            self._prior = prior(self.graph, self.access.sensor, self.leaves)
        self.odds: Floats = self._prior * likelihood  # against a new class
        self.compatible: Flags = np.zeros_like(evidence.apart)
        for tip in self.access.tips:
            self.compatible[self.index(tip), list(self.access.compatible(tip))] = True
        self.live: Flags = ~evidence.apart & (
            self.access.knowable.T[self._starts] | self.compatible
        )
        self.tries = (evidence.tries * self.live).max(1)

    def _merge(self) -> bool:
        graph, odds, evidence = self.graph, self.odds, self._evidence
        best = odds.argmax(1)
        top = np.log2(odds.max(1) + 1e-9)
        rivals = np.log2(1 + (odds * graph.apart[best, :, self._starts]).sum(1))
        bar = tuning.MERGE_BITS * (1 + graph.strikes.flat[self.leaves])
        bar += tuning.SWEEP_BITS if self._cycle else 0
        ready = np.flatnonzero((top - rivals >= bar) | (top >= tuning.OVERWHELMING * bar))
        for index in ready[np.argsort(-top[ready], kind="stable")]:
            leaf = self.leaf(index)
            graph.merge(leaf, best[index], evidence.support[index, best[index]])
            self.threads.link(leaf)
            if self.threads.contradicted:
                break
        return len(ready) > 0

    def _promote(self) -> bool:
        """Make a node of the shortest leaf that is surely new, or that a repetition needs."""
        evidence, parents = self._evidence, self._parents
        doubt = np.where(
            self.access.knowable.take(parents),
            (self.odds * np.where(self.live, 1, tuning.HIDDEN)).sum(1),
            np.inf,
        )
        tips = self.compatible.any(1)
        # A node with a likely way back to known ground needs no repetition.
        hopes = np.bincount(parents, (self.odds * self.live).max(1) > tuning.LIKELY)
        doubt[tips] = self.live[tips].sum(1) + hopes[parents[tips]]
        # A rival that is known only by way of this edge is never ruled out, but its merges fail.
        doubt[self.graph.strikes.take(self.leaves) >= tuning.LAST_STRIKE] = 0
        doubt[self.graph.edges.take(self.leaves) != OPEN] = np.inf  # merged since it was weighed
        varies = evidence.apart[:, self.graph.constant >= 0].any(1)
        # One that might just show the value written would be no test of the state before.
        varies &= evidence.apart[:, : self.graph.control.inputs].all(1)
        (fresh,) = ((doubt <= tuning.SURELY_NEW) & varies).nonzero()
        if not len(fresh) or self.threads.contradicted or len(self.graph) >= self.graph.capacity:
            return False
        fresh = fresh[np.lexsort((doubt[fresh], self.access.depth.take(parents[fresh])))]
        # Two leaves of one state may be the same test, but not by one move that loses nothing.
        kinds = self.leaves if self.lossy else self.leaves % self.graph.transitions
        first: dict[int, int] = {}
        for index in fresh.tolist():
            if first.setdefault(self._starts.item(index), kinds.item(index)) != kinds.item(index):
                continue
            self.graph.promote(self.leaf(index), evidence.apart[index])
            self.threads.link(self.leaf(index))
        return True

    def _fold(self) -> bool:
        """Compare the nodes not yet told apart, and make one of those that keep agreeing."""
        if self._trace.now < self._next_fold:
            return False
        self._next_fold = self._trace.now * tuning.FOLD_GROWTH
        states = np.array(self.threads.clock.states[self.threads.start :])
        folds = [
            self._fold_in(n, np.flatnonzero(states == n)) for n in range(self.graph.control.states)
        ]
        if any(folds):
            self._rethread()
        return any(folds)

    def _fold_in(self, state: int, moments: Ints) -> bool:
        graph = self.graph
        exists, known = graph.exists[:, state], graph.apart[:, :, state]
        first, second = np.nonzero(np.triu(~known & exists & exists[:, None], 1))
        apart, bits = node_evidence(self.threads, moments, first, second)
        known[first, second] = known[second, first] = apart
        # A fold would merge the edge that spells the node, and that may have failed before.
        cuts = graph.strikes[self.access.parent[:, state], self.access.first_move[:, state]]
        cuts = np.maximum(cuts[first], cuts[second])
        alike = ~apart & (bits >= (tuning.FOLD_BITS + 4 * self.caution) * (1 + cuts) ** 2)
        rank = np.where(graph.constant >= 0, 0, self.access.depth[:, state])
        gone: set[int] = set()
        for pair in zip(first[alike].tolist(), second[alike].tolist(), strict=True):
            stays, goes = sorted(pair, key=lambda node: rank[node])
            if rank[goes] and gone.isdisjoint(pair):
                graph.fold(state, goes, stays)
                gone.add(goes)
        return bool(gone)

    def repair(self) -> None:
        """Cut the edge that is likeliest to have caused a contradiction.

        If readings may be wrong, those that clash are erased, and a well-tried edge is spared.
        """
        edges = suspects(self.graph, self.threads)
        for edge in edges:
            self.graph.support[edge] /= 2
        if self._trace.glitchy:
            self.threads.erase_clash()
            if self.graph.support[edges[0]] >= tuning.SPARED:
                self.graph.support[edges[0]] /= 2
                self.threads.rebuild()
                self._evidence = Evidence(self.graph, self.threads)
                return
        self.contradictions += 1
        self.graph.cut(edges[0])
        self._next_fold = 0
        self._rethread()

    def _start_afresh_if_muddled(self) -> None:
        """Wrong merges breed. A trace that has grown since they were made misleads less."""
        contradictions, time = self._next_fresh_start
        muddled = self.contradictions >= max(contradictions, self.graph.size / tuning.MUDDLED)
        if self._version != self.graph.version:
            self._version, self._changed = self.graph.version, self._trace.now
        # A wrong merge among nodes that are never known is not refuted, but nothing gets past it.
        stalled = self._trace.now > 2 * self._changed + tuning.STALL and len(self.leaves)
        stalled = stalled and len(self.graph) < self.graph.capacity
        if (muddled or stalled) and self._trace.now > time:
            self._next_fresh_start = (
                self.contradictions + tuning.MUDDLED,
                self._trace.now * tuning.FRESH_GROWTH,
            )
            self.graph.clear()
            self._lay_cycle()
            self._next_fold = 0
            self._rethread()

    def _lay_cycle(self) -> None:
        if self._cycle:
            self.graph.add_cycle(*self._cycle, tuning.CYCLE_SUPPORT)

    def _rethread(self) -> None:
        self.graph.prune()
        self.threads.rebuild()
        self._evidence = Evidence(self.graph, self.threads)


def _surprise(counts: Floats) -> Floats:
    """Bits by sensor and value. Experiments skew the counts, so they are half believed."""
    seen = (counts + 0.5) / (counts.sum(1, keepdims=True) + 1)
    even = 1 / np.maximum((counts > 0).sum(1, keepdims=True), 2)
    bits: Floats = -np.log2((seen + even) / 2)
    return bits
