"""The default search: rounds of banking, joining and combining, each with more work allowed."""

from collections.abc import Iterable, Iterator
from copy import copy
from math import inf, sqrt
from random import Random

import numpy as np

from ...core.boards import Ints
from ...core.budget import BudgetSpentError
from ...core.examples import board_words, take_inputs
from . import tuning
from .combiner import Combiner
from .cuts import cuts
from .decision_lists import Gates
from .deep_search import Shortlist
from .enumeration import Bank, Shortcuts
from .exhaustive import ExhaustiveSearch
from .findings import Findings
from .local_search import LocalSearch
from .pieces import truth_pieces
from .predicates import Pool, Predicates, gathered
from .relations import Joiner, joins, relations_of
from .rules import Rules
from .tables import balanced
from .tallies import tallies
from .terms import Evaluator
from .vocabulary import Vocabulary
from .work import Work
from .working_set import WorkingSet

_LAST_ROUND = 30
_SMALL_SHARE, _DEEP_SHARE = 0.12, 0.35  # of the memory budget


class Cegis:
    def __init__(self, vocabulary: Vocabulary, findings: Findings, work: Work, rng: Random) -> None:
        self._vocabulary, self._findings, self._work, self._rng = vocabulary, findings, work, rng
        self._gates = Gates(vocabulary.facts.gates)
        self._relations = relations_of(vocabulary)
        self._cuts: list[Predicates] = []
        self._scale = max(board_words(findings.examples.inputs), 1)
        self._exhaustive = ExhaustiveSearch(vocabulary, findings, work, _SMALL_SHARE)
        self._chosen = 0
        self._fitted_large = False
        self._seat(balanced(findings.examples.labels, tuning.WORKING_SET, rng))
        self._sample = balanced(findings.examples.labels, tuning.MOST_ROWS, copy(rng))

    def run(self) -> None:
        """Search until there is no reason to go on, or no concept can fit."""
        try:
            self._run()
        except BudgetSpentError:
            large = self._findings.best.size > tuning.LONE_TEST
            self._findings.hasty = large and self._findings.floor <= tuning.ALWAYS_TRIED
            raise
        finally:
            self._working.settle()

    def _run(self) -> None:
        self._exhaust(inf, largest=0)  # Boolean inputs are tests as they stand
        if any(operator.supervised for operator in self._vocabulary.operators):
            self._fit_cuts()
        if self._findings.tabular:
            self._cover()
        number = 0
        while number < _LAST_ROUND:
            allowance = tuning.FIRST_ALLOWANCE * tuning.GROWTH**number * self._scale
            self._round(number, allowance)
            if self._findings.will_do(number + 1) and self._working.doubt():
                return
            if self._working.refutations and self._working.doubt():
                self._widen(self._working.refutations)
                number = min(number, tuning.SHALLOW_ROUNDS - 1)
            elif self._done(number) or self._exhaustive.finished:
                return
            else:
                number += 1
        raise BudgetSpentError("memory")  # only full banks let so many rounds pass

    def _fit_cuts(self) -> None:
        findings, labels = self._findings, self._findings.examples.labels
        self._cuts = [cuts(self._vocabulary, findings.evaluator, labels, self._sample, self._work)]
        self._pool(self._cuts)

    def _cover(self) -> None:
        """On a table: rules over the simplest tests, which stand up to noise and to size."""
        findings, labels, rows = self._findings, self._findings.examples.labels, self._sample
        self._exhaust(inf, largest=1)
        tests = gathered([*self._exhaustive.levels[:2], *self._cuts]).on_rows(rows, len(labels))
        pieces = truth_pieces(tests, labels[rows], self._gates)
        Rules(self._vocabulary, findings, self._work).cover(pieces, tuning.ROW_BEAM)

    def _done(self, number: int) -> bool:
        return self._convinced(number) and self._small_sizes_done(number)

    def _convinced(self, number: int) -> bool:
        findings = self._findings
        if not findings.enough:
            return False
        if findings.proved and not len(findings.best.wrong):
            return True
        doubt = self._working.doubt()
        if not doubt:  # a fit that spends its tolerance may hide a better one
            return number > tuning.SHALLOW_ROUNDS or not len(findings.best.wrong)
        if findings.rarer < tuning.TOO_FEW:
            return number >= tuning.SHALLOW_ROUNDS
        more = min(doubt // tuning.DOUBT_PER_ROUND, tuning.PATIENCE)
        return number > tuning.SHALLOW_ROUNDS + more

    def _small_sizes_done(self, number: int) -> bool:
        """With many operators or large boards, a patchwork can fit before one small test is met."""
        findings = self._findings
        self._fitted_large |= findings.best.size > tuning.LONE_TEST
        if not self._fitted_large:
            return True
        # Where trying every concept is dear, the early rounds are the quicker way to a small test.
        early = findings.best.size > tuning.LONE_TEST and number < tuning.SHALLOW_ROUNDS - 1
        allowance = tuning.PROOF_ALLOWANCE * self._scale if early else inf
        self._exhaust(allowance, min(tuning.ALWAYS_TRIED, findings.bound - 1))
        return not early or findings.floor > tuning.ALWAYS_TRIED

    def _seat(self, rows: Ints) -> None:
        self._rows = rows
        self._working = WorkingSet(self._findings, rows, self._chosen, self._gates, self._work)
        shortcuts = Shortcuts.of(self._vocabulary)
        self._bank = self._new_bank(np.arange(len(rows)), _SMALL_SHARE, shortcuts)
        self._joiner = Joiner(self._bank, self._work)
        self._local = LocalSearch(self._working, self._vocabulary, self._work)
        self._combiner = Combiner(self._working, self._findings, self._gates, self._work)
        self._pool([*self._exhaustive.levels, *self._cuts])

    def _pool(self, counted: Iterable[Predicates]) -> None:
        for tests in counted:
            if len(tests.sizes):
                self._working.add(tests.on_rows(self._rows, len(self._findings.examples)))

    def _widen(self, refutations: list[Ints]) -> None:
        self._working.settle()
        wrong = np.setdiff1d(np.concatenate(refutations), self._rows).tolist()
        if wrong and self._chosen < tuning.WORKING_SET:
            extra = self._rng.sample(wrong, min(len(wrong), tuning.COUNTEREXAMPLES))
            self._chosen += tuning.COUNTEREXAMPLES
        else:  # terminals fit the working set differently, or the labels are noisy
            labels = self._findings.examples.labels
            extra = balanced(labels, 2 * len(self._rows), self._rng).tolist()
        if self._working.whole:
            refutations.clear()
        else:
            self._seat(np.union1d(self._rows, extra))

    def _new_bank(self, rows: Ints, share: float, shortcuts: Shortcuts) -> Bank:
        """On some rows of the working set."""
        inputs, labels = take_inputs(self._working.inputs, rows), self._working.labels[rows]
        evaluator, depth = Evaluator(inputs, labels=labels), self._findings.max_depth
        return Bank(self._vocabulary, evaluator, self._work, depth, share, shortcuts)

    def _round(self, number: int, allowance: float) -> None:
        working, findings = self._working, self._findings
        working.spell_rivals()
        if number < tuning.SHALLOW_ROUNDS:
            for tests in self._joins(self._bank, self._joiner, allowance):
                working.add(tests)
            if number == tuning.TALLY_ROUND and working.doubt() and working.pool:
                simplest = working.pool.tests.up_to(1)
                working.promote(tallies(self._vocabulary, simplest, working.labels, self._work))
        elif working.doubt() or len(findings.best.wrong) or not findings.enough:
            self._search_deep(allowance)
        self._combine(allowance)
        self._shrink()
        if number >= tuning.SHALLOW_ROUNDS and working.doubt() and not self._convinced(number):
            findings.unclimbed = findings.unclimbed or findings.best
            share = tuning.FIRST_CLIMB if number == tuning.SHALLOW_ROUNDS else 1
            self._local.climb(share * allowance / self._scale)
            self._combine(allowance, self._local.found)
            self._shrink()
        small = self._findings.bound <= tuning.EASILY_PROVED
        least = tuning.PROOF_ALLOWANCE * self._scale * small
        share = tuning.EXHAUSTIVE_SHARE if self._findings.max_depth is None else 1
        self._exhaust(max(allowance * share, least), self._findings.bound - 1)

    def _joins(self, bank: Bank, joiner: Joiner, allowance: float) -> Iterator[Predicates]:
        return joins(bank, joiner, self._relations, allowance, lambda: self._findings.bound)

    def _search_deep(self, allowance: float) -> None:
        working = self._working
        wanted = tuning.DEEP_EXAMPLES + tuning.EXAMPLES_PER_ERROR * working.target.spare
        rows = balanced(working.labels, wanted, self._rng)
        bank = self._new_bank(rows, _DEEP_SHARE, self._bank.shortcuts())
        shortlist = Shortlist(
            working, rows, quota=int(sqrt(allowance / self._scale) / tuning.QUOTA_ROOT)
        )
        for tests in self._joins(bank, Joiner(bank, self._work), allowance):
            shortlist.add(tests)
        if working.doubt():
            shortlist.promote()

    def _combine(self, allowance: float, *more: Pool) -> None:
        working = self._working
        if working.pool and (working.doubt() or self._findings.bound > tuning.LONE_TEST):
            self._combiner.combine(allowance / self._scale, self._rng, more)

    def _shrink(self) -> None:
        """Try the best fit without each of its parts."""
        findings, tried = self._findings, None
        while findings.fits and findings.best is not tried:
            tried = findings.best
            if tuning.EASILY_PROVED < tried.size <= tuning.LARGEST_SHORTENED:
                self._local.prune(tried.term)

    def _exhaust(self, allowance: float, largest: int) -> None:
        self._pool(self._exhaustive.advance(allowance, largest))
