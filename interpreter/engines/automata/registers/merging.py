"""Settling open edges: each is compared with every source that it could have."""

import math
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import filterfalse
from typing import NamedTuple

import numpy as np

from . import tuning
from .alphabet import Alphabet
from .graph import OPEN, WRITE, Edge, Graph, constant
from .prior import LIKELY, UNLIKELY, Prior
from .walk import UNREAD, Threads


class Evidence(NamedTuple):
    seen: int  # times that the edge's value is known
    steady: bool  # whether it was always the same
    value: int  # the first
    rivals: dict[int, int]  # sources that never differed from it, and how often both changed
    prior: dict[int, int]  # for each of them


class Doubt(NamedTuple):
    """The edge seemed to differ from the source at these moments of the walk, as it seldom does."""

    edge: Edge
    source: int
    moments: list[int]


def doubts(graph: Graph, threads: Threads, edge: Edge) -> list[Doubt]:
    """The likeliest source first. A wrong merge elsewhere may be all that tells against it."""
    (moments,) = np.nonzero((threads.transitions == edge[0]) & (threads.values[:, edge[1]] >= 0))
    values, found = threads.values[moments, edge[1]], []
    usual = int(np.bincount(values).argmax())
    columns = dict(enumerate(threads.values[moments - 1].T))
    columns |= {WRITE: threads.written[moments], constant(usual): np.full(len(values), usual)}
    for source, column in columns.items():
        against = moments[(column != values) & (column != UNREAD)]
        odds = (column == values).sum() / max(1, len(against))
        if len(against) and odds >= tuning.NEAR and len(values) >= tuning.CONSTANT_AFTER:
            found.append((-odds, Doubt(edge, source, (threads.first + against).tolist())))
    return [doubt for _, doubt in sorted(found)]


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
    prior = Prior(graph)
    for n, (key, first) in enumerate(zip(keys.tolist(), firsts.tolist(), strict=True)):
        edge = divmod(key, graph.width)
        count = 0 if edge[0] == graph.reset else len(graph.tests[graph.start_of(edge)])
        alive = {r: changes[n][r] for r in range(count) if changes[n][r] >= 0}
        if rivals[first, -1] != UNREAD and changes[n][-1] >= 0:
            alive = {WRITE: changes[n][-1], **alive}
        yield (
            edge,
            Evidence(
                counts.item(n), steady.item(n), values.item(first), alive, prior.of(edge, alive)
            ),
        )


class Merger:
    def __init__(self, graph: Graph, alphabet: Alphabet, recurs: Callable[[Doubt], bool]) -> None:
        """`recurs` asks the box."""
        self._graph, self._recurs, self._writable = graph, recurs, {*alphabet.written.values()}
        choices = min(map(len, alphabet.families))
        self._changes = math.ceil(tuning.MERGE_BITS / math.log2(min(choices, 4)))
        self.evidence: dict[Edge, Evidence] = {}

    def review(self, threads: Threads) -> bool:
        """Cuts edges if a reading is wrong, or else settles some. Whether the graph changed."""
        graph = self._graph
        if threads.surprise is not None:
            for edge in threads.culprits():
                graph.cut(edge)
            return True
        if threads.misled:
            graph.detours = {r: way for r, way in graph.detours.items() if r not in threads.misled}
            return True
        self.evidence = dict(evidence(graph, threads))
        sources = {edge: self._source(edge, found) for edge, found in self.evidence.items()}
        for edge, source in sources.items():
            graph.sources[edge] = source
        # Two new registers of one state could be the same test.
        new = [edge for edge, source in sources.items() if source == OPEN and self._is_new(edge)]
        new.sort(key=lambda edge: (len(self.evidence[edge].rivals), len(graph.test_of(edge))))
        done: set[int] = set()
        for edge in new:
            if graph.start_of(edge) not in done and self._settle_new(edge, threads):
                done.add(graph.start_of(edge))
        return bool(done) or any(source != OPEN for source in sources.values())

    def _settle_new(self, edge: Edge, threads: Threads) -> bool:
        """A wrong merge elsewhere would breed twins here. A surprise will find it instead."""
        graph = self._graph
        if graph.miscopies <= tuning.FEW_MISCOPIES + tuning.MISCOPY_SHARE * len(graph.defining):
            graph.promote(edge)
            return True
        moments = [*threads.find(graph.start_of(edge), graph.test_of(edge))]
        tested = Counter(threads.values[moments, edge[1]].tolist())
        del tested[UNREAD]
        if len(tested) < 2:
            if tested.total() >= tuning.CONSTANT_AFTER << min(graph.strikes[edge], 3):
                graph.sources[edge] = constant(min(tested))
        elif wrong := next(filterfalse(self._recurs, doubts(graph, threads, edge)), None):
            graph.sources[edge] = wrong.source
        else:
            graph.promote(edge)
        return bool(graph.sources[edge] != OPEN)

    def _source(self, edge: Edge, found: Evidence) -> int:
        graph = self._graph
        strikes = graph.strikes[edge]
        if edge[0] == graph.reset:
            return constant(found.value) if found.steady or graph.tries[edge] else OPEN
        if found.steady:
            # A value that can be written may just not have been written again.
            tried = found.value not in self._writable or graph.tries[edge] >= self._changes
            sure = tried and found.seen >= tuning.CONSTANT_AFTER << min(strikes, 3)
            return constant(found.value) if sure else OPEN
        odds = {
            rival: changes + tuning.LIKELY_CHANGES * (found.prior[rival] == LIKELY)
            for rival, changes in found.rivals.items()
            if changes
        }
        best = max(odds, key=odds.__getitem__, default=OPEN)
        needed = self._changes + 2 * strikes - (len(found.rivals) == 1)
        return best if odds and (self._is_stuck(edge) or odds[best] >= needed) else OPEN

    def _is_new(self, edge: Edge) -> bool:
        found = self.evidence[edge]
        varies = not found.steady and edge[0] != self._graph.reset
        in_doubt = any(
            changes or found.prior[rival] != UNLIKELY or found.seen < tuning.UNLIKELY_AFTER
            for rival, changes in found.rivals.items()
        )
        return varies and (not in_doubt or self._is_stuck(edge))

    def _is_stuck(self, edge: Edge) -> bool:
        """A rival may be written only through this very edge. A twin does no harm but its cost."""
        graph = self._graph
        patience = tuning.PATIENCE + len(graph.tests[graph.start_of(edge)])
        return graph.tries[edge] >= patience * (1 + graph.strikes[edge])
