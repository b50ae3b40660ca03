"""What an engine may spend, and how it tells of its progress."""

from collections.abc import Callable
from dataclasses import dataclass


@dataclass(frozen=True)
class Budget:
    """Limits on one run. An engine heeds those that apply to it."""

    moves: int = 2_000_000
    states: int = 5_000_000
    seconds: float = 300.0
    megabytes: int = 1024


@dataclass(frozen=True)
class Status:
    """A running engine's account of itself: "1,200 moves, 27 classes, 90% of the budget left"."""

    work: int
    work_unit: str
    size: int
    size_unit: str
    budget_left: float


Progress = Callable[[Status], None]


def silent(status: Status) -> None:
    """The progress callback that shows nothing."""
