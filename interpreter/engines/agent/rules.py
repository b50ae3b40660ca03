"""What an agent believes its world does: `rewrite` statements, as data. The language runs them."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, Literal, NamedTuple, Protocol, Self

import numpy as np
from numpy.typing import NDArray

from ...core.boards import Bools, Cell, Direction, Ints
from .directions import WAYS, turned

Grid = tuple[str, ...]  # rows of one-letter symbols
Cells = NDArray[np.unsignedinteger[Any]]  # code points, by grid, row and column
Pattern = Mapping[Cell, str | None]  # by offset; None is off the grid
Mode = Literal["first", "all", "repeat", "beside"]

MOST_CHANGED = 6  # cells, by one rule
REACH = 2  # how far from a changed cell a condition may lie
OFF_GRID = 0  # in place of a code point
AFTER = ""  # the scope of the rules that follow every action; the others are named by an action


class Spot(NamedTuple):
    at: Cell
    holds: str  # one of these symbols, or anything if there are none
    becomes: str = ""
    many: bool = False  # any number of cells, which stay as they are, in a rule that is a line


class Rule(NamedTuple):
    """Drawn facing east. One that changes nothing is an exception to the rules behind it."""

    spots: tuple[Spot, ...]
    ways: tuple[Direction, ...] = WAYS  # of the actions for which it holds
    edges: tuple[Direction, ...] = ()  # its sides at which the grid must end

    def having(self, spots: Iterable[Spot]) -> "Rule":
        """With other spots, moved to the top left corner."""
        spots = sorted(spots)
        top, left = spots[0].at[0], min(spot.at[1] for spot in spots)
        moved = (Spot((spot.at[0] - top, spot.at[1] - left), *spot[1:]) for spot in spots)
        return Rule(tuple(moved), self.ways, self.edges)

    @property
    def run(self) -> int | None:
        """Which of its spots stands for many cells."""
        return next((place for place, spot in enumerate(self.spots) if spot.many), None)

    def spliced(self, first: int, last: int, *new: Spot) -> "Rule":
        """A line with no gaps, with other spots in the place of some."""
        spots, across = (*self.spots[:first], *new, *self.spots[last:]), self.shape[0] == 1
        return self.having(s._replace(at=(0, n) if across else (n, 0)) for n, s in enumerate(spots))

    def lengths(self, longest: int) -> list["Rule"]:
        """The plain rules for which it stands, the longest first."""
        if (run := self.run) is None:
            return [self]
        spot, most = self.spots[run]._replace(many=False), max(longest - len(self.spots) + 1, 0)
        return [self.spliced(run, run + 1, *[spot] * count) for count in range(most, -1, -1)]

    def idle(self) -> "Rule":
        return self._replace(spots=tuple(spot._replace(becomes="") for spot in self.spots))

    def with_spot(self, new: Spot) -> "Rule":
        return self.having([*(spot for spot in self.spots if spot.at != new.at), new])

    def turned(self, old: Direction, new: Direction) -> "Rule":
        spots = turned({spot.at: spot for spot in self.spots}, old, new)
        turns = WAYS.index(new) - WAYS.index(old)
        edges = tuple(way for n, way in enumerate(WAYS) if WAYS[(n - turns) % 4] in self.edges)
        moved = self.having(spot._replace(at=at) for at, spot in spots.items())
        return moved._replace(edges=edges)

    @property
    def shape(self) -> tuple[int, int]:
        return self.spots[-1].at[0] + 1, max(spot.at[1] for spot in self.spots) + 1

    @property
    def is_contact(self) -> bool:
        """Whether it only changes the cell ahead of a thing."""
        form = [(at, bool(holds), bool(becomes), many) for at, holds, becomes, many in self.spots]
        plain = self.ways == WAYS and not self.edges
        plain &= set(self.spots[0].holds).isdisjoint(self.spots[-1].holds)
        return plain and form == [((0, 0), True, False, False), ((0, 1), True, True, False)]


class Guard(NamedTuple):
    """Whether the grid has a symbol anywhere, or two in a row along the action's direction."""

    row: str
    present: bool

    @property
    def pattern(self) -> Rule:
        return Rule(tuple(Spot((0, place), symbol) for place, symbol in enumerate(self.row)))


class Block(NamedTuple):
    """One `rewrite`: of the first match, of all at once, or of all until nothing matches.

    In an action, a block that turns is along the action's direction. After the actions, it is
    along each direction in turn. A block that is `beside` has one rule of contact, which holds on
    all four sides at once, as when fire spreads.
    """

    rules: tuple[Rule, ...]
    mode: Mode
    turns: bool
    guard: Guard | None = None

    def normalised(self) -> "Block":
        contact = len(self.rules) == 1 and not self.turns and self.rules[0].is_contact
        return self if contact or self.mode != "beside" else self._replace(mode="all")

    def facing(self, way: Direction) -> "Block":
        rules = tuple(rule._replace(ways=WAYS) for rule in self.rules if way in rule.ways)
        return self._replace(rules=rules)


Theory = Mapping[str, tuple[Block, ...]]  # by scope


class Batch(Protocol):
    """Many grids of one size, on which the language runs rules. Each grid faces its own way."""

    @property
    def shape(self) -> tuple[int, int]: ...

    @property
    def cells(self) -> Cells: ...

    def matches(self, pattern: Rule, ways: Ints, /) -> Bools: ...

    def rewritten(self, rules: tuple[Rule, ...], every: bool, ways: Ints, live: Bools, /) -> Self:
        """Only the live grids change: at the first match, or at every one."""

    def select(self, test: Bools, other: Self, /) -> Self: ...

    def differences(self, other: Self, /) -> Ints:
        """How many cells of each grid differ."""


class Stops(NamedTuple):
    """When the world stops."""

    before: Mapping[str, Sequence[Pattern]] = {}  # for each action, round a symbol at (0, 0)
    lacking: str = ""  # when a move leaves none of one of these symbols
    touching: tuple[tuple[str, str], ...] = ()  # when it leaves these two side by side


def cells_of(grids: Sequence[Grid]) -> Cells:
    cells = np.array(grids).view(np.uint32).reshape(len(grids), len(grids[0]), -1)
    return cells.astype(np.min_scalar_type(cells.max()))


def padded(cells: Cells, margin: int, wraps: bool) -> Cells:
    return np.pad(
        cells, [(0, 0), (margin, margin), (margin, margin)], "wrap" if wraps else "constant"
    )


def actors(theory: Theory) -> set[str]:
    """The symbols that the actions replace."""
    blocks = (block for scope, each in theory.items() if scope != AFTER for block in each)
    spots = (spot for block in blocks for rule in block.rules for spot in rule.spots)
    return {symbol for spot in spots if spot.becomes for symbol in spot.holds}
