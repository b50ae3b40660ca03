"""What `verify` finds."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Literal, NamedTuple

from ..core.dynamics import State
from ..core.errors import RunError
from ..core.stops import Limit, Stop
from ..engines.automata.graph import UNKNOWN
from .worlds import Moves, spelt


@dataclass(frozen=True)
class Verdict:
    status: Literal["proved", "refuted", "tested", "inconclusive"]
    account: str
    moves: Moves = ()  # those that refute the model
    start: State = None  # before them: a world's state, or the model's start; None where the box is
    tested_moves: int = 0  # how many moves the tests made
    coverage: str = ""  # of the conformance tests, in one line
    stop: Stop | None = None  # why it is inconclusive: "budget" or "trapped"
    limit: Limit | None = None  # the one that cut the tests short, or stood in the way of a proof
    error: float | None = None  # the distance from the world, where there is chance

    @property
    def proved(self) -> bool:
        return self.status == "proved"

    @property
    def refuted(self) -> bool:
        return self.status == "refuted"

    @property
    def tested(self) -> bool:
        return self.status == "tested"

    @property
    def inconclusive(self) -> bool:
        """Nothing was wrong, but some of the model's transitions were not tested."""
        return self.status == "inconclusive"

    def __str__(self) -> str:
        return f"{self.status}: {self.account}"


class Mismatch(NamedTuple):
    """After the moves, the model does not foresee what the world does."""

    moves: Moves
    what: str

    def __str__(self) -> str:
        return f"{spelt(self.moves)}, {self.what}"


def misread(sensor: str, predicted: Hashable, actual: Hashable) -> str:
    says = "does not know" if predicted is UNKNOWN else f"says {predicted!r}"
    return f"`{sensor}` shows {actual!r}, but the model {says}"


def failed(failure: RunError) -> str:
    return f"the world fails:\n{failure}"
