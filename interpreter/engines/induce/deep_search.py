"""Deep search: enumerating further on a few examples, and promoting the tests that do well."""

from collections import Counter

import numpy as np

from ...core.boards import Ints, Words
from . import tuning
from .decision_lists import Lookup
from .predicates import Predicates, Target, gathered, least, narrowed
from .working_set import WorkingSet

_HELD = 200_000
_MEMORY_PER_HELD = 2000  # of the budget; a test takes a tenth of that while it is sorted


class Shortlist:
    """Deep tests that could be the concept, or one side of its outermost connective."""

    def __init__(self, working: WorkingSet, rows: Ints, quota: int) -> None:
        self._working, self._rows, self._quota = working, rows, quota
        self._target = Target.of(working.labels[rows], working.target.spare)
        self._room = min(_HELD, working.memory // _MEMORY_PER_HELD)
        self._rules: list[Predicates] = []
        self._equivalents: list[Predicates] = []
        self._partners = Lookup(self._pooled(tuning.PARTNERS))

    def _pooled(self, most: int) -> Words:
        pool = self._working.pool
        bits = pool.tests.bits[:, :most] if pool else self._working.target.yes
        partners = self._narrowed(bits) ^ self._target.yes
        return np.concatenate([partners, partners ^ (self._target.yes | self._target.no)], axis=1)

    def _narrowed(self, bits: Words) -> Words:
        return narrowed(bits, self._rows, len(self._working.labels))

    def add(self, tests: Predicates) -> None:
        """Promote the tests that fit at once, and hold those that may be part of a fit."""
        target = self._target
        right, wrong = target.rules(tests.bits)
        sound = (wrong <= target.spare) & (right > 2 * wrong + 2)
        errors = np.minimum(wrong[0, 0] + wrong[1, 1], wrong[0, 1] + wrong[1, 0])
        kept = np.flatnonzero(sound.any(axis=(0, 1)) | (errors <= tuning.NEAR_MISS * target.height))
        rules, errors = tests.take(kept), errors[kept]
        fitting = np.flatnonzero(errors <= target.spare)
        scores = (rules.sizes + tuning.ERROR_WEIGHT * errors)[fitting]
        self._working.promote(map(rules.term, fitting[least(scores, self._quota // 2)].tolist()))
        self._rules.append(rules)
        if sum(len(held.sizes) for held in self._rules) > self._room:
            held = gathered(self._rules)
            costs = self._costs(held).min(axis=0)
            self._rules = [held.take(least(costs, self._room // 2))]
        equivalents = tests.take(self._partners.find(tests.bits)[1])
        self._equivalents.append(equivalents.take(least(equivalents.sizes, self._quota)))

    def promote(self) -> None:
        """Send the best halves of an equivalence, the nearest misses and the best rules."""
        if not self._rules:
            return
        held, equivalents = gathered(self._rules), gathered(self._equivalents)
        self._send(equivalents, equivalents.sizes)
        self._send(held, self._target.errors(held.bits).min(axis=0))
        for costs in self._costs(held):
            self._send(held, costs)

    def _costs(self, tests: Predicates) -> Ints:
        """For each label, of each test's better rule."""
        target = self._target
        right, wrong = target.rules(tests.bits)
        costs: Ints = np.where(wrong <= target.spare, tuning.ERROR_WEIGHT * wrong - right, 0).min(
            axis=0
        )
        return costs

    def _send(self, tests: Predicates, costs: Ints) -> None:
        best = tests.take(least(2 * costs + tests.sizes, 50 * self._quota))
        seen: Counter[bytes] = Counter()
        chosen = []
        for index, key in enumerate(best.keys()):
            seen[key] += 1
            if seen[key] <= tuning.TWINS:
                chosen.append(index)
        self._working.promote(map(best.term, chosen[: self._quota]))
