"""Where two models differ."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

from ...check.signatures import BOX, MODEL, NAMES, ending
from ...check.types import BOOL, FLOAT, INT, List, Optional
from ...core.budget import Allowance, Budget
from ...reports.summaries import result
from ..options import one_of, seconds, switch
from . import call, declared, in_experiment

if TYPE_CHECKING:
    from ...engines.automata.compare import Origin, Standing
    from ...engines.automata.comparison import Comparison

TIMEOUT = 20.0
COMPARISON = result(
    "Comparison",
    {
        **ending("finished"),
        "same": BOOL,
        "count": INT,
        "actions": Optional(NAMES),
        "runs": List(NAMES),
        "distance": Optional(FLOAT),
    },
    figures=["same", "count"],
)


@call(
    COMPARISON,
    {"first": (MODEL, BOX), "second": (MODEL, BOX)},
    origin=one_of("start", "here", "anywhere")._replace(check=lambda name, value: value),
    all=switch("List every way in which they differ."),
    timeout=seconds(f"For --all. [default: {TIMEOUT:g}]"),
)
def compare(
    first: Standing,
    second: Standing,
    origin: Origin | None = None,
    *,
    all: bool = False,
    timeout: float | None = None,
) -> Any:
    """The shortest run on which the models differ, as a `Difference`, or None if there is none.

    With `all`, a `Comparison`, which has one for each last action, sensor and pair of readings.
    Runs begin at each model's "start", which is the default if both have one; "here", where each
    stands; or "anywhere": the second, or the only state machine, in the state that agrees best.
    If either has chance, the answer is their distance, from 0 to 1.
    """
    from ...engines.automata import compare as comparing

    if not (comparing.placed(first).deterministic and comparing.placed(second).deterministic):
        return compared(first, second, origin, all, timeout).distance
    if not all:
        return comparing.compare(first, second, origin)
    starts = comparing.placed(first).start and comparing.placed(second).start
    return compared(first, second, origin or ("start" if starts else "here"), all, timeout)


def compared(
    first: Standing,
    second: Standing,
    origin: Origin | None = None,
    all: bool = False,
    timeout: float | None = None,
) -> Comparison:
    from ...engines.automata.comparison import comparison

    return comparison(first, second, origin, all, Allowance(Budget(seconds=timeout or TIMEOUT)))


@in_experiment(compare)
def _(first: Standing, second: Standing, **options: Any) -> Comparison:
    """An experiment always gets a `Comparison`, and the origin that `dsl compare` would take."""
    checked = {name: declared("compare").check(name, value) for name, value in options.items()}
    return compared(first, second, **checked)
