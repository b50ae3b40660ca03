"""What an agent has learned, as a program: written out, compiled, and run by the language."""

from __future__ import annotations

import os
from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from functools import lru_cache
from pathlib import Path
from typing import NamedTuple, cast

import numpy as np

from ..check import ir, maps, modules, types, values
from ..compile.batched.encoding import grid as full_board
from ..core import rewriting
from ..core.boards import Boards, Bools, Cell, Direction, Ints
from ..core.columns import Lists
from ..core.dynamics import State
from ..core.errors import InputError
from ..engines.agent.directions import WAYS, headings
from ..engines.agent.rule_text import Wording, indented, quoted
from ..engines.agent.rules import AFTER, Cells, Grid, Rule, Stops, Theory
from ..engines.planning.breadth_first import Batched, one_by_one
from ..runtime.batched.planes import Planes, differing, layout
from ..runtime.batched.rewriting import Rewriting
from .program import Program
from .world import World

NAME = "Learned"
_FILE = "learned.dsl"
_NEEDED = {"level", "Thing", "cells", "any", "dilate", "shift", "next", "prev", "Dir", "P"}
_NEEDED |= {"grid", "torus", "Symbol"}


def view_of(world: World) -> ir.Expr:
    match list(world.ir.sensors.values()):
        case [view] if types.is_drawable(view.type):
            return view
    raise InputError(
        f"an agent needs a world in full view, but {world.name} does not have exactly one sensor "
        "that shows a Map or a grid of members with glyphs"
    )


def _glyphs(world: World) -> Sequence[str]:
    """None if its grid is a Map, which holds any symbol."""
    item = types.inner(world.ir.state[0].type)
    return item.glyphs if isinstance(item, types.Enum) else ()


class Imagined:
    """A learned world, whose first variable is its grid, standing at a given grid."""

    def __init__(self, world: World, grid: Grid) -> None:
        self.world, self.stopped = world, world.stopped
        self._type, self._shape = world.ir.state[0].type, (len(grid), len(grid[0]))
        self.start = (values.encode(self._type, grid), *next(world.starts())[1:])

    @property
    def moves(self) -> Mapping[str, Batched]:
        return dict(zip(self.world.actions, map(one_by_one, self.world.transitions), strict=True))

    def grid(self, state: State) -> Grid:
        rows: Grid = values.decoder(self._type)(state[0])
        return rows

    def cells(self, states: Sequence[State]) -> Cells:
        glyphs = _glyphs(self.world)
        if 0 < len(glyphs) <= 256:
            held = np.frombuffer(b"".join([bytes(state[0]) for state in states]), np.uint8)
        else:
            held = np.array([state[0] for state in states], np.uint32)
        codes = np.array(list(map(ord, glyphs)), np.uint32)[held] if glyphs else held
        return codes.reshape(len(states), *self._shape)


class _Runnable(ABC):
    @abstractmethod
    def imagine(self, grid: Grid) -> Imagined: ...

    def step(self, grid: Grid, action: str) -> Grid:
        imagined = self.imagine(grid)
        return imagined.grid(imagined.world.step(imagined.start, action))

    def ends(self, grid: Grid, action: str) -> bool:
        imagined = self.imagine(grid)
        return imagined.stopped(imagined.world.step(imagined.start, action))


class SavedRules(_Runnable):
    def __init__(self, program: Program) -> None:
        self._program, world = program, program.world(NAME)
        if "level" not in world.ir.arguments or world.ir.state[:1] != (view_of(world),):
            raise InputError(
                f"{program.path} is no agent: `{NAME}` must take a `level`, "
                "and show its first state variable"
            )
        if world.stochastic:
            raise InputError(f"{program.path} is stochastic, so an agent cannot plan in it")
        self.actions, self._glyphs = world.actions, _glyphs(world)
        self._worlds: dict[tuple[int, int], World] = {}

    def __str__(self) -> str:
        return self._program.read(self._program.path)

    def imagine(self, grid: Grid) -> Imagined:
        if unknown := self._glyphs and set("".join(grid)).difference(self._glyphs):
            raise InputError(
                f"{self._program.path} has no thing that is drawn {quoted(min(unknown))}"
            )
        if (shape := (len(grid), len(grid[0]))) not in self._worlds:
            self._worlds[shape] = self._program.world(NAME, level=grid)
        return Imagined(self._worlds[shape], grid)


