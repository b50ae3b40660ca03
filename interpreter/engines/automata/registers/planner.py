"""Experiments on edges: write into a likely source, take the edge, and read its register."""

import random
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from ....core.graphs import Search, routes
from ..trace import RESET
from . import tuning
from .alphabet import Alphabet, Letters
from .graph import CONSTANT, OPEN, WRITE, Edge, Filler, Graph, Register
from .merging import Evidence


class Planner:
    def __init__(self, graph: Graph, alphabet: Alphabet, rng: random.Random) -> None:
        self._graph, self._alphabet, self._rng = graph, alphabet, rng
        self._routes: dict[int, dict[int, list[int]]] = {}
        self._fillers: dict[Register, Filler] = {}
        self._detours = Counter[Register]()

    def brief(self) -> None:
        """Finds for each register a state, and letters from there that give it a known value."""
        graph = self._graph
        onward: defaultdict[Register, list[tuple[int, Register]]] = defaultdict(list)
        for edge in graph.edges(graph.sources >= 0):
            state, letter = divmod(edge[0], graph.letters)
            onward[state, graph.sources.item(edge)].append((letter, graph.end_of(edge)))
        for exits in onward.values():
            self._rng.shuffle(exits)
        sensors = [(s, r) for s in range(len(graph.targets)) for r in range(graph.sensors)]
        self._fillers = {}
        for starts in (
            {register: Filler(register[0], ()) for register in sensors},
            graph.detours,
            self._entries(graph.edges(graph.sources == WRITE)),
        ):
            search = Search(starts, onward.__getitem__)
            for number, register in enumerate(search):
                start, letters = search.path(number)
                self._fillers[register] = Filler(
                    starts[start].start, starts[start].letters + letters
                )

    def _entries(self, edges: list[Edge]) -> dict[Register, Filler]:
        self._rng.shuffle(edges)
        graph = self._graph
        return {graph.end_of(e): Filler(graph.start_of(e), (e[0] % graph.letters,)) for e in edges}

    def detours(self) -> Iterator[tuple[Register, Filler]]:
        """A register that nothing is known to fill cannot be ruled out as a source, and so holds
        up its state. Its value goes on to another, so the way back from there may well fill it.
        """
        graph = self._graph
        for edge, (state, register) in list(graph.defining.items()):
            source, tries = graph.end_of(edge), self._detours[state, register]
            start, filler = self._fillers.get(source, (0, ()))
            unfilled = (state, register) not in self._fillers and tries < tuning.DETOURS
            if unfilled and filler and self._alphabet.writes(filler[0]):
                self._detours[state, register] += 1
                stir = self._alphabet.scatter(min(tries, self._rng.randint(1, 3)))
                way = (*stir, *self.route(graph.after(source[0], stir), state))
                if way and RESET not in way:
                    yield (state, register), Filler(start, filler + way)

    def experiment(
        self, here: int, edges: Sequence[Edge], evidence: Mapping[Edge, Evidence]
    ) -> Letters:
        """The best of a few, by its length and by how often its edge has been tried."""
        graph, rng = self._graph, self._rng
        stir = self._alphabet.scatter(rng.choice((0, 0, 1, 2)))
        here = graph.after(here, stir)
        drawn = rng.choices(edges, k=tuning.CHOICES)
        words = {edge: self._word(here, edge, evidence.get(edge)) for edge in drawn}
        edge = min(words, key=lambda edge: len(words[edge]) * (2 + graph.tries[edge]))
        graph.tries[edge] += 1
        return stir + words[edge]

    def _word(self, here: int, edge: Edge, evidence: Evidence | None) -> Letters:
        graph = self._graph
        if edge[0] == graph.reset:
            return graph.test_of(edge)
        state = graph.start_of(edge)
        start, filler = self._fillers.get((state, self._rival(edge, evidence)), (state, ()))
        return *self.route(here, start), *filler, *graph.test_of(edge)

    def _rival(self, edge: Edge, evidence: Evidence | None) -> int:
        graph, rng = self._graph, self._rng
        if (source := graph.sources.item(edge)) != OPEN and source > CONSTANT:
            return int(source)
        if source != OPEN or not (evidence and evidence.rivals):
            return rng.randrange(len(graph.tests[graph.start_of(edge)]))
        rivals = evidence.rivals
        weights = [tuning.FAVOUR ** evidence.prior[r] * (1 + 3 * n) for r, n in rivals.items()]
        return rng.choices([*rivals], weights)[0]

    def route(self, here: int, there: int) -> list[int]:
        """By a reset only if there is no other way, since that wipes what was written."""
        if here not in self._routes:
            self._routes[here] = dict(routes(here, lambda s: enumerate(self._graph.targets[s])))
        if there in self._routes[here]:
            return self._routes[here][there]
        return [RESET, *self.route(0, there)]
