"""The default search for labels that are not truth values: rounds of banking and covering."""

from collections.abc import Callable
from operator import and_

from ...core.budget import BudgetSpentError
from ...core.examples import board_words
from ...core.operators import GRIDS
from . import tuning
from .covering import Cover, Covering
from .exhaustive import ExhaustiveSearch
from .findings import Findings
from .local_search import without_a_part
from .pieces import CellPieces, Pieces, RowPieces
from .predicates import ones
from .terms import Term
from .vocabulary import Vocabulary
from .work import Work

_LAST_ROUND = 12
_PROOF_SHARE = 0.12  # of the memory budget


class RuleSearch:
    def __init__(
        self, vocabulary: Vocabulary, findings: Findings, work: Work, convinced: Callable[[], bool]
    ) -> None:
        self._findings, self._work, self._convinced = findings, work, convinced
        self._on_cells = vocabulary.goal in GRIDS
        self._supply = (CellPieces if self._on_cells else RowPieces)(vocabulary, findings, work)
        self._exhaustive = ExhaustiveSearch(vocabulary, findings, work, _PROOF_SHARE)
        self._scale = max(board_words(findings.examples.inputs), 1) ** 0.5

    def run(self) -> None:
        """Search until a fit is borne out, or has stood for some rounds, or none can exist."""
        findings, stood = self._findings, 0
        first = 1 if self._on_cells else tuning.ROW_BEAM
        for number in range(_LAST_ROUND):
            allowance = tuning.FIRST_ALLOWANCE * tuning.GROWTH**number * self._scale
            for pieces in self._supply.pieces(allowance):
                self._cover(pieces, min(number + first, tuning.WIDEST_BEAM))
                if self._settled():
                    break
            stood += findings.enough
            share = tuning.PROOF_ALLOWANCE if findings.bound <= tuning.EASILY_PROVED else 0
            for _ in self._exhaustive.advance(max(allowance, share), findings.bound - 1):
                pass
            if self._settled() or stood > tuning.STANDING or self._exhaustive.finished:
                return
        raise BudgetSpentError("memory")  # only full banks let so many rounds pass

    def _settled(self) -> bool:
        findings = self._findings
        small = findings.best.size <= tuning.LONE_TEST
        return findings.enough and small and not len(findings.best.wrong) and self._convinced()

    def _cover(self, pieces: Pieces, width: int) -> None:
        findings = self._findings
        conjuncts = tuning.CONJUNCTS if pieces.gates.joins else 1
        covering = Covering(pieces.tests, pieces.sources, pieces.units, conjuncts, self._work)
        price = 1 / tuning.ERROR_WEIGHT
        if self._on_cells:
            price = tuning.CELL_PRICE * int(ones(pieces.units & ~pieces.bases.bits).min())
        lowest, nearest = float("inf"), None
        try:
            for cover in covering.covers(pieces.bases, width, price, findings.bound):
                if cover.errors <= findings.spare or (self._on_cells and findings.spare):
                    self._propose(pieces, cover)
                if (cost := cover.errors + price * cover.size) < lowest:
                    lowest, nearest = cost, cover
        finally:
            if nearest:
                self._propose(pieces, nearest)

    def _propose(self, pieces: Pieces, cover: Cover) -> None:
        """The fit that is best is then tried without each of its parts, which gives its rivals."""
        findings = self._findings
        best = findings.best
        if term := _spelled(pieces, cover):
            findings.propose(term)
        while findings.fits and findings.best is not best:
            best = findings.best
            large = best.size > tuning.LARGEST_EDITED
            parts = (part for part in best.term.parts() if part.sort == best.term.sort)
            for smaller in parts if large else without_a_part(best.term):
                findings.propose(smaller)


def _spelled(pieces: Pieces, cover: Cover) -> Term | None:
    term: Term | None = pieces.bases.term(cover.base)
    for rule in cover.rules:
        test: Term | None = pieces.tests.term(rule.tests[0])
        for other in rule.tests[1:]:
            test = test and pieces.gates.apply(and_, test, pieces.tests.term(other))
        term = term and test and pieces.overrule(test, pieces.sources.term(rule.source), term)
    return term
