"""The learner of Mealy machines."""

import random
from bisect import bisect
from collections.abc import Iterable, Iterator

from ..chance import repeat_from_reset
from ..convert import smaller_graph
from ..graph import UNKNOWN
from ..learner import DeadEndError
from ..machine import LOST, Arrival, Output, StateMachine
from ..minimisation import minimise
from ..probe import Probe
from ..routes import routes
from ..trace import RESET, Word
from .blame import Question
from .check import BRISK, PATIENT, Check, SurpriseError
from .folding import Folding, StartOverError
from .record import Record
from .replay import Transitions, replay
from .tree import State

ROUNDS = 4  # of the final check, at least
ROUNDS_WITH_RESET = 3  # of longer tests
LEAST_CHECK = 1000  # moves
SILENT_CHECK = 60_000  # moves, for a box whose readings have never changed
CAUTION = 4  # the check is this many times as long as the longest that ended in a surprise
TWIN_SEARCH = 30_000  # moves, at most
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
        self._folding = self._fold([], 1 if use_reset else 0)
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
        return len(self._check.table.targets) if self._check else len(self._folding.states)

    @property
    def checking(self) -> bool:
        """Whether the machine is whole and fits the trace, so that the final check is left."""
        return self._check is not None

    @property
    def coverage(self) -> float:
        """The share of transitions whose end is known."""
        known = [way.target is not None for state in self._folding.states for way in state.exits]
        return 1.0 if self._check else sum(known) / max(1, len(known))

    def step(self) -> None:
        self.experiments += 1
        if self._check and self._record.now == self._record.trace.now:
            self._go_on_checking()
            return
        self._check, self.converged, self.misfit = None, False, 0
        self._record.catch_up()
        self._update()
        self._explore()

    def _fold(self, word: Word, length: int) -> Folding:
        padding = self._rng.choices(range(self._record.width), k=max(0, length - len(word)))
        return Folding(self._record, word + padding, self._use_reset)

    def _update(self) -> None:
        while True:
            try:
                return self._folding.update()
            except StartOverError as restart:
                self._folding = self._fold(restart.word, restart.length)

    def _explore(self) -> None:
        folding = self._folding
        if folding.question and self._ask(folding.question):
            return
        if test := folding.test_due():
            self._record.run(test)
        elif state := folding.state:
            if not (folding.question or self._take_pending_way(state)):
                self._begin_check(state)
        elif folding.homing:
            folding.homing.run()
        else:
            self._record.do(RESET)

    def _ask(self, question: Question) -> bool:
        self._folding.judge.attempted(question)
        moves = [way.move for way in reversed(question.road) if way.source]
        first = question.road[-1]
        route: Word | None = None
        if first.move == RESET and self._use_reset:
            route = [RESET]
        elif here := self._folding.state:
            goal = first.source or first.target
            route = next((r for state, r in routes(here, self._exits) if state is goal), None)
        if route is not None:
            self._record.run(route + moves + question.word)
        return route is not None

    def _take_pending_way(self, here: State) -> bool:
        if self._use_reset and self._folding.timeline.start.pending:
            self._record.do(RESET)
            return True
        for state, route in routes(here, self._exits):
            if pending := [way for way in state.exits if way.pending]:
                way = self._rng.choice(pending)
                assert way.pending
                self._record.run([*route, way.move, *way.pending.word])
                return True
        return False

    def _exits(self, state: State) -> Iterable[tuple[int, State | None]]:
        ways = [*state.exits, self._folding.timeline.start] if self._use_reset else state.exits
        return [(way.move, way.target) for way in ways]

    def _begin_check(self, here: State) -> None:
        states = [state for state, _ in routes(here, self._exits)]
        numbers: dict[State | None, int] = {state: number for number, state in enumerate(states)}
        table, merged = minimise(
            [[numbers[way.target] for way in state.exits] for state in states],
            [[way.output for way in state.exits] for state in states],
        )
        start = merged[numbers[self._folding.timeline.start.target]] if self._use_reset else None
        self._check = Check(self._record, self._rng, table, start)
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
        misfits = replay(self._transitions(), check.start, trace).misfits
        if self._use_reset:
            resets = [time for time, move in enumerate(trace.moves, 1) if move == RESET]
            for end in (time for time in misfits if time > resets[0]):
                repeat_from_reset(self._record.probe, resets[bisect(resets, end) - 1], end)
                raise SurpriseError
        elif misfits:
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

    def _numbers(self) -> dict[State | None, int]:
        live = [state for state in self._folding.states if state.entries]
        return {state: number for number, state in enumerate(live)}

    def _start(self) -> int | None:
        if self._check:
            return self._check.start
        return self._numbers().get(self._folding.timeline.start.target)

    def _transitions(self) -> Transitions:
        readings = self._record.readings
        if self._check:
            targets, outputs, _ = self._check.table
            return [
                [(target, readings[output]) for target, output in zip(*row, strict=True)]
                for row in zip(targets, outputs, strict=True)
            ]
        numbers = self._numbers()
        return [
            [
                (numbers[way.target], readings[way.output])
                if way.target in numbers and way.output >= 0
                else None
                for way in state.exits
            ]
            for state in numbers
            if state
        ]
