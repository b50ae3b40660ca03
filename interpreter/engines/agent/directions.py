"""Actions such as `go(north)` and `go(east)`, which are taken to be alike until seen to differ."""

import re
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, TypeVar

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Cell, Direction

Symbol = TypeVar("Symbol")

WAYS = tuple(Direction)
_WORDS = (*WAYS, "up", "right", "down", "left")
_WORD = re.compile(f"(?<![a-z])({'|'.join(_WORDS)})(?![a-z])")


class Heading(NamedTuple):
    family: str  # the first of the actions whose names differ only in a direction
    way: Direction


def headings(actions: Sequence[str]) -> dict[str, Heading]:
    """An action whose name has no direction is a family of its own, and faces east."""
    firsts: dict[str, str] = {}
    found = {}
    for action in actions:
        word = _WORD.search(action)
        way = WAYS[_WORDS.index(word[0]) % len(WAYS)] if word else Direction.east
        found[action] = Heading(firsts.setdefault(_WORD.sub("*", action, 1), action), way)
    return found


def facing_east(grids: NDArray[Any], way: Direction) -> NDArray[Any]:
    """A stack of grids, turned so that the way lies east."""
    return np.rot90(grids, WAYS.index(way) - WAYS.index(Direction.east), axes=(1, 2))


def turned(cells: Mapping[Cell, Symbol], old: Direction, new: Direction) -> dict[Cell, Symbol]:
    """Turned about (0, 0), from facing one way to facing another."""
    result = dict(cells)
    for _ in range((WAYS.index(new) - WAYS.index(old)) % len(WAYS)):
        result = {(right, -down): symbol for (down, right), symbol in result.items()}
    return result
