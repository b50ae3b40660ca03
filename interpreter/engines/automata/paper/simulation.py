"""Theorem 1, run along the trace on a forest that need not be finished."""

from ..trace import RESET, Trace
from .forest import Forest


class Simulation:
    """Each class holds a numbered cell, and a move passes the cells along the known edges.

    A class with no edge for the move gets a new, empty cell. A reading fills the sensor's cell,
    and so gives a value to every class that held that cell earlier or holds it later.
    """

    def __init__(self, forest: Forest, trace: Trace, since: int) -> None:
        self.cells: list[int] = []
        self.values: dict[int, int] = {}  # of the cells that have been filled
        self.contradicted = False
        self.time = since
        self._forest = forest
        self._trace = trace
        self._issued = 0

    def advance(self) -> None:
        """Take in the next move."""
        self._read()
        action, cells, fresh = self._trace.moves[self.time], self.cells, self._issued
        self._issued += len(cells)
        self.time += 1
        if action == RESET:
            self.cells = []
        else:
            self.cells = [
                fresh + t if (source := row[action]) is None else cells[source]
                for t, row in enumerate(self._forest.edges)
            ]

    def catch_up(self) -> None:
        while self.time < self._trace.now:
            self.advance()
        self._read()

    def known(self, cells: list[int] | None = None) -> dict[int, int]:
        """The value of each class that has one, now or when it held `cells`."""
        held = self.cells if cells is None else cells
        return {t: self.values[cell] for t, cell in enumerate(held) if cell in self.values}

    def _read(self) -> None:
        while len(self.cells) < len(self._forest.edges):
            self.cells.append(self._issued)
            self._issued += 1
        roots = self._forest.roots
        for sensor, value in self._trace.readings[self.time].items():
            if sensor < len(roots):
                cell = self.cells[roots[sensor]]
                self.contradicted |= self.values.setdefault(cell, value) != value
