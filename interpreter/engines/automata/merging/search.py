"""Improving a graph: forget the edges that are in doubt, grow it again, and keep the better."""

import random
from collections import Counter
from collections.abc import Callable
from functools import cached_property
from itertools import cycle, islice

from . import tuning
from .blame import Blame, blame_of
from .evidence import Judge
from .growing import Edge, Graph, Targets
from .steps import Steps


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
    judge = Judge(steps, concentration)
    best = _Changes(Graph(steps, judge, given, go_on), rng)
    failures = 0
    for change in islice(cycle(_Changes.ALL), tuning.CHANGES if best.graph.whole else 0):
        failures += 1
        if (kept := change(best)) != best.graph.targets:
            graph = Graph(steps, judge, kept, go_on)
            if graph.whole and graph.score > best.graph.score:
                failures *= graph.score < best.graph.score + 1
                best = _Changes(graph, rng)
        if failures >= tuning.PATIENCE * (1 + best.graph.contradicted) or judge.work > tuning.WORK:
            break
    return best.graph


def trusted(graph: Graph, least: float = tuning.RARE) -> dict[Edge, int]:
    return {edge: target for edge, target in graph.targets.items() if graph.count(edge) >= least}


class _Changes:
    """Each gives the edges to grow from."""

    def __init__(self, graph: Graph, rng: random.Random) -> None:
        self.graph, self._rng = graph, rng

    def without_rare(self) -> Targets:
        return trusted(self.graph, tuning.RARE * 2 ** self._rng.uniform(-2, 1))

    def without_blamed(self) -> Targets:
        suspects = (edges[0] for edges in self._suspects() if len(edges) == 1)
        forgotten = set(islice(suspects, self._rng.choice((3, 10, 30))))
        return {edge: to for edge, to in self.graph.targets.items() if edge not in forgotten}

    def without_twins(self) -> Targets:
        """Less the edges into a state that is much like a busier one."""
        graph, entries = self.graph, Counter[int]()
        for edge, target in graph.targets.items():
            entries[target] += graph.count(edge)
        kept = [] if graph.steps.adrift else [0]
        depth = graph.judge.depth
        for number, _ in entries.most_common():
            fits = (graph.judge.compare(graph.states[number], graph.states[n], depth) for n in kept)
            if number and all(doubt >= tuning.DOUBT for _, doubt in fits):
                kept.append(number)
        return {edge: to for edge, to in graph.targets.items() if to in kept}

    def with_split(self) -> Targets:
        """A new state for some of the edges into an old one."""
        targets = self.graph.targets
        entries = Counter([0, *targets.values()])
        parts = (edges for edges in self._suspects() if len(edges) < entries[targets[edges[0]]])
        return {**targets, **dict.fromkeys(next(parts, ()), len(self.graph.states))}

    ALL = without_rare, without_blamed, without_twins, with_split

    def _suspects(self) -> list[tuple[Edge, ...]]:
        """Roughly the worst first, so that a second try differs."""
        blame = self._blame
        return sorted(blame, key=lambda edges: -blame[edges] * self._rng.uniform(0.3, 1))

    @cached_property
    def _blame(self) -> Blame:
        return blame_of(self.graph)
