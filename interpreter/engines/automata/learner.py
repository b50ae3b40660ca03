"""The shape that all learners share, so that they can take turns on one trace."""

from typing import Protocol

from .model import Machine, Stop


class Learner(Protocol):
    @property
    def converged(self) -> bool: ...

    @property
    def size(self) -> int:
        """The test classes or states found so far."""

    @property
    def experiments(self) -> int: ...

    def step(self) -> None:
        """Read what others have added to the trace, and do one short experiment."""

    def machine(self) -> Machine:
        """The best model so far, standing where the box stands. It makes no move."""


class DeadEndError(Exception):
    """More moves would not help. The message says why, in plain words."""

    def __init__(self, stop: Stop, note: str) -> None:
        super().__init__(note)
        self.stop: Stop = stop


class UnexplainedError(DeadEndError):
    """The model passed its check, yet some earlier readings do not fit it."""

    def __init__(self, note: str) -> None:
        super().__init__("budget", note)
