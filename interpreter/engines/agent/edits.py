"""The theories that lie one edit from another: to mend a mistake, or to say the same in less."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from ...core.boards import Cell, Direction, Ints
from .directions import WAYS, turned
from .evidence import Evidence
from .rules import AFTER, REACH, Block, Cells, Mode, Rule, Spot, Theory

MOST_CHANGED = 6  # cells, by one rule
_MOST_AREA = 9  # of the rectangle round them
_MOST_NEAR = 6  # changed cells round a mistake, of which a new rule may take any two or three
_MOST_WITNESSES = 12  # moves in which a rule was right, to tell what a wrong one lacked
_MOST_LOOKS = 40  # moves in which those are sought
_MOST_ALTERNATIVES = 2  # in a new condition


class Place(NamedTuple):
    scope: str
    block: int
    rule: int


def places(theory: Theory, scopes: Sequence[str]) -> Iterator[tuple[Place, Rule]]:
    for scope in scopes:
        for number, block in enumerate(theory[scope]):
            yield from ((Place(scope, number, n), rule) for n, rule in enumerate(block.rules))


def _with_blocks(theory: Theory, scope: str, first: int, last: int, *blocks: Block) -> Theory:
    kept = (block for block in blocks if block.rules)
    return {**theory, scope: (*theory[scope][:first], *kept, *theory[scope][last:])}


def _with_rules(theory: Theory, place: Place, *rules: Rule, replacing: int = 1) -> Theory:
    scope, number, first = place
    block = theory[scope][number]
    block = block._replace(rules=(*block.rules[:first], *rules, *block.rules[first + replacing :]))
    return _with_blocks(theory, scope, number, number + 1, block)


def _with_spot(rule: Rule, old: Spot, *new: Spot) -> Rule:
    return rule.having([*(spot for spot in rule.spots if spot.at != old.at), *new])


def _either(*symbols: str) -> str:
    return "".join(sorted(set("".join(symbols)))) if all(symbols) else ""


# New rules


def additions(
    theory: Theory, evidence: Evidence, trial: int, whole: bool
) -> Iterator[tuple[Theory, Place]]:
    """With a rule for a few of the cells that the trial changed, in each place where it may go.

    A rule for the `whole` change would tie independent things together, so it is a last resort.
    """
    family, way = evidence.headings[trial]
    after = evidence.after[trial]
    wrong = _differences(evidence.foreseen(theory)[trial], after)

    def rules(scope: str, number: int, turns: bool) -> Iterator[Rule]:
        before = evidence.stage(theory, scope, number)[trial - evidence.span(scope).start]
        facing = way if turns and scope != AFTER else Direction.east
        changes = _changes(before, after, wrong, whole)
        return (rule.turned(facing, Direction.east) for rule in changes)

    for scope in (family, AFTER):
        for number, block in enumerate(theory[scope]):
            for rule in rules(scope, number, block.turns):
                for first in (len(block.rules), 0):
                    place = Place(scope, number, first)
                    yield _with_rules(theory, place, rule, replacing=0), place
                for first, old in enumerate(block.rules):
                    if both := _joined(old, rule):
                        place = Place(scope, number, first)
                        yield _with_rules(theory, place, both), place
        gaps = {(len(theory[scope]), scope != AFTER), (len(theory[scope]), False), (0, False)}
        for number, turns in sorted(gaps, reverse=True):
            for rule in rules(scope, number, turns):
                block = Block((rule,), "first" if turns else "all", turns)
                yield _with_blocks(theory, scope, number, number, block), Place(scope, number, 0)


def _differences(one: Cells, other: Cells) -> list[Cell]:
    return [(row, col) for row, col in np.argwhere(one != other).tolist()]


def _changes(before: Cells, after: Cells, wrong: list[Cell], whole: bool) -> Iterator[Rule]:
    changed = _differences(before, after)
    spots = [Spot(at, chr(before[at]), chr(after[at])) for at in changed]
    if whole and 0 < len(spots) <= MOST_CHANGED:
        rule = Rule(()).having(spots)
        if math.prod(rule.shape) <= _MOST_AREA:
            yield rule
    seed = next((at for at in wrong if at in changed), None)
    near = sorted(spots, key=lambda spot: math.dist(spot.at, seed))[:_MOST_NEAR] if seed else []
    for spot in near[:1]:  # perhaps a neighbour that stayed as it was is the cause
        for at in ((spot.at[0] + way.step[0], spot.at[1] + way.step[1]) for way in WAYS):
            if min(at) >= 0 and np.less(at, before.shape).all() and at not in changed:
                yield Rule(()).having([spot, Spot(at, chr(before[at]))])
    for size, girth in ((1, 2), (2, 4), (3, 4)):  # a pair may have a gap, or lie on a diagonal
        for group in itertools.combinations(near, size):
            rule = Rule(()).having(group)
            if sum(rule.shape) <= girth and any(spot.at in wrong for spot in group):
                yield rule
    for one, other in itertools.combinations(near, 2):  # the ends of a train that has moved on
        (top, left), (bottom, right) = sorted((one.at, other.at))
        in_line = top == bottom or left == right
        if in_line and one.holds == other.becomes and math.dist(one.at, other.at) < MOST_CHANGED:
            line = itertools.product(range(top, bottom + 1), range(left, right + 1))
            yield Rule(()).having(
                Spot(at, chr(before[at]), chr(after[at]) * (at in changed)) for at in line
            )


# Narrower rules


def narrowings(
    theory: Theory, place: Place, evidence: Evidence, errors: Ints, worse: Ints
) -> Iterator[tuple[Theory, Place]]:
    """With a rule kept from firing in one of the `worse` trials, by what its right uses had."""
    scope, block = place.scope, theory[place.scope][place.block]
    rule, span = block.rules[place.rule], evidence.span(scope)
    before, after = (evidence.stage(theory, scope, place.block + n) for n in (0, 1))
    fired = np.flatnonzero((before != after).any(axis=(1, 2))) + span.start

    def sightings(trials: Ints, right: bool) -> Iterator[tuple[Direction, dict[Cell, str]]]:
        for trial in trials.tolist():
            way, row = evidence.headings[trial].way, trial - span.start
            facings = (WAYS if scope == AFTER else [way]) if block.turns else [Direction.east]
            for facing in facings if way in rule.ways else ():
                views = _views(rule, facing, before[row], after[row], evidence.after[trial])
                yield from ((way, view) for came_true, view in views if came_true == right)

    wrong = next(sightings(np.intersect1d(fired, worse)[::-1], right=False), None)
    if wrong is None:
        return
    scattered = np.arange(len(fired)) % _MOST_WITNESSES
    rights = sightings(fired[np.lexsort((scattered, errors[fired] > 0))][:_MOST_LOOKS], right=True)
    witnesses = [view for _, view in itertools.islice(rights, _MOST_WITNESSES)]
    if scope != AFTER and (ways := tuple(way for way in rule.ways if way != wrong[0])):
        yield _with_rules(theory, place, rule._replace(ways=ways)), place
    own = {spot.at: spot for spot in rule.spots}
    for at in _round(rule) if witnesses else ():
        symbol, spot = wrong[1].get(at), own.get(at, Spot(at, ""))
        seen = {view.get(at) for view in witnesses}
        if symbol in seen:
            continue
        if None not in seen:
            holds = spot.holds.replace(symbol or " ", "") or _either(*filter(None, seen))
            holds = holds if symbol else ""
            if at in own or len(holds) <= _MOST_ALTERNATIVES:
                narrower = _with_spot(rule, spot, spot._replace(holds=holds))
                yield _with_rules(theory, place, narrower), place
        if symbol and (at in own or any(math.dist(at, other) == 1 for other in own)):
            idle = rule._replace(spots=tuple(Spot(*each[:2]) for each in rule.spots))
            exception = _with_spot(idle, spot, Spot(at, "" if seen == {None} else symbol))
            yield _with_rules(theory, place, exception, rule), place._replace(rule=place.rule + 1)


def _round(rule: Rule) -> list[Cell]:
    steps = list(itertools.product(range(-REACH, REACH + 1), repeat=2))
    changed = [spot.at for spot in rule.spots if spot.becomes]
    return sorted({(row + down, col + right) for row, col in changed for down, right in steps})


def _views(
    rule: Rule, facing: Direction, before: Cells, after: Cells, truth: Cells
) -> Iterator[tuple[bool, dict[Cell, str]]]:
    """Where the rule fired: whether what it wrote came true, and the grid as the rule faces it."""
    spots = turned({spot.at: spot for spot in rule.spots}, Direction.east, facing)
    written = {at: ord(spot.becomes) for at, spot in spots.items() if spot.becomes}
    grid = {
        (r, c): chr(code) for r, row in enumerate(before.tolist()) for c, code in enumerate(row)
    }
    origins = {
        (r - down, c - right) for r, c in _differences(before, after) for down, right in written
    }
    for top, left in sorted(origins):
        under = (grid.get((top + down, left + right)) for down, right in spots)
        pairs = zip(under, spots.values(), strict=True)
        if all(symbol and symbol in (spot.holds or symbol) for symbol, spot in pairs):
            right = all(truth[top + r, left + c] == code for (r, c), code in written.items())
            view = {(row - top, col - left): symbol for (row, col), symbol in grid.items()}
            yield right, turned(view, facing, Direction.east)


# The same rules, run otherwise


def rearrangements(theory: Theory, family: str) -> Iterator[Theory]:
    """With one block in another mode or place, one rule elsewhere, or one rule in more ways."""
    for scope in (family, AFTER):
        for number, block in enumerate(theory[scope]):
            others = [block._replace(mode=mode) for mode in get_args(Mode) if mode != block.mode]
            for way in WAYS if scope == AFTER else ():
                rules = tuple(rule.turned(Direction.east, way) for rule in block.rules)
                others += [Block(rules, block.mode, turns) for turns in (True, False)]
            yield from (_with_blocks(theory, scope, number, number + 1, each) for each in others)
            rest = _with_blocks(theory, scope, number, number + 1)
            fixed = not block.turns and all(rule.ways == WAYS for rule in block.rules)
            for target in (family, AFTER) if fixed else (scope,):
                for gap in range(len(rest[target]) + 1):
                    yield _with_blocks(rest, target, gap, gap, block)
    for place, rule in places(theory, (family, AFTER)):
        yield from _moves(theory, place, rule)
        for way in (way for way in WAYS if way not in rule.ways):
            ways = tuple(each for each in WAYS if each == way or each in rule.ways)
            yield _with_rules(theory, place, rule._replace(ways=ways))


def _moves(theory: Theory, place: Place, rule: Rule) -> Iterator[Theory]:
    """To either end of a block, or to a block of its own just before or behind."""
    rest, scope = _with_rules(theory, place), place.scope
    home = theory[scope][place.block]
    for number, block in enumerate(rest[scope]):
        for first in (len(block.rules), 0) if block.turns == home.turns else ():
            yield _with_rules(rest, Place(scope, number, first), rule, replacing=0)
    for gap in (place.block, place.block + 1) if len(home.rules) > 1 else ():
        yield _with_blocks(rest, scope, gap, gap, home._replace(rules=(rule,)))


def simplifications(theory: Theory, scopes: Sequence[str]) -> Iterator[Theory]:
    """With a rule, a condition or a symbol left out, or with two rules made one."""
    listed = list(places(theory, scopes))
    for scope in scopes:
        yield from (_with_blocks(theory, scope, n, n + 1) for n in range(len(theory[scope])))
    yield from (_with_rules(theory, place) for place, _ in listed)
    for (one, first), (other, second) in itertools.combinations(listed, 2):
        if one[:2] == other[:2] and (both := _joined(first, second)):
            yield _with_rules(_with_rules(theory, other), one, both)
            yield _with_rules(_with_rules(theory, other, both), one)
    for place, rule in listed:
        yield _with_rules(theory, place, rule._replace(ways=WAYS))
        for spot in rule.spots:
            if not spot.becomes and len(rule.spots) > 1:
                yield _with_rules(theory, place, _with_spot(rule, spot))
            fewer = [spot.holds.replace(symbol, "") for symbol in spot.holds]
            for holds in dict.fromkeys(["", *fewer]):
                narrower = _with_spot(rule, spot, spot._replace(holds=holds))
                yield _with_rules(theory, place, narrower)


def _joined(one: Rule, other: Rule) -> Rule | None:
    """A rule that does what both do, if they write the same."""
    if [spot[::2] for spot in one.spots] != [spot[::2] for spot in other.spots]:
        return None
    pairs = zip(one.spots, other.spots, strict=True)
    spots = tuple(a._replace(holds=_either(a.holds, b.holds)) for a, b in pairs)
    return Rule(spots, tuple(way for way in WAYS if way in one.ways or way in other.ways))
