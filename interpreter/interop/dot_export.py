"""Writing models as DOT: update graphs to look at, and Mealy machines that other tools load."""

from collections.abc import Iterable, Iterator

from ..core.errors import InputError
from ..core.files import FilePath, write_text
from ..engines.automata.compare import Standing, placed
from ..engines.automata.graph import UpdateGraph, Values
from ..engines.automata.machine import LOST, Arrival, Output, StateMachine
from .dot_text import escape

MAX_MEALY_STATES = 20_000


def to_dot(model: Standing, *, mealy: bool = False) -> str:
    """The model's own graph. With `mealy`, an update graph is unfolded into its states."""
    machine = placed(model)
    if isinstance(machine, StateMachine):
        return _digraph(_mealy_lines(machine))
    return _digraph(_mealy_lines(_unfold(machine)) if mealy else _update_graph_lines(machine))


def save_dot(model: Standing, path: FilePath, *, mealy: bool = False) -> None:
    write_text(path, to_dot(model, mealy=mealy))


def _digraph(lines: Iterable[str]) -> str:
    return "digraph model {\n" + "".join(f"  {line};\n" for line in lines) + "}\n"


def _update_graph_lines(graph: UpdateGraph) -> Iterator[str]:
    """As in the paper, an action passes each value along the edges that bear its name."""
    yield "node [shape=box, style=rounded]"
    for number, (test, value) in enumerate(zip(graph.tests, graph.state, strict=True)):
        yield f't{number} [label="{escape(str(test))}\\n{escape(f"= {value}")}"]'
    for target, row in enumerate(graph.edges):
        for action, source in zip(graph.actions, row, strict=True):
            if source is not None:
                yield f't{source} -> t{target} [label="{escape(action)}"]'


def _mealy_lines(machine: StateMachine) -> Iterator[str]:
    """One statement a line, and a label on every node: AALpy's reader needs both."""
    first = (machine.start or machine.state).node
    if first == LOST:
        raise InputError("the model does not know which state it is in, so it has no start state")
    for node in range(machine.states):
        yield f's{node} [label="s{node}"]'
    inputs = [escape(action).replace("/", "&#47;") for action in machine.actions]
    for node, row in enumerate(machine.transitions):
        for name, arrival in zip(inputs, row, strict=True):
            if arrival is not None:
                output = escape(_output_text(machine, arrival.output))
                yield f's{node} -> s{arrival.node} [label="{name}/{output}"]'
    yield '__start0 [label="", shape=none]'
    yield f'__start0 -> s{first} [label=""]'


def _output_text(machine: StateMachine, output: Output) -> str:
    if len(output) == 1:
        return str(output[0])
    return ", ".join(f"{name}={value}" for name, value in zip(machine.sensors, output, strict=True))


def _unfold(graph: UpdateGraph) -> StateMachine:
    """The minimal Mealy machine: a state is the values that can be sensed after some move."""
    if not graph.complete:
        raise InputError("an unfinished update graph cannot be written as a Mealy machine")
    later = sorted({source for row in graph.edges for source in row if source is not None})
    states: list[Values] = []
    numbers: dict[Values, int] = {}

    def arrive(values: Values) -> Arrival:
        node = numbers.setdefault(tuple(values[test] for test in later), len(states))
        if node == MAX_MEALY_STATES:
            raise InputError(
                f"as a Mealy machine this model has over {MAX_MEALY_STATES:,} states; "
                "write its update graph instead"
            )
        if node == len(states):
            states.append(values)
        return Arrival(node, tuple(values[test] for test in graph.sensor_classes))

    here = arrive(graph.state)
    rows = [[arrive(graph.step(values, action)) for action in graph.actions] for values in states]
    return StateMachine(graph.actions, graph.sensors, rows, here)
