"""Masks. A cell is the number of its bit; a `grid` is any batch of boards of the right sizes."""

from collections.abc import Callable
from functools import cache, lru_cache, reduce
from operator import or_

import numpy as np

from ...core import columns
from ...core.boards import Boards, Bools, Direction, Ints, Words
from ...core.columns import Column, Lists
from . import lists
from .lanes import SMALL, is_small
from .planes import Bits, Planes

STEPS = [direction.step for direction in Direction]
ONE = np.uint64(1)


def single(grid: Boards, cells: Ints) -> Boards:
    return grid.holding(_bits(cells, len(grid.words)))


def _bits(cells: Ints, words: int) -> Words:
    # A shift by 64 or more gives zero, as does a negative one, which wraps.
    return ONE << (cells - _first_cells(words)).view(np.uint64)


@cache
def _first_cells(words: int) -> Ints:
    return np.arange(0, 64 * words, 64)[:, None]


def has(mask: Boards, cells: Ints) -> Bools:
    held: Bools
    count, rows = mask.words.shape
    if rows == 1:
        held = _flags(mask.words.astype("<u8", copy=False).tobytes()).take(cells, mode="clip")
    elif count == 1:
        held = mask.words[0] >> cells.view(np.uint64) & ONE != 0
    else:
        held = np.logical_or.reduce(mask.words & _bits(cells, count))
    return held


@lru_cache(maxsize=64)
def _flags(octets: bytes) -> Bools:
    return np.unpackbits(np.frombuffer(octets, np.uint8), bitorder="little").view(np.bool_)


def mark(mask: Boards, cells: Ints, value: Bools) -> Boards:
    bits = _bits(cells, len(mask.words))
    return mask.holding((mask.words | bits) ^ np.multiply(bits, ~value))


def first(mask: Boards) -> Ints:
    lowest = mask.first().words
    places = np.bitwise_count(lowest - ONE) + _first_cells(len(lowest))
    cells: Ints = (places * (lowest != 0)).sum(axis=0)
    return cells


def members(mask: Boards) -> Lists:
    return Lists(mask.count(), mask.cells())


def from_flags(grid: Boards, flags: Lists) -> Boards:
    size = grid.frame.rows * grid.frame.cols
    return _packed(grid, lists.resized(flags, size).items)


def of_bits(grid: Boards, bits: Bits) -> Boards:
    return grid.holding(bits.astype(np.uint64, copy=False))


def where(grid: Boards, table: Lists, value: Column) -> Boards:
    if isinstance(table, Planes):
        return of_bits(grid, table.where(value.item() if len(value) == 1 else value))
    table = lists.resized(table, grid.frame.rows * grid.frame.cols)
    value = value.astype(SMALL) if is_small(table.items) else value
    stretches = isinstance(value, np.ndarray) and len(value) == 1
    return _packed(grid, columns.equal(table.items, value if stretches else table.spread(value)))


def _packed(grid: Boards, flags: Bools) -> Boards:
    """All rows are packed as one and then cut apart, which is quicker than to pad each."""
    size = grid.frame.rows * grid.frame.cols
    octets = np.packbits(flags, bitorder="little").tobytes()
    stream = np.frombuffer(octets + bytes(16 - len(octets) % 8), "<u8")
    index, down, up = _cuts(len(flags) // size, size)
    words = stream.take(index) >> down | stream[1:].take(index) << up
    words[-1] &= np.uint64((1 << (size - 1) % 64 + 1) - 1)
    return grid.holding(words)


@lru_cache(maxsize=8)
def _cuts(rows: int, size: int) -> tuple[Ints, Words, Words]:
    """For each word of each row: the word of the stream in which it starts, and two shifts."""
    bits = np.arange(rows) * size + _first_cells(-(-size // 64))
    down = (bits & 63).view(np.uint64)
    return bits >> 6, down, 64 - down


def _by_direction(directions: Ints, change: Callable[[int, int], Boards]) -> Boards:
    if len(directions) == 1:
        return change(*STEPS[directions[0] % 4])
    return reduce(or_, (change(*step).only_if(directions == d) for d, step in enumerate(STEPS)))


def _rolled(mask: Boards, down: int, right: int) -> Boards:
    rows, cols = mask.frame
    return mask.shift(down, right) | mask.shift(down * (1 - rows), right * (1 - cols))


def shift(mask: Boards, directions: Ints, wraps: bool) -> Boards:
    return _by_direction(directions, (lambda *step: _rolled(mask, *step)) if wraps else mask.shift)


def flood(mask: Boards, directions: Ints, wraps: bool) -> Boards:
    flooded = _by_direction(directions, mask.flood)
    return flooded | _by_direction(directions ^ 2, mask.flood) if wraps else flooded


def mirror(mask: Boards, directions: Ints) -> Boards:
    return _by_direction(directions, lambda down, _: mask.flip_rows() if down else mask.flip_cols())


def dilate(mask: Boards, connectivity: int, wraps: bool) -> Boards:
    if not wraps:
        return mask.grow(connectivity)
    wide = mask | _rolled(mask, 0, 1) | _rolled(mask, 0, -1)
    middle = mask if connectivity == 4 else wide
    return wide | _rolled(middle, 1, 0) | _rolled(middle, -1, 0)


def spread(seeds: Boards, room: Boards, connectivity: int, wraps: bool) -> Boards:
    reached = seeds.reach(room, connectivity)
    while (
        wraps and ((further := dilate(reached, connectivity, wraps) & room) - reached).any().any()
    ):
        reached = further.reach(room, connectivity)
    return reached


def components(mask: Boards, connectivity: int, wraps: bool) -> Lists:
    parts = Lists(*mask.components(connectivity))
    if not wraps:
        return parts
    joined = spread(parts.items, parts.spread(mask), connectivity, wraps)
    return parts.holding(joined).filter(joined.first().equal(parts.items.first()))
