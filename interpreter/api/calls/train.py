"""Training an agent in a declared world."""

from __future__ import annotations

import itertools
import random
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from ...check.signatures import NAMES, WORLD, ending
from ...check.types import INT, List, Optional, Record
from ...core.arguments import require
from ...core.budget import Allowance, Budget, Progress, silent
from ...core.errors import InputError
from ...diagnostics.diagnostic import suggest
from ...reports.summaries import result
from ..options import GOAL, LIBRARY, SEED, Option, one_of, seconds, whole
from . import call, in_experiment
from .induce import CONCEPT, TIMEOUT, induce

if TYPE_CHECKING:
    from ...core.examples import Examples
    from ...core.operators import OperatorTable
    from ...engines.agent.memory import Strategy
    from ...engines.induce.concept import Concept
    from ..agents import Agent
    from ..context import Context
    from ..goals import Goal
    from ..world import World

AGENT = result(
    "Agent",
    {
        **ending("finished"),
        "concept": Optional(CONCEPT),
        "rules": Record("Rules"),
        "mistakes": List(INT),
        "moves": INT,
        "rebuilds": INT,
        "kept": INT,
    },
    figures=["moves", "rebuilds"],
)


@call(
    AGENT,
    {"world": WORLD},
    operators=LIBRARY,
    goal=GOAL,
    episodes=whole(1, "In all."),
    taught=whole(0, "Episodes that a teacher leads."),
    script=Option(List(NAMES)),
    wander=whole(0, "Moves of exploring at the end of each episode."),
    check=whole(0, "Further starts in a row on which its rules must foresee every move."),
    memory=one_of("all", "recent", "mistakes", "near_misses", help="Which examples it keeps."),
    capacity=whole(1, "Of a memory other than `all`."),
    seed=SEED,
    max_states=whole(1, "For each plan."),
    timeout=seconds(f"[default: {Budget.seconds:g}]"),
)
def train(
    world: World,
    goal: Goal = None,
    seed: int = 0,
    *,
    operators: OperatorTable | None = None,
    episodes: int = 30,
    taught: int = 10,
    script: Sequence[Sequence[str]] | None = None,
    wander: int = 40,
    check: int = 60,
    memory: Strategy = "all",
    capacity: int = 20,
    max_states: int = 500_000,
    timeout: float | None = None,
    progress: Progress = silent,
) -> Agent:
    """An agent that has lived `episodes` episodes, starting from no knowledge.

    A planner that knows the world and the goal guides the first `taught`, unless `script` gives
    the moves of each taught episode.
    """
    from ...engines.agent import loop
    from ...engines.agent.memory import Memory
    from ..agents import Agent, School
    from ..concepts import table_or_default
    from ..learned import Rules
    from ..program import LIBRARIES
    from ..world import World

    require(world, World, "an agent trains in a declared world")
    if any(isinstance(episode, str) for episode in script or ()):
        raise InputError("a script is a list of episodes, and each is a list of actions")
    for action in itertools.chain(*script or ()):
        if action not in world.actions:
            raise InputError(f"there is no action `{action}`; {suggest(action, world.actions)}")
    if script is not None and len(script) > episodes:
        raise InputError(f"the script has {len(script)} episodes, but `episodes` is {episodes}")
    if script is None and taught and world.stochastic:
        raise InputError(
            f"{world.name} is stochastic, so no planner can teach in it; "
            "give a `script`, or `taught = 0`"
        )
    rng = random.Random(seed)
    allowance = Allowance(Budget(states=max_states, seconds=timeout or Budget.seconds))
    school = School(world, goal, rng, allowance)

    def rebuild(seen: Examples) -> Concept:
        left = min(TIMEOUT, allowance.remaining().seconds)
        return induce(seen, operators=operators, timeout=left, seed=seed)

    agent = Agent(Rules.named_as(world), Memory(memory, capacity), rebuild)
    agent.goal, agent.library = goal, LIBRARIES[table_or_default(operators)]
    agent.caveat = "the world has chance in it, and these rules have none" * world.stochastic
    guided = map(school.scripted, script) if script is not None else school.taught(taught)
    free = map(school.lesson, school.layouts())
    lessons = itertools.islice(itertools.chain(guided, free), episodes)
    loop.train(
        agent,
        lessons,
        free,
        check=check,
        wander=wander,
        rng=rng,
        allowance=allowance,
        progress=progress,
    )
    return agent


@in_experiment(train)
def _(context: Context, world: World, **options: Any) -> Agent:
    agent = train(world, **options)
    if agent.concept is not None:
        context.labelled.append((agent.concept, world, options.get("goal")))
    return agent
