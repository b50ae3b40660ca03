"""Reading Mealy machines, Moore machines, DFAs and their stochastic kin from DOT files."""

import random
from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...core.drawable import Drawable
from ...core.dynamics import Outcome
from ...core.errors import InputError
from ...core.files import FilePath, read_foreign_text
from ...engines.automata.compare import SENSOR
from ...engines.automata.machine import Arrival, StateMachine
from ...engines.automata.stochastic import StochasticMachine, normalised
from .chances import read_chances, require_whole
from .labels import Reading, read_labels
from .syntax import Edge, graph_of


class DotBox:
    """A DOT machine as a black box. `output` shows the last move's output, or the state's."""

    def __init__(self, world: "DotMachine", seed: int = 0) -> None:
        self.actions = world.actions
        self.sensors = world.sensors
        self.world = world
        self.state = world.state
        self._rng = random.Random(f"box {seed}")  # never in step with a learner of the same seed

    def reset(self) -> None:
        self.state = self.world.state

    def act(self, action: str, /) -> None:
        if action not in self.actions:
            raise InputError(f"the machine has no input {action!r}")
        self.state = self.world.machine.draw(self.state, action, self._rng)

    def sense(self, sensor: str, /) -> Hashable:
        if sensor != SENSOR:
            raise InputError(f"the machine has no sensor {sensor!r}; it has only {SENSOR!r}")
        return self.state.output[0]


@dataclass(frozen=True)
class DotMachine(Drawable):
    """The part of a DOT file that its start state reaches, as `Dynamics`."""

    machine: StateMachine | StochasticMachine
    names: tuple[str, ...]  # the file's name for each node
    holds_text: ClassVar[bool] = True  # so `compare` takes 200 and "200" for the same

    @property
    def actions(self) -> Sequence[str]:
        return self.machine.actions

    @property
    def sensors(self) -> Sequence[str]:
        return self.machine.sensors

    @property
    def states(self) -> int:
        return self.machine.states

    @property
    def state(self) -> Arrival:
        """The start state."""
        return self.machine.state

    @property
    def stochastic(self) -> bool:
        return not self.machine.deterministic

    def step(self, state: Arrival, action: str, /) -> Arrival:
        self.machine.require_deterministic()
        return self.machine.step(state, action)

    def outcomes(self, state: Arrival, action: str, /) -> list[Outcome]:
        return self.machine.outcomes(state, action)

    def read(self, state: Arrival, sensor: str, /) -> Hashable:
        return self.machine.read(state, sensor)

    def start(self, seed: int = 0) -> DotBox:
        """A fresh box. The seed settles its chance, if it has any."""
        return DotBox(self, seed)


class _Reply(NamedTuple):
    target: str
    output: str


_Table = dict[tuple[str, str], dict[_Reply, float]]  # by state and input, with chances


def load_dot(path: FilePath, *, missing_output: str | None = None) -> DotMachine:
    """Read a Mealy machine, a Moore machine, a DFA, or AALpy's MDP or stochastic Mealy machine.

    A partial machine is refused unless `missing_output` is given: then an input that a state
    lacks gives that output and changes nothing.
    """
    text = read_foreign_text(path)
    try:
        return parse_dot(text, missing_output=missing_output)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_dot(text: str, *, missing_output: str | None = None) -> DotMachine:
    nodes, edges = graph_of(text)
    arrow = _start_arrow(edges)
    edges = [edge for edge in edges if edge.source != arrow.source]
    reading = read_chances(edges, nodes) or read_labels(edges, nodes)
    return _reachable(reading, arrow.target, missing_output)


def _start_arrow(edges: list[Edge]) -> Edge:
    """The edge from `__start0`, or else an unlabelled one from a node that nothing leads to."""
    targets = {edge.target for edge in edges}
    arrows = [edge for edge in edges if edge.source.startswith("__start")] or [
        edge for edge in edges if not edge.label and edge.source not in targets
    ]
    if not arrows:
        raise InputError("no state is marked as the start; add a line such as `__start0 -> s0`")
    starts = list(dict.fromkeys(arrow.target for arrow in arrows))
    if len(starts) > 1:
        raise InputError(f"both {starts[0]!r} and {starts[1]!r} are marked as the start")
    return arrows[0]


def _table(reading: Reading) -> _Table:
    table: _Table = {}
    for source, name, output, target, chance in reading.transitions:
        replies, reply = table.setdefault((source, name), {}), _Reply(target, output)
        if not reading.stochastic and (other := next(iter(replies), reply)) != reply:
            raise InputError(
                f"the machine is nondeterministic: in state {source!r}, input {name!r} "
                f"gives {other.output!r} and leads to {other.target!r}, "
                f"but also gives {output!r} and leads to {target!r}"
            )
        if chance:
            replies[reply] = replies.get(reply, 0.0) + chance
    if not table:
        raise InputError('it has no transitions, such as `s0 -> s1 [label="input/output"]`')
    for (source, name), replies in table.items() if reading.stochastic else ():
        require_whole(source, name, [*replies.values()])
    return table


def _reachable(reading: Reading, start: str, missing_output: str | None) -> DotMachine:
    table = _table(reading)
    inputs = tuple(sorted({name for _, name in table}))
    names, numbers = [start], {start: 0}

    def arrivals(state: str, name: str) -> dict[Arrival, float]:
        if (state, name) not in table:
            if missing_output is None:
                raise InputError(
                    f"the {reading.kind} is partial: state {state!r} has no transition for input "
                    f"{name!r}"
                )
            return {Arrival(numbers[state], (missing_output,)): 1.0}
        replies = table[state, name]
        for target, _ in replies:
            if numbers.setdefault(target, len(names)) == len(names):
                names.append(target)
        return {Arrival(numbers[to], (output,)): p for (to, output), p in replies.items()}

    rows = [[arrivals(state, name) for name in inputs] for state in names]
    first = Arrival(0, (reading.outputs.get(start),))
    if reading.stochastic:
        chances = tuple(tuple(map(normalised, row)) for row in rows)
        return DotMachine(StochasticMachine(inputs, (SENSOR,), chances, first, first), tuple(names))
    certain = tuple(tuple(only for (only,) in row) for row in rows)
    return DotMachine(StateMachine(inputs, (SENSOR,), certain, first, first), tuple(names))
