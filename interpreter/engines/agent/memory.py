"""Which examples an agent keeps. Rewarded ones are rare, so it keeps them all."""

from typing import Literal

from ...core.examples import Examples
from .rules import Grid

Strategy = Literal["all", "recent", "mistakes", "near_misses"]


class Memory:
    """Every strategy but "all" keeps the latest `capacity` unrewarded examples of its kind.

    The newest unrewarded example is there too, so that a rebuilt concept answers the mistake
    that called for it.
    """

    def __init__(self, strategy: Strategy, capacity: int) -> None:
        self._strategy, self._capacity = strategy, capacity
        self._rewarded: dict[Grid, None] = {}
        self._unrewarded: dict[Grid, None] = {}
        self._newest: dict[Grid, None] = {}

    def __len__(self) -> int:
        return len(self._rewarded) + len(self._unrewarded | self._newest)

    @property
    def has_both_labels(self) -> bool:
        return bool(self._rewarded and self._newest)

    def label_of(self, grid: Grid) -> bool | None:
        if grid in self._rewarded:
            return True
        return False if grid in self._unrewarded or grid in self._newest else None

    def add(self, grid: Grid, rewarded: bool, mistaken: bool) -> None:
        if rewarded:
            self._rewarded[grid] = None
            return
        self._newest = {grid: None}
        if self._strategy in ("all", "recent") or (self._strategy == "mistakes" and mistaken):
            self._keep(grid)

    def add_near_miss(self, grid: Grid) -> None:
        """An unrewarded grid that is one move before or after a rewarded one."""
        if self._strategy == "near_misses":
            self._keep(grid)

    def examples(self) -> Examples:
        unrewarded = self._unrewarded | self._newest
        labels = [True] * len(self._rewarded) + [False] * len(unrewarded)
        return Examples.of([*self._rewarded, *unrewarded], labels)

    def _keep(self, grid: Grid) -> None:
        self._unrewarded.pop(grid, None)
        self._unrewarded[grid] = None
        if self._strategy != "all" and len(self._unrewarded) > self._capacity:
            del self._unrewarded[next(iter(self._unrewarded))]
