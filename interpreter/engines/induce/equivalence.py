"""The terms of one sort in a bank: one for each distinct collection of values, by size."""

from collections.abc import Hashable, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Boards, Ints
from ...core.columns import Column, Lists, Maps, concatenate, nbytes, take_blocks
from ...core.records import Records

NO_SPLIT = -1
_BYTES_PER_TERM = 250  # its key's wrapping and its row of the store's tables


class Batch(NamedTuple):
    """Terms of one size with their values, a block of rows for each."""

    column: Column
    recipes: Ints  # a row a term: its maker, then the place of each argument on its own store
    depths: Ints
    splits: Ints  # the place of the term that a list descends from, or NO_SPLIT if it is that term

    def take(self, blocks: Ints, height: int) -> "Batch":
        tables = (self.recipes[blocks], self.depths[blocks], self.splits[blocks])
        return Batch(take_blocks(self.column, blocks, height), *tables)


def joined(batches: Sequence[Batch]) -> Batch:
    return Batch(*map(concatenate, zip(*batches, strict=True)))


class TermStore:
    """An `exact` store tells values apart by their bytes in full, not by a hash of them."""

    def __init__(self, height: int, by_depth: bool, exact: bool, recipe_length: int) -> None:
        nothing = np.zeros(0, np.int64)
        self.terms = Batch(None, nothing.reshape(0, recipe_length), nothing, nothing)
        self.sizes = nothing
        self.ends: list[int] = []  # how many terms have at most each size
        self.nbytes = 0
        self.weight = 0.0  # the elements in one term's values, on average
        self._height = height
        self._by_depth, self._exact = by_depth, exact
        self._seen: set[Hashable] = set()
        self._pending: list[Batch] = []

    def __len__(self) -> int:
        return len(self.sizes)

    @property
    def top(self) -> int:
        """The largest size whose terms are all here."""
        return len(self.ends) - 1

    def below(self, sizes: Ints) -> Ints:
        """How many terms are smaller than each size."""
        return np.searchsorted(self.sizes, sizes)

    def admit(self, batch: Batch) -> None:
        """Keep the terms whose values are new, to be stored by `close_level`."""
        keys = self._keys(batch)
        seen, add = self._seen, self._seen.add
        fresh = [block for block, key in enumerate(keys) if not (key in seen or add(key))]
        if len(fresh) < len(keys):
            batch = batch.take(np.array(fresh, np.int64), self._height)
        if fresh:
            self._pending.append(batch)
            self.nbytes += (2 + self._exact) * nbytes(batch.column) + _BYTES_PER_TERM * len(fresh)

    def close_level(self, first_split: int) -> None:
        """End the next size. Its new splits are numbered from `first_split`."""
        pending, self._pending = self._pending, []
        if pending:
            start = len(self)
            self.terms = joined([self.terms, *pending] if start else pending)
            added = len(self.terms.depths) - start
            self.sizes = np.concatenate([self.sizes, np.full(added, len(self.ends))])
            self.weight = weight(self.terms.column) / len(self)
            if isinstance(self.terms.column, Lists):
                self._number_splits(first_split)
        self.ends.append(len(self))

    def _number_splits(self, first: int) -> None:
        roots = np.flatnonzero(self.terms.splits == NO_SPLIT)
        if len(roots):
            self.terms.splits[roots] = first + np.arange(len(roots))
            self._seen.update(self._keys(self.terms.take(roots, self._height)))

    def _keys(self, batch: Batch) -> list[Hashable]:
        fields = _fields(batch.column, np.arange(len(batch.depths) + 1) * self._height, True)
        if isinstance(batch.column, Lists):
            fields.append(batch.splits.tolist())
        if self._by_depth:
            fields.append(batch.depths.tolist())
        keys = zip(*fields, strict=True)
        return list(keys if self._exact else map(hash, keys))


def weight(column: Column) -> int:
    """The work of one pass over a column."""
    match column:
        case Boards():
            return column.words.size
        case Maps():
            return sum(map(weight, column.planes.values()))
        case Lists():
            return len(column) + weight(column.items)
        case Records():
            return sum(map(weight, column.fields))
    return len(column)


def distinct_rows(column: Column) -> list[Hashable]:
    """A key for each row, the same exactly when the values are."""
    return list(zip(*_fields(column, np.arange(len(column) + 1), True), strict=True))


def collection_key(column: Column) -> Hashable:
    return tuple(part for (part,) in _fields(column, np.array([0, len(column)]), True))


def _fields(column: Column, edges: Ints, even: bool) -> list[list[Any]]:
    """Parts of a key for each run of rows between two edges."""
    match column:
        case Boards():
            cells = _cut(column.words.T, edges, even)
            if column.uniform:
                return [cells, [column.area.tobytes()] * len(cells)]
            return [cells, _cut(column.area.T, edges, even)]
        case Maps():
            names = sorted(column.planes)
            planes = (part for name in names for part in _fields(column.planes[name], edges, even))
            return [[tuple(names)] * (len(edges) - 1), *planes]
        case Lists():
            items = _fields(column.items, column.offsets[edges], False)
            return [_cut(column.lengths, edges, even), *items]
        case Records():
            return [part for field in column.fields for part in _fields(field, edges, even)]
    return [_cut(column, edges, even)]


def _cut(rows: NDArray[Any], edges: Ints, even: bool) -> list[bytes]:
    if even:
        blocks = np.ascontiguousarray(rows).reshape(len(edges) - 1, -1)
        return list(blocks.view(f"V{blocks[0].nbytes}").ravel().tolist())
    data = rows.tobytes()
    places = edges * (len(data) // max(len(rows), 1))
    return [data[start:stop] for start, stop in pairwise(places.tolist())]
