"""Batches of bitboards: many sets of cells, changed together by a few array operations.

Cell (r, c) is bit `r * frame.cols + c`, so the order of bits is reading order. A board takes as
many 64-bit words as its frame needs, and the word axis comes first to keep each pass contiguous.
Grids of different sizes share one frame, each in its top left corner.
"""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

Words = NDArray[np.uint64]
Bools = NDArray[np.bool_]
Ints = NDArray[np.int64]
Index = NDArray[np.integer] | slice
Cell = tuple[int, int]


class Direction(StrEnum):
    north = "north"
    east = "east"
    south = "south"
    west = "west"

    @property
    def step(self) -> Cell:
        return {"north": (-1, 0), "east": (0, 1), "south": (1, 0), "west": (0, -1)}[self]


class Frame(NamedTuple):
    """The rectangle that holds every grid of a data set."""

    rows: int
    cols: int


@dataclass(slots=True, eq=False)
class Boards:
    """A batch of masks. No bit is set outside `area`, and arrays are never changed in place."""

    words: Words  # (words, boards)
    area: Words  # the cells of each board's grid; (words, 1) when all grids have one size
    frame: Frame

    @classmethod
    def from_cells(cls, cells: Bools, area: Bools) -> "Boards":
        """Pack (boards, rows, cols) arrays. `area` may hold one grid for all."""
        return cls(pack(cells), pack(area), Frame(*cells.shape[1:]))

    def to_arrays(self) -> list[Bools]:
        """Each board as a 2-D array of its own grid's size."""
        sizes = zip(self.flags(), self.heights(), self.widths(), strict=True)
        return [cells[:height, :width] for cells, height, width in sizes]

    def flags(self) -> Bools:
        """By (board, row, column) of the frame."""
        rows, cols = self.frame
        return _unpack(self.words)[:, : rows * cols].reshape(-1, rows, cols)

    def framed(self, frame: Frame) -> "Boards":
        """The same boards in a frame that is no smaller."""
        margins = (0, 0), (0, frame.rows - self.frame.rows), (0, frame.cols - self.frame.cols)
        cells, area = (np.pad(b.flags(), margins) for b in (self, self.holding(self.area)))
        return Boards.from_cells(cells, area)

    def __len__(self) -> int:
        return int(self.words.shape[1])

    @property
    def uniform(self) -> bool:
        return bool(self.area.shape[1] == 1)

    def holding(self, words: Words) -> "Boards":
        """Other cells on the same grids."""
        return Boards(words, self.area, self.frame)

    def rearranged(self, arrange: Callable[[Words], Words]) -> "Boards":
        """Pick, repeat or reorder boards by a function of a (words, boards) array."""
        area = self.area if self.uniform else arrange(self.area)
        return Boards(arrange(self.words), area, self.frame)

    def take(self, index: Index) -> "Boards":
        if isinstance(index, slice):
            return self.rearranged(lambda words: words[:, index])
        return self.rearranged(lambda words: words.take(index, axis=1))

    @staticmethod
    def concatenate(parts: Sequence["Boards"]) -> "Boards":
        area = parts[0].area
        if not all(p.uniform and (p.area is area or np.array_equal(p.area, area)) for p in parts):
            area = np.concatenate([np.broadcast_to(p.area, p.words.shape) for p in parts], axis=1)
        return Boards(np.concatenate([p.words for p in parts], axis=1), area, parts[0].frame)

    def __and__(self, other: "Boards") -> "Boards":
        return self._merged(other, self.words & other.words)

    def __or__(self, other: "Boards") -> "Boards":
        return self._merged(other, self.words | other.words)

    def __xor__(self, other: "Boards") -> "Boards":
        return self._merged(other, self.words ^ other.words)

    def __sub__(self, other: "Boards") -> "Boards":
        return self._merged(other, self.words & ~other.words)

    def __invert__(self) -> "Boards":
        return self.holding(self.words ^ self.area)

    def _merged(self, other: "Boards", words: Words) -> "Boards":
        return Boards(
            words, self.area if self.area is other.area else self.area | other.area, self.frame
        )

    def cleared(self) -> "Boards":
        return self.holding(np.zeros_like(self.words))

    def filled(self) -> "Boards":
        return self.holding(np.broadcast_to(self.area, self.words.shape))

    def only_if(self, keep: Bools) -> "Boards":
        """Each board where `keep` is true, and an empty one elsewhere."""
        return self.holding(self.words * keep)

    def any(self) -> Bools:
        return _any(self.words)

    def equal(self, other: "Boards") -> Bools:
        words = self.words == other.words
        same: Bools = words[0] if len(words) == 1 else np.logical_and.reduce(words)
        return same

    def count(self) -> Ints:
        bits = np.bitwise_count(self.words)
        counts: Ints = bits[0].astype(np.int64) if len(bits) == 1 else bits.sum(0, dtype=np.int64)
        return counts

    def heights(self) -> Ints:
        return self.filled().within(range(self.frame.rows), range(1)).count()

    def widths(self) -> Ints:
        return self.filled().within(range(1), range(self.frame.cols)).count()

    def within(self, rows: range, cols: range) -> "Boards":
        """The cells that lie in a rectangle."""
        return self.holding(self.words & _rectangle(self.frame, rows, cols))

    def at(self, row: int, col: int) -> Bools:
        """Whether each board holds the cell; false off the grid."""
        if not (0 <= row < self.frame.rows and 0 <= col < self.frame.cols):
            return np.zeros(len(self), np.bool_)
        word, bit = divmod(row * self.frame.cols + col, 64)
        held: Bools = self.words[word] & np.uint64(1 << bit) != 0
        return held

    def shift(self, down: int, right: int) -> "Boards":
        """Move every cell; those that leave the grid are lost."""
        return self.holding(_moved(self.words, self.frame, down, right) & self.area)

    def flood(self, down: int, right: int) -> "Boards":
        """Every cell, and all that lie beyond it by repeats of the step."""
        words = self.words
        for power in range((max(self.frame) - 1).bit_length()):
            words = words | _moved(words, self.frame, down << power, right << power)
        return self.holding(words & self.area)

    def grow(self, connectivity: int) -> "Boards":
        """Every cell with its 4 or 8 neighbours."""
        return self.holding(_grown(self.words, self.frame, connectivity, self.area))

    def reach(self, room: "Boards", connectivity: int) -> "Boards":
        """The components of `room` that hold one of these cells."""
        return self._merged(
            room, _spread(self.words & room.words, room.words, room.frame, connectivity)
        )

    def flip_rows(self) -> "Boards":
        """Each grid upside down."""
        return self._flipped(self.heights(), (1, 0))

    def flip_cols(self) -> "Boards":
        """Each grid with left and right exchanged."""
        return self._flipped(self.widths(), (0, 1))

    def _flipped(self, extents: Ints, axis: Cell) -> "Boards":
        flipped = np.zeros_like(self.words)
        for extent in np.flatnonzero(np.bincount(extents)).tolist():
            chosen = self.only_if(extents == extent)
            for position, line in zip(range(extent), chosen._lines(axis), strict=False):
                distance = extent - 1 - 2 * position
                flipped |= _moved(line.words, self.frame, axis[0] * distance, axis[1] * distance)
        return self.holding(flipped)

    def _lines(self, axis: Cell) -> Iterator["Boards"]:
        rows, cols = map(range, self.frame)
        if axis[0]:
            return (self.within(range(r, r + 1), cols) for r in rows)
        return (self.within(rows, range(c, c + 1)) for c in cols)

    def first(self) -> "Boards":
        """The first cell in reading order, alone; empty for an empty board."""
        return self.holding(_lowest(self.words))

    def positions(self) -> tuple[Ints, Ints, Ints]:
        """The board, row and column of every cell, board by board in reading order."""
        owners, bits = _set_bits(self.words)
        return owners, *np.divmod(bits, self.frame.cols)

    def cells(self) -> Ints:
        """The bit of every cell, board by board in reading order."""
        return _set_bits(self.words)[1]

    def singles(self) -> tuple[Ints, "Boards"]:
        """How many cells each board has, and every cell as a board of its own."""
        owners, bits = _set_bits(self.words)
        return self.count(), self._for(owners, _one_hot(bits, len(self.words)))

    def components(self, connectivity: int) -> tuple[Ints, "Boards"]:
        """How many components each board has, and all of them, ordered by their first cells."""
        # Every cell with no neighbour before it starts a flood, all at once. A component
        # is reported by the flood that started from its first cell.
        earlier = [(0, 1), (1, 0)] + [(1, 1), (1, -1)] * (connectivity == 8)
        starts = self.words
        for down, right in earlier:
            starts = starts & ~_moved(self.words, self.frame, down, right)
        owners, bits = _set_bits(starts)
        seeds = _one_hot(bits, len(self.words))
        before = np.where(np.arange(len(seeds))[:, None] <= bits >> 6, seeds - np.uint64(1), 0)
        parts = _spread(seeds, self.words.take(owners, axis=1), self.frame, connectivity, before)
        kept = np.flatnonzero(~_any(parts & before))
        owners = owners[kept]
        return np.bincount(owners, minlength=len(self)), self._for(owners, parts.take(kept, axis=1))

    def _for(self, owners: Ints, words: Words) -> "Boards":
        area = self.area if self.uniform else self.area.take(owners, axis=1)
        return Boards(words, area, self.frame)


