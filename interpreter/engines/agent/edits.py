"""The theories that lie one edit from another: to mend a mistake, or to say the same in less."""

import itertools
import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple, get_args

import numpy as np

from ...core.boards import Cell, Direction
from .directions import WAYS
from .evidence import Evidence
from .rules import AFTER, MOST_CHANGED, Block, Cells, Mode, Rule, Spot, Theory

_MOST_AREA = 9  # of the rectangle round them
_MOST_NEAR = 6  # changed cells round a mistake, of which a new rule may take any two or three


class Place(NamedTuple):
    scope: str
    block: int
    rule: int


def places(theory: Theory, scopes: Sequence[str]) -> Iterator[tuple[Place, Rule]]:
    for scope in scopes:
        for number, block in enumerate(theory[scope]):
            yield from ((Place(scope, number, n), rule) for n, rule in enumerate(block.rules))


def with_blocks(theory: Theory, scope: str, first: int, last: int, *blocks: Block) -> Theory:
    kept = (block.normalised() for block in blocks if block.rules)
    return {**theory, scope: (*theory[scope][:first], *kept, *theory[scope][last:])}


def with_rules(theory: Theory, place: Place, *rules: Rule, replacing: int = 1) -> Theory:
    scope, number, first = place
    block = theory[scope][number]
    block = block._replace(rules=(*block.rules[:first], *rules, *block.rules[first + replacing :]))
    return with_blocks(theory, scope, number, number + 1, block)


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
    wrong = _differences(evidence.foreseen(theory).cells[trial], after)

    def rules(scope: str, number: int, turns: bool) -> Iterator[Rule]:
        before = evidence.stage(theory, scope, number).cells[trial]
        facing = way if turns and scope != AFTER else Direction.east
        changes = _changes(before, after, wrong, whole)
        return (rule.turned(facing, Direction.east) for rule in changes)

    for scope in (family, AFTER):
        for number, block in enumerate(theory[scope]):
            for rule in rules(scope, number, block.turns):
                for first in (len(block.rules), 0):
                    place = Place(scope, number, first)
                    yield with_rules(theory, place, rule, replacing=0), place
                for first, old in enumerate(block.rules):
                    if both := _joined(old, rule):
                        place = Place(scope, number, first)
                        yield with_rules(theory, place, both), place
        gaps = {(len(theory[scope]), scope != AFTER), (len(theory[scope]), False), (0, False)}
        for number, turns in sorted(gaps, reverse=True):
            for rule in rules(scope, number, turns):
                block = Block((rule,), "first" if turns else "all", turns)
                place = Place(scope, number, 0)
                yield with_blocks(theory, scope, number, number, block), place
                for contact in () if turns else _contacts(rule):
                    block = Block((contact,), "beside", turns=False)
                    yield with_blocks(theory, scope, number, number, block), place


def _contacts(rule: Rule) -> Iterator[Rule]:
    """Either of two neighbours, taken for the cause of the other's change."""
    for each in (rule.turned(way, Direction.east) for way in WAYS if len(rule.spots) == 2):
        if (contact := each.with_spot(each.spots[0]._replace(becomes=""))).is_contact:
            yield contact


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


# The same rules, run otherwise


def rearrangements(theory: Theory, family: str) -> Iterator[Theory]:
    """With one block in another mode or place, one rule elsewhere, or one rule in more ways."""
    for scope in (family, AFTER):
        for number, block in enumerate(theory[scope]):
            others = [block._replace(mode=mode) for mode in get_args(Mode) if mode != block.mode]
            for way in WAYS if scope == AFTER else ():
                rules = tuple(rule.turned(Direction.east, way) for rule in block.rules)
                others += [block._replace(rules=rules, turns=turns) for turns in (True, False)]
            yield from (with_blocks(theory, scope, number, number + 1, each) for each in others)
            rest = with_blocks(theory, scope, number, number + 1)
            for target in (family, AFTER) if _fits_after(block) else (scope,):
                for gap in range(len(rest[target]) + 1):
                    yield with_blocks(rest, target, gap, gap, block)
    for place, rule in places(theory, (family, AFTER)):
        yield from _moves(theory, place, rule)
        yield from (with_rules(theory, place, *rules) for rules in _stretchings(rule))
        for way in (way for way in WAYS if way not in rule.ways):
            ways = tuple(each for each in WAYS if each == way or each in rule.ways)
            yield with_rules(theory, place, rule._replace(ways=ways))


