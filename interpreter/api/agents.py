"""Training an agent in a declared world, and examining it on layouts that it has not seen."""

from __future__ import annotations

import itertools
import random
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from typing import Literal, get_args

from ..check import ir, types
from ..core.arguments import require, whole
from ..core.budget import Allowance, BudgetSpentError, Progress, Status, silent
from ..core.drawable import Drawable
from ..core.errors import InputError, RunError
from ..core.examples import Examples
from ..core.operators import OperatorTable
from ..diagnostics.diagnostic import suggest
from ..engines.agent import loop
from ..engines.agent.memory import Memory, Strategy
from ..engines.agent.rules import Grid, Rules
from ..engines.induce.concept import Concept
from ..engines.planning import breadth_first
from ..runtime.box import Box
from . import concepts
from .goals import Goal, goal_test
from .plans import Plan, moves_of, replay, search_budget
from .world import World

_MOST_TRIES = 200  # starts in a row that may be of no use
_TEACHER_TRIES = 5
_STATES_A_PLAN = 500_000
_SECONDS_A_CONCEPT = 20.0


class Agent(loop.Agent[Concept], Drawable):
    """With the goal that it was rewarded for, which only its examiner reads."""

    goal: Goal = None


@dataclass(frozen=True)
class Exam:
    plans: list[Plan] = field(repr=False)  # one for each layout
    unsolvable: int  # layouts that were passed over, as the true world has no plan for them
    stop: Literal["finished", "budget", "interrupted"] = "finished"

    @property
    def layouts(self) -> int:
        return len(self.plans)

    @property
    def reached(self) -> int:
        return sum(bool(plan.reaches_goal) for plan in self.plans)

    @property
    def success(self) -> float:
        return self.reached / max(self.layouts, 1)

    def __str__(self) -> str:
        score = f"reached the goal in {self.reached} of {self.layouts} new layouts"
        skipped = f"; passed over {self.unsolvable} with no solution" * bool(self.unsolvable)
        ending = {"finished": "", "budget": "; the time ran out", "interrupted": "; interrupted"}
        return score + skipped + ending[self.stop]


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
    memory: Strategy = "all",
    capacity: int = 20,
    max_states: int = _STATES_A_PLAN,
    timeout: float | None = None,
    progress: Progress = silent,
) -> Agent:
    """An agent that has lived `episodes` episodes, starting from no knowledge.

    A planner that knows the world and the goal guides the first `taught`, unless `script` gives
    the moves of each taught episode.
    """
    require(world, World, "an agent trains in a declared world")
    seed = whole("seed", seed)
    _check_counts(episodes=episodes, taught=taught, wander=wander, capacity=capacity)
    if memory not in get_args(Strategy):
        raise InputError(f"there is no memory `{memory}`; {suggest(memory, get_args(Strategy))}")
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
    rng, allowance = random.Random(seed), Allowance(search_budget(max_states, timeout))
    school = _School(world, goal, rng, allowance)

    def induce(seen: Examples) -> Concept:
        seconds = min(_SECONDS_A_CONCEPT, allowance.remaining().seconds)
        return concepts.induce(seen, operators=operators, timeout=seconds, seed=seed)

    agent = Agent(_no_rules(world), Memory(memory, capacity), induce)
    agent.goal = goal
    guided = map(school.scripted, script) if script is not None else school.taught(taught)
    lessons = itertools.chain(guided, map(school.lesson, school.layouts()))
    loop.train(
        agent,
        itertools.islice(lessons, episodes),
        wander=wander,
        rng=rng,
        allowance=allowance,
        progress=progress,
    )
    return agent


def examine(
    agent: Agent,
    world: World,
    layouts: int = 50,
    seed: int = 0,
    *,
    max_states: int | None = None,
    timeout: float | None = None,
    progress: Progress = silent,
) -> Exam:
    """On each layout the agent makes one plan and follows it. It learns nothing.

    A layout is new to the agent, does not start at the goal, and is not known to be unsolvable.
    """
    require(agent, Agent, "the first argument is an agent from train")
    require(world, World, "an agent is examined in a declared world")
    _check_counts(layouts=layouts)
    if set(world.actions) != agent.rules.of.keys():
        raise InputError(f"{world.name} does not have the actions that the agent learned")
    allowance = Allowance(search_budget(max_states, timeout))
    school = _School(world, agent.goal, random.Random(f"exam {seed}"), allowance)
    seen = {frame for episode in agent.episodes for frame in episode.frames}
    boxes = school.layouts(seen)
    plans: list[Plan] = []
    unsolvable = 0
    try:
        while len(plans) < layouts:
            progress(Status(len(plans), "layouts", unsolvable, "skipped", allowance.share_left()))
            box = next(boxes)
            start = box.fork(0)
            route = _heeded(agent.plan(school.grid(box), allowance.remaining()), allowance)
            frames = replay(box, route.actions)
            reached = route.stop == "found" and school.rewarded(box)
            if not reached and not world.stochastic and school.route(start).stop == "impossible":
                unsolvable += 1
            else:
                tried = Plan(*route, reached, "the goal", frames, origin=(world, start.state))
                plans.append(tried if route.stop == "found" else replace(tried, actions=None))
    except BudgetSpentError:
        return Exam(plans, unsolvable, "budget")
    except KeyboardInterrupt:
        return Exam(plans, unsolvable, "interrupted")
    return Exam(plans, unsolvable)


