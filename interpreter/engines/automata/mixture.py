"""A machine without chance, and actions that are a random choice among words of its own."""

from collections import defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from ...core.dynamics import Outcome, State
from .protocol import Machine, Output
from .stochastic import Stochastic

Words = Mapping[tuple[str, ...], float]  # with their chances


@dataclass(frozen=True)
class Mixture(Stochastic):
    """Its states are those of `base`. A reading need not show which word was chosen."""

    actions: Sequence[str]
    sensors: Sequence[str]
    base: Machine
    choices: Mapping[str, Words]  # for each action that `base` lacks
    state: State
    start: State | None = None

    @property
    def size(self) -> dict[str, int]:
        return self.base.size

    @property
    def plain(self) -> Machine:
        """The base, standing where this does."""
        return self.base.at(self.state, start=self.start)

    @property
    def complete(self) -> bool:
        return self.plain.complete

    def outcomes(self, state: State, action: str, /) -> list[Outcome]:
        chances: dict[State, float] = defaultdict(float)
        for word, chance in self.choices.get(action, {(action,): 1.0}).items():
            chances[reduce(self.base.step, word, state)] += chance
        return [Outcome(chance, after, 0.0) for after, chance in chances.items()]

    def output(self, state: State, /) -> Output:
        return self.base.output(state)

    @property
    def readings(self) -> set[Hashable]:
        return self.base.readings

    def described(self) -> list[str]:
        return [
            f"{action} does one of: "
            + ", ".join(f"{' '.join(word) or 'nothing'} ({p:.2f})" for word, p in words.items())
            for action, words in self.choices.items()
        ]
