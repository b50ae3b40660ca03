"""Every concept in order of size, on every example. This alone proves an answer smallest."""

from collections.abc import Iterator

import numpy as np

from ...core.boards import Bools
from ...core.columns import Column, differences, take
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
        labels = findings.examples.labels
        self._goal = vocabulary.goal
        self._bank = Bank(vocabulary, findings.evaluator, work, findings.max_depth, share)
        wanted = labels if self._goal == BOOL else np.ones(len(labels), np.bool_)
        self._target = Target.of(wanted, findings.spare)
        self._unbeaten = True

    @property
    def finished(self) -> bool:
        """No larger concept can give new verdicts."""
        return len(self.levels) > self._bank.horizon + 1

    def advance(self, allowance: float, largest: int) -> Iterator[Predicates]:
        """The tests of each next size, while no level is more work than allowed."""
        while (size := len(self.levels)) <= largest and not self.finished:
            if not self._bank.grow(self._goal, size, allowance) or self._bank.lossy:
                return
            self.levels.append(self._bank.verdicts(size, self._verdicts))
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

    def _verdicts(self, values: Column) -> Bools:
        """A test's own; of any other term, whether it gives the label."""
        if self._goal == BOOL:
            return np.asarray(values)
        labels = self._findings.examples.labels
        return np.equal(differences(values, take(labels, np.arange(len(values)) % len(labels))), 0)
