"""Rewrite rules on a batch of boards, held as bit planes.

A set of matches is the set of their first cells. To move it by a pattern's offset gives the cells
that lie under that part of the pattern.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property, lru_cache, reduce
from itertools import permutations, product, zip_longest
from operator import and_, or_, xor

import numpy as np

from ...core.boards import Boards, Bools, Cell, Ints
from ...core.columns import Column, Lists
from ...core.rewriting import Rule, Rules
from .lists import resized
from .planes import Bits, Layout, Planes, differing, layout

_WAYS = range(4)

Change = Callable[[Bits, Bits], Bits]


def _turned(offset: Cell, way: int) -> Cell:
    down, right = offset
    return ((-right, down), offset, (right, -down), (-down, -right))[way % 4]


class _Facing:
    """Moves sets of cells by the offsets of a pattern, in lanes that all face one way."""

    def __init__(self, layout: Layout, wraps: bool, way: int) -> None:
        self._layout, self._wraps, self._way = layout, wraps, way

    def inside(self, rows: int, cols: int) -> Bits:
        """Where a pattern of that size may start."""
        return _room(self._layout, self._wraps, _turned((rows - 1, cols - 1), self._way))

    def moved(self, bits: Bits, offset: Cell, forwards: bool = False) -> Bits:
        """If `forwards`, only those that come later in reading order. It may be 0."""
        result: Bits | None = None
        for by, part in _parts(self._layout, self._wraps, _turned(offset, self._way)):
            if by > 0 or not forwards:
                piece = self._layout.slid(bits if part is None else bits & part, by)
                result = piece if result is None else result | piece
        return np.zeros_like(bits) if result is None else result


class _Scattered(_Facing):
    """Each lane faces its own way."""

    def __init__(self, layout: Layout, wraps: bool, ways: Ints) -> None:
        self._layout, self._wraps, self._ways = layout, wraps, ways[None]
        self._facings = [_Facing(layout, wraps, way) for way in _WAYS]
        self._shifts: dict[Cell, tuple[Bits, Bits]] = {}

    @cached_property
    def _lanes(self) -> list[Bits]:
        return [self._layout.lanes(self._ways[0] == way) for way in _WAYS]

    def inside(self, rows: int, cols: int) -> Bits:
        rooms = np.array([facing.inside(rows, cols) for facing in self._facings])
        return rooms.reshape(4, -1).T.take(self._ways[0], axis=1, mode="clip")

    def moved(self, bits: Bits, offset: Cell, forwards: bool = False) -> Bits:
        if self._layout.words > 1 or self._wraps or forwards:
            pairs = zip(self._facings, self._lanes, strict=True)
            return reduce(or_, (each.moved(bits & own, offset, forwards) for each, own in pairs))
        if back := self._shifts.get((-offset[0], -offset[1])):
            return bits << back[1] >> back[0]
        if offset not in self._shifts:
            up, down = _shifts(self._layout, offset)
            self._shifts[offset] = (
                up.take(self._ways, mode="clip"),
                down.take(self._ways, mode="clip"),
            )
        up, down = self._shifts[offset]
        return bits << up >> down


@cache
def _room(layout: Layout, wraps: bool, offset: Cell) -> Bits:
    """The cells from which the offset stays on the grid."""
    if wraps:
        return layout.everything
    rows, cols = (
        range(max(-by, 0), min(size - by, size))
        for by, size in zip(offset, layout.frame, strict=True)
    )
    return layout.fixed(row * layout.frame.cols + col for row in rows for col in cols)


@cache
def _parts(layout: Layout, wraps: bool, offset: Cell) -> list[tuple[int, Bits | None]]:
    """How far each part of the grid slides. What leaves a grid may land anywhere, unread."""
    (down, right), (rows, cols) = offset, layout.frame
    if not wraps:
        limit = layout.words * layout.width
        return [(max(-limit, min(down * cols + right, limit)), None)]
    ways = product((down % rows, down % rows - rows), (right % cols, right % cols - cols))
    return [
        (down * cols + right, _room(layout, False, (down, right)))
        for down, right in ways
        if abs(down) < rows and abs(right) < cols
    ]


@cache
def _shifts(layout: Layout, offset: Cell) -> tuple[Bits, Bits]:
    """For each direction, how far a lone word is shifted up, and then down."""
    by = np.array([_parts(layout, False, _turned(offset, way))[0][0] for way in _WAYS])
    return by.clip(0).astype(layout.word), (-by).clip(0).astype(layout.word)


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
        if not isinstance(board, Planes) or any(map(_is_odd, values)):
            board, values = self._numbered(resized(board, self._layout.size), values)
        self._board = board
        self._values = [value.item() if len(value) == 1 else value for value in values]
        self._facing = (
            _Facing(self._layout, wraps, int(directions[0]))
            if len(directions) == 1
            else _Scattered(self._layout, wraps, directions)
        )

    def _numbered(self, table: Lists, values: Sequence[Column]) -> tuple[Planes, tuple[Ints, ...]]:
        """Planes hold whole numbers from 0, so any other entries go by their rank."""
        columns = [table.items, *values]
        if any(map(_is_odd, columns)):
            every = np.concatenate([each.astype(table.items.dtype) for each in columns])
            self._palette, ranks = np.unique(every, return_inverse=True)
            columns = np.split(ranks, np.cumsum([len(each) for each in columns]))[:-1]
        return Planes.of(Lists(table.lengths, columns[0]), self._layout), tuple(columns[1:])

    def matches(self) -> Bools:
        return _any(reduce(or_, self._fits))

    def rewritten(self, live: Bools) -> Lists:
        """Only the live lanes change."""
        digits = list(self._board.digits)
        chosen = self._all_apart if self._rules.every else self._first
        for rule, starts, covers in chosen(self._layout.lanes(live)):
            for cell, operand in rule.writes.items():
                cover = covers[cell] if covers else self._moved(starts, rule, cell)
                self._write(digits, cover, rule, cell, operand)
        new = self._board.with_digits(digits)
        return new if self._palette is None else new.holding(self._palette[new.items])

    def _moved(self, bits: Bits, rule: Rule, target: int, source: int = 0) -> Bits:
        """From under one cell of the pattern to under another."""
        if target == source:
            return bits
        cols = rule.cols
        return self._facing.moved(
            bits, (target // cols - source // cols, target % cols - source % cols)
        )

    @cached_property
    def _fits(self) -> list[Bits]:
        return [
            reduce(and_, self._tests(rule), self._facing.inside(rule.rows, rule.cols))
            for rule in self._rules.rules
        ]

    def _tests(self, rule: Rule) -> Iterator[Bits]:
        for cell, operands in rule.tests.items():
            holds = reduce(or_, [self._equal(rule, cell, operand) for operand in operands])
            yield self._moved(holds, rule, 0, cell)
        if not rule.tests:
            yield ~np.zeros_like(self._board.digits[0])

    def _equal(self, rule: Rule, cell: int, operand: int) -> Bits:
        if operand >= 0:
            return self._board.where(self._values[operand])
        return ~differing(self._board.digits, self._carried(rule, cell, ~operand))

    def _carried(self, rule: Rule, target: int, source: int) -> list[Bits]:
        return [self._moved(digit, rule, target, source) for digit in self._board.digits]

    def _first(self, live: Bits) -> Iterator[tuple[Rule, Bits, list[Bits]]]:
        starts = None
        for rule, fits in zip(self._rules.rules, self._fits, strict=True):
            live = live if starts is None else live & self._layout.lanes(~_any(starts))
            starts = self._layout.first(fits & live)
            yield rule, starts, []

    def _all_apart(self, live: Bits) -> Iterator[tuple[Rule, Bits, list[Bits]]]:
        free = live
        for rule, fits in zip(self._rules.rules, self._fits, strict=True):
            cells, starts = range(rule.rows * rule.cols), fits & free
            for cell in cells[1:] if free is not live else ():
                starts &= self._moved(free, rule, 0, cell)
            if self._may_overlap(rule):
                starts = self._apart(rule, starts)
            covers = [self._moved(starts, rule, cell) for cell in cells]
            yield rule, starts, covers
            if rule is not self._rules.rules[-1]:
                free = free & ~reduce(or_, covers)

    def _apart(self, rule: Rule, starts: Bits) -> Bits:
        """Without each match that overlaps one before it that stays."""
        gaps = self._may_overlap(rule)

        def behind(bits: Bits) -> Bits:
            return reduce(or_, [self._facing.moved(bits, gap, forwards=True) for gap in gaps])

        while np.count_nonzero(doubtful := starts & behind(starts)):
            starts = starts & ~behind(starts ^ doubtful)
        return starts

    def _may_overlap(self, rule: Rule) -> frozenset[Cell]:
        known = tuple(map(self._known, map(rule.tests.get, range(rule.rows * rule.cols))))
        return _gaps(rule.cols, known)

    def _known(self, operands: Sequence[int] | None) -> tuple[int, ...]:
        """The values of a test, if they are the same in every lane."""
        values: list[Column] = [
            self._values[each] if each >= 0 else None for each in operands or ()
        ]
        return tuple(values) if all(type(value) is int for value in values) else ()

    def _write(self, digits: list[Bits], cover: Bits, rule: Rule, cell: int, operand: int) -> None:
        value = self._values[operand] if operand >= 0 else None
        # On a torus a pattern may meet itself, and so write one cell twice.
        meets = self._wraps and max(rule.rows, rule.cols) > min(self._layout.frame)
        if isinstance(value, int):
            olds = () if meets else self._known(rule.tests.get(cell))
            digits += [np.zeros_like(cover) for _ in range(value.bit_length() - len(digits))]
            for digit, change in _changes(len(digits), olds, value):
                digits[digit] = change(digits[digit], cover)
            return
        new = self._carried(rule, cell, ~operand) if value is None else self._board.spelt(value)
        pairs = zip_longest(digits, new, fillvalue=0)
        digits[:] = [old ^ ((old ^ bits) & cover) for old, bits in pairs]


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
        gap = i // cols - j // cols, i % cols - j % cols
        gaps[gap] = gaps.get(gap, True) and not (one and other and set(one).isdisjoint(other))
    return frozenset(gap for gap, possible in gaps.items() if possible)


def _any(bits: Bits) -> Bools:
    found: Bools = reduce(or_, bits) != 0
    return found


def _is_odd(column: Column) -> bool:
    if column.dtype.kind not in "iu":
        return True
    return bool((column.item() if len(column) == 1 else column.min(initial=0)) < 0)
