"""What an agent believes its world does: `rewrite` statements, as data. The language runs them."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Cell, Direction
from .directions import WAYS, turned

Grid = tuple[str, ...]  # rows of one-letter symbols
Cells = NDArray[np.unsignedinteger[Any]]  # code points, by grid, row and column
Pattern = Mapping[Cell, str | None]  # by offset; None is off the grid
Mode = Literal["first", "all", "repeat"]

REACH = 2  # how far from a changed cell a condition may lie
AFTER = ""  # the scope of the rules that follow every action; the others are named by an action


class Spot(NamedTuple):
    at: Cell
    holds: str  # one of these symbols, or anything if there are none
    becomes: str = ""


class Rule(NamedTuple):
    """Drawn facing east. One that changes nothing is an exception to the rules behind it."""

    spots: tuple[Spot, ...]
    ways: tuple[Direction, ...] = WAYS  # of the actions for which it holds

    def having(self, spots: Iterable[Spot]) -> "Rule":
        """With other spots, moved to the top left corner."""
        spots = sorted(spots)
        top, left = spots[0].at[0], min(spot.at[1] for spot in spots)
        moved = (Spot((row - top, col - left), *rest) for (row, col), *rest in spots)
        return Rule(tuple(moved), self.ways)

    def turned(self, old: Direction, new: Direction) -> "Rule":
        spots = turned({spot.at: spot for spot in self.spots}, old, new)
        return self.having(spot._replace(at=at) for at, spot in spots.items())

    @property
    def shape(self) -> tuple[int, int]:
        return self.spots[-1].at[0] + 1, max(spot.at[1] for spot in self.spots) + 1


class Block(NamedTuple):
    """One `rewrite`: of the first match, of all at once, or of all until nothing matches.

    In an action, a block that turns is along the action's direction. After the actions, it is
    along each direction in turn.
    """

    rules: tuple[Rule, ...]
    mode: Mode
    turns: bool

    def facing(self, way: Direction) -> "Block":
        rules = tuple(Rule(rule.spots) for rule in self.rules if way in rule.ways)
        return self._replace(rules=rules)


Theory = Mapping[str, tuple[Block, ...]]  # by scope

# Applies rules to many grids, each in its direction: to the first match, or to every one.
Rewriter = Callable[[Cells, NDArray[np.int64], tuple[Rule, ...], bool], Cells]


class Stops(NamedTuple):
    """When the world stops."""

    before: Mapping[str, Sequence[Pattern]] = {}  # for each action, round a symbol at (0, 0)
    lacking: str = ""  # when a move leaves none of one of these symbols
    touching: tuple[tuple[str, str], ...] = ()  # when it leaves these two side by side


def cells_of(grids: Sequence[Grid]) -> Cells:
    cells = np.array(grids).view(np.uint32).reshape(len(grids), len(grids[0]), -1)
    return cells.astype(np.min_scalar_type(cells.max()))


def actors(theory: Theory) -> set[str]:
    """The symbols that the actions replace."""
    blocks = (block for scope, each in theory.items() if scope != AFTER for block in each)
    spots = (spot for block in blocks for rule in block.rules for spot in rule.spots)
    return {symbol for spot in spots if spot.becomes for symbol in spot.holds}
