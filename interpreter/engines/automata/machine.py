"""A Mealy machine: what is sensed after a move is that move's output."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from ...core.dynamics import State
from ...core.graphs import routes
from .protocol import UNKNOWN, Machine, Test
from .protocol import Output as Output

LOST = -1  # the node of a partial machine after a move that it has not learned


class Arrival(NamedTuple):
    """A node, and what the sensors show there. The same node can be reached with many outputs."""

    node: int
    output: Output


@dataclass(frozen=True)
class StateMachine(Machine):
    """Its states as `Dynamics` are arrivals, so sensors can be read before any move."""

    actions: Sequence[str]
    sensors: Sequence[str]
    transitions: Sequence[Sequence[Arrival | None]]  # [node][action]; None where not learned
    state: Arrival  # where the box stands
    start: Arrival | None = None  # where a reset leads, if one was seen

    @property
    def states(self) -> int:
        return len(self.transitions)

    @property
    def size(self) -> dict[str, int]:
        return {"states": self.states}

    @property
    def complete(self) -> bool:
        return self.state.node != LOST and not self.missing

    @property
    def missing(self) -> list[tuple[int, str]]:
        """The nodes and actions whose transition is not known."""
        return [
            (node, action)
            for node, row in enumerate(self.transitions)
            for action, arrival in zip(self.actions, row, strict=True)
            if arrival is None
        ]

    def step(self, state: Arrival, action: str, /) -> Arrival:
        known = state.node != LOST and self.transitions[state.node][self._numbers[action]]
        return known or Arrival(LOST, (UNKNOWN,) * len(self.sensors))

    def read(self, state: Arrival, sensor: str, /) -> Hashable:
        return state.output[self.sensors.index(sensor)]

    def output(self, state: Arrival, /) -> Output:
        return state.output

    def node(self, state: Arrival, /) -> int:
        return state.node

    def ways(self, state: Arrival) -> Iterator[tuple[int, list[str]]]:
        return routes(state.node, self._exits.__getitem__)

    @property
    def readings(self) -> set[Hashable]:
        return {value for row in self.transitions for each in row if each for value in each.output}

    def placings(self, answer: Callable[[Test], Hashable], silent: bool = False) -> list[Arrival]:
        shown = tuple(answer(Test((), sensor)) for sensor in self.sensors)
        return [Arrival(node, shown) for node in range(self.states)]

    @cached_property
    def _exits(self) -> list[list[tuple[str, int]]]:
        """By node, and last for LOST."""
        rows = (zip(self.actions, row, strict=True) for row in self.transitions)
        return [*([(action, to.node) for action, to in row if to] for row in rows), []]

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {action: number for number, action in enumerate(self.actions)}


def unfolded(machine: Machine) -> StateMachine:
    """Any kind as a Mealy machine, with a state for each node that its start or state reaches."""
    if isinstance(machine, StateMachine):
        return machine
    search = machine.nodes(*filter(None, (machine.start, machine.state)))

    def arrival(state: State) -> Arrival:
        return Arrival(search.numbers[machine.node(state)], machine.output(state))

    rows = [
        [arrival(after) for _, after in machine.exits(state)] for state in machine.listed(search)
    ]
    start = machine.start and arrival(machine.start)
    return StateMachine(machine.actions, machine.sensors, rows, arrival(machine.state), start)
