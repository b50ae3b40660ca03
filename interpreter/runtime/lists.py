"""Lists, as generated scalar code holds them: tuples."""

import functools
import itertools
import operator
from collections.abc import Iterable
from typing import Any


def span(low: int, high: int) -> tuple[int, ...]:
    return tuple(range(low, high + 1))


def flatten(lists: Iterable[Iterable[Any]]) -> tuple[Any, ...]:
    return tuple(itertools.chain.from_iterable(lists))


def position(items: tuple[Any, ...], item: Any) -> int:
    return items.index(item) if item in items else -1


def accumulate(numbers: Iterable[Any]) -> tuple[Any, ...]:
    return tuple(itertools.accumulate(numbers))


def float_total(numbers: Iterable[float]) -> float:
    """From left to right, as `+` would. How `sum` rounds depends on the version of Python."""
    return functools.reduce(operator.add, numbers, 0.0)


def union(masks: Iterable[int]) -> int:
    return functools.reduce(operator.or_, masks, 0)
