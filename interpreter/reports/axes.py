"""Axes: where each value lies, from 0 to 1, and ticks whose labels are exact."""

import math
from collections.abc import Callable, Sequence
from decimal import Context, Decimal
from fractions import Fraction
from typing import Any, NamedTuple

from .values import identity, told_apart

_MOST_TICKS = 6
_WIDEST_PLAIN_RATIO = 200
_LONGEST_NUMBER = 14
_LONGEST_NAME = 24


class Axis(NamedTuple):
    place: Callable[[Any], float]
    ticks: list[tuple[float, str]]
    kind: str = "linear"  # or "log" or "names"


def is_number(value: Any) -> bool:
    """One that can be placed on an axis."""
    return type(value) in (int, float) and (value == 0 or 1e-300 < abs(value) < 1e300)


def upward(values: Sequence[float]) -> Axis:
    """From zero; or by powers of ten, where small values would be lost beside large ones."""
    low, high = min(values), max(values)
    if _is_wide(low, high):
        return _logarithmic(low, high)
    ticks = _round_numbers(min(0, low), max(0, high), all(type(v) is int for v in values))
    return _linear(ticks[0], ticks[-1], ticks)


def across(values: Sequence[Any]) -> Axis:
    """Numbers that differ only in their last digits are set out as names are."""
    if not all(map(is_number, values)):
        return _named(values)
    low, high, distinct = min(values), max(values), sorted(set(values))
    if _is_wide(low, high):
        return _logarithmic(low, high)
    ticks = _round_numbers(low, high, all(type(v) is int for v in values))
    ticks = [tick for tick in ticks if _exact(low) <= tick <= _exact(high)]
    if len(distinct) <= 3 or len(ticks) < 2:
        ticks = list(map(_exact, distinct if len(distinct) <= 3 else (low, high)))
    axis = _linear(_exact(low), _exact(high), ticks)
    legible = all(len(text) <= _LONGEST_NUMBER for _, text in axis.ticks)
    return axis if legible else _named(sorted(values))


def _is_wide(low: float, high: float) -> bool:
    return 0 < low < high / _WIDEST_PLAIN_RATIO


def _exact(value: float) -> Fraction:
    """As it is written: 0.1 is a tenth."""
    return Fraction(str(value))


def _linear(low: Fraction, high: Fraction, ticks: Sequence[Fraction]) -> Axis:
    def place(value: Any) -> float:
        return float((_exact(value) - low) / (high - low)) if high > low else 0.5

    return Axis(place, [(place(tick), _text(tick)) for tick in ticks])


def _logarithmic(low: float, high: float) -> Axis:
    first, last = math.floor(math.log10(low)), math.ceil(math.log10(high))

    def place(value: float) -> float:
        return (math.log10(value) - first) / (last - first)

    powers = range(first, last + 1, math.ceil((last - first) / _MOST_TICKS))
    return Axis(place, [(place(10.0**n), _text(Fraction(10) ** n)) for n in powers], "log")


def _named(values: Sequence[Any]) -> Axis:
    names = told_apart(values, _LONGEST_NAME)
    places = {each: (number + 0.5) / len(names) for number, each in enumerate(names)}
    ticks = [(places[each], name) for each, name in names.items()]
    return Axis(lambda value: places[identity(value)], ticks, "names")


def _round_numbers(low: float, high: float, whole: bool) -> list[Fraction]:
    """Multiples of 1, 2 or 5 times a power of ten, which cover the range."""
    rough = ((_exact(high) - _exact(low)) or Fraction(1)) / (_MOST_TICKS - 1)
    unit = Fraction(10) ** math.floor(math.log10(rough.numerator) - math.log10(rough.denominator))
    step = max(Fraction(whole), next(unit * k for k in (1, 2, 5, 10, 20) if unit * k >= rough))
    first = math.floor(_exact(low) / step)
    return [k * step for k in range(first, max(first + 1, math.ceil(_exact(high) / step)) + 1)]


def _text(tick: Fraction) -> str:
    """Every digit that the tick has."""
    exact = Context(prec=700)
    number = exact.divide(Decimal(tick.numerator), tick.denominator).normalize(exact)
    plain = tick == 0 or Fraction(1, 10_000) <= abs(tick) < 10**9
    return f"{number:,f}" if plain else f"{number:e}".replace("e+", "e")
