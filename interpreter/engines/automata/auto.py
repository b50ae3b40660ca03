"""Choosing between test classes and states while learning, on one shared trace."""

import random
from collections import Counter

from .diversity.learner import DiversityLearner
from .graph import UpdateGraph
from .model import Machine
from .probe import Probe
from .states.learner import StateLearner
from .trace import RESET, Trace

HEAD_START = 4_000  # moves; worlds of low diversity are mostly learned by then
FAVOUR = 20_000  # moves that the state learner gets to itself once there is a reason
SHORTEST_TURN = 100  # moves
TURNS = 10  # a turn is at most this many times shorter than the trace
LEAST_SHARE, MOST_SHARE = 0.25, 0.95  # of the moves, for the state learner


class AutoLearner:
    """The two learners take turns, and the first to converge gives the model."""

    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._trace = probe.trace
        self._diversity = DiversityLearner(probe, rng)
        self._states = StateLearner(probe, rng, use_reset)
        self._turn: DiversityLearner | StateLearner = self._diversity
        self._turn_began = self._turn_ends = 0
        self._owed = 0.0  # moves that the state learner is due
        self._favoured = False
        if use_reset:
            self._favour_states()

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
    def on_states(self) -> bool:
        return self._turn is self._states

    def step(self) -> None:
        if self._trace.now >= self._turn_ends and not (self.on_states and self.checking):
            self._next_turn()
        self._turn.step()
        if self.converged and not self.on_states and _states_are_fewer(self._diversity.machine()):
            self._turn, self._turn_ends = self._states, _NEVER

    def machine(self) -> Machine:
        if self.converged or not self._states.experiments:
            return self._turn.machine()
        use_states = self._states.closure > 0.5 or not self._diversity.experiments
        return (self._states if use_states else self._diversity).machine()

    def _next_turn(self) -> None:
        now, closure = self._trace.now, self._states.closure
        share = min(MOST_SHARE, LEAST_SHARE + 2 * closure)
        self._owed += (now - self._turn_began) * (share - self.on_states)
        if not self._favoured and self._looks_like_few_states():
            self._favour_states()
        due = self._owed > 0 and (now >= HEAD_START or self._favoured)
        self._turn = self._states if due else self._diversity
        self._turn_began, self._turn_ends = now, now + max(SHORTEST_TURN, now // TURNS)

    def _favour_states(self) -> None:
        self._favoured = True
        self._owed += FAVOUR * (1 - LEAST_SHARE)

    def _looks_like_few_states(self) -> bool:
        if self._trace.now >= HEAD_START:
            return False
        if _answers_the_move(self._trace):
            return True
        whole = self._diversity.checking and self._trace.now >= 3 * SHORTEST_TURN
        return whole and _states_are_fewer(self._diversity.machine())


_NEVER = 1 << 62


def _answers_the_move(trace: Trace) -> bool:
    """Whether a sensor shows a reply to the last move, as in a protocol, and not a lasting thing.

    The sign is several actions whose readings vary, but over values that others never show.
    """
    for sensor in range(len(trace.sensors)):
        after: list[Counter[int]] = [Counter() for _ in trace.actions]
        for move, seen in zip(trace.moves, trace.readings[1:], strict=True):
            if move != RESET and sensor in seen:
                after[move][seen[sensor]] += 1
        varied = [counts for counts in after if len(counts) > 1 and counts.total() >= 8]
        if sum(any(_foreign(one, other) for other in varied) for one in varied) >= 3:
            return True
    return False


def _foreign(one: Counter[int], other: Counter[int]) -> bool:
    """Whether much of what one action shows is so absent from the other that it is no accident."""
    unseen = [count for value, count in one.items() if value not in other and count >= 4]
    return (1 - sum(unseen) / one.total()) ** other.total() < 1e-3


def _states_are_fewer(graph: UpdateGraph) -> bool:
    """Whether the graph has fewer states than classes, or is at rest, as in a trap or a lock."""
    later = sorted({source for row in graph.edges for source in row if source is not None})
    states, seen = [graph.state], {tuple(graph.state[test] for test in later)}
    for state in states:
        for after in (graph.step(state, action) for action in graph.actions):
            if (key := tuple(after[test] for test in later)) not in seen:
                seen.add(key)
                states.append(after)
        if len(seen) >= max(2, graph.diversity):
            return False
    return True
