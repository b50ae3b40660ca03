"""Values of every type, made of terms. A table, a mask and a record are tuples."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any, NamedTuple, assert_never

from ...check import types
from ...check.types import Type
from ...core.budget import TooHardError
from . import terms
from .terms import Scalar, Substitution, Term

Value = Any  # a Scalar, a Maybe, Items, or a tuple of values

_MOST_TERMS = 300_000  # for one operation


class Maybe(NamedTuple):
    present: Scalar
    value: Value  # None if it is never present


class Items(NamedTuple):
    """A list: those of the values whose guards hold, in order."""

    guards: tuple[Scalar, ...]
    values: tuple[Value, ...]

    def pairs(self) -> Iterator[tuple[Scalar, Value]]:
        return zip(self.guards, self.values, strict=True)


class DeadEndError(Exception):
    """No run that has not failed gets here, so there is no value to give."""


NONE = Maybe(0, None)


def afford(count: int) -> None:
    if count > _MOST_TERMS:
        raise TooHardError("the world's formulas are too large")


def guarded(pairs: Iterable[tuple[Scalar, Value]]) -> Items:
    kept = [pair for pair in pairs if pair[0] != 0]
    return Items(tuple(guard for guard, _ in kept), tuple(value for _, value in kept))


def listed(values: Sequence[Value]) -> Items:
    return Items((1,) * len(values), tuple(values))


def cast(value: Value, type: Type) -> Value:
    if isinstance(type, types.Optional):
        return value if isinstance(value, Maybe) else Maybe(1, value)
    if value == NONE and isinstance(value, Maybe):
        raise DeadEndError
    return value.value if isinstance(value, Maybe) else value


def merge(test: Scalar, yes: Value, no: Value) -> Value:
    """`yes if test else no`. None stands for a value that is never looked at."""
    if yes is None or no is None or yes is no:
        return no if yes is None else yes
    if isinstance(test, int):
        return yes if test else no
    if not isinstance(yes, tuple):
        return terms.ite(test, yes, no)
    if isinstance(yes, Items):
        width = max(len(yes.guards), len(no.guards))
        return Items(*merge(test, _padded(yes, width), _padded(no, width)))
    merged = [merge(test, one, other) for one, other in zip(yes, no, strict=True)]
    return Maybe(*merged) if isinstance(yes, Maybe) else tuple(merged)


def _padded(items: Items, width: int) -> tuple[tuple[Scalar, ...], tuple[Value, ...]]:
    missing = width - len(items.guards)
    return items.guards + (0,) * missing, items.values + (None,) * missing


def first_of(pairs: Iterable[tuple[Scalar, Value]]) -> Value:
    """The first value whose guard holds, where one is known to."""
    result = None
    for guard, value in reversed(list(pairs)):
        result = merge(guard, value, result)
    if result is None:
        raise DeadEndError
    return result


def among(index: Scalar, count: int, option: Callable[[int], Value]) -> Value:
    """`option(index)`, for an index below `count`."""
    if isinstance(index, int) and 0 <= index < count:
        return option(index)
    low, high = terms.bounds(index)
    possible = range(max(low, 0), min(high + 1, count))
    return first_of((terms.equal(index, each), option(each)) for each in possible)


def packed(items: Items) -> Items:
    """The same list with no gaps, so that a value's place is its position."""
    if all(guard == 1 for guard in items.guards[:-1]):
        return items
    afford(len(items.guards) ** 2)
    places: list[Scalar] = [0]
    for guard in items.guards:
        places.append(terms.add(places[-1], guard))
    return placed(items, places[:-1])


def placed(items: Items, places: Sequence[Scalar]) -> Items:
    """Each item moved to its place; the places of those present are 0, 1, 2, ... in any order."""
    length = terms.total(items.guards)

    def at(place: int) -> Value:
        arrivals = zip(items.guards, places, items.values, strict=True)
        return first_of((terms.both(g, terms.equal(p, place)), value) for g, p, value in arrivals)

    return guarded((terms.less(i, length), at(i)) for i in range(terms.bounds(length)[1]))


