"""Integer terms that fold what they can, so that most proofs never need the solver.

A truth value is 0 or 1. Equal terms are one object, and each knows bounds on its value.
"""

import itertools
from collections.abc import Callable, Container, Iterable, Iterator, Mapping
from operator import attrgetter
from typing import Any
from weakref import WeakValueDictionary

from ..effort import check_time

_TERMS_BETWEEN_CHECKS = 1024  # of the time: about 5 ms of work


class Term:
    __slots__ = ("__weakref__", "args", "high", "low", "op", "serial")

    def __init__(self, op: str, args: "tuple[Scalar, ...]", low: int, high: int) -> None:
        self.op, self.args, self.low, self.high = op, args, low, high
        self.serial = next(_serials)


Scalar = int | Term

_serials = itertools.count()
_known: WeakValueDictionary[tuple[str, tuple[Scalar, ...]], Term] = WeakValueDictionary()
_by_age = attrgetter("serial")


def _make(op: str, args: tuple[Scalar, ...], low: int = 0, high: int = 1) -> Scalar:
    if low == high:
        return low
    term = _known.get((op, args))
    if term is None:
        term = _known[op, args] = Term(op, args, low, high)
        if term.serial % _TERMS_BETWEEN_CHECKS == 0:
            check_time()  # one operation on a long list can make millions
    return term


def variable(low: int, high: int) -> Term:
    return Term("var", (), low, high)


def bounds(x: Scalar) -> tuple[int, int]:
    return (x, x) if isinstance(x, int) else (x.low, x.high)


def is_truth(x: Scalar) -> bool:
    low, high = bounds(x)
    return low >= 0 and high <= 1


# Truth


def negate(x: Scalar) -> Scalar:
    if isinstance(x, int):
        return int(not x)
    return x.args[0] if x.op == "not" else _make("not", (x,))


def every(tests: Iterable[Scalar]) -> Scalar:
    return _junction("and", tests, decisive=0)


def some(tests: Iterable[Scalar]) -> Scalar:
    return _junction("or", tests, decisive=1)


def _junction(op: str, tests: Iterable[Scalar], decisive: int) -> Scalar:
    undecided: set[Term] = set()
    for test in tests:
        if not isinstance(test, int):
            undecided.add(test)
        elif test == decisive:
            return decisive
    if len(undecided) < 2:
        return undecided.pop() if undecided else 1 - decisive
    if any(test.op == "not" and test.args[0] in undecided for test in undecided):
        return decisive
    return _make(op, tuple(sorted(undecided, key=_by_age)))


def both(x: Scalar, y: Scalar) -> Scalar:
    return every((x, y))


def either(x: Scalar, y: Scalar) -> Scalar:
    return some((x, y))


def implies(x: Scalar, y: Scalar) -> Scalar:
    return some((negate(x), y))


def ite(test: Scalar, yes: Scalar, no: Scalar) -> Scalar:
    if isinstance(test, int):
        return yes if test else no
    if test.op == "not":
        return ite(test.args[0], no, yes)
    if isinstance(yes, Term) and yes.op == "ite" and yes.args[0] is test:
        yes = yes.args[1]
    if isinstance(no, Term) and no.op == "ite" and no.args[0] is test:
        no = no.args[2]
    if yes == no:
        return yes
    if (yes, no) in ((1, 0), (0, 1)):
        return test if yes else negate(test)
    ends = (*bounds(yes), *bounds(no))
    return _make("ite", (test, yes, no), min(ends), max(ends))


# Comparisons


def equal(x: Scalar, y: Scalar) -> Scalar:
    if x == y:
        return 1
    (x_low, x_high), (y_low, y_high) = bounds(x), bounds(y)
    if x_high < y_low or y_high < x_low:
        return 0
    if isinstance(x, int) or (isinstance(y, Term) and y.serial < x.serial):
        x, y = y, x
    if isinstance(y, int) and is_truth(x):
        return x if y else negate(x)
    return _make("=", (x, y))


def unequal(x: Scalar, y: Scalar) -> Scalar:
    return negate(equal(x, y))


