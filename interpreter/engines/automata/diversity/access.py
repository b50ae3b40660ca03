"""Ways about a graph: how to read each node, and how to come to know it beforehand."""

import random
from collections import deque

import numpy as np

from .hypothesis import OPEN, Edge, Flags, Hypothesis, Word


class AccessWords:
    """Holds until the graph changes. Its tables are by node and state; a place is an index of one.

    A node is knowable if its value can be had without spending it: a reading flows into it.
    Only such nodes can be compared with a leaf. To make one more node knowable, its word is
    repeated until the tests that this reads come round; `tips` has the leaf where that now ends.
    """

    def __init__(self, graph: Hypothesis) -> None:
        self._graph, self._control, self._states = graph, graph.control, graph.control.states
        self.version = graph.version
        self.edges: list[list[int]] = graph.edges.tolist()
        self._sensors = range(graph.sensors * self._states)  # their places
        self.words: dict[int, Word] = dict.fromkeys(self._sensors, ())
        # By place: each action that leads into its state, and the place that it copies.
        self.sources: list[list[tuple[int, int]]] = [[] for _ in range(graph.exists.size)]
        self._arrivals: list[list[int]] = [[] for _ in self.sources]
        self._survey()
        self._knowable = (graph.constant >= 0).repeat(self._states).tolist()
        self._rituals: dict[int, Word] = {}
        self.tips: dict[Edge, Word] = {}
        self._tipped: set[int] = set()  # states; each has one at a time
        self._spread([*self._sensors])
        for place in self.words:
            if not self._knowable[place]:
                self._repeat(place)
        self.knowable: Flags = np.reshape(self._knowable, graph.exists.shape)

    def _survey(self) -> None:
        """Give each node its shortest word."""
        control, states, words = self._control, self._states, self.words
        rows = [(0, 0, 0, 0)] * len(self.sources)
        rows[: len(words)] = [(place // states, 0, 0, 0) for place in words]
        entries = [[(n, *divmod(n, control.actions)) for n in each] for each in control.entries]
        order = list(words)
        for place in order:
            node, state = divmod(place, states)
            for transition, start, action in entries[state]:
                if (source := self.edges[node][transition] * states + start) < 0:
                    continue
                self.sources[place].append((action, source))
                self._arrivals[source].append(place)
                if source not in words:
                    words[source] = word = (action, *words[place])
                    rows[source] = rows[place][0], node, transition, len(word)
                    order.append(source)
        tables = np.transpose(rows).reshape(4, -1, states)
        self.sensor, self.parent, self.first_move, self.depth = tables

    def word(self, leaf: Edge) -> Word:
        node, transition = leaf
        place = node * self._states + self._control.ends.item(transition)
        return self.tips.get(leaf) or (transition % self._control.actions, *self.words[place])

    @property
    def spelling(self) -> Flags:
        """The edges that the nodes' words go by."""
        edges, deep = np.zeros_like(self._graph.edges, bool), self.depth > 0
        edges[self.parent[deep], self.first_move[deep]] = True
        return edges

    def compatible(self, leaf: Edge) -> set[int]:
        """The nodes that are read on the way to reading a leaf."""
        nodes = sensors = set(range(self._graph.sensors))
        path = self._control.path(leaf[1] // self._control.actions, self.word(leaf))
        for transition in reversed(path):
            nodes = {self.edges[node][transition] for node in nodes if node != OPEN} | sensors
        return nodes - {OPEN}

    def preparation(self, place: int, known: list[bool], rng: random.Random) -> tuple[int, Word]:
        """A state, and the shortest moves from it after which a knowable node is known."""
        luck = rng.random()
        ways: dict[int, Word] = {place: ()}
        queue = deque([place])
        fallback: tuple[int, Word] | None = None
        goal = place
        while queue:
            place = queue.popleft()
            if known[place] or place in self._sensors:
                return place % self._states, ways[place]
            if fallback is None and place in self._rituals:
                fallback = place % self._states, self._rituals[place] + ways[place]
            row = self.sources[place]
            first = int(luck * len(row))
            for action, source in row[first:] + row[:first]:
                if source not in ways:
                    ways[source] = (action, *ways[place])
                    queue.append(source)
        return fallback or (goal % self._states, ())

    def _repeat(self, place: int) -> None:
        """Section 2.5: repeat a test until its results are periodic, and so can be foreseen."""
        control, whole = self._control, self.words[place]
        node, state = divmod(place, self._states)
        back = control.route(control.after(state, whole), state)
        loop = control.path(state, whole + back)
        seen = set() if control.ends[loop[-1]] == state else {node}
        earlier: list[int] = []  # the moves that come before the word, backwards
        while node not in seen:
            seen.add(node)
            for transition in reversed(loop):
                earlier.append(transition % control.actions)
                if self.edges[node][transition] == OPEN:
                    if (start := transition // control.actions) not in self._tipped:
                        self._tipped.add(start)
                        self.tips[node, transition] = (*reversed(earlier), *whole)
                    return
                node = self.edges[node][transition]
        self._rituals[place] = (*reversed(earlier), *whole, *back)
        self._spread([place])

    def _spread(self, places: list[int]) -> None:
        for place in places:
            self._knowable[place] = True
            for later in self._arrivals[place]:
                if not self._knowable[later]:
                    self._knowable[later] = True
                    places.append(later)
