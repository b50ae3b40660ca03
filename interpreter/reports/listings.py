"""A whole model as one table, for the terminal and for JSON."""

from collections.abc import Sequence
from functools import singledispatch
from typing import Any, NamedTuple

from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import unfolded
from ..engines.automata.protocol import UNKNOWN, Machine
from ..engines.automata.register_machine import RegisterMachine
from ..engines.automata.stochastic import StochasticMachine
from .chances import with_chances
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
    """Every transition, nearest first, and a shortest way to each state."""
    listed = unfolded(machine)
    names, access = state_names(listed, names), Access(listed)
    rows, states = [], []
    for node in access.order:
        moves: list[dict[str, Any]] = []
        for action, arrival in zip(listed.actions, listed.transitions[node], strict=True):
            output = arrival.output if arrival else [UNKNOWN] * len(listed.sensors)
            target = names[arrival.node] if arrival else None
            way = "" if moves else access.text(node, _LONGEST_WAY)
            rows.append([names[node], action, *map(written, output), target or "unknown", way])
            sensed = plain(dict(zip(listed.sensors, output, strict=True)))
            moves.append({"action": action, "sensors": sensed, "next": target})
        states.append({"name": names[node], "access": access.way(node), "moves": moves})
    header = ["state", "action", *listed.sensors, "next", "the state is"]
    return Listing(header, rows, {"from": "start" if listed.start else "here", "states": states})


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
    found = listing(with_chances(machine, numbered=True), names)
    for state in found.document["states"]:
        moves = state["moves"]
        state["moves"] = [
            move for move in moves if move["next"] or move["action"] in machine.actions
        ]
    rows = [row for row in found.rows if row[-2] != "unknown" or row[1] in machine.actions]
    return found._replace(rows=rows)
