"""Moves that were seen, and how well a theory explains them."""

from collections.abc import Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from ...core.boards import Direction, Ints
from .directions import WAYS, Heading
from .rules import AFTER, Block, Cells, Grid, Rewriter, Theory, cells_of

_CACHED_STAGES = 64
_EAST = np.array([WAYS.index(Direction.east)])


class Trial(NamedTuple):
    before: Grid
    action: str
    after: Grid


class Evidence:
    """Trials on grids of one size, ordered by family. Theories that begin alike share that work."""

    def __init__(
        self, trials: Sequence[Trial], headings: Mapping[str, Heading], rewrite: Rewriter
    ) -> None:
        self.trials = sorted(trials, key=lambda trial: headings[trial.action].family)
        self.headings = [headings[trial.action] for trial in self.trials]
        befores, _, afters = zip(*self.trials, strict=True)
        self._before, self.after = np.split(cells_of([*befores, *afters]), 2)
        self._ways = np.array([WAYS.index(way) for _, way in self.headings])
        families = [family for family, _ in self.headings]
        self.spans = {
            family: slice(first := families.index(family), first + families.count(family))
            for family in dict.fromkeys(families)
        }
        self._rewrite = rewrite
        self._acted = lru_cache(_CACHED_STAGES + len(self.spans))(self._act)
        self._followed = lru_cache(_CACHED_STAGES)(self._follow)

    def errors(self, theory: Theory) -> Ints:
        """For each trial, how many cells the theory gets wrong."""
        wrong = self.foreseen(theory) != self.after
        errors: Ints = np.einsum("ijk->i", wrong.view(np.uint8), dtype=np.int32)
        return errors

    def foreseen(self, theory: Theory) -> Cells:
        return self.stage(theory, AFTER, len(theory[AFTER]))

    def stage(self, theory: Theory, scope: str, place: int) -> Cells:
        """The grids as a block in that place finds them: those of the scope's trials."""
        if scope != AFTER:
            return self._acted(scope, theory[scope][:place])
        return self._followed(tuple(theory[each] for each in self.spans), theory[AFTER][:place])

    def span(self, scope: str) -> slice:
        return self.spans.get(scope, slice(0, len(self.trials) * (scope == AFTER)))

    def _act(self, family: str, blocks: tuple[Block, ...]) -> Cells:
        if not blocks:
            return self._before[self.spans[family]]
        cells, block = self._acted(family, blocks[:-1]), blocks[-1]
        ways = self._ways[self.spans[family]]
        if all(rule.ways == WAYS for rule in block.rules):
            return self._run(block, cells, ways if block.turns else _EAST)
        cells = cells.copy()
        for number, way in enumerate(WAYS):
            if (rows := ways == number).any():
                along = np.array([number]) if block.turns else _EAST
                cells[rows] = self._run(block.facing(way), cells[rows], along)
        return cells

    def _follow(self, actions: tuple[tuple[Block, ...], ...], blocks: tuple[Block, ...]) -> Cells:
        if not blocks:
            return np.concatenate(list(map(self._acted, self.spans, actions)))
        cells = self._followed(actions, blocks[:-1])
        for along in np.arange(len(WAYS))[:, None] if blocks[-1].turns else [_EAST]:
            cells = self._run(blocks[-1], cells, along)
        return cells

    def _run(self, block: Block, cells: Cells, ways: Ints) -> Cells:
        turns = sum(cells.shape[1:]) if block.mode == "repeat" else 1
        for _ in range(turns if block.rules else 0):
            old, cells = cells, self._rewrite(cells, ways, block.rules, block.mode != "first")
            if turns > 1 and np.array_equal(old, cells):
                break
        return cells
