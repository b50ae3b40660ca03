"""Whether a concept about as short as the fit, and as good, differs from it on likely inputs.

Likely inputs are made by crossing pairs of examples, so no labels are needed.
"""

from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from random import Random

import numpy as np

from ...core.boards import Boards, Bools, Frame, pack
from ...core.columns import Column, Maps, differences, where
from ...core.examples import Inputs, board_words, frame_of, take_inputs
from ...core.operators import BOOL, GRIDS
from . import tuning
from .edits import neighbours
from .findings import Findings
from .terms import Evaluator, Term, TooLargeError
from .vocabulary import Vocabulary
from .work import Work

_GRACE_SECONDS = 0.5  # past the deadline, for a search that used all its time


def differing_fit(
    findings: Findings, vocabulary: Vocabulary, work: Work, rng: Random
) -> Term | None:
    if len(findings.examples) >= tuning.UNAMBIGUOUS:
        return None
    fits = list(islice(_equal_fits(findings, vocabulary, work, rng), tuning.EQUAL_FITS))
    if not fits or not (likely := _recombined(findings.examples.inputs, rng)):
        return None
    evaluator = Evaluator(likely, memory=work.memory)

    def value(term: Term) -> Column:
        return evaluator.holds(term) if term.sort == BOOL else evaluator.value(term).column

    for fit in fits:
        with suppress(TooLargeError):
            if np.mean(differences(value(fit), value(findings.best.term)) > 0) > tuning.DIFFERENT:
                return fit
    return None


def _equal_fits(
    findings: Findings, vocabulary: Vocabulary, work: Work, rng: Random
) -> Iterator[Term]:
    best = findings.best
    edits = [e for e in neighbours(best.term, vocabulary) if e.size <= best.size + 1]
    others = [fit.term for fit in findings.fits[1:] if fit.size <= best.size + 1]
    most = tuning.EDITS
    if best.term.sort in GRIDS:  # on a few grids, some operator can always be added to no effect
        edits, most = [edit for edit in edits if edit.size <= best.size], tuning.GRID_EDITS
    for term in others + rng.sample(edits, min(len(edits), most)):
        if work.seconds_spent > work.budget.seconds + _GRACE_SECONDS:
            return
        with suppress(TooLargeError):
            if fit := findings.as_good(term):
                yield fit


def _recombined(inputs: Inputs, rng: Random) -> Inputs:
    """Each reading comes from either parent, and grids from both. Empty if none is plausible."""
    chance = np.random.default_rng(rng.getrandbits(32))
    count = tuning.CROSSINGS // max(board_words(inputs), 1) + 1
    height = len(next(iter(inputs.values())))
    first, second = (take_inputs(inputs, rows) for rows in chance.integers(height, size=(2, count)))
    cuts = chance.random((2, count, 1, 1))  # shared, as several grids may be layers of one
    sides = pack(_side(frame_of(inputs), *cuts))
    children: dict[str, Column] = {}
    plausible = np.ones(count, np.bool_)

    def spliced(a: Boards, b: Boards, seen: Boards) -> Boards:
        """Plausible if some example has as many cells: one agent stays one agent."""
        side = a.holding(sides)
        child = (a & side) | (b - side)
        plausible[:] &= (a.area == b.area).all(axis=0) & np.isin(child.count(), seen.count())
        return child

    for name, seen in inputs.items():
        a, b = first[name], second[name]
        if isinstance(seen, Maps):
            planes = seen.planes.items()
            children[name] = Maps({s: spliced(a.planes[s], b.planes[s], p) for s, p in planes})
        elif isinstance(seen, Boards):
            children[name] = spliced(a, b, seen)
        else:
            children[name] = where(chance.random(count) < 0.5, a, b)
    return take_inputs(children, np.flatnonzero(plausible)) if plausible.any() else {}


def _side(frame: Frame, axes: Column, shares: Column) -> Bools:
    """The cells above a row, or left of a column."""
    rows, cols = np.indices(frame, sparse=True)
    above, left = rows < shares * (frame.rows - 1), cols < shares * (frame.cols - 1)
    side: Bools = np.where(axes < 0.5, above, left)
    return side
