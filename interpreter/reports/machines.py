"""A state machine as people read it: from its start, with the way to each state and its moves."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import accumulate, takewhile

from ..core.graphs import Search
from ..engines.automata.machine import LOST, Output, StateMachine
from .colours import LIT
from .diagrams import Card, Move, diagram, wrap
from .svg import MUTED, PAPER, Picture, clipped, column, label
from .values import written

MOST_STATES = 200
_MOST_LINES = 3_000
_SHORT = 32  # characters; a longer reply has its output on a line of its own


def state_names(machine: StateMachine, given: Sequence[str]) -> Sequence[str]:
    return given or [f"s{node}" for node in range(machine.states)]


def output_text(output: Output) -> str:
    return ", ".join(map(written, output))


class Access:
    """A shortest access sequence for each state: from the start, or else from where it stands."""

    def __init__(self, machine: StateMachine) -> None:
        origin = (machine.start or machine.state).node

        def exits(node: int) -> Iterator[tuple[str, int]]:
            row = zip(machine.actions, machine.transitions[node], strict=True)
            return ((action, arrival.node) for action, arrival in row if arrival)

        self._transitions = machine.transitions
        self._search = Search([origin] * (origin != LOST), exits)
        self.order = list(dict.fromkeys([*self._search, *range(machine.states)]))  # nearest first
        self.origin = "start" if machine.start else "where learning ended"

    def way(self, node: int) -> tuple[str, ...] | None:
        number = self._search.numbers.get(node)
        return None if number is None else self._search.path(number)[1]

    def last_moves(self) -> list[tuple[int, int] | None]:
        """For each node, the node and the action from which its way enters it."""
        found: dict[int, tuple[int, int] | None] = dict.fromkeys(self._search.nodes[:1])
        for node in self._search.nodes:
            for action, arrival in enumerate(self._transitions[node]):
                if arrival:
                    found.setdefault(arrival.node, (node, action))
        return [found.get(node) for node in range(len(self._transitions))]

    def text(self, node: int, longest: int = 12) -> str:
        way = self.way(node)
        if not way:
            return "out of reach" if way is None else self.origin
        if len(way) > longest:
            way = (*way[:4], f"… {len(way) - 8:,} more …", *way[-4:])
        return "after " + " ".join(way)


def state_machine(
    machine: StateMachine, names: Sequence[str], asides: Sequence[Sequence[str]] = ()
) -> Picture:
    """The state where it stands is lit, and the one that a reset leads to has a heavy border."""
    names, access = state_names(machine, names), Access(machine)
    place = {node: number for number, node in enumerate(access.order)}
    moves = [list(_moves(machine, node, place, names)) for node in access.order[:MOST_STATES]]
    lines = accumulate(sum(len(move.lines) for move in each) for each in moves)
    shown = max(1, len(list(takewhile(lambda total: total <= _MOST_LINES, lines))))
    cards = [
        Card(
            clipped(names[node]),
            [
                *wrap(access.text(node), 12, _SHORT + 4),
                *map(clipped, asides[node] if asides else ()),
            ],
            LIT if node == machine.state.node else PAPER,
            machine.start is not None and node == machine.start.node,
            {"data_state": node},
        )
        for node in access.order[:shown]
    ]
    drawn = diagram(cards, [move for each in moves[:shown] for move in each])
    if shown == machine.states:
        return drawn
    part = label(f"the first {shown} of {machine.states:,} states", fill=MUTED)
    return column([part, drawn], 12, align=0)


def _moves(
    machine: StateMachine, node: int, place: dict[int, int], names: Sequence[str]
) -> Iterator[Move]:
    """One for each state that it leads to. The commonest reply is folded into "else".

    It is not where a move is unknown or has several outcomes, of which "else" would mislead.
    """
    row = machine.transitions[node]
    replies: dict[tuple[int, str], list[int]] = defaultdict(list)
    for action, arrival in enumerate(row):
        if arrival is not None:
            replies[arrival.node, output_text(arrival.output)].append(action)
    commonest = max(replies.values(), key=len, default=[])
    is_plain = None not in row and len(set(machine.actions)) == len(row)
    folded = commonest if len(commonest) > 1 and is_plain else None
    lines: dict[int, list[str]] = defaultdict(list)
    actions: dict[int, list[int]] = defaultdict(list)
    for (target, output), each in sorted(replies.items(), key=lambda pair: pair[1] is folded):
        inputs = "else" if each is folded else ", ".join(_name(machine, a) for a in each)
        lines[target] += _reply(inputs, output)
        actions[target] += each
    for target in lines:
        marks = {"data_actions": " ".join(map(str, actions[target])), "data_from": node}
        yield Move(place[node], place[target], lines[target], clipped(names[target]), marks)


def _name(machine: StateMachine, action: int) -> str:
    """An input that is called "else" is not the word."""
    name = machine.actions[action]
    return f'"{name}"' if name == "else" else name


def _reply(inputs: str, output: str) -> list[str]:
    whole = f"{inputs} / {output}"
    if len(whole) <= _SHORT:
        return [whole]
    return [*wrap(inputs, 20, _SHORT + 4), *wrap(f"\u00a0/\u00a0{output}", 6)]
