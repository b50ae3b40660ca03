"""Keeping a rule from firing where it is wrong, by what its right uses have in common.

Every use of the rule is found, with the cells round it. The conditions that best tell the right
uses from the wrong are proposed, by the information gain of FOIL (Quinlan 1990).
"""

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools, Cell, Direction, Ints
from .directions import WAYS, facing_east
from .edits import Place, with_blocks, with_rules
from .evidence import Evidence
from .rules import AFTER, OFF_GRID, REACH, Cells, Guard, Rule, Spot, Theory, padded

_MOST_ALTERNATIVES = 2  # in a new condition
_MOST_PROPOSED = 8  # conditions, of which each is then judged
_LEAST_FOR_A_GUARD = 2  # moves in which the rule was right; one would be learned by heart


class _Uses(NamedTuple):
    trials: Ints
    right: Bools
    views: Cells  # for each, the symbol at each of the offsets


class _Option(NamedTuple):
    allowed: Bools  # of the symbols at an offset
    rules: tuple[Rule, ...]  # an exception may come before the rule


def narrowings(
    theory: Theory, place: Place, evidence: Evidence, worse: Bools
) -> Iterator[tuple[Theory, Place]]:
    """With the rule at that place kept from firing in some of the `worse` trials."""
    rule = theory[place.scope][place.block].rules[place.rule]
    offsets = _round(rule)
    plain = rule.run is None and theory[place.scope][place.block].mode != "beside"
    uses = _uses(theory, place, evidence, offsets) if offsets and plain else None
    if uses is None or not (wrong := ~uses.right & worse[uses.trials]).any():
        return
    right_trials, wrong_trials = np.unique(uses.trials[uses.right]), np.unique(uses.trials[wrong])
    if place.scope != AFTER:
        faulty = WAYS[evidence.ways[wrong_trials[-1]]]
        if ways := tuple(way for way in rule.ways if way != faulty):
            yield with_rules(theory, place, rule._replace(ways=ways)), place
    if len(right_trials):
        for rules in _conditions(rule, offsets, uses.views[uses.right], uses.views[wrong]):
            moved = place._replace(rule=place.rule + len(rules) - 1)
            yield with_rules(theory, place, *rules), moved
    if len(right_trials) >= _LEAST_FOR_A_GUARD:
        yield from _guarded(theory, place, evidence, right_trials, wrong_trials)


def _round(rule: Rule) -> list[Cell]:
    """Nearest first."""
    steps = list(itertools.product(range(-REACH, REACH + 1), repeat=2))
    changed = [spot.at for spot in rule.spots if spot.becomes]
    near = {(row + down, col + right) for row, col in changed for down, right in steps}
    return sorted(near, key=lambda at: (min(math.dist(at, each) for each in changed), at))


def _uses(theory: Theory, place: Place, evidence: Evidence, offsets: list[Cell]) -> _Uses | None:
    scope, block = place.scope, theory[place.scope][place.block]
    rule = block.rules[place.rule]
    before, after = (evidence.stage(theory, scope, place.block + n) for n in (0, 1))
    fired = (before.differences(after) > 0) & np.isin(evidence.ways, [*map(WAYS.index, rule.ways)])
    stages = before.cells, after.cells, evidence.foreseen(theory).cells, evidence.after
    found = []
    for number, facing in enumerate(WAYS) if block.turns else [(1, Direction.east)]:
        own = fired & (evidence.ways == number) if block.turns and scope != AFTER else fired
        if len(trials := np.flatnonzero(own)):
            turned = facing_east(np.concatenate([each[trials] for each in stages]), facing)
            uses = _uses_facing_east(rule, turned, offsets, evidence.wraps)
            found.append(uses._replace(trials=trials[uses.trials]))
    return _Uses(*map(np.concatenate, zip(*found, strict=True))) if found else None


def _uses_facing_east(rule: Rule, stages: Cells, offsets: list[Cell], wraps: bool) -> _Uses:
    """The grids come four times: before the block, after it, as foreseen, and as they were."""
    margin, (_, rows, cols) = REACH + max(rule.shape), stages.shape
    before, after, foreseen, truth = np.split(padded(stages, margin, wraps), 4)
    fits = np.ones((len(before), rows, cols), np.bool_)
    for (down, right), holds, becomes, _ in rule.spots:
        window = np.s_[:, margin + down :, margin + right :]
        old, new = (each[window][:, :rows, :cols] for each in (before, after))
        fits &= np.any([old == ord(each) for each in holds] or [old != OFF_GRID], axis=0)
        fits &= not becomes or new == ord(becomes)
    trials, tops, lefts = (each[:, None] for each in np.nonzero(fits))

    def under(grids: Cells, cells: list[Cell]) -> Cells:
        down, right = np.array(cells).T + margin
        symbols: Cells = grids[trials, tops + down, lefts + right]
        return symbols

    written = [spot.at for spot in rule.spots if spot.becomes]
    old, new, expected, seen = (under(each, written) for each in (before, after, foreseen, truth))
    used = np.flatnonzero((old != new).any(axis=1))
    right = (new == seen).all(axis=1) | (expected == seen).all(axis=1)
    return _Uses(trials[used, 0], right[used], under(before, offsets)[used])


