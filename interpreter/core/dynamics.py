"""A system whose states are open to view: what searches and proofs work on."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from typing import Any, NamedTuple, Protocol

State = Any  # hashable; only the system that made a state can look inside it


class Dynamics(Protocol):
    """A declared world or a learned model, as pure functions of its state."""

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def sensors(self) -> Sequence[str]: ...

    def step(self, state: State, action: str, /) -> State: ...

    def read(self, state: State, sensor: str, /) -> Hashable: ...


Chooser = Callable[[Sequence[Any]], Any]  # settles chance, as `random.Random(seed).choice` does


class Outcome(NamedTuple):
    probability: float
    state: State
    reward: float


class Declared(Dynamics, Protocol):
    """A declared world. Its functions raise RunError where the world goes wrong."""

    @property
    def stochastic(self) -> bool: ...

    @property
    def transitions(self) -> Sequence[Callable[[State], State]]:
        """`step` for each action in turn, without the look-up by name."""

    def initial(self, choose: Chooser, /) -> State: ...

    def starts(self) -> Iterator[State]:
        """Every way to start, lazily; a state may come more than once."""

    def transition(self, state: State, action: str, choose: Chooser, /) -> tuple[State, float]:
        """One step with its reward; for stochastic worlds too."""

    def outcomes(self, state: State, action: str, /) -> list[Outcome]:
        """Every distinct result of one step."""

    def stopped(self, state: State, /) -> bool: ...
