"""What a model says of a world's states, as one condition that must hold in all of them."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache, singledispatch
from typing import NamedTuple

from ..core.budget import TooHardError
from ..engines.automata.graph import UpdateGraph
from ..engines.automata.machine import Arrival, StateMachine
from ..engines.automata.minimisation import minimise
from ..engines.automata.protocol import Machine, Test
from ..engines.automata.register_machine import RegisterMachine
from .effort import check_time
from .outcomes import Outcome, Outcomes
from .registers import Pairing
from .smt import terms
from .smt.terms import Scalar


class Claim(NamedTuple):
    """Given `always`, a state of the model that is right about its tests is right for ever."""

    always: Scalar
    here: Scalar = 1  # of the state in which a state machine stands
    at_start: Scalar = 1  # of each start, for which a state machine needs a node


_OutcomeOf = Callable[[Test], Outcome]


def claim_of(machine: Machine, tests: Sequence[Test], outcomes: Outcomes) -> Claim:
    """`tests` are those of `tests_of`."""

    @cache
    def outcome(test: Test) -> Outcome:
        if not test.actions:
            return outcomes.of_sensor(test.sensor)
        return outcomes.after(test.actions[0], outcome(Test(test.actions[1:], test.sensor)))

    if not machine.complete:
        raise TooHardError("the model is unfinished")
    if not all(outcomes.ignores_chance(outcome(test)) for test in tests):
        raise TooHardError("the readings may depend on chance")
    return own_claim(machine, tests, outcomes, outcome)


@singledispatch
def tests_of(machine: Machine) -> Sequence[Test]:
    """Tests whose answers fix the model's state."""
    return machine.tests


@singledispatch
def own_claim(
    machine: Machine, tests: Sequence[Test], outcomes: Outcomes, outcome: _OutcomeOf
) -> Claim:
    raise TooHardError("this kind of model has no formulas")


@own_claim.register
def _of_graph(
    graph: UpdateGraph, tests: Sequence[Test], outcomes: Outcomes, outcome: _OutcomeOf
) -> Claim:
    """Each square test equals the canonical test of its class."""
    edges = [outcomes.same(outcome(b.test), outcome(tests[b.target])) for b in graph.forest]
    return Claim(terms.every(edges))


@own_claim.register
def _of_machine(
    machine: StateMachine, tests: Sequence[Test], outcomes: Outcomes, outcome: _OutcomeOf
) -> Claim:
    """A state that answers the tests as a node does goes on to answer them as the next node."""

    @cache
    def answers(node: int) -> list[Hashable]:
        return [machine.predict(Arrival(node, ()), test) for test in tests]

    @cache
    def shows(test: Test, answer: Hashable) -> Scalar:
        return outcomes.shows(outcome(test), answer)

    def like(node: int, *action: str) -> Scalar:
        check_time()
        return terms.every(
            shows(Test((*action, *test.actions), test.sensor), answer)
            for test, answer in zip(tests, answers(node), strict=True)
        )

    nodes = [like(node) for node in range(machine.states)]
    moves = [
        terms.implies(now, like(arrival.node, action))
        for now, row in zip(nodes, machine.transitions, strict=True)
        for action, arrival in zip(machine.actions, row, strict=True)
        if arrival
    ]
    at_start = nodes[machine.start.node] if machine.start else terms.some(nodes)
    return Claim(terms.every(moves), nodes[machine.state.node], at_start)


@own_claim.register
def _of_registers(
    machine: RegisterMachine, tests: Sequence[Test], outcomes: Outcomes, outcome: _OutcomeOf
) -> Claim:
    pairing, start = Pairing(machine, outcomes, outcome), machine.start and machine.start.control
    return Claim(pairing.always, pairing.fits(machine.state.control), pairing.fits(start))


@tests_of.register
def _separating_tests(machine: StateMachine) -> list[Test]:
    """Every test of one move, and enough longer ones to tell all unlike nodes apart."""
    if not machine.complete:
        return []
    rows = [[arrival for arrival in row if arrival] for row in machine.transitions]
    targets = [[arrival.node for arrival in row] for row in rows]
    table, _ = minimise(targets, [[arrival.output for arrival in row] for row in rows], check_time)
    longer = dict.fromkeys(tuple(word) for words in table.tests for word in words)
    words = dict.fromkeys([*((a,) for a in range(len(machine.actions))), *sorted(longer, key=len)])
    spelt = [tuple(machine.actions[a] for a in word) for word in words]
    return [Test(actions, sensor) for actions in spelt for sensor in machine.sensors]
