"""A sensor as a Gymnasium space, and its values as observations, one at a time or in a batch."""

import sys
from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...check import ir, types
from ...check.types import BOOL, FLOAT, INT, SYMBOL, Cell, Optional, Table, Type
from ...core.boards import Boards
from ...core.columns import Column, Lists
from ...core.errors import InputError
from ...runtime.batched.lanes import NONE

_BOUNDS: dict[Type, tuple[float, float]] = {
    INT: (-(2**62), 2**62),
    FLOAT: (-np.inf, np.inf),
    SYMBOL: (0, sys.maxunicode),
}
_MOST_CLASSES = 2**16  # learners spend an input on each value of a Discrete space


class Gauge:
    """A number is observed as itself. Members and cells are numbered from 0, and none comes last.

    The spaces are those that learners such as Stable-Baselines3's take: no Discrete one starts
    anywhere but at 0, no MultiDiscrete one has two axes, and no Box has none.
    """

    def __init__(self, sensor: str, value: ir.Expr) -> None:
        self.value, type = value, value.type
        self.shape: tuple[int, ...] = ()
        while isinstance(type, Table):
            index = type.index
            self.shape += (
                (index.rows, index.cols) if isinstance(index, Cell) else (types.size(index),)
            )
            type = type.item
        values = types.values(types.plain(type))
        if values is None and type not in _BOUNDS:
            raise InputError(f"the sensor `{sensor}` is {value.type}, which has no Gymnasium space")
        self.none = values.stop if values and isinstance(type, Optional) else None
        if type == BOOL and self.shape:
            self.space: spaces.Space[Any] = spaces.MultiBinary(self.shape)
        elif values is None:
            self.space = _space(*_BOUNDS[type], self.shape)
        else:
            self.space = _space(values[0], values[-1] + (self.none is not None), self.shape)
        self.shape, self.dtype = self.space.shape or (), self.space.dtype

    def observer(self, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """From a function that gives the value as scalar code holds it."""
        numbers, shape, dtype = self._numbers(self.value.type), self.shape, self.dtype
        if shape:
            return lambda state: np.array(numbers(read(state)), dtype).reshape(shape)
        return lambda state: numbers(read(state))

    def _numbers(self, type: Type) -> Callable[[Any], Any]:
        none = self.none
        if types.is_mask(type):
            size = types.size(type)
            return lambda mask: _bits(mask.to_bytes(-(-size // 8), "little"))[:size]
        if not isinstance(type, Table):
            plain = float if type == FLOAT else int
            return plain if none is None else lambda value: none if value is None else int(value)
        if none is None and not isinstance(type.item, Table):
            return tuple
        inner = self._numbers(type.item)
        return lambda table: list(map(inner, table))

    def observe_all(self, column: Column) -> NDArray[Any]:
        while isinstance(column, Lists):
            column = column.items
        if isinstance(column, Boards):
            bits = _bits(column.words.astype("<u8", copy=False).T.tobytes())
            column = bits.reshape(len(column), -1)[:, : column.frame.rows * column.frame.cols]
        elif self.none is not None:
            column = np.where(column == NONE, self.none, column)
        observations: NDArray[Any] = column.astype(self.dtype).reshape(-1, *self.shape)
        return observations


def _space(low: float, high: float, shape: tuple[int, ...]) -> spaces.Space[Any]:
    if low < 0 or high >= _MOST_CLASSES or len(shape) > 1:
        return spaces.Box(low, high, shape or (1,), np.float64 if high == np.inf else np.int64)
    count = int(high) + 1
    return spaces.MultiDiscrete(np.full(shape, count)) if shape else spaces.Discrete(count)


def _bits(octets: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
