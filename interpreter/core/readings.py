"""Sensed values as JSON. What is written comes back equal, and reading runs no code."""

import math
from collections.abc import Callable, Hashable, Iterable, Mapping
from datetime import date, datetime, time
from decimal import Decimal
from enum import Enum
from fractions import Fraction
from typing import Any

from .errors import InputError

MAX_DEPTH = 50

# Each is written as {tag: text}. A datetime is also a date, so it comes first.
_TAGGED: dict[str, tuple[type, Callable[[Any], str], Callable[[str], Hashable]]] = {
    "int": (int, hex, lambda text: int(text, 16)),
    "float": (float, repr, float),
    "complex": (complex, repr, complex),
    "bytes": (bytes, bytes.hex, bytes.fromhex),
    "fraction": (
        Fraction,
        lambda value: f"{value.numerator}/{value.denominator}",
        lambda text: Fraction(*map(int, text.split("/"))),
    ),
    "decimal": (Decimal, str, Decimal),
    "datetime": (datetime, datetime.isoformat, datetime.fromisoformat),
    "date": (date, date.isoformat, date.fromisoformat),
    "time": (time, time.isoformat, time.fromisoformat),
}
_FAULTS = (ValueError, TypeError, ArithmeticError)


class Unknown(Enum):
    """What an unfinished model says of a value that it cannot predict."""

    UNKNOWN = "?"

    def __str__(self) -> str:
        return "unknown"


UNKNOWN = Unknown.UNKNOWN


def distinct(values: Iterable[Hashable]) -> list[Hashable]:
    """Without repeats. A set would take True and 1.0 for 1."""
    return [value for _, value in dict.fromkeys((type(value), value) for value in values)]


def to_json(value: Hashable) -> Any:
    try:
        data = _encode(value, MAX_DEPTH)
        if _decode(data, MAX_DEPTH) == value:
            return data
    except _FAULTS:
        pass
    raise InputError(
        f"cannot save the sensed value {value!r:.80} (type {type(value).__name__}), as it would "
        "not come back equal; have `sense` return strings, numbers, None or tuples of them"
    )


def from_json(data: Any) -> Hashable:
    try:
        value = _decode(data, MAX_DEPTH)
        hash(value)
    except _FAULTS:
        raise InputError(f"{data!r:.80} is not a sensed value") from None
    return value


def frozen(data: Any, depth: int = MAX_DEPTH) -> Hashable:
    """Lists and arrays as tuples, and mappings as tuples of pairs in the order of their keys."""
    if depth < 0:
        raise ValueError(f"it is nested more than {MAX_DEPTH} deep")
    data = data.tolist() if hasattr(data, "tolist") else data
    if isinstance(data, Mapping):
        return tuple((key, frozen(data[key], depth - 1)) for key in sorted(data))
    if isinstance(data, list | tuple):
        return tuple(frozen(item, depth - 1) for item in data)
    scalar: Hashable = data
    return scalar


def _encode(value: Any, depth: int) -> Any:
    if depth < 0:
        raise ValueError
    if value is UNKNOWN:
        return {"unknown": True}
    if isinstance(value, Enum):  # only an IntEnum or a StrEnum then comes back equal
        value = value.value
    if hasattr(value, "item"):  # a numpy scalar
        value = value.item()
    match value:
        case str():
            return value.encode().decode()  # refuses lone surrogates, which JSON cannot hold
        case None | bool():
            return value
        case int() if abs(value) < 2**63:
            return int(value)
        case float() if math.isfinite(value):
            return float(value)
        case tuple():
            return [_encode(item, depth - 1) for item in value]
        case frozenset():
            return {"set": sorted((_encode(item, depth - 1) for item in value), key=repr)}
    for tag, (kind, write, _) in _TAGGED.items():
        if isinstance(value, kind):
            return {tag: write(value)}
    raise TypeError


def _decode(data: Any, depth: int) -> Hashable:
    if depth < 0:
        raise ValueError
    if isinstance(data, list):
        return tuple(_decode(item, depth - 1) for item in data)
    if not isinstance(data, dict):
        scalar: Hashable = data
        return scalar
    match list(data.items()):
        case [("unknown", True)]:
            return UNKNOWN
        case [("set", list(items))]:
            return frozenset(_decode(item, depth - 1) for item in items)
        case [(tag, str(text))] if tag in _TAGGED:
            if (value := _TAGGED[tag][2](text)) == value:  # not NaN
                return value
    raise ValueError
