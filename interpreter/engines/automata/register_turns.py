"""When `auto` tries the register learner.

Where the other two make slow progress and some actions look like a family, it gets turns that
double in length. It stops by itself on a box that writes no values.
"""

import random

from .auto import AutoLearner
from .convert import plainest
from .learner import DeadEndError, TakingTurns
from .model import Machine
from .probe import Probe
from .registers.alphabet import candidates, seem_to_write
from .registers.learner import RegisterLearner

# Registers are tried early if the trace shows signs of writing, and otherwise late.
EARLY_WITH_RESET, EARLY = 5_000, 12_000  # moves of the state learner; protocols take fewer
EARLY_CLOSURE = 0.3  # a grid, which the graph learner suits, stays below that
EARLY_WORK = 3_000_000  # or so much of the graph learner's; a grid has shown its switch by then
LATE, LATE_WORK = 60_000, 4_000_000
SWITCH_PATIENCE = 20  # times as late for a graph with a switch, which is large but sure
TURN = 30_000  # moves; most boxes that hold data are whole by then
REST, REST_WORK = 0.25, 20  # the others' moves, or else work, for each of its moves


class WithRegisters(TakingTurns):
    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._probe, self._use_reset = probe, use_reset
        self._others = AutoLearner(probe, rng, use_reset)
        self._registers = RegisterLearner(probe, rng, use_reset)
        self._turn: AutoLearner | RegisterLearner = self._others
        self._groups = candidates(probe.trace.actions)  # none, once registers are given up
        self._next_look = self._moves = self._turn_ends = 0
        # The others' turn ends after so many moves, or so much of the graph learner's work.
        self._rest_ends: tuple[float, float] = probe.moves + LATE, LATE_WORK

    @property
    def experiments(self) -> int:
        return self._others.experiments + self._registers.experiments

    def step(self) -> None:
        if self._turn is self._registers:
            self._step_registers()
        elif self._are_due():
            self._turn = self._registers
            self._turn_ends = self._probe.moves + max(TURN, self._moves)
        else:
            self._others.step()

    def machine(self) -> Machine:
        if not self._registers.anchored:
            self._turn = self._others
        elif self._turn is self._registers and self.converged:
            return plainest(self._registers.machine())
        return self._turn.machine()

    def _are_due(self) -> bool:
        if not self._groups or self.checking or self.converged:
            return False
        first = not self._moves
        # A switch that leaves the state learner most of the moves was a false find.
        graph_leads = self._has_switch and self._others.state_moves < LATE
        patience = SWITCH_PATIENCE if first and graph_leads else 1
        moves, work = self._rest_ends
        if self._probe.moves > moves * patience or self._work > work * patience:
            return True
        if not (first and self._probe.moves >= self._next_look and self._others_are_slow()):
            return False
        self._next_look = self._probe.moves * 3 // 2
        return seem_to_write(self._probe.trace, self._groups)

    @property
    def _work(self) -> int:
        return self._others.graph.work if self._others.graph else 0

    @property
    def _has_switch(self) -> bool:
        return bool(self._others.graph and self._others.graph.has_switch)

    def _others_are_slow(self) -> bool:
        others = self._others
        if self._use_reset:
            return others.state_moves > EARLY_WITH_RESET
        listing = others.state_moves > EARLY and others.states.closure > EARLY_CLOSURE
        return not self._has_switch and (listing or self._work > EARLY_WORK)

    def _step_registers(self) -> None:
        began = self._probe.moves
        try:
            self._registers.step()
        except DeadEndError:
            self._groups = []
        self._moves += self._probe.moves - began
        if not self._groups or (self._probe.moves > self._turn_ends and not self.checking):
            rest = self._moves * (REST if self._registers.anchored else 1)
            self._rest_ends = self._probe.moves + rest, self._work + rest * REST_WORK
            self._turn = self._others