def _fits_after(block: Block) -> bool:
    """Whether it needs no action's direction."""
    plain = not block.guard or len(block.guard.row) == 1
    return plain and not block.turns and all(rule.ways == WAYS for rule in block.rules)


def _stretchings(rule: Rule) -> Iterator[list[Rule]]:
    """A line made to hold for any length, as of a row of crates or a slide; or up to some."""
    if rule.run is not None:
        yield from (rule.lengths(len(rule.spots) + more) for more in (-1, 0, 1))
        crowded = rule.spliced(rule.run + 1, len(rule.spots)).idle()
        yield from ([too_long, rule] for too_long in crowded.lengths(MOST_CHANGED)[:-1])
    elif max(rule.shape) > 1 == min(rule.shape):
        line = [divmod(place, rule.shape[1]) for place in range(max(rule.shape))]
        rule = rule.having(
            ({at: Spot(at, "") for at in line} | {spot.at: spot for spot in rule.spots}).values()
        )
        for first, last in itertools.combinations_with_replacement(range(1, len(line)), 2):
            if not any(spot.becomes for spot in rule.spots[first:last]):
                for holds in sorted(
                    {spot.holds for spot in rule.spots[first - 1 : last + 1]} - {""}
                ):
                    yield [rule.spliced(first, last, Spot((0, 0), holds, many=True))]


def _moves(theory: Theory, place: Place, rule: Rule) -> Iterator[Theory]:
    """To either end of a block, or to a block of its own: just before, behind, or after all."""
    rest, scope = with_rules(theory, place), place.scope
    home = theory[scope][place.block]
    for number, block in enumerate(rest[scope]):
        for first in (len(block.rules), 0) if block.turns == home.turns else ():
            yield with_rules(rest, Place(scope, number, first), rule, replacing=0)
    for gap in (place.block, place.block + 1) if len(home.rules) > 1 else ():
        yield with_blocks(rest, scope, gap, gap, home._replace(rules=(rule,)))
    if scope != AFTER and rule.ways == WAYS:
        yield with_blocks(rest, AFTER, 0, 0, Block((rule,), "all", home.turns))


def simplifications(theory: Theory, scopes: Sequence[str]) -> Iterator[Theory]:
    """With a rule, a condition or a symbol left out, or with two rules made one."""
    listed = list(places(theory, scopes))
    for scope in scopes:
        for number, block in enumerate(theory[scope]):
            yield with_blocks(theory, scope, number, number + 1)
            if block.guard:
                yield with_blocks(theory, scope, number, number + 1, block._replace(guard=None))
    yield from (with_rules(theory, place) for place, _ in listed)
    for (one, first), (other, second) in itertools.combinations(listed, 2):
        if one[:2] == other[:2] and (both := _joined(first, second)):
            yield with_rules(with_rules(theory, other), one, both)
            yield with_rules(with_rules(theory, other, both), one)
    for place, rule in listed:
        yield with_rules(theory, place, rule._replace(ways=WAYS))
        yield with_rules(theory, place, rule._replace(edges=()))
        for spot in rule.spots:
            if not spot.becomes and len(rule.spots) > 1 and rule.run is None:
                yield with_rules(theory, place, rule.having({*rule.spots} - {spot}))
            fewer = [spot.holds.replace(symbol, "") for symbol in spot.holds]
            for holds in dict.fromkeys(["", *fewer]):
                yield with_rules(theory, place, rule.with_spot(spot._replace(holds=holds)))


def _joined(one: Rule, other: Rule) -> Rule | None:
    """A rule that does what both do, if they write the same."""
    if [spot[::2] for spot in one.spots] != [spot[::2] for spot in other.spots] or (
        one.edges,
        one.run,
    ) != (other.edges, other.run):
        return None
    pairs = zip(one.spots, other.spots, strict=True)
    spots = tuple(a._replace(holds=_either(a.holds, b.holds)) for a, b in pairs)
    return Rule(
        spots, tuple(way for way in WAYS if way in one.ways or way in other.ways), one.edges
    )
