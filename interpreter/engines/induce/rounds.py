"""The default search: rounds of banking, joining and combining, each with more work allowed."""

from collections.abc import Iterator
from itertools import count
from math import inf, sqrt
from random import Random

import numpy as np

from ...core.boards import Bools, Ints
from ...core.examples import Inputs, board_words, take_inputs
from ...core.operators import BOOL, is_list
from .bank import GROWTH, Bank, Shortcuts
from .edits import Editor
from .findings import Findings
from .logic import Gates, decision_lists, equivalences
from .meter import Meter
from .panel import Panel
from .relations import Joiner, relations_of, shelved_tests
from .scout import Shortlist, hard_rows
from .verdicts import Tests, gathered
from .vocabulary import Vocabulary

_PANEL = 224
_COUNTEREXAMPLES = 32
_FIRST_ALLOWANCE = 60_000  # in elements passed over, for each level and each relation
_PANEL_ROUNDS = 3
_DOUBT_PER_ROUND = 4  # a fit in doubt is kept, but more rounds look for a better one
_NOISE_DOUBT = 4
_GRAVE_DOUBT = 8
_PATIENCE = 4
_EXHAUSTIVE_SHARE = 1 / 16
_LONE_TEST = 8  # a convincing test of this size is seldom beaten by a combination
_EASILY_PROVED = 5
_PROOF_ALLOWANCE = 1_000_000
_LEAST_JOIN = 3  # operators that a join adds to a term
_WORK_PER_CLIMB = 3_000_000
_LAST_ROUND = 30


