"""Local search: from near misses to tests too large to enumerate, and from fits to smaller ones."""

from collections import Counter

import numpy as np

from ...core.boards import Words
from . import tuning
from .edits import neighbours
from .predicates import Pool, gathered, least, ones
from .terms import Term
from .variations import Variations
from .vocabulary import Vocabulary
from .work import Work
from .working_set import WorkingSet

_MEMORY_PER_STEP = 1_000_000  # of the budget; the terms that a step leaves take a third of that


class LocalSearch:
    def __init__(self, working: WorkingSet, vocabulary: Vocabulary, work: Work) -> None:
        self.found = Pool()  # kept apart, since they would crowd plainer tests out of a beam
        self._working, self._vocabulary = working, vocabulary
        self._variations = Variations(working, vocabulary, work)
        self._parents: list[tuple[Words, float]] = []  # the verdicts and score of each
        self._visits = Counter[Term]()
        self._pruned: set[Term] = set()

    def climb(self, effort: float) -> None:
        """Vary the most hopeful tests, more widely at each visit, until a fit is beyond doubt."""
        working = self._working
        leaders = [term for term in working.leaders() if term.size <= tuning.LARGEST_EDITED]
        self.found.add(working.run(leaders))
        while effort > 0 and working.doubt() and (parent := self._next_parent()):
            if len(self._parents) * _MEMORY_PER_STEP > working.memory:
                return
            if (visit := self._visits[parent]) <= tuning.WIDEST_STEP:
                self._visits[parent] += 1
                effort -= tuning.PART_WORK * tuning.GROWTH**visit * parent.size
                for tests in self._variations.best(parent, visit):
                    working.see(tests)
                    self.found.add(tests)

    def prune(self, fit: Term) -> None:
        """Try a fit without each of its parts."""
        if fit not in self._pruned:
            self._pruned.add(fit)
            smaller = neighbours(fit, self._vocabulary, only_smaller=True)
            self._working.see(self._working.run(smaller[: tuning.EDITS]))

    def _next_parent(self) -> Term | None:
        """The briefest account of the labels; but one that errs as earlier parents did waits."""
        pools, target = (
            filter(None, (self._working.pool, self.found)),
            self._working.target,
        )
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
