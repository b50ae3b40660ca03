"""Choosing between test classes and states while learning.

The rule: the two learners take turns, and share the moves by how near each is to a whole model.

Nearness is a learner's `closure`. A move costs the graph learner some twenty times the work, but
where it suits the box it needs far fewer. So neither equal moves nor equal work would do.
"""

import random
from collections import Counter
from functools import cached_property
from itertools import takewhile

from .convert import has_fewer_states, smaller_graph
from .diversity.learner import DiversityLearner
from .learner import TakingTurns
from .model import Machine
from .probe import Probe
from .states.learner import StateLearner
from .trace import RESET, Trace

TURN = 40  # moves, or an eighth of all that the learner has had
EVEN = 3  # the state learner's moves for each of the graph's, when both are equally near
STEEPNESS, FLOOR = 5, 0.2  # that share goes with a power of (closure + FLOOR)
TRUST = 0.1  # in each new closure of the state learner, whose early guesses are often undone
EDGE = 60  # moves for each edge, after which a graph is overdue and its share falls
CLOSING, LARGER = 0.25, 3  # a graph so near is preferred to so many times as many states
MOST = 100  # times the other's moves, so that neither learner starves
FIRST = 400  # moves that are searched for signs of few states
FEW = 8  # readings or sensors; no more may decide what comes next by luck
WITH_RESET = 30  # times the share for the state learner, which alone can use one


