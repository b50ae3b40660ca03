"""The learner of Mealy machines."""

import math
import random
from collections.abc import Iterator

from ..convert import smaller_graph
from ..graph import UNKNOWN
from ..learner import DeadEndError
from ..machine import LOST, Arrival, Output, StateMachine
from ..minimisation import minimise
from ..probe import Probe
from ..trace import RESET
from .anchors import Landmark, LostAnchorError, Reset, landmarks
from .check import BRISK, PATIENT, Check, SurpriseError
from .folding import DeepError
from .hypothesis import Builder, Hypothesis
from .record import Record
from .replay import Transitions, replay
from .sifting import Sifting
from .walker import Walker

ROUNDS = 4  # of the final check, at least
ROUNDS_WITH_RESET = 3  # of longer tests
LEAST_CHECK = 1000  # moves
SILENT_CHECK = 60_000  # moves, for a box whose readings have never changed
CAUTION = 4  # the check is this many times as long as the longest that ended in a surprise
TWIN_SEARCH = 30_000  # moves, at most
HELD = 300  # moves
DEEP = 12  # moves; states that only longer words tell apart are slow to fold
RETRACE = 30  # moves before a reading that the machine cannot explain, which are tried again
RECENT = 200  # moves from which an unfinished machine works out where it stands


class StateLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    def __init__(
        self,
        probe: Probe,
        rng: random.Random,
        use_reset: bool = False,
        max_states: int | None = None,
    ) -> None:
        self._record, self._rng = Record(probe), rng
        self._use_reset, self._max_states = use_reset, max_states
        self._builder: Builder
        if use_reset:
            self._builder = Sifting(self._record, rng, Reset(self._record))
        else:
            self._builder = Walker(self._record, rng, DEEP)
        self._tried: set[tuple[int, int]] = set()  # landmarks
        self._check: Check | None = None
        self._tests: Iterator[None] = iter(())
        self._check_began = 0
        self._failed_checks = [0]  # the moves that each took to find a mistake
        self.experiments = 0
        self.converged = False
        self.settled = 0
        self.misfit = 0  # the last move whose readings the converged machine cannot explain

    @property
    def size(self) -> int:
        return len(self._check.table.targets) if self._check else self._builder.size

    @property
    def checking(self) -> bool:
        """Whether the machine is whole and fits the trace, so that the final check is left."""
        return self._check is not None

    @property
    def has_closed(self) -> bool:
        """Whether a whole machine has held for a while, as none does in a world of vast size."""
        return max(self._failed_checks) > HELD

    @property
    def coverage(self) -> float:
        """The share of transitions whose end is known."""
        return 1.0 if self._check else self._builder.coverage

    def step(self) -> None:
        self.experiments += 1
        if self._check and self._record.now == self._record.trace.now:
            self._go_on_checking()
            return
        self._check, self.converged, self.misfit = None, False, 0
        self._record.catch_up()
        try:
            if hypothesis := self._builder.step():
                self._begin_check(hypothesis)
        except (DeepError, LostAnchorError):
            self._builder = self._anchored() or Walker(self._record, self._rng, math.inf)

    def _anchored(self) -> Sifting | None:
        """Queries from the next landmark, for a box whose states differ only after long words."""
        for sign in landmarks(self._record):
            if sign not in self._tried:
                self._tried.add(sign)
                return Sifting(self._record, self._rng, Landmark(self._record, *sign))
        return None

    def _begin_check(self, hypothesis: Hypothesis) -> None:
        table, merged = minimise(hypothesis.targets, hypothesis.outputs)
        start = None if hypothesis.start is None else merged[hypothesis.start]
        self._check = Check(self._record, self._rng, table, merged[hypothesis.here], start)
        self._tests = self._final_check(self._check)
        self._check_began, self.settled = self._record.now, self._record.probe.moves

    def _go_on_checking(self) -> None:
        try:
            next(self._tests)
        except StopIteration:
            self.converged = True
        except SurpriseError:
            self._failed_checks.append(self._record.now - self._check_began)
            self._check = None

    def _final_check(self, check: Check) -> Iterator[None]:
        record = self._record
        least = max(LEAST_CHECK, CAUTION * max(self._failed_checks))
        if self._max_states:
            least = LEAST_CHECK
        elif len(record.readings) < 2:
            least = SILENT_CHECK
        rounds, style = (ROUNDS_WITH_RESET, PATIENT) if self._use_reset else (ROUNDS, BRISK)
        while check.rounds < rounds or record.now < self._check_began + least:
            yield from check.round(style)
        yield from check.pairs()
        if self._max_states:
            yield from self._look_for_more_states(check, self._max_states)
        elif self._may_hide_twins(check):
            yield from self._look_for_twins(check)
        if not self._use_reset:
            self._explain_trace(check)

    def _may_hide_twins(self, check: Check) -> bool:
        """Fewer classes than states is an order that a machine with a state missing would lack."""
        if self._use_reset:
            return True
        graph = smaller_graph(self._machine({check.state}))
        return len(self._record.readings) > 1 and not (graph and graph.diversity < self.size)

    def _look_for_twins(self, check: Check) -> Iterator[None]:
        """A box that was slow to show its states is the likeliest to have more."""
        record = self._record
        effort = sum(self._failed_checks) if self._use_reset else record.now
        yield from check.detours()
        end = record.now + min(effort, TWIN_SEARCH)
        while record.now < end:
            yield from check.round(PATIENT)

    def _look_for_more_states(self, check: Check, bound: int) -> Iterator[None]:
        cost = 0
        for extra in range(bound - self.size + 2):
            if extra > 1 and cost * self._record.width > self._record.probe.moves_left:
                raise DeadEndError(
                    "budget",
                    f"The model passed every test for a box of up to {self.size + extra - 2} "
                    f"states. Each further state up to max_states={bound} multiplies the moves "
                    f"by {self._record.width}, and the budget does not allow the next.",
                )
            began = self._record.now
            yield from check.exhaust(extra)
            cost = self._record.now - began

    def _explain_trace(self, check: Check) -> None:
        """Early moves may show states that the check never met. Try to meet them again."""
        trace = self._record.trace
        if misfits := replay(self._transitions(), None, trace).misfits:
            for end in dict.fromkeys(misfits[:5] + misfits[-5:]):
                word = [move for move in trace.moves[max(0, end - RETRACE) : end] if move != RESET]
                for state in range(self.size):
                    check.retrace(word, state)
            self.misfit = misfits[-1]

    def machine(self) -> StateMachine:
        """The best machine so far, standing where the box stands."""
        trace = self._record.trace
        if self._check and self._record.now == trace.now and self.converged:
            return self._machine({self._check.state})
        since = max(0, trace.now - RECENT)
        return self._machine(replay(self._transitions(), self._start(), trace, since).states)

    def _machine(self, places: set[int]) -> StateMachine:
        trace, transitions, start = self._record.trace, self._transitions(), self._start()
        resets = [trace.readings[t] for t, move in enumerate(trace.moves, 1) if move == RESET]
        return StateMachine(
            trace.actions,
            trace.sensors,
            [
                [step and Arrival(step[0], tuple(trace.values[r] for r in step[1])) for step in row]
                for row in transitions
            ],
            Arrival(min(places) if len(places) == 1 else LOST, self._shown(trace.readings[-1:])),
            None if start is None else Arrival(start, self._shown(resets)),
        )

    def _shown(self, moments: list[dict[int, int]]) -> Output:
        """What each sensor showed at these moments, if it was always the same."""
        trace = self._record.trace
        seen = [{m[s] for m in moments if s in m} for s in range(len(trace.sensors))]
        return tuple(trace.values[min(each)] if len(each) == 1 else UNKNOWN for each in seen)

    def _start(self) -> int | None:
        if self._check:
            return self._check.start
        return 0 if self._use_reset and self._builder.size else None

    def _transitions(self) -> Transitions:
        readings, draft = self._record.readings, self._builder.draft()
        if self._check:
            targets, outputs, _ = self._check.table
            draft = [[*zip(*row, strict=True)] for row in zip(targets, outputs, strict=True)]
        return [[step and (step[0], readings[step[1]]) for step in row] for row in draft]
