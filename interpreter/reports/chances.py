"""A stochastic machine in a form that the pictures of state machines can show."""

from collections import Counter
from dataclasses import replace

from ..engines.automata.machine import Arrival, StateMachine
from ..engines.automata.stochastic import StochasticMachine, by_rank
from .values import written


def with_chances(machine: StochasticMachine, numbered: bool = False) -> StateMachine:
    """An uncertain answer bears its chance. To step through, outcomes are `numbered`."""
    ranked, chances = by_rank(machine)

    def marked(arrival: Arrival | None, chance: float) -> Arrival | None:
        if arrival is None or chance == 1:
            return arrival
        *others, last = arrival.output
        return Arrival(arrival.node, (*others, f"{written(last)}: {chance:.2g}"))

    def name(action: str) -> str:
        seen[action] += 1
        return f"{action} (outcome {seen[action]})" if numbered and seen[action] > 1 else action

    seen = Counter[str]()
    rows = [[*map(marked, *each)] for each in zip(ranked.transitions, chances, strict=True)]
    return replace(ranked, actions=[*map(name, ranked.actions)], transitions=rows)
