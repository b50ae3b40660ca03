"""A model as the data that the page's script steps through."""

from typing import Any

from ..engines.automata.graph import UNKNOWN, UpdateGraph
from ..engines.automata.machine import Arrival, StateMachine
from .colours import LIT
from .models import action_colour, value_fills
from .svg import PAPER, clipped
from .values import written


def stepper(machine: UpdateGraph | StateMachine) -> dict[str, Any]:
    """Values are numbered, and `texts` spells each."""
    count = len(machine.actions)
    colours = [action_colour(action, count) for action in range(count)]
    own = _graph(machine) if isinstance(machine, UpdateGraph) else _machine(machine)
    return {"actions": machine.actions, "sensors": machine.sensors, "colours": colours} | own


def _graph(graph: UpdateGraph) -> dict[str, Any]:
    fills = value_fills(graph)
    numbers = {value: number for number, value in enumerate(fills)}
    return {
        "tests": [clipped(str(test), 200) for test in graph.tests],
        "edges": graph.edges,
        "sensed": graph.sensor_classes,
        "state": [numbers[value] for value in graph.state],
        "unknown": numbers[UNKNOWN],
        "texts": [written(value) for value in fills],
        "fills": list(fills.values()),
    }


def _machine(machine: StateMachine) -> dict[str, Any]:
    numbers = {written(UNKNOWN): 0}

    def packed(arrival: Arrival | None) -> list[int] | None:
        """The node, then the value of each sensor."""
        if arrival is None:
            return None
        return [
            arrival.node,
            *(numbers.setdefault(written(v), len(numbers)) for v in arrival.output),
        ]

    return {
        "transitions": [list(map(packed, row)) for row in machine.transitions],
        "state": packed(machine.state),
        "start": packed(machine.start),
        "unknown": 0,
        "texts": list(numbers),
        "fills": [PAPER, LIT],
    }
