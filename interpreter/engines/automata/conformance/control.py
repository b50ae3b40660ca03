"""A model as the tests see it: a few states to start from, and words that identify each."""

from collections.abc import Callable, Hashable, Sequence
from functools import singledispatch
from itertools import pairwise
from typing import NamedTuple

from ....core.dynamics import State
from ....core.graphs import Search, numbered
from ..machine import LOST, Arrival, StateMachine
from ..minimisation import Table, minimise
from ..protocol import Machine
from ..register_machine import RegisterMachine
from ..trace import Word

FEW_STATES = 16  # a model made of tests is unfolded if it has no more, or no more than its tests


class Control(NamedTuple):
    table: Table
    place: Callable[[State], int]  # the row of the table that a state of the model is in
    unfolded: bool = True  # or else one row stands for all states, and its tests are the classes


@singledispatch
def control_of(machine: Machine, origin: State) -> Control:
    """`origin` is a state from which all that are to be tested can be reached."""
    machine.require_deterministic()
    search = Search([origin], machine.exits)
    if not machine.tests:
        machine.listed(search)
    elif not search.within(max(FEW_STATES, len(machine.tests))):
        return _of_tests(machine)
    outputs = [[machine.output(search.nodes[target]) for target in row] for row in search.rows]
    return Control(_table(search.rows, outputs), search.numbers.__getitem__)


@control_of.register
def _of_machine(machine: StateMachine, origin: State) -> Control:
    """A last row stands for all that a partial machine does not know."""
    nodes = [*range(machine.states), *([LOST] if machine.missing else [])]
    rows = [[machine.step(Arrival(n, ()), action) for action in machine.actions] for n in nodes]
    table = _table(
        [[arrival.node % len(nodes) for arrival in row] for row in rows],
        [[arrival.output for arrival in row] for row in rows],
    )
    return Control(table, lambda arrival: arrival.node % len(nodes))


@control_of.register
def _of_registers(machine: RegisterMachine, origin: State) -> Control:
    """The rows are the control states, and their words are those that read their registers."""
    targets = [[target for target, _ in row] for row in machine.transitions]
    words: list[list[Word]] = [[] for _ in targets]
    for (control, _), test in machine.register_tests.items():
        words[control].append([*map(machine.actions.index, test.actions)])
    effects = numbered(transition for row in machine.transitions for transition in row)
    width = len(machine.actions)
    outputs = [effects[first : first + width] for first in range(0, len(effects), width)]
    return Control(Table(targets, outputs, [*map(_longest, words)]), lambda state: state.control)


def _of_tests(machine: Machine) -> Control:
    number = {action: index for index, action in enumerate(machine.actions)}
    words = dict.fromkeys(test.actions for test in machine.tests)
    row = [0] * len(machine.actions)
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
