"""A whole model as one table, for the terminal and for JSON."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NamedTuple

from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import StateMachine, unfolded
from ..engines.automata.protocol import UNKNOWN, Machine
from ..engines.automata.register_machine import RegisterMachine
from ..engines.automata.stochastic import StochasticMachine, by_rank
from .chances import chance_text
from .machines import Access, state_names
from .registers import control_automaton
from .values import plain, written

_LONGEST_WAY = 100


class Listing(NamedTuple):
    header: list[str]
    rows: list[list[str]]
    document: dict[str, Any]


@singledispatch
def listing(machine: Machine, names: Sequence[str]) -> Listing:
    return _transitions(unfolded(machine), names)


def _transitions(
    machine: StateMachine, names: Sequence[str], chances: Sequence[Sequence[float]] = ()
) -> Listing:
    """Every transition, nearest first, and a shortest way to each state."""
    names, access = state_names(machine, names), Access(machine)
    rows, states = [], []
    for node in access.order:
        moves: list[dict[str, Any]] = []
        for number, arrival in enumerate(machine.transitions[node]):
            action = machine.actions[number]
            if not arrival and moves and moves[-1]["action"] == action:
                continue  # it has fewer outcomes here than elsewhere
            output = arrival.output if arrival else [UNKNOWN] * len(machine.sensors)
            target = names[arrival.node] if arrival else None
            way = "" if moves else access.text(node, _LONGEST_WAY)
            rows.append([names[node], action, *map(written, output), target or "unknown", way])
            sensed = plain(dict(zip(machine.sensors, output, strict=True)))
            moves.append({"action": action, "sensors": sensed, "next": target})
            if chances:
                moves[-1]["chance"] = chances[node][number] or None
                rows[-1].insert(2, chance_text(chances[node][number]) if arrival else "")
        states.append({"name": names[node], "access": access.way(node), "moves": moves})
    header = ["state", "action", *["chance"] * bool(chances), *machine.sensors, "next"]
    origin = "start" if machine.start else "here"
    return Listing([*header, "the state is"], rows, {"from": origin, "states": states})


@listing.register
def _classes(graph: UpdateGraph, names: Sequence[str]) -> Listing:
    """Each class of tests, and the class whose value it takes at each action."""
    rows, classes = [], []
    for number, (test, value) in enumerate(
        zip(graph.tests, graph.start or graph.state, strict=True)
    ):
        sources = [None if source is None else f"t{source}" for source in graph.edges[number]]
        rows.append([f"t{number}", written(value), *(s or "unknown" for s in sources), str(test)])
        takes = dict(zip(graph.actions, sources, strict=True))
        classes.append(
            {"name": f"t{number}", "test": str(test), "value": plain(value), "takes": takes}
        )
    value = "at the start" if graph.start else "now"
    header = ["class", value, *(f"{action} takes" for action in graph.actions), "canonical test"]
    return Listing(header, rows, {"from": "start" if graph.start else "here", "classes": classes})


@listing.register
def _copies(machine: RegisterMachine, names: Sequence[str]) -> Listing:
    return listing(control_automaton(machine), names)


@listing.register
def _outcomes(machine: StochasticMachine, names: Sequence[str]) -> Listing:
    """An input has a row for each of its outcomes."""
    ranked, chances = by_rank(machine)
    return _transitions(ranked, names, chances)