class Rules(_Runnable):
    """Names from the true world are used only to write the program."""

    def __init__(
        self, actions: Sequence[str], wording: Wording | None = None, sensor: str = "view"
    ) -> None:
        self.actions, self._wording, self._sensor = actions, wording or Wording(), sensor
        self.theory: Theory = {each.family: () for each in headings(actions).values()} | {AFTER: ()}
        self.stops, self.wraps = Stops(), False
        self._compiled: tuple[object, World] | None = None

    @classmethod
    def named_as(cls, world: World) -> Rules:
        view, (sensor,) = view_of(world), world.sensors
        item = types.inner(view.type)
        pairs = zip(item.glyphs, item.members, strict=True) if isinstance(item, types.Enum) else ()
        sensor = sensor.partition("(")[0]
        table = view.name if isinstance(view, ir.Var) and view.name not in _NEEDED else "board"
        table += "_" * (table == sensor)
        names = {glyph: name + "_" * (name in {*_NEEDED, table, sensor}) for glyph, name in pairs}
        return cls(world.actions, Wording(table, names), sensor)

    def __str__(self) -> str:
        lines = self._wording.lines(self.actions, self.theory, self.stops)
        return "\n".join(["# on a torus"] * self.wraps + lines)

    def text(self, level: Grid | None, goal: str = "", wording: Wording | None = None) -> str:
        """The whole world. Its parameter `level` is the grid that it starts from."""
        table, names = wording = wording or self._wording
        members = " | ".join(f"{name} {quoted(glyph)}" for glyph, name in names.items())
        lines = [f"type Thing = {members}"] * bool(names)
        cell = f"{'torus' if self.wraps else 'grid'}(level.rows, level.cols)"
        lines += [f"state {table}: {'Thing' if names else 'Symbol'}[{cell}] = level"]
        lines += wording.lines(self.actions, self.theory, self.stops)
        lines += [f"sensor {self._sensor} = {table}", *[f"goal {goal}"] * bool(goal)]
        default = f" = {_drawn(level)}" if level else ""
        return "\n".join([f"world {NAME}(level: Map{default}):", *indented(lines), ""])

    def imagine(self, grid: Grid) -> Imagined:
        named = set("".join(grid)) <= self._wording.names.keys()
        key = self.theory, self.stops, self.wraps, len(grid), len(grid[0]), named
        if self._compiled is None or self._compiled[0] != key:
            text = self.text(None, wording=None if named else self._wording._replace(names={}))
            self._compiled = key, Program(_FILE, {_FILE: text}).world(NAME, level=grid)
        return Imagined(self._compiled[1], grid)

    @staticmethod
    def batch(cells: Cells, wraps: bool) -> _Batch:
        count, rows, cols = cells.shape
        grid, table = (
            full_board(types.Cell(rows, cols)),
            Lists(np.full(count, rows * cols), cells.ravel()),
        )
        return _Batch(Planes.of(table, layout(grid.frame)), grid, wraps)


class _Batch(NamedTuple):
    """The learner tries thousands of blocks, so these go straight to the batched runtime."""

    planes: Planes
    grid: Boards
    wraps: bool

    @property
    def shape(self) -> tuple[int, int]:
        return self.grid.frame

    @property
    def cells(self) -> Cells:
        cells: Cells = self.planes.items.reshape(-1, *self.shape)
        return cells

    def matches(self, pattern: Rule, ways: Ints) -> Bools:
        return self._search((pattern,), False, ways).matches()

    def rewritten(self, rules: tuple[Rule, ...], every: bool, ways: Ints, live: Bools) -> _Batch:
        return _Batch(cast(Planes, self._search(rules, every, ways).rewritten(live)), *self[1:])

    def select(self, test: Bools, other: _Batch) -> _Batch:
        return _Batch(self.planes.select(test, other.planes), *self[1:])

    def differences(self, other: _Batch) -> Ints:
        return self.grid.holding(differing(self.planes.digits, other.planes.digits)).count()

    def _search(self, rules: tuple[Rule, ...], every: bool, ways: Ints) -> Rewriting:
        given, lowered = _lowered(rules, every, max(self.shape))
        return Rewriting(self.grid, self.wraps, [lowered], self.planes, ways, *given)


@lru_cache(maxsize=1024)
def _lowered(
    rules: tuple[Rule, ...], every: bool, longest: int
) -> tuple[list[Ints], rewriting.Rules]:
    rules = tuple(each for rule in rules for each in rule.lengths(longest))
    given = "".join(spot.holds + spot.becomes for rule in rules for spot in rule.spots)
    shapes = tuple(
        (rule.shape, rule.edges, tuple((at, len(old), len(new)) for at, old, new, _ in rule.spots))
        for rule in rules
    )
    return [np.array([ord(symbol)]) for symbol in given], _shaped(shapes, every)


_Shape = tuple[Cell, tuple[Direction, ...], tuple[tuple[Cell, int, int], ...]]


@lru_cache(maxsize=256)
def _shaped(shapes: tuple[_Shape, ...], every: bool) -> rewriting.Rules:
    """Blocks that differ only in their symbols share this, and the runtime's work on it."""
    rules, used = [], 0
    for (rows, cols), edges, spots in shapes:
        rules.append(rule := rewriting.Rule(rows, cols, {}, {}, tuple(map(WAYS.index, edges))))
        for (row, col), tests, writes in spots:
            if tests:
                rule.tests[row * cols + col] = tuple(range(used, used + tests))
            if writes:
                rule.writes[row * cols + col] = used + tests
            used += tests + writes
    return rewriting.Rules(tuple(rules), every)


def _drawn(level: Grid) -> str:
    return "\n".join(['"""', *indented(indented([*level, '"""']))])


def is_drawable(level: Grid) -> bool:
    """Whether it survives being written as a map, which drops blank margins."""
    text = _drawn(level)[3:-3]
    return '"""' not in text and tuple(maps.rows_of(text)) == level


def import_line(library: ir.Library, beside: Path) -> str:
    source = library.span.source.name
    standard = {str(modules.standard_path(name)): name for name in modules.standard_modules()}
    own = quoted(Path(os.path.relpath(source, beside.parent)).as_posix())
    return f"from {standard.get(source, own)} import {library.name}"
