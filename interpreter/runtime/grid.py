"""One grid or torus, for generated scalar code. A mask is an int with a bit for each cell."""

from collections.abc import Iterable
from functools import cache, cached_property
from typing import Any

from ..core.rewriting import Rule, turned

NORTH, EAST, SOUTH, WEST = range(4)
_STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
_DIGITS = bytes.maketrans(b"\0\1", b"01")

Board = tuple[Any, ...]


class Grid:
    def __init__(self, rows: int, cols: int, wraps: bool) -> None:
        self.rows, self.cols, self.wraps = rows, cols, wraps
        self.size = rows * cols
        self.everything = (1 << self.size) - 1
        top = (1 << cols) - 1
        left = self.everything // top
        self._edges = (top, left << cols - 1, top << self.size - cols, left)

    def cell(self, row: int, col: int) -> int | None:
        if self.wraps:
            return row % self.rows * self.cols + col % self.cols
        return row * self.cols + col if 0 <= row < self.rows and 0 <= col < self.cols else None

    @cached_property
    def neighbours(self) -> list[list[int | None]]:
        cells = [divmod(cell, self.cols) for cell in range(self.size)]
        return [
            [self.cell(row + down, col + right) for row, col in cells] for down, right in _STEPS
        ]

    def neighbour(self, cell: int, direction: int) -> int | None:
        return self.neighbours[direction][cell]

    def mask(self, tests: Iterable[int]) -> int:
        return int(bytes(tests).translate(_DIGITS)[::-1], 2)

    def where(self, board: Board, value: Any) -> int:
        mask, cell = 0, -1
        for _ in range(board.count(value)):
            cell = board.index(value, cell + 1)
            mask |= 1 << cell
        return mask

    def members(self, mask: int) -> tuple[int, ...]:
        return tuple([cell for cell, bit in enumerate(f"{mask:b}"[::-1]) if bit == "1"])

    def shift(self, mask: int, direction: int) -> int:
        leaving = mask & self._edges[direction]
        step, around = (1, self.cols - 1) if direction % 2 else (self.cols, self.size - self.cols)
        staying, returning = mask ^ leaving, leaving if self.wraps else 0
        if direction in (EAST, SOUTH):
            return staying << step | returning >> around
        return staying >> step | returning << around

    def flood(self, mask: int, direction: int) -> int:
        while (grown := mask | self.shift(mask, direction)) != mask:
            mask = grown
        return mask

    def mirror(self, mask: int, direction: int) -> int:
        bits = f"{mask:0{self.size}b}"
        rows = [bits[start : start + self.cols] for start in range(0, self.size, self.cols)]
        return int("".join([row[::-1] for row in rows] if direction % 2 else rows[::-1]), 2)

    def dilate(self, mask: int, neighbours: int) -> int:
        wide = mask | self.shift(mask, EAST) | self.shift(mask, WEST)
        source = wide if neighbours == 8 else mask
        return wide | self.shift(source, NORTH) | self.shift(source, SOUTH)

    def spread(self, seeds: int, within: int, neighbours: int) -> int:
        reached = seeds & within
        while (grown := self.dilate(reached, neighbours) & within) != reached:
            reached = grown
        return reached

    def components(self, mask: int, neighbours: int) -> tuple[int, ...]:
        parts = []
        while mask:
            parts.append(self.spread(mask & -mask, mask, neighbours))
            mask ^= parts[-1]
        return tuple(parts)


class Places(dict[int, tuple[int, ...]]):
    """For a first cell, those that a pattern covers; or none, if it cannot lie there."""

    def __init__(self, grid: Grid, rule: Rule, direction: int) -> None:
        self._grid, self._offsets = grid, rule.offsets(direction)
        self._beyond = [turned(offset, direction) for offset in rule.beyond]

    def __missing__(self, start: int) -> tuple[int, ...]:
        (row, col), cell = divmod(start, self._grid.cols), self._grid.cell
        cells: Board = tuple([cell(row + down, col + right) for down, right in self._offsets])
        ends = all(cell(row + down, col + right) is None for down, right in self._beyond)
        self[start] = cells if ends and None not in cells else ()
        return self[start]

    @cached_property
    def every(self) -> list[tuple[int, ...]]:
        return [self[start] for start in range(self._grid.size) if self[start]]


grid = cache(Grid)