class AutoLearner(TakingTurns):
    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._probe, self._rng, self._use_reset = probe, rng, use_reset
        self._digest = _Digest(probe)
        self.states = StateLearner(probe, rng, use_reset)
        # With many sensors even the first moves are dear to the graph learner.
        states_first = use_reset or len(probe.trace.sensors) > FEW
        self._turn: StateLearner | DiversityLearner = self.states if states_first else self._graph
        self.graph_moves = self.state_moves = 0
        self._closure = 0.0  # of the state learner, lately
        self._mean_closure = self._mean_size = 0.0  # of the graph, over the moves counted
        self._counted = 0
        self._left = TURN  # of this turn
        self._decided = False  # for states
        self._refuted: object = None  # the edges of the last graph that failed its test

    @cached_property
    def _graph(self) -> DiversityLearner:
        with self._probe.keeping(self._digest.trace):
            return DiversityLearner(self._probe, self._rng)

    @property
    def graph(self) -> DiversityLearner | None:
        """Once it has had a turn. With a reset, most runs end before."""
        return self._graph if self.graph_moves else None

    @property
    def experiments(self) -> int:
        return self.states.experiments + (self.graph.experiments if self.graph else 0)

    def step(self) -> None:
        if self.converged:
            self._take_refutation()
        if self._left <= 0 and not (self._decided or self._keeps_turn()):
            self._next_turn()
        began = self._probe.moves
        if self._turn is self.states:
            self.states.step()
            self.state_moves += (made := self._probe.moves - began)
        else:
            self._digest.step(self._graph)
            self.graph_moves += (made := max(1, self._probe.moves - began))
            if self.converged and self._graph_has_few_states():
                self._turn, self._decided = self.states, True
        self._left -= made

    def machine(self) -> Machine:
        """Once learned, the smaller form, whoever found it; with a reset, the one found."""
        if self.graph and not (self.converged or self._decided):
            ahead = self.state_moves and self.states.closure >= self.graph.closure
            self._turn = self.states if ahead else self.graph
        if self._turn is not self.states:
            self._digest.catch_up()
            return self._turn.machine()
        machine = self.states.machine()
        either = self.converged and not (self._use_reset or self.misfits)
        return (either and smaller_graph(machine)) or machine

    def _graph_has_few_states(self) -> bool:
        """Tests that only the first readings told apart count too, since they hint at a trap."""
        graph, tests = self._graph.machine(), self._graph.size
        return has_fewer_states(graph) or graph.nodes(graph.state).within(tests - 1)

    def _keeps_turn(self) -> bool:
        """A whole model is checked to the end, but the first graphs may be of a few states."""
        return self.states.checking or (self.checking and self.graph_moves > FIRST)

    def _next_turn(self) -> None:
        if self._turn is self.states:
            self._closure += TRUST * (self.states.closure - self._closure)
        else:
            weight, self._counted = 1 - self._counted / max(1, self.graph_moves), self.graph_moves
            self._mean_closure += weight * (self._graph.closure - self._mean_closure)
            self._mean_size += weight * (self._graph.size - self._mean_size)
        if not (self.state_moves and self.graph_moves) and self._states_look_few():
            self._closure = 1
        behind = max(TURN, self.state_moves) <= self._share() * max(TURN, self.graph_moves)
        self._turn = self.states if behind else self._graph
        self._left = max(TURN, (self.state_moves if behind else self.graph_moves) // 8)

    def _share(self) -> float:
        """The state learner's moves for each of the graph learner's."""
        closure, size = (self.graph.closure, self.graph.size) if self.graph else (0, 1.0)
        # A graph that undoes its merges soon regrows, so it counts as no less than its mean.
        closure, size = max(closure, self._mean_closure), max(size, self._mean_size)
        spent = self.graph_moves - (self.graph.switched if self.graph else 0)
        overdue = max(1, spent / (EDGE * size * len(self._probe.trace.actions)))
        outgrown = closure > CLOSING and self.states.size > LARGER * size and not self._use_reset
        rival = 0 if outgrown else self._closure
        share = EVEN * (overdue * (rival + FLOOR) / (closure + FLOOR)) ** STEEPNESS
        return min(max(share, 1 / MOST), MOST) * (WITH_RESET if self._use_reset else 1)

    def _states_look_few(self) -> bool:
        """What the graph learner's first moves say of the other's prospects."""
        if self._probe.trace.now > FIRST or self._use_reset:
            return False
        whole = self.graph and self.graph.checking and has_fewer_states(self.graph.machine())
        return bool(whole) or _readings_are_states(self._probe.trace)

    def _take_refutation(self) -> None:
        """A machine that passed its short check is small, and so most likely is the true one.

        The graph learner takes no two resets to be alike, so it may not see what is wrong.
        """
        edges = None if self._turn is self.states else self._graph.machine().edges
        if edges is None or (self._use_reset and edges == self._refuted):
            self._turn, self._decided = self.states, True
        self._refuted = edges


def _readings_are_states(trace: Trace) -> bool:
    """Whether the box keeps coming back to what it showed, and that decides what it shows next."""
    whole = [
        tuple(sorted(seen.items())) if len(seen) == len(trace.sensors) else None
        for seen in trace.readings
    ]
    steps = [step for step in zip(whole, trace.moves, whole[1:], strict=False) if None not in step]
    varied = max(len({*whole}), len(trace.sensors)) > FEW
    recurring = len(steps) > 1.5 * len({*steps}) + 3
    return varied and recurring and len({step[:2] for step in steps}) == len({*steps})


class _Digest:
    """The graph learner's own trace. It leaves out the others' longer turns, to save it time."""

    LONGEST = 300  # moves of others that are kept

    def __init__(self, probe: Probe) -> None:
        self._probe, self._whole, self.trace = probe, probe.trace, probe.trace.copy()
        self._since = self._whole.now

    def catch_up(self) -> None:
        self.trace.extend(self._whole, self._since)
        self._since = self._whole.now

    def step(self, learner: DiversityLearner) -> None:
        if self._whole.now - self._since > self.LONGEST and not learner.converged:
            self._skip()
        self.catch_up()
        began = self.trace.now
        try:
            with self._probe.keeping(self.trace):
                learner.step()
        finally:
            self._whole.extend(self.trace, began)
            self._since = self._whole.now

    def _skip(self) -> None:
        """A gap is marked as a reset, which turns hidden switches off; so even out the actions."""
        since_reset = Counter(takewhile(RESET.__ne__, reversed(self._whole.moves)))
        for action in [action for action, count in since_reset.items() if count % 2]:
            self._probe.act(action)
        self.trace.add_move(RESET)
        self._since = self._whole.now