def equal(one: Value, other: Value) -> Scalar:
    if one == other:
        return 1
    if one is None or other is None:
        return 0
    if not isinstance(one, tuple):
        return terms.equal(one, other)
    if isinstance(one, Maybe):
        alike = terms.implies(one.present, equal(one.value, other.value))
        return terms.both(terms.equal(one.present, other.present), alike)
    if isinstance(one, Items):
        one, other = packed(one), packed(other)
        width = max(len(one.guards), len(other.guards))
        one, other = (tuple(map(Maybe, *_padded(each, width))) for each in (one, other))
    return terms.every(map(equal, one, other))


def substitute(value: Value, substitution: Substitution) -> Value:
    if not isinstance(value, tuple):
        return None if value is None else substitution[value]
    replaced = [substitute(part, substitution) for part in value]
    return tuple(replaced) if type(value) is tuple else type(value)(*replaced)


def scalars(value: Value) -> Iterator[Scalar]:
    if isinstance(value, tuple):
        for part in value:
            yield from scalars(part)
    elif value is not None:
        yield value


# To and from values as compiled code holds them


def lift(type: Type, held: Any) -> Value:
    match type:
        case types.Optional(plain):
            return NONE if held is None else Maybe(1, lift(plain, held))
        case types.Table() if types.is_mask(type):
            return tuple(held >> cell & 1 for cell in range(types.size(type)))
        case types.Table(item):
            return tuple(lift(item, entry) for entry in held)
        case types.List(item):
            return listed(held if types.is_integer(item) else [lift(item, each) for each in held])
        case types.Struct():
            return tuple(map(lift, type.fields, held))
        case types.Record():
            raise TooHardError(f"the solver has no values of type {type}")
        case types.Atom() if type == types.RULES:
            return held
        case types.Atom() if type == types.TEXT:
            return int.from_bytes(b"\1" + held.encode())
        case types.Atom():
            return 0 if type == types.FLOAT else int(held)  # floats are not followed
    assert_never(type)


def lower(type: Type, value: Value) -> Any:
    """The reverse of `lift`, for a value with no variables."""
    match type:
        case types.Optional(plain):
            return lower(plain, value.value) if value.present else None
        case types.Table() if types.is_mask(type):
            return sum(bit << cell for cell, bit in enumerate(value))
        case types.Table(item):
            return tuple(lower(item, entry) for entry in value)
        case types.List(item):
            return tuple(lower(item, entry) for guard, entry in value.pairs() if guard)
        case types.Struct():
            return tuple(map(lower, type.fields, value))
        case types.Atom() if type == types.TEXT:
            return value.to_bytes((value.bit_length() + 7) // 8)[1:].decode()
        case types.Atom():
            return value
    assert_never(type)


def unknown(type: Type) -> Value:
    """Any value of a finite type: a new variable for each scalar in it."""
    match type:
        case types.Optional(plain):
            return Maybe(terms.variable(0, 1), unknown(plain))
        case types.Table(item):
            return tuple(unknown(item) for _ in range(types.size(type)))
        case types.List(item, most):
            slots = range(most or 0)
            guards = tuple(terms.variable(0, 1) for _ in slots)
            return Items(guards, tuple(unknown(item) for _ in slots))
        case types.Struct():
            return tuple(map(unknown, type.fields))
        case types.Atom():
            every = range(0x110000) if type == types.SYMBOL else types.values(type)
            assert every is not None
            return terms.variable(every[0], every[-1])
    assert_never(type)


def bindings(pattern: Value, value: Value) -> Iterator[tuple[Term, Scalar]]:
    """What each variable of an `unknown` value is in `value`."""
    if not isinstance(pattern, tuple):
        yield pattern, pattern.low if value is None else value
    elif isinstance(pattern, Items) and value is not None:
        width = len(pattern.guards)  # a run in which the list is longer has failed
        for part, slots in zip(pattern, _padded(packed(value), width), strict=True):
            yield from bindings(part, slots[:width])
    else:
        for part, each in zip(pattern, value or [None] * len(pattern), strict=True):
            yield from bindings(part, each)
