"""Which situations an agent has not yet tried an action in.

A situation is three cells in a row, anywhere on the grid, as the action faces them. Rules are
least sure of those that no action of the family has met, and next of those that only other
directions have. To seek them also leads to grids unlike any seen, and so to rewards.
"""

from collections import defaultdict
from collections.abc import Mapping

import numpy as np

from ...core.boards import Bools, Direction, Ints
from .directions import Heading, facing_east
from .rules import Cells

_SLOTS, _BASE = 65521, 1031  # situations are hashed; a collision only skips one of them


class Curiosity:
    def __init__(self, headings: Mapping[str, Heading]) -> None:
        self._headings = headings
        self._tried: dict[tuple[str, bool], Bools] = defaultdict(lambda: np.zeros(_SLOTS, np.bool_))

    def note(self, cells: Cells, action: str) -> None:
        seen = _situations(cells, self._headings[action].way)
        for shared in (True, False):
            self._table(action, shared)[seen] = True

    def untried(self, cells: Cells, shared: bool) -> Ints:
        """By grid and action: in how many places it, or its whole family, would be new."""
        seen = {way: _situations(cells, way) for way in {way for _, way in self._headings.values()}}
        counts = [
            np.count_nonzero(~self._table(action, shared)[seen[way]], axis=1)
            for action, (_, way) in self._headings.items()
        ]
        return np.array(counts).T

    def _table(self, action: str, shared: bool) -> Bools:
        return self._tried[self._headings[action].family if shared else action, shared]


def _situations(cells: Cells, way: Direction) -> Ints:
    facing = facing_east(cells, way)
    rows = np.zeros((*facing.shape[:2], facing.shape[2] + 2), np.int64)
    rows[:, :, :-2] = facing
    codes = (rows[:, :, :-2] * _BASE + rows[:, :, 1:-1]) * _BASE + rows[:, :, 2:]
    slots: Ints = codes.reshape(len(cells), -1) % _SLOTS
    return slots
