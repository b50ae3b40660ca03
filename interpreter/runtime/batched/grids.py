"""Cells, and the grids that they lie on. A `grid` is any batch of boards of the right sizes."""

from functools import cache

import numpy as np

from ...core.boards import Boards, Bools, Frame, Ints
from ...core.columns import Column, Lists, Maps
from . import masks
from .lanes import NONE, pick
from .lists import resized


def under(column: Column) -> Boards:
    """The grid of each row of masks, maps, or lists of them."""
    match column:
        case Maps():
            return next(iter(column.planes.values()))
        case Lists(ground=None):
            return under(pick(column.items, column.offsets[:-1]))
        case Lists():
            return under(column.ground)
    grid: Boards = column
    return grid


def attached(lists: Lists, grid: Boards) -> Lists:
    """Lists that remember their grids, which an empty one could not otherwise tell."""
    placed = lists.holding(lists.items)
    placed.ground = grid
    return placed


def cell(grid: Boards, row: Ints | int, col: Ints | int, wraps: bool = False) -> Ints:
    return _inside(grid, _numbered(grid.frame, np.atleast_1d(row), np.atleast_1d(col), wraps))


def neighbour(grid: Boards, cells: Ints, directions: Ints, wraps: bool) -> Ints:
    table = _lines(grid.frame, wraps, 2)[1]
    return _inside(grid, table.take((cells << 2) + directions, mode="clip"))


def _numbered(frame: Frame, row: Ints, col: Ints, wraps: bool) -> Ints:
    rows, cols = frame
    if wraps:
        return row % rows * cols + col % cols
    return np.where((row >= 0) & (row < rows) & (col >= 0) & (col < cols), row * cols + col, NONE)


def _inside(grid: Boards, cells: Ints) -> Ints:
    size = grid.frame.rows * grid.frame.cols
    if grid.uniform and sum(map(int.bit_count, grid.area[:, 0].tolist())) == size:
        return np.broadcast_to(cells, len(grid)) if len(cells) == 1 != len(grid) else cells
    return np.where(masks.has(grid.filled(), cells), cells, NONE)


@cache
def _lines(frame: Frame, wraps: bool, length: int) -> Ints:
    """The cell that lies so many steps from a cell in a direction, by (steps, cell, direction)."""
    row, col = np.divmod(np.arange(frame.rows * frame.cols)[:, None], frame.cols)
    down, right = np.array(masks.STEPS).T
    steps = np.arange(length)[:, None, None]
    return _numbered(frame, row + steps * down, col + steps * right, wraps)


def rewrite(
    grid: Boards, board: Lists, directions: Ints, before: Lists, after: Lists, wraps: bool
) -> Lists:
    if not len(board):
        return board
    board = resized(board, grid.frame.rows * grid.frame.cols)
    wanted, written = (pattern.items.reshape(len(board), -1).T for pattern in (before, after))
    lines = _lines(grid.frame, wraps, len(wanted))
    matches = grid.filled()
    for step, items in enumerate(wanted[::-1]):
        if step:
            matches = masks.shift(matches, directions ^ 2, wraps)
        matches &= masks.where(grid, board, items) | grid.filled().only_if(items == NONE)
    rows = np.flatnonzero(matches.any())
    places = lines[:, masks.first(matches)[rows], directions[rows] % 4] + board.offsets[rows]
    entries = board.items.copy()
    for place, items in zip(places, written[:, rows], strict=True):
        given: Bools = items != NONE
        entries[place[given]] = items[given]
    return board.holding(entries)
