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
    """`directions`, `values` and `live` have a share for each lane, or one for all."""

    def __init__(
        self,
        grid: Boards,
        wraps: bool,
        board: Lists,
        directions: Ints,
        values: Column,
        rules: Rules,
        live: Bools,
    ) -> None:
        size = grid.frame.rows * grid.frame.cols
        self._board = resized(board, size)
        self._table = self._board.items.reshape(-1, size)
        self._layouts, self._every = _layouts(grid.frame, wraps, rules), rules.every
        self._directions = directions
        self._values = values.astype(self._table.dtype).reshape(-1, rules.values or 1).T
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
            fits = _fits(rule, self._table.take(at), _share(self._values, lanes))
            hits = (inside.take(keys, mode="clip") & fits).nonzero()[0]
            lanes = lanes[hits]
            if (again := lanes[1:] == lanes[:-1]).any():
                first = np.append(True, ~again)
                hits, lanes = hits[first], lanes[first]
            waiting[lanes] = False
            yield rule, lanes, at.take(hits, axis=1)

    def _candidates(self, rule: Rule, lanes: Ints) -> tuple[Ints, Ints]:
        """Each lane and cell that the pattern's first cell fits."""
        table = self._table if len(lanes) == len(self._table) else self._table.take(lanes, axis=0)
        if 0 in rule.tests:
            values = _share(self._values, lanes)
            flags = reduce(or_, (table == values[each, :, None] for each in rule.tests[0]))
            found = flags.reshape(-1).nonzero()[0]
        else:
            found = np.arange(table.size)
        rows = found // table.shape[1]
        return lanes[rows], found - rows * table.shape[1]

    def _write_first(self, new: Column) -> None:
        for rule, lanes, at in self._first_matches():
            values = _share(self._values, lanes)
            for cell, operand in rule.writes.items():
                new[at[cell]] = values[operand] if operand >= 0 else self._table.take(at[~operand])

    def _write_every(self, new: Column) -> None:
        for way in range(4):
            lanes = (self._live & (self._directions == way)).nonzero()[0]
            if len(lanes):
                rows = slice(None) if len(lanes) == len(new) else lanes
                old = np.ascontiguousarray(self._table[rows].T)
                new[rows] = _together(self._layouts, way, old, _share(self._values, lanes)).T


def _share(column: Column, lanes: Ints) -> Column:
    return column if column.shape[-1] <= 1 else column.take(lanes, axis=-1)


def _fits(rule: Rule, entries: Column, values: Column) -> Bools:
    """`entries[k]` is what lies under the pattern's cell `k`."""
    fits = np.ones(entries.shape[1:], np.bool_)
    for cell, operands in rule.tests.items():
        fits &= reduce(or_, (entries[cell] == _operand(each, entries, values) for each in operands))
    return fits


def _operand(operand: int, entries: Column, values: Column) -> Column:
    return values[operand] if operand >= 0 else entries[~operand]


def _together(layouts: list[_Layout], way: int, old: Column, values: Column) -> Column:
    """The boards have a row for each cell here, so that all lanes of a cell are copied at once."""
    new, taken = old.copy(), np.zeros(old.shape, np.bool_)
    for rule, places, inside in layouts:
        at = places[:, way::4][:, inside[way::4]]
        entries = old[at]
        fits = _fits(rule, entries, values)
        taken = _keep_apart(fits, at, taken)
        for cell, operand in rule.writes.items():
            new[at[cell]] = blend(fits, _operand(operand, entries, values), new[at[cell]])
    return new


def _keep_apart(fits: Bools, at: Ints, taken: Bools) -> Bools:
    """Drops each match that overlaps one before it, and gives the cells that are then taken."""
    covered = taken.copy()
    for cells in at:
        covered[cells] |= fits
    if np.count_nonzero(covered) == np.count_nonzero(taken) + np.count_nonzero(fits) * len(at):
        return covered
    for start in np.flatnonzero(fits.any(axis=1)):
        fits[start] &= ~taken[at[:, start]].any(axis=0)
        taken[at[:, start]] |= fits[start]
    return taken
