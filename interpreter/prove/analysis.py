"""What `analyse` finds."""

from collections import defaultdict
from dataclasses import dataclass, field

from ..core.dynamics import State
from ..core.stops import Limit
from .worlds import Moves

FIGURES = (
    "states",
    "distinguishable",
    "diversity",
    "permutation",
    "strongly_connected",
    "idle_actions",
    "safe",
)


@dataclass
class Analysis:
    """A figure is exact, or it is None and `unknown` says why."""

    states: int | None = None
    distinguishable: int | None = None
    diversity: int | None = None
    permutation: bool | None = None
    strongly_connected: bool | None = None
    idle_actions: Moves | None = None
    safe: bool | None = None  # whether no run fails
    broken_by: Moves | None = None  # a run that does
    broken_from: State = None  # its start, unless the start itself fails
    failure: str = ""
    unknown: dict[str, str] = field(default_factory=dict)
    limit: Limit | None = None  # the first that was met, if a figure is unknown for that reason

    def __str__(self) -> str:
        if self.safe is False:
            return self.failure
        known, missing = [], defaultdict(list)
        for name in FIGURES:
            if (figure := getattr(self, name)) is None:
                missing[self.unknown[name]].append(name.replace("_", " "))
            else:
                known.append(f"{name.replace('_', ' ')}: {_shown(figure)}")
        lines = [f"{', '.join(names)}: not known ({why})" for why, names in missing.items()]
        return "\n".join(["; ".join(known), *lines]).strip()


def _shown(figure: bool | int | Moves) -> str:
    if isinstance(figure, bool):
        return "yes" if figure else "no"
    return f"{figure:,}" if isinstance(figure, int) else ", ".join(figure) or "none"
