"""Whether the outputs of a log are sure, or show glitches or chance."""

from collections.abc import Callable, Iterator
from itertools import pairwise, starmap
from math import log as ln

from . import tuning
from .evidence import Row
from .growing import Graph
from .steps import Session, Steps


def contradictions(steps: Steps) -> tuple[list[tuple[int, int]], int]:
    """Places with one past and input but two outputs; and how many steps repeat another's past."""
    pairs, clashes, repeated = steps.pairs, [], 0
    spelt = ([pairs[symbol] for symbol in session] for session in steps.sessions())
    for (one, first), (other, second) in pairwise(sorted(zip(spelt, steps.starts, strict=True))):
        for step, (mine, theirs) in enumerate(zip(one, other, strict=False)):
            if mine != theirs:
                if mine[0] == theirs[0]:
                    clashes.append((min(first, second) + step, max(first, second) + step))
                break
            repeated += not steps.looks or mine[0] in steps.looks
    return sorted(clashes), repeated


def _tallies(graph: Graph) -> list[tuple[int, int]]:
    """For each row, the observations outside its commonest output, and all of them."""
    rows = (row for state in graph.states[graph.steps.adrift :] for row in state.rows.values())
    return [(sum(row.values()) - max(row.values()), sum(row.values())) for row in rows]


def minority(graph: Graph) -> float:
    tallies = _tallies(graph)
    return sum(odd for odd, _ in tallies) / max(1, sum(seen for _, seen in tallies))


def is_chance(graph: Graph) -> bool:
    """Glitches fall anywhere at a low rate; chance is common, or sits on certain transitions."""
    tallies = _tallies(graph)
    return minority(graph) > tuning.GLITCHY or any(starmap(_too_many(tallies), tallies))


def unglitched(graph: Graph) -> Steps:
    """Its sessions, each up to the first odd output that may be a glitch."""
    tallies = _tallies(graph)
    roughly = _too_many(tallies)
    too_many = _too_many([tally for tally in tallies if not roughly(*tally)] or tallies)

    def odd(row: Row) -> list[int]:
        """A row with too many keeps its runner-up, and any other output that is too common."""
        seen, ranked = sum(row.values()), sorted(row, key=row.__getitem__, reverse=True)
        kept = 1 + too_many(seen - row[ranked[0]], seen)
        return [symbol for symbol in ranked[kept:] if not too_many(row[symbol], seen)]

    glitches = {(s.number, y) for s in graph.states for row in s.rows.values() for y in odd(row)}

    def cut(session: Session) -> Iterator[int]:
        state = 0
        for symbol in session:
            if (state, symbol) in glitches:
                return
            yield symbol
            state = graph.targets[state, symbol]

    return graph.steps.like(map(cut, graph.steps.sessions()))


def _too_many(tallies: list[tuple[int, int]]) -> Callable[[int, int], bool]:
    """Whether so many odd outputs of so many are too many for the other rows' rate.

    By Chernoff's bound, allowing for uneven glitches.
    """
    all_odd, total = sum(odd for odd, _ in tallies), sum(seen for _, seen in tallies)

    def test(odd: int, seen: int) -> bool:
        usual = tuning.UNEVEN * max(1, all_odd - odd + 1) / max(1, total - seen + 1)
        if (share := odd / seen) <= usual:
            return False
        surprise = odd * ln(share / usual) + (seen - odd) * ln((1 - share) / (1 - usual))
        return surprise > ln(len(tallies)) + tuning.CLEARLY

    return test


def thin(graph: Graph) -> float:
    tallies = _tallies(graph)
    return sum(seen < tuning.FEW for _, seen in tallies) / max(1, len(tallies))
