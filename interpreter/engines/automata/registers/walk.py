"""The moves that registers are learned from, and the values that a graph gives each moment."""

from collections import Counter
from collections.abc import Iterator, Sequence

import numpy as np

from ..trace import RESET, Trace, Word
from . import tuning
from .alphabet import Alphabet, Letters
from .graph import CONSTANT, WRITE, Edge, Graph, Ints, Register

UNREAD = -1
GAP = -2  # in place of a letter
_MOST_BLAMED = 30  # wrong readings; enough to single out an edge


class Walk:
    """Stretches of the trace. Each list has an entry for each moment, and the move into it."""

    def __init__(self, trace: Trace, alphabet: Alphabet) -> None:
        self._trace, self._alphabet = trace, alphabet
        self.moves: Word = []
        self.letters: list[int] = []
        self._leads: dict[int, Letters] = {}  # for each gap, the way from the anchor to its end
        self.written: Ints = np.zeros(0, np.int32)
        self.readings: Ints = np.zeros((0, len(trace.sensors)), np.int32)
        self.states: list[int] = []  # these two are by the graph that was last followed
        self.transitions: list[int] = []
        self._end = -1  # the time of its last moment
        self.first = 0  # moments before this one are forgotten
        self._graph: Graph | None = None

    def __len__(self) -> int:
        return len(self.letters)

    @property
    def is_current(self) -> bool:
        return self._end == self._trace.now

    def begin(self, time: int, lead: Letters = ()) -> None:
        """A new stretch, at a time that these letters led to from the anchor."""
        self._leads[len(self)] = lead
        self._add([GAP], time)
        self._end = time

    def extend(self, until: int) -> None:
        self._add(self._trace.moves[self._end : until], self._end + 1)
        self._end = until

    def take(self, until: int, since: int | None = None) -> None:
        """The last moves before that time, which went on from the walk, or from the anchor."""
        lead, time = (self.lead(len(self) - 1), self._end) if since is None else ((), since)
        first = max(time, until - tuning.TAKEN)
        moves = self._trace.moves[time:first]
        if RESET in moves:
            lead, moves = (), moves[len(moves) - moves[::-1].index(RESET) :]
        if first != self._end:
            self.begin(first, (*lead, *map(self._alphabet.letter.__getitem__, moves)))
        self.extend(until)

    def _add(self, moves: Sequence[int], first: int) -> None:
        alphabet, sensors = self._alphabet, range(len(self._trace.sensors))
        moments = self._trace.readings[first : first + len(moves)]
        readings = np.array([seen.get(s, UNREAD) for seen in moments for s in sensors], np.int32)
        written = np.array([alphabet.written.get(move, UNREAD) for move in moves], np.int32)
        self.readings = np.vstack([self.readings, readings.reshape(-1, len(sensors))])
        self.written = np.concatenate([self.written, written])
        self.moves += moves
        self.letters += [alphabet.letter.get(move, move) for move in moves]

    def follow(self, graph: Graph) -> None:
        if graph is not self._graph:
            self._graph, self.states, self.transitions = graph, [], []
        state = self.states[-1] if self.states else 0
        for moment in range(len(self.states), len(self)):
            if (letter := self.letters[moment]) >= 0:
                self.transitions.append(state * graph.letters + letter)
                state = graph.targets[state][letter]
            else:
                self.transitions.append(graph.reset if letter == RESET else graph.gap)
                state = 0
                for each in self._leads.get(moment, ()):
                    state = graph.targets[state][each]
            self.states.append(state)

    def lead(self, moment: int) -> Letters:
        """The letters from the anchor to that moment."""
        first = next(n for n in range(moment, -1, -1) if self.letters[n] < 0)
        return (*self._leads.get(first, ()), *self.letters[first + 1 : moment + 1])


def _text(numbers: Ints) -> str:
    """For the quick search of one sequence in another."""
    return numbers.astype("<u4").tobytes().decode("utf-32-le", "surrogatepass")


