"""What a search has found. Nothing counts until it has been run on every example."""

from collections.abc import Hashable
from contextlib import suppress
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Ints
from ...core.columns import differences
from ...core.examples import Examples
from ...core.operators import BOOL, GRIDS
from . import tuning
from .description_length import Code, bits_to_correct
from .tables import is_large_table
from .terms import Evaluator, Term, TooLargeError, literal
from .vocabulary import Vocabulary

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
        vocabulary: Vocabulary,
        spare: int,
        max_depth: int | None,
        synonyms: int,
        memory: int,
    ) -> None:
        self.examples, self.spare, self.max_depth = examples, spare, max_depth
        guess, self.truths = _first_guess(examples, vocabulary.simplest())
        self.rarer = int(min(self.truths.sum(), (~self.truths).sum()))  # of one label
        self.fits: list[Trial] = []  # best first; of equals, the first found
        self.floor = 0  # no concept of fewer operators fits, within the depth limit
        self.covered = ""  # which concepts were all tried, in words
        self.hasty = False  # time ran out before the best fit was set against smaller concepts
        self.unclimbed: Trial | None = None  # the best when local search began, if it has
        self.tabular = is_large_table(examples)
        self.rough = False  # no exact concept is to be expected, so a near one may end the search
        self.evaluator = Evaluator(examples.inputs, memory=memory, labels=self.truths)
        self._wanted, self._commutative = synonyms + 1, vocabulary.facts.commutative
        self._code = Code(vocabulary, len(examples))
        self.classes = len(np.unique(examples.labels)) if examples.sort not in GRIDS else 2
        self._trials: dict[Term, Trial] = {}
        self._guess = self.nearest = self.run(guess)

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

    @property
    def approximates(self) -> bool:
        """On a table, the nearest concept does not fit, but says far more than luck could."""
        if not self.tabular or self.accepts(self.nearest):
            return False
        return self._bits(self.nearest, 1) + tuning.LEAST_MARGIN < self._bits(self._guess, 1)

    def will_do(self, rounds: int) -> bool:
        """Whether the nearest concept may end a search that has had so many rounds."""
        return self.rough and rounds >= tuning.ROUGH_ROUNDS and self.approximates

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
            self.nearest = min(self.nearest, trial, key=self._distance)
        if self.accepts(trial) and not self._repeats_a_fit(trial):
            self.fits = sorted([*self.fits, trial], key=lambda fit: fit.score)

    def _distance(self, trial: Trial) -> float:
        if self.tabular:
            return self._bits(trial, tuning.CONCEPT_SHARE)
        return trial.size + tuning.ERROR_WEIGHT * int(trial.slips.sum())

    def _bits(self, trial: Trial, share: float) -> float:
        """To state the labels with its help, where only that share of its own bits counts."""
        mending = bits_to_correct(len(trial.wrong), len(self.examples), self.classes)
        return share * self._code.bits(trial.term) + mending

    def _repeats_a_fit(self, trial: Trial) -> bool:
        keys = set(map(self._key, trial.term.parts()))
        return any(fit.score <= trial.score and self._key(fit.term) in keys for fit in self.fits)

    def _key(self, term: Term) -> Hashable:
        """The same for terms that differ only in the order of commuting arguments."""
        keys = map(self._key, term.arguments)
        return term.on(), frozenset(keys) if term.operator in self._commutative else tuple(keys)

    def as_good(self, term: Term) -> Term | None:
        """The term frozen, if it is wrong no more often than the best."""
        value = self.evaluator.value(term)
        wrong = np.count_nonzero(differences(value.column, self.examples.labels))
        if wrong > len(self.best.wrong) or (value.defined is not None and not value.defined.all()):
            return None
        return self.evaluator.frozen(term)

    def run(self, term: Term) -> Trial:
        value = self.evaluator.value(term)
        lacking = np.False_ if value.defined is None else ~value.defined
        slips = differences(value.column, self.examples.labels) + lacking
        wrong = np.flatnonzero(slips)
        return Trial(self.evaluator.frozen(term), term.size, wrong, not lacking.any(), slips[wrong])


def _first_guess(examples: Examples, simplest: Term) -> tuple[Term, Bools]:
    """And the truths that terminals are fitted to: for classes, which are of the commonest."""
    if examples.sort in GRIDS:
        return simplest, np.arange(len(examples)) % 2 == 0
    values, counts = np.unique(examples.labels, return_counts=True)
    usual = values[counts.argmax()].item()
    return literal(usual), examples.labels if examples.sort == BOOL else examples.labels == usual
