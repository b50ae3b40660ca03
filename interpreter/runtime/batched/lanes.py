"""Choosing among rows, for columns of every type."""

from functools import partial

import numpy as np

from ...core import columns
from ...core.boards import Boards, Bools, Ints
from ...core.columns import Column, Lists, Maps
from ...core.operators import Partial
from ...core.records import Records
from .planes import Planes

# An optional integer, bool, member or cell is an int64 with this for none.
# Any other optional value is a list of at most one item.
NONE = np.iinfo(np.int64).min

# A table of small integers keeps them in bytes, as every write copies it. They are widened as
# they are read, so that all arithmetic is on int64.
SMALL = np.int8


def is_none(column: Column) -> Bools:
    absent: Bools = column.lengths == 0 if isinstance(column, Lists) else column == NONE
    return absent


def select(test: Bools, yes: Column, no: Column) -> Column:
    """Numbers and masks may be single rows; lists have all of theirs."""
    match yes:
        case Boards():
            words = blend(test, yes.words, no.words)
            area = yes.area if yes.area is no.area else np.where(test, yes.area, no.area)
            return Boards(words, area, yes.frame)
        case Maps():
            names = columns.symbols([yes, no])
            return Maps({name: select(test, yes.cells(name), no.cells(name)) for name in names})
        case Records():
            return yes.each(partial(select, test), no)
        case Planes() if isinstance(no, Planes):
            return yes.select(test, no)
        case Planes() if same_lengths(yes, no) and no.items.min(initial=0) >= 0:
            return yes.select(test, Planes.of(no, yes.layout))  # or it would never stay planes
        case Lists() if same_lengths(yes, no):
            return yes.holding(select(yes.spread(test), yes.items, no.items))
        case Lists():
            return columns.where(test, yes, no)
    return blend(test, yes, no)


def blend(test: Bools, yes: Column, no: Column) -> Column:
    """Several times as fast as `np.where`, which branches on each row."""
    if yes.dtype == no.dtype == np.float64:
        return blend(test, yes.view(np.int64), no.view(np.int64)).view(np.float64)
    test = test.view(SMALL) if no.dtype == SMALL else test  # spares numpy a conversion
    return no ^ ((yes ^ no) * test) if no.dtype.kind in "biu" else np.where(test, yes, no)


def same_lengths(left: Lists, right: Lists) -> bool:
    return left.lengths is right.lengths or bool((left.lengths == right.lengths).all())


def pick(column: Column, index: Ints) -> Column:
    """The rows at the indices, and any row at all where an index is out of bounds."""
    if not len(column):
        column = _spare_row(column)
    if isinstance(column, np.ndarray):
        return widened(column.take(index, mode="clip"))
    return columns.take(column, index.clip(0, len(column) - 1))


def widened(column: Column) -> Column:
    if isinstance(column, Lists):
        return column.holding(widened(column.items))
    return column.astype(np.int64) if is_small(column) else column


def is_small(column: Column) -> bool:
    return isinstance(column, np.ndarray) and column.dtype == SMALL


def _spare_row(empty: Column) -> Column:
    match empty:
        case Boards():
            return empty.rearranged(lambda words: np.zeros((len(words), 1), np.uint64))
        case Maps() | Records():
            return empty.each(_spare_row)
        case Lists():
            return Lists(np.zeros(1, np.int64), empty.items)
    return np.zeros(1, empty.dtype)


def replaced(column: Column, index: Ints, rows: Column) -> Column:
    """A copy with other rows at the indices."""
    if isinstance(column, np.ndarray):
        column = column.copy()
        column[index] = rows
        return column
    if isinstance(column, Records):
        return column.each(lambda old, new: replaced(old, index, new), rows)
    order = np.arange(len(column))
    order[index] = len(column) + np.arange(len(index))
    return columns.take(columns.concatenate([column, rows]), order)


def unless(failed: Bools, column: Column) -> Column | Partial:
    return Partial(column, ~failed) if failed.any() else column