class Rounds:
    def __init__(
        self,
        vocabulary: Vocabulary,
        findings: Findings,
        meter: Meter,
        rng: Random,
        prove: bool,
    ) -> None:
        self._vocabulary, self._findings, self._meter, self._rng = vocabulary, findings, meter, rng
        self._prove = prove
        self._gates = Gates(vocabulary.facts.gates)
        self._relations = relations_of(vocabulary)
        joined = (hole.sort for r in self._relations if len(r.holes) == 2 for hole in r.holes)
        self._joined_sorts = [sort for sort in dict.fromkeys(joined) if not is_list(sort)]
        self._fitting = any(operator.fit for operator in vocabulary.operators)
        self._chosen = 0
        labels = findings.examples.labels
        self._seat(np.arange(len(labels)) if prove else _balanced(labels, _PANEL, rng))

    def run(self) -> bool:
        """Search until there is no reason to go on. True if no concept can fit."""
        try:
            return self._run()
        finally:
            self._panel.settle()
            self._findings.doubtful = inf > self._panel.doubt() >= _GRAVE_DOUBT

    def _run(self) -> bool:
        number = 0
        while number < _LAST_ROUND:
            allowance = _FIRST_ALLOWANCE * GROWTH**number * self._scale
            self._round(number, allowance)
            if self._panel.refutations and self._panel.doubt():
                self._widen(self._panel.refutations)
                number = min(number, _PANEL_ROUNDS - 1)
            elif self._done(number):
                return False
            elif self._saturated and not self._decisive and not self._findings.fits:
                self._seat(np.arange(len(self._findings.examples)))
            elif self._saturated:
                return True
            else:
                number += 1
        return False

    def _done(self, number: int) -> bool:
        findings = self._findings
        if not findings.enough:
            return False
        if findings.proved and not len(findings.best.wrong):
            return True
        if self._prove and self._unbeaten and not findings.proved and not self._bank.full:
            return False
        doubt = self._panel.doubt() + _NOISE_DOUBT * bool(len(findings.best.wrong))
        return not doubt or number > _PANEL_ROUNDS + min(doubt // _DOUBT_PER_ROUND, _PATIENCE)

    def _seat(self, rows: Ints) -> None:
        self._rows = rows
        self._panel = Panel(self._findings, rows, self._chosen, self._gates, self._meter)
        self._bank = self._new_bank(self._panel.inputs)
        self._joiner = Joiner(self._bank, self._meter)
        self._editor = Editor(self._panel, self._bank, self._rng)
        self._scale = max(board_words(self._panel.inputs), 1)
        self._seen = -1
        self._unbeaten = True

    @property
    def _saturated(self) -> bool:
        return self._seen > self._bank.horizon

    @property
    def _decisive(self) -> bool:
        """Whether what fails on the panel must fail on all the examples."""
        same_spare = self._panel.target.spare == self._findings.spare
        return self._panel.whole or (same_spare and not self._fitting)

    def _widen(self, refutations: list[Ints]) -> None:
        self._panel.settle()
        wrong = np.setdiff1d(np.concatenate(refutations), self._rows).tolist()
        if wrong and self._chosen < _PANEL:
            extra = self._rng.sample(wrong, min(len(wrong), _COUNTEREXAMPLES))
            self._chosen += _COUNTEREXAMPLES
        else:  # terminals fit the panel differently, or the labels are noisy
            extra = _balanced(
                self._findings.examples.labels, 2 * len(self._rows), self._rng
            ).tolist()
        if self._panel.whole:
            refutations.clear()
        else:
            self._seat(np.union1d(self._rows, extra))

    def _new_bank(self, inputs: Inputs, shortcuts: Shortcuts | None = None) -> Bank:
        return Bank(self._vocabulary, inputs, self._meter, self._findings.max_depth, shortcuts)

    def _round(self, number: int, allowance: float) -> None:
        panel = self._panel
        if number < _PANEL_ROUNDS:
            for tests in self._joins(self._bank, self._joiner, allowance):
                panel.add(tests)
        else:
            self._scout(allowance)
            self._editor.climb(int(allowance / self._scale / _WORK_PER_CLIMB))
        if panel.doubt() or self._findings.bound > _LONE_TEST:
            self._combine(allowance)
        if self._prove:
            self._exhaust(allowance)
        elif self._findings.bound <= _EASILY_PROVED:
            self._exhaust(max(allowance, _PROOF_ALLOWANCE * self._scale))
        else:
            self._exhaust(allowance * _EXHAUSTIVE_SHARE)

    def _joins(self, bank: Bank, joiner: Joiner, allowance: float) -> Iterator[Tests]:
        for sort in self._joined_sorts:
            for size in count(bank.shelves[sort].top + 1):
                if (
                    size > self._findings.bound - _LEAST_JOIN
                    or size > bank.horizon
                    or not bank.grow(sort, size, allowance)
                ):
                    break
        for relation in self._relations:
            yield from joiner.tests(relation, allowance, self._findings.bound)

    def _scout(self, allowance: float) -> None:
        panel = self._panel
        rows = hard_rows(panel, self._rng)
        bank = self._new_bank(take_inputs(panel.inputs, rows), self._bank.shortcuts())
        shortlist = Shortlist(panel, rows, quota=int(sqrt(allowance / self._scale) / 200))
        for tests in self._joins(bank, Joiner(bank, self._meter), allowance):
            shortlist.add(tests)
        if panel.doubt():
            shortlist.promote()

    def _combine(self, allowance: float) -> None:
        panel, findings = self._panel, self._findings
        if not len(panel.pool):
            return
        effort = allowance / self._scale
        tests = panel.pool.tests
        most = min(int(effort / 2000), 30_000)
        pairs = list(self._gates.pairs(tests, most, panel.target.yes | panel.target.no))
        everything = gathered([tests, *pairs]).by_size()
        width = min(2 + int(sqrt(effort) / 1000), 12)
        panel.consider(
            decision_lists(
                everything, panel.target, self._gates, width, lambda: findings.bound, self._meter
            )
        )
        panel.consider(equivalences(everything, panel.target, self._gates, self._rng))

    def _exhaust(self, allowance: float) -> None:
        """Try every concept of the next few sizes: this is what proves an answer smallest."""
        findings, panel = self._findings, self._panel
        while self._seen + 1 < findings.bound and not self._saturated:
            size = self._seen + 1
            if not self._bank.grow(BOOL, size, allowance) or self._bank.lossy:
                return
            tests = shelved_tests(self._bank, size)
            panel.add(tests)
            self._seen = size
            self._unbeaten &= not (panel.target.errors(tests.bits)[0] <= panel.target.spare).any()
            findings.covered = f"of up to {size} operators"
            if self._unbeaten and self._decisive:
                findings.floor = max(findings.floor, size + 1)


def _balanced(labels: Bools, most: int, rng: Random) -> Ints:
    """Up to `most` rows at random, as many of each label as can be."""
    if len(labels) <= 1.15 * most:
        return np.arange(len(labels))
    rare, common = sorted((np.flatnonzero(labels == x).tolist() for x in (0, 1)), key=len)
    rows = rng.sample(rare, min(len(rare), most // 2))
    return np.sort(rows + rng.sample(common, most - len(rows)))
