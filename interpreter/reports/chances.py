"""A stochastic machine in a form that the pictures of state machines can show."""

from dataclasses import replace

from ..engines.automata.machine import Arrival, StateMachine
from ..engines.automata.stochastic import StochasticMachine, by_rank
from .values import written


def chance_text(chance: float) -> str:
    """Two digits, or as many as keep what is uncertain from reading 1."""
    texts = (f"{chance:.{digits}g}" for digits in range(2, 18))
    return next((text for text in texts if text != "1"), "1")


def with_chances(machine: StochasticMachine) -> StateMachine:
    """Each outcome is a move, and an uncertain answer bears its chance."""

    def marked(arrival: Arrival | None, chance: float) -> Arrival | None:
        if arrival is None or chance == 1:
            return arrival
        *others, last = arrival.output
        return Arrival(arrival.node, (*others, f"{written(last)}: {chance_text(chance)}"))

    ranked, chances = by_rank(machine)
    rows = [[*map(marked, *each)] for each in zip(ranked.transitions, chances, strict=True)]
    return replace(ranked, transitions=rows)