def _conditions(
    rule: Rule, offsets: list[Cell], rights: Cells, wrongs: Cells
) -> list[tuple[Rule, ...]]:
    codes = np.union1d(rights, wrongs)
    symbols = [chr(code) * (code != OFF_GRID) for code in codes.tolist()]
    goods, bads = ((views[:, :, None] == codes).sum(axis=0) for views in (rights, wrongs))
    before, scored = math.log(len(rights) / (len(rights) + len(wrongs))), {}
    for at, good, bad in zip(offsets, goods, bads, strict=True):
        for allowed, rules in _options(rule, at, symbols, good, bad):
            if (kept := good @ allowed) and (left := bad @ allowed) < len(wrongs):
                scored[rules] = kept * (math.log(kept / (kept + left)) - before)
    return sorted(scored, key=lambda rules: -scored[rules])[:_MOST_PROPOSED]


def _options(rule: Rule, at: Cell, symbols: list[str], good: Ints, bad: Ints) -> Iterator[_Option]:
    """What was seen there in right uses, or most often; or anything but what marks the wrong."""
    own = {spot.at: spot for spot in rule.spots}
    spot, numbers = own.get(at, Spot(at, "")), np.arange(len(symbols))
    near = any(math.dist(at, other) <= 1 for other in own)

    def requiring(holds: str) -> tuple[Rule, ...]:
        return (rule.with_spot(spot._replace(holds=holds)),)

    def excepting(holds: str) -> tuple[Rule, ...]:
        return rule.idle().with_spot(Spot(at, holds)), rule

    for allowed in (good > 0, numbers == good.argmax()):
        seen = list(itertools.compress(symbols, allowed))
        if all(seen) and (at in own or len(seen) <= _MOST_ALTERNATIVES):
            yield _Option(allowed, requiring("".join(seen)))
        elif seen == [""] and (side := _side(rule, at)):
            edges = tuple(way for way in WAYS if way in (side, *rule.edges))
            yield _Option(allowed, (rule._replace(edges=edges),))
    if not good[worst := (bad * (good == 0)).argmax()]:
        if not symbols[worst] or len(spot.holds) > 1:
            yield _Option(numbers != worst, requiring(spot.holds.replace(symbols[worst], "")))
        elif near:
            yield _Option(numbers != worst, excepting(symbols[worst]))


def _side(rule: Rule, at: Cell) -> Direction | None:
    """The side of the pattern against which the offset lies."""
    rows, cols = rule.shape
    inside = ((way, at[0] - way.step[0], at[1] - way.step[1]) for way in WAYS)
    sides = (way for way, row, col in inside if 0 <= row < rows and 0 <= col < cols)
    return None if 0 <= at[0] < rows and 0 <= at[1] < cols else next(sides, None)


def _guarded(
    theory: Theory, place: Place, evidence: Evidence, rights: Ints, wrongs: Ints
) -> Iterator[tuple[Theory, Place]]:
    """With its block run only if the grid has something, or lacks it, anywhere at all."""
    scope, number, _ = place
    block, grids = theory[scope][number], evidence.stage(theory, scope, number)
    if block.guard or len(np.intersect1d(rights, wrongs)) > len(wrongs) / 2:
        return
    sample = facing_east(grids.cells[rights[:1]], evidence.headings[rights[0]].way)[0]
    rows = ["".join(map(chr, row)) for row in sample.tolist()]
    every = "".join(map(chr, np.unique(grids.cells[wrongs]).tolist()))
    guards = [Guard(symbol, symbol in "".join(rows)) for symbol in sorted({*every}.union(*rows))]
    if scope != AFTER:
        pairs = {row[first : first + 2] for row in rows for first in range(len(row) - 1)}
        guards += [Guard(pair, True) for pair in sorted(pairs)]
    passing = {guard: evidence.passes(guard, grids) for guard in guards}
    left = {guard: each[wrongs].sum() for guard, each in passing.items() if each[rights].all()}
    if left and left[best := min(left, key=left.__getitem__)] < len(wrongs) / 2:
        yield with_blocks(theory, scope, number, number + 1, block._replace(guard=best)), place
