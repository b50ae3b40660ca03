"""The primitives on tables and lists, as terms."""

import itertools
from collections.abc import Callable

from . import shapes, terms
from .shapes import Items, Value
from .terms import Scalar


def entries(items: Items | tuple[Value, ...]) -> tuple[Value, ...]:
    return shapes.packed(items).values if isinstance(items, Items) else items


def table(items: Items, size: int) -> tuple[Value, ...]:
    if len(every := entries(items)) < size:
        raise shapes.DeadEndError
    return every[:size]


def get(items: Items | tuple[Value, ...], position: Scalar) -> Value:
    every = entries(items)
    return shapes.among(position, len(every), every.__getitem__)


def put(table: Items | tuple[Value, ...], position: Scalar, value: Value) -> Value:
    if isinstance(table, Items):
        guards, values = shapes.packed(table)
        return Items(guards, put(values, position, value))
    if isinstance(position, int) and 0 <= position < len(table):
        return (*table[:position], value, *table[position + 1 :])
    return tuple(shapes.merge(terms.equal(position, i), value, old) for i, old in enumerate(table))


def span(low: Scalar, high: Scalar) -> Items:
    least, most = terms.bounds(low)[0], terms.bounds(high)[1]
    shapes.afford(most - least)
    return shapes.guarded(
        (terms.both(terms.at_most(low, each), terms.at_most(each, high)), each)
        for each in range(least, most + 1)
    )


def flatten(lists: Items) -> Items:
    return shapes.guarded(
        (terms.both(outer, inner), value)
        for outer, items in lists.pairs()
        for inner, value in items.pairs()
    )


def sliced(items: Items, start: Scalar, stop: Scalar) -> Items:
    length = terms.total(items.guards)
    start, stop = (terms.ite(terms.less(e, 0), terms.add(e, length), e) for e in (start, stop))
    places = itertools.accumulate((0, *items.guards), terms.add)
    return shapes.guarded(
        (terms.every((guard, terms.at_most(start, place), terms.less(place, stop))), value)
        for (guard, value), place in zip(items.pairs(), places, strict=False)
    )


def contains(items: Items, wanted: Value) -> Scalar:
    return terms.some(terms.both(g, shapes.equal(value, wanted)) for g, value in items.pairs())


def position(items: Items, wanted: Value) -> Scalar:
    places = itertools.accumulate((0, *items.guards), terms.add)
    matches = (terms.both(guard, shapes.equal(value, wanted)) for guard, value in items.pairs())
    found: Scalar = shapes.first_of([*zip(matches, places, strict=False), (1, -1)])
    return found


def rising(numbers: Items) -> Items:
    pairs = list(numbers.pairs())
    shapes.afford(len(pairs) ** 2)
    ranks = [
        terms.total(
            terms.both(guard, (terms.at_most if j < i else terms.less)(other, number))
            for j, (guard, other) in enumerate(pairs)
        )
        for i, number in enumerate(numbers.values)
    ]
    return shapes.placed(numbers, ranks)


def distinct(numbers: Items) -> Items:
    pairs = list(numbers.pairs())
    shapes.afford(len(pairs) ** 2)

    def is_new(i: int, number: Scalar) -> Scalar:
        return terms.every(terms.implies(g, terms.unequal(x, number)) for g, x in pairs[:i])

    return rising(
        shapes.guarded((terms.both(g, is_new(i, x)), x) for i, (g, x) in enumerate(pairs))
    )


def present(numbers: Items, absent: int = 0) -> list[Scalar]:
    """The numbers, with a neutral one in each gap."""
    return [terms.ite(guard, number, absent) for guard, number in numbers.pairs()]


def accumulate(numbers: Items) -> Items:
    return Items(numbers.guards, tuple(itertools.accumulate(present(numbers), terms.add)))


def extreme(numbers: Items, beats: Callable[[Scalar, Scalar], Scalar]) -> Scalar:
    best: Scalar = shapes.first_of(numbers.pairs())
    for guard, number in numbers.pairs():
        best = terms.ite(terms.both(guard, beats(number, best)), number, best)
    return best


def union(masks: Items, size: int) -> tuple[Scalar, ...]:
    shapes.afford(len(masks.guards) * size)
    return tuple(
        terms.some(terms.both(guard, mask[cell]) for guard, mask in masks.pairs())
        for cell in range(size)
    )
