"""What the graph learner needs of its way to the box."""

from typing import Protocol

from ..trace import Trace


class Prober(Protocol):
    """A `Probe`, or a view of one. Each move and reading goes into `trace`."""

    trace: Trace

    @property
    def moves(self) -> int: ...

    def act(self, action: int) -> None: ...

    def sense(self, sensor: int) -> int: ...
