"""From a graph to the smallest model that says the same."""

from collections.abc import Hashable

import numpy as np

from ..graph import UNKNOWN, UpdateGraph
from ..register_machine import Configuration, Constant, RegisterMachine, Source, Transition
from ..trace import RESET, Trace
from . import limits
from .hypothesis import OPEN, Hypothesis
from .propagation import UNREAD, Propagation

INPUT = Constant(object())  # stands for the value that an action writes


class Result:
    """Each node of each state is named by the first that is sure to agree with it from now on."""

    def __init__(self, graph: Hypothesis, trace: Trace, threads: Propagation) -> None:
        self._graph, self._control, self._trace = graph, graph.control, trace
        threads.catch_up()
        self._edges: list[list[int]] = graph.edges.tolist()
        self._here = threads.state, threads.value_of(threads.present()).tolist()
        self._start = (0, threads.start_values().tolist()) if graph.control.same_start else None
        self._names = self._representatives()

    def update_graph(self) -> UpdateGraph:
        """A class of tests is one node for each control state."""
        control, trace, names, edges = self._control, self._trace, self._names, self._edges
        moves = [*enumerate(zip(control.starts.tolist(), control.ends.tolist(), strict=True))]
        sensed = [*zip(*(row[: len(trace.sensors)] for row in names), strict=True)]
        classes = [*dict.fromkeys(sensed)]
        number = {nodes: index for index, nodes in enumerate(classes)}
        rows = []
        for nodes in classes:
            sources = [names[start][edges[nodes[end]][n]] for n, (start, end) in moves]
            row = [tuple(sources[a :: control.actions]) for a in range(control.actions)]
            for target in row:
                if not (target in number or OPEN in target or len(classes) >= limits.MOST_CLASSES):
                    number[target] = len(classes)
                    classes.append(target)
            rows.append([*map(number.get, row)])
        here, held = self._here
        values = {n: self._value(held[nodes[here]]) for n, nodes in enumerate(classes)}
        sensors = [number[nodes] for nodes in sensed]
        return UpdateGraph.canonical(trace.actions, trace.sensors, rows, sensors, values)

    def register_machine(self) -> RegisterMachine:
        """A node that is no constant is a register."""
        control, trace, names = self._control, self._trace, self._names
        constants = self._graph.constant.tolist()
        kept = [
            sorted({n for n in row if n >= control.inputs and constants[n] < 0}) for row in names
        ]

        def source(state: int, node: int) -> Source:
            if (node := names[state][node]) < control.inputs:
                return Constant(UNKNOWN) if node == OPEN else INPUT
            fixed = constants[node] >= 0
            return Constant(trace.values[constants[node]]) if fixed else kept[state].index(node)

        def transition(state: int, action: int) -> Transition:
            end, move = control.targets[state][action], state * control.actions + action
            return Transition(end, tuple(source(state, self._edges[n][move]) for n in kept[end]))

        def configuration(state: int, held: list[int]) -> Configuration:
            return Configuration(state, tuple(self._value(held[node]) for node in kept[state]))

        states, sensors = range(control.states), range(control.inputs, len(trace.sensors))
        return RegisterMachine(
            trace.actions,
            trace.sensors[control.inputs :],
            tuple(tuple(transition(s, a) for a in range(control.actions)) for s in states),
            tuple(tuple(source(s, node) for node in sensors) for s in states),
            configuration(*self._here),
            self._start and configuration(*self._start),
        )

    def _value(self, number: int) -> Hashable:
        return UNKNOWN if number == UNREAD else self._trace.values[number]

    def _representatives(self) -> list[list[int]]:
        """By state and node; OPEN if there is no such node, and last for OPEN itself."""
        graph, control = self._graph, self._control
        names = np.where(graph.exists.T, 0, OPEN)
        names = np.column_stack([names, np.full(control.states, OPEN)])
        # Constants come first, so that they name the nodes that they equal.
        order = np.argsort(graph.constant < 0, kind="stable").tolist()
        held = [
            [values for at, values in filter(None, (self._here, self._start)) if at == state]
            for state in range(control.states)
        ]
        while True:
            sources, finer = names[control.starts, graph.edges], names.copy()
            for state, entries in enumerate(control.entries):
                keys = np.vstack([sources[:, entries].T, *held[state]]).T.tolist()
                first: dict[Hashable, int] = {}
                for node in filter(graph.exists[:, state].item, order):
                    alone = node < control.inputs or OPEN in keys[node]  # OPEN is UNREAD, too
                    key = node if alone else (names.item(state, node), *keys[node])
                    finer[state, node] = first.setdefault(key, node)
            if np.array_equal(finer, names):
                result: list[list[int]] = names.tolist()
                return result
            names = finer


def fits(graph: Hypothesis, transitions: list[int], trace: Trace) -> bool:
    """Whether a graph with no leaves agrees with every reading, however long the trace."""
    size, sources, inputs = len(graph), graph.edges.T.copy(), graph.control.inputs
    fixed = graph.constant >= 0
    values = {node: graph.constant.item(node) for node in np.flatnonzero(fixed).tolist()}
    threads = nodes = np.arange(size)
    for time, (move, readings) in enumerate(
        zip([RESET, *transitions], trace.readings, strict=True)
    ):
        threads = nodes + ~fixed * time * size if move == RESET else threads[sources[move]]
        threads[:inputs] = nodes[:inputs] + time * size
        for sensor, value in readings.items():
            if values.setdefault(threads.item(sensor), value) != value:
                return False
    return True
