"""What the state learner needs of a way to build machines."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

from ..minimisation import Rows


class Hypothesis(NamedTuple):
    """A complete machine that fits the trace."""

    targets: Rows  # [state][action]
    outputs: Rows
    here: int
    start: int | None
    since: int | None = None  # the moves made when it last changed, if that was before now


Draft = Sequence[Sequence[tuple[int, int] | None]]  # [state][action]: target and output, if known


class Builder(Protocol):
    @property
    def size(self) -> int: ...

    @property
    def coverage(self) -> float:
        """The share of transitions whose target is known."""

    def step(self) -> Hypothesis | None:
        """One short experiment; or, if none is needed, the hypothesis."""

    def draft(self) -> Draft:
        """The machine so far. With a reset, state 0 is the start."""
