"""Cells, and the grids that they lie on. A `grid` is any batch of boards of the right sizes."""

from functools import cache

import numpy as np

from ...core.boards import Boards, Frame, Ints
from ...core.columns import Column, Lists, Maps
from . import masks
from .lanes import NONE, pick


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
    table = _neighbours(grid.frame, wraps)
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
def _neighbours(frame: Frame, wraps: bool) -> Ints:
    """At `4 * cell + direction`."""
    row, col = np.divmod(np.arange(frame.rows * frame.cols)[:, None], frame.cols)
    down, right = np.array(masks.STEPS).T
    return _numbered(frame, row + down, col + right, wraps).reshape(-1)
