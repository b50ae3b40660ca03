"""Improving a graph: change its edges, grow it again, and keep the better."""

import random
from collections import Counter
from collections.abc import Callable, Iterator
from functools import cached_property
from itertools import cycle, islice

import numpy as np

from . import tuning
from .blame import blame_of
from .evidence import Judge
from .growing import Edge, Graph, Targets
from .rerouting import rerouted
from .splitting import split
from .steps import Columns, Steps
from .walks import Walks


def merged(
    steps: Steps,
    concentration: float,
    rng: random.Random,
    go_on: Callable[[int], bool],
    given: Targets,
) -> Graph:
    """The most probable graph that was found, from some `given` edges on.

    `go_on` gets the number of states. Once it says no, edges are left undecided.
    """
    return _Search(Graph(steps, Judge(steps, concentration), given, go_on), rng, go_on).run()


def trusted(graph: Graph, least: float = tuning.RARE) -> dict[Edge, int]:
    return {edge: target for edge, target in graph.targets.items() if graph.count(edge) >= least}


class _Search:
    """A change gives graphs, each from the one before."""

    def __init__(self, graph: Graph, rng: random.Random, go_on: Callable[[int], bool]) -> None:
        self._best, self._rng, self._go_on, self._judge = graph, rng, go_on, graph.judge
        self._failures = 0  # changes since the last clear gain

    def run(self) -> Graph:
        changes = [self._tidied, self._cloned]
        if self._judge.loose:
            changes[1:1] = self._regrown, self._parted
        work = tuning.WORK + min(tuning.MOST_WORK, tuning.WORK_A_STEP * len(self._best.steps))
        for change in islice(cycle(changes), tuning.CHANGES):
            best = self._best
            patience = tuning.STUBBORN if best.mixed and not self._judge.loose else tuning.PATIENCE
            spent = self._failures >= patience or self._judge.work > work
            if spent or not (best.whole and best.targets and self._go_on(0)):
                break
            self._failures += 1
            for graph in change(best):
                if not graph.whole:
                    break
                if graph.score > self._best.score:
                    self._failures *= graph.score < self._best.score + tuning.GAIN
                    self._best = graph
        return self._best

    def _tidied(self, graph: Graph) -> Iterator[Graph]:
        rare = tuning.RARE * 2 ** self._rng.uniform(-3, 1 if self._judge.exact else 0)
        yield self._grown(graph, rerouted(self._walks(graph, len(graph.states)), rare))

    def _cloned(self, graph: Graph) -> Iterator[Graph]:
        """Without chance, failures earn more rounds. Most clones are twins, and go again."""
        if graph.mixed and len(graph.states) <= tuning.SMALL:
            rounds = tuning.ROUNDS * (1 if self._judge.loose else 1 + self._failures // 2)
            rng = np.random.default_rng(self._rng.getrandbits(32))
            graph = self._grown(graph, split(self._walks(graph, 2 * rounds), rounds, rng))
            for _ in range(2):
                yield (graph := next(self._tidied(graph)))

    def _regrown(self, graph: Graph) -> Iterator[Graph]:
        yield self._grown(graph, trusted(graph, tuning.RARE * 2 ** self._rng.uniform(-2, 1)))

    def _parted(self, graph: Graph) -> Iterator[Graph]:
        """With a new state for some of the edges into an old one: roughly the most blamed."""
        targets, blame = graph.targets, blame_of(self._walks(graph, tuning.DEPTH))
        entries = Counter([0, *targets.values()])
        parts = (edges for edges in blame if len(edges) < entries[targets[edges[0]]])
        worst = max(parts, key=lambda edges: blame[edges] * self._rng.uniform(0.3, 1), default=())
        yield self._grown(graph, targets | dict.fromkeys(worst, len(graph.states)))

    def _grown(self, graph: Graph, given: Targets) -> Graph:
        same = given == graph.targets
        return graph if same else Graph(graph.steps, self._judge, given, self._go_on)

    def _walks(self, graph: Graph, passes: int) -> Walks:
        self._judge.work += passes * len(graph.steps) // tuning.CELLS
        return Walks(graph, self._columns)

    @cached_property
    def _columns(self) -> Columns:
        return self._best.steps.columns(tuning.HORIZON)
