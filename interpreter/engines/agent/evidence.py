"""Moves that were seen, and how well a theory explains them."""

from collections.abc import Callable, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Direction, Ints
from .directions import WAYS, Heading
from .rules import AFTER, Batch, Block, Cells, Grid, Guard, Rule, Spot, Theory, cells_of

_CACHED_STAGES = 64
_MARK = "\x01"  # no grid shows it
_EAST = np.array([WAYS.index(Direction.east)])


class Trial(NamedTuple):
    before: Grid
    action: str
    after: Grid


class Evidence:
    """Trials on grids of one size. Theories that begin alike share that work."""

    def __init__(
        self,
        trials: Sequence[Trial],
        headings: Mapping[str, Heading],
        batch: Callable[[Cells, bool], Batch],
        wraps: bool,
    ) -> None:
        self.trials, self.wraps = trials, wraps
        self.headings = [headings[trial.action] for trial in trials]
        befores, _, afters = zip(*trials, strict=True)
        before, self.after = np.split(cells_of([*befores, *afters]), 2)
        self._before, self._after = batch(before, wraps), batch(self.after, wraps)
        self.ways = np.array([WAYS.index(way) for _, way in self.headings])
        families = np.array([family for family, _ in self.headings])
        self.families: list[str] = sorted({*families.tolist()})
        self._own = {family: families == family for family in self.families}
        self._own[AFTER] = np.ones(len(trials), np.bool_)
        self._acted = lru_cache(_CACHED_STAGES + len(self.families))(self._act)
        self._followed = lru_cache(_CACHED_STAGES)(self._follow)

    def errors(self, theory: Theory) -> Ints:
        """For each trial, how many cells the theory gets wrong."""
        return self.foreseen(theory).differences(self._after)

    def foreseen(self, theory: Theory) -> Batch:
        return self.stage(theory, AFTER, len(theory[AFTER]))

    def stage(self, theory: Theory, scope: str, place: int) -> Batch:
        """The grids as a block in that place finds them. Only the scope's trials have changed."""
        if scope != AFTER:
            return self._acted(scope, theory[scope][:place] if scope in self._own else ())
        return self._followed(tuple(theory[each] for each in self.families), theory[AFTER][:place])

    def passes(self, guard: Guard, grids: Batch) -> Bools:
        ways = self.ways if len(guard.row) > 1 else _EAST
        found = grids.matches(guard.pattern, ways)
        return found if guard.present else ~found

    def _act(self, family: str, blocks: tuple[Block, ...]) -> Batch:
        if not blocks:
            return self._before
        grids, block = self._acted(family, blocks[:-1]), blocks[-1]
        live = self._live(block, grids, family)
        if all(rule.ways == WAYS for rule in block.rules):
            return _run(block, grids, self.ways if block.turns else _EAST, live)
        for number, way in enumerate(WAYS):
            along = np.array([number]) if block.turns else _EAST
            grids = _run(block.facing(way), grids, along, live & (self.ways == number))
        return grids

    def _follow(self, actions: tuple[tuple[Block, ...], ...], blocks: tuple[Block, ...]) -> Batch:
        if not blocks:
            grids = self._acted(self.families[0], actions[0])
            for family, own in zip(self.families[1:], actions[1:], strict=True):
                grids = self._acted(family, own).select(self._own[family], grids) if own else grids
            return grids
        grids, block = self._followed(actions, blocks[:-1]), blocks[-1]
        live = self._live(block, grids, AFTER)
        for along in np.arange(len(WAYS))[:, None] if block.turns else [_EAST]:
            grids = _run(block, grids, along, live)
        return grids

    def _live(self, block: Block, grids: Batch, scope: str) -> Bools:
        own: Bools = self._own[scope]
        return own & self.passes(block.guard, grids) if block.guard else own


def _run(block: Block, grids: Batch, ways: Ints, live: Bools) -> Batch:
    if block.mode == "beside":
        return _beside(block.rules[0], grids, live)
    turns = sum(grids.shape) if block.mode == "repeat" else 1
    for _ in range(turns if block.rules else 0):
        old, grids = grids, grids.rewritten(block.rules, block.mode != "first", ways, live)
        if turns > 1 and not grids.differences(old).any():
            break
    return grids


def _beside(rule: Rule, grids: Batch, live: Bools) -> Batch:
    """Cells are marked first, so that one just changed does not change the next."""
    target = rule.spots[1]
    marking = rule.with_spot(target._replace(becomes=_MARK))
    for way in np.arange(len(WAYS))[:, None]:
        grids = grids.rewritten((marking,), True, way, live)
    return grids.rewritten((Rule((Spot((0, 0), _MARK, target.becomes),)),), True, _EAST, live)
