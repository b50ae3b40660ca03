"""Where each test's value came from, at every moment of the trace."""

import numpy as np

from ..trace import RESET, Trace
from .sketch import OPEN, Edge, Flags, Ints, Sketch

UNREAD = -1
MOST_CELLS = 1 << 25


class Threads:
    """A cell is a node at a moment. An edge says that a cell copies one of the moment before.

    Cells that copy each other form a thread, which has one value: any one reading gives it, and
    two that differ contradict the sketch. A thread is named by its root, the earliest cell.
    Memory is bounded by forgetting the oldest moments; `start` is the first that is kept.
    """

    def __init__(self, sketch: Sketch, trace: Trace) -> None:
        self._sketch = sketch
        self._trace = trace
        self.rebuild()

    def rebuild(self) -> None:
        """Work everything out afresh, as is needed once an edge is cut or nodes are renumbered."""
        self.width = len(self._sketch) * 5 // 4 + 8
        self._most_rows = MOST_CELLS // self.width
        self.start = max(0, self._trace.now - self._most_rows * 2 // 3)
        self._up = np.arange(self.width, dtype=np.int32)
        self._value = np.full(self.width, UNREAD, np.int32)
        self._moves = np.empty(0, np.intp)
        self._rows = 1
        self._readings: dict[int, int] = {}
        self._valued = np.empty(0, np.intp)
        self._newly_valued: list[int] = []
        self.contradicted = False
        self._value[: len(self._sketch)] = self._sketch.constant
        self._wire()
        self.catch_up()

    def catch_up(self) -> None:
        """Take in the moves and readings that the trace has gained."""
        trace, width = self._trace, self.width
        rows = trace.now - self.start + 1
        if rows > self._most_rows:
            self.rebuild()
            return
        self._reserve(rows)
        up = self._up
        self._take_readings(self._rows - 1)
        for row in range(self._rows, rows):
            move = self._moves[row - 1] = trace.moves[self.start + row - 1]
            at = row * width
            up[at : at + width] = up[at - width : at + width][self._sources[move]]
            self._take_readings(row)
        self._rows = rows

    def link(self, edge: Edge) -> None:
        """Take in an edge that the sketch has gained, perhaps to a new node."""
        if len(self._sketch) > self.width:
            self.rebuild()
            return
        node, action = edge
        target = self._sketch.edges[edge]
        self._sources[action, node] = target
        before = np.flatnonzero(self._moves[: self._rows - 1] == action) * self.width
        cells = before + self.width + node
        roots = self._up[before + target]
        while not np.array_equal(roots, self._up[cells]):
            self._up[cells] = roots
            roots = self._up[roots]
        values = self._value[cells]
        roots, values = roots[values != UNREAD], values[values != UNREAD]
        unread = self._value[roots] == UNREAD
        self._value[roots[unread]] = values[unread]
        self.contradicted |= bool((self._value[roots] != values).any())
        self._roots((self._rows - 1) * self.width + np.arange(self.width))

    @property
    def rows(self) -> int:
        return self._rows

    def present(self) -> Ints:
        """The root of each node's thread now."""
        at = (self._rows - 1) * self.width
        return self._up[at : at + len(self._sketch)]

    def value_of(self, roots: Ints) -> Ints:
        return self._value[roots]

    def values(self, rows: Ints, nodes: Ints) -> Ints:
        return self._value[self._roots(rows * self.width + nodes)]

    def origins(self, roots: Ints) -> tuple[Ints, Ints, Ints]:
        """Of the threads that begin at a leaf: which they are, the leaf, and the row before."""
        rows, nodes = np.divmod(roots, self.width)
        which = np.flatnonzero(rows > 0)
        which = which[self._moves[rows[which] - 1] != RESET]
        rows = rows[which] - 1
        return which, nodes[which] * self._sketch.actions + self._moves[rows], rows

    def valued_roots(self) -> Ints:
        cells = np.concatenate([self._valued, np.array(self._newly_valued, np.intp)])
        self._valued, self._newly_valued = np.unique(self._roots(cells)), []
        return self._valued

    def checks(self) -> tuple[Ints, Ints, Flags]:
        """Each foretold reading, the one before it on its thread, and whether they differ."""
        constants = np.flatnonzero(self._sketch.constant >= 0)
        cells = np.concatenate([constants, np.fromiter(self._readings, np.intp)])
        values = np.fromiter(self._readings.values(), np.intp)
        values = np.concatenate([self._sketch.constant[constants], values])
        roots = self._roots(cells)
        order = np.lexsort((cells, roots))
        cells, values, roots = cells[order], values[order], roots[order]
        late = np.flatnonzero(roots[1:] == roots[:-1]) + 1
        # A constant is as good as read at every moment, so it is the nearest witness.
        early = np.where(
            np.isin(roots[late], constants), np.searchsorted(roots, roots[late]), late - 1
        )
        return cells[late], cells[early], values[late] != values[early]

    def paths(self, late: Ints, early: Ints) -> tuple[Ints, Ints, Ints]:
        """Each use of an edge on the way between two cells of a thread: pair, edge and row."""
        sketch, pair = self._sketch, np.arange(len(late))
        uses = []
        while len(pair):
            rows, nodes = np.divmod(late, self.width)
            going = (late != early) & (sketch.constant[nodes] < 0)
            pair, early, rows = pair[going], early[going], rows[going] - 1
            edges = nodes[going] * sketch.actions + self._moves[rows]
            uses.append((pair, edges, rows))
            late = rows * self.width + sketch.edges.ravel()[edges]
            late, early = np.maximum(late, early), np.minimum(late, early)
        pair, edges, rows = map(np.concatenate, zip(*uses, strict=True))
        return pair, edges, rows

    def move_before(self, rows: Ints, steps: Ints | int) -> Ints:
        return self._moves[np.maximum(rows - steps, 0)]

    def _roots(self, cells: Ints) -> Ints:
        first = roots = self._up[cells]
        while not np.array_equal(above := self._up[roots], roots):
            roots = above
        if roots is not first:
            self._up[cells] = roots
        return roots

    def _take_readings(self, row: int) -> None:
        for sensor, value in self._trace.readings[self.start + row].items():
            cell = row * self.width + sensor
            if cell not in self._readings:
                self._readings[cell] = value
                root = int(self._up[cell])
                known = self._value[root]
                if known == UNREAD:
                    self._value[root] = value
                    self._newly_valued.append(root)
                elif known != value:
                    self.contradicted = True

    def _wire(self) -> None:
        """For each move, each cell's source within two rows; the last entry serves RESET."""
        sketch = self._sketch
        self._sources = np.tile(np.arange(self.width) + self.width, (sketch.actions + 1, 1))
        nodes, actions = np.nonzero(sketch.edges != OPEN)
        self._sources[actions, nodes] = sketch.edges[nodes, actions]
        constants = np.flatnonzero(sketch.constant >= 0)
        self._sources[RESET, constants] = constants

    def _reserve(self, rows: int) -> None:
        if rows > len(self._moves):
            rows = min(rows * 3 // 2 + 64, self._most_rows)
            have, want = len(self._up), rows * self.width
            self._up = np.concatenate([self._up, np.arange(have, want, dtype=np.int32)])
            self._value = np.concatenate([self._value, np.full(want - have, UNREAD, np.int32)])
            self._moves = np.resize(self._moves, rows)
