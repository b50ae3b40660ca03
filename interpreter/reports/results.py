"""What pictures need of the results that are made in the layer above."""

from collections.abc import Sequence
from typing import Any, Protocol, runtime_checkable


@runtime_checkable
class Plan(Protocol):
    stop: str
    actions: Sequence[str] | None
    reaches_goal: bool | None


@runtime_checkable
class Exam(Protocol):
    plans: Sequence[Plan]


@runtime_checkable
class World(Protocol):
    ir: Any

    def start(self) -> Any: ...