def _check_counts(**counts: int) -> None:
    for name, count in counts.items():
        least = 0 if name in ("taught", "wander") else 1
        if whole(name, count) < least:
            raise InputError(f"{name} must be at least {least}, not {count}")


def _heeded(route: breadth_first.Route, allowance: Allowance) -> breadth_first.Route:
    """A search that Ctrl-C or the clock cut short ends the whole job, and is nobody's failure."""
    if route.stop == "interrupted":
        raise KeyboardInterrupt
    if route.stop == "budget" and allowance.share_left() <= 0:
        raise BudgetSpentError("time")
    return route


def _view(world: World) -> ir.Expr:
    match list(world.ir.sensors.values()):
        case [view] if types.is_drawable(view.type):
            return view
    raise InputError(
        f"an agent needs a world in full view, but {world.name} does not have exactly one sensor "
        "that shows a Map or a grid of members with glyphs"
    )


def _no_rules(world: World) -> Rules:
    """Names from the world are used only to print the rules."""
    view = _view(world)
    item = view.type.item if isinstance(view.type, types.Table) else None
    names = zip(item.glyphs, item.members, strict=True) if isinstance(item, types.Enum) else ()
    table = view.name if isinstance(view, ir.Var) else "board"
    return Rules(dict.fromkeys(world.actions, ()), table, dict(names))


class _School:
    """Knows the world and the goal, and shows the agent only grids and reinforcement."""

    def __init__(self, world: World, goal: Goal, rng: random.Random, allowance: Allowance) -> None:
        _view(world)
        self._world, self._rng, self._allowance = world, rng, allowance
        self._goal = goal_test(goal, world, world)

    def grid(self, box: Box[World]) -> Grid:
        rows = box.sense(box.sensors[0])
        assert isinstance(rows, tuple)
        return rows

    def rewarded(self, box: Box[World]) -> bool:
        try:
            return any(self._goal([box.state]))
        except RunError as failure:
            failure.moves = box.moves
            raise

    def route(self, box: Box[World]) -> breadth_first.Route:
        budget = self._allowance.remaining()
        route = breadth_first.search(box.state, moves_of(self._world), self._goal, budget)
        return _heeded(route, self._allowance)

    def layouts(self, seen: set[Grid] | None = None) -> Iterator[Box[World]]:
        """Starts that are not at the goal. Given those `seen`, each is a new one."""
        while True:
            starts = (self._start() for _ in range(_MOST_TRIES))
            fit = (box for box in starts if self.grid(box) not in (seen or ()))
            box = next((box for box in fit if not self.rewarded(box)), None)
            if box is None:
                tried = f"each of {_MOST_TRIES} starts of {self._world.title} is at the goal"
                hint = ", or was seen before; ask for fewer `layouts`, or use another level"
                raise InputError(tried + hint * (seen is not None))
            if seen is not None:
                seen.add(self.grid(box))
            yield box

    def taught(self, count: int) -> Iterator[loop.Lesson]:
        for _ in range(count):
            yield self._demonstration()

    def scripted(self, moves: Sequence[str]) -> loop.Lesson:
        return self.lesson(self._start(), moves)

    def lesson(self, box: Box[World], advice: Sequence[str] | None = None) -> loop.Lesson:
        def now() -> loop.Moment:
            return loop.Moment(self.grid(box), self.rewarded(box), box.stopped)

        def act(action: str) -> loop.Moment:
            box.act(action)
            return now()

        return loop.Lesson(now(), act, advice)

    def _start(self) -> Box[World]:
        return self._world.start(self._rng.getrandbits(32))

    def _demonstration(self) -> loop.Lesson:
        for box in itertools.islice(self.layouts(), _TEACHER_TRIES):
            route = self.route(box)
            if route.stop == "found":
                return self.lesson(box, route.actions)
        hint = "the last has none" if route.stop == "impossible" else "raise `max_states`"
        raise InputError(f"the teacher found no plan from {_TEACHER_TRIES} starts in a row; {hint}")
