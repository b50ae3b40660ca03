"""A Mealy machine: what is sensed after a move is that move's output."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.errors import InputError, RunError

Output = tuple[Hashable, ...]  # one value for each sensor


class Arrival(NamedTuple):
    """A node, and what the sensors show there. The same node can be reached with many outputs."""

    node: int
    output: Output


class NotLearnedError(RunError):
    """A partial machine was asked about a move that it does not know."""


@dataclass
class StateMachine:
    """Its states as `Dynamics` are arrivals, so sensors can be read before any move."""

    actions: Sequence[str]
    sensors: Sequence[str]
    transitions: Sequence[Sequence[Arrival | None]]  # [node][action]; None where not learned
    state: Arrival  # where the box stands
    start: Arrival | None = None  # where a reset leads, if one was seen

    def __post_init__(self) -> None:
        self._action_numbers = {action: number for number, action in enumerate(self.actions)}
        self._sensor_numbers = {sensor: number for number, sensor in enumerate(self.sensors)}

    @property
    def size(self) -> int:
        return len(self.transitions)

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
        arrival = self.transitions[state.node][_number(self._action_numbers, action, "action")]
        if arrival is None:
            raise NotLearnedError(f"the model has not learned {action!r} in state {state.node}")
        return arrival

    def read(self, state: Arrival, sensor: str, /) -> Hashable:
        return state.output[_number(self._sensor_numbers, sensor, "sensor")]


def _number(numbers: dict[str, int], name: str, kind: str) -> int:
    if name not in numbers:
        raise InputError(f"no {kind} is called {name!r}; there are {', '.join(numbers)}")
    return numbers[name]
