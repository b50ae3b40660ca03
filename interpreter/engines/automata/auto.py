"""Choosing between test classes and states while learning, on one shared trace."""

import random
from collections import Counter

from .convert import has_fewer_states, smaller_graph
from .diversity.learner import DiversityLearner
from .model import Machine
from .probe import Probe
from .states.learner import StateLearner
from .trace import RESET, Trace

HEAD_START = 300  # moves
MOVES_PER_CLASS = 14  # the head start lasts while classes are found at this rate,
CLOSING, MOVES_PER_EDGE = 0.3, 30  # or while the graph is so far closed at no greater cost
SHORTEST_TURN = 100  # moves
TURNS = 10  # a turn is at most this many times shorter than the trace
HOPE = 0.002  # the promise of a model that has not begun to close
LARGE, STALLED = 128, 0.08  # a graph of so many classes, so little closed, has stalled
STALE = 60  # moves for each edge, past which a graph that will not close loses its promise
REPLIES = 5  # a sensor with fewer values can seem to reply by accident
PROTOCOL = 30  # times the claim of states, if the sensors reply to moves


class AutoLearner:
    """The two learners take turns, with most moves for the one whose model is small and closing.

    Test classes get a head start, since they need fewer moves where they work at all. With a
    reset states do, since only they can use it.
    """

    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._trace, self._use_reset = probe.trace, use_reset
        self._diversity = DiversityLearner(probe, rng)
        self._states = StateLearner(probe, rng, use_reset)
        self._turn = self._states if use_reset else self._diversity
        self._turn_began = probe.trace.now
        self._turn_ends = probe.trace.now + HEAD_START * (5 if use_reset else 1)
        self._graph_closure, self._graph_moves = 0.0, 0
        self._protocol = False
        self._owed = 0.0  # moves that the state learner is due
        self._decided = False  # for states
        self._refuted: object = None  # the edges of the last graph that failed its test

    @property
    def converged(self) -> bool:
        return self._turn.converged

    @property
    def checking(self) -> bool:
        return self._turn.checking

    @property
    def size(self) -> int:
        return self._turn.size

    @property
    def experiments(self) -> int:
        return self._diversity.experiments + self._states.experiments

    @property
    def settled(self) -> int:
        return self._turn.settled

    @property
    def misfit(self) -> int:
        return self._states.misfit if self.on_states else 0

    @property
    def on_states(self) -> bool:
        return self._turn is self._states

    def step(self) -> None:
        if self.converged and not self.on_states:  # and then refuted
            # The graph learner takes no two resets to be alike, so it may not see why.
            self._decided = self._use_reset and self._refuted == self._diversity.machine().edges
            self._refuted = self._diversity.machine().edges
            self._turn = self._states if self._decided else self._turn
        keeps_turn = self._decided or (self.on_states and self.checking)
        if self._trace.now >= self._turn_ends and not keeps_turn:
            self._next_turn()
        self._turn.step()
        self._decided |= self._states.converged or self._states.has_closed
        if self.converged and not self.on_states and has_fewer_states(self._diversity.machine()):
            self._turn, self._decided = self._states, True

    def machine(self) -> Machine:
        """Once learned, the smaller form, whoever found it. Only states say where a reset leads."""
        if not (self.on_states if self.converged else self._states_lead()):
            return self._diversity.machine()
        machine = self._states.machine()
        return (
            self.converged and not (self._use_reset or self.misfit) and smaller_graph(machine)
        ) or machine

    def _states_lead(self) -> bool:
        if not self._states.experiments:
            return False
        return self._decided or self._states.checking or self._share_of_states() > 0.5

    def _next_turn(self) -> None:
        now = self._trace.now
        if not self.on_states:
            self._graph_closure = _closure(self._diversity)
            self._graph_moves += now - self._turn_began
        if not self._protocol and now < 10 * HEAD_START:
            self._protocol = _answers_the_move(self._trace)
        if self._states.experiments:
            moves = min(now, self._turn_ends) - self._turn_began  # a check that overran is free
            self._owed += moves * (self._share_of_states() - self.on_states)
        elif self._protocol or not self._head_start_lasts():
            self._owed = HEAD_START
        # A turn of the graph learner begins by reading all new moves, so it must earn a whole one.
        length = max(SHORTEST_TURN, now // TURNS)
        due = self._owed > (-length if self.on_states else 0)
        self._turn = self._states if due else self._diversity
        self._turn_began, self._turn_ends = now, now + length

    def _head_start_lasts(self) -> bool:
        allowance = MOVES_PER_CLASS
        if self._graph_closure >= CLOSING or self._diversity.is_one_cycle:
            allowance = MOVES_PER_EDGE * len(self._trace.actions)
        # A graph that grows without end must not keep the states waiting for ever.
        return self._trace.now < allowance * min(self._diversity.size, LARGE)

    def _share_of_states(self) -> float:
        classes, width = self._diversity.size, len(self._trace.actions)
        coverage = self._states.coverage
        if classes > LARGE and self._graph_closure < STALLED:
            # Long before a large machine closes, states that come again show that it will.
            closure = min(1.0, 2 * coverage)
        else:
            closure = max(0.0, coverage * width - 1) / max(1, width - 1)
        states = _promise(closure, self._states.size) * (PROTOCOL if self._protocol else 1)
        overdue = self._graph_moves / (STALE * (classes + 1) * width)
        return states / (states + _promise(self._graph_closure, classes) / (1 + overdue**2))


def _promise(closure: float, size: int) -> float:
    return (HOPE + closure**3) / (size + 10)


def _closure(learner: DiversityLearner) -> float:
    """From 0, while every edge tried finds a new class, to 1, when none is left."""
    edges = [edge for row in learner.machine().edges for edge in row]
    spare = len(edges) - learner.size + 1
    return max(0.0, 1 - edges.count(None) / max(1, spare))


def _answers_the_move(trace: Trace) -> bool:
    """Whether a sensor shows a reply to the last move, as in a protocol, and not a lasting thing.

    The sign is values that some actions show and others never do: among several actions whose
    readings vary, or among most pairs of actions. A few actions that set a value are no sign.
    """
    for sensor in range(len(trace.sensors)):
        after: list[Counter[int]] = [Counter() for _ in trace.actions]
        for move, seen in zip(trace.moves, trace.readings[1:], strict=True):
            if move != RESET and sensor in seen:
                after[move][seen[sensor]] += 1
        if len(set().union(*after)) < REPLIES:
            continue
        after = [counts for counts in after if counts.total() >= 8]
        if sum(_foreign(one, other) for one in after for other in after) > len(after) ** 2 * 0.6:
            return True
        varied = [counts for counts in after if len(counts) > 1]
        if sum(any(_foreign(one, other) for other in varied) for one in varied) >= 3:
            return True
    return False


def _foreign(one: Counter[int], other: Counter[int]) -> bool:
    """Whether much of what one action shows is so absent from the other that it is no accident."""
    unseen = [count for value, count in one.items() if value not in other and count >= 4]
    return (1 - sum(unseen) / one.total()) ** other.total() < 1e-3
