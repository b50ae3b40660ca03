"""A Mealy machine: what is sensed after a move is that move's output."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from .graph import UNKNOWN

Output = tuple[Hashable, ...]  # one value for each sensor

LOST = -1  # the node of a partial machine after a move that it has not learned


class Arrival(NamedTuple):
    """A node, and what the sensors show there. The same node can be reached with many outputs."""

    node: int
    output: Output


@dataclass(frozen=True)
class StateMachine:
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

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return {action: number for number, action in enumerate(self.actions)}
