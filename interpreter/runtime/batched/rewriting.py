"""Rewrite rules on a batch of boards, held as bit planes.

A set of matches is the set of their first cells. To move it by a pattern's offset gives the cells
that lie under that part of the pattern.
"""

from collections.abc import Callable, Iterable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import permutations, product
from operator import and_, eq, or_, xor

import numpy as np

from ...core.boards import Boards, Bools, Cell, Ints
from ...core.columns import Column, Lists
from ...core.rewriting import Rule, Rules, turned
from .lists import resized
from .planes import Bits, Layout, Planes, Slide, differing, layout, nothing, overlaid
from .tracing import Traced, opaque

_WAYS = range(4)
_LONG = 4  # cells; a longer pattern seldom fits, so it pays to ask whether any lane is left

Change = Callable[[Bits, Bits], Bits]


class _Facing:
    """Moves sets of cells by the offsets of a pattern, in lanes that all face one way."""

    def __init__(self, layout: Layout, wraps: bool, way: int) -> None:
        self.room = cache(lambda offset: _room(layout, wraps, turned(offset, way)))
        self.parts = cache(lambda offset: _parts(layout, wraps, turned(offset, way)))

    def moved(self, bits: Bits, offset: Cell, forwards: bool = False) -> Bits:
        """If `forwards`, only the cells that then come later in reading order."""
        result: Bits = None
        for by, slide, part in self.parts(offset):
            if by > 0 or not forwards:
                piece = slide(bits if part is None else bits & part)
                result = piece if result is None else result | piece
        return nothing(bits) if result is None else result


_facing = cache(_Facing)


class _Scattered:
    """The same, where each lane faces its own way."""

    def __init__(self, layout: Layout, wraps: bool, ways: Ints) -> None:
        self._layout, self._wraps, self._ways = layout, wraps, ways
        self._shifts: dict[Cell, list[list[Bits]]] = {}

    @cached_property
    def _facings(self) -> list[tuple[_Facing, Bits]]:
        layout = self._layout
        return [
            (_facing(layout, self._wraps, w), layout.lanes(_equal(self._ways, w))) for w in _WAYS
        ]

    def room(self, offset: Cell) -> Bits:
        return _by_lane(_rooms(self._layout, self._wraps, offset), self._ways)

    def moved(self, bits: Bits, offset: Cell, forwards: bool = False) -> Bits:
        if self._layout.words > 1 or forwards:
            return reduce(or_, (f.moved(bits & own, offset, forwards) for f, own in self._facings))
        if back := self._shifts.get((-offset[0], -offset[1])):
            pieces = [reduce(and_, part, bits << down >> up) for up, down, *part in back]
            return reduce(or_, pieces)
        if offset not in self._shifts:
            parts = _shifts(self._layout, self._wraps, offset)
            self._shifts[offset] = [[_by_lane(each, self._ways) for each in part] for part in parts]
        shifts = self._shifts[offset]
        return reduce(or_, [reduce(and_, part, bits) << up >> down for up, down, *part in shifts])


def _facing_of(layout: Layout, wraps: bool, ways: Ints) -> _Facing | _Scattered:
    if isinstance(ways, Traced) or len(ways) != 1:
        return _Scattered(layout, wraps, ways)
    return _facing(layout, wraps, ways.item() % 4)


_equal = opaque(eq)


@opaque
def _by_lane(table: Bits, ways: Ints) -> Bits:
    return table.take(ways, axis=-1, mode="clip")


def _room(layout: Layout, wraps: bool, offset: Cell) -> Bits:
    """The cells from which the offset stays on the grid."""
    if wraps:
        return layout.everything
    rows, cols = (
        range(max(-by, 0), min(size - by, size))
        for by, size in zip(offset, layout.frame, strict=True)
    )
    return layout.fixed(row * layout.frame.cols + col for row in rows for col in cols)


def _parts(layout: Layout, wraps: bool, offset: Cell) -> list[tuple[int, Slide, Bits]]:
    """How far each part of a torus slides. A grid slides whole: what leaves it is never read."""
    (down, right), (rows, cols) = offset, layout.frame
    if not wraps:
        return [(by := down * cols + right, layout.slide(by), None)]
    ways = product((down % rows, down % rows - rows), (right % cols, right % cols - cols))
    return [
        (by := down * cols + right, layout.slide(by), _room(layout, False, (down, right)))
        for down, right in ways
        if abs(down) < rows and abs(right) < cols
    ]


