"""The default learner of update graphs."""

import random
from copy import deepcopy

import numpy as np

from ..graph import UpdateGraph
from ..probe import Probe
from .cycles import Cycle, CycleSearch, longest_cycle
from .explorer import Explorer
from .hypothesis import Flags
from .merging import Theory
from .modes import find_toggles
from .result import fits, update_graph

PAUSE_PER_NODE = 0.25  # moves between reviews
FIRST_MODE_SEARCH = 1000  # moves
NEARLY_ALL = 0.9
DEEP = 5  # moves in a test; a sketch with no such test shows no sign of a long cycle


class DiversityLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    def __init__(self, probe: Probe, rng: random.Random) -> None:
        self._probe, self._trace, self._rng = probe, probe.trace, rng
        self._explorer: Explorer
        self._version: int  # of the sketch when `settled` was last moved
        self._misfit = False  # with moments that the threads have forgotten
        self._begin(np.zeros(len(probe.trace.actions), bool))
        self._next_mode_search = float(FIRST_MODE_SEARCH)
        self._cycles = CycleSearch(probe, rng)
        self.experiments = 0
        self.checking = False  # the graph is whole and fits the trace; the final check is left
        self.converged = False
        self.settled = 0

    @property
    def size(self) -> int:
        """The number of tests told apart so far."""
        return len(self._theory.atlas.words)

    @property
    def contradictions(self) -> int:
        """How many merges later readings have refuted."""
        return self._theory.contradictions

    @property
    def is_one_cycle(self) -> bool:
        """Whether nearly all classes lie on one cycle, so that the leaves may all close at once."""
        sketch = self._theory.sketch
        cycle = longest_cycle(sketch) if sketch.cycling.any() else None
        return cycle is not None and len(cycle[1]) >= NEARLY_ALL * self.size

    def step(self) -> None:
        self._theory.threads.catch_up()
        if self._trace.now >= self._next_mode_search:
            self._look_for_modes()
        if self._trace.now >= self._cycles.due:
            self._look_for_cycles()
        theory, threads = self._theory, self._theory.threads
        if threads.contradicted or self._trace.now >= self._next_review:
            theory.review()
            self._explorer.brief()
            self._reviewed()
        self.experiments += 1
        self._explorer.experiment()
        self.checking = not (len(theory.leaves) or threads.contradicted or self._misfit)
        if self.checking and self._explorer.satisfied and threads.start > 0:
            self._misfit = not fits(theory.sketch, threads.clock.modes, self._trace)
            self.checking = not self._misfit
        if not (self.checking and self._version == theory.sketch.version and self._explorer.placed):
            self.settled, self._version = self._probe.moves, theory.sketch.version
        self.converged = self.checking and self._explorer.satisfied

    def machine(self) -> UpdateGraph:
        """The best graph so far, standing where the box stands."""
        return update_graph(self._settled, self._trace)

    def _begin(self, toggles: Flags, cycle: Cycle | None = None) -> None:
        self._theory = Theory(self._trace, toggles, cycle)
        self._version = -1
        self._explorer = Explorer(self._probe, self._theory, self._rng)
        self._keep_sketch()
        self._reviewed()

    def _reviewed(self) -> None:
        sketch = self._theory.sketch
        self._next_review = self._trace.now + 1 + int(PAUSE_PER_NODE * len(sketch))
        if sketch.version != self._settled.version:
            self._keep_sketch()

    def _keep_sketch(self) -> None:
        # Ctrl-C may come in the middle of a review.
        self._settled = deepcopy(self._theory.sketch)
        self._misfit = False

    def _look_for_cycles(self) -> None:
        theory, sketch = self._theory, self._theory.sketch
        if sketch.modes > 1 or 3 * len(theory.leaves) < len(sketch):
            return
        if theory.atlas.depth.max() < DEEP:
            return
        if cycle := self._cycles.longer_cycle(sketch):
            self._begin(sketch.toggles, cycle)
        else:
            theory.threads.catch_up()

    def _look_for_modes(self) -> None:
        theory = self._theory
        self._next_mode_search = self._trace.now * 1.25
        if theory.lossy and len(theory.leaves) and theory.sketch.modes == 1:
            toggles = find_toggles(theory.sketch, theory.threads)
            if toggles is not None:
                self._begin(toggles)
