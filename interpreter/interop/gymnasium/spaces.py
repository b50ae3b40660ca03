"""A sensor as a Gymnasium space, and its values as observations, one at a time or in a batch.

A value is a row of numbers, one for each plain part. A number stands for itself, members and cells
are numbered from 0, and what is absent (none, or a list's unused places) is the number after the
last. The spaces are those that learners such as Stable-Baselines3's take: none is nested, no
Discrete one starts anywhere but at 0, no MultiDiscrete one has two axes, and no Box has none.
"""

import sys
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...check import forms, ir, types
from ...check.types import BOOL, FLOAT, INT, SYMBOL, Atom, Cell, List, Optional, Struct, Table, Type
from ...core.boards import Boards
from ...core.columns import Column, Lists
from ...core.errors import InputError
from ...runtime.batched.lanes import NONE

Bounds = list[tuple[float, float]]

_UNBOUNDED: dict[Type, tuple[float, float]] = {INT: (-(2**62), 2**62), FLOAT: (-np.inf, np.inf)}
_MOST_CLASSES = 2**16  # learners spend an input on each value of a Discrete space


class Gauge:
    def __init__(self, sensor: str, value: ir.Expr) -> None:
        self.value = _fixed(value)
        try:
            self.space = _space(self.value.type)
        except InputError as cause:
            title = f"the sensor `{sensor}` is {value.type}, which has no Gymnasium space"
            raise InputError(f"{title}: {cause}") from None

    def observer(self, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """From a function that gives the value as scalar code holds it."""
        row, shape, dtype = _row(self.value.type), self.space.shape, self.space.dtype
        if shape:
            return lambda state: np.array(row(read(state)), dtype).reshape(shape)
        return lambda state: int(row(read(state))[0])

    def observe_all(self, column: Column) -> NDArray[Any]:
        rows = _rows(self.value.type, column).astype(self.space.dtype)
        return rows.reshape(-1, *self.space.shape or ())


def _fixed(value: ir.Expr) -> ir.Expr:
    """A list whose length never changes, such as `[x, y]`, is observed as a table."""
    if isinstance(value.type, List) and value.type.most is None:
        count = forms.length(value)
        if isinstance(count, ir.Const) and count.value:
            return forms.table(Table(value.type.item, types.Range(0, count.value - 1)), value)
    return value


def _space(type: Type) -> spaces.Space[Any]:
    low, high = zip(*_bounds(type), strict=True)
    axes: tuple[int, ...] = ()
    while isinstance(type, Table):
        index, type = type.index, type.item
        axes += (index.rows, index.cols) if isinstance(index, Cell) else (types.size(index),)
    shape = axes if isinstance(types.plain(type), Atom) else (len(low),)
    if type == BOOL and shape:
        return spaces.MultiBinary(shape)
    if min(low) < 0 or max(high) >= _MOST_CLASSES or len(shape) > 1:
        dtype: Any = np.float64 if np.inf in high else np.int64
        least, most = (np.array(each, dtype).reshape(shape or 1) for each in (low, high))
        return spaces.Box(least, most, dtype=dtype)
    return spaces.MultiDiscrete(np.add(high, 1)) if shape else spaces.Discrete(int(high[0]) + 1)


def _bounds(type: Type) -> Bounds:
    """The least and the greatest of each number in the row."""
    match type:
        case Table(item):
            return _bounds(item) * types.size(type)
        case Struct():
            return [each for field in type.fields for each in _bounds(field)]
        case Optional(item):
            return _or_absent(item)
        case List(item, most):
            if most is None:
                raise InputError("give it a type with a greatest length, such as `list[Cell, 9]`")
            return _or_absent(item) * most
        case Atom() if type in _UNBOUNDED:
            return [_UNBOUNDED[type]]
        case Atom():
            if values := range(sys.maxunicode + 1) if type == SYMBOL else types.values(type):
                return [(values[0], values[-1])]
            raise InputError("its values are not numbered")


def _or_absent(type: Type) -> Bounds:
    bounds = _bounds(type)
    if set(bounds) & set(_UNBOUNDED.values()):
        raise InputError("no number is left to stand for an absent one; use a range")
    return [(low, high + 1) for low, high in bounds]


def _absent(type: Type) -> list[float]:
    return [high for _, high in _or_absent(type)]


def _row(type: Type) -> Callable[[Any], Sequence[Any] | NDArray[Any]]:
    match type:
        case Table() if types.is_mask(type):
            size = types.size(type)
            return lambda mask: _bits(mask.to_bytes(-(-size // 8), "little"))[:size]
        case Table(item):
            return _joined(item)
        case Struct():
            parts = list(map(_row, type.fields))
            return lambda record: [
                n for row, it in zip(parts, record, strict=True) for n in row(it)
            ]
        case Optional(item):
            row, none = _row(item), _absent(item)
            return lambda value: none if value is None else row(value)
        case List(item, most):
            joined, unused = _joined(item), _absent(item)
            return lambda items: [*joined(items), *unused * ((most or 0) - len(items))]
        case Atom():
            return lambda value: (value,)


def _joined(item: Type) -> Callable[[Any], Sequence[Any]]:
    row = _row(item)
    return tuple if isinstance(item, Atom) else lambda items: [n for it in items for n in row(it)]


def _rows(type: Type, column: Column) -> NDArray[Any]:
    """A row for each value of a column, which may have none."""
    count = len(column)
    match type:
        case Table() if isinstance(column, Boards):
            words = column.words.astype("<u8", copy=False)
            return _bits(words.T.tobytes()).reshape(count, 64 * len(words))[:, : types.size(type)]
        case Table(item):
            entries = _rows(item, column.items)
            return entries.reshape(count, types.size(type) * entries.shape[1])
        case Struct():
            return np.hstack(list(map(_rows, type.fields, column.fields)))
        case Optional(item) if not isinstance(column, Lists):
            return np.where(column == NONE, _absent(item), column)[:, None]
        case Optional(item) | List(item):
            most, absent = getattr(type, "most", 1), _absent(item)
            places = np.tile(absent, (count, most, 1))
            places[np.arange(most) < column.lengths[:, None]] = _rows(item, column.items)
            return places.reshape(count, most * len(absent))
        case Atom():
            return np.asarray(column)[:, None]


def _bits(octets: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
