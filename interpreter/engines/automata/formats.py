"""How each kind of model stands in a file. A kind's format is checked as it is read."""

from collections.abc import Iterable, Sequence
from typing import Annotated, Any, ClassVar, Self

import msgspec

from ...core.errors import InputError
from .graph import UpdateGraph
from .machine import LOST, Arrival, StateMachine
from .protocol import Machine
from .values import from_json, to_json

Count = Annotated[int, msgspec.Meta(ge=0)]
Names = tuple[str, ...]
_Arrival = tuple[Annotated[int, msgspec.Meta(ge=LOST)], list[Any]]


class SavedGraph(msgspec.Struct, tag="update graph", tag_field="kind"):
    holds: ClassVar[type[Machine]] = UpdateGraph

    edges: tuple[tuple[Count | None, ...], ...]
    sensor_classes: tuple[Count, ...]
    state: list[Any]
    start: list[Any] | None = None  # not in version 1

    @classmethod
    def of(cls, graph: UpdateGraph) -> Self:
        start = None if graph.start is None else [*map(to_json, graph.start)]
        return cls(graph.edges, graph.sensor_classes, [*map(to_json, graph.state)], start)

    def machine(self, actions: Names, sensors: Names) -> UpdateGraph:
        def values(state: list[Any]) -> tuple[Any, ...]:
            require(len(state) == len(self.edges), "each class needs one value")
            return tuple(map(from_json, state))

        require_rows(self.edges, actions)
        require(len(self.sensor_classes) == len(sensors), "each sensor needs one class")
        for row in *self.edges, self.sensor_classes:
            for number in row:
                require(number is None or number < len(self.edges), f"there is no class {number}")
        start = None if self.start is None else values(self.start)
        parts = actions, sensors, self.edges, self.sensor_classes
        return UpdateGraph(*parts, values(self.state), start).canonical_form()


class SavedMachine(msgspec.Struct, tag="state machine", tag_field="kind"):
    holds: ClassVar[type[Machine]] = StateMachine

    transitions: list[list[tuple[Count, list[Any]] | None]]
    state: _Arrival
    start: _Arrival | None

    @classmethod
    def of(cls, machine: StateMachine) -> Self:
        def pair(arrival: Arrival) -> _Arrival:
            return arrival.node, [*map(to_json, arrival.output)]

        rows = [[arrival and pair(arrival) for arrival in row] for row in machine.transitions]
        return cls(rows, pair(machine.state), machine.start and pair(machine.start))

    def machine(self, actions: Names, sensors: Names) -> StateMachine:
        def arrival(node: int, output: list[Any]) -> Arrival:
            require(node < len(self.transitions), f"there is no state {node}")
            require(len(output) == len(sensors), "each output needs one value for each sensor")
            return Arrival(node, tuple(map(from_json, output)))

        require_rows(self.transitions, actions)
        rows = tuple(tuple(pair and arrival(*pair) for pair in row) for row in self.transitions)
        start = self.start and arrival(*self.start)
        return StateMachine(actions, sensors, rows, arrival(*self.state), start)


def require_rows(rows: Iterable[Sequence[object]], actions: Names) -> None:
    for number, row in enumerate(rows):
        require(len(row) == len(actions), f"row {number} needs one entry for each action")


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(fault)
