"""A model as the tests see it: a few states to start from, and words that identify each."""

from collections.abc import Callable, Hashable, Sequence
from itertools import pairwise
from typing import NamedTuple

from ....core.dynamics import State
from ..graph import UpdateGraph, Values
from ..machine import LOST, Arrival, StateMachine
from ..minimisation import Table, minimise
from ..model import Machine
from ..trace import Word

FEW_STATES = 16  # an update graph with no more, or with fewer than its classes, is unfolded


class Control(NamedTuple):
    table: Table
    place: Callable[[State], int]  # the row of the table that a state of the model is in
    unfolded: bool = True  # or else one row stands for all states, and its tests are the classes


def control_of(machine: Machine, origin: State) -> Control:
    """`origin` is a state from which all that are to be tested can be reached."""
    if isinstance(machine, StateMachine):
        return _of_machine(machine)
    assert isinstance(machine, UpdateGraph)
    return _unfolded(machine, origin) or _of_classes(machine)


def _of_machine(machine: StateMachine) -> Control:
    """A last row stands for all that a partial machine does not know."""
    nodes = [*range(machine.states), *([LOST] if machine.missing else [])]
    rows = [[machine.step(Arrival(n, ()), action) for action in machine.actions] for n in nodes]
    table = _table(
        [[arrival.node % len(nodes) for arrival in row] for row in rows],
        [[arrival.output for arrival in row] for row in rows],
    )
    return Control(table, lambda arrival: arrival.node % len(nodes))


def _unfolded(graph: UpdateGraph, origin: Values) -> Control | None:
    if not all(isinstance(value, Hashable) for value in origin):  # some are still blank
        return None
    states, numbers = [origin], {origin: 0}
    targets = []
    for state in states:
        after = [graph.step(state, action) for action in graph.actions]
        targets.append([numbers.setdefault(each, len(numbers)) for each in after])
        states += list(numbers)[len(states) :]
        if len(states) > max(FEW_STATES, graph.diversity):
            return None
    outputs = [[graph.output(states[target]) for target in row] for row in targets]
    return Control(_table(targets, outputs), numbers.__getitem__)


def _of_classes(graph: UpdateGraph) -> Control:
    number = {action: index for index, action in enumerate(graph.actions)}
    words = dict.fromkeys(test.actions for test in graph.tests)
    row = [0] * len(graph.actions)
    tests = [[number[action] for action in word] for word in words]
    return Control(Table([row], [row], [tests]), lambda state: 0, unfolded=False)


def _table(targets: Sequence[Sequence[int]], outputs: Sequence[Sequence[Hashable]]) -> Table:
    """Equivalent states stay apart, since the box may go wrong in just one of them."""
    numbers: dict[Hashable, int] = {}
    numbered = [[numbers.setdefault(output, len(numbers)) for output in row] for row in outputs]
    minimal, merged = minimise(targets, numbered)
    return Table(targets, numbered, [_longest(minimal.tests[state]) for state in merged])


def _longest(words: Sequence[Word]) -> list[Word]:
    """Those that begin no other, shortest first."""
    ordered = sorted([[], *words])
    kept = [word for word, after in pairwise(ordered) if after[: len(word)] != word]
    return sorted([*kept, ordered[-1]], key=len)
