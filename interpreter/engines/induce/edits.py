"""Small edits: they climb from near misses to tests too large to enumerate, and prune fits."""

from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from random import Random

from ...core.operators import BOOL, Sort, is_list
from .bank import Bank
from .panel import Panel
from .terms import Term
from .verdicts import least

_SMALL = 2  # the size of the banked terms that an edit may bring in
_SMALL_TERMS = 12
_EDITS = 150  # of one term, at one time
_LARGEST = 24

Change = Callable[[Term], Iterator[Term]]


class Editor:
    def __init__(self, panel: Panel, bank: Bank, rng: Random) -> None:
        self._panel, self._bank, self._rng = panel, bank, rng
        self._members = bank.vocabulary.members
        self._tried: set[Term] = set()
        self._parents: set[Term] = set()

    def climb(self, steps: int) -> None:
        """Edit the best pooled test that is not yet edited, again and again."""
        for _ in range(steps):
            parent = self._next_parent()
            if parent is None or not self._panel.doubt():
                return
            self._parents.add(parent)
            self._try(_edits(parent, self._changes))

    def prune(self, fit: Term) -> None:
        """Try a fit without each of its operators."""
        self._try(_edits(_thawed(fit), _drops))

    def _try(self, edits: Iterator[Term]) -> None:
        fresh = [e for e in dict.fromkeys(edits) if e not in self._tried and self._well_formed(e)]
        fresh = self._rng.sample(fresh, min(len(fresh), _EDITS))
        self._tried.update(fresh)
        self._panel.promote(fresh)

    def _next_parent(self) -> Term | None:
        if not self._panel.pool:
            return None
        tests = self._panel.pool.tests.up_to(_LARGEST)
        scores = 2 * self._panel.target.errors(tests.bits).min(axis=0) + tests.sizes
        ranked = map(tests.term, least(scores, len(self._parents) + 1).tolist())
        return next((term for term in ranked if term not in self._parents), None)

    def _changes(self, term: Term) -> Iterator[Term]:
        """Drop, exchange or add an operator, or put a small term in this one's place."""
        yield from _drops(term)
        sorts = tuple(argument.sort for argument in term.arguments)
        for operator, members in self._members.items():
            if operator.output != term.sort:
                continue
            if operator.inputs == sorts:
                yield from (member.on(*term.arguments) for member in members)
            if term.sort != BOOL:
                for arguments in self._around(term, operator.inputs):
                    yield from (member.on(*arguments) for member in members)
        if term.sort != BOOL and not is_list(term.sort) and term.size <= _SMALL + 1:
            yield from self._small(term.sort, _SMALL)

    def _around(self, term: Term, sorts: Sequence[Sort]) -> Iterator[tuple[Term, ...]]:
        if tuple(sorts) == (term.sort,):
            yield (term,)
        elif len(sorts) == 2 and sorts[1] == term.sort and not is_list(sorts[0]):
            yield from ((other, term) for other in self._small(sorts[0], _SMALL - 1))
        elif len(sorts) == 2 and sorts[0] == term.sort and not is_list(sorts[1]):
            yield from ((term, other) for other in self._small(sorts[1], _SMALL - 1))

    def _small(self, sort: Sort, size: int) -> list[Term]:
        count = int((self._bank.shelves[sort].sizes <= size).sum())
        return [self._bank.term(sort, place) for place in range(min(count, _SMALL_TERMS))]

    def _well_formed(self, term: Term) -> bool:
        aligned = self._bank.vocabulary.facts.aligned
        return all(
            part.arguments[0].split == part.arguments[1].split
            for part in term.parts()
            if part.operator in aligned
        )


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


def _thawed(term: Term) -> Term:
    """With terminals that will be fitted afresh."""
    return term.on(*map(_thawed, term.arguments))._replace(fitted=None)
