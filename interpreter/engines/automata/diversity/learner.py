"""The default learner of update graphs."""

import random
from collections.abc import Sequence

import numpy as np

from ..graph import UpdateGraph
from ..register_machine import RegisterMachine
from . import tuning
from .control import Control
from .cycles import Cycle, CycleSearch
from .explorer import Explorer
from .hypothesis import OPEN
from .merging import Merger
from .prober import Prober
from .propagation import Propagation
from .result import Result, fits
from .switches import find_switch


class DiversityLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    unit = "classes"
    misfits: Sequence[int] = ()

    def __init__(self, probe: Prober, rng: random.Random, control: Control | None = None) -> None:
        """If no control is given it begins with one state, and looks for cycles and a switch."""
        self._probe, self._trace, self._rng = probe, probe.trace, rng
        self._explorer: Explorer
        self._version: int  # of the graph when `settled` was last moved
        self._misfit = False  # with moments that the threads have forgotten
        self._begin(control or Control([[0] * len(probe.trace.actions)]))
        self._searching = control is None
        self._next_switch_search = float(tuning.FIRST_SWITCH_SEARCH)
        self.switched = 0  # when it found a switch, and so began again
        self._cycles = CycleSearch(probe, rng)
        self.experiments = 0
        self.work = 0  # counted effort; a unit is about a microsecond
        self.checking = False  # the graph is whole and fits the trace; the final check is left
        self.converged = False
        self.settled = self._changed = 0  # the latter is by its own trace

    @property
    def size(self) -> int:
        """The number of tests told apart so far."""
        return len(self._merger.access.words)

    @property
    def closure(self) -> float:
        """The share of edges that are settled, which falls with time. A new class counts less."""
        graph, merger = self._merger.graph, self._merger
        merges = int((np.isfinite(graph.support) & (graph.edges != OPEN)).sum())
        found = merges + self.size / 4 + 2  # the first merges may be slow to come
        return found / (
            found + len(merger.leaves) + (self._trace.now - self.switched) / tuning.DELAY + 1
        )

    @property
    def contradictions(self) -> int:
        return self._merger.contradictions

    @property
    def depth(self) -> int:
        """The moves in its longest test."""
        return int(self._merger.access.depth.max())

    @property
    def has_switch(self) -> bool:
        return self._merger.graph.control.states > 1

    def step(self) -> None:
        merger = self._merger
        merger.threads.catch_up()
        if merger.threads.contradicted:
            # On a long trace each repair is slow, so there is one to a step.
            self.checking = self.converged = False
            self._next_review = 0
            if self._trace.glitchy:  # a wrong reading stays until the next move
                self._probe.act(self._rng.randrange(len(self._trace.actions)))
                merger.threads.catch_up()
            merger.repair()
        if not merger.threads.contradicted:
            self._advance()
        self.work += merger.work + merger.threads.work
        merger.work = merger.threads.work = 0

    def _advance(self) -> None:
        if self._searching and self._trace.now >= self._next_switch_search:
            self._look_for_switch()
        if self._searching and self._trace.now >= self._cycles.due:
            self._look_for_cycles()
        merger, threads = self._merger, self._merger.threads
        if threads.contradicted or self._trace.now >= self._next_review:
            merger.review()
            self._explorer.brief()
            self._reviewed()
        self.experiments += 1
        began = self._trace.now
        self._explorer.experiment()
        sensors, nodes = merger.graph.sensors, len(merger.graph)
        self.work += 250 + nodes * 4 + (self._trace.now - began) * (20 + 5 * sensors)
        self.checking = not (len(merger.leaves) or threads.contradicted or self._misfit)
        # Some rival may never be told from an edge's target; a graph that has long held will do.
        held = self._trace.now - self._changed > max(tuning.HELD, self._changed)
        satisfied = self._explorer.satisfied or (held and self._explorer.placed)
        if self.checking and satisfied and threads.start > 0:
            self._misfit = not fits(merger.graph, threads.clock.transitions, self._trace)
            self.checking = not self._misfit
        if not (self.checking and self._version == merger.graph.version and self._explorer.placed):
            self.settled, self._version = self._probe.moves, merger.graph.version
            self._changed, satisfied = self._trace.now, self._explorer.satisfied
        self.converged = self.checking and satisfied

    def machine(self) -> UpdateGraph:
        """The best graph so far, standing where the box stands."""
        return self._result().update_graph()

    def register_machine(self) -> RegisterMachine:
        return self._result().register_machine()

    @property
    def stranded(self) -> bool:
        """Whether it needs the caller to lead the box back to the first control state."""
        return not self._merger.threads.contradicted and self._explorer.stranded

    def _result(self) -> Result:
        """New threads may have forgotten readings that a converged graph's values rest on."""
        graph, trace = self._settled, self._trace
        kept = self.converged and graph.version == self._merger.graph.version
        return Result(graph, trace, self._merger.threads if kept else Propagation(graph, trace))

    def _begin(self, control: Control, cycle: Cycle | None = None) -> None:
        self._merger = Merger(self._trace, control, cycle)
        self._version = -1
        self._explorer = Explorer(self._probe, self._merger, self._rng)
        self._keep_graph()
        self._reviewed()

    def _reviewed(self) -> None:
        graph, now = self._merger.graph, self._trace.now
        pause = min(tuning.LEAST_PAUSE, 1 + now // tuning.YOUNG)
        self._next_review = now + pause + int(tuning.PAUSE_PER_NODE * graph.size)
        if not len(self._merger.leaves):  # then only the search for folds has anything to find
            self._next_review += int(now * (tuning.FOLD_GROWTH - 1))
        if graph.version != self._settled.version:
            self._keep_graph()

    def _keep_graph(self) -> None:
        # Ctrl-C may come in the middle of a review.
        self._settled = self._merger.graph.copy()
        self._misfit = False

    def _look_for_cycles(self) -> None:
        merger, graph = self._merger, self._merger.graph
        shallow = self.depth + self._trace.now // tuning.DEEPENING < tuning.DEEP
        if 3 * len(merger.leaves) < len(graph) or shallow:
            return
        if cycle := self._cycles.longer_cycle(graph):
            self._begin(graph.control, cycle)
        else:
            merger.threads.catch_up()

    def _look_for_switch(self) -> None:
        merger = self._merger
        self._next_switch_search = self._trace.now * tuning.SWITCH_GROWTH
        wanted = merger.lossy and len(merger.leaves)
        if wanted and (
            control := find_switch(merger.graph, merger.threads, self._probe, self._rng)
        ):
            self._searching, self.switched = False, self._trace.now
            self._begin(control)
