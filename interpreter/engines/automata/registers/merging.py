"""Settling open edges: each is compared with every source that it could have."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from . import tuning
from .graph import OPEN, WRITE, Edge, Graph, constant
from .walk import UNREAD, Threads


class Evidence(NamedTuple):
    seen: int  # times that the edge's value is known
    steady: bool  # whether it was always the same
    value: int  # the first
    rivals: dict[int, int]  # sources that never differed from it, and how often both changed


def evidence(graph: Graph, threads: Threads) -> Iterator[tuple[Edge, Evidence]]:
    known = (threads.sources == OPEN) & (threads.values != UNREAD)
    moments, registers = np.nonzero(known & (threads.transitions != graph.gap)[:, None])
    if not len(moments):
        return
    keys = threads.transitions[moments] * graph.width + registers
    order = np.argsort(keys, kind="stable")
    keys, firsts, counts = np.unique(keys[order], return_index=True, return_counts=True)
    moments, values = moments[order], threads.values[moments, registers][order]
    rivals = np.column_stack([threads.values[moments - 1], threads.written[moments]])
    agree = rivals == values[:, None]
    refuted = np.logical_or.reduceat(~agree & (rivals != UNREAD), firsts)
    # Agreement says little while neither changes, as on a blank tape.
    last = np.maximum.accumulate(np.where(agree, np.arange(len(values))[:, None], -1))
    before = np.roll(last, 1, axis=0)
    before[0] = -1
    changed = agree & (before >= firsts.repeat(counts)[:, None]) & (values[before] != rivals)
    changes = np.where(refuted, -1, np.add.reduceat(changed, firsts, dtype=np.intp)).tolist()
    steady = np.minimum.reduceat(values, firsts) == np.maximum.reduceat(values, firsts)
    for n, (key, first) in enumerate(zip(keys.tolist(), firsts.tolist(), strict=True)):
        edge = divmod(key, graph.width)
        count = 0 if edge[0] == graph.reset else len(graph.tests[graph.start_of(edge)])
        alive = {r: changes[n][r] for r in range(count) if changes[n][r] >= 0}
        if rivals[first, -1] != UNREAD and changes[n][-1] >= 0:
            alive = {WRITE: changes[n][-1], **alive}
        yield edge, Evidence(counts.item(n), steady.item(n), values.item(first), alive)


class Merger:
    def __init__(self, graph: Graph, choices: int) -> None:
        """`choices` is the number of values that a write has, at least."""
        self._graph = graph
        self._changes = math.ceil(tuning.MERGE_BITS / math.log2(min(choices, 4)))
        self.evidence: dict[Edge, Evidence] = {}

    def review(self, threads: Threads) -> bool:
        """Cuts edges if a reading is wrong, or else settles some. Whether the graph changed."""
        graph = self._graph
        if threads.surprise is not None:
            for edge in threads.culprits():
                graph.cut(edge)
            return True
        self.evidence = dict(evidence(graph, threads))
        sources = {edge: self._source(edge, found) for edge, found in self.evidence.items()}
        for edge, source in sources.items():
            graph.sources[edge] = source
        # Two new registers of one state could be the same test.
        new = [edge for edge, source in sources.items() if source == OPEN and self._is_new(edge)]
        new.sort(key=lambda edge: (len(self.evidence[edge].rivals), len(graph.test_of(edge))))
        for edge in {graph.start_of(edge): edge for edge in reversed(new)}.values():
            graph.promote(edge)
        return bool(new) or any(source != OPEN for source in sources.values())

    def _source(self, edge: Edge, found: Evidence) -> int:
        graph = self._graph
        strikes = graph.strikes[edge]
        if edge[0] == graph.reset:
            return constant(found.value) if found.steady or graph.tries[edge] else OPEN
        if found.steady:
            return constant(found.value) if found.seen >= tuning.CONSTANT_AFTER << strikes else OPEN
        best = max(found.rivals, key=found.rivals.__getitem__, default=OPEN)
        needed = 1 if self._is_stuck(edge) else self._changes + strikes
        return best if found.rivals.get(best, 0) >= needed else OPEN

    def _is_new(self, edge: Edge) -> bool:
        found = self.evidence[edge]
        varies = not found.steady and edge[0] != self._graph.reset
        return varies and (not found.rivals or self._is_stuck(edge))

    def _is_stuck(self, edge: Edge) -> bool:
        """A rival may be written only through this very edge. A twin does no harm but its cost."""
        return self._graph.tries[edge] >= tuning.PATIENCE * (1 + self._graph.strikes[edge])
