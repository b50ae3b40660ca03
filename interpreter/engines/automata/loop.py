"""Angluin's loop: a hypothesis, an equivalence query, and again with the counterexample."""

import math
import random
import warnings
from collections.abc import Callable

from ...core.budget import BudgetSpentError, Progress, Status
from ...core.stops import Limit, Stop
from . import notes
from .chance import LONG_RUN, ChanceWatch, RareBreaksError
from .growth import growing_sensor
from .learner import DeadEndError, Learner
from .oracle import Oracle
from .probe import Probe

REPORT_EVERY = 50  # moves
MANY_VALUES = 105  # an honest count to 100 shows fewer
ITEM_BYTES = 600  # for a distinct value or a transition, with all that is kept of it
READING_BYTES = 60
MOVE_BYTES, QUERY_BYTES = 200, 100  # for a move; with a reset, less is kept of it
THREAD_BYTES = 400  # more for a move of the graph learner

# With no reset and wrong readings, a learner that has gone astray begins again, for twice as long.
ATTEMPT, ATTEMPTS = 20_000, 5  # moves; an MQTT broker takes about half as many
STALLED = 16_000  # moves of the graph learner; twice what a world of diversity 100 takes


class Loop:
    def __init__(
        self,
        begin: Callable[[], Learner],
        probe: Probe,
        oracle: Oracle,
        rng: random.Random | None,
        progress: Progress,
    ) -> None:
        """With `rng` it looks for chance, as it must where there is no reset."""
        self._begin, self._probe, self._oracle, self._progress = begin, probe, oracle, progress
        self._watch = rng and ChanceWatch(probe, rng)
        self._trace = probe.trace  # the first, whatever is forgotten later
        self.learner = begin()
        self.limit: Limit | None = None
        self._reported, self._stalled = -REPORT_EVERY, STALLED
        self._on_graph = 0  # moves of the graph learner that are kept
        self._many_values: float = MANY_VALUES

    def finish(self) -> tuple[Stop, str]:
        try:
            self._converge_despite_glitches()
        except DeadEndError as end:
            self.limit = "moves" if end.stop == "budget" else None
            return end.stop, str(end)
        except BudgetSpentError as spent:
            self.limit, checking = spent.limit, self.learner.checking or bool(self._oracle.machine)
            looked = bool(self._watch and self._watch.looked)
            return "budget", notes.budget(spent.limit, checking, looked)
        except KeyboardInterrupt:
            return "interrupted", "Learning was interrupted; this is the best model so far."
        return "converged", ""

    def _converge_despite_glitches(self) -> None:
        """With no reset, a wrong reading is outvoted by reading again, or else set aside."""
        try:
            self._converge()
        except RareBreaksError as evidence:
            self._probe.reread()
            self._converge_between_glitches(evidence)

    def _converge(self) -> None:
        while not self._step():
            if self._watch and not self.learner.checking:
                self._watch.look_if_due()
            if self._watch and self._on_graph > self._stalled:
                self._stalled *= 2
                self._begin_again()
        self._require_no_trap()

    def _converge_between_glitches(self, evidence: RareBreaksError) -> None:
        self._probe.trace.glitchy, self._watch = True, None
        for attempt in range(ATTEMPTS):
            self._begin_again()
            end = self._probe.kept + (ATTEMPT << attempt)
            while self._probe.kept < end:
                if self._step():
                    return self._require_no_trap()
        raise evidence

    def _begin_again(self) -> None:
        self._probe.forget()
        self._oracle.withdraw()
        self.learner, self._on_graph = self._begin(), 0

    def _step(self) -> bool:
        """Whether the oracle has accepted a model."""
        learner, before = self.learner, self._probe.kept
        self._probe.check_budget(self._memory())
        learner.step()
        self._on_graph += (self._probe.kept - before) * (learner.unit == "classes")
        if len(self._probe.trace.values) >= self._many_values:
            self._many_values *= 2
            if sensor := growing_sensor(self._probe.trace, MANY_VALUES):
                warnings.warn(notes.growing(sensor), stacklevel=1)  # the run may take hours to end
                self._many_values = math.inf
        self._report()
        lost = bool(learner.misfits)
        return learner.converged and self._oracle.accepts(learner.machine(), lost, self._report)

    def _require_no_trap(self) -> None:
        misfits, oracle = self.learner.misfits, self._oracle
        if misfits and self._watch:  # wrong readings look like a trap, too
            began = self._probe.trace.now
            try:
                self._watch.look(min(LONG_RUN, self._probe.moves_left // 2))
            finally:
                oracle.follow(self._probe.trace.moves[began:])
        if oracle.shut_out or not oracle.excuses(misfits):
            raise DeadEndError("trapped", notes.trap(oracle.reachable, max(misfits, default=0)))
        if self._watch and oracle.lacks(self._trace):
            raise DeadEndError("trapped", notes.trap(max(1, oracle.reachable), 1))

    def _report(self, more: int = 0) -> None:
        if (moves := self._probe.moves + more) >= self._reported + REPORT_EVERY:
            self._reported, left = moves, self._probe.budget_left
            self._progress(Status(moves, "moves", self.learner.size, self.learner.unit, left))

    def _memory(self) -> int:
        trace, move_bytes = self._probe.trace, QUERY_BYTES if self._probe.resets else MOVE_BYTES
        items = len(trace.values) + self.learner.size * len(trace.actions)
        moves = trace.now * move_bytes + self._on_graph * THREAD_BYTES
        return items * ITEM_BYTES + moves + trace.senses * READING_BYTES
