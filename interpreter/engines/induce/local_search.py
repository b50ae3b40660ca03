"""Local search: from near misses to tests too large to enumerate, and from fits to smaller ones."""

from collections import Counter

import numpy as np

from ...core.boards import Words
from ...core.examples import board_words
from . import tuning
from .edits import neighbours
from .predicates import Pool, gathered, least, ones
from .terms import Term
from .variations import Variations
from .vocabulary import Vocabulary
from .work import Work
from .working_set import WorkingSet

_MEMORY_PER_STEP = 3_000_000  # of the budget; the terms that a step leaves take a fifth of that


class LocalSearch:
    def __init__(self, working: WorkingSet, vocabulary: Vocabulary, work: Work) -> None:
        self._working, self._vocabulary = working, vocabulary
        self._variations = Variations(working, vocabulary, work)
        self._step = tuning.STEP_WORK * max(board_words(working.inputs), 1)
        self._parents: list[tuple[Words, float]] = []  # the verdicts and score of each
        self._leanings = Pool()
        self._visits = Counter[Term]()
        self._pruned: set[Term] = set()

    def climb(self, allowance: float) -> None:
        """Vary the most hopeful tests, more widely at each visit, until a fit is beyond doubt."""
        while allowance > 0 and self._working.doubt() and (parent := self._next_parent()):
            full = len(self._parents) * _MEMORY_PER_STEP > self._working.memory
            if full or self._visits[parent] > tuning.WIDEST_STEP:
                return
            each = self._step * tuning.GROWTH ** self._visits[parent]
            self._vary(parent, each, wrapping=True)
            allowance -= each * parent.size * tuning.STEP_USE

    def simplify(self, fit: Term) -> None:
        """Vary a fit once, in the ways that could make it smaller."""
        if not self._visits[fit]:
            self._vary(fit, self._step / 2, wrapping=False)

    def _vary(self, test: Term, allowance: float, wrapping: bool) -> None:
        self._visits[test] += 1
        for tests, leanings in self._variations.best(test, allowance, wrapping):
            self._working.add(tests)
            self._leanings.add(leanings)

    def prune(self, fit: Term) -> None:
        """Try a fit without each of its parts."""
        if fit not in self._pruned:
            self._pruned.add(fit)
            smaller = neighbours(fit, self._vocabulary, only_smaller=True)
            self._working.see(self._working.run(smaller[: tuning.EDITS]))

    def _next_parent(self) -> Term | None:
        """The briefest account of the labels; but one that errs as earlier parents did waits."""
        pools, target = filter(None, (self._working.pool, self._leanings)), self._working.target
        small = [pool.tests.up_to(tuning.LARGEST_EDITED) for pool in pools]
        if not small or not len((tests := gathered(small)).sizes):
            return None
        scores = target.label_bits(tests.bits) / tuning.OPERATOR_BITS + tests.sizes
        best = least(scores, tuning.CONTENDERS)
        bits, scores = tests.bits[:, best], scores[best]
        errors, handicaps = target.errors(bits).min(axis=0), np.zeros(len(best))
        for parent, score in self._parents:
            apart = ones(bits ^ parent)
            apart = np.minimum(apart, target.height - apart)
            handicap = tuning.CROWDING * (apart <= errors) + tuning.REVISITING * (apart == 0)
            handicaps += handicap * (scores >= score)
        chosen = (scores + handicaps).argmin()
        self._parents.append((bits[:, chosen, None], scores[chosen]))
        return tests.term(best[chosen])
