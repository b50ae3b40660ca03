"""What a search has found. Nothing counts until it has been run on every example."""

from collections.abc import Container, Hashable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Ints
from ...core.columns import differences
from ...core.examples import Examples
from ...core.operators import BOOL, GRIDS, Operator
from . import tuning
from .terms import Evaluator, Term, TooLargeError, literal

NO_BOUND = 10**6


class Trial(NamedTuple):
    term: Term  # its terminals frozen
    size: int
    wrong: Ints
    total: bool  # it has a value on every example; if not, it is no concept
    slips: Ints  # for each example that is wrong, how many of its cells are

    @property
    def score(self) -> int:
        return self.size + tuning.ERROR_WEIGHT * len(self.wrong)


class Findings:
    def __init__(
        self,
        examples: Examples,
        simplest: Term,
        spare: int,
        max_depth: int | None,
        synonyms: int,
        commutative: Container[Operator],
        memory: int,
    ) -> None:
        self.examples, self.spare, self.max_depth = examples, spare, max_depth
        guess, self.truths = _first_guess(examples, simplest)
        self.rarer = int(min(self.truths.sum(), (~self.truths).sum()))  # of one label
        self.fits: list[Trial] = []  # best first; of equals, the first found
        self.floor = 0  # no concept of fewer operators fits, within the depth limit
        self.covered = ""  # which concepts were all tried, in words
        self.hasty = False  # the best fit is large, and the small sizes were cut short
        self._wanted, self._commutative = synonyms + 1, commutative
        self._evaluator = Evaluator(examples.inputs, memory=memory, labels=self.truths)
        self._trials: dict[Term, Trial] = {}
        self.nearest = self.run(guess)

    @property
    def best(self) -> Trial:
        return self.fits[0] if self.fits else self.nearest

    @property
    def rivals(self) -> list[Trial]:
        """The concepts tried that are smaller than the best, and wrong more often."""
        best, trials = self.best, self._trials.values()
        return [t for t in trials if t.size < best.size and len(t.wrong) > len(best.wrong)]

    @property
    def enough(self) -> bool:
        return len(self.fits) >= self._wanted

    @property
    def bound(self) -> int:
        """The largest size that could be as good as the fits that are wanted."""
        return self.fits[self._wanted - 1].score if self.enough else NO_BOUND

    @property
    def proved(self) -> bool:
        return bool(self.fits) and self.best.size <= self.floor

    @property
    def smallest(self) -> bool:
        """Proved even against concepts past the depth limit, none of which is that small."""
        return self.proved and (self.max_depth is None or self.best.size <= self.max_depth + 1)

    def propose(self, term: Term) -> Trial | None:
        """Try a term on every example, unless it is too deep or too large."""
        if self.max_depth is not None and term.depth > self.max_depth:
            return None
        if term not in self._trials:
            with suppress(TooLargeError):
                self._trials[term] = self.run(term)
                self._record(self._trials[term])
        return self._trials.get(term)

    def accepts(self, trial: Trial) -> bool:
        return trial.total and len(trial.wrong) <= self.spare

    def _record(self, trial: Trial) -> None:
        if trial.total:
            self.nearest = min(self.nearest, trial, key=_distance)
        if self.accepts(trial) and not self._repeats_a_fit(trial):
            self.fits = sorted([*self.fits, trial], key=lambda fit: fit.score)

    def _repeats_a_fit(self, trial: Trial) -> bool:
        keys = set(map(self._key, trial.term.parts()))
        return any(fit.score <= trial.score and self._key(fit.term) in keys for fit in self.fits)

    def _key(self, term: Term) -> Hashable:
        """The same for terms that differ only in the order of commuting arguments."""
        keys = map(self._key, term.arguments)
        return term.on(), frozenset(keys) if term.operator in self._commutative else tuple(keys)

    def as_good(self, term: Term) -> Term | None:
        """The term frozen, if it is wrong no more often than the best."""
        value = self._evaluator.value(term)
        wrong = np.count_nonzero(differences(value.column, self.examples.labels))
        if wrong > len(self.best.wrong) or (value.defined is not None and not value.defined.all()):
            return None
        return self._evaluator.frozen(term)

    def run(self, term: Term) -> Trial:
        value = self._evaluator.value(term)
        lacking = np.False_ if value.defined is None else ~value.defined
        slips = differences(value.column, self.examples.labels) + lacking
        wrong = np.flatnonzero(slips)
        return Trial(
            self._evaluator.frozen(term), term.size, wrong, not lacking.any(), slips[wrong]
        )


def _distance(miss: Trial) -> int:
    return miss.size + tuning.ERROR_WEIGHT * int(miss.slips.sum())


def _first_guess(examples: Examples, simplest: Term) -> tuple[Term, Bools]:
    """And the truths that terminals are fitted to: for classes, which are of the commonest."""
    if examples.sort in GRIDS:
        return simplest, np.arange(len(examples)) % 2 == 0
    values, counts = np.unique(examples.labels, return_counts=True)
    usual = values[counts.argmax()].item()
    return literal(usual), examples.labels if examples.sort == BOOL else examples.labels == usual
