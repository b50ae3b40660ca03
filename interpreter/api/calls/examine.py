"""Examining an agent on layouts that it has not seen."""

from __future__ import annotations

import random
from typing import TYPE_CHECKING

from ...check.signatures import WORLD, ending
from ...check.types import FLOAT, INT
from ...core.arguments import require
from ...core.budget import Allowance, Budget, Progress, silent
from ...core.errors import InputError
from ...reports.summaries import result
from ..options import SEED, seconds, whole
from . import call
from .train import AGENT

if TYPE_CHECKING:
    from ..agents import Agent, Exam, LoadedAgent
    from ..goals import Goal
    from ..world import World

EXAM = result(
    "Exam",
    {
        **ending("finished"),
        "layouts": INT,
        "reached": INT,
        "success": FLOAT,
        "unsolvable": INT,
        "mistakes": INT,
    },
    figures=["success"],
)


@call(
    EXAM,
    {"agent": AGENT, "world": WORLD},
    layouts=whole(1),
    seed=SEED,
    max_states=whole(1),
    timeout=seconds(),
)
def examine(
    agent: Agent | LoadedAgent,
    world: World,
    layouts: int = 50,
    seed: int = 0,
    *,
    max_states: int | None = None,
    timeout: float | None = None,
    goal: Goal = None,
    progress: Progress = silent,
) -> Exam:
    """On each layout the agent makes one plan and follows it. It learns nothing.

    A layout is new to the agent, does not start at the goal, and is not known to be unsolvable.
    The goal is the one that it was trained for; for a loaded agent, the world's own.
    """
    from ..agents import Agent, LoadedAgent, School
    from ..world import World

    if not isinstance(agent, LoadedAgent):
        require(agent, Agent, "the first argument is an agent from train")
    require(world, World, "an agent is examined in a declared world")
    if set(world.actions) != set(agent.rules.actions):
        raise InputError(f"{world.name} does not have the actions that the agent learned")
    budget = Budget(states=max_states or Budget.states, seconds=timeout or Budget.seconds)
    goal = agent.goal if goal is None else goal
    school = School(world, goal, random.Random(f"exam {seed}"), Allowance(budget))
    return school.examine(agent, layouts, progress)
