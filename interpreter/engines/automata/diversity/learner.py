"""The default learner of update graphs."""

import random

from ..graph import UpdateGraph
from ..probe import Probe
from .explorer import Explorer
from .sketch import OPEN
from .theory import Theory
from .threads import UNREAD

PAUSE_PER_NODE = 0.25  # moves between reviews


class DiversityLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    def __init__(self, probe: Probe, rng: random.Random) -> None:
        self._trace = probe.trace
        self._theory = Theory(probe.trace)
        self._explorer = Explorer(probe, self._theory, rng)
        self._next_review = 0
        self.experiments = 0
        self.checking = False  # the graph is whole and fits the trace; the final check is left
        self.converged = False

    @property
    def size(self) -> int:
        """The number of test classes so far."""
        return len(self._theory.atlas.words)

    @property
    def contradictions(self) -> int:
        """How many merges later readings have refuted."""
        return self._theory.contradictions

    def step(self) -> None:
        theory, threads = self._theory, self._theory.threads
        threads.catch_up()
        if threads.contradicted or self._trace.now >= self._next_review:
            theory.review()
            self._explorer.brief()
            pause = int(PAUSE_PER_NODE * len(theory.sketch)) + threads.rows // 300
            self._next_review = self._trace.now + 1 + pause
        self.experiments += 1
        self._explorer.experiment()
        self.checking = not len(theory.leaves) and not threads.contradicted
        self.converged = self.checking and self._explorer.satisfied

    def machine(self) -> UpdateGraph:
        """The best graph so far, standing where the box stands."""
        sketch, threads, trace = self._theory.sketch, self._theory.threads, self._trace
        threads.catch_up()
        values = threads.value_of(threads.present()).tolist()
        edges = sketch.edges.tolist()
        name = _representatives(edges, values)
        return UpdateGraph.canonical(
            trace.actions,
            trace.sensors,
            [[None if node == OPEN else name[node] for node in row] for row in edges],
            name[: sketch.sensors],
            {node: trace.values[value] for node, value in enumerate(values) if value != UNREAD},
        )


def _representatives(edges: list[list[int]], values: list[int]) -> list[int]:
    """For each node, the first node that is sure to agree with it from now on."""
    names = [
        value if value != UNREAD and OPEN not in edges[node] else UNREAD - 1 - node
        for node, value in enumerate(values)
    ]
    while True:
        first: dict[tuple[int, ...], int] = {}
        finer = [
            first.setdefault((names[node], *(names[source] for source in row)), node)
            for node, row in enumerate(edges)
        ]
        if finer == names:
            return names
        names = finer
