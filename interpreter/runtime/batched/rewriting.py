"""Rewrite rules on a batch of boards. Only the live lanes are looked at, and only they change."""

from collections.abc import Iterator
from functools import lru_cache, reduce
from operator import or_
from typing import NamedTuple

import numpy as np

from ...core.boards import Boards, Bools, Frame, Ints
from ...core.columns import Column, Lists
from ...core.rewriting import Rule, Rules
from . import grids
from .lanes import NONE, blend
from .lists import resized

_ENTRIES_AT_ONCE = 100_000
_count = np.count_nonzero


class _Layout(NamedTuple):
    """Where a rule lies when its first cell is `start`, in the column `4 * start + direction`."""

    rule: Rule
    places: Ints  # a row for each cell of the pattern
    inside: Bools


@lru_cache(maxsize=256)
def _layouts(frame: Frame, wraps: bool, rules: Rules) -> list[_Layout]:
    layouts = []
    for rule in rules.rules:
        places = grids.places(frame, wraps, [rule.offsets(way) for way in range(4)])
        layouts.append(_Layout(rule, places.clip(0), (places != NONE).all(axis=0)))
    return layouts


class Rewriting:
    """`live`, `directions` and each of the `values` have a row for each lane, or one for all."""

    def __init__(
        self,
        grid: Boards,
        wraps: bool,
        live: Bools,
        rules: Column,
        board: Lists,
        directions: Ints,
        *values: Column,
    ) -> None:
        self._frame, self._wraps, size = grid.frame, wraps, grid.frame.rows * grid.frame.cols
        self._board = resized(board, size)
        self._table = self._board.items.reshape(-1, size)
        self._layouts, self._every = _layouts(grid.frame, wraps, rules[0]), rules[0].every
        self._directions = directions
        self._values = [value.astype(self._table.dtype) for value in values]
        self._varied = {*map(len, values)} != {1}
        self._live = live if len(live) == len(board) else live.repeat(len(board))

    def matches(self) -> Bools:
        found = np.zeros(len(self._table), np.bool_)
        for _, lanes, _ in self._first_matches():
            found[lanes] = True
        return found

    def rewritten(self) -> Lists:
        new = self._table.copy()
        if self._every:
            self._write_every(new)
        else:
            self._write_first(new.reshape(-1))
        return self._board.holding(new.reshape(-1))

    def _first_matches(self) -> Iterator[tuple[Rule, Ints, Ints]]:
        """For each rule, the lanes in which it matches first, and where among all entries."""
        waiting, size = self._live.copy(), self._table.shape[1]
        for rule, places, inside in self._layouts:
            lanes, starts = self._candidates(rule, waiting.nonzero()[0])
            keys = starts * 4 + _share(self._directions, lanes)
            at = places.take(keys, axis=1, mode="clip")
            at += lanes * size
            fits = inside.take(keys, mode="clip")
            _test(rule, fits, self._table.take(at), self._values_in(lanes), known=0)
            hits = fits.nonzero()[0]
            lanes = lanes[hits]
            if np.count_nonzero(again := lanes[1:] == lanes[:-1]):
                first = np.append(True, ~again)
                hits, lanes = hits[first], lanes[first]
            waiting[lanes] = False
            yield rule, lanes, at.take(hits, axis=1)

    def _candidates(self, rule: Rule, lanes: Ints) -> tuple[Ints, Ints]:
        """Each lane and cell that the pattern's first cell fits."""
        table = self._table if len(lanes) == len(self._table) else self._table.take(lanes, axis=0)
        if 0 not in rule.tests:
            return _where(np.ones(table.shape, np.bool_), lanes)
        wanted = (_share(self._values[each], lanes)[:, None] for each in rule.tests[0])
        return _where(reduce(or_, (table == each for each in wanted)), lanes)

    def _values_in(self, lanes: Ints) -> list[Column]:
        return [_share(value, lanes) for value in self._values] if self._varied else self._values

    def _write_first(self, new: Column) -> None:
        for rule, lanes, at in self._first_matches():
            values = self._values_in(lanes)
            for cell, operand in rule.writes.items():
                new[at[cell]] = values[operand] if operand >= 0 else self._table.take(at[~operand])

    def _write_every(self, new: Column) -> None:
        """A few boards at a time, so that the many passes over them stay in the cache."""
        most = max(1, _ENTRIES_AT_ONCE // new.shape[1])
        for way in range(4):
            facing = (self._live & (self._directions == way)).nonzero()[0]
            for lanes in (facing[i : i + most] for i in range(0, len(facing), most)):
                together = lanes[-1] - lanes[0] == len(lanes) - 1
                rows = slice(lanes[0], lanes[-1] + 1) if together else lanes
                values = [value[:, None] for value in self._values_in(lanes)]
                new[rows] = self._swept(self._table[rows], way, values)

    def _swept(self, old: Column, way: int, values: list[Column]) -> Column:
        new, taken = old, np.zeros(old.shape, np.bool_)
        for rule, places, inside in self._layouts:
            offsets = rule.offsets(way)
            entries = [self._shifted(old, -down, -right) for down, right in offsets]
            fits = np.tile(inside[way::4], (len(old), 1))
            _test(rule, fits, entries, values)
            for down, right in offsets if taken.any() else ():
                fits &= ~self._shifted(taken, -down, -right)
            covers = [self._shifted(fits, *offset) for offset in offsets]
            covered = reduce(or_, covers, taken)
            if _count(covered) != _count(taken) + _count(fits) * len(offsets):
                fits, covered = _kept_apart(fits, places[:, way::4], taken)
                covers = [self._shifted(fits, *offset) for offset in offsets]
            for cell, each in rule.writes.items():
                value = values[each] if each >= 0 else self._shifted(entries[~each], *offsets[cell])
                new = blend(covers[cell], value, new)
            taken = covered
        return new

    def _shifted(self, boards: Column, down: int, right: int) -> Column:
        """On a grid, what passes an edge lands anywhere, as no match that fits reads it."""
        if not (down or right):
            return boards
        if self._wraps:
            moved = np.roll(boards.reshape(-1, *self._frame), (down, right), (1, 2))
            return moved.reshape(boards.shape)
        flat, by = boards.reshape(-1), -(down * self._frame.cols + right) % boards.size
        return np.concatenate([flat[by:], flat[:by]]).reshape(boards.shape)


def _share(column: Column, lanes: Ints) -> Column:
    return column if len(column) == 1 else column.take(lanes)


def _where(flags: Bools, lanes: Ints) -> tuple[Ints, Ints]:
    """The lane and the column of each true flag."""
    size = flags.shape[1]
    if _count(flags) == len(flags):  # if each row has one, a product finds it thrice as fast
        places = flags.astype(np.float32) @ np.arange(1, size + 1, dtype=np.float32)
        if places.all():
            return lanes, places.astype(np.int64) - 1
    found = flags.reshape(-1).nonzero()[0]
    rows = found // size
    return lanes[rows], found - rows * size


def _test(rule: Rule, fits: Bools, entries: Column, values: list[Column], known: int = -1) -> None:
    """Narrows `fits`. `entries[k]` is what lies under the pattern's cell `k`."""
    for cell, operands in rule.tests.items():
        if cell != known:
            tests = [entries[cell] == (values[i] if i >= 0 else entries[~i]) for i in operands]
            fits &= reduce(or_, tests)


def _kept_apart(fits: Bools, places: Ints, taken: Bools) -> tuple[Bools, Bools]:
    """Without each match that overlaps one before it; and the cells that are then taken."""
    fits, taken = fits.T.copy(), taken.T.copy()
    for start in np.flatnonzero(fits.any(axis=1)):
        fits[start] &= ~taken[places[:, start]].any(axis=0)
        taken[places[:, start]] |= fits[start]
    return fits.T.copy(), taken.T.copy()
