"""Exact figures for a declared world."""

from __future__ import annotations

from typing import TYPE_CHECKING

from ...check.signatures import LIMIT, NAMES, WORLD
from ...check.types import BOOL, INT, Optional
from ...core.arguments import require
from ...core.budget import Progress, silent
from ...reports.summaries import result
from ..options import seconds, whole
from . import call
from .verify import TIMEOUT

if TYPE_CHECKING:
    from ...prove.analysis import Analysis
    from ..world import World

ANALYSIS = result(
    "Analysis",
    {
        **dict.fromkeys(["states", "distinguishable", "diversity"], Optional(INT)),
        **dict.fromkeys(["permutation", "strongly_connected"], Optional(BOOL)),
        "idle_actions": Optional(NAMES),
        "safe": Optional(BOOL),
        "broken_by": Optional(NAMES),
        "limit": LIMIT,
    },
    figures=["states", "diversity"],
)


@call(
    ANALYSIS,
    {"world": WORLD},
    max_states=whole(1, "How many states to walk through."),
    timeout=seconds(f"[default: {TIMEOUT:g}]"),
)
def analyse(
    world: World,
    max_states: int | None = None,
    timeout: float | None = None,
    *,
    progress: Progress = silent,
) -> Analysis:
    """The world's figures, over all of its starts. Each is exact, or None with a reason."""
    from ..proofs import allowance_for
    from ..safety import analysed
    from ..world import World

    require(world, World, "only a declared world can be analysed")
    return analysed(world, max_states, allowance_for(timeout, progress))
