"""Between the values of the scalar back end and columns."""

from collections.abc import Sequence
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np

from ...check import types
from ...check.types import ANY_CELL, BOOL, FLOAT, TEXT, Cell, List, Optional, Struct, Table, Type
from ...core.boards import Boards, Frame
from ...core.columns import Column, Lists
from ...core.errors import InputError
from ...core.records import Records
from ...runtime.batched.lanes import NONE, SMALL
from ...runtime.batched.numbers import LARGEST

DTYPES: dict[Type, str] = {BOOL: "bool", FLOAT: "float64", TEXT: "object_", types.RULES: "object_"}


def dtype(type: Type) -> str:
    return DTYPES.get(type, "int64")


def is_boxed(type: Type) -> bool:
    """Whether it is optional, and held as a list of at most one item."""
    return isinstance(type, Optional) and (
        type.plain in (FLOAT, TEXT) or not isinstance(type.plain, types.Atom)
    )


def is_small_table(type: Type) -> bool:
    every = types.values(type.item) if isinstance(type, Table) and type.item != BOOL else None
    return every is not None and np.iinfo(SMALL).min <= every[0] <= every[-1] <= np.iinfo(SMALL).max


def digits(type: Type) -> int:
    """How many bit planes hold a board of small whole numbers from 0. For other types, none."""
    if not (types.is_board(type) and type.index != ANY_CELL and is_small_table(type)):
        return 0
    every = types.values(type.item)
    return max(every[-1].bit_length(), 1) if every and every[0] >= 0 else 0


def item_type(type: Type) -> Type | None:
    """The type of the items, if its values are held as Lists."""
    match type:
        case List(item) | Table(item):
            return None if types.is_mask(type) or type == types.MAP else item
        case Optional(plain):
            return plain if is_boxed(type) else None
        case types.Atom() | Struct():
            return None


def needs_every_row(type: Type) -> bool:
    """Whether numpy cannot stretch a constant of this type by itself."""
    return isinstance(type, Struct) or item_type(type) is not None


def holds_example_boards(type: Type) -> bool:
    """Whether its columns hold masks or maps whose size only the examples tell."""
    if isinstance(type, Struct):
        return any(map(holds_example_boards, type.fields))
    item = item_type(type)
    return holds_example_boards(item) if item else types.is_board(type) and type.index == ANY_CELL


@cache
def grid(cell: Cell) -> Boards:
    """One full board. All masks of the grid share its area."""
    everything = _words(cell, [(1 << cell.rows * cell.cols) - 1])
    return Boards(everything, everything, Frame(cell.rows, cell.cols))


def _words(cell: Cell, masks: Sequence[int]) -> Column:
    count = -(-cell.rows * cell.cols // 64)
    octets = b"".join(mask.to_bytes(8 * count, "little") for mask in masks)
    return np.frombuffer(octets, "<u8").reshape(-1, count).T.copy()


def encode(type: Type, values: Sequence[Any]) -> Column:
    if item := item_type(type):
        rows = [() if v is None else (v,) for v in values] if is_boxed(type) else values
        lengths = np.array([len(row) for row in rows], np.int64)
        items = encode(item, [value for row in rows for value in row])
        return Lists(lengths, items.astype(SMALL) if is_small_table(type) else items)
    if isinstance(type, Struct):
        fields = enumerate(type.fields)
        return Records(tuple(encode(each, [value[i] for value in values]) for i, each in fields))
    if isinstance(type, Table) and isinstance(type.index, Cell):
        return grid(type.index).holding(_words(type.index, values))
    for value in values:
        if isinstance(value, int) and abs(value) >= LARGEST and type != FLOAT:
            raise InputError(f"{value} is too large: in a batch, integers stay below 2**62")
    return np.array([NONE if value is None else value for value in values], dtype(type))


def decode(type: Type, column: Column) -> list[Any]:
    if item := item_type(type):
        items = decode(item, column.items)
        rows = [tuple(items[start:stop]) for start, stop in pairwise(column.offsets.tolist())]
        return [row[0] if row else None for row in rows] if is_boxed(type) else rows
    if isinstance(type, Struct):
        return list(zip(*map(decode, type.fields, column.fields), strict=True))
    if isinstance(column, Boards):
        return [int.from_bytes(row.tobytes(), "little") for row in column.words.astype("<u8").T]
    if isinstance(type, Optional):
        plain = bool if type.plain == BOOL else int
        return [None if value == NONE else plain(value) for value in column.tolist()]
    return list(column.tolist())
