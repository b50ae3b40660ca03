"""Columns: one value of one sort for each row of a batch. Rows never affect each other.

| Sort      | Column                       |
|-----------|------------------------------|
| `bool`    | a 1-D array of `np.bool_`    |
| `int`     | a 1-D array of `np.int64`    |
| `float`   | a 1-D array of `np.float64`  |
| `text`    | a 1-D array of `np.str_`     |
| `Mask`    | `Boards`                     |
| `Map`     | `Maps`                       |
| `list[T]` | `Lists` of a column of `T`   |
| a record  | `Records`                    |
"""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .boards import Boards, Bools, Frame, Index, Ints, pack
from .records import Records

Column = Any  # which of these depends on a sort that is known only when a program runs
_Array = NDArray[Any]


@dataclass(slots=True, eq=False)
class Maps:
    """A batch of grids of symbols, as the cells of each symbol."""

    planes: dict[str, Boards]
    _dense: NDArray[np.int16] | None = None

    @classmethod
    def from_dense(cls, names: Sequence[str], cells: _Array, rows: Ints, cols: Ints) -> "Maps":
        """The reverse of `dense`, for grids of those sizes."""
        down, across = np.arange(cells.shape[1])[:, None], np.arange(cells.shape[2])
        area = (down < rows[:, None, None]) & (across < cols[:, None, None])
        grid, cells = Boards.from_cells(area, area), np.where(area, cells, -1)
        return cls({name: grid.holding(pack(cells == n)) for n, name in enumerate(names)})

    def dense(self) -> NDArray[np.int16]:
        """The number of each cell's plane, by (grid, row, column) of the frame."""
        if self._dense is None:
            flags = [plane.flags() for plane in self.planes.values()]
            self._dense = np.zeros(flags[0].shape, np.int16)
            for number, held in enumerate(flags[1:], 1):
                self._dense += held * np.int16(number)
        return self._dense

    def __len__(self) -> int:
        return len(self.blank)

    @property
    def blank(self) -> Boards:
        return next(iter(self.planes.values())).cleared()

    def cells(self, symbol: str) -> Boards:
        return self.planes.get(symbol) or self.blank

    def each(self, change: Callable[[Boards], Boards]) -> "Maps":
        return Maps({symbol: change(plane) for symbol, plane in self.planes.items()})


@dataclass(eq=False)
class Lists:
    """A batch of lists of any lengths: their items, flat and in order, in one column."""

    lengths: Ints
    items: Column
    ground: Boards | None = None  # for masks, each row's empty grid, as an empty list has no other

    def __len__(self) -> int:
        return len(self.lengths)

    @cached_property
    def offsets(self) -> Ints:
        """Row `i` owns `items[offsets[i] : offsets[i + 1]]`."""
        offsets = np.zeros(len(self) + 1, np.int64)
        np.cumsum(self.lengths, out=offsets[1:])
        return offsets

    def holding(self, items: Column) -> "Lists":
        """Other items in lists of the same lengths."""
        lists = Lists(self.lengths, items, self.ground)
        lists.offsets = self.offsets
        return lists

    def spread(self, column: Column) -> Column:
        """A column with a value for each row, repeated for each of the row's items."""
        return repeat(column, self.lengths)

    def positions(self) -> Ints:
        """Each item's index in its own list."""
        return np.arange(len(self.items)) - np.repeat(self.offsets[:-1], self.lengths)

    def reduce(self, ufunc: np.ufunc, values: _Array, empty: int) -> _Array:
        """Fold each row's share of the last axis of `values`; an empty list gives `empty`."""
        starts = self.offsets[:-1]
        if self.lengths.all():
            return ufunc.reduceat(values, starts, axis=-1)
        folded = np.full((*values.shape[:-1], len(self)), empty, values.dtype)
        used = np.flatnonzero(self.lengths)
        folded[..., used] = ufunc.reduceat(values, starts[used], axis=-1)
        return folded

    def filter(self, keep: Bools) -> "Lists":
        kept = np.flatnonzero(keep)
        lengths = np.diff(np.searchsorted(kept, self.offsets))
        return Lists(lengths, take(self.items, kept), self.ground)

    def union(self, grids: Boards) -> Boards:
        """The cells in any mask of each list. `grids` has the rows' sizes, for empty lists."""
        return grids.holding(self.reduce(np.bitwise_or, self.items.words, 0))


def runs(starts: Ints, lengths: Ints) -> Ints:
    """The ranges `start .. start + length - 1`, one after another."""
    index: Ints = (starts - lengths.cumsum() + lengths).repeat(lengths)
    index += np.arange(len(index))
    return index


def take(column: Column, index: Index) -> Column:
    """The rows at an array of indices, or in a slice of step 1."""
    match column:
        case Boards():
            return column.take(index)
        case Maps() | Records():
            return column.each(lambda part: take(part, index))
        case Lists() if isinstance(index, slice):
            start, stop = column.offsets[list(index.indices(len(column))[:2])]
            items = take(column.items, slice(start, stop))
            return Lists(column.lengths[index], items, take(column.ground, index))
        case Lists():
            lengths = column.lengths[index]
            items = take(column.items, runs(column.offsets[index], lengths))
            return Lists(lengths, items, take(column.ground, index))
        case None:
            return None
    return column[index]


