"""Rewrite rules, as the checker hands them to every back end.

The cells of a pattern are numbered in reading order. An *operand* `i >= 0` is the `i`th of the
values that come with the rules, and `~k` is what the pattern's cell `k` held.
"""

from dataclasses import dataclass
from typing import NamedTuple


class Rule(NamedTuple):
    rows: int
    cols: int
    tests: dict[int, tuple[int, ...]]  # for a cell, the operands of which it must equal one
    writes: dict[int, int]  # for a cell, the operand that it becomes

    def offsets(self, direction: int) -> list[tuple[int, int]]:
        """Where each cell lies from the first. A pattern is drawn facing east, and turned."""
        cells = [divmod(cell, self.cols) for cell in range(self.rows * self.cols)]
        for _ in range((direction - 1) % 4):
            cells = [(right, -down) for down, right in cells]
        return cells


@dataclass(frozen=True, eq=False)
class Rules:
    """Matches are in the order of their rules, and then in the reading order of their first cells.

    Only the first is applied, or with `every`, each that overlaps none applied before it.
    """

    rules: tuple[Rule, ...]
    every: bool
