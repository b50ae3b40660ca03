"""What a model says of a world's states, as one condition that must hold in all of them."""

from collections.abc import Callable, Hashable, Sequence
from functools import cache
from typing import NamedTuple

from ..core.budget import Allowance, TooHardError
from ..engines.automata.graph import Test, UpdateGraph
from ..engines.automata.machine import LOST, StateMachine
from .outcomes import Outcome, Outcomes
from .smt import terms
from .smt.terms import Scalar


class Claim(NamedTuple):
    """Given `always`, a state of the model that is right about its tests is right for ever."""

    always: Scalar
    here: Scalar = 1  # of the state in which a state machine stands
    at_start: Scalar = 1  # of each start, for which a state machine needs a node


def claim_of(
    machine: UpdateGraph | StateMachine, outcomes: Outcomes, allowance: Allowance
) -> Claim:
    if not _is_finished(machine):
        raise TooHardError("the model is unfinished")
    outcome = _outcome_of(outcomes)
    if not all(outcomes.ignores_chance(outcome(test)) for test in tests_of(machine, allowance)):
        raise TooHardError("the readings may depend on chance")
    if isinstance(machine, UpdateGraph):
        return _of_graph(machine, outcomes, outcome)
    return _of_machine(machine, outcomes, outcome, allowance)


def tests_of(machine: UpdateGraph | StateMachine, allowance: Allowance) -> tuple[Test, ...]:
    """Tests whose answers fix the model's state."""
    if isinstance(machine, UpdateGraph):
        return machine.tests
    return tuple(_separating_tests(machine, allowance)) if _is_finished(machine) else ()


def _is_finished(machine: UpdateGraph | StateMachine) -> bool:
    if isinstance(machine, UpdateGraph):
        return machine.complete
    return not machine.missing and machine.state.node != LOST


def _outcome_of(outcomes: Outcomes) -> Callable[[Test], Outcome]:
    @cache
    def outcome(test: Test) -> Outcome:
        if not test.actions:
            return outcomes.of_sensor(test.sensor)
        return outcomes.after(test.actions[0], outcome(Test(test.actions[1:], test.sensor)))

    return outcome


def _of_graph(graph: UpdateGraph, outcomes: Outcomes, outcome: Callable[[Test], Outcome]) -> Claim:
    """Each square test equals the canonical test of its class."""
    edges = [outcomes.same(outcome(b.test), outcome(graph.tests[b.target])) for b in graph.forest]
    return Claim(terms.every(edges))


def _of_machine(
    machine: StateMachine,
    outcomes: Outcomes,
    outcome: Callable[[Test], Outcome],
    allowance: Allowance,
) -> Claim:
    """A state that answers the tests as a node does goes on to answer them as the next node."""
    answers = _separating_tests(machine, allowance)

    @cache
    def shows(test: Test, answer: Hashable) -> Scalar:
        return outcomes.shows(outcome(test), answer)

    def like(node: int, *action: str) -> Scalar:
        allowance.check()
        return terms.every(
            shows(Test((*action, *test.actions), test.sensor), row[node])
            for test, row in answers.items()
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


def _separating_tests(machine: StateMachine, allowance: Allowance) -> dict[Test, list[Hashable]]:
    """Every test of one move, and enough longer ones to tell all unlike nodes apart.

    Each comes with its answer in each node.
    """
    columns = {
        action: [arrival for row in machine.transitions if (arrival := row[a])]
        for a, action in enumerate(machine.actions)
    }
    answers = {
        Test((action,), sensor): [arrival.output[s] for arrival in column]
        for action, column in columns.items()
        for s, sensor in enumerate(machine.sensors)
    }
    blocks = _numbered(list(zip(*answers.values(), strict=True)))
    for test in (queue := list(answers)):
        allowance.check()
        for action, column in columns.items():
            row = [answers[test][arrival.node] for arrival in column]
            finer = _numbered(list(zip(blocks, row, strict=True)))
            if finer != blocks:
                blocks, answers[test.after(action)] = finer, row
                queue.append(test.after(action))
    return answers


def _numbered(keys: Sequence[Hashable]) -> list[int]:
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]
