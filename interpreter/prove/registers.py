"""What a register machine says of a world, for each case of the world's own control."""

from collections.abc import Callable, Iterator
from functools import cache

from ..core.budget import TooHardError
from ..core.graphs import Search
from ..engines.automata.protocol import Test
from ..engines.automata.register_machine import Constant, RegisterMachine, Source
from .effort import check_time
from .outcomes import Outcome, Outcomes
from .smt import terms
from .smt.terms import Scalar

Pair = tuple[int, int]  # a case of the world, and a control state of the model


class Pairing:
    """Actions alone drive both controls, so a pair settles every later one.

    In a pair, each register is claimed to equal the test that reads it. A pair is kept unless it
    leads to a claim that a few states refute. That is only a guess, and `always` is left to prove.
    """

    def __init__(
        self, machine: RegisterMachine, outcomes: Outcomes, outcome: Callable[[Test], Outcome]
    ) -> None:
        self._machine, self._outcomes, self._outcome = machine, outcomes, outcome
        self._claim = cache(self._claim_of)
        self._dropped: set[Pair] = set()
        self.pairs: set[Pair] = set()
        for case in range(outcomes.cases):
            for control in range(len(machine.shown)):
                if (case, control) not in self.pairs:
                    self._try((case, control))
        if not self.pairs:
            raise TooHardError("no variables of the world go with the model's control states")

    @property
    def always(self) -> Scalar:
        guard = self._outcomes.guard
        return terms.every(terms.implies(guard(p[0]), self._claim(p)) for p in sorted(self.pairs))

    def fits(self, control: int | None) -> Scalar:
        """That the world's case goes with this control state, or with any."""
        cases = {case for case, other in self.pairs if control in (None, other)}
        return terms.some(map(self._outcomes.guard, sorted(cases)))

    def _try(self, first: Pair) -> None:
        search = Search([first], self._exits)
        for pair in search:
            if pair in self._dropped or self._claim(pair) == 0:
                self._dropped.add(first)
                return
        self.pairs.update(search.nodes)

    def _exits(self, pair: Pair) -> Iterator[tuple[str, Pair]]:
        if pair not in self.pairs:
            row = self._machine.transitions[pair[1]]
            for action, (target, _) in zip(self._machine.actions, row, strict=True):
                yield action, (self._outcomes.case_after(pair[0], action), target)

    def _claim_of(self, pair: Pair) -> Scalar:
        check_time()
        (case, control), claims = pair, []
        for test, source in self._edges(control):
            if isinstance(source, Constant):
                claims.append(self._outcomes.shows_in(case, self._outcome(test), source.value))
            else:
                other = self._outcome(self._machine.register_tests[control, source])
                claims.append(self._outcomes.same_in(case, self._outcome(test), other))
            if claims[-1] != 1 and not self._outcomes.seems_true(case, claims[-1]):
                return 0
        return terms.every(claims)

    def _edges(self, control: int) -> Iterator[tuple[Test, Source]]:
        """Each test that a sensor or a move adds to those of the registers, and what it equals."""
        machine = self._machine
        for sensor, source in zip(machine.sensors, machine.shown[control], strict=True):
            yield Test((), sensor), source
        for action, to in zip(machine.actions, machine.transitions[control], strict=True):
            for register, source in enumerate(to.sources):
                if test := machine.register_tests.get((to.target, register)):
                    yield test.after(action), source
