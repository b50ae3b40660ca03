"""Testing a model on a black box with the learners' conformance tests. That never proves it."""

import contextlib
import math
import random
from dataclasses import replace
from typing import NamedTuple

from ..core.budget import Allowance, Budget, BudgetSpentError
from ..core.dynamics import State
from ..core.environment import Environment, Resettable
from ..engines.automata.conformance.control import control_of
from ..engines.automata.conformance.tester import Counterexample, Tester
from ..engines.automata.machine import Arrival
from ..engines.automata.protocol import UNKNOWN, Machine
from ..engines.automata.trace import RESET
from .trial import Follower, any_state, shortened
from .verdict import Mismatch, Verdict, misread
from .worlds import Moves, is_silent

_SECONDS_TO_SHORTEN = 10


class Limits(NamedTuple):
    allowance: Allowance
    check: int | None = None  # moves; by default the tester's own allowance
    patient: bool = (
        False  # the time limit waits until every transition, and `check`, has been tested
    )


class Trial:
    """With a reset and a start, each test begins at the start, and the box is left there.

    Otherwise the box stands where the model does, or with `anywhere` in any of its states.
    """

    def __init__(
        self, machine: Machine, box: Environment, anywhere: bool, rng: random.Random
    ) -> None:
        machine.require_deterministic()
        self._machine, self._box, self._anywhere, self._rng = machine, box, anywhere, rng
        self._start: State = machine.start if isinstance(box, Resettable) else None
        self._approach: Moves = ()  # the moves that found out where the box stands
        self.state: State = machine.state  # where the moves have taken the model
        self.mismatch: Mismatch | None = None

    def run(self, limits: Limits) -> Verdict:
        machine = self._from_start() if self._start else self._from_here()
        if self.mismatch:
            return self._refuted(self.mismatch)
        tester = Tester(machine, self._box, self._rng, use_reset=bool(self._start))
        if found := _test(tester, limits):
            self.mismatch = self._spelt(found)
        verdict = self._failed(tester, self.mismatch) if self.mismatch else self._passed(tester)
        if self._start and isinstance(self._box, Resettable):
            self._box.reset()
        self.state = self._start or tester.state
        return verdict

    # Where the tests begin

    def _from_start(self) -> Machine:
        machine, start = self._machine, self._start
        if is_silent(machine, start):
            return machine.at(machine.state, start=Arrival(start.node, (UNKNOWN,)))
        return machine

    def _from_here(self) -> Machine:
        machine = self._machine
        states = any_state(machine) if self._anywhere else [machine.state]
        if not self._anywhere and is_silent(machine, self.state):
            states = [any_state(machine)[self.state.node]]  # its output is left blank
        follower = Follower(machine, states)
        self.mismatch = follower.follow(self._box, follower.homing())
        self._approach, self.state = tuple(follower.moves), follower.settled()
        return machine.at(self.state)

    # Verdicts

    def _spelt(self, found: Counterexample) -> Mismatch:
        moves = (self._machine.actions[move] for move in found.moves if move != RESET)
        readings = zip(self._machine.sensors, found.expected, found.actual, strict=True)
        wrong = next(each for each in readings if each[1] != each[2])
        return Mismatch((*self._approach, *moves), misread(*wrong))

    def _failed(self, tester: Tester, found: Mismatch) -> Verdict:
        def replay(moves: Moves) -> Mismatch | None:
            again = tester.follow([RESET, *map(self._machine.actions.index, moves)])
            return self._spelt(again) if again else None

        tested = tester.moves
        if self._start:
            tester.deadline = math.inf
            self.mismatch = found = shortened(
                found, replay, Allowance(Budget(seconds=_SECONDS_TO_SHORTEN))
            )
        return replace(self._refuted(found), tested_moves=tested + len(self._approach))

    def _refuted(self, found: Mismatch) -> Verdict:
        here = "wherever the model stood" if self._anywhere else "from where the box stood"
        place = "from a reset" if self._start else here
        return Verdict("refuted", f"{place}, {found}", found.moves, self._start)

    def _passed(self, tester: Tester) -> Verdict:
        machine, coverage, moves = (
            self._machine,
            tester.coverage,
            tester.moves + len(self._approach),
        )
        reach = coverage.transitions
        if "states" in machine.size and not self._start:  # some may be out of reach
            coverage = replace(coverage, transitions=machine.size["states"] * len(machine.actions))
        right = f"every reading was right over {moves:,} moves"
        if self._has_collapsed(tester.state):
            account = f"{right}, but the box fell into a trap, a few of the model's many states"
            return Verdict("inconclusive", account, tested_moves=moves, stop="trapped")
        if coverage.whole:
            account = f"{right}, which covered {coverage}"
            return Verdict("tested", account, tested_moves=moves, coverage=str(coverage))
        share = f"{coverage.covered:,} of {coverage.transitions:,} transitions"
        trapped = tester.suite.missed or reach < coverage.transitions
        cause = self._why_trapped() if trapped else "time ran out"
        account = f"{right}, but they covered only {share}: {cause}"
        verdict = Verdict("inconclusive", account, tested_moves=moves, coverage=share)
        if trapped:
            return replace(verdict, stop="trapped")
        return replace(verdict, stop="budget", limit="time")

    def _has_collapsed(self, state: State) -> bool:
        """A large update graph is tested wherever it stands, which shows little in a trap."""
        machine = self._machine
        large = not control_of(machine, machine.start or machine.state).unfolded
        return large and control_of(machine, state).unfolded

    def _why_trapped(self) -> str:
        resettable = isinstance(self._box, Resettable)
        lack = "the model was learned without a reset" if resettable else "the box has no reset"
        return f"no move leads back to the others, and {lack}"


def _test(tester: Tester, limits: Limits) -> Counterexample | None:
    def after_each_test() -> None:
        if limits.check is None and (tester.suite.length or tester.suite.missed):
            tester.deadline = limits.allowance.deadline
        limits.allowance.report(tester.moves, "moves", len(tester.suite.covered), "transitions")

    if not limits.patient:
        tester.deadline = limits.allowance.deadline
    moves = tester.allowance.default if limits.check is None else limits.check
    with contextlib.suppress(BudgetSpentError):
        return tester.run(moves, whole=True, report=after_each_test)
    return None
