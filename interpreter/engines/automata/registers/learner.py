"""The learner of register machines: which families to go by, and when to start afresh."""

import random
from collections.abc import Iterator

from ..chance import RareBreaksError
from ..learner import DeadEndError
from ..probe import Probe
from ..protocol import UNKNOWN
from ..register_machine import Configuration, Constant, RegisterMachine, Transition
from ..trace import RESET
from . import tuning
from .alphabet import Alphabet, Family, candidates, find_families
from .attempt import Attempt
from .errors import AdriftError, NewDataSensorError, OutsideError
from .patterns import Patterns


class RegisterLearner:
    """Call `step` until `converged`. Between steps, others may add to the probe's trace."""

    unit = "control states"

    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool = False) -> None:
        self._probe, self._rng, self._use_reset = probe, rng, use_reset
        self._attempt: Attempt | None = None
        self._steps = self._learn()
        self._families: list[Family] = []
        self.experiments = 0

    @property
    def converged(self) -> bool:
        return self._attempt is not None and self._attempt.converged

    @property
    def checking(self) -> bool:
        return self._attempt is not None and self._attempt.checking

    @property
    def size(self) -> int:
        return self._attempt.control.size if self._attempt else 0

    @property
    def settled(self) -> int:
        return self._attempt.settled if self._attempt else 0

    @property
    def misfits(self) -> list[int]:
        return self._attempt.misfits if self._attempt else []

    @property
    def anchored(self) -> bool:
        """Whether it has found values that are written, and a way to one control state."""
        return self._attempt is not None

    def step(self) -> None:
        self.experiments += 1
        next(self._steps)

    def machine(self) -> RegisterMachine:
        if self._attempt:
            return self._attempt.machine()
        trace = self._probe.trace
        rows = ((Transition(0, ()),) * len(trace.actions),)
        shown = ((Constant(UNKNOWN),) * len(trace.sensors),)
        return RegisterMachine(trace.actions, trace.sensors, rows, shown, Configuration(0, ()))

    def _learn(self) -> Iterator[None]:
        groups = candidates(self._probe.trace.actions)
        for family in find_families(self._probe, self._rng, self._use_reset, groups):
            self._families += [family] if family else []
            yield
        reason = "no actions whose names differ in one part were seen to write values"
        # A family may show its value and steer control too, as an address does.
        fewer = [[family] for family in self._families if len(self._families) > 1]
        for families in filter(None, [self._families, *fewer]):
            try:
                yield from self._learn_with(families)
            except OutsideError as error:
                reason, self._attempt = str(error), None
                self._require_repeatable()
        raise DeadEndError(
            "exhausted",
            f"The box does not seem to be a control automaton with registers: {reason}. "
            "The method auto tries other kinds of model.",
        )

    def _learn_with(self, families: list[Family]) -> Iterator[None]:
        alphabet = Alphabet(len(self._probe.trace.actions), families, self._rng)
        patterns = Patterns(self._probe, alphabet, self._rng, self._use_reset)
        while True:
            self._attempt = None
            try:
                yield from patterns.find_anchor()
                self._attempt = Attempt(self._probe, patterns, self._rng)
                yield from self._attempt.run()
            except (AdriftError, NewDataSensorError):
                if self._attempt:
                    patterns.anchor.outgrow(self._attempt.control.depth)
                yield

    def _require_repeatable(self) -> None:
        """A wrong reading looks like data at work. Going back tells them apart."""
        trace, end = self._probe.trace, self._probe.trace.now
        resets = [t for t in range(max(0, end - tuning.RETRIED), end) if trace.moves[t] == RESET]
        first = min(resets, default=end)
        self._probe.run(trace.moves[first:])
        pairs = zip(trace.readings[first + 1 :], trace.readings[end + 1 :], strict=False)
        for time, (old, new) in enumerate(pairs, first):
            if not old.items() <= new.items():
                raise RareBreaksError(
                    "nondeterministic",
                    f"Move {time + 1:,} gave other readings when all since the reset was repeated. "
                    "The box acts by chance or glitches often, or its reset does not restore it.",
                )
