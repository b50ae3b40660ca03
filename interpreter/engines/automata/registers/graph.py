"""The update graph as far as it is guessed, with nodes for each control state."""

from collections import Counter
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..trace import RESET
from .alphabet import Letters

Ints = NDArray[np.signedinteger[Any]]
Edge = tuple[int, int]  # a transition, and a register of its target
Register = tuple[int, int]  # a control state, and a number among its registers

# A source is a register of the state before, or one of these, or a constant, from CONSTANT down.
OPEN, WRITE, ABSENT, CONSTANT = -1, -2, -3, -4


def constant(value: int) -> int:
    """The source that is this value; and the value that this source is."""
    return CONSTANT - value


class Filler(NamedTuple):
    """Letters from a state that bring a known value, mostly their first write, to a register."""

    start: int
    letters: Letters


class Graph:
    """A register is a test: some letters, then a sensor. The first are the bare sensors.

    Transitions are numbered by state and then by letter. Two more follow, which both lead to
    state 0 and keep nothing: the reset, and a gap in the walk.
    """

    def __init__(self, targets: Sequence[Sequence[int]], sensors: int, use_reset: bool) -> None:
        self.targets, self.sensors, self.letters = targets, sensors, len(targets[0])
        self.reset, self.gap = len(targets) * self.letters, len(targets) * self.letters + 1
        self.use_reset = use_reset
        self.ends = np.array([*(target for row in targets for target in row), 0])
        self.sources: Ints = np.full((self.gap + 1, sensors), OPEN, np.int32)
        self.tests: list[list[Letters]] = [[()] * sensors for _ in targets]
        self.read_by = [[*range(sensors)] for _ in targets]  # the sensor that ends each test
        self.defining: dict[Edge, Register] = {}  # each is true by the definition of its source
        self.detours: dict[Register, Filler] = {}  # seen to work, by edges that may not be known
        self.strikes = Counter[Edge]()  # times that it was cut
        self.miscopies = 0  # cuts, but for those of constants, which are often guessed too soon
        self.tries = Counter[Edge]()  # experiments on it since it was opened

    @property
    def width(self) -> int:
        return int(self.sources.shape[1])

    def edges(self, wanted: NDArray[np.bool_]) -> list[Edge]:
        """Those that hold in a table of the shape of `sources`."""
        rows, registers = np.nonzero(wanted[: self.reset + self.use_reset])
        return list(zip(rows.tolist(), registers.tolist(), strict=True))

    @property
    def open_edges(self) -> list[Edge]:
        return self.edges(self.sources == OPEN)

    def after(self, state: int, letters: Letters) -> int:
        for letter in letters:
            state = 0 if letter == RESET else self.targets[state][letter]
        return state

    def start_of(self, edge: Edge) -> int:
        return edge[0] // self.letters

    def end_of(self, edge: Edge) -> Register:
        return self.ends.item(edge[0]), edge[1]

    def test_of(self, edge: Edge) -> Letters:
        """The letters that take the edge and read its register."""
        transition, register = edge
        letter = RESET if transition == self.reset else transition % self.letters
        return letter, *self.tests[self.ends[transition]][register]

    def promote(self, edge: Edge) -> None:
        """Makes the edge's test a new register of the state that it leaves."""
        state = self.start_of(edge)
        register = len(self.tests[state])
        if register == self.width:
            self.sources = np.pad(self.sources, ((0, 0), (0, 1)), constant_values=ABSENT)
        self.sources[[*np.flatnonzero(self.ends == state), self.gap], register] = OPEN
        self.tests[state].append(self.test_of(edge))
        self.read_by[state].append(self.read_by[self.ends[edge[0]]][edge[1]])
        self.sources[edge] = register
        self.defining[edge] = state, register

    def path(self, state: int, letters: Letters) -> list[int]:
        """The transitions that the letters take."""
        transitions = []
        for letter in letters:
            transitions.append(state * self.letters + letter)
            state = self.targets[state][letter]
        return transitions

    def cut(self, edge: Edge) -> None:
        self.miscopies += int(self.sources[edge] > CONSTANT)
        self.sources[edge] = OPEN
        self.strikes[edge] += 1
        self.tries[edge] = 0
