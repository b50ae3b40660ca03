"""Ways about a graph: how to read each node, and how to come to know it beforehand."""

import random
from collections import deque

import numpy as np

from .hypothesis import OPEN, Edge, Flags, Hypothesis, Word


class AccessWords:
    """Holds until the graph changes.

    A node is knowable if its value can be had without spending it: a reading flows into it.
    Only such nodes can be compared with a leaf. To make one more node knowable, its word is
    repeated until the tests that this reads come round; `tips` has the leaf where that now ends.
    """

    def __init__(self, graph: Hypothesis) -> None:
        self._graph = graph
        self.version = graph.version
        self.edges: list[list[int]] = graph.edges.tolist()
        self.words: dict[int, Word] = dict.fromkeys(range(graph.sensors), ())
        self.sensor = np.zeros(len(graph), np.intp)
        self.sensor[: graph.sensors] = np.arange(graph.sensors) % (graph.sensors // graph.modes)
        self.parent = np.zeros(len(graph), np.intp)
        self.first_move = np.zeros(len(graph), np.intp)
        self._arrivals: list[list[int]] = [[] for _ in self.edges]
        self._survey()
        self.depth = np.array([len(self.words.get(node, ())) for node in range(len(graph))])
        self.knowable: Flags = np.zeros(len(graph), bool)
        self._rituals: dict[int, Word] = {}
        self.tips: dict[Edge, Word] = {}
        self._find_knowable()

    def _survey(self) -> None:
        """Give each node its shortest word."""
        order = list(self.words)
        for node in order:
            for action, target in enumerate(self.edges[node]):
                if target == OPEN:
                    continue
                self._arrivals[target].append(node)
                if target not in self.words:
                    self.words[target] = (action, *self.words[node])
                    self.sensor[target] = self.sensor[node]
                    self.parent[target], self.first_move[target] = node, action
                    order.append(target)

    def word(self, leaf: Edge) -> Word:
        return self.tips.get(leaf) or (leaf[1], *self.words[leaf[0]])

    def compatible(self, leaf: Edge) -> set[int]:
        """The nodes that are read on the way to reading a leaf."""
        sensors = set(range(self._graph.sensors))
        nodes = sensors
        for action in reversed(self.word(leaf)):
            nodes = {self.edges[node][action] for node in nodes if node != OPEN} | sensors
        return nodes - {OPEN}

    def preparation(self, node: int, known: list[bool], rng: random.Random) -> Word:
        """The shortest moves after which a knowable node is known."""
        first, sensors = int(rng.random() * self._graph.actions), self._graph.sensors
        ways: dict[int, Word] = {node: ()}
        queue = deque([node])
        fallback: Word | None = None
        while queue:
            node = queue.popleft()
            if known[node] or node < sensors:
                return ways[node]
            if fallback is None and node in self._rituals:
                fallback = self._rituals[node] + ways[node]
            row = self.edges[node]
            for action in range(first - len(row), first):
                source = row[action]
                if source != OPEN and source not in ways:
                    ways[source] = (action % len(row), *ways[node])
                    queue.append(source)
        return fallback or ()

    def _find_knowable(self) -> None:
        graph = self._graph
        self.knowable[graph.constant >= 0] = True
        self._spread(list(range(graph.sensors)))
        for node in self.words:
            if not self.knowable[node]:
                self._repeat(node)

    def _repeat(self, node: int) -> None:
        """Section 2.5: repeat a test until its results are periodic, and so can be foreseen."""
        word = self.words[node]
        seen, at, whole = set(), node, word
        while at not in seen:
            seen.add(at)
            for action in reversed(word):
                whole = (action, *whole)
                if self.edges[at][action] == OPEN:
                    if not self.tips:
                        self.tips[at, action] = whole
                    return
                at = self.edges[at][action]
        self._rituals[node] = whole
        self._spread([node])

    def _spread(self, nodes: list[int]) -> None:
        self.knowable[nodes] = True
        for node in nodes:
            for later in self._arrivals[node]:
                if not self.knowable[later]:
                    self.knowable[later] = True
                    nodes.append(later)
