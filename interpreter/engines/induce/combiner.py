"""Joining pooled tests with connectives, and shortening the concepts that come of it."""

from collections.abc import Iterable, Iterator
from math import sqrt
from random import Random

from ...core.operators import BOOL
from . import tuning
from .decision_lists import Gates, decision_lists, equivalences
from .findings import Findings
from .predicates import Pool, Predicates, Target, gathered, packed
from .terms import FALSE, TRUE, Term
from .work import Work
from .working_set import WorkingSet

_MOST_PAIRS = 30_000
_MEMORY_PER_PAIR = 12_000  # of the budget; its gates and their scores take an eighth of that


class Combiner:
    def __init__(self, working: WorkingSet, findings: Findings, gates: Gates, work: Work) -> None:
        self._working, self._findings, self._gates, self._work = working, findings, gates, work

    def combine(self, effort: float, rng: Random, more: Iterable[Pool]) -> None:
        working, findings, gates = self._working, self._findings, self._gates
        most = min(int(effort / tuning.PAIR_WORK), _MOST_PAIRS, working.memory // _MEMORY_PER_PAIR)
        pairs = gates.pairs(working.pool.tests, most, working.target.yes | working.target.no)
        tests = gathered(
            [working.pool.tests, *pairs, *(pool.tests for pool in more if pool)]
        ).by_size()
        width = min(2 + int(sqrt(effort) / tuning.BEAM_ROOT), tuning.WIDEST_BEAM)
        working.consider(
            decision_lists(tests, working.target, gates, width, lambda: findings.bound, self._work)
        )
        working.consider(equivalences(tests, working.target, gates, rng))
        while findings.fits and (fit := findings.best).size <= tuning.LARGEST_SHORTENED:
            for term in self._shortened(fit.term, tests, width):
                findings.propose(term)
            if findings.best is fit:
                return

    def _shortened(self, fit: Term, tests: Predicates, width: int) -> Iterator[Term]:
        """With a smaller test for one part, which need agree only where that part decides."""
        holds = self._working.evaluator.holds
        for part in fit.parts()[:-1]:
            if part.sort == BOOL and part.size > 1:
                decides = holds(fit.replace({part: TRUE})) != holds(fit.replace({part: FALSE}))
                target = Target(packed(decides & holds(part)), packed(decides & ~holds(part)), 0)
                for smaller in self._smaller(part.size, tests, target, width):
                    yield fit.replace({part: smaller}).thawed()

    def _smaller(self, size: int, tests: Predicates, target: Target, width: int) -> Iterator[Term]:
        guesses = decision_lists(tests, target, self._gates, width, lambda: size - 1, self._work)
        terms = (guess.term() for guess in guesses if not guess.errors)
        return (term for term in terms if term and term.size < size)
