"""Choosing between test classes, states and registers while learning, on one shared trace.

The rule: the graph learner goes first; then the nearer the state machine is to whole, and the
longer the graph has taken, the more moves the state learner gets, up to a few times the graph
learner's work. With a reset the state learner goes first, since only it can use one.

A move costs the graph learner some twenty times the work, but where it suits the box it needs far
fewer. So neither equal moves nor equal work would do.

Where both make slow progress and some actions look like a family, the register learner gets turns
that double in length. It stops by itself on a box that writes no values.
"""

import random

from .convert import has_fewer_states, smaller_graph
from .diversity.learner import DiversityLearner
from .learner import DeadEndError
from .model import Machine
from .probe import Probe
from .registers.alphabet import candidates, seem_to_write
from .registers.learner import RegisterLearner
from .states.learner import StateLearner

HEAD_START = 1_300  # moves; about what the paper's worlds take
HEAD_START_WORK = 350_000  # and no more, on a box that makes each move dear to the graph learner
CLOSING = 0.6  # a graph so nearly whole gets all that work, whatever the moves
HEAD_START_WITH_RESET = 20_000  # for states; most protocols are whole by then
TURN = 150  # moves, at least; enough to see whether the same states come again
TURNS = 8  # a turn is this many times shorter than all that the learner has had
LEAST_SHARE, MOST_SHARE = 0.05, 60  # moves for each of the graph's, at no and at full coverage
STEEPNESS = 4  # a world too large to list still covers a third of its transitions at times
RESET_BONUS = 100  # with a reset, coverage stays low until most states are found
WORK_PER_MOVE, MOST_WORK = 10, 4  # the state learner's; and in all, against the graph learner's
# Registers are tried early if the trace shows signs of writing, and otherwise late.
EARLY_WITH_RESET, EARLY = 5_000, 12_000  # moves of the state learner; protocols take fewer
EARLY_COVERAGE = 0.4  # a grid, which the graph learner suits, stays below that
EARLY_WORK = 3_000_000  # or so much of the graph learner's; a grid has shown its switch by then
LATE, LATE_WORK = 60_000, 10_000_000
SWITCH_PATIENCE = 20  # times as late for a graph with a switch, which is large but sure
FEW_STATES = 100  # a Mealy machine that has no more is the plainer model, and is tested better
REGISTER_TURN = 30_000  # moves; most boxes that hold data are whole by then
REST, REST_WORK = 0.25, 20  # the others' moves, or else work, for each of its moves

_Learner = StateLearner | DiversityLearner | RegisterLearner


