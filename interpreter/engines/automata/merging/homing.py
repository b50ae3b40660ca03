"""Long sessions as many short ones, each opening with a symbol for where it begins."""

from collections import defaultdict
from collections.abc import Iterator
from itertools import takewhile

from . import tuning
from .growing import Edge, Graph
from .steps import END, START, Steps


def seeds(steps: Steps) -> Steps:
    """Each true start, and what follows each frequent context that seems to fix the state."""
    found = _adrift(steps)
    for start in steps.starts:
        _add(found, 0, steps.symbols[start : start + tuning.PIECE])
    contexts = sorted(_homing(steps, [*range(len(steps.symbols))]), key=len, reverse=True)
    for number, places in enumerate(contexts[: tuning.CONTEXTS], 1):
        for place in places[: tuning.PLACES]:
            _add(found, number, steps.symbols[place : place + tuning.SEED_LENGTH])
    return found


def cut(steps: Steps, graph: Graph) -> tuple[Steps, dict[Edge, int]]:
    """The sessions in pieces; and the graph's edges, with those that open the pieces."""
    found = _adrift(steps)
    given = {edge: target for edge, target in graph.targets.items() if edge[0]}
    for state, piece in pieces(steps, graph):
        opening = _add(found, state or 0, piece)
        if state:
            given[0, opening] = state
    return found, given


def pieces(steps: Steps, graph: Graph) -> Iterator[tuple[int | None, list[int]]]:
    """Each with the state that the readings before it point to; None at a session's start."""
    exits: dict[int, dict[int, int]] = defaultdict(dict)  # by symbol and state
    for (state, symbol), target in graph.targets.items():
        row = graph.states[state].rows[graph.steps.pairs[symbol][0]]
        if state and row[symbol] * 10 >= sum(row.values()):
            exits[symbol][state] = target
    for session in steps.sessions():
        began, sure, opening, possible = 0, 0, None, set[int]()
        for place, symbol in enumerate(session, 1):
            targets = exits[symbol]
            possible = {targets[state] for state in possible if state in targets}
            sure = sure + 1 if len(possible) == 1 else 0
            possible = possible or {*targets.values()}
            if sure >= tuning.SURE and place - began >= tuning.PIECE:
                yield opening, session[began:place]
                began, (opening,) = place, possible
        yield opening, session[began:]


def _adrift(steps: Steps) -> Steps:
    found = steps.like(())
    found.adrift = True
    found.symbol(START)
    return found


def _add(found: Steps, number: int, symbols: list[int]) -> int:
    """Gives the symbol that opens the piece. Number 0 stands for a true start."""
    opening = found.symbol((START[0] - number, START[1] - number))
    found.add([opening, *takewhile(END.__ne__, symbols)])
    return opening


def _homing(steps: Steps, places: list[int], length: int = 0) -> Iterator[list[int]]:
    """Lengthen the context of the places backwards until their futures agree."""
    if length and _agree(steps, places, 3):
        yield places
    elif length < tuning.CONTEXT_LENGTH:
        for earlier in _grouped(steps, places, -length - 1).values():
            if len(earlier) >= tuning.FEWEST_PLACES:
                yield from _homing(steps, earlier, length + 1)


def _agree(steps: Steps, places: list[int], depth: int, offset: int = 0) -> bool:
    groups = _grouped(steps, places, offset)
    return len({steps.pairs[symbol][0] for symbol in groups}) == len(groups) and all(
        _agree(steps, group, depth, offset + 1)
        for group in groups.values()
        if len(group) > 1 and offset + 1 < depth
    )


def _grouped(steps: Steps, places: list[int], offset: int) -> dict[int, list[int]]:
    groups, symbols = defaultdict(list), steps.symbols
    for place in places:
        groups[symbols[place + offset]].append(place)
    groups.pop(END, None)
    return groups
