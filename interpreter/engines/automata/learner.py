"""The shape that all learners share, so that they can take turns on one trace."""

from collections.abc import Sequence
from typing import Protocol

from .model import Machine, Stop
from .trace import Trace, Word


class Learner(Protocol):
    @property
    def converged(self) -> bool:
        """Whether the model has passed the learner's own short check. `step` may undo that."""

    @property
    def checking(self) -> bool:
        """Whether the model is whole and fits the trace, so that only checks are left."""

    @property
    def misfits(self) -> Sequence[int]:
        """The times whose readings a converged model cannot explain."""

    @property
    def size(self) -> int:
        """How many of its `unit` it has found so far."""

    @property
    def unit(self) -> str:
        """What it counts: "classes", "states" or "control states"."""

    @property
    def experiments(self) -> int: ...

    @property
    def settled(self) -> int:
        """How many moves had been made when the model last changed."""

    def step(self) -> None:
        """Read what others have added to the trace, and do one short experiment."""

    def machine(self) -> Machine:
        """The best model so far, standing where the box stands. It makes no move."""


class TakingTurns:
    """Several learners on one trace, which speak as the one whose turn it is."""

    _turn: Learner

    @property
    def converged(self) -> bool:
        return self._turn.converged

    @property
    def checking(self) -> bool:
        return self._turn.checking

    @property
    def misfits(self) -> Sequence[int]:
        return self._turn.misfits

    @property
    def size(self) -> int:
        return self._turn.size

    @property
    def unit(self) -> str:
        return self._turn.unit

    @property
    def settled(self) -> int:
        return self._turn.settled


class DeadEndError(Exception):
    """More moves would not help. The message says why, in plain words."""

    def __init__(self, stop: Stop, note: str) -> None:
        super().__init__(note)
        self.stop: Stop = stop


class ChanceError(DeadEndError):
    """The same moves after a reset gave readings that differ too often for glitches."""

    def __init__(self, trace: Trace, word: Word, what: str, or_else: str = "") -> None:
        super().__init__(
            "nondeterministic",
            f"After a reset, {trace.spelt(word)} {what}. The box acts by chance, or its reset does "
            f'not restore the same state{or_else}. To learn the chances, use method="chance".',
        )
