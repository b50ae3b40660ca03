"""Tracing a conflict back to its cause.

A conflict shows some moves after the mistake that caused it. Splitting the state where it shows
would invent states, so the blame moves back for as long as the trace, or one more experiment,
puts the mistake earlier.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..trace import Word
from . import tuning
from .discrimination import Edge, State
from .homing import Landmark
from .record import Record
from .timeline import Timeline


class Conflict(NamedTuple):
    """The same `length` moves from two moments of an edge end in different outputs."""

    edge: Edge
    first: int
    second: int
    length: int

    @property
    def time(self) -> int:
        return max(self.first, self.second)


class Retract(NamedTuple):
    guess: Edge


class Lengthen(NamedTuple):
    landmark: Landmark
    word: Word


class Split(NamedTuple):
    state: State
    time: int
    length: int


class Question(NamedTuple):
    """Take this road, which is given backwards, and then make these moves."""

    road: list[Edge]
    word: Word


class Judge:
    def __init__(self, record: Record, timeline: Timeline, states: Iterable[State]) -> None:
        self._record, self._timeline, self._states = record, timeline, states
        self._attempts: Counter[tuple[Edge, tuple[int, ...]]] = Counter()
        self._tried: set[tuple[int, int]] = set()
        self._endings: dict[Landmark, list[State]] = {}

    def remedy(self, conflict: Conflict) -> Retract | Lengthen | Split | Question:
        self._tried.clear()
        self._endings.clear()
        while state := conflict.edge.source:
            self._record.probe.check_budget()  # a long way back takes seconds, and no move
            found = self._step_back(state, conflict)
            if not isinstance(found, Conflict):
                return found
            conflict = found
        assert isinstance(conflict.edge, Landmark)
        return Lengthen(conflict.edge, self._record.word(conflict.first, conflict.length))

    def attempted(self, question: Question) -> None:
        self._attempts[question.road[0], tuple(question.word)] += 1

    def _step_back(
        self, state: State, conflict: Conflict
    ) -> Retract | Lengthen | Split | Question | Conflict:
        first, second, length = conflict.first - 1, conflict.second - 1, conflict.length + 1
        ones, others = (self._timeline.edges_into(state, time) for time in (first, second))
        if shared := [edge for edge in ones if edge in others]:
            return Conflict(shared[0], first, second, length)
        for inquiry in self._weak_link, self._against_proof, self._against_trusted:
            for edge, time in (others[0], second), (ones[0], first):
                if found := inquiry(edge, time, length):
                    return found
        return Split(state, first, length)

    def _weak_link(self, edge: Edge, time: int, length: int) -> Retract | Lengthen | None:
        """A guess or an ambiguous landmark on the road to this moment."""
        end = time + length
        for _ in range(tuning.LOOK_BACK):
            if edge.pending:
                return Retract(edge)
            if edge.source is None:
                break
            time -= 1
            edge = self._timeline.edges_into(edge.source, time)[0]
        return self._ambiguity(edge, time, end) if isinstance(edge, Landmark) else None

    def _ambiguity(self, landmark: Landmark, time: int, end: int) -> Lengthen | None:
        """The trace shows that the landmark ends in two states, or the model so far does."""
        if partings := {
            self._record.parting(other, time, tuning.SLACK) for other in landmark.times
        } - {0}:
            return Lengthen(landmark, self._record.word(time, min(partings)))
        assert landmark.target
        if landmark not in self._endings:
            self._endings[landmark] = self._ends(time - len(landmark.history), time)
        for rival in self._endings[landmark]:
            if rival is not landmark.target and self._fits(rival, time, end):
                return Lengthen(landmark, rival.leaf.fork(landmark.target.leaf).word)
        return None

    def _ends(self, start: int, end: int) -> list[State]:
        """The states in which that stretch of the trace could end."""
        states = list(self._states)
        for time in range(start, end):
            move, output = self._record.moves[time], self._record.outputs[time + 1]
            states = [
                edge.target
                for state in states
                if (edge := state.exits[move]).output == output and edge.target
            ]
        return states

    def _fits(self, state: State, start: int, end: int) -> bool:
        """Whether that stretch of the trace could begin in the state."""
        for time in range(start, end):
            edge = state.exits[self._record.moves[time]]
            if edge.times and edge.output != self._record.outputs[time + 1]:
                return False
            if edge.target is None:
                break
            state = edge.target
        return True

    def _against_proof(self, edge: Edge, time: int, length: int) -> Conflict | None:
        found = (self._compare(edge, other, time, length + tuning.SLACK) for other in edge.proof)
        return next(filter(None, found), None)

    def _against_trusted(self, edge: Edge, time: int, length: int) -> Conflict | Question | None:
        """Does the edge answer the same when it is reached by the most trusted road?"""
        road, word = edge.approach(tuning.TRUSTED_DEPTH), self._record.word(time, length)
        if _came_by(road, time):
            return None
        for other in sorted(edge.times):
            if self._record.word(other, length) == word and _came_by(road, other):
                return self._compare(edge, other, time, length)
        return Question(road, word) if self._attempts[edge, tuple(word)] < tuning.ATTEMPTS else None

    def _compare(self, edge: Edge, other: int, time: int, limit: int) -> Conflict | None:
        length = self._record.parting(other, time, limit)
        if not length or (other, time) in self._tried:
            return None
        self._tried.add((other, time))
        return Conflict(edge, other, time, length)


def _came_by(road: list[Edge], time: int) -> bool:
    return all(time - back in edge.times for back, edge in enumerate(road))
