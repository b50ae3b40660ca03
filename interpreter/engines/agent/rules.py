"""Local before-and-after rules: a model of a world whose grid is in full view."""

import functools
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from ...core.boards import Boards, Bools, Cell
from ...core.columns import Maps, to_values
from ...core.examples import GRID, read_inputs
from ..planning.breadth_first import Batched
from . import rule_text

Grid = tuple[str, ...]  # rows of one-letter symbols
Pattern = Mapping[Cell, str | None]  # by offset from the first cell that changes; None is off-grid


class Rule(NamedTuple):
    before: Pattern
    after: Mapping[Cell, str]  # only the cells that change


def maps_of(grids: Sequence[Grid]) -> Maps:
    maps: Maps = read_inputs(grids)[GRID]
    return maps


def matches(pattern: Pattern, maps: Maps) -> Boards:
    """The cells from which the pattern is seen."""
    whole = found = maps.blank.filled()
    for (down, right), symbol in pattern.items():
        if symbol is None:
            found = found - whole.shift(-down, -right)
        else:
            found = found & maps.cells(symbol).shift(-down, -right)
    return found


@dataclass
class Rules:
    """An action applies the first of its rules that matches, at its first match in reading order.

    It ends the episode if the grid that it starts from shows one of its `stops`.
    `table` and `names` are what the rules call the grid and its symbols when they are printed.
    """

    of: dict[str, tuple[Rule, ...]]
    table: str = "board"
    names: Mapping[str, str] = field(default_factory=dict)
    stops: Mapping[str, Sequence[Pattern]] = field(default_factory=dict)

    def __str__(self) -> str:
        return rule_text.text(self)

    def step(self, grid: Grid, action: str) -> Grid:
        (cells,) = to_values(self.apply(maps_of([grid]), action))
        return tuple(map("".join, cells.tolist()))

    def ends(self, grid: Grid, action: str) -> bool:
        return bool(self.stops.get(action) and self.stopping(maps_of([grid]), action)[0])

    def stopping(self, maps: Maps, action: str) -> Bools:
        stopped = np.zeros(len(maps), np.bool_)
        for pattern in self.stops.get(action, ()):
            stopped |= matches(pattern, maps).any()
        return stopped

    def apply(self, maps: Maps, action: str) -> Maps:
        planes, waiting = dict(maps.planes), np.ones(len(maps), np.bool_)
        for rule in self.of[action]:
            origins = matches(rule.before, maps).first().only_if(waiting)
            waiting &= ~origins.any()
            for offset, new in rule.after.items():
                cells, old = origins.shift(*offset), rule.before[offset]
                if old in planes:
                    planes[old] = planes[old] - cells
                planes[new] = planes[new] | cells if new in planes else cells
        return Maps(planes)


class Imagined:
    """The grids that rules lead to from one grid, each packed as bytes for the planner.

    A move that would end the episode short of the goal leads nowhere.
    """

    def __init__(self, rules: Rules, grid: Grid, goal: Callable[[Maps], Bools]) -> None:
        maps = maps_of([grid])
        written = (
            new for each in rules.of.values() for rule in each for new in rule.after.values()
        )
        self._rules, self._blank, self._goal = rules, maps.blank, goal
        self._symbols = sorted({*maps.planes, *written})
        (self.start,) = self._packed(maps)
        self.moves: dict[str, Batched] = {
            action: functools.partial(self._after, action)
            for action in rules.of
            if rules.of[action]
        }

    def at_goal(self, states: Sequence[bytes]) -> Bools:
        return self._goal(self._maps(states))

    def _maps(self, states: Sequence[bytes]) -> Maps:
        shape = len(states), len(self._symbols), -1
        words = np.frombuffer(b"".join(states), np.uint64).reshape(shape).transpose(1, 2, 0)
        return Maps(dict(zip(self._symbols, map(self._blank.holding, words), strict=True)))

    def _after(self, action: str, states: Sequence[bytes]) -> list[bytes]:
        maps = self._maps(states)
        after = self._packed(self._rules.apply(maps, action))
        last = np.flatnonzero(self._rules.stopping(maps, action))
        if len(last):
            for lost in last[~self.at_goal([after[each] for each in last])]:
                after[lost] = states[lost]
        return after

    def _packed(self, maps: Maps) -> list[bytes]:
        words = np.concatenate([maps.cells(symbol).words for symbol in self._symbols])
        rows = np.ascontiguousarray(words.T).view(f"V{8 * len(words)}")
        states: list[bytes] = rows.reshape(-1).tolist()
        return states
