"""The learner of Mealy machines."""

import random
from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import compress

from ..conformance.suite import Tests
from ..glitches import MOST_RATE
from ..graph import UNKNOWN
from ..machine import LOST, Arrival, Output, StateMachine
from ..probe import Probe
from ..trace import RESET
from . import tuning
from .anchors import Anchor, LostAnchorError, Reset, anchors
from .folding import DeepError
from .hypothesis import Builder, Hypothesis
from .mending import BeyondMendingError, Mending
from .prior import Prior
from .record import Record
from .replay import Transitions, replay
from .short_check import ShortCheck, short_tests
from .sifting import Sifting
from .votes import OverturnedError, VotedObservations
from .walker import Walker


class StateLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    unit = "states"

    def __init__(
        self,
        probe: Probe,
        rng: random.Random,
        use_reset: bool = False,
        max_states: int | None = None,
        prior: StateMachine | None = None,
    ) -> None:
        self._record, self._rng = Record(probe), rng
        self._use_reset, self._max_states = use_reset, max_states
        self._seed = rng.getrandbits(32)  # so that a builder begun again asks what is known
        self._votes: VotedObservations | None = None  # once the box has been seen to glitch
        self._deep = tuning.DEEP
        self._prior = Prior(prior, probe.trace) if prior else None
        self._builder: Builder
        if use_reset:
            self._builder = self._sifting()
        elif self._prior:
            self._builder = Mending(self._record, rng, self._prior)
        else:
            self._builder = Walker(self._record, rng, tuning.DEEP)
        self._anchors: Iterator[Anchor] = iter(())  # still to be tried
        self._tried: set[Hashable] = set()
        self._check: ShortCheck | None = None
        self._tests: Tests = iter(())
        self._longest_failure = 0  # the most moves that a check has taken to find a mistake
        self.experiments = 0
        self.converged = False
        self.settled = 0
        self.misfits: list[int] = []  # times whose readings the converged machine cannot explain

    @property
    def size(self) -> int:
        return len(self._check.table.targets) if self._check else self._builder.size

    @property
    def checking(self) -> bool:
        """Whether the machine is whole and fits the trace, so that the final check is left."""
        return self._check is not None

    @property
    def closure(self) -> float:
        """The share of transitions known to lead back, of those that did not find a state."""
        spare = 1 - (self.size - 1) / max(1, self.size * self._record.width)
        return 1.0 if self._check else max(0.0, 1 - (1 - self._builder.coverage) / spare)

    def step(self) -> None:
        self.experiments += 1
        if self._check and self._record.now == self._record.trace.now:
            self._go_on_checking(self._check)
            return
        self._check, self.converged, self.misfits = None, False, []
        self._record.catch_up()
        try:
            if hypothesis := self._builder.step():
                self._begin_check(hypothesis)
        except DeepError as deep:
            self._deep *= tuning.DEEPER
            self._anchors = anchors(self._record, self._rng, deep.word, self._tried)
            self._builder = self._next_builder()
        except (LostAnchorError, OverturnedError, BeyondMendingError):
            self._builder = self._next_builder()

    def _sifting(self) -> Sifting:
        record = self._record
        return Sifting(record, random.Random(self._seed), Reset(record), self._votes, self._prior)

    def _next_builder(self) -> Builder:
        record = self._record
        if self._use_reset:
            self._votes = self._votes or VotedObservations(record)
            record.probe.trace.glitchy, record.probe.outvoted = True, self._votes.outvoted
            return self._sifting()
        if anchor := next(self._anchors, None):
            return Sifting(record, self._rng, anchor)
        return Walker(record, self._rng, self._deep)

    def _begin_check(self, hypothesis: Hypothesis) -> None:
        self._check = ShortCheck(self._record, self._rng, hypothesis)
        self._tests = self._short_check(self._check)
        self.settled = self._record.probe.moves if hypothesis.since is None else hypothesis.since

    def _go_on_checking(self, check: ShortCheck) -> None:
        if not check.passes(self._tests):
            self._longest_failure = max(self._longest_failure, check.moves)
            self._check = None
        self.converged = check.finished

    def _short_check(self, check: ShortCheck) -> Tests:
        if self._record.probe.trace.glitchy:  # the oracle's tester knows how to vote
            return
        caution = tuning.CAUTION * self._longest_failure
        if not self._use_reset:  # then surprises come while it builds, too
            caution = max(caution, min(self._record.now, tuning.LARGE))
        yield from short_tests(check.suite, lambda: check.moves, 0 if self._max_states else caution)
        if self._max_states:
            yield from check.up_to(self._max_states)
        if not self._use_reset:
            yield from self._explain_trace(check)

    def _explain_trace(self, check: ShortCheck) -> Tests:
        """Early moves may show states that the check never met. Try to meet them again."""
        trace = self._record.trace
        if misfits := replay(self._transitions(), None, trace).misfits:
            for end in dict.fromkeys(misfits[:5] + misfits[-5:]):
                word = [
                    move
                    for move in trace.moves[max(0, end - tuning.RETRACE) : end]
                    if move != RESET
                ]
                yield from check.suite.from_everywhere(word)
            self.misfits = misfits

    def machine(self) -> StateMachine:
        """The best machine so far, standing where the box stands."""
        trace = self._record.trace
        if self._check and self._record.now == trace.now and self.converged:
            return self._machine({self._check.state})
        since = max(0, trace.now - tuning.RECENT)
        return self._machine(replay(self._transitions(), self._start(), trace, since).states)

    def _machine(self, places: set[int]) -> StateMachine:
        trace, transitions, start = self._record.trace, self._transitions(), self._start()
        resets = [*compress(trace.readings[1:], map(RESET.__eq__, trace.moves))]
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
        """What each sensor showed at these moments, if it was the same but for glitches."""
        trace = self._record.trace
        shown: list[Hashable] = []
        for sensor in range(len(trace.sensors)):
            counts = Counter(moment[sensor] for moment in moments if sensor in moment)
            usual = [
                number for number, n in counts.items() if n >= (1 - MOST_RATE) * counts.total()
            ]
            shown.append(trace.values[usual[0]] if usual else UNKNOWN)
        return tuple(shown)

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
