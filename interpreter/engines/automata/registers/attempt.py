"""The state learner for control and the graph learner for registers, in turns."""

import math
import random
from bisect import bisect_right
from collections import Counter
from collections.abc import Iterator
from itertools import product

from ..diversity.control import Control
from ..diversity.learner import DiversityLearner
from ..probe import Probe
from ..register_machine import RegisterMachine
from ..trace import RESET, Word
from . import tuning
from .control import ControlLearner
from .digest import Digest
from .errors import AdriftError, OutsideError
from .patterns import Patterns
from .replay import misfits


class Attempt:
    """With one alphabet and one anchor. Its generators yield wherever others may take a turn."""

    def __init__(self, probe: Probe, patterns: Patterns, rng: random.Random) -> None:
        self._probe, self._trace, self._rng = probe, probe.trace, rng
        self._patterns, self._alphabet, self._anchor = patterns, patterns.alphabet, patterns.anchor
        self._digest = Digest(probe, self._alphabet, rng)
        self.control = ControlLearner(patterns, rng)
        self._new_graph()
        self._unexplained = Counter[tuple[int, int]]()
        self.checking = self.converged = False
        self.misfits: list[int] = []

    @property
    def settled(self) -> int:
        return self._graph.settled

    def run(self) -> Iterator[None]:
        """Wrong control seldom contradicts the graph; it stalls it. So it is tested to the end."""
        turn = 0
        while True:
            burst = max(tuning.LONG_BURST, 4 * self._graph.depth)
            self._patterns.answer((), self._alphabet.fill_and_drain(burst))
            share = tuning.CONTROL_SHARE + tuning.DOUBT * self._graph.contradictions
            yield from self._test_control(int(turn * min(share, tuning.MOST_SHARE)))
            self._test_copying()
            # Tests that grow far longer than control is deep mostly chase a wrong merge.
            if self._outdated or self._graph.depth > 2 * self._scale:
                self._new_graph()
            turn = max(tuning.LEAST_TURN, self._digest.trace.now // 2)
            end = self._digest.trace.now + turn
            while not self._outdated and (self._digest.trace.now < end or self.checking):
                yield from self._learn_registers()

    def machine(self) -> RegisterMachine:
        self._catch_up(self._trace.now)
        return self._digest.spelt(self._graph.register_machine())

    # Control

    @property
    def _scale(self) -> int:
        """A burst that is longer than the model is deep."""
        return max(tuning.LEAST_SCALE, self.control.depth * 4 // 3 + 1)

    def _test_control(self, moves: int) -> Iterator[None]:
        """For so many moves, and until enough tests in a row have passed since it last grew."""
        control, end = self.control, self._trace.now + moves
        passes = 0 if self._outdated or not moves else math.inf
        while self._trace.now < end or (
            passes * control.span < tuning.PASSES * control.size * len(self._alphabet)
        ):
            targets = control.targets
            # A write may take longer to show than control is deep, as in a shift register.
            yield from control.test(max(self._scale, self._graph.depth + 1))
            passes = passes + 1 if targets is control.targets else 0

    def _test_copying(self) -> None:
        """Codes are too varied to set off a guard, so each value is also tried alone."""
        alphabet = self._alphabet
        word = alphabet.spelt(alphabet.ramble(self.control.span))
        self._patterns.require_copying((), word)
        letters = alphabet.fill_and_drain(self._scale)
        for member in alphabet.members[letters[0]]:
            word = [member if n == letters[0] else alphabet.members[n][0] for n in letters]
            self._patterns.require_copying((), word)

    def _examine(self, time: int, length: int, suffix: int) -> Iterator[None]:
        """Tests control on so many moves before a surprise, of which the last are the suffix."""
        word = self.control.shortened(self._alphabet.read(self._run_to(time)), length)
        onward = self._alphabet.ramble(self._scale)  # old contents may be all that differed so far
        yield from self.control.examine(word[:-suffix], word[-suffix:] + onward)

    def _run_to(self, time: int) -> Word:
        return self._trace.moves[self._last_anchor(time) : time]

    def _last_anchor(self, time: int) -> int:
        if self._anchor.is_reset:  # the tester makes resets too
            return next(t for t in range(time, 0, -1) if self._trace.moves[t - 1] == RESET)
        return self._anchor.times[bisect_right(self._anchor.times, time) - 1]

    # Registers

    @property
    def _outdated(self) -> bool:
        return self._targets is not self.control.targets

    def _new_graph(self) -> None:
        """The digest is kept, so much of the old graph is found again for no moves."""
        self._targets = self.control.targets
        control = Control(self._targets, len(self._alphabet.families), self._anchor.is_reset)
        self._graph = DiversityLearner(self._digest, self._rng, control)

    def _learn_registers(self) -> Iterator[None]:
        graph = self._graph
        if self._digest.end != self._trace.now or graph.stranded:
            self._anchor.go()
            self._catch_up(self._trace.now)
        graph.step()
        self.checking = graph.checking
        if not graph.converged:
            yield
        elif (time := self._misfit()) is None:
            self.converged = True
            yield
            yield from self._take_refutation(self._trace.now)
        else:
            yield from self._take_refutation(time)

    def _misfit(self) -> int | None:
        """What the box did before the anchor may be out of reach for good, as in a trap."""
        self.misfits = misfits(self.machine(), self._trace)
        time = max(self.misfits, default=0)
        if not time or (not self._anchor.is_reset and time <= self._anchor.times[0]):
            return None
        self._unexplained[progress := (self.control.size, self._graph.contradictions)] += 1
        if self._unexplained[progress] > tuning.MOST_MISFITS:
            if not self._anchor.is_reset:
                raise AdriftError
            raise OutsideError(f"no such model was found that explains move {time:,}")
        return time

    def _take_refutation(self, time: int) -> Iterator[None]:
        """The graph may be at fault, or control, or else the values of the run steered it."""
        self.checking, self.converged, self.misfits = False, False, []
        # Contents outlast an anchor that is no reset.
        self._catch_up(time, 0 if self._anchor.is_reset else tuning.LEAD_UP)
        for length, suffix in product((3 * self._scale, tuning.LEAD_UP), (2, self._scale)):
            yield from self._examine(time, length, suffix)
            if self._outdated:
                return
        moves = self._run_to(time)
        before = self.control.shortened(self._alphabet.read(moves[: -tuning.LONGEST]), 0)
        self._patterns.require_copying(before, moves[-tuning.LONGEST :])

    def _catch_up(self, time: int, lead: int = 0) -> None:
        """From the anchor before that time; or with a lead, from one so many moves earlier."""
        if times := self._anchor.times:
            self._digest.take(self._last_anchor(max(time - lead, min(time, times[0]))), time)