def take_blocks(column: Column, blocks: Ints, height: int) -> Column:
    """Like `take`, for a column that is a stack of blocks of `height` rows each."""

    def pick(array: _Array) -> _Array:
        *lead, rows = array.shape
        picked = array.reshape(*lead, rows // height, height).take(blocks, axis=-2)
        return picked.reshape(*lead, len(blocks) * height)

    match column:
        case Boards():
            return column.rearranged(pick)
        case Maps() | Records():
            return column.each(lambda part: take_blocks(part, blocks, height))
        case Lists():
            edges = column.offsets[::height]
            items = take(column.items, runs(edges[blocks], edges[blocks + 1] - edges[blocks]))
            return Lists(pick(column.lengths), items, take_blocks(column.ground, blocks, height))
        case None:
            return None
    return pick(column)


def repeat(column: Column, times: Ints | int) -> Column:
    match column:
        case Boards():
            return column.rearranged(lambda words: words.repeat(times, axis=1))
        case Maps() | Lists() | Records():
            return take(column, np.arange(len(column)).repeat(times))
    return column.repeat(times)


def concatenate(columns: Sequence[Column]) -> Column:
    match columns:
        case [only]:
            return only
        case [Boards(), *_]:
            return Boards.concatenate(columns)
        case [Maps(), *_]:
            return Maps({s: concatenate([c.cells(s) for c in columns]) for s in symbols(columns)})
        case [Records() as first, *others]:
            return first.each(lambda *parts: concatenate(parts), *others)
        case [Lists(), *_]:
            lengths = np.concatenate([c.lengths for c in columns])
            grounds = [c.ground for c in columns]
            ground = None if None in grounds else concatenate(grounds)
            return Lists(lengths, concatenate([c.items for c in columns]), ground)
    return np.concatenate(columns)


def where(condition: Bools, yes: Column, no: Column) -> Column:
    if isinstance(yes, np.ndarray):
        return np.where(condition, yes, no)
    if isinstance(yes, Boards):
        return yes.only_if(condition) | no.only_if(~condition)
    return take(concatenate([yes, no]), np.arange(len(yes)) + len(yes) * ~condition)


def equal(left: Column, right: Column) -> Bools:
    """Row by row. Lists of different lengths are unequal."""
    same: Bools
    match left:
        case Boards():
            same = left.equal(right)
        case Maps():
            planes = [left.cells(s).equal(right.cells(s)) for s in symbols([left, right])]
            same = np.logical_and.reduce(planes)
        case Records():
            same = np.logical_and.reduce(left.each(equal, right).fields)
        case Lists():
            same = left.lengths == right.lengths
            rows = np.flatnonzero(same)
            if len(rows) < len(same):
                left, right = take(left, rows), take(right, rows)
            same[rows] = left.reduce(np.logical_and, equal(left.items, right.items), True)
        case _:
            same = left == right
    return same


def grid_of(column: Boards | Maps) -> Boards:
    """Boards of the rows' sizes."""
    return next(iter(column.planes.values())) if isinstance(column, Maps) else column


def framed(column: Column, frame: Frame) -> Column:
    if isinstance(column, Maps):
        return column.each(lambda plane: plane.framed(frame))
    return column.framed(frame) if isinstance(column, Boards) else column


def differences(values: Column, labels: Column) -> Ints:
    """How many cells of each label a value gets wrong: all, if its size is wrong."""
    if not isinstance(labels, Boards | Maps):
        return np.asarray(values != labels, np.int64)
    grid = grid_of(labels).filled()
    if isinstance(labels, Maps):
        wrong = sum((plane - values.cells(s)).count() for s, plane in labels.planes.items())
    else:
        wrong = (labels ^ values).count()
    return np.where(grid.equal(grid_of(values).filled()), wrong, grid.count())


def symbols(maps: Iterable[Maps]) -> list[str]:
    return sorted({symbol for column in maps for symbol in column.planes})


def nbytes(column: Column) -> int:
    match column:
        case Boards():
            return column.words.nbytes + column.area.nbytes
        case Maps():
            return sum(map(nbytes, column.planes.values()))
        case Records():
            return sum(map(nbytes, column.fields))
        case Lists():
            return 3 * column.lengths.nbytes + nbytes(column.items)
    return int(column.nbytes)


def to_values(column: Column) -> list[Any]:
    """Each row as plain data: a mask is a 2-D array of bool, and a map one of symbols."""
    match column:
        case Boards():
            return column.to_arrays()
        case Maps():
            names = np.array(list(column.planes))
            grids = zip(*(plane.to_arrays() for plane in column.planes.values()), strict=True)
            return [names[np.argmax(planes, axis=0)] for planes in grids]
        case Records():
            return list(zip(*map(to_values, column.fields), strict=True))
        case Lists():
            items = to_values(column.items)
            return [items[start:stop] for start, stop in pairwise(column.offsets)]
    return list(column.tolist())