class AutoLearner:
    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._probe, self._use_reset = probe, use_reset
        # The graph learner has a trace of its own, which leaves out the other's longer turns.
        self._whole, self._digest = probe.trace, probe.trace.copy()
        self._states = StateLearner(probe, rng, use_reset)
        self._registers = RegisterLearner(probe, rng, use_reset)
        self._groups = candidates(probe.trace.actions)  # none, once registers are given up
        self._next_look = 0
        self._register_moves = self._rest_of_turn = 0
        # The others' turn ends after so many moves, or so much of the graph learner's work.
        self._rest_ends: tuple[float, float] = probe.moves + LATE, LATE_WORK
        probe.trace = self._digest
        self._graph = DiversityLearner(probe, rng)
        self._turn: _Learner = self._graph
        self._resting: _Learner = self._graph  # during the turns of the register learner
        self._handed_over = probe.trace.now  # by the trace of the learner whose turn it is
        self._turn_ends, self._work_ends = probe.moves + HEAD_START, HEAD_START_WORK
        if use_reset:
            self._hand_to(self._states)
            self._turn_ends = probe.moves + HEAD_START_WITH_RESET
        self._graph_moves = self._state_moves = 0
        self._coverage = 0.0  # of the state machine, lately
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
        return sum(each.experiments for each in (self._graph, self._states, self._registers))

    @property
    def settled(self) -> int:
        return self._turn.settled

    @property
    def misfits(self) -> list[int]:
        return getattr(self._turn, "misfits", [])

    @property
    def on_states(self) -> bool:
        return self._turn is self._states

    @property
    def on_registers(self) -> bool:
        return self._turn is self._registers

    def step(self) -> None:
        if self.on_registers:
            self._step_registers()
        elif self._registers_are_due():
            self._resting, self._rest_of_turn = self._turn, self._turn_ends - self._probe.moves
            self._hand_to(self._registers)
            self._turn_ends = self._probe.moves + max(REGISTER_TURN, self._register_moves)
        else:
            self._step_others()

    def _registers_are_due(self) -> bool:
        if not self._groups or self.checking or self.converged:
            return False
        first = not self._register_moves
        patience = SWITCH_PATIENCE if first and self._graph.has_switch else 1
        moves, work = self._rest_ends
        if self._probe.moves > moves * patience or self._graph.work > work * patience:
            return True
        if not (first and self._is_slow and self._probe.moves >= self._next_look):
            return False
        self._next_look = self._probe.moves * 3 // 2
        return seem_to_write(self._probe.trace, self._groups)

    @property
    def _is_slow(self) -> bool:
        if self._use_reset:
            return self._state_moves > EARLY_WITH_RESET
        listing = self._state_moves > EARLY and self._states.coverage > EARLY_COVERAGE
        return not self._graph.has_switch and (listing or self._graph.work > EARLY_WORK)

    def _step_registers(self) -> None:
        began = self._probe.moves
        try:
            self._registers.step()
        except DeadEndError:
            self._groups = []
        self._register_moves += self._probe.moves - began
        if self.converged and self._is_plain():
            self._groups = []
        if not self._groups or (self._probe.moves > self._turn_ends and not self.checking):
            rest = self._register_moves * (REST if self._registers.anchored else 1)
            self._rest_ends = self._probe.moves + rest, self._graph.work + rest * REST_WORK
            self._hand_to(self._resting)
            self._turn_ends = self._probe.moves + self._rest_of_turn

    def _is_plain(self) -> bool:
        """Whether one of the others will soon have a model of the same size."""
        machine = self._registers.machine()
        few = machine.nodes(machine.start or machine.state).within(FEW_STATES)
        return few or (len(machine.transitions) == 1 and machine.size["registers"] <= FEW_STATES)

    def _step_others(self) -> None:
        if self.converged:
            self._take_refutation()
        if self._turn_is_over():
            self._next_turn()
        began = self._probe.moves
        self._turn.step()
        if self.on_states:
            self._state_moves += self._probe.moves - began
        else:
            self._graph_moves += self._probe.moves - began
            if self.converged and has_fewer_states(self._graph.machine()):
                self._decide_for_states()

    def machine(self) -> Machine:
        """Once learned, the smaller form, whoever found it; with a reset, the one found."""
        if self.on_registers and self._registers.anchored:
            return self._registers.machine()
        if not self.converged:
            ahead = self._states.checking or self._coverage > 0.5 or not self._graph_moves
            self._hand_to(self._states if self._decided or ahead else self._graph)
        if not self.on_states:
            return self._graph.machine()
        machine = self._states.machine()
        either = self.converged and not (self._use_reset or self.misfits)
        return (either and smaller_graph(machine)) or machine

    def _take_refutation(self) -> None:
        """A machine that passed its short check is small, and so most likely is the true one.

        The graph learner takes no two resets to be alike, so it may not see what is wrong.
        """
        edges = None if self.on_states else self._graph.machine().edges
        if self.on_states or (self._use_reset and edges == self._refuted):
            self._decide_for_states()
        self._refuted = edges

    def _decide_for_states(self) -> None:
        self._hand_to(self._states)
        self._decided = True

    def _turn_is_over(self) -> bool:
        if self._decided or (self.on_states and self.checking):
            return False
        closing = not self._state_moves and self._graph.closure > CLOSING
        if closing and self._graph.work < HEAD_START_WORK:
            return False
        return self._probe.moves >= self._turn_ends or self._graph.work > self._work_ends

    def _next_turn(self) -> None:
        if self.on_states:
            self._coverage = (self._coverage + 2 * self._states.coverage) / 3
        self._hand_to(self._states if self._states_are_due() else self._graph)
        if self.on_states:
            self._turn_ends = self._probe.moves + max(TURN, self._state_moves // TURNS)
        else:  # it must first find its place again
            self._turn_ends = self._probe.moves + max(HEAD_START, self._graph_moves // TURNS)
        self._work_ends = self._graph.work + max(HEAD_START_WORK, self._graph.work // TURNS)

    def _states_are_due(self) -> bool:
        share = LEAST_SHARE + MOST_SHARE * self._coverage**STEEPNESS
        overdue = self._graph.work / HEAD_START_WORK * (1 - self._graph.closure)
        share *= max(1, overdue**2) * (RESET_BONUS if self._use_reset else 1)
        affordable = self._state_moves * WORK_PER_MOVE <= MOST_WORK * self._graph.work
        return affordable and self._state_moves <= share * self._graph_moves

    def _hand_to(self, learner: _Learner) -> None:
        if learner is self._turn:
            return
        old, new = self._probe.trace, self._digest if learner is self._graph else self._whole
        if new is self._digest and old.now - self._handed_over > 2 * TURN:
            new.skip_to_end_of(old)
        elif new is not old:
            new.extend(old, self._handed_over)
        self._probe.trace, self._turn, self._handed_over = new, learner, new.now
