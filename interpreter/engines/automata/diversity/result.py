"""From a graph to the smallest update graph that says the same."""

import numpy as np

from ..graph import UpdateGraph
from ..trace import RESET, Trace
from . import limits
from .hypothesis import OPEN, Hypothesis
from .propagation import UNREAD, Propagation


def update_graph(graph: Hypothesis, trace: Trace) -> UpdateGraph:
    threads = Propagation(graph, trace)
    classes, edges = _classes(graph)
    held = threads.value_of(threads.present()).tolist()
    values = [held[nodes[threads.mode]] for nodes in classes]
    name = _representatives(edges, values)
    return UpdateGraph.canonical(
        trace.actions,
        trace.sensors,
        [[None if target == OPEN else name[target] for target in row] for row in edges],
        name[: len(trace.sensors)],
        {test: trace.values[value] for test, value in enumerate(values) if value != UNREAD},
    )


def fits(graph: Hypothesis, modes: list[int], trace: Trace) -> bool:
    """Whether a graph with no leaves agrees with every reading, however long the trace."""
    size, sources = len(graph), graph.edges.T.copy()
    fixed = graph.constant >= 0
    values = {node: graph.constant.item(node) for node in np.flatnonzero(fixed).tolist()}
    threads = nodes = np.arange(size)
    for time, (move, readings) in enumerate(
        zip([RESET, *trace.moves], trace.readings, strict=True)
    ):
        threads = nodes + ~fixed * time * size if move == RESET else threads[sources[move]]
        for sensor, value in readings.items():
            thread = threads.item(modes[time] * len(trace.sensors) + sensor)
            if values.setdefault(thread, value) != value:
                return False
    return True


def _classes(graph: Hypothesis) -> tuple[list[tuple[int, ...]], list[list[int]]]:
    """A class of tests is one node for each mode. The sensors' classes come first."""
    sensors = graph.sensors // graph.modes
    classes = [tuple(range(sensor, graph.sensors, sensors)) for sensor in range(sensors)]
    number = {nodes: index for index, nodes in enumerate(classes)}
    node_edges, toggles = graph.edges.tolist(), graph.toggles.tolist()
    edges = []
    for nodes in classes:
        row = []
        for action, toggle in enumerate(toggles):
            target = tuple(node_edges[nodes[mode ^ toggle]][action] for mode in range(graph.modes))
            if target not in number and OPEN not in target and len(classes) < limits.MOST_CLASSES:
                number[target] = len(classes)
                classes.append(target)
            row.append(number.get(target, OPEN))
        edges.append(row)
    return classes, edges


def _representatives(edges: list[list[int]], values: list[int]) -> list[int]:
    """For each node, the first node that is sure to agree with it from now on."""
    names = [
        value if value != UNREAD and OPEN not in edges[node] else UNREAD - 1 - node
        for node, value in enumerate(values)
    ]
    while True:
        first: dict[tuple[int, ...], int] = {}
        finer = [
            first.setdefault((names[node], *(names[source] for source in row)), node)
            for node, row in enumerate(edges)
        ]
        if finer == names:
            return names
        names = finer
