"""The default search for labels that are not truth values: rounds of banking and covering."""

from collections.abc import Callable, Iterator
from itertools import repeat
from operator import and_
from random import Random

import numpy as np

from ...core.budget import BudgetSpentError
from ...core.examples import board_words
from ...core.operators import BOOL, GRIDS
from . import tuning
from .covering import Cover, Covering
from .cuts import refitted
from .edits import neighbours
from .exhaustive import ExhaustiveSearch
from .findings import Findings
from .pieces import CellPieces, Pieces, RowPieces
from .tables import balanced
from .terms import Term
from .vocabulary import Vocabulary
from .work import Work

_LAST_ROUND = 12
_PROOF_SHARE = 0.12  # of the memory budget


class RuleSearch:
    def __init__(
        self,
        vocabulary: Vocabulary,
        findings: Findings,
        work: Work,
        rng: Random,
        convinced: Callable[[], bool],
    ) -> None:
        self._vocabulary, self._findings, self._work = vocabulary, findings, work
        self._rng, self._convinced = rng, convinced
        self._rules = Rules(vocabulary, findings, work)
        self._exhaustive = ExhaustiveSearch(vocabulary, findings, work, _PROOF_SHARE)
        self._scale = max(board_words(findings.examples.inputs), 1) ** 0.5

    def run(self) -> None:
        """Search until a fit is borne out, or has stood for some rounds, or none can exist."""
        findings, stood = self._findings, 0
        first = min(tuning.ROW_BEAM, 1 + tuning.BEAM_RULES // findings.classes)
        first = 1 if self._vocabulary.goal in GRIDS else first
        for number, supply in zip(range(_LAST_ROUND), self._supplies(), strict=False):
            allowance = tuning.FIRST_ALLOWANCE * tuning.GROWTH**number * self._scale
            for pieces in supply.pieces(allowance):
                self._rules.cover(pieces, min(number + first, tuning.WIDEST_BEAM))
                if self._settled():
                    break
            if findings.will_do(number + 1):
                return
            stood += findings.enough
            share = tuning.PROOF_ALLOWANCE if findings.bound <= tuning.EASILY_PROVED else 0
            for _ in self._exhaustive.advance(max(allowance, share), findings.bound - 1):
                pass
            if self._settled() or stood > tuning.STANDING or self._exhaustive.finished:
                return
        raise BudgetSpentError("memory")  # only full banks let so many rounds pass

    def _supplies(self) -> Iterator[CellPieces | RowPieces]:
        """One for each round. A sample of many rows gains those few that the best gets wrong."""
        vocabulary, findings, work = self._vocabulary, self._findings, self._work
        if vocabulary.goal in GRIDS:
            yield from repeat(CellPieces(vocabulary, findings, work))
        rows = balanced(findings.examples.labels, tuning.MOST_ROWS, self._rng)
        while True:
            supply, unseen = RowPieces(vocabulary, findings, work, rows), rows[:0]
            while not 0 < len(unseen) < tuning.MOST_ROWS / 10:
                yield supply
                unseen = np.setdiff1d(findings.best.wrong, rows)
            rows = np.union1d(rows, unseen)

    def _settled(self) -> bool:
        findings = self._findings
        small = findings.best.size <= tuning.LONE_TEST
        return findings.enough and small and not len(findings.best.wrong) and self._convinced()


class Rules:
    """Proposes the covers that may fit or that come nearest, and then improves on the best."""

    def __init__(self, vocabulary: Vocabulary, findings: Findings, work: Work) -> None:
        self._vocabulary, self._findings, self._work = vocabulary, findings, work
        self._on_cells = vocabulary.goal in GRIDS
        self._polished: set[Term] = set()

    def cover(self, pieces: Pieces, width: int) -> None:
        findings = self._findings
        try:
            self._cover(pieces, width)
            self._polish()
        finally:
            findings.hasty = bool(findings.fits) and findings.best.term not in self._polished

    def _cover(self, pieces: Pieces, width: int) -> None:
        findings = self._findings
        nearest: Cover | None = None
        conjuncts = tuning.CONJUNCTS + findings.tabular if pieces.gates.joins else 1
        covering = Covering(pieces.tests, pieces.sources, pieces.units, conjuncts, self._work)
        rules = tuning.MAX_RULES + min(findings.classes, tuning.MOST_NAMES) - 2
        try:
            for cover in covering.covers(pieces.bases, width, findings.bound, rules):
                if cover.errors <= findings.spare or (self._on_cells and findings.spare):
                    self._propose(pieces, cover)
                if nearest is None or cover.score < nearest.score:
                    nearest = cover
                elif findings.tabular and len(cover.rules) > len(nearest.rules) + 2:
                    break  # further rules only fit the noise
        finally:
            if nearest:
                self._propose(pieces, nearest)

    def _propose(self, pieces: Pieces, cover: Cover) -> None:
        if term := _spelled(pieces, cover):
            self._findings.propose(term)

    def _polish(self) -> None:
        """Drop parts, which also gives a fit its rivals, and move cuts."""
        findings = self._findings
        while term := self._unpolished():
            self._polished.add(term)
            for edit in self._edits(term):
                self._work.tick(1)
                findings.propose(edit)

    def _unpolished(self) -> Term | None:
        findings = self._findings
        leaders = [findings.nearest] * findings.tabular + findings.fits[:1]
        return next((each.term for each in leaders if each.term not in self._polished), None)

    def _edits(self, term: Term) -> Iterator[Term]:
        findings = self._findings
        nearest = findings.tabular and term == findings.nearest.term
        if term.size > tuning.LARGEST_EDITED and not nearest:  # a patchwork: cut it short
            yield from (part for part in term.parts() if part.sort == term.sort)
            return
        moved, cuts = term, [part for part in term.parts() if part.is_cut and part.sort == BOOL]
        for cut in cuts * findings.tabular:
            moved = refitted(moved, cut, findings.evaluator, findings.examples.labels)
            yield moved
        yield from neighbours(term, self._vocabulary, only_smaller=True)


def _spelled(pieces: Pieces, cover: Cover) -> Term | None:
    term: Term | None = pieces.bases.term(cover.base)
    for rule in cover.rules:
        test: Term | None = pieces.tests.term(rule.tests[0])
        for other in rule.tests[1:]:
            test = test and pieces.gates.apply(and_, test, pieces.tests.term(other))
        term = term and test and pieces.overrule(test, pieces.sources.term(rule.source), term)
    return term
