"""A graph of counts as a model."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from ....core.graphs import Search
from ..machine import Arrival, StateMachine
from ..protocol import UNKNOWN, Output
from ..stochastic import StochasticMachine, normalised
from .evidence import Row
from .growing import Graph


class Names(NamedTuple):
    """What the numbers in steps stand for. The look at sensor n follows the last action by n."""

    actions: Sequence[str]
    sensors: Sequence[str]
    outputs: Sequence[Output]
    first: Output  # before any move


def commonest(row: Row) -> int:
    return max(row, key=row.__getitem__)


def stochastic(graph: Graph, names: Names, vote: bool = False) -> StochasticMachine:
    """The states that the start reaches. A vote leaves each row only its commonest output."""

    def branches(state: int, action: int) -> Iterator[tuple[int, int, int]]:
        row = graph.states[state].rows.get(action, {})
        for symbol in [commonest(row)] if vote and row else row:
            if (state, symbol) in graph.targets:
                yield symbol, graph.targets[state, symbol], row[symbol]

    def shown(state: int, otherwise: Output) -> Output:
        if not graph.steps.looks:
            return otherwise
        rows = map(graph.states[state].rows.get, sorted(graph.steps.looks))
        return tuple(output(commonest(row))[0] if row else UNKNOWN for row in rows)

    def output(symbol: int) -> Output:
        return names.outputs[graph.steps.pairs[symbol][1]]

    def chances(state: int, action: int) -> dict[Arrival, float]:
        counts = {
            Arrival(search.numbers[target], shown(target, output(symbol))): count
            for symbol, target, count in branches(state, action)
        }
        return normalised(counts)

    actions = range(len(names.actions))
    search = Search([graph.start], lambda s: ((a, b[1]) for a in actions for b in branches(s, a)))
    rows = tuple(tuple(chances(state, action) for action in actions) for state in list(search))
    start = Arrival(0, shown(graph.start, names.first))
    return StochasticMachine(names.actions, names.sensors, rows, start, start)


def voted(graph: Graph, names: Names) -> StateMachine:
    machine = stochastic(graph, names, vote=True)
    rows = tuple(tuple(next(iter(each), None) for each in row) for row in machine.transitions)
    return StateMachine(names.actions, names.sensors, rows, machine.state, machine.start)
