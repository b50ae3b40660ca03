"""Where each test's value came from, at every moment of the trace."""

from array import array
from itertools import islice

import numpy as np

from ..trace import RESET, Trace
from . import limits
from .control import Clock
from .hypothesis import OPEN, Edge, Flags, Hypothesis, Ints

UNREAD = -1


def distinct(numbers: Ints) -> Ints:
    """In order. On short arrays this is several times quicker than `np.unique`."""
    ordered = np.sort(numbers)
    return np.concatenate([ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]]])


class Propagation:
    """A cell is a node at a moment. An edge says that a cell copies one of the moment before.

    Cells that copy each other form a thread, which has one value: any one reading gives it, and
    two that differ contradict the graph. A thread is named by its root, the earliest cell.
    Memory is bounded by forgetting the oldest moments; `start` is the first that is kept.
    """

    def __init__(self, graph: Hypothesis, trace: Trace) -> None:
        self._graph = graph
        self._trace = trace
        self.rebuilds = 0
        self.work = 0  # since the learner last collected it
        self.clock = Clock(trace, graph.control)
        self.rebuild()

    def rebuild(self) -> None:
        """Work everything out afresh, as is needed once an edge is cut or nodes are renumbered."""
        self.rebuilds += 1
        self.width = len(self._graph) * 5 // 4 + 8
        self._most_rows = max(limits.MOST_CELLS // self.width, limits.LEAST_ROWS)
        self.start = max(0, self._trace.now - self._most_rows * 2 // 3)
        self._up = np.arange(self.width, dtype=np.int32)
        self._value = np.full(self.width, UNREAD, np.int32)
        self._moves = np.empty(0, np.intp)
        self._rows = 1
        self._home = 0  # the row after the first reset, if every reset gives the same values
        self._cells = array("q")  # those that were read, in order
        self._readings = array("q")
        self._taken = 0  # readings of the last row that are in
        self._newly_valued: list[int] = []
        self.contradicted = False
        self._value[: len(self._graph)] = self._graph.constant
        self._wire()
        self.catch_up()

    def catch_up(self) -> None:
        """Take in the moves and readings that the trace has gained."""
        trace, width = self._trace, self.width
        rows = trace.now - self.start + 1
        self.clock.catch_up()
        if rows > self._most_rows:
            self.rebuild()
            return
        self._reserve(rows)
        self.work += (rows - self._rows) * (3 + width // 50)
        up = self._up
        if len(trace.readings[self.start + self._rows - 1]) > self._taken:
            self._take_readings(self._rows - 1, self._taken)
        moves = self.clock.transitions[self.start + self._rows - 1 :]
        self._moves[self._rows - 1 : rows - 1] = moves
        for row, move in enumerate(moves, self._rows):
            at = row * width
            up[at : at + width] = up[at - width : at + width].take(self._sources[move])
            if move == RESET and self._graph.control.same_start:
                self._home, inputs = self._home or row, self._graph.control.inputs
                up[at + inputs : at + width] = up[self._home * width :][inputs:width]
            if trace.readings[self.start + row]:
                self._take_readings(row, 0)
        self._rows, self._taken = rows, len(trace.readings[-1])

    def link(self, edge: Edge) -> None:
        """Take in an edge that the graph has gained, perhaps to a new node."""
        if len(self._graph) > self.width:
            self.rebuild()
            return
        node, action = edge
        target = self._graph.edges[edge]
        self._sources[action, node] = target
        before = np.flatnonzero(self._moves[: self._rows - 1] == action) * self.width
        cells = before + self.width + node
        roots = self._up[before + target]
        while np.count_nonzero(roots != self._up[cells]):
            self._up[cells] = roots
            roots = self._up[roots]
        values = self._value[cells]
        roots, values = roots[values != UNREAD], values[values != UNREAD]
        unread = self._value[roots] == UNREAD
        self._value[roots[unread]] = values[unread]
        self._newly_valued += roots[unread].tolist()
        self.contradicted |= bool((self._value[roots] != values).any())
        self._roots((self._rows - 1) * self.width + np.arange(self.width))

    @property
    def rows(self) -> int:
        return self._rows

    @property
    def state(self) -> int:
        return self.clock.states[-1]

    def present(self) -> Ints:
        """The root of each node's thread now."""
        at = (self._rows - 1) * self.width
        return self._up[at : at + len(self._graph)]

    def start_values(self) -> Ints:
        values = self.values(np.array(self._home), np.arange(len(self._graph)))
        return values if self._home else self._graph.constant

    def foretells(self, node: int) -> bool:
        return bool(self._value.item(self._up.item((self._rows - 1) * self.width + node)) != UNREAD)

    def value_of(self, roots: Ints) -> Ints:
        return self._value.take(roots)

    def roots(self, rows: Ints, nodes: Ints) -> Ints:
        return self._roots(rows * self.width + nodes)

    def values(self, rows: Ints, nodes: Ints) -> Ints:
        return self._value.take(self.roots(rows, nodes))

    def origins(self, roots: Ints) -> tuple[Ints, Ints, Ints]:
        """Of the threads that begin at a leaf: which they are, the leaf, and the row before."""
        rows, nodes = np.divmod(roots, self.width)
        which = np.flatnonzero((rows > 0) & (nodes >= self._graph.control.inputs))
        which = which[self._moves[rows[which] - 1] != RESET]
        rows = rows[which] - 1
        return which, nodes[which] * self._graph.transitions + self._moves[rows], rows

    def valued(self) -> Ints:
        """The roots of all threads that have been read."""
        return distinct(self._roots(self._read_cells()))

    def take_newly_valued(self) -> Ints:
        """The roots that have gained a value since the last call."""
        cells, self._newly_valued = np.array(list(dict.fromkeys(self._newly_valued)), np.intp), []
        roots: Ints = cells[self._up[cells] == cells]
        return roots

    def _read_cells(self) -> Ints:
        return np.array(self._cells, np.intp)

    def checks(self) -> tuple[Ints, Ints, Flags]:
        """Each foretold reading, the one before it on its thread, and whether they differ."""
        constants = np.flatnonzero(self._graph.constant >= 0)
        cells = np.concatenate([constants, self._read_cells()])
        values = np.array(self._readings, np.intp)
        values = np.concatenate([self._graph.constant[constants], values])
        roots = self._roots(cells)
        order = np.lexsort((cells, roots))
        cells, values, roots = cells[order], values[order], roots[order]
        late = np.flatnonzero(roots[1:] == roots[:-1]) + 1
        # A constant is as good as read at every moment, so it is the nearest witness.
        early = np.where(
            np.isin(roots[late], constants), np.searchsorted(roots, roots[late]), late - 1
        )
        return cells[late], cells[early], values[late] != values[early]

    def erase_clash(self) -> None:
        """Take the latest two readings that contradict each other out of the trace."""
        late, early, failed = self.checks()
        pair = np.where(failed, late, -1).argmax()
        for row, node in (divmod(cells.item(pair), self.width) for cells in (late, early)):
            self._trace.erase(self.start + row, node)

    def paths(self, late: Ints, early: Ints) -> tuple[Ints, Ints, Ints]:
        """Each use of an edge on the way between two cells of a thread: pair, edge and row.

        To bound the work, long ways are left out, those of the last pairs soonest.
        """
        graph, pair = self._graph, np.arange(len(late))
        arrived = np.zeros(len(pair), bool)
        uses: list[tuple[Ints, Ints, Ints]] = []
        while len(pair):
            if self._home:
                late, early = self._first_copy(late), self._first_copy(early)
            late, early = np.maximum(late, early), np.minimum(late, early)
            rows, nodes = np.divmod(late, self.width)
            going = (late != early) & (graph.constant[nodes] < 0)
            arrived[pair] = ~going
            going &= pair * len(uses) < limits.MOST_USES
            pair, early, rows = pair[going], early[going], rows[going] - 1
            edges = nodes[going] * graph.transitions + self._moves[rows]
            uses.append((pair, edges, rows))
            late = rows * self.width + graph.edges.ravel()[edges]
        pair, edges, rows = map(np.concatenate, zip(*uses, strict=True))
        whole = arrived[pair]
        return pair[whole], edges[whole], rows[whole]

    def moves_after(self, rows: Ints) -> Ints:
        return self._moves.take(rows)

    def _first_copy(self, cells: Ints) -> Ints:
        """A cell just after a reset is one with its like after the first reset."""
        rows, nodes = np.divmod(cells, self.width)
        again = (rows > self._home) & (self._moves[rows - 1] == RESET)
        again &= nodes >= self._graph.control.inputs
        return np.where(again, self._home * self.width + nodes, cells)

    def _roots(self, cells: Ints) -> Ints:
        first = roots = self._up.take(cells)
        while np.count_nonzero((above := self._up.take(roots)) != roots):
            roots = above
        if roots is not first:
            self._up[cells] = roots
        return roots

    def sensed(self) -> None:
        """A quicker `catch_up`, for when the trace has gained readings and no move."""
        self._take_readings(self._rows - 1, self._taken)
        self._taken = len(self._trace.readings[-1])

    def _take_readings(self, row: int, skip: int) -> None:
        time, up, held = self.start + row, self._up, self._value
        first = row * self.width
        readings = self._trace.readings[time].items()
        for sensor, value in islice(readings, skip, None) if skip else readings:
            self._cells.append(first + sensor)
            self._readings.append(value)
            known = held.item(root := up.item(first + sensor))
            if known == UNREAD:
                held[root] = value
                self._newly_valued.append(root)
            elif known != value:
                self.contradicted = True

    def _wire(self) -> None:
        """For each move, each cell's source within two rows; the last entry serves RESET."""
        graph = self._graph
        self._sources = np.tile(np.arange(self.width) + self.width, (graph.transitions + 1, 1))
        nodes, actions = np.nonzero(graph.edges != OPEN)
        self._sources[actions, nodes] = graph.edges[nodes, actions]
        constants = np.flatnonzero(graph.constant >= 0)
        self._sources[RESET, constants] = constants

    def _reserve(self, rows: int) -> None:
        if rows > len(self._moves):
            rows = min(rows * 3 // 2 + 64, self._most_rows)
            have, want = len(self._up), rows * self.width
            self._up = np.concatenate([self._up, np.arange(have, want, dtype=np.int32)])
            self._value = np.concatenate([self._value, np.full(want - have, UNREAD, np.int32)])
            self._moves = np.resize(self._moves, rows)
