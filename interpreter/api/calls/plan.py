"""The fewest moves to a goal."""

from __future__ import annotations

import copy
from typing import TYPE_CHECKING, Any

from ...check.signatures import BOX, MODEL, NAMES, WORLD, ending
from ...check.types import BOOL, INT, Optional
from ...core.budget import Budget, Progress, silent
from ...core.environment import Environment
from ...reports.summaries import result
from ...reports.values import listed, written
from ..options import GOAL, SEED, seconds, switch, whole
from . import call, in_experiment

if TYPE_CHECKING:
    from ..context import Context
    from ..goals import Goal
    from ..plans import Plan

_MOST_MOVES_LISTED = 40


def _lines(plan: Plan) -> list[str]:
    """With no world to draw, each move is shown with its readings."""
    lines = str(plan).splitlines()
    if plan.origin is None and plan.actions and len(plan.actions) <= _MOST_MOVES_LISTED:
        for action, shown in zip(plan.actions, plan.frames[1:], strict=True):
            lines.append(f"  {action} / {listed(map(written, shown.values()))}")
    return lines


PLAN = result(
    "Plan",
    {
        **ending("found", "needs_reset", "impossible"),
        "actions": Optional(NAMES),
        "states": INT,
        "reaches_goal": BOOL,
    },
    figures=["length", "states"],
    lines=_lines,
    more=lambda plan: {"length": None if plan.actions is None else len(plan.actions)},
)


@call(
    PLAN,
    {"world": (WORLD, MODEL, BOX)},
    goal=GOAL,
    seed=SEED,
    max_states=whole(1, f"[default: {Budget.states:,}]"),
    timeout=seconds(f"[default: {Budget.seconds:g}]"),
    shortest=switch("Any plan will do for a deep puzzle.", "--shortest/--any"),
)
def plan(
    subject: Any,
    goal: Goal = None,
    seed: int = 0,
    *,
    box: Environment | None = None,
    truth: Goal = None,
    max_states: int | None = None,
    timeout: float | None = None,
    shortest: bool = True,
    progress: Progress = silent,
) -> Plan:
    """The fewest moves to a goal, over a declared world, a learned model or a DOT machine.

    The plan starts where `box` stands and is carried out on it; a model is moved along with its
    box. With no box, a world or a machine starts afresh, and a model's plan is not tried.
    Where the plan ends is judged by `truth`, or else by the goal; but a concept only stands for
    a goal, so it gives way to the world's own. If a model has a way only from its start, the plan
    stops as `needs_reset`, and nothing is moved. For `once` and its like, the past starts where
    the plan does. With `shortest=False`, a width search finds some plan where that is too deep.
    """
    from ..plans import make_plan

    budget = Budget(states=max_states or Budget.states, seconds=timeout or Budget.seconds)
    return make_plan(subject, goal, seed, box, truth, shortest, budget=budget, progress=progress)


@in_experiment(plan)
def _(context: Context, world: Any, seed: int, goal: Any = None, **limits: Any) -> Plan:
    """A model's plan is tried on copies, so that it and its box stay where learning left them."""
    from ...engines.automata.model import Model
    from ...runtime.box import Box

    if isinstance(world, Model):
        box = context.box_of(world)
        world, box = copy.copy(world), box.fork(seed) if isinstance(box, Box) else copy.copy(box)
    else:
        box = world.start(seed)
    name = box.world.name if isinstance(box, Box) else None
    truth = next((label for source, label in context.label_of(goal) if source.name == name), None)
    return plan(world, goal, box=box, truth=truth, **limits)
