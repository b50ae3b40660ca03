"""Deep search: enumerating further on a few hard examples, and promoting the tests that do well."""

from collections import Counter
from collections.abc import Iterator
from random import Random

import numpy as np

from ...core.boards import Bools, Ints, Words
from . import tuning
from .decision_lists import Lookup, best_rules
from .predicates import Predicates, Target, gathered, least, narrowed, unpacked
from .working_set import WorkingSet

_HELD = 200_000
_MEMORY_PER_HELD = 2000  # of the budget; a test takes a tenth of that while it is sorted


def hard_rows(working: WorkingSet, rng: Random) -> Ints:
    """Examples, as many of each label, on which the most plausible pooled tests go wrong."""
    height = len(working.labels)
    wanted = tuning.HARD_EXAMPLES + tuning.EXAMPLES_PER_ERROR * working.target.spare
    if wanted >= 0.8 * height:
        return np.arange(height)
    faults = _faults(working).astype(np.float32)
    weights = np.ones(len(faults), np.float32)
    luck = np.array([rng.random() for _ in range(height)])
    free = np.ones(height, np.bool_)
    for turn in range(wanted):
        merit = luck + (1000 * weights @ faults if turn < 0.75 * wanted else 0)
        allowed = free & (working.labels == turn % 2)
        row = np.where(allowed if allowed.any() else free, merit, -1).argmax()
        free[row] = False
        weights *= 1 - 0.75 * faults[:, row]
    return np.flatnonzero(~free)


def _faults(working: WorkingSet) -> Bools:
    """For each test that nearly fits, or nearly makes a sound rule, the examples that it fails."""
    target, height = working.target, len(working.labels)
    if not working.pool:
        return np.zeros((0, height), np.bool_)
    bits = working.pool.tests.bits
    right, wrong = target.rules(bits)
    errors = target.errors(bits)
    faults = []
    for flip, signed in enumerate((bits, ~bits)):
        faults.append(signed[:, least(errors[flip], tuning.NEAR_MISSES)] ^ target.yes)
        for label, others in enumerate((target.yes, target.no)):
            unsound = np.flatnonzero(wrong[1 - flip, label] > target.spare)
            costs = (4 * wrong[1 - flip, label] - right[1 - flip, label])[unsound]
            faults.append(signed[:, unsound[least(costs, tuning.NEAR_MISSES)]] & others)
    return unpacked(np.concatenate(faults, axis=1), height)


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
        rules = tests.take(np.flatnonzero(sound.any(axis=(0, 1))))
        errors = target.errors(rules.bits).min(axis=0)
        fitting = np.flatnonzero(errors <= target.spare)
        scores = (rules.sizes + tuning.ERROR_WEIGHT * errors)[fitting]
        self._working.promote(map(rules.term, fitting[least(scores, self._quota // 2)].tolist()))
        self._rules.append(rules)
        if sum(len(held.sizes) for held in self._rules) > self._room:
            held = gathered(self._rules)
            costs = self._costs(held, target).min(axis=0)
            self._rules = [held.take(least(costs, self._room // 2))]
        equivalents = tests.take(self._partners.find(tests.bits)[1])
        self._equivalents.append(equivalents.take(least(equivalents.sizes, self._quota)))

    def promote(self) -> None:
        """Send the best rules; then the best for what the best pooled rules leave unexplained."""
        if not self._rules:
            return
        held, equivalents = gathered(self._rules), gathered(self._equivalents)
        self._send(equivalents, equivalents.sizes)
        self._send(held, self._target.errors(held.bits).min(axis=0))
        for costs in self._costs(held, self._target):
            self._send(held, costs)
        for label, rest in self._rests():
            self._send(held, self._costs(held, rest)[label])
            self._send(held, rest.errors(held.bits).min(axis=0))

    def _rests(self) -> Iterator[tuple[int, Target]]:
        if self._working.pool:
            tests = self._working.pool.tests
            for _, rule in best_rules(tests, self._working.target, 1):
                bits = self._narrowed(tests.bits[:, rule.test, None])
                yield rule.label, self._target.after(bits, rule.verdict, rule.label)

    def _costs(self, tests: Predicates, target: Target) -> Ints:
        """For each label, of each test's better rule."""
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
