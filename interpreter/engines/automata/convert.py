"""One behaviour as states or as test classes: which form is the smaller."""

from collections.abc import Hashable

from .graph import UNKNOWN, UpdateGraph
from .machine import StateMachine


def has_fewer_states(graph: UpdateGraph) -> bool:
    """Whether the graph has fewer states than classes, or is at rest, as in a trap or a lock.

    A tie counts if some action seems to do nothing, which hints at states that are still hidden.
    """
    idle = tuple(range(graph.diversity)) in zip(*graph.edges, strict=True)
    later = sorted({source for row in graph.edges for source in row if source is not None})
    states, seen = [graph.state], {tuple(graph.state[test] for test in later)}
    for state in states:
        for after in (graph.step(state, action) for action in graph.actions):
            if (key := tuple(after[test] for test in later)) not in seen:
                seen.add(key)
                states.append(after)
        if len(seen) >= max(2, graph.diversity + idle):
            return False
    return True


def smaller_graph(machine: StateMachine) -> UpdateGraph | None:
    """A complete machine's update graph, unless it has more classes than the machine has states."""
    if machine.states < 2 or UNKNOWN in machine.state.output:
        return None
    arrivals = [machine.state, *{step: None for row in machine.transitions for step in row if step}]
    place = {arrival: number for number, arrival in enumerate(arrivals)}
    moves = [[place[machine.step(here, action)] for here in arrivals] for action in machine.actions]
    # A class is its value at each arrival. The type is kept because True == 1.
    numbers: dict[tuple[tuple[type, Hashable], ...], int] = {}
    sensors = [
        numbers.setdefault(tuple((type(value), value) for value in column), len(numbers))
        for column in zip(*(arrival.output for arrival in arrivals), strict=True)
    ]
    classes, edges = list(numbers), []
    for test in classes:
        longer = [tuple(test[after] for after in move) for move in moves]
        edges.append([numbers.setdefault(each, len(numbers)) for each in longer])
        classes += list(numbers)[len(classes) :]
        if len(classes) > machine.states:
            return None
    values = {number: test[0][1] for number, test in enumerate(classes)}
    return UpdateGraph.canonical(machine.actions, machine.sensors, edges, sensors, values)
