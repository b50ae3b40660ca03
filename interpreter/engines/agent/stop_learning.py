"""Inducing which moves end an episode, by sequential covering.

A move may stop the world and change no cell, so its pattern cannot grow from a change as a rule
does. It is the actor, and up to two cells near it.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from ...core.boards import Bools, Direction, Ints
from .directions import family_of, turned
from .rule_learning import MOST_RULES, REACH
from .rules import Grid, Pattern

_SPAN = range(-REACH, REACH + 1)
_OFFSETS = [(down, right) for down in _SPAN for right in _SPAN]
_ACTOR = _OFFSETS.index((0, 0))
_DISTANCES = np.abs(_OFFSETS).sum(axis=1)
# Of the patterns on two places; on the diagonal they are one. Fewer cells, then nearer ones.
_COSTS = np.triu(np.add.outer(_DISTANCES, _DISTANCES) + 4 * REACH, 1) + np.diag(_DISTANCES)
_OFF_GRID = 0


class Outcome(NamedTuple):
    grid: Grid  # before the move
    action: str
    stopped: bool


def induce_stops(
    outcomes: Sequence[Outcome], changes: Counter[str]
) -> tuple[dict[str, list[Pattern]], set[str]]:
    """Each action's patterns, and the actions that they do not explain.

    `changes` counts how often moves replaced each symbol. Stops are scarce, one in an episode at
    most, so actions that differ only in direction share patterns unless they are simpler apart.
    """
    views = _views([each.grid for each in outcomes], changes)
    actions = np.array([each.action for each in outcomes])
    stopped = np.array([each.stopped for each in outcomes])

    def cover(family: Mapping[str, Direction]) -> _Cover:
        rows = [np.flatnonzero(actions == action) for action in family]
        turns = [_facing(d) for d in family.values()]
        seen = [views[own][:, turn] for own, turn in zip(rows, turns, strict=True)]
        return _cover(np.concatenate(seen), stopped[np.concatenate(rows)])

    stops: dict[str, list[Pattern]] = {}
    unclear: set[str] = set()
    for action in set(actions[stopped].tolist()):
        if action in stops:
            continue
        family = family_of(action)
        shared, apart = cover(family), {name: cover({name: d}) for name, d in family.items()}
        share = shared.cost <= sum(each.cost for each in apart.values())
        for name, d in family.items():
            patterns, unexplained = shared if share else apart[name]
            stops[name] = [turned(each, Direction.east, d) for each in patterns]
            if unexplained:
                unclear.add(name)
    return stops, unclear


def _facing(direction: Direction) -> list[int]:
    """The order of a view's places that brings the direction round to east."""
    places = turned({at: place for place, at in enumerate(_OFFSETS)}, direction, Direction.east)
    return [places[at] for at in _OFFSETS]


def _views(grids: Sequence[Grid], changes: Counter[str]) -> Ints:
    """The code points round each grid's actor: the symbol that is likeliest to change."""
    cells = np.array(grids).view(np.uint32).reshape(len(grids), len(grids[0]), -1)
    codes, index, counts = np.unique(cells, return_inverse=True, return_counts=True)
    rates = np.array([changes[chr(code)] for code in codes.tolist()]) / counts
    rows, cols = np.divmod(rates[index].reshape(len(grids), -1).argmax(axis=1), cells.shape[2])
    padded = np.pad(cells, [(0, 0), (REACH, REACH), (REACH, REACH)], constant_values=_OFF_GRID)
    windows = sliding_window_view(padded, (1, len(_SPAN), len(_SPAN)))
    return windows[np.arange(len(grids)), rows, cols].reshape(len(grids), -1).astype(np.int64)


class _Cover(NamedTuple):
    patterns: list[Pattern]
    unexplained: int

    @property
    def cost(self) -> int:
        """In cells. A stop that is left unexplained costs as much as the largest pattern."""
        return sum(map(len, self.patterns)) + 3 * self.unexplained


def _cover(views: Ints, stopped: Bools) -> _Cover:
    patterns: list[Pattern] = []
    left, safe = views[stopped], views[~stopped]
    while len(left) and len(patterns) < MOST_RULES:
        found = [_best_in(seed, left, safe) for seed in left[-MOST_RULES:]]
        covered, _, cells = max(found, key=lambda each: each[:2])
        if covered < max(len(cells) - 1, 1):  # three cells would single out nearly any one move
            break
        symbols = {at: None if code == _OFF_GRID else chr(code) for at, code in cells.items()}
        patterns.append({_OFFSETS[at]: symbol for at, symbol in symbols.items()})
        left = left[(left[:, list(cells)] != list(cells.values())).any(axis=1)]
    return _Cover(patterns, len(left))


def _best_in(seed: Ints, stops: Ints, safe: Ints) -> tuple[int, int, dict[int, int]]:
    """The seed's pattern that is in most stops and no safe move: how many, its merit, its cells."""

    def sightings(views: Ints) -> Ints:
        alike = (views[views[:, _ACTOR] == seed[_ACTOR]] == seed).astype(np.float32)
        return np.asarray(np.triu(alike.T @ alike), np.int64)

    covered = sightings(stops) * (sightings(safe) == 0)
    best = int(np.lexsort((_COSTS.ravel(), -covered.ravel()))[0])
    places = _ACTOR, *divmod(best, len(_OFFSETS))
    return int(covered.flat[best]), -int(_COSTS.flat[best]), {at: int(seed[at]) for at in places}
