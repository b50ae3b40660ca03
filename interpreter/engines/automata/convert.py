"""One behaviour as states, as test classes or with registers: which form is the plainest."""

from collections.abc import Hashable, Iterable

from ...core.graphs import Search
from .graph import UNKNOWN, UpdateGraph
from .machine import Arrival, StateMachine, unfolded
from .minimisation import minimise
from .protocol import Machine
from .register_machine import RegisterMachine, Source

FEW_STATES = 100  # a Mealy machine that has no more is plainer than registers, and is tested better


def has_fewer_states(graph: UpdateGraph) -> bool:
    """Whether the graph has fewer states than classes, or is at rest, as in a trap or a lock.

    A tie counts if some action seems to do nothing, which hints at states that are still hidden.
    """
    idle = tuple(range(graph.diversity)) in zip(*graph.edges, strict=True)
    return graph.nodes(graph.state).within(max(2, graph.diversity + idle) - 1)


def smaller_graph(machine: StateMachine) -> UpdateGraph | None:
    """The machine's update graph, if it is complete and has no fewer states than classes."""
    if machine.states < 2 or not machine.complete or UNKNOWN in machine.state.output:
        return None
    arrivals = [machine.state, *{step: None for row in machine.transitions for step in row if step}]
    place = {arrival: number for number, arrival in enumerate(arrivals)}
    moves = [[place[machine.step(here, action)] for here in arrivals] for action in machine.actions]
    # A class is its value at each arrival.
    sensed = [*map(_typed, zip(*(arrival.output for arrival in arrivals), strict=True))]
    classes = Search(sensed, lambda test: enumerate(tuple(test[n] for n in move) for move in moves))
    if not classes.within(machine.states):
        return None
    edges, sensors = classes.rows, [classes.numbers[test] for test in sensed]
    values = {number: test[0][1] for number, test in enumerate(classes.nodes)}
    return UpdateGraph.canonical(machine.actions, machine.sensors, edges, sensors, values)


def plainest(machine: RegisterMachine) -> Machine:
    """A whole register machine as states if they are few, or as classes if it has no control."""
    if machine.nodes(machine.start or machine.state).within(FEW_STATES):
        return _minimal(unfolded(machine))
    return _as_graph(machine) if len(machine.transitions) == 1 else machine


def _minimal(machine: StateMachine) -> StateMachine:
    rows = [[step for step in row if step] for row in machine.transitions]
    targets = [[step.node for step in row] for row in rows]
    _, merged = minimise(targets, [[_typed(step.output) for step in row] for row in rows])

    def renamed(arrival: Arrival) -> Arrival:
        return Arrival(merged[arrival.node], arrival.output)

    kept = [[*map(renamed, row)] for row in dict(zip(merged, rows, strict=True)).values()]
    start = machine.start and renamed(machine.start)
    return machine.at(renamed(machine.state), transitions=kept, start=start)


def _as_graph(machine: RegisterMachine) -> UpdateGraph:
    """Each register is a class, and so is each constant."""
    values = [*machine.state.values]
    edges = [[0] * len(machine.actions) for _ in values]
    constants: dict[Hashable, int] = {}

    def test(source: Source) -> int:
        if isinstance(source, int):
            return source
        if (number := constants.setdefault(_typed(source), len(values))) == len(values):
            values.append(source.value)
            edges.append([number] * len(machine.actions))
        return number

    for action, (_, sources) in enumerate(machine.transitions[0]):
        for register, source in enumerate(sources):
            edges[register][action] = test(source)
    sensors = [*map(test, machine.shown[0])]
    parts = machine.actions, machine.sensors, edges, sensors
    return UpdateGraph.canonical(*parts, dict(enumerate(values)))


def _typed(values: Iterable[Hashable]) -> tuple[tuple[type, Hashable], ...]:
    """With their types, because True == 1."""
    return tuple((type(value), value) for value in values)
