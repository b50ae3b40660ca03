"""Every concept in order of size, on every example. This alone proves an answer smallest."""

from collections.abc import Iterator

import numpy as np

from ...core.boards import pack_rows
from ...core.operators import BOOL
from . import tuning
from .enumeration import Bank
from .findings import Findings
from .predicates import Predicates, Target, least
from .vocabulary import Vocabulary
from .work import Work


class ExhaustiveSearch:
    """It takes no shortcut: it trusts no probe of an operator, and no hash of a value."""

    def __init__(
        self, vocabulary: Vocabulary, findings: Findings, work: Work, share: float
    ) -> None:
        """`share` is its part of the memory budget."""
        self.levels: list[Predicates] = []  # by size
        self._findings = findings
        self._bank = Bank(vocabulary, findings.examples.inputs, work, findings.max_depth, share)
        self._target = Target.of(findings.examples.labels, findings.spare)
        self._unbeaten = True

    @property
    def finished(self) -> bool:
        """No larger concept can give new verdicts."""
        return len(self.levels) > self._bank.horizon + 1

    def advance(self, allowance: float, largest: int) -> Iterator[Predicates]:
        """The tests of each next size, while no level is more work than allowed."""
        while (size := len(self.levels)) <= largest and not self.finished:
            if not self._bank.grow(BOOL, size, allowance) or self._bank.lossy:
                return
            self.levels.append(self._stored(size))
            self._judge(self.levels[size], size)
            yield self.levels[size]

    def prove(self) -> None:
        """Go on until the smallest fit is known, or memory is full."""
        for _ in self.advance(np.inf, self._findings.best.size - 1):
            if not self._unbeaten:
                return

    def _judge(self, tests: Predicates, size: int) -> None:
        findings = self._findings
        errors = self._target.errors(tests.bits)[0]
        for index in least(errors, tuning.PROPOSALS).tolist():
            if errors[index] <= findings.spare:
                self._unbeaten = False
                findings.propose(tests.term(index))
        if self._unbeaten and size >= findings.floor:
            findings.floor = size + 1
            findings.covered = f"of up to {size} operators"

    def _stored(self, size: int) -> Predicates:
        bank, store = self._bank, self._bank.stores[BOOL]
        places = np.flatnonzero(store.sizes == size)
        verdicts = bank.values(BOOL, places) if len(places) else np.zeros(0, np.bool_)
        bits = pack_rows(verdicts.reshape(len(places), bank.height)).T
        return Predicates.of(
            bits, store.sizes[places], lambda place, _: bank.term(BOOL, place), places
        )
