"""The update graph as far as it is guessed."""

import math
from copy import deepcopy
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import limits
from .control import Control
from .control import Word as Word

Ints = NDArray[np.signedinteger[Any]]
Floats = NDArray[np.float64]
Flags = NDArray[np.bool_]
Edge = tuple[int, int]  # a node t and a transition a into its state: the test "a, then t"

OPEN = -1


class Hypothesis:
    """Nodes are tests. The first are the bare sensors; some others are constants.

    `edges[t, a]` is the node taken to equal "a, then t", or OPEN: a leaf of the forest.
    Each control state numbers its own nodes, but all share the sensors and the constants.
    """

    def __init__(self, control: Control, sensors: int) -> None:
        self.control, self.sensors = control, sensors
        self.transitions = control.transitions
        shape = sensors, self.transitions
        self.edges: Ints = np.full(shape, OPEN)
        self.support: Floats = np.zeros(shape)  # readings that bore an edge out
        self.strikes: Ints = np.zeros(shape, np.intp)  # times that it was cut
        self.constant: Ints = np.full(sensors, -1)  # a constant node's value
        self.exists: Flags = np.ones((sensors, control.states), bool)
        # By two nodes and a state: whether they were seen to differ.
        self.apart: Flags = np.zeros((sensors, sensors, control.states), bool)
        self.version = 0

    def __len__(self) -> int:
        """The most nodes that a state can have."""
        return len(self.edges)

    @property
    def size(self) -> int:
        """The nodes of all states, with each constant counted once."""
        fixed = self.constant >= 0
        return int(self.exists[~fixed].sum() + fixed.sum())

    @property
    def capacity(self) -> int:
        """The number of nodes in a state beyond which no more leaves are promoted."""
        return math.isqrt(limits.MOST_PAIRS // self.transitions)

    @property
    def is_leaf(self) -> Flags:
        """An input is new at each moment, so its edges stay open and are no leaves."""
        leaves: Flags = (self.edges == OPEN) & self.exists[:, self.control.ends]
        leaves[: self.control.inputs] = False
        return leaves

    @property
    def may_copy(self) -> Flags:
        """By transition, the nodes that its edges can lead to."""
        control = self.control
        nodes: Flags = self.exists.T[control.starts]
        nodes[:, : control.inputs] = control.action[:, None] == np.arange(control.inputs)
        return nodes

    @property
    def lossy(self) -> bool:
        """Whether some action is seen to destroy information: two of its edges have one target."""
        ordered = np.sort(self.edges, axis=0)
        return bool(((ordered[1:] == ordered[:-1]) & (ordered[1:] != OPEN)).any())

    def copy(self) -> "Hypothesis":
        return deepcopy(self, {id(self.control): self.control})

    def add_constant(self, value: int) -> None:
        node = self._widen()
        self.edges[node], self.support[node], self.constant[node] = node, np.inf, value
        self.exists[node] = True
        self.version += 1

    def add_cycle(self, length: int, action: int, sensor: int, support: float) -> None:
        """Take it that so many of the action leave the sensor as it was."""
        node = sensor
        for _ in range(length - 1):
            node = self.promote((node, action), np.zeros(len(self), bool))
        self.merge((node, action), sensor, support)

    def promote(self, leaf: Edge, apart: Flags) -> int:
        """Make a node of a leaf. Its edge is true by definition, so its support is infinite."""
        state = self.control.starts[leaf[1]]
        others = np.flatnonzero(apart & self.exists[: len(apart), state])
        node = self._widen() if self.exists[:, state].all() else int(self.exists[:, state].argmin())
        self.exists[node, state] = True
        self.apart[node, others, state] = self.apart[others, node, state] = True
        self.merge(leaf, node, np.inf)
        return node

    def merge(self, leaf: Edge, node: int, support: float) -> None:
        self.edges[leaf], self.support[leaf] = node, support
        self.version += 1

    def fold(self, state: int, node: int, into: int) -> None:
        """Take two nodes to be one test."""
        arriving = (self.edges == node) & (self.control.starts == state)
        self.edges = np.where(arriving, np.where(self.may_copy[:, into], into, OPEN), self.edges)
        self.support[arriving] = 0
        gained = self.is_leaf[into] & (self.edges[node] != OPEN) & (self.control.ends == state)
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
        control, used = self.control, np.zeros_like(self.exists)
        used[: self.sensors] = used[self.constant >= 0] = True
        count = 0
        while count < (count := int(used.sum())):
            nodes, transitions = np.nonzero(used[:, control.ends] & (self.edges != OPEN))
            used[self.edges[nodes, transitions], control.starts[transitions]] = True
        gone = ~used[:, control.ends]
        self.edges[gone], self.support[gone], self.strikes[gone] = OPEN, 0, 0
        kept = np.flatnonzero(used.any(1))
        number = np.full(len(self) + 1, OPEN)
        number[kept] = np.arange(len(kept))
        self.edges = number[self.edges[kept]]
        self.support, self.strikes = self.support[kept], self.strikes[kept]
        self.constant, self.exists = self.constant[kept], used[kept]
        self.apart = (self.apart & used & used[:, None])[np.ix_(kept, kept)]
        self.version += 1

    def _widen(self) -> int:
        size, states = len(self), self.control.states
        self.edges = np.concatenate([self.edges, [[OPEN] * self.transitions]])
        self.support = np.concatenate([self.support, [[0.0] * self.transitions]])
        self.strikes = np.concatenate([self.strikes, [[0] * self.transitions]])
        self.exists = np.concatenate([self.exists, [[False] * states]])
        self.constant = np.concatenate([self.constant, [-1]])
        before, self.apart = self.apart, np.zeros((size + 1, size + 1, states), bool)
        self.apart[:size, :size] = before
        return size
