"""Conditions that hold in some reachable states, and so may hold in all."""

import itertools
import math
from collections import Counter
from collections.abc import Iterator, Sequence

from ..check import types
from .smt import shapes, terms
from .smt.terms import Scalar, Term
from .system import Setting, System

_SMALL = 16  # values of a variable that are ruled out one by one
_MOST_PAIRED = 24
_MOST_COUNTED = 100

Seen = dict[Term, list[int]]  # each variable's number in each of the states


def guesses(system: System, states: Sequence[Setting]) -> Iterator[list[Scalar]]:
    """Rounds of guesses, those that are easy for the solver first."""
    seen = {var: [terms.bounds(state[var])[0] for state in states] for var in system.variables}
    yield [guess for var in seen for guess in _alone(var, seen[var])]
    varying = [var for var in seen if len(set(seen[var])) > 1]
    pairs = itertools.combinations(
        sorted(varying, key=_in_table(system).__getitem__)[:_MOST_PAIRED], 2
    )
    yield [guess for x, y in pairs for guess in _together(x, y, seen)]
    yield [guess for table in _tables(system) for guess in _counts(table, seen)]


def _tables(system: System) -> list[list[Term]]:
    tables = (value for var, value in system.state.items() if isinstance(var.type, types.Table))
    return [[x for x in shapes.scalars(table) if isinstance(x, Term)] for table in tables]


def _in_table(system: System) -> Counter[Term]:
    return Counter(itertools.chain(*_tables(system)))


def _is_small(var: Term) -> bool:
    return var.high - var.low < _SMALL


def _values(var: Term) -> range:
    return range(var.low, var.high + 1)


def _alone(x: Scalar, numbers: list[int]) -> Iterator[Scalar]:
    if isinstance(x, Term) and _is_small(x):
        yield from (terms.unequal(x, each) for each in _values(x) if each not in numbers)
        return
    yield terms.at_most(min(numbers), x)
    yield terms.at_most(x, max(numbers))
    if (stride := math.gcd(*(each - numbers[0] for each in numbers))) > 1:
        yield terms.equal(terms.remainder(x, stride), numbers[0] % stride)


def _together(x: Term, y: Term, seen: Seen) -> Iterator[Scalar]:
    pairs = set(zip(seen[x], seen[y], strict=True))
    if _is_small(x) and _is_small(y):
        for a, b in itertools.product(sorted(set(seen[x])), sorted(set(seen[y]))):
            if (a, b) not in pairs:
                yield terms.either(terms.unequal(x, a), terms.unequal(y, b))
        return
    yield from _alone(terms.subtract(x, y), [a - b for a, b in pairs])
    yield from _alone(terms.add(x, y), [a + b for a, b in pairs])


def _counts(table: list[Term], seen: Seen) -> Iterator[Scalar]:
    """That a table always holds a value equally often, as one whose entries only move does."""
    if len(table) > _MOST_COUNTED:
        return
    tallies = [Counter(entries) for entries in zip(*(seen[var] for var in table), strict=True)]
    for value, count in tallies[0].items():
        if all(tally[value] == count for tally in tallies):
            yield terms.equal(terms.total(terms.equal(var, value) for var in table), count)
