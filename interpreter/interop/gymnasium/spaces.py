"""A sensor as a Gymnasium space, and its values as observations, one at a time or in a batch."""

from collections.abc import Callable
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray

from ...check import types
from ...check.types import BOOL, FLOAT, INT, SYMBOL, Cell, Optional, Table, Type
from ...core.boards import Boards
from ...core.columns import Column, Lists
from ...core.errors import InputError
from ...runtime.batched.lanes import NONE


class Gauge:
    """Members and cells are numbered from 0, and none is the number after the last."""

    def __init__(self, sensor: str, type: Type) -> None:
        self.type = type
        self.shape: tuple[int, ...] = ()
        while isinstance(type, Table):
            index = type.index
            self.shape += (
                (index.rows, index.cols) if isinstance(index, Cell) else (types.size(index),)
            )
            type = type.item
        self.entry, self.values = type, types.values(types.plain(type))
        if self.values is None and type not in (INT, FLOAT, SYMBOL):
            raise InputError(f"the sensor `{sensor}` is {self.type}, which has no Gymnasium space")
        self.none = self.values.stop if self.values and isinstance(type, Optional) else None
        self.dtype = np.float64 if type == FLOAT else np.int8 if self._is_binary else np.int64

    @property
    def _is_binary(self) -> bool:
        return self.entry == BOOL and bool(self.shape)

    @property
    def space(self) -> spaces.Space[Any]:
        if self.values is None:
            most = np.finfo(np.float64).max if self.entry == FLOAT else 2**62
            return spaces.Box(-most, most, self.shape, self.dtype)
        if self._is_binary:
            return spaces.MultiBinary(self.shape)
        count, first = (
            self.values.stop - self.values.start + (self.none is not None),
            self.values[0],
        )
        if not self.shape:
            return spaces.Discrete(count, start=first)
        return spaces.MultiDiscrete(np.full(self.shape, count), start=np.full(self.shape, first))

    def observer(self, read: Callable[[Any], Any]) -> Callable[[Any], Any]:
        """From a function that gives the value as scalar code holds it."""
        numbers, shape, dtype = self._numbers(self.type), self.shape, self.dtype
        if shape or self.values is None:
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


def _bits(octets: bytes) -> NDArray[np.uint8]:
    return np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little")
