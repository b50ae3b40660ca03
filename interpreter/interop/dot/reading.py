"""Reading Mealy machines, Moore machines and DFAs from DOT files."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import ClassVar, NamedTuple

from ...core.drawable import Drawable
from ...core.errors import InputError
from ...core.files import FilePath, read_foreign_text
from ...engines.automata.compare import SENSOR
from ...engines.automata.machine import Arrival, StateMachine
from .labels import Reading, Transition, read_labels
from .syntax import Edge, graph_of


class DotBox:
    """A DOT machine as a black box. `output` shows the last move's output, or the state's."""

    def __init__(self, world: "DotMachine") -> None:
        self.actions = world.actions
        self.sensors = world.sensors
        self.world = world
        self.state = world.state

    def reset(self) -> None:
        self.state = self.world.state

    def act(self, action: str, /) -> None:
        if action not in self.actions:
            raise InputError(f"the machine has no input {action!r}")
        self.state = self.world.step(self.state, action)

    def sense(self, sensor: str, /) -> Hashable:
        if sensor != SENSOR:
            raise InputError(f"the machine has no sensor {sensor!r}; it has only {SENSOR!r}")
        return self.state.output[0]


@dataclass(frozen=True)
class DotMachine(Drawable):
    """The part of a DOT file that its start state reaches, as `Dynamics`."""

    machine: StateMachine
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

    def step(self, state: Arrival, action: str, /) -> Arrival:
        return self.machine.step(state, action)

    def read(self, state: Arrival, sensor: str, /) -> Hashable:
        return self.machine.read(state, sensor)

    def start(self, seed: int = 0) -> DotBox:
        """A fresh box. It takes a seed as a declared world does, but has no use for one."""
        return DotBox(self)


class _Reply(NamedTuple):
    target: str
    output: str


_Table = dict[tuple[str, str], _Reply]  # by state and input


def load_dot(path: FilePath, *, missing_output: str | None = None) -> DotMachine:
    """Read a Mealy machine, a Moore machine or a DFA.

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
    reading = read_labels([edge for edge in edges if edge.source != arrow.source], nodes)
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


def _table(transitions: list[Transition]) -> _Table:
    table: _Table = {}
    for source, name, output, target in transitions:
        reply = _Reply(target, output)
        if (other := table.setdefault((source, name), reply)) != reply:
            raise InputError(
                f"the machine is nondeterministic: in state {source!r}, input {name!r} "
                f"gives {other.output!r} and leads to {other.target!r}, "
                f"but also gives {output!r} and leads to {target!r}"
            )
    if not table:
        raise InputError('it has no transitions, such as `s0 -> s1 [label="input/output"]`')
    return table


def _reachable(reading: Reading, start: str, missing_output: str | None) -> DotMachine:
    table = _table(reading.transitions)
    inputs = tuple(sorted({name for _, name in table}))

    def reply_to(state: str, name: str) -> _Reply:
        if reply := table.get((state, name)):
            return reply
        if missing_output is None:
            raise InputError(
                f"the {reading.kind} is partial: state {state!r} has no transition for input "
                f"{name!r}"
            )
        return _Reply(state, missing_output)

    names, numbers, rows = [start], {start: 0}, []
    for state in names:
        replies = [reply_to(state, name) for name in inputs]
        for target, _ in replies:
            if numbers.setdefault(target, len(names)) == len(names):
                names.append(target)
        rows.append(tuple(Arrival(numbers[target], (output,)) for target, output in replies))
    first = Arrival(0, (reading.outputs.get(start),))
    return DotMachine(StateMachine(inputs, (SENSOR,), tuple(rows), first, first), tuple(names))
