"""Tracing a conflict back to its cause.

A conflict shows some moves after the mistake that caused it. Splitting the state where it shows
would invent states, so the blame moves back for as long as the trace, or one more experiment,
puts the mistake earlier.
"""

from collections import Counter
from collections.abc import Iterable
from typing import NamedTuple

from ..trace import Word
from .discrimination import State, Way
from .homing import Landmark
from .record import Record
from .timeline import Timeline

LOOK_BACK = 100  # moves before a conflict that are searched for a guess or a landmark
SLACK = 4  # moves for which two futures are compared in the hope that they part
TRUSTED_DEPTH = 1  # how far back the road to a way is chosen
ATTEMPTS = 4  # at getting to a way to ask it a question


class Conflict(NamedTuple):
    """The same `length` moves were made from two moments of a way, and the last outputs differ."""

    way: Way
    first: int
    second: int
    length: int

    @property
    def time(self) -> int:
        return max(self.first, self.second)


class Retract(NamedTuple):
    guess: Way


class Lengthen(NamedTuple):
    landmark: Landmark
    word: Word


class Split(NamedTuple):
    state: State
    time: int
    length: int


class Question(NamedTuple):
    """Take this road, which is given backwards, and then make these moves."""

    road: list[Way]
    word: Word


class Judge:
    def __init__(self, record: Record, timeline: Timeline, states: Iterable[State]) -> None:
        self._record, self._timeline, self._states = record, timeline, states
        self._attempts: Counter[tuple[Way, tuple[int, ...]]] = Counter()
        self._tried: set[tuple[int, int]] = set()
        self._endings: dict[Landmark, list[State]] = {}

    def remedy(self, conflict: Conflict) -> Retract | Lengthen | Split | Question:
        self._tried.clear()
        self._endings.clear()
        while state := conflict.way.source:
            found = self._step_back(state, conflict)
            if not isinstance(found, Conflict):
                return found
            conflict = found
        assert isinstance(conflict.way, Landmark)
        return Lengthen(conflict.way, self._record.word(conflict.first, conflict.length))

    def attempted(self, question: Question) -> None:
        self._attempts[question.road[0], tuple(question.word)] += 1

    def _step_back(
        self, state: State, conflict: Conflict
    ) -> Retract | Lengthen | Split | Question | Conflict:
        first, second, length = conflict.first - 1, conflict.second - 1, conflict.length + 1
        ones, others = (self._timeline.ways_into(state, time) for time in (first, second))
        if shared := [way for way in ones if way in others]:
            return Conflict(shared[0], first, second, length)
        for inquiry in self._weak_link, self._against_proof, self._against_trusted:
            for way, time in (others[0], second), (ones[0], first):
                if found := inquiry(way, time, length):
                    return found
        return Split(state, first, length)

    def _weak_link(self, way: Way, time: int, length: int) -> Retract | Lengthen | None:
        """A guess or an ambiguous landmark on the road to this moment."""
        end = time + length
        for _ in range(LOOK_BACK):
            if way.pending:
                return Retract(way)
            if way.source is None:
                break
            time -= 1
            way = self._timeline.ways_into(way.source, time)[0]
        return self._ambiguity(way, time, end) if isinstance(way, Landmark) else None

    def _ambiguity(self, landmark: Landmark, time: int, end: int) -> Lengthen | None:
        """The trace shows that the landmark ends in two states, or the model so far does."""
        if partings := {self._record.parting(other, time, SLACK) for other in landmark.times} - {0}:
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
                way.target
                for state in states
                if (way := state.exits[move]).output == output and way.target
            ]
        return states

    def _fits(self, state: State, start: int, end: int) -> bool:
        """Whether that stretch of the trace could begin in the state."""
        for time in range(start, end):
            way = state.exits[self._record.moves[time]]
            if way.times and way.output != self._record.outputs[time + 1]:
                return False
            if way.target is None:
                break
            state = way.target
        return True

    def _against_proof(self, way: Way, time: int, length: int) -> Conflict | None:
        found = (self._compare(way, other, time, length + SLACK) for other in way.proof)
        return next(filter(None, found), None)

    def _against_trusted(self, way: Way, time: int, length: int) -> Conflict | Question | None:
        """Does the way answer the same when it is reached by the most trusted road?"""
        road, word = way.approach(TRUSTED_DEPTH), self._record.word(time, length)
        if _came_by(road, time):
            return None
        for other in sorted(way.times):
            if self._record.word(other, length) == word and _came_by(road, other):
                return self._compare(way, other, time, length)
        return Question(road, word) if self._attempts[way, tuple(word)] < ATTEMPTS else None

    def _compare(self, way: Way, other: int, time: int, limit: int) -> Conflict | None:
        length = self._record.parting(other, time, limit)
        if not length or (other, time) in self._tried:
            return None
        self._tried.add((other, time))
        return Conflict(way, other, time, length)


def _came_by(road: list[Way], time: int) -> bool:
    return all(time - back in way.times for back, way in enumerate(road))
