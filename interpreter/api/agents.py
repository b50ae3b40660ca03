"""The school in which an agent is trained and examined."""

from __future__ import annotations

import itertools
import operator
import random
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from ..check import ir
from ..core.budget import Allowance, Budget, BudgetSpentError, Progress, Status, silent
from ..core.drawable import Drawable
from ..core.errors import InputError, RunError
from ..core.files import FilePath, write_text
from ..core.stops import Limit, Stop, answered, why_unanswered
from ..engines.agent import loop
from ..engines.agent.rules import Grid
from ..engines.induce.concept import Concept
from ..engines.planning import breadth_first
from ..runtime.box import Box
from .goals import Goal, goal_test
from .learned import Rules, SavedRules, import_line, is_drawable, view_of
from .plans import Plan, moves_of, replay
from .program import Program
from .world import World

HEADING = "# Learned from"

_MOST_TRIES = 200  # starts in a row that may be of no use
_TEACHER_TRIES = 5


class Agent(loop.Agent[Concept], Drawable):
    """With the goal that it was rewarded for, which only its examiner reads."""

    goal: Goal = None
    rules: Rules
    library: ir.Library  # of its concept's operators
    caveat = ""  # what its school knows that no number of moves could tell it for sure

    @property
    def note(self) -> str:
        return "; ".join(filter(None, [super().note, self.caveat]))

    def program(self, path: FilePath = "learned.dsl") -> str:
        """What it has learned, as the text of a file at that path."""
        frames = [frame for episode in self.episodes for frame in episode.frames]
        if not frames:
            raise InputError("the agent has seen no grid, so it has no world to write")
        level = next(filter(is_drawable, frames), frames[0])
        lines = [f"{HEADING} {self.moves:,} moves. It fits what was seen, and is not proved."]
        lines += [f"# But {self.note}."] * bool(self.note)
        if self.concept is not None:
            lines += ["", import_line(self.library, Path(path))]
        return "\n".join([*lines, "", self.rules.text(level, str(self.concept or ""))])

    def save(self, path: FilePath) -> None:
        """Writes a `.dsl` program, for every command and for `load_agent`."""
        if Path(path).suffix.lower() != ".dsl":
            raise InputError(f"cannot write {path}: its name must end in .dsl")
        write_text(path, self.program(path))


class LoadedAgent:
    """Plans in a saved program, which may have been edited. It learns no more."""

    stop: Stop = "finished"
    limit = concept = None
    moves = rebuilds = kept = 0
    mistakes: Sequence[int] = ()
    episodes: Sequence[loop.Episode] = ()
    checks: Sequence[loop.Episode] = ()
    goal: Goal = None

    def __init__(self, program: Program) -> None:
        self.rules = SavedRules(program)

    def __str__(self) -> str:
        return str(self.rules)

    def plan(self, grid: Grid, budget: Budget, progress: Progress = silent) -> breadth_first.Route:
        imagined = self.rules.imagine(grid)
        goal = breadth_first.one_by_one(imagined.world.goal or (lambda state: False))
        return loop.plan_in(imagined, goal, budget, progress)


@dataclass(frozen=True)
class Exam:
    plans: list[Plan] = field(repr=False)  # one for each layout
    unsolvable: int  # layouts that were passed over, as the true world has no plan for them
    mistakes: int  # moves of those plans whose results its rules did not foresee
    stop: Stop = "finished"
    limit: Limit | None = None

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
        moves = sum(len(plan.actions or ()) for plan in self.plans)
        score += f", but did not foresee {self.mistakes:,} of {moves:,} moves" * bool(self.mistakes)
        return score + skipped + ("" if answered(self) else f"; {why_unanswered(self)}")


def _heeded(route: breadth_first.Route) -> breadth_first.Route:
    """A search that Ctrl-C or the clock cut short ends the whole job, and is nobody's failure."""
    if route.stop == "interrupted":
        raise KeyboardInterrupt
    if route.limit == "time":
        raise BudgetSpentError("time")
    return route


def _mistakes(
    rules: Rules | SavedRules, actions: Sequence[str], frames: Sequence[Mapping[str, Any]]
) -> int:
    grids = [grid for frame in frames for grid in frame.values()]
    return sum(map(operator.ne, map(rules.step, grids, actions), grids[1:]))


class School:
    """Knows the world and the goal, and shows the agent only grids and reinforcement."""

    def __init__(self, world: World, goal: Goal, rng: random.Random, allowance: Allowance) -> None:
        view_of(world)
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
        return _heeded(route)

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

    def examine(self, agent: Agent | LoadedAgent, layouts: int, progress: Progress) -> Exam:
        seen = {frame for episode in (*agent.episodes, *agent.checks) for frame in episode.frames}
        boxes, allowance = self.layouts(seen), self._allowance
        plans: list[Plan] = []
        unsolvable = mistakes = 0
        try:
            while len(plans) < layouts:
                progress(
                    Status(len(plans), "layouts", unsolvable, "skipped", allowance.share_left())
                )
                box = next(boxes)
                start = box.fork(0)
                route = _heeded(agent.plan(self.grid(box), allowance.remaining()))
                frames = replay(box, route.actions)
                reached = route.stop == "found" and self.rewarded(box)
                if (
                    not reached
                    and not self._world.stochastic
                    and self.route(start).stop == "impossible"
                ):
                    unsolvable += 1
                else:
                    mistakes += _mistakes(agent.rules, route.actions, frames)
                    tried = Plan(
                        *route, reached, "the goal", frames, origin=(self._world, start.state)
                    )
                    plans.append(tried if route.stop == "found" else replace(tried, actions=None))
        except BudgetSpentError as spent:
            return Exam(plans, unsolvable, mistakes, "budget", spent.limit)
        except KeyboardInterrupt:
            return Exam(plans, unsolvable, mistakes, "interrupted")
        return Exam(plans, unsolvable, mistakes)

    def _start(self) -> Box[World]:
        return self._world.start(self._rng.getrandbits(32))

    def _demonstration(self) -> loop.Lesson:
        for box in itertools.islice(self.layouts(), _TEACHER_TRIES):
            route = self.route(box)
            if route.stop == "found":
                return self.lesson(box, route.actions)
        hint = "the last has none" if route.stop == "impossible" else "raise `max_states`"
        raise InputError(f"the teacher found no plan from {_TEACHER_TRIES} starts in a row; {hint}")