@cache
def _rooms(layout: Layout, wraps: bool, offset: Cell) -> Bits:
    """By word and direction."""
    return np.column_stack([_room(layout, wraps, turned(offset, way)) for way in _WAYS])


@cache
def _shifts(layout: Layout, wraps: bool, offset: Cell) -> list[list[Bits]]:
    """For each part of a lone word: how far it is shifted up, then down, and on a torus its cells.

    The last axis is for the directions.
    """
    ways = [_parts(layout, wraps, turned(offset, way)) for way in _WAYS]
    table = np.zeros((max(map(len, ways)), 2 + wraps, 1, len(ways)), layout.word)
    for way, parts in enumerate(ways):
        for number, (by, _, cells) in enumerate(parts):
            table[number, :2, 0, way] = np.clip([by, -by], 0, layout.width)
            table[number, 2:, 0, way] = cells if wraps else 0
    return [[*part] for part in table]


class Rewriting:
    """`directions` and each of the `values` have a row for each lane, or one for all."""

    def __init__(
        self,
        grid: Boards,
        wraps: bool,
        rules: Sequence[Rules],
        board: Lists,
        directions: Ints,
        *values: Column,
    ) -> None:
        self._layout, self._wraps, self._rules = layout(grid.frame), wraps, rules[0]
        self._palette: Column = None
        self._values = [value.item() if len(value) == 1 else value for value in values]
        if not isinstance(board, Planes) or not all(map(_is_natural, self._values)):
            board, values = self._numbered(resized(board, self._layout.size), values)
            self._values = [value.item() if len(value) == 1 else value for value in values]
        self._board, self._ways = board, directions
        self._facing = _facing_of(self._layout, wraps, directions)

    def _numbered(self, table: Lists, values: Sequence[Column]) -> tuple[Planes, tuple[Ints, ...]]:
        """Planes hold whole numbers from 0, so any other entries go by their rank."""
        columns = [table.items, *values]
        if not all(map(_is_natural, columns)):
            every = np.concatenate([each.astype(table.items.dtype) for each in columns])
            self._palette, ranks = np.unique(every, return_inverse=True)
            columns = np.split(ranks, np.cumsum([len(each) for each in columns]))[:-1]
        return Planes.of(Lists(table.lengths, columns[0]), self._layout), tuple(columns[1:])

    def matches(self) -> Bools:
        found = [fits for _, fits in self._fits] or [nothing(self._board.digits[0])]
        return _any(reduce(or_, found))

    def rewritten(self, live: Bools) -> Lists:
        """Only the live lanes change."""
        digits = list(self._board.digits)
        chosen = self._all_apart if self._rules.every else self._first
        for rule, covers in chosen(self._layout.lanes(live)):
            for cell, operand in rule.writes.items():
                self._write(digits, covers[cell], rule, cell, operand)
        new = self._board.with_digits(digits)
        return new if self._palette is None else new.holding(self._palette[new.items])

    @cached_property
    def _fits(self) -> list[tuple[Rule, Bits]]:
        found = [(rule, self._fitting(rule)) for rule in self._rules.rules]
        return [(r, fits) for r, fits in found if r.rows * r.cols <= _LONG or _maybe(fits)]

    def _fitting(self, rule: Rule) -> Bits:
        facing, cols = self._facing, rule.cols
        fits = facing.room((rule.rows - 1, cols - 1))
        for offset in rule.beyond if rule.edges else ():
            fits = fits & ~facing.room(offset)
        for cell, operands in rule.tests.items():
            if cell >= _LONG and not _maybe(fits):
                break
            holds = reduce(or_, [self._equal(rule, cell, operand) for operand in operands])
            fits = fits & (
                facing.moved(holds, (-(cell // cols), -(cell % cols))) if cell else holds
            )
        return fits if rule.tests else fits | nothing(self._board.digits[0])

    def _equal(self, rule: Rule, cell: int, operand: int) -> Bits:
        if operand >= 0:
            return self._board.where(self._values[operand])
        return ~differing(self._board.digits, self._carried(rule, cell, ~operand))

    def _carried(self, rule: Rule, target: int, source: int) -> list[Bits]:
        """The digits, moved from under one cell of the pattern to under another."""
        offset = _gap(rule.cols, target, source)
        return [self._facing.moved(digit, offset) for digit in self._board.digits]

    def _covers(self, rule: Rule, starts: Bits, cells: Iterable[int]) -> dict[int, Bits]:
        moved = self._facing.moved
        return {cell: moved(starts, divmod(cell, rule.cols)) if cell else starts for cell in cells}

    def _first(self, live: Bits) -> Iterator[tuple[Rule, dict[int, Bits]]]:
        starts = None
        for rule, fits in self._fits:
            live = live if starts is None else live & self._layout.lanes(~_any(starts))
            starts = self._layout.first(fits & live)
            yield rule, self._covers(rule, starts, rule.writes)

    def _all_apart(self, live: Bits) -> Iterator[tuple[Rule, dict[int, Bits]]]:
        free = live
        for rule, fits in self._fits:
            last = rule is self._fits[-1][0]
            cells, starts = range(rule.rows * rule.cols), fits & free
            for cell in cells[1:] if free is not live else ():
                starts &= self._facing.moved(free, _gap(rule.cols, 0, cell))
            if gaps := _gaps(rule.cols, tuple([self._known(rule, cell) for cell in cells])):
                starts = _apart(starts, gaps, self._layout, self._wraps, self._ways)
            covers = self._covers(rule, starts, rule.writes if last else cells)
            yield rule, covers
            if not last:
                free = free & ~reduce(or_, covers.values())

    def _known(self, rule: Rule, cell: int) -> tuple[int, ...]:
        """What the cell of a match may hold, if that is the same in every lane."""
        known: tuple[int, ...] = ()
        for operand in rule.tests.get(cell, ()):
            if operand < 0 or type(value := self._values[operand]) is not int:
                return ()
            known += (value,)
        return known

    def _write(self, digits: list[Bits], cover: Bits, rule: Rule, cell: int, operand: int) -> None:
        value = self._values[operand] if operand >= 0 else None
        if type(value) is int:
            while value >> len(digits):
                digits.append(nothing(cover))
            # On a torus a pattern may meet itself, and so write one cell twice.
            meets = self._wraps and max(rule.rows, rule.cols) > min(self._layout.frame)
            for digit, change in _changes(
                len(digits), () if meets else self._known(rule, cell), value
            ):
                digits[digit] = change(digits[digit], cover)
            return
        new = self._carried(rule, cell, ~operand) if value is None else self._board.spelt(value)
        digits[:] = overlaid(digits, new, cover)


@opaque
def _apart(starts: Bits, gaps: Iterable[Cell], layout: Layout, wraps: bool, ways: Ints) -> Bits:
    """Without each match that overlaps one before it that stays."""
    facing = _facing_of(layout, wraps, ways)

    def behind(bits: Bits) -> Bits:
        return reduce(or_, [facing.moved(bits, gap, forwards=True) for gap in gaps])

    while np.count_nonzero(starts) and np.count_nonzero(doubtful := starts & behind(starts)):
        starts = starts & ~behind(starts ^ doubtful)
    return starts


def _gap(cols: int, target: int, source: int) -> Cell:
    return target // cols - source // cols, target % cols - source % cols


@lru_cache(maxsize=4096)
def _changes(count: int, olds: tuple[int, ...], new: int) -> list[tuple[int, Change]]:
    """What each digit needs, for a cell that holds one of the `olds`, or anything, to be `new`."""
    changes: list[tuple[int, Change]] = []
    for digit in range(count):
        differs = {(old ^ new) >> digit & 1 for old in olds}
        if differs == {1}:
            changes.append((digit, xor))
        elif differs != {0}:
            changes.append((digit, or_ if new >> digit & 1 else lambda bits, cover: bits & ~cover))
    return changes


@lru_cache(maxsize=4096)
def _gaps(cols: int, known: tuple[tuple[int, ...], ...]) -> frozenset[Cell]:
    """How far apart two matches of one rule may start and overlap, given what its cells hold."""
    gaps: dict[Cell, bool] = {}
    for (i, one), (j, other) in permutations(enumerate(known), 2):
        gap = _gap(cols, i, j)
        gaps[gap] = gaps.get(gap, True) and not (one and other and set(one).isdisjoint(other))
    return frozenset(gap for gap, possible in gaps.items() if possible)


def _maybe(bits: Bits) -> bool:
    return isinstance(bits, Traced) or bool(np.count_nonzero(bits))


@opaque
def _any(bits: Bits) -> Bools:
    found: Bools = (bits[0] if len(bits) == 1 else np.bitwise_or.reduce(bits)) != 0
    return found


def _is_natural(values: Column) -> bool:
    if isinstance(values, np.ndarray):
        return values.dtype.kind in "iu" and bool(values.min(initial=0) >= 0)
    return type(values) is int and values >= 0
