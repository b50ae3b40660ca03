"""Local search: edits climb from near misses to tests too large to enumerate, and prune fits."""

from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import suppress
from functools import partial
from random import Random

import numpy as np

from ...core.boards import Words
from ...core.operators import BOOL
from . import tuning
from .enumeration import Bank
from .predicates import gathered, least, ones
from .sweeps import holed, sweep
from .terms import Term, TooLargeError
from .vocabulary import Vocabulary
from .work import Work
from .working_set import WorkingSet

_MEMORY_PER_STEP = 1_500_000  # of the budget; the terms that a step leaves take a fifth of that

Change = Callable[[Term], Iterator[Term]]


class LocalSearch:
    def __init__(self, working: WorkingSet, bank: Bank, work: Work, rng: Random) -> None:
        self._working, self._vocabulary, self._rng = working, bank.vocabulary, rng
        self._bank, self._work = bank, work
        self._tried: set[Term] = set()
        self._parents: list[tuple[Words, float]] = []  # the verdicts and score of each

    def climb(self, steps: int) -> None:
        """Edit the best pooled test that is not yet edited, until a fit is beyond doubt."""
        room = self._working.memory // _MEMORY_PER_STEP - len(self._parents)
        for _ in range(min(steps, room)):
            parent = self._next_parent()
            if parent is None:
                return
            self._working.promote(self._fresh(neighbours(parent, self._vocabulary)))
            self._sweep(_edits(parent, partial(holed, bank=self._bank)))
            if not self._working.doubt():
                return

    def prune(self, fit: Term) -> None:
        """Try a fit without each of its operators."""
        edits = _well_formed(without_a_part(fit), self._vocabulary)
        self._working.see(self._working.run(self._fresh(edits)))

    def _sweep(self, templates: Iterator[Term]) -> None:
        found = []
        for template in self._fresh(_well_formed(templates, self._vocabulary)):
            with suppress(TooLargeError):
                tried, best = sweep(template, self._bank, self._working)
                self._work.tick(tried)
                found.append(best)
        if found:
            self._working.add(gathered(found))

    def _fresh(self, edits: list[Term]) -> list[Term]:
        fresh = [edit for edit in edits if edit not in self._tried]
        fresh = self._rng.sample(fresh, min(len(fresh), tuning.EDITS))
        self._tried.update(fresh)
        return fresh

    def _next_parent(self) -> Term | None:
        """A near miss, but not one that errs much as a better, earlier parent did."""
        if not self._working.pool:
            return None
        tests = self._working.pool.tests.up_to(tuning.LARGEST_EDITED)
        errors = self._working.target.errors(tests.bits).min(axis=0)
        scores = tuning.CLIMB_WEIGHT * errors + tests.sizes
        best = least(scores, tuning.CONTENDERS)
        bits, errors, scores = tests.bits[:, best], errors[best], scores[best]
        handicaps = np.zeros(len(best))
        for parent, score in self._parents:
            apart = ones(bits ^ parent)
            apart = np.minimum(apart, len(self._working.labels) - apart)
            crowding = np.where(apart == 0, np.inf, tuning.CROWDING * (apart < errors))
            handicaps += np.where(scores >= score, crowding, 0)
        if np.isinf(handicaps).all():
            return None
        chosen = (scores + handicaps).argmin()
        self._parents.append((bits[:, chosen, None], scores[chosen]))
        return tests.term(best[chosen])


def without_a_part(term: Term) -> Iterator[Term]:
    return _edits(term.thawed(), _drops)


def neighbours(term: Term, vocabulary: Vocabulary) -> list[Term]:
    """The terms one edit away."""
    return _well_formed(_edits(term.thawed(), partial(_changes, vocabulary)), vocabulary)


def _well_formed(edits: Iterator[Term], vocabulary: Vocabulary) -> list[Term]:
    """Lists that must be equally long still come from one split."""

    def broken(part: Term) -> bool:
        aligned = part.operator in vocabulary.facts.aligned
        if aligned and part.arguments[0].split != part.arguments[1].split:
            return True
        return any(map(broken, part.arguments))

    return [edit for edit in dict.fromkeys(edits) if not broken(edit)]


def _changes(vocabulary: Vocabulary, term: Term) -> Iterator[Term]:
    """Drop or exchange an operator, or add one of one argument."""
    yield from _drops(term)
    sorts = tuple(argument.sort for argument in term.arguments)
    for operator, members in vocabulary.members.items():
        if operator.output != term.sort:
            continue
        if operator.inputs == sorts:
            yield from (member.on(*term.arguments) for member in members)
        if operator.inputs == (term.sort,) != (BOOL,):
            yield from (member.on(term) for member in members)


def _edits(term: Term, change: Change) -> Iterator[Term]:
    """One change at one place, or the same change to every use of a shared part."""
    yield from _anywhere(term, change)
    uses = Counter(argument for part in term.parts() for argument in part.arguments)
    for shared in (part for part in uses if uses[part] > 1):
        yield from (term.replace({shared: new}) for new in _anywhere(shared, change))


def _anywhere(term: Term, change: Change) -> Iterator[Term]:
    yield from change(term)
    for place, argument in enumerate(term.arguments):
        before, after = term.arguments[:place], term.arguments[place + 1 :]
        yield from (term.on(*before, new, *after) for new in _anywhere(argument, change))


def _drops(term: Term) -> Iterator[Term]:
    return (part for part in term.parts()[:-1] if part.sort == term.sort)
