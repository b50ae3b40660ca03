"""Actions such as `go(north)` and `go(east)`, which are taken to be alike until seen to differ."""

from collections.abc import Mapping
from typing import TypeVar

from ...core.boards import Cell, Direction

Symbol = TypeVar("Symbol")


def family_of(action: str) -> dict[str, Direction]:
    """The actions that differ from it only in direction, or else itself alone."""
    family = {f"{action.partition('(')[0]}({d})": d for d in Direction}
    return family if action in family else {action: Direction.east}


def turned(cells: Mapping[Cell, Symbol], old: Direction, new: Direction) -> dict[Cell, Symbol]:
    """Turned about (0, 0), from facing one way to facing another."""
    ways, result = list(Direction), dict(cells)
    for _ in range((ways.index(new) - ways.index(old)) % len(ways)):
        result = {(right, -down): symbol for (down, right), symbol in result.items()}
    return result
