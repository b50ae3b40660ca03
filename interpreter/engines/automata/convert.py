"""One behaviour as states or as test classes: which form is the smaller."""

from ...core.graphs import Search
from .graph import UNKNOWN, UpdateGraph
from .machine import StateMachine


def has_fewer_states(graph: UpdateGraph) -> bool:
    """Whether the graph has fewer states than classes, or is at rest, as in a trap or a lock.

    A tie counts if some action seems to do nothing, which hints at states that are still hidden.
    """
    idle = tuple(range(graph.diversity)) in zip(*graph.edges, strict=True)
    return graph.nodes(graph.state).within(max(2, graph.diversity + idle) - 1)


def smaller_graph(machine: StateMachine) -> UpdateGraph | None:
    """A complete machine's update graph, unless it has more classes than the machine has states."""
    if machine.states < 2 or UNKNOWN in machine.state.output:
        return None
    arrivals = [machine.state, *{step: None for row in machine.transitions for step in row if step}]
    place = {arrival: number for number, arrival in enumerate(arrivals)}
    moves = [[place[machine.step(here, action)] for here in arrivals] for action in machine.actions]
    # A class is its value at each arrival. The type is kept because True == 1.
    sensed = [
        tuple((type(value), value) for value in column)
        for column in zip(*(arrival.output for arrival in arrivals), strict=True)
    ]
    classes = Search(sensed, lambda test: enumerate(tuple(test[n] for n in move) for move in moves))
    if not classes.within(machine.states):
        return None
    edges, sensors = classes.rows, [classes.numbers[test] for test in sensed]
    values = {number: test[0][1] for number, test in enumerate(classes.nodes)}
    return UpdateGraph.canonical(machine.actions, machine.sensors, edges, sensors, values)