def pack_rows(bits: Bools) -> Words:
    """Each row of a 2-D array as 64-bit words, lowest bit first and padded with zeros."""
    count, width = bits.shape
    if width % 8:
        bits = np.concatenate([bits, np.zeros((count, -width % 8), np.bool_)], axis=1)
    used = bits.shape[1] // 8
    octets = np.zeros((count, -(-width // 64) * 8), np.uint8)
    octets[:, :used] = np.packbits(bits.reshape(-1), bitorder="little").reshape(count, used)
    return octets.view("<u8")


def pack(cells: Bools) -> Words:
    count, rows, cols = cells.shape
    return np.ascontiguousarray(pack_rows(cells.reshape(count, rows * cols)).T)


def _unpack(words: Words) -> Bools:
    octets = np.ascontiguousarray(words.T, "<u8").view(np.uint8).reshape(-1)
    return np.unpackbits(octets, bitorder="little").view(np.bool_).reshape(-1, 64 * len(words))


def _any(words: Words) -> Bools:
    found: Bools = (words[0] if len(words) == 1 else np.bitwise_or.reduce(words)) != 0
    return found


def _lowest(words: Words) -> Words:
    lowest: Words = words & -words
    lowest[1:] *= ~np.logical_or.accumulate(words[:-1] != 0)
    return lowest


def _set_bits(words: Words) -> tuple[Ints, Ints]:
    places = np.flatnonzero(_unpack(words))
    owners = places // (64 * len(words))
    return owners, places - owners * (64 * len(words))


def _one_hot(bits: Ints, words: int) -> Words:
    # A shift by 64 or more gives zero, as does a negative one, which wraps.
    return np.uint64(1) << (bits - 64 * np.arange(words)[:, None]).view(np.uint64)


@cache
def _rectangle(frame: Frame, rows: range, cols: range) -> Words:
    return pack(np.outer(np.isin(range(frame.rows), rows), np.isin(range(frame.cols), cols))[None])


def _slid(words: Words, bits: int) -> Words:
    """Shift each board as one long number, towards later cells if `bits` is positive."""
    if len(words) == 1:
        return words << np.uint64(bits) if bits >= 0 else words >> np.uint64(-bits)
    whole, part = divmod(abs(bits), 64)
    kept, near, far = max(len(words) - whole, 0), np.uint64(part), np.uint64(64 - part)
    slid = np.empty_like(words)
    if bits >= 0:
        slid[:whole] = 0
        np.left_shift(words[:kept], near, out=slid[whole:])
        slid[whole + 1 :] |= words[:kept][:-1] >> far
    else:
        slid[kept:] = 0
        np.right_shift(words[whole:], near, out=slid[:kept])
        slid[:kept][:-1] |= words[whole + 1 :] << far
    return slid


def _moved(words: Words, frame: Frame, down: int, right: int) -> Words:
    """A shift that never wraps round a side. It may leave bits below the last row."""
    if abs(down) >= frame.rows or abs(right) >= frame.cols:
        return np.zeros_like(words)
    if right:
        words = words & _rectangle(frame, range(frame.rows), range(-right, frame.cols - right))
    return _slid(words, down * frame.cols + right)


def _grown(words: Words, frame: Frame, connectivity: int, room: Words) -> Words:
    grown = _moved(words, frame, 0, 1)
    grown |= _moved(words, frame, 0, -1)
    grown |= words
    source = words if connectivity == 4 else grown
    above, below = _moved(source, frame, -1, 0), _moved(source, frame, 1, 0)
    grown |= above
    grown |= below
    grown &= room
    return grown


def _spread(
    seeds: Words, room: Words, frame: Frame, connectivity: int, fence: Words | None = None
) -> Words:
    """Grow each seed until it fills its part of the room, or touches its fence."""
    result, active, words = np.empty_like(seeds), np.arange(seeds.shape[1]), seeds
    while len(active):
        words = _grown(words, frame, connectivity, room)
        grown = _grown(words, frame, connectivity, room)
        growing = _any(grown ^ words)
        if fence is not None:
            growing &= ~_any(grown & fence)
        words, still = grown, np.flatnonzero(growing)
        if 2 * len(still) <= len(active):
            result[:, active] = words
            active, words, room = active[still], words.take(still, 1), room.take(still, 1)
            fence = None if fence is None else fence.take(still, 1)
    return result
