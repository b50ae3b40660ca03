"""Inducing one action's rules from what it was seen to do.

A rule starts as no more than the cells that changed. It gains conditions on nearby cells only
while it would fire where nothing of the kind happened. So rules err towards boldness, and a
planner that relies on one soon meets the move that corrects it.
"""

import itertools
import math
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from ...core.boards import Boards, Bools, Cell, Direction
from ...core.columns import Maps
from .directions import turned
from .rules import Grid, Pattern, Rule, maps_of, matches

REACH = 2  # how far from a changed cell a condition may lie
# Past these, what an action does is not local, and rules would only memorise it.
MOST_CHANGED = 6
MOST_RULES = 16

Effect = tuple[tuple[Cell, str, str], ...]  # offset, old and new; empty if nothing changed


class Change(NamedTuple):
    origin: Cell  # the first cell that changed
    effect: Effect


class Trial(NamedTuple):
    grid: Grid
    change: Change


def change_between(before: Grid, after: Grid) -> Change:
    cells = [
        (row, col, old, new)
        for row, lines in enumerate(zip(before, after, strict=True))
        if lines[0] != lines[1]
        for col, (old, new) in enumerate(zip(*lines, strict=True))
        if old != new
    ]
    top, left = cells[0][:2] if cells else (0, 0)
    effect = tuple(((row - top, col - left), old, new) for row, col, old, new in cells)
    return Change((top, left), effect)


def induce_rules(trials: Sequence[Trial]) -> tuple[tuple[Rule, ...], int]:
    """The rules, largest effect first, and how many trials they leave unexplained."""
    maps = maps_of([trial.grid for trial in trials])
    effects = Counter(trial.change.effect for trial in trials)
    rules: list[Rule] = []
    unmatched = np.ones(len(trials), np.bool_)
    commonest = [effect for effect, _ in effects.most_common() if 0 < len(effect) <= MOST_CHANGED]
    for effect in sorted(commonest[:MOST_RULES], key=_precedence):
        shown = np.array([trial.change.effect == effect for trial in trials])
        evidence = _Evidence(maps, trials, shown)
        for seed in np.flatnonzero(shown)[:MOST_RULES].tolist():
            if not unmatched[seed] or len(rules) == MOST_RULES:
                continue
            if before := evidence.pattern_from(trials[seed], unmatched):
                rules.append(Rule(before, {offset: new for offset, _, new in effect}))
                unmatched &= ~matches(before, maps).any()
    changed = [bool(trial.change.effect) for trial in trials]
    return tuple(rules), int((unmatched & changed).sum())


def _precedence(effect: Effect) -> tuple[int, list[tuple[str, str]]]:
    """The same in every direction, so that actions which are alike come to read alike."""
    return -len(effect), sorted((old, new) for _, old, new in effect)


def turned_rule(rule: Rule, old: Direction, new: Direction) -> Rule:
    before, after = turned(rule.before, old, new), turned(rule.after, old, new)
    top, left = min(after)
    return Rule(
        {(row - top, col - left): symbol for (row, col), symbol in before.items()},
        {(row - top, col - left): symbol for (row, col), symbol in after.items()},
    )


def borrow(own: Sequence[Rule], offered: Sequence[Rule], tried: Sequence[Grid]) -> tuple[Rule, ...]:
    """An action's rules, with those on offer whose patterns it has never been tried on."""
    rules, maps = list(own), maps_of(tried) if tried else None
    for rule in offered:
        met = maps is not None and matches(rule.before, maps).any().any()
        if not met and rule not in rules and len(rules) < MOST_RULES:
            rules.append(rule)

    def effect(rule: Rule) -> Effect:
        return tuple((at, rule.before[at] or "", new) for at, new in rule.after.items())

    return tuple(sorted(rules, key=lambda rule: _precedence(effect(rule))))


class _Evidence:
    """Where a rule for one effect must match, and where it must not."""

    def __init__(self, maps: Maps, trials: Sequence[Trial], shown: Bools) -> None:
        rows, cols = maps.blank.frame
        places = np.arange(rows * cols).reshape(1, rows, cols)
        origins = np.array([places[0][trial.change.origin] for trial in trials])[:, None, None]
        area = np.ones((1, rows, cols), np.bool_)
        self._maps = maps
        self._right = Boards.from_cells(places == origins, area).only_if(shown)
        self._onward = Boards.from_cells(places >= origins, area)

    def pattern_from(self, seed: Trial, unmatched: Bools) -> Pattern | None:
        pattern: dict[Cell, str | None] = {offset: old for offset, old, _ in seed.change.effect}
        found = matches(pattern, self._maps).only_if(unmatched)
        context = _surroundings(seed)
        while self._counts(found)[1]:
            narrowed = {
                offset: found & matches({offset: symbol}, self._maps)
                for offset, symbol in context.items()
            }
            gains = {offset: self._gain(found, each) for offset, each in narrowed.items()}
            best = max(gains, key=gains.__getitem__)
            if gains[best] == -math.inf:
                return None
            pattern[best], found = context[best], narrowed[best]
        return pattern

    def _gain(self, wide: Boards, narrow: Boards) -> float:
        """Quinlan's information gain, for a condition that rules out some wrong match."""
        (right, wrong), (kept, left) = self._counts(wide), self._counts(narrow)
        if left >= wrong:
            return -math.inf
        return kept * math.log(kept / (kept + left) * (right + wrong) / right)

    def _counts(self, found: Boards) -> tuple[int, int]:
        """Right and wrong matches. Only the first fires, so one after a right one is neither."""
        right = (found & self._right).any()
        return int(right.sum()), int((found - self._onward.only_if(right)).count().sum())


def _surroundings(trial: Trial) -> Pattern:
    """What lay around the changed cells, nearest first."""
    steps = sorted(
        itertools.product(range(-REACH, REACH + 1), repeat=2), key=lambda step: math.hypot(*step)
    )
    offsets = [
        (row + down, col + right) for down, right in steps for (row, col), *_ in trial.change.effect
    ]
    cells = {(r, c): symbol for r, line in enumerate(trial.grid) for c, symbol in enumerate(line)}
    top, left = trial.change.origin
    return {(down, right): cells.get((top + down, left + right)) for down, right in offsets}