class Threads:
    """A cell is a register at a moment. Cells that copy one another form a thread.

    A thread begins at a write, a constant or an open edge. The last takes its first reading.
    """

    def __init__(self, graph: Graph, walk: Walk) -> None:
        walk.follow(graph)
        self._graph, self.first = graph, walk.first
        self.transitions = np.array([graph.gap, *walk.transitions[walk.first + 1 :]], np.int32)
        self._text = _text(self.transitions)
        self.written, readings = walk.written[walk.first :], walk.readings[walk.first :]
        self.sources = sources = graph.sources[self.transitions]
        cells = np.arange(sources.size).reshape(sources.shape)
        self._parents = np.where(sources >= 0, cells[:, :1] - graph.width + sources, cells).ravel()
        roots: Ints = self._parents
        while not np.array_equal(roots, further := roots[roots]):
            roots = further
        self._roots = roots = roots.reshape(sources.shape)
        given = np.where(sources <= CONSTANT, CONSTANT - sources, UNREAD)
        self._given = given = np.where(sources == WRITE, self.written[:, None], given).ravel()
        read = readings != UNREAD
        self._read, seen = cells[:, : graph.sensors][read], readings[read]
        held, ends = given.copy(), roots.ravel()[self._read]
        held[ends[::-1]] = seen[::-1]
        held = np.where(given == UNREAD, held, given)
        self._right = held[ends] == seen
        self.misled: set[Register] = set()  # those whose detour went against a reading
        for register, root, value in self._by_detours():
            if held[root] == UNREAD:
                held[root] = value
            elif held[root] != value:
                self.misled.add(register)
        self.values: Ints = held[roots]

    def _by_detours(self) -> Iterator[tuple[Register, int, int]]:
        for register, (start, letters) in self._graph.detours.items():
            for moment in self.find(start, letters):
                root = self._roots.item(moment + len(letters) - 1, register[1])
                yield register, root, self.written.item(moment)

    def find(self, start: int, letters: Letters) -> Iterator[int]:
        """Each moment that the first of these letters led to, where all were made from there."""
        word, moment = _text(np.array(self._graph.path(start, letters))), -1
        while (moment := self._text.find(word, moment + 1)) >= 0:
            yield moment

    @property
    def surprise(self) -> int | None:
        """The first moment with a reading that its thread does not have."""
        wrong = self._read[~self._right]
        return self.first + int(wrong[0]) // self._graph.width if len(wrong) else None

    def culprits(self) -> list[Edge]:
        """Edges that together account for the surprises: often among them, seldom borne out."""
        wrong = self._read[~self._right]
        paths = [self._suspects(cell) for cell in wrong[:: 1 + len(wrong) // _MOST_BLAMED].tolist()]
        support, culprits = self._support() + 2.0, []
        for edge, strikes in self._graph.strikes.items():
            support[edge] *= (1 + strikes) ** 2  # so that the others get their turn
        while paths:
            counts = Counter(edge for path in paths for edge in path)
            culprits.append(max(counts, key=lambda edge: counts[edge] ** 2 / support[edge]))
            paths = [path for path in paths if culprits[-1] not in path]
        return culprits

    def _suspects(self, cell: int) -> list[Edge]:
        """The guessed edges between a reading and what gave its thread another value."""
        cells, root = self._ancestry(cell), self._roots.item(cell)
        if self._given[root] == UNREAD:
            cells ^= self._ancestry(self._read[self._roots.ravel()[self._read] == root].item(0))
        places = (divmod(each, self._graph.width) for each in cells)
        edges = {(self.transitions.item(moment), register) for moment, register in places}
        return sorted(edges - self._graph.defining.keys())

    def _ancestry(self, cell: int) -> set[int]:
        cells = {cell}
        while (cell := self._parents.item(cell)) not in cells:
            cells.add(cell)
        return cells

    def _support(self) -> Ints:
        """How often each edge carried a value that was then read."""
        carried, parents = np.zeros(self._parents.size, bool), self._parents
        carried[self._read[self._right]] = True
        for _ in range(len(self.transitions).bit_length()):
            carried[parents[carried]] = True
            parents = parents[parents]
        moments, registers = np.nonzero(carried.reshape(self.sources.shape))
        support = np.zeros_like(self._graph.sources)
        np.add.at(support, (self.transitions[moments], registers), 1)
        return support
