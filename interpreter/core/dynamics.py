"""A system whose states are open to view: what searches and proofs work on."""

from collections.abc import Hashable, Sequence
from typing import Any, Protocol

State = Any  # hashable; only the system that made a state can look inside it


class Dynamics(Protocol):
    """A declared world or a learned model, as pure functions of its state."""

    @property
    def actions(self) -> Sequence[str]: ...

    @property
    def sensors(self) -> Sequence[str]: ...

    def step(self, state: State, action: str, /) -> State: ...

    def read(self, state: State, sensor: str, /) -> Hashable: ...
