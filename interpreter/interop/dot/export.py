"""Writing models as DOT: update graphs to look at, and machines that other tools load."""

from collections.abc import Iterable, Iterator
from functools import singledispatch

from ...core.errors import InputError
from ...core.files import FilePath, write_text
from ...engines.automata.compare import Standing, output_text, placed
from ...engines.automata.graph import UpdateGraph
from ...engines.automata.machine import LOST, Arrival, StateMachine, unfolded
from ...engines.automata.protocol import Machine
from ...engines.automata.register_machine import RegisterMachine
from ...engines.automata.stochastic import Stochastic, StochasticMachine, tabulated
from .labels import mealy_transitions
from .registers import register_lines
from .syntax import Edge
from .text import escape, unescape


def to_dot(model: Standing, *, mealy: bool = False) -> str:
    """The model's own graph. With `mealy`, always a Mealy machine.

    AALpy cuts a Mealy label at its first slash, so `GET /a` reaches it only in a Moore machine.
    """
    machine = placed(model)
    is_mealy = isinstance(machine, Stochastic)
    lines = _mealy_lines(_listed(machine)) if mealy and not is_mealy else own_lines(machine)
    return "digraph model {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def save_dot(model: Standing, path: FilePath, *, mealy: bool = False) -> None:
    write_text(path, to_dot(model, mealy=mealy))


@singledispatch
def own_lines(machine: Machine) -> Iterable[str]:
    """The statements that show a kind of model best."""
    moore = any("/" in action for action in machine.actions)
    return (_moore_lines if moore else _mealy_lines)(_listed(machine))


own_lines.register(RegisterMachine, register_lines)


def _listed(machine: Machine) -> StateMachine:
    """A state machine's gaps are edges that are left out; another kind's have no such form."""
    if not machine.complete and not isinstance(machine, StateMachine):
        raise InputError("an unfinished model of this kind cannot be written as a Mealy machine")
    return unfolded(machine)


@own_lines.register
def _update_graph_lines(graph: UpdateGraph) -> Iterator[str]:
    """As in the paper, an action passes each value along the edges that bear its name."""
    yield "node [shape=box, style=rounded]"
    for number, (test, value) in enumerate(zip(graph.tests, graph.state, strict=True)):
        yield f't{number} [label="{escape(str(test))}\\n{escape(f"= {value}")}"]'
    for target, row in enumerate(graph.edges):
        for action, source in zip(graph.actions, row, strict=True):
            if source is not None:
                yield f't{source} -> t{target} [label="{escape(action)}"]'


@own_lines.register
def _stochastic_lines(model: Stochastic) -> Iterator[str]:
    machine = tabulated(model)
    for node in range(machine.states):
        yield f's{node} [label="s{node}"]'
    for node, row in enumerate(machine.transitions):
        for action, chances in zip(machine.actions, row, strict=True):
            for (target, output), chance in chances.items():
                texts = action, output_text(machine.sensors, output)
                # AALpy cuts these labels at each slash and colon.
                label = "/".join(_without_slashes(escape(t)).replace(":", "&#58;") for t in texts)
                yield f's{node} -> s{target} [label="{label}:{float(chance)!r}"]'
    yield from _start_lines(_first(machine).node)


def _mealy_lines(machine: StateMachine) -> Iterator[str]:
    """One statement a line, and a label on every node: AALpy's reader needs both."""
    first = _first(machine).node
    for node in range(machine.states):
        yield f's{node} [label="s{node}"]'
    for source, target, label, _ in _mealy_edges(machine):
        yield f'{source} -> {target} [label="{label}"]'
    yield from _start_lines(first)


def _mealy_edges(machine: StateMachine) -> list[Edge]:
    """A slash in an output stays as it is, unless the file would then be misread."""
    inputs = [_without_slashes(escape(action)) for action in machine.actions]
    moves = [
        (f"s{node}", f"s{arrival.node}", name, escape(output_text(machine.sensors, arrival.output)))
        for node, row in enumerate(machine.transitions)
        for name, arrival in zip(inputs, row, strict=True)
        if arrival is not None
    ]
    edges = [Edge(s, t, f"{name}/{output}", False) for s, t, name, output in moves]
    outputs = [output for *_, output in moves]
    if not any("/" in output for output in outputs) or _reads_back(edges, outputs):
        return edges
    return [Edge(s, t, f"{name}/{_without_slashes(out)}", False) for s, t, name, out in moves]


def _without_slashes(label: str) -> str:
    return label.replace("/", "&#47;")


def _reads_back(edges: list[Edge], outputs: list[str]) -> bool:
    try:
        return [each.output for each in mealy_transitions(edges)] == list(map(unescape, outputs))
    except InputError:
        return False


def _moore_lines(machine: StateMachine) -> Iterator[str]:
    """A state for each node and each output with which it is reached."""
    reached = (arrival for row in machine.transitions for arrival in row if arrival is not None)

    def state(arrival: Arrival) -> tuple[int, str]:
        return arrival.node, output_text(machine.sensors, arrival.output)

    states = dict.fromkeys(map(state, (_first(machine), *reached)))
    numbers = {each: number for number, each in enumerate(states)}
    yield 'comment="A Moore machine, since an input holds a slash"'
    for (_, output), number in numbers.items():
        text = escape(output).replace("->", "-&#62;")  # AALpy would take the line for an edge
        yield f's{number} [label="s{number}|{text}", shape=box, style=rounded]'
    for (node, _), number in numbers.items():
        for action, arrival in zip(machine.actions, machine.transitions[node], strict=True):
            if arrival is not None:
                yield f's{number} -> s{numbers[state(arrival)]} [label="{escape(action)}"]'
    yield from _start_lines(0)


def _first(machine: StateMachine | StochasticMachine) -> Arrival:
    first = machine.start or machine.state
    if first.node == LOST:
        raise InputError("the model does not know which state it is in, so it has no start state")
    return first


def _start_lines(first: int) -> Iterator[str]:
    yield '__start0 [label="", shape=none]'
    yield f'__start0 -> s{first} [label=""]'
