"""A model as the data that the page's script steps through."""

from collections.abc import Sequence
from typing import Any

from ..engines.automata.graph import UNKNOWN, UpdateGraph
from ..engines.automata.machine import Arrival, StateMachine
from ..engines.automata.protocol import Machine
from ..engines.automata.register_machine import Configuration, Constant, RegisterMachine, Source
from .colours import LIT
from .machines import Access, state_names
from .models import action_colour, value_fills
from .registers import control_automaton
from .svg import PAPER, clipped
from .values import written


def _stepper(machine: Machine) -> dict[str, Any]:
    """Values are numbered, and `texts` spells each."""
    count = len(machine.actions)
    colours = [action_colour(action, count) for action in range(count)]
    return {"actions": machine.actions, "sensors": machine.sensors, "colours": colours}


def graph_stepper(graph: UpdateGraph) -> dict[str, Any]:
    fills = value_fills(graph)
    numbers = {value: number for number, value in enumerate(fills)}
    return _stepper(graph) | {
        "tests": [clipped(str(test), 200) for test in graph.tests],
        "edges": graph.edges,
        "sensed": graph.sensor_classes,
        "state": [numbers[value] for value in graph.state],
        "start": graph.start and [numbers[value] for value in graph.start],
        "unknown": numbers[UNKNOWN],
        "texts": [written(value) for value in fills],
        "fills": list(fills.values()),
    }


def machine_stepper(machine: StateMachine, names: Sequence[str]) -> dict[str, Any]:
    numbers = {written(UNKNOWN): 0}

    def packed(arrival: Arrival | None) -> list[int] | None:
        """The node, then the value of each sensor."""
        if arrival is None:
            return None
        return [
            arrival.node,
            *(numbers.setdefault(written(v), len(numbers)) for v in arrival.output),
        ]

    return _stepper(machine) | {
        "transitions": [list(map(packed, row)) for row in machine.transitions],
        "state": packed(machine.state),
        "start": packed(machine.start),
        "ways": Access(machine).last_moves(),
        "names": state_names(machine, names),
        "unknown": 0,
        "texts": list(numbers),
        "fills": [PAPER, LIT],
    }


def register_stepper(machine: RegisterMachine) -> dict[str, Any]:
    """A source is a register's number, or a list of one value."""
    numbers = {written(UNKNOWN): 0}

    def number(value: object) -> int:
        return numbers.setdefault(written(value), len(numbers))

    def source(given: Source) -> int | list[int]:
        return [number(given.value)] if isinstance(given, Constant) else given

    def packed(state: Configuration) -> list[int]:
        return [state.control, *map(number, state.values)]

    return _stepper(machine) | {
        "transitions": [
            [[target, *map(source, sources)] for target, sources in row]
            for row in machine.transitions
        ],
        "shown": [list(map(source, row)) for row in machine.shown],
        "state": packed(machine.state),
        "start": machine.start and packed(machine.start),
        "ways": Access(control_automaton(machine)).last_moves(),
        "names": [f"s{control}" for control in range(len(machine.transitions))],
        "unknown": 0,
        "texts": list(numbers),
        "fills": [PAPER, LIT],
    }
