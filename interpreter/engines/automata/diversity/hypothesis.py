"""The update graph as far as it is guessed."""

import math
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import limits

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Word = tuple[int, ...]
Edge = tuple[int, int]  # a node t and an action a: the test "a, then t"

OPEN = -1
EITHER = -1  # the mode of a constant


class Hypothesis:
    """Nodes are tests. The first are the bare sensors; some others are constants.

    `edges[t, a]` is the node taken to equal "a, then t", or OPEN: a leaf of the forest.
    """

    def __init__(self, toggles: Flags, sensors: int) -> None:
        self.toggles = toggles  # the actions that flip the mode
        self.modes = 2 if toggles.any() else 1
        self.mode: Ints = np.arange(self.modes).repeat(sensors)  # in which a node is a test
        actions = self.actions = len(toggles)
        sensors = self.sensors = sensors * self.modes
        self.edges: Ints = np.full((sensors, actions), OPEN)
        self.support: Floats = np.zeros((sensors, actions))  # readings that bore an edge out
        self.strikes: Ints = np.zeros((sensors, actions), np.intp)  # times that it was cut
        self.constant: Ints = np.full(sensors, -1)  # a constant node's value
        self.apart: Flags = np.zeros((sensors, sensors), bool)  # nodes seen to differ
        self.version = 0

    def __len__(self) -> int:
        return len(self.edges)

    @property
    def capacity(self) -> int:
        """The number of nodes beyond which no more leaves are promoted."""
        return math.isqrt(limits.MOST_PAIRS // self.actions)

    @property
    def lossy(self) -> bool:
        """Whether some action is seen to destroy information: two of its edges have one target."""
        ordered = np.sort(self.edges, axis=0)
        return bool(((ordered[1:] == ordered[:-1]) & (ordered[1:] != OPEN)).any())

    @property
    def edge_modes(self) -> Ints:
        """The mode in which each edge is a test."""
        modes: Ints = self.mode[:, None] ^ self.toggles
        return modes

    def in_mode(self, modes: Ints | int) -> Flags:
        """For a mode, or for each of a column of modes, which nodes are tests in it."""
        fits: Flags = (self.mode == modes) | (self.mode == EITHER) | (modes == EITHER)
        return fits

    def add_constant(self, value: int) -> None:
        node = self._add_node(EITHER)
        self.edges[node], self.support[node], self.constant[node] = node, np.inf, value

    def add_cycle(self, length: int, action: int, sensor: int, support: float) -> None:
        """Take it that so many of the action leave the sensor as it was."""
        node = sensor
        for _ in range(length - 1):
            self.promote((node, action), np.zeros(len(self), bool))
            node = len(self) - 1
        self.merge((node, action), sensor, support)

    def promote(self, leaf: Edge, apart: Flags) -> None:
        """Make a node of a leaf. Its edge is true by definition, so its support is infinite."""
        node = self._add_node(self.mode[leaf[0]] ^ self.toggles[leaf[1]])
        self.edges[leaf], self.support[leaf] = node, np.inf
        self.apart[node, :node] = self.apart[:node, node] = (
            apart & self.in_mode(self.mode[node])[:node]
        )

    def merge(self, leaf: Edge, node: int, support: float) -> None:
        self.edges[leaf], self.support[leaf] = node, support
        self.version += 1

    def fold(self, node: int, into: int) -> None:
        """Take two nodes to be one test."""
        self.support[self.edges == node] = 0
        self.edges[self.edges == node] = into
        gained = (self.edges[into] == OPEN) & (self.edges[node] != OPEN)
        self.edges[into, gained] = self.edges[node, gained]
        self.support[into, gained] = self.support[node, gained]

    def cut(self, edge: Edge) -> None:
        self.edges[edge], self.support[edge] = OPEN, 0
        self.strikes[edge] += 1
        self.apart[:] = False  # the edge may have been what told two nodes apart

    def clear(self) -> None:
        self.edges[self.constant < 0] = OPEN
        self.strikes[:] = 0
        self.apart[:] = False

    def prune(self) -> None:
        """Drop the nodes that no sensor depends on."""
        edges = self.edges.tolist()
        order = [*range(self.sensors), *np.flatnonzero(self.constant >= 0).tolist()]
        seen = {OPEN, *order}
        for node in order:
            fresh = set(edges[node]) - seen
            seen |= fresh
            order += fresh
        kept = np.array(sorted(order))
        number = np.full(len(self) + 1, OPEN)
        number[kept] = np.arange(len(kept))
        self.edges = number[self.edges[kept]]
        self.support, self.strikes = self.support[kept], self.strikes[kept]
        self.constant, self.mode = self.constant[kept], self.mode[kept]
        self.apart = self.apart[np.ix_(kept, kept)]
        self.version += 1

    def _add_node(self, mode: int) -> int:
        size, actions = len(self), self.actions
        self.mode = np.concatenate([self.mode, [mode]])
        self.edges = np.concatenate([self.edges, [[OPEN] * actions]])
        self.support = np.concatenate([self.support, [[0.0] * actions]])
        self.strikes = np.concatenate([self.strikes, [[0] * actions]])
        self.constant = np.concatenate([self.constant, [-1]])
        before, self.apart = self.apart, np.zeros((size + 1, size + 1), bool)
        self.apart[:size, :size] = before
        self.version += 1
        return size
