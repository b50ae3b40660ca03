"""Models in which a move can have several results, each with its chance."""

import random
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ...core.dynamics import Outcome, State
from .machine import LOST, Arrival
from .protocol import UNKNOWN, Machine, Output

Belief = Mapping[State, float]  # where a model may stand, by chance


class Stochastic(Machine):
    """A kind whose `step` gives only the likeliest of its `outcomes`."""

    deterministic: ClassVar[bool] = False

    @abstractmethod
    def outcomes(self, state: State, action: str, /) -> list[Outcome]: ...

    def step(self, state: State, action: str, /) -> State:
        return max(self.outcomes(state, action), key=lambda each: each.probability).state

    def draw(self, state: State, action: str, rng: random.Random, /) -> State:
        left = rng.random()
        for outcome in self.outcomes(state, action):
            if (left := left - outcome.probability) < 0:
                break
        return outcome.state

    def exits(self, state: State, /) -> Iterable[tuple[str, State]]:
        return ((a, each.state) for a in self.actions for each in self.outcomes(state, a))


@dataclass(frozen=True)
class StochasticMachine(Stochastic):
    """A stochastic Mealy machine. In one that was learned, the output fixes the next node."""

    actions: Sequence[str]
    sensors: Sequence[str]
    transitions: Sequence[Sequence[Mapping[Arrival, float]]]  # [node][action]; empty if not learned
    state: Arrival
    start: Arrival | None = None

    @property
    def states(self) -> int:
        return len(self.transitions)

    @property
    def size(self) -> dict[str, int]:
        return {"states": self.states}

    @property
    def complete(self) -> bool:
        return self.state.node != LOST and all(map(all, self.transitions))

    def outcomes(self, state: Arrival, action: str, /) -> list[Outcome]:
        return self._outcomes[state.node][action]

    def step(self, state: Arrival, action: str, /) -> Arrival:
        likeliest: Arrival = super().step(state, action)
        return likeliest

    def output(self, state: Arrival, /) -> Output:
        return state.output

    def node(self, state: Arrival, /) -> int:
        return state.node

    @property
    def readings(self) -> set[Hashable]:
        arrivals = (arrival for row in self.transitions for chances in row for arrival in chances)
        return {value for arrival in arrivals for value in arrival.output}

    @cached_property
    def _outcomes(self) -> list[dict[str, list[Outcome]]]:
        """By node, and last for LOST."""
        lost = {Arrival(LOST, (UNKNOWN,) * len(self.sensors)): 1.0}
        return [
            {
                action: [Outcome(chance, to, 0.0) for to, chance in (chances or lost).items()]
                for action, chances in zip(self.actions, row, strict=True)
            }
            for row in (*self.transitions, [lost] * len(self.actions))
        ]


def foreseen(machine: Machine, belief: Belief, action: str) -> dict[Output, dict[State, float]]:
    """The chance of each state after the move, grouped by what the sensors then show."""
    found: dict[Output, dict[State, float]] = {}
    for state, weight in belief.items():
        for chance, after, _ in machine.outcomes(state, action):
            found.setdefault(machine.output(after), defaultdict(float))[after] += weight * chance
    return found


def normalised(weights: Belief) -> dict[State, float]:
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}
