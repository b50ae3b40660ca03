"""What a search has found. Nothing counts until it has been run on every example."""

from typing import NamedTuple

import numpy as np

from ...core.boards import Ints
from ...core.examples import Examples
from .logic import ERROR_WEIGHT
from .terms import FALSE, TRUE, Evaluator, Term

NO_BOUND = 10**6


class Trial(NamedTuple):
    term: Term  # its terminals frozen
    size: int
    wrong: Ints

    @property
    def score(self) -> int:
        return self.size + ERROR_WEIGHT * len(self.wrong)


class Findings:
    def __init__(self, examples: Examples, spare: int, max_depth: int | None) -> None:
        self.examples, self.spare, self.max_depth = examples, spare, max_depth
        self.fits: list[Trial] = []  # best first; of equals, the first found
        self.floor = 0  # no concept of fewer operators fits
        self.complete = 0  # every concept of at most this size was tried
        self._evaluator = Evaluator(examples.inputs)
        self._trials: dict[Term, Trial] = {}
        self.nearest = self._run(TRUE if examples.labels.mean() > 0.5 else FALSE)

    @property
    def best(self) -> Trial:
        return self.fits[0] if self.fits else self.nearest

    @property
    def bound(self) -> int:
        """The largest size that could be as good as the best fit."""
        return self.fits[0].score if self.fits else NO_BOUND

    @property
    def proved(self) -> bool:
        return bool(self.fits) and self.best.size <= self.floor

    def propose(self, term: Term) -> Trial | None:
        """Try a term on every example, unless it is too deep."""
        if self.max_depth is not None and term.depth > self.max_depth:
            return None
        if term not in self._trials:
            trial = self._trials[term] = self._run(term)
            if len(trial.wrong) <= self.spare:
                self.fits = sorted([*self.fits, trial], key=lambda fit: fit.score)
            self.nearest = min(self.nearest, trial, key=lambda miss: miss.score)
        return self._trials[term]

    def _run(self, term: Term) -> Trial:
        wrong = self._evaluator.holds(term) != self.examples.labels
        return Trial(self._evaluator.frozen(term), term.size, np.flatnonzero(wrong))
