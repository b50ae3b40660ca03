"""Models in which a move can have several results, each with its chance."""

import random
from abc import abstractmethod
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

from ...core.dynamics import Outcome, State
from ...core.errors import InputError
from .machine import LOST, Arrival, StateMachine
from .protocol import MOST_STATES, UNKNOWN, Machine, Output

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


def foreseen(
    outcomes: Callable[[State, str], list[Outcome]],
    read: Callable[[State], Hashable],
    belief: Belief,
    action: str,
) -> dict[Hashable, dict[State, float]]:
    """The chance of each state after the move, grouped by what the sensors then show."""
    found: dict[Hashable, dict[State, float]] = {}
    for state, weight in belief.items():
        for chance, after, _ in outcomes(state, action):
            found.setdefault(read(after), defaultdict(float))[after] += weight * chance
    return found


def normalised(weights: Belief) -> dict[State, float]:
    total = sum(weights.values())
    return {state: weight / total for state, weight in weights.items()}


def tabulated(machine: Machine) -> StochasticMachine:
    """Any kind, with a state for each node that its start or state reaches."""
    if isinstance(machine, StochasticMachine):
        return machine
    search = machine.nodes(*filter(None, (machine.start, machine.state)))
    if not search.within(MOST_STATES):
        raise InputError(f"as a Mealy machine this model has over {MOST_STATES:,} states")

    def arrival(state: State) -> Arrival:
        return Arrival(search.numbers[machine.node(state)], machine.output(state))

    rows = [
        [{arrival(to): p for p, to, _ in machine.outcomes(state, a)} for a in machine.actions]
        for state in search.nodes
    ]
    start = machine.start and arrival(machine.start)
    return StochasticMachine(machine.actions, machine.sensors, rows, arrival(machine.state), start)


def by_rank(machine: StochasticMachine) -> tuple[StateMachine, list[list[float]]]:
    """With an input of its own for the likeliest outcome of each action, the next, and so on.

    Also gives the chance of each transition.
    """
    widths = [max(map(len, column)) or 1 for column in zip(*machine.transitions, strict=True)]
    actions = [a for a, width in zip(machine.actions, widths, strict=False) for _ in range(width)]
    rows: list[list[Arrival | None]] = [[] for _ in machine.transitions]
    chances: list[list[float]] = [[] for _ in machine.transitions]
    for node, row in enumerate(machine.transitions):
        for each, width in zip(row, widths, strict=True):
            ranked = sorted(each, key=each.__getitem__, reverse=True)
            rows[node] += [*ranked, *[None] * (width - len(each))]
            chances[node] += [*map(each.__getitem__, ranked), *[0.0] * (width - len(each))]
    return StateMachine(actions, machine.sensors, rows, machine.state, machine.start), chances
