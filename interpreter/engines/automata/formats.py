"""How each kind of model stands in a file. A kind's format is checked as it is read."""

from collections.abc import Iterable, Sequence
from functools import partial
from itertools import chain
from typing import Annotated, Any, ClassVar, Self

import msgspec

from ...core.errors import InputError
from ...core.readings import from_json, to_json
from .graph import UpdateGraph
from .machine import LOST, Arrival, StateMachine, unfolded
from .mixture import Mixture
from .protocol import Machine
from .stochastic import StochasticMachine

Count = Annotated[int, msgspec.Meta(ge=0)]
Names = tuple[str, ...]
_Arrival = tuple[Annotated[int, msgspec.Meta(ge=LOST)], list[Any]]
Chance = Annotated[float, msgspec.Meta(gt=0, le=1)]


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
        rows = [[arrival and _pair(arrival) for arrival in row] for row in machine.transitions]
        return cls(rows, _pair(machine.state), machine.start and _pair(machine.start))

    def machine(self, actions: Names, sensors: Names) -> StateMachine:
        arrival = partial(_arrival, len(self.transitions), sensors)
        require_rows(self.transitions, actions)
        rows = tuple(tuple(pair and arrival(*pair) for pair in row) for row in self.transitions)
        start = self.start and arrival(*self.start)
        return StateMachine(actions, sensors, rows, arrival(*self.state), start)


class SavedStochastic(msgspec.Struct, tag="stochastic machine", tag_field="kind"):
    holds: ClassVar[type[Machine]] = StochasticMachine

    transitions: list[list[list[tuple[Count, list[Any], Chance]]]]
    state: _Arrival
    start: _Arrival | None

    @classmethod
    def of(cls, machine: StochasticMachine) -> Self:
        rows = [
            [[(*_pair(to), chance) for to, chance in chances.items()] for chances in row]
            for row in machine.transitions
        ]
        return cls(rows, _pair(machine.state), machine.start and _pair(machine.start))

    def machine(self, actions: Names, sensors: Names) -> StochasticMachine:
        def chances(branches: list[tuple[int, list[Any], float]]) -> dict[Arrival, float]:
            found = {arrival(node, output): chance for node, output, chance in branches}
            if found:
                require_whole(found.values())
            return found

        arrival = partial(_arrival, len(self.transitions), sensors)
        require_rows(self.transitions, actions)
        rows = tuple(tuple(map(chances, row)) for row in self.transitions)
        start = self.start and arrival(*self.start)
        return StochasticMachine(actions, sensors, rows, arrival(*self.state), start)


class SavedMixture(msgspec.Struct, tag="mixture", tag_field="kind"):
    holds: ClassVar[type[Machine]] = Mixture

    base: SavedGraph | SavedMachine
    choices: dict[str, list[tuple[Names, Chance]]]

    @classmethod
    def of(cls, machine: Mixture) -> Self:
        base = machine.plain
        choices = {action: [*words.items()] for action, words in machine.choices.items()}
        if isinstance(base, UpdateGraph):
            return cls(SavedGraph.of(base), choices)
        return cls(SavedMachine.of(unfolded(base)), choices)

    def machine(self, actions: Names, sensors: Names) -> Mixture:
        plain = tuple(action for action in actions if action not in self.choices)
        choices = {action: dict(words) for action, words in self.choices.items()}
        for action, words in choices.items():
            require(action in actions, f"there is no action {action!r:.80}")
            require({*chain(*words)} <= {*plain}, "a word holds only actions without chance")
            require_whole(words.values())
        base = self.base.machine(plain, sensors)
        return Mixture(actions, sensors, base, choices, base.state, base.start)


def _pair(arrival: Arrival) -> _Arrival:
    return arrival.node, [*map(to_json, arrival.output)]


def _arrival(states: int, sensors: Names, node: int, output: list[Any]) -> Arrival:
    require(node < states, f"there is no state {node}")
    require(len(output) == len(sensors), "each output needs one value for each sensor")
    return Arrival(node, tuple(map(from_json, output)))


def require_whole(chances: Iterable[float]) -> None:
    require(abs(sum(chances) - 1) < 1e-6, "the chances of a move must add up to 1")


def require_rows(rows: Iterable[Sequence[object]], actions: Names) -> None:
    for number, row in enumerate(rows):
        require(len(row) == len(actions), f"row {number} needs one entry for each action")


def require(condition: bool, fault: str) -> None:
    if not condition:
        raise InputError(fault)
