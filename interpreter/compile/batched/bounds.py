"""How far from zero an integer can be, so that only arithmetic that might overflow is checked."""

from collections.abc import Sequence
from math import prod
from typing import Any

from ...check import types
from ...check.types import Type
from .code import UNBOUNDED
from .encoding import item_type

COUNTABLE = 2**30  # no list or grid in memory has more items

# For each primitive that can overflow, the one that tells its size from its arguments' sizes.
GROWING = {"add": "add", "sub": "add", "mul": "mul", "sum": "sum", "accumulate": "sum"}


def of_type(type: Type) -> int:
    if item := item_type(type):
        return of_type(item)
    if isinstance(type, types.Struct):
        return max(map(of_type, type.fields))
    plain = types.plain(type)
    if every := types.values(plain):
        return max(abs(every.start), abs(every.stop - 1))
    return UNBOUNDED if plain == types.INT else COUNTABLE


def of_constant(value: Any) -> int:
    if isinstance(value, tuple):
        return max(map(of_constant, value), default=0)
    return max(abs(value), 1) if isinstance(value, int) else 0


def of_primitive(name: str, result: Type, bounds: Sequence[int]) -> int:
    if (own := of_type(result)) != UNBOUNDED:
        return own
    match GROWING.get(name, name):
        case "add":
            return sum(bounds)
        case "mul":
            return prod(bounds)
        case "sum":
            return bounds[0] * COUNTABLE
        case "mod":
            return bounds[1]
        case "get" | "field" | "slice" | "floordiv":
            return bounds[0]
        case "count" | "len" | "position" | "row" | "col" | "rows" | "cols":
            return COUNTABLE
    return max(bounds, default=UNBOUNDED)