def less(x: Scalar, y: Scalar) -> Scalar:
    (x_low, x_high), (y_low, y_high) = bounds(x), bounds(y)
    if x == y or x_low >= y_high:
        return 0
    return 1 if x_high < y_low else _make("<", (x, y))


def at_most(x: Scalar, y: Scalar) -> Scalar:
    return negate(less(y, x))


# Arithmetic


def total(numbers: Iterable[Scalar]) -> Scalar:
    listed = list(numbers)
    constant = sum(x for x in listed if isinstance(x, int))
    parts = sorted((x for x in listed if isinstance(x, Term)), key=_by_age)
    if len(parts) == 1 and not constant:
        return parts[0]
    low, high = sum(x.low for x in parts), sum(x.high for x in parts)
    return _make("+", (*parts, constant), low + constant, high + constant)


def add(x: Scalar, y: Scalar) -> Scalar:
    return x + y if isinstance(x, int) and isinstance(y, int) else total((x, y))


def subtract(x: Scalar, y: Scalar) -> Scalar:
    return negate(y) if x == 1 and is_truth(y) else add(x, multiply(y, -1))


def multiply(x: Scalar, y: Scalar) -> Scalar:
    if x == 1 or y == 1:
        return y if x == 1 else x
    ends = [a * b for a in bounds(x) for b in bounds(y)]
    return _make("*", (x, y), min(ends), max(ends))


def quotient(x: Scalar, y: Scalar) -> Scalar:
    """Python's `//`. The solver's `div` agrees with it only for a positive divisor."""
    return _div(*(_flipped(each, y) for each in (x, y)))


def remainder(x: Scalar, y: Scalar) -> Scalar:
    """Python's `%`, which takes the sign of the divisor. The solver's `mod` is never negative."""
    return _flipped(_mod(*(_flipped(each, y) for each in (x, y))), y)


def _flipped(x: Scalar, sign: Scalar) -> Scalar:
    negative = less(sign, 0)
    return x if negative == 0 else ite(negative, multiply(x, -1), x)


def _divisors(y: Scalar) -> tuple[int, int]:
    """A divisor is below 1 only where the result goes unused."""
    low, high = bounds(y)
    return max(low, 1), max(high, 1)


def _div(x: Scalar, y: Scalar) -> Scalar:
    ends = [a // b for a in bounds(x) for b in _divisors(y)]
    return _make("div", (x, y), min(ends), max(ends))


def _mod(x: Scalar, y: Scalar) -> Scalar:
    (low, high), (least, most) = bounds(x), _divisors(y)
    if low >= 0 and high < least:
        return x
    return low % least if (low, least) == (high, most) else _make("mod", (x, y), 0, most - 1)


# Whole terms

_BUILDERS: dict[str, Callable[..., Scalar]] = {
    "not": negate,
    "and": lambda *tests: every(tests),
    "or": lambda *tests: some(tests),
    "ite": ite,
    "=": equal,
    "<": less,
    "+": lambda *numbers: total(numbers),
    "*": multiply,
    "div": _div,
    "mod": _mod,
}


def parts(roots: Iterable[Scalar], skip: Container[Any] = ()) -> Iterator[Term]:
    """Each term under the roots once, after its arguments. Terms are too deep for recursion."""
    seen = set()
    waiting = [(root, False) for root in roots]
    while waiting:
        term, ready = waiting.pop()
        if isinstance(term, int):
            continue
        if ready:
            yield term
        elif term not in seen and term not in skip:
            seen.add(term)
            waiting.append((term, True))
            waiting += [(arg, False) for arg in term.args]


def variables(*roots: Scalar) -> set[Term]:
    return {term for term in parts(roots) if term.op == "var"}


class Substitution(dict[Scalar, Scalar]):
    """Maps any term to what it becomes when some variables are replaced."""

    def __init__(self, replaced: Mapping[Term, Scalar] | Iterable[tuple[Term, Scalar]]) -> None:
        super().__init__(dict(replaced).items())

    def __missing__(self, root: Scalar) -> Scalar:
        if isinstance(root, int) or not root.args:
            self[root] = root
            return root
        for term in parts([root], skip=self):
            args = tuple([self[arg] for arg in term.args]) if term.args else ()
            self[term] = term if args == term.args else _BUILDERS[term.op](*args)
        return self[root]
