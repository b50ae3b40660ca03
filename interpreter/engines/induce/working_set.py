"""The working set: the examples on which tests are pooled and combined; all, if they are few."""

from collections.abc import Iterable
from functools import partial
from math import ceil, inf, sqrt

import numpy as np

from ...core.boards import Ints, pack_rows
from ...core.examples import take_inputs
from . import tuning
from .decision_lists import Gates, Guess
from .findings import Findings
from .predicates import Pool, Predicates, Target, least
from .terms import Evaluator, Term, TooLargeError
from .work import Work


class WorkingSet:
    def __init__(
        self, findings: Findings, rows: Ints, chosen: int, gates: Gates, work: Work
    ) -> None:
        """Of the rows, `chosen` were counterexamples, and so may well be mislabelled."""
        examples = findings.examples
        self.inputs, self.labels = take_inputs(examples.inputs, rows), examples.labels[rows]
        expected = findings.spare * len(rows) / len(examples)
        spare = min(findings.spare, ceil(expected + 2 * sqrt(expected)) + chosen)
        self.target = Target.of(self.labels, spare)
        self.pool = Pool()
        self.whole = len(rows) == len(examples)
        self._findings, self._gates, self._work = findings, gates, work
        self.memory = work.memory
        self.evaluator = Evaluator(self.inputs, memory=work.memory, labels=self.labels)
        self._fewest_errors = {0: int(min(self.labels.sum(), (~self.labels).sum()))}  # by size
        self._rivals: dict[int, Term] = {}  # by size, those that beat every smaller one
        self._unspelled: dict[int, Guess] = {}  # more such, since the round began
        self._nearest: Guess | None = None
        self.refutations: list[Ints] = []  # for each fit of the working set alone, where it fails

    def add(self, tests: Predicates) -> None:
        self.see(tests)
        self.pool.add(tests)

    def promote(self, terms: Iterable[Term]) -> None:
        """Run terms that did well on fewer examples, and pool them."""
        self.add(self.run(terms))

    def run(self, terms: Iterable[Term]) -> Predicates:
        """Those that have a value on every example."""
        kept, verdicts = [], []
        for term in terms:
            self._work.tick()
            try:
                value = self.evaluator.value(term)
            except TooLargeError:
                continue
            if value.defined is None or value.defined.all():
                kept.append(term)
                verdicts.append(value.column)
        rows = np.array(verdicts, np.bool_).reshape(len(kept), len(self.labels))
        return Predicates.listed(kept, pack_rows(rows).T)

    def see(self, tests: Predicates) -> None:
        """Weigh each test, and its negation, as a concept by itself."""
        if not len(tests.sizes):
            return
        errors = self.target.errors(tests.bits).ravel()
        sizes = np.concatenate([tests.sizes, tests.sizes + 1])
        scores = sizes + tuning.ERROR_WEIGHT * errors
        fewest = np.full(sizes.max() + 1, len(self.labels))
        np.minimum.at(fewest, sizes, errors)
        for size, count in enumerate(fewest.tolist()):
            if count < self._fewest_up_to(size):
                index = int(np.argmax((sizes == size) & (errors == count)))
                self._note(Guess(count, size, partial(self._signed, tests, index)))
        fitting = np.flatnonzero(errors <= self.target.spare)
        chosen = [*fitting[least(scores[fitting], tuning.PROPOSALS)].tolist(), int(scores.argmin())]
        self.consider(
            Guess(int(errors[i]), int(sizes[i]), partial(self._signed, tests, i)) for i in chosen
        )

    def _signed(self, tests: Predicates, index: int) -> Term | None:
        negated, test = divmod(index, len(tests.sizes))
        return self._gates.signed(tests.term(test), negated)

    def consider(self, guesses: Iterable[Guess]) -> None:
        for guess in guesses:
            self._note(guess)
            if guess.errors > self.target.spare:
                self._nearest = min(self._nearest or guess, guess, key=_score)
            elif guess.size <= self._findings.bound and (term := guess.term()):
                trial = self._findings.propose(term)
                if trial and not self._findings.accepts(trial):
                    self.refutations.append(trial.wrong)

    def settle(self) -> None:
        """Record the nearest miss so far, or the smaller concepts that a fit must outweigh."""
        if self._nearest and not self._findings.fits and (term := self._nearest.term()):
            self._findings.propose(term)
        self._nearest = None
        if self._findings.fits:
            self.spell_rivals()
            for size, rival in self._rivals.items():
                if size < self._findings.best.size:
                    self._findings.propose(rival)

    def spell_rivals(self) -> None:
        """A guess holds on to all the tests that it was chosen from, so it cannot wait long."""
        for size, guess in self._unspelled.items():
            standing = size < self._findings.bound and guess.errors == self._fewest_up_to(size)
            if standing and (term := guess.term()):
                self._rivals[size] = term
        self._unspelled.clear()

    def leaders(self) -> list[Term]:
        """The best fit, and the smaller concepts that come nearest to it, largest first."""
        self.spell_rivals()
        rivals = [self._rivals[size] for size in sorted(self._rivals, reverse=True)]
        return [fit.term.thawed() for fit in self._findings.fits[:1]] + rivals

    def _note(self, guess: Guess) -> None:
        if guess.errors < self._fewest_up_to(guess.size):
            self._fewest_errors[guess.size] = guess.errors
            self._unspelled[guess.size] = guess

    def _fewest_up_to(self, size: int) -> int:
        return min(errors for each, errors in self._fewest_errors.items() if each <= size)

    def doubt(self, free: int = tuning.FREE_OPERATORS) -> float:
        """How many more examples the best fit would have to explain to earn its size.

        A term that patches a smaller one's few errors with many operators is likely to be luck.
        """
        if not self._findings.fits:
            return inf
        best = self._findings.best
        scale = len(self._findings.examples) / len(self.labels)
        gains = {size: n * scale - len(best.wrong) for size, n in self._fewest_errors.items()}
        shortfalls = (
            tuning.EXAMPLES_PER_OPERATOR * (best.size - size - free) - gain
            for size, gain in gains.items()
            if gain > 0
        )
        return max(0, max(shortfalls, default=0))


def _score(guess: Guess) -> int:
    return guess.size + tuning.ERROR_WEIGHT * guess.errors
