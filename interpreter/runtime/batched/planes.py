"""Tables over a grid as bit planes, on which one operation works on many cells at once."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from functools import cache, cached_property, partial
from itertools import zip_longest
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Bools, Frame, Ints
from ...core.columns import Column, Lists
from .tracing import opaque

# A set of cells in each lane, by word and lane as in `Boards`. A small grid has a small word.
Bits = Column
Slide = Callable[[Bits], Bits]


class Layout:
    """Cell `i` of a frame is bit `i`."""

    def __init__(self, frame: Frame) -> None:
        self.frame, self.size = frame, frame.rows * frame.cols
        self.word = np.min_scalar_type((1 << min(self.size, 64)) - 1)
        self.width = 8 * self.word.itemsize
        self.words = -(-self.size // self.width)
        self.everything = self.fixed(range(self.size))

    def fixed(self, cells: Iterable[int]) -> Bits:
        """The same cells in every lane. A lone word has no axes, which numpy stretches fastest."""
        flags = np.zeros((1, self.words * self.width), np.bool_)
        flags[0, list(cells)] = True
        bits = self.packed(flags)
        return bits.reshape(()) if self.words == 1 else bits

    @opaque
    def lanes(self, chosen: Bools) -> Bits:
        """Every bit in the chosen lanes, and none in the others."""
        bits: Bits = -chosen.astype(self.word)[None]
        return bits

    def packed(self, padded: Column) -> Bits:
        """Where rows of whole words are not zero."""
        octets = np.packbits(padded.reshape(-1), bitorder="little")
        return np.ascontiguousarray(octets.view(self._stored).reshape(-1, self.words).T, self.word)

    def unpacked(self, bits: Bits) -> NDArray[np.uint8]:
        octets = np.ascontiguousarray(bits.T, self._stored).reshape(-1).view(np.uint8)
        return np.unpackbits(octets, bitorder="little").reshape(-1, self.words * self.width)

    @property
    def _stored(self) -> np.dtype[Any]:
        return self.word.newbyteorder("<")

    def slide(self, by: int) -> Slide:
        """Takes cell `i` to `i + by`."""
        if self.words > 1:
            return partial(self._slid, *divmod(by, self.width))
        count = np.array(min(abs(by), self.width), self.word)
        return (lambda bits: bits << count) if by > 0 else lambda bits: bits >> count

    @opaque
    def _slid(self, whole: int, part: int, bits: Bits) -> Bits:
        moved, spills = np.zeros_like(bits), (whole + 1, np.right_shift, self.width - part)
        for skip, shift, count in [(whole, np.left_shift, part), *[spills] * (part > 0)]:
            if (kept := self.words - abs(skip)) > 0:
                moved[max(skip, 0) :][:kept] |= shift(bits[max(-skip, 0) :][:kept], count)
        return moved

    @opaque
    def first(self, bits: Bits) -> Bits:
        """Each lane's first cell alone."""
        lowest: Bits = bits & -bits
        if self.words > 1:
            waiting = bits[0] == 0
            for word in lowest[1:]:
                word *= waiting
                waiting &= word == 0
        return lowest


layout = cache(Layout)


class Planes(Lists):
    """A table of whole numbers from 0, with a plane for each binary digit.

    It stays so from one `rewrite` to the next. Its items are written out only if they are read.
    """

    def __init__(self, lengths: Ints, digits: list[Bits], layout: Layout, dtype: Any) -> None:
        self.lengths, self.digits, self.layout, self.dtype = lengths, digits, layout, dtype
        self._ending_in: dict[tuple[int, int], Bits] = {(0, 0): layout.everything}

    @classmethod
    def of(cls, table: Lists, layout: Layout) -> Planes:
        items = table.items
        count = max(int(items.max(initial=0)).bit_length(), 1)
        padded = np.zeros(
            (len(table), layout.words * layout.width), np.min_scalar_type((1 << count) - 1)
        )
        padded[:, : layout.size] = items.reshape(-1, layout.size)
        digits = [layout.packed(padded & (1 << digit)) for digit in range(count)]
        planes = cls(table.lengths, digits, layout, items.dtype)
        planes.items = items
        return planes

    @cached_property
    def items(self) -> Column:
        small = np.min_scalar_type((1 << len(self.digits)) - 1)
        padded = self.layout.unpacked(self.digits[-1]).astype(small, copy=False)
        for digit in self.digits[-2::-1]:
            padded += padded
            padded |= self.layout.unpacked(digit)
        return padded[:, : self.layout.size].astype(self.dtype).reshape(-1)

    def with_digits(self, digits: list[Bits]) -> Planes:
        return Planes(self.lengths, digits, self.layout, self.dtype)

    def where(self, value: int | Ints) -> Bits:
        """The cells that hold the value, which may differ from lane to lane."""
        if not isinstance(value, int):
            return self.layout.everything & ~differing(self.digits, self.spelt(value))
        if value >> len(self.digits):
            return nothing(self.digits[0])
        return self._ending(len(self.digits), value)

    def _ending(self, count: int, low: int) -> Bits:
        """The cells whose last so many digits are those. Values share what they can of this."""
        if (count, low) not in self._ending_in:
            top = 1 << count - 1
            rest = self._ending(count - 1, low & ~top)
            self._ending_in[count, low] = (
                rest ^ self._ending(count, low | top)
                if low < top
                else rest & self.digits[count - 1]
                if count > 1
                else self.digits[0]
            )
        return self._ending_in[count, low]

    def spelt(self, values: Ints) -> list[Bits]:
        """The digits of a value for each lane, in every cell. A negative one has 64."""
        count = int(values.astype(np.uint64).max(initial=0)).bit_length()
        return [self.layout.lanes(values >> digit & 1 != 0) for digit in range(count)]

    def select(self, test: Bools, other: Planes) -> Planes:
        return self.with_digits(overlaid(other.digits, self.digits, self.layout.lanes(test)))


def overlaid(old: list[Bits], new: list[Bits], cover: Bits) -> list[Bits]:
    """The digits of `new` under the cover, and of `old` elsewhere."""
    pairs = zip_longest(old, new, fillvalue=0)
    return [no if yes is no else no ^ ((yes ^ no) & cover) for no, yes in pairs]


def nothing(like: Bits) -> Bits:
    return like ^ like


def differing(left: list[Bits], right: list[Bits]) -> Bits:
    """The cells in which two numbers, given by their digits, differ."""
    first, *others = (one ^ other for one, other in zip_longest(left, right, fillvalue=0))
    for each in others:
        first = first | each
    return first
