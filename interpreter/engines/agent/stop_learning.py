"""Inducing which moves end an episode, by sequential covering.

A move may stop the world and change no cell, so its pattern cannot grow from a change as a rule
does. It is the actor, and up to two cells near it. Or the grid that the move leaves tells: some
symbol is gone, or two touch.
"""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import NamedTuple

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from ...core.boards import Bools, Direction, Ints
from .directions import Heading, turned
from .rule_learning import MOST_RULES
from .rules import OFF_GRID, REACH, Cells, Grid, Pattern, Stops, cells_of, padded

_SPAN = range(-REACH, REACH + 1)
_OFFSETS = [(down, right) for down in _SPAN for right in _SPAN]
_ACTOR = _OFFSETS.index((0, 0))
_DISTANCES = np.abs(_OFFSETS).sum(axis=1)
# Of the patterns on two places; on the diagonal they are one. Fewer cells, then nearer ones.
_COSTS = np.triu(np.add.outer(_DISTANCES, _DISTANCES) + 4 * REACH, 1) + np.diag(_DISTANCES)


class Outcome(NamedTuple):
    grid: Grid  # before the move
    action: str
    stopped: bool
    left: Grid  # after it


def induce_stops(
    outcomes: Sequence[Outcome], headings: Mapping[str, Heading], actors: set[str], wraps: bool
) -> tuple[Stops, set[str]]:
    """The simplest account of the stops, and the actions that it does not explain."""
    grids, names, ends, lefts = zip(*outcomes, strict=True)
    before, after = cells_of(grids), cells_of(lefts)
    views, actions, stopped = _views(before, after, actors, wraps), np.array(names), np.array(ends)
    signs = {sign: seen for sign, seen in _signs(after, stopped, wraps) if not seen[~stopped].any()}
    stops, left = Stops(), np.ones(len(outcomes), np.bool_)
    best = _by_action(views, actions, stopped, headings)
    for sign in sorted(signs, key=lambda sign: (-signs[sign].sum(), len(sign))):
        rest = left & ~signs[sign]
        other = _by_action(views[rest], actions[rest], stopped[rest], headings)
        if other.cost + len(sign) <= best.cost:
            best, left = other, rest
            if len(sign) == 1:
                stops = stops._replace(lacking=stops.lacking + sign)
            else:
                stops = stops._replace(touching=(*stops.touching, (sign[0], sign[1])))
    return stops._replace(before=best.patterns), best.unclear


def _signs(after: Cells, stopped: Bools, wraps: bool) -> Iterator[tuple[str, Bools]]:
    """Where each symbol is missing, and where each pair touches."""
    wide = padded(after, int(wraps), wraps)
    planes = {chr(code): wide == code for code in np.unique(after).tolist()}
    for symbol, plane in planes.items():
        if (missing := ~plane.any(axis=(1, 2))).any():
            yield symbol, missing
    for (one, a), (other, b) in itertools.combinations(planes.items(), 2):
        down = (a[:, 1:] & b[:, :-1] | b[:, 1:] & a[:, :-1]).any(axis=(1, 2))
        across = (a[:, :, 1:] & b[:, :, :-1] | b[:, :, 1:] & a[:, :, :-1]).any(axis=(1, 2))
        if (down | across)[stopped].sum() > 1:
            yield one + other, down | across


class _Account(NamedTuple):
    patterns: dict[str, list[Pattern]]
    unclear: set[str]
    cost: int


def _by_action(
    views: Ints, actions: NDArray[np.str_], stopped: Bools, headings: Mapping[str, Heading]
) -> _Account:
    """Stops are scarce, so a family of actions shares patterns unless they are simpler apart."""

    def cover(family: Mapping[str, Direction]) -> _Cover:
        rows = [np.flatnonzero(actions == action) for action in family]
        turns = [_facing(d) for d in family.values()]
        seen = [views[own][:, turn] for own, turn in zip(rows, turns, strict=True)]
        return _cover(np.concatenate(seen), stopped[np.concatenate(rows)])

    stops: dict[str, list[Pattern]] = {}
    unclear, cost = set(), 0
    for head in sorted({headings[action].family for action in actions[stopped].tolist()}):
        family = {name: way for name, (first, way) in headings.items() if first == head}
        shared, apart = cover(family), {name: cover({name: d}) for name, d in family.items()}
        least = min(shared.cost, sum(each.cost for each in apart.values()))
        cost += least
        for name, d in family.items():
            patterns, unexplained = shared if shared.cost == least else apart[name]
            stops[name] = [turned(each, Direction.east, d) for each in patterns]
            if unexplained:
                unclear.add(name)
    return _Account(stops, unclear, cost)


def _facing(direction: Direction) -> list[int]:
    """The order of a view's places that brings the direction round to east."""
    places = turned({at: place for place, at in enumerate(_OFFSETS)}, direction, Direction.east)
    return [places[at] for at in _OFFSETS]


def _views(cells: Cells, after: Cells, actors: set[str], wraps: bool) -> Ints:
    """The code points round each grid's actor: of those symbols, the likeliest to change."""
    codes, index, counts = np.unique(cells, return_inverse=True, return_counts=True)
    rates = np.bincount(index[cells != after], minlength=len(codes)) / counts
    rates += np.isin(codes, list(map(ord, actors))) * (rates >= rates.max() / 4)
    rows, cols = np.divmod(rates[index].reshape(len(cells), -1).argmax(axis=1), cells.shape[2])
    windows = sliding_window_view(padded(cells, REACH, wraps), (1, len(_SPAN), len(_SPAN)))
    return windows[np.arange(len(cells)), rows, cols].reshape(len(cells), -1).astype(np.int64)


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
        symbols = {at: None if code == OFF_GRID else chr(code) for at, code in cells.items()}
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
