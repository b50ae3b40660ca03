"""Rewrite rules, as the checker hands them to every back end.

The cells of a pattern are numbered in reading order. An *operand* `i >= 0` is the `i`th of the
values that come with the rules, and `~k` is what the pattern's cell `k` held.
"""

from dataclasses import dataclass
from typing import NamedTuple


def turned(offset: tuple[int, int], direction: int) -> tuple[int, int]:
    """A pattern is drawn facing east, and turned."""
    down, right = offset
    return ((-right, down), offset, (right, -down), (-down, -right))[direction % 4]


class Rule(NamedTuple):
    rows: int
    cols: int
    tests: dict[int, tuple[int, ...]]  # for a cell, the operands of which it must equal one
    writes: dict[int, int]  # for a cell, the operand that it becomes
    edges: tuple[int, ...] = ()  # as directions: the sides of it, as drawn, where the grid must end

    def offsets(self, direction: int) -> list[tuple[int, int]]:
        """Where each cell lies from the first."""
        return [turned(divmod(cell, self.cols), direction) for cell in range(self.rows * self.cols)]

    @property
    def beyond(self) -> list[tuple[int, int]]:
        """For each of the `edges`, an offset as drawn that must lie off the grid."""
        return [((-1, 0), (0, self.cols), (self.rows, 0), (0, -1))[side] for side in self.edges]


@dataclass(frozen=True, eq=False)
class Rules:
    """Matches are in the order of their rules, and then in the reading order of their first cells.

    Only the first is applied, or with `every`, each that overlaps none applied before it.
    """

    rules: tuple[Rule, ...]
    every: bool
