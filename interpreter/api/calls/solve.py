"""The best policy where there is chance or reward."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...check.signatures import BOX, MODEL, WORLD, ending
from ...check.types import BOOL, FLOAT, INT, Optional
from ...core.budget import Allowance, Budget, Progress, silent
from ...reports.summaries import result
from ..options import GOAL, number, one_of, seconds, whole
from . import call

if TYPE_CHECKING:
    from ..goals import Goal
    from ..policies import Solution

SOLUTION = result(
    "Solution",
    {
        **ending("solved"),
        "value": Optional(FLOAT),
        "error": Optional(FLOAT),
        "states": INT,
        "uses_hidden_state": BOOL,
    },
    figures=["value", "states"],
)


@call(
    SOLUTION,
    {"world": (WORLD, MODEL, BOX)},
    goal=GOAL,
    maximise=one_of("goal", "reward", help="The chance of the goal, or the expected return."),
    discount=number(
        "above 0 and at most 1", lambda n: 0 < n <= 1, "What each later move counts for.", "FACTOR"
    ),
    max_states=whole(1, f"[default: {Budget.states}]"),
    timeout=seconds(f"[default: {Budget.seconds:g}]"),
)
def solve(
    subject: Any,
    goal: Goal = None,
    *,
    maximise: str = "goal",
    discount: float | None = None,
    max_states: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
) -> Solution:
    """The policy with the best chance of the goal, or the best expected return, and its value.

    The value is averaged over a world's starts. A model starts where it stands.
    """
    from ..policies import make_solution

    budget = Budget(states=max_states or Budget.states, seconds=timeout or Budget.seconds)
    return make_solution(subject, goal, maximise, discount or 1.0, Allowance(budget, progress))
