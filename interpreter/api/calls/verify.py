"""A verdict on a learned model."""

from __future__ import annotations

import random
from collections.abc import Iterable
from typing import TYPE_CHECKING, Any

from ...check.signatures import BOX, LIMIT, MODEL, NAMES, WORLD
from ...check.types import BOOL, FLOAT, Optional
from ...core.arguments import whole
from ...core.budget import Progress, silent
from ...reports.summaries import result
from ..options import seconds
from . import call, in_experiment
from .learn import CHECK, as_box

if TYPE_CHECKING:
    from ...engines.automata.model import Model
    from ...engines.automata.protocol import Machine
    from ...interop.dot.reading import DotMachine
    from ...prove.verdict import Verdict
    from ..context import Context
    from ..world import World

TIMEOUT = 20.0
VERDICT = result(
    "Verdict",
    {
        **dict.fromkeys(["proved", "refuted", "tested", "inconclusive"], BOOL),
        "moves": NAMES,
        "limit": LIMIT,
        "error": Optional(FLOAT),
    },
    figures=["proved"],
    more=lambda verdict: {"tested_moves": verdict.tested_moves, "coverage": verdict.coverage},
)


@call(
    VERDICT,
    {"model": MODEL, "world": (WORLD, BOX)},
    timeout=seconds(f"[default: {TIMEOUT:g}, or as long as it takes to test every transition]"),
    check=CHECK,
)
def verify(
    model: Model | Machine | DotMachine | World,
    world: Any,
    timeout: float | None = None,
    *,
    check: int | None = None,
    anywhere: bool = False,
    inputs: Iterable[Any] | None = None,
    seed: int = 0,
    progress: Progress = silent,
) -> Verdict:
    """Whether the model foresees every reading after any moves. A DOT machine or a declared world
    can stand for the model, as a specification, and a system with `step` for the box.

    Against a box, the model is taken to stand where the box stands, unless `anywhere` is true.
    Against a world, it must fit every start. A black box is moved, and the model with it; if it
    has a reset and the model a start, it is tested from there, and both are left there.

    `check` is the moves that the conformance tests may spend, though they never skip a transition.
    Unless a `timeout` is given, the time limit waits for every transition, and for those moves.
    """
    from ...prove.conformance import Limits
    from ..proofs import allowance_for, verdict_on
    from ..specifications import as_specification

    limits = Limits(allowance_for(timeout, progress), check, timeout is None)
    with as_box(world, getattr(model, "actions", ()) if inputs is None else inputs) as box:
        rng = random.Random(whole("seed", seed))
        return verdict_on(*as_specification(model, box), limits, anywhere, rng)


@in_experiment(verify)
def _(context: Context, model: Model, world: Any, **options: Any) -> Verdict:
    """Against the world that it was learned from, a model's current values are checked too."""
    from ..world import World

    if (box := context.box_of(model)) is None:
        return verify(model, world, **options)
    same = world.is_same(box.world) if isinstance(world, World) else world == box.world
    return verify(model, box if same else world, **options)
