"""How well each merge is borne out by readings that it foretold."""

import numpy as np

from ..trace import RESET, Trace
from . import limits, tuning
from .hypothesis import OPEN, Flags, Floats, Ints
from .merging import Merger
from .propagation import UNREAD, distinct


class Confirmation:
    """While leaves remain, a merge needs a few readings, and more as the trace grows.

    In the final check it needs, for every other class, enough readings at moments when that
    rival differed from the merge's target. Near twins thus get many more readings than others.
    """

    def __init__(self, merger: Merger, trace: Trace) -> None:
        self._trace, self._merger, self._graph = trace, merger, merger.graph
        self._version = -1
        self._since = trace.now
        self._credited: set[tuple[int, int]] = set()  # cells, by time and node
        self.final = False

    def refresh(self) -> None:
        """Catch up with a review."""
        merger, graph = self._merger, self._graph
        if self.final and self._version == graph.version:
            return
        self._version = graph.version
        self.final = not len(merger.leaves)
        self._fixed: list[bool] = (graph.constant >= 0).tolist()
        self._merged: Flags = np.isfinite(graph.support) & (graph.edges != OPEN)
        moves_each = self._trace.now / (self._merged.sum() + len(merger.leaves) + 1)
        readings = tuning.EARLY_READINGS if merger.lossy else tuning.EARLY_READINGS_IF_REVERSIBLE
        self._early = max(readings + merger.caution, tuning.READINGS_PER_MOVE * moves_each)
        self.need: Flags = self._merged & (graph.support < self._early)
        if self.final:
            self._begin_final()

    def worth(self, values: Ints, moves: int | slice = slice(None)) -> Floats:
        """For each edge of these transitions, how much it would tell to use it now and read it."""
        source = values.take(self._graph.edges[:, moves])
        worth: Floats = (self.need[:, moves] & (source != UNREAD)).astype(float)
        if self.final:
            worth[values[self.weakest[:, moves]] == source] *= tuning.DULL
        return worth

    def credit(self, sensor: int, foretold: bool) -> None:
        """Count a reading for the edges that its thread has used since it was last read."""
        edges, moves = self._merger.access.edges, self._merger.threads.clock.transitions
        count = self._graph.transitions
        time, node = self._trace.now, sensor
        since = max(self._since, self._merger.threads.start)
        used = []
        while time > since and node != OPEN and not self._fixed[node]:
            if (time, node) in self._credited or moves[time - 1] == RESET:
                break
            self._credited.add((time, node))
            time -= 1
            used.append((node * count + moves[time], time))
            node = edges[node][moves[time]]
        if len(self._credited) > 1 << 18:
            self._credited, self._since = set(), self._trace.now
        if foretold:
            self._bear_out(used)

    def _bear_out(self, used: list[tuple[int, int]]) -> None:
        """An edge that was used at several times is counted once."""
        support, need = self._graph.support.ravel(), self.need.ravel()
        for edge in dict(used):
            support[edge] = readings = support.item(edge) + 1
            if readings >= self._early and not self.final:
                need[edge] = False
        if not (self.final and (needed := [use for use in used if need.item(use[0])])):
            return
        edges, times = np.array(needed).T
        uses, rivals = self._differences(edges, times - self._merger.threads.start).nonzero()
        self._refuted[edges[uses], rivals] += 1
        self._tried[edges] += 1
        self._assess(edges)

    def _begin_final(self) -> None:
        graph, merger = self._graph, self._merger
        self._wanted = (
            tuning.REFUTATIONS + merger.caution
            if merger.lossy
            else tuning.REFUTATIONS_IF_REVERSIBLE
        )
        rivals = graph.apart[graph.edges, :, graph.control.starts] & graph.may_copy
        rivals = rivals.reshape(-1, len(graph))
        self._refuted = np.where(rivals, 0, np.inf).astype(np.float32)
        self._recall()
        # Nothing shows how a sensor that has never changed would differ, so it gets full patience.
        still = merger.still[merger.access.sensor[:, graph.control.ends]].ravel()
        blind = np.flatnonzero(still | ~rivals.any(1))
        self._refuted[blind, graph.edges.flat[blind]] = 0
        self._tried = np.zeros(graph.edges.size)
        self.weakest = np.zeros_like(graph.edges)  # each edge's least refuted rival
        self._since = self._trace.now
        self._assess(np.flatnonzero(self._merged))

    def _recall(self) -> None:
        """Earlier readings count, but only in part: the merges were chosen to fit them."""
        threads = self._merger.threads
        late, early, _ = threads.checks()
        recent = np.argsort(-late)[: limits.MOST_CHECKS]
        _, edges, rows = threads.paths(late[recent], early[recent])
        edges, rows = np.divmod(distinct(edges * threads.rows + rows), threads.rows)
        later = edges.searchsorted(edges, "right") - np.arange(len(edges))
        kept = self._merged.take(edges) & (later <= limits.MOST_RECALLED)
        edges, rows = edges[kept], rows[kept]
        merged = distinct(edges)
        refuted = np.add.reduceat(self._differences(edges, rows), edges.searchsorted(merged))
        self._refuted[merged] += np.minimum(refuted, self._wanted) * tuning.RECALLED

    def _differences(self, edges: Ints, rows: Ints) -> Flags:
        values = self._merger.threads.values(rows[:, None], np.arange(len(self._graph)))
        own = values[np.arange(len(rows)), self._graph.edges.flat[edges]]
        differ: Flags = (values != own[:, None]) & (values != UNREAD)
        return differ

    def _assess(self, edges: Ints) -> None:
        refuted = self._refuted[edges]
        self.weakest.flat[edges] = refuted.argmin(1)
        patient = self._tried[edges] < tuning.PATIENCE * self._wanted
        self.need.flat[edges] = (refuted.min(1) < self._wanted) & patient
