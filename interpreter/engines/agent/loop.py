"""The online loop of the 2010 paper: act, test what is believed, and rebuild it after a mistake."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

import numpy as np

from ...core.boards import Boards, Bools, Ints
from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, Status, silent
from ...core.columns import Maps
from ...core.dynamics import State
from ...core.errors import InputError
from ...core.examples import GRID, Examples, Inputs
from ...core.stops import Limit, Stop, answered, why_unanswered
from ..planning import breadth_first
from .curiosity import Curiosity
from .directions import headings
from .evidence import Trial
from .memory import Memory
from .rule_learning import RuleLearner
from .rules import Batch, Cells, Grid, Stops, Theory, actors, cells_of
from .stop_learning import Outcome, induce_stops

Guide = Literal["teacher", "planner", "chance"]

_MOST_COLUMNS = 20
_MOST_PLANS = 10  # in one episode
_MOST_CHECKS = 4  # times the starts that must go as foreseen
_MOST_FAILURES = 3  # searches that leave moves unexplained, before the check is given up
_GROWTH = 1.5  # a search that failed would fail again, until it has this much more to go on
_LEAST_RECENT = 100  # moves that must go as foreseen, or else the last quarter of them
_CURIOUS_STATES = 600  # that it imagines, in search of something new


class Moment(NamedTuple):
    """All that the agent is ever told of the world."""

    grid: Grid
    rewarded: bool
    ended: bool  # nothing will change any more


class Lesson(NamedTuple):
    """One episode: how it opens, a way to act in it, and the teacher's moves if it is taught."""

    opening: Moment
    act: Callable[[str], Moment]
    advice: Sequence[str] | None = None


class Concept(Protocol):
    @property
    def stop(self) -> str: ...

    def holds(self, inputs: Inputs, /) -> Bools: ...


Induced = TypeVar("Induced", bound=Concept)


class Imagined(Protocol):
    """The learned world, compiled for grids like one that it starts from."""

    @property
    def start(self) -> State: ...

    @property
    def moves(self) -> Mapping[str, breadth_first.Batched]: ...

    def cells(self, states: Sequence[State], /) -> Cells: ...

    def stopped(self, state: State, /) -> bool: ...


class Rules(Protocol):
    """The agent's program. Whoever supplies it writes it in the language, and runs it."""

    actions: Sequence[str]
    theory: Theory
    stops: Stops
    wraps: bool

    def batch(self, cells: Cells, wraps: bool, /) -> Batch: ...

    def imagine(self, grid: Grid, /) -> Imagined: ...

    def step(self, grid: Grid, action: str, /) -> Grid: ...

    def ends(self, grid: Grid, action: str, /) -> bool: ...


@dataclass
class Episode:
    """The first `attempt` moves sought the goal; the rest wandered."""

    guide: Guide
    frames: list[Grid] = field(default_factory=list, repr=False)
    rewards: list[bool] = field(default_factory=list, repr=False)  # one for each frame
    actions: list[str] = field(default_factory=list, repr=False)
    attempt: int = 0
    goal_mistakes: int = 0
    rule_mistakes: int = 0
    concept: str | None = None  # as it stood at the end

    @property
    def reached(self) -> bool:
        return any(self.rewards[: self.attempt + 1])


class Agent(Generic[Induced]):
    """Learns rules from its own moves and a concept from reinforcement, and plans on the two."""

    def __init__(self, rules: Rules, memory: Memory, induce: Callable[[Examples], Induced]) -> None:
        self.rules = rules
        self.concept: Induced | None = None
        self.episodes: list[Episode] = []
        self.checks: list[Episode] = []  # in which it only tried its rules
        self.stop: Stop = "finished"
        self.limit: Limit | None = None
        self.moves = self.rebuilds = 0
        self.heed: Callable[[], None] = lambda: None  # raises if time is up
        self.cut_short = False  # the goal ended the last episode, so the next must wander first
        self._memory, self._induce = memory, induce
        self._headings = headings(rules.actions)
        self._learner = RuleLearner(self._headings, rules.batch)
        self._curiosity = Curiosity(self._headings)
        self._effects: Counter[str] = Counter()  # how often each action changed the grid
        self.erratic: set[str] = set()  # actions that had two results on one grid
        self.surprises: list[
            int
        ] = []  # unforeseen moves, by number; a check that is passed clears them
        self._unsettled = False  # the rules were mended since they were last learned afresh
        self._outcomes: dict[Outcome, None] = {}  # a set that keeps its order
        self._unclear_stops: set[str] = set()
        self._trials_at_failure = self._trials_at_review = self._kept_at_failure = 0

    def __str__(self) -> str:
        count = len(self.episodes)
        taught = sum(episode.guide == "teacher" for episode in self.episodes)
        tried = sum(len(episode.actions) for episode in self.checks)
        lines = [
            f"{count:,} episode{'s' * (count != 1)} ({taught:,} taught), {self.moves:,} moves"
            + f" ({tried:,} to check its rules, which is no proof)" * bool(tried),
            *_mistake_table(self.episodes),
            str(self.rules),
            f"goal {self.concept}" if self.concept else "",
            self.note,
        ]
        return "\n".join(filter(None, lines))

    @property
    def mistakes(self) -> list[int]:
        """In each episode, how often a reinforcement or the result of a move was not foreseen."""
        return [episode.goal_mistakes + episode.rule_mistakes for episode in self.episodes]

    @property
    def kept(self) -> int:
        return len(self._memory)

    @property
    def unexplained(self) -> set[str]:
        return self.erratic | self._learner.unexplained

    @property
    def note(self) -> str:
        """What it has failed to learn, in plain words."""
        failures = [] if answered(self) else [why_unanswered(self)]
        if self.concept is None:
            failures.append("it has not met both a rewarded and an unrewarded grid")
        elif not answered(self.concept):
            failures.append("no concept that fits its examples was found")
        if unclear := [action for action in self.rules.actions if action in self.unexplained]:
            failures.append(f"no local rules fit all that it saw of {', '.join(unclear)}")
        if unclear := [action for action in self.rules.actions if action in self._unclear_stops]:
            failures.append(f"it cannot always tell when {', '.join(unclear)} will stop")
        if not (self.unexplained or self._unclear_stops) and (late := self._late_surprises()):
            failures.append(f"its rules may still be wrong, as {late}; raise `episodes`")
        return "; ".join(failures)

    def _late_surprises(self) -> str:
        """Rules that fit every move only because they were just mended say little of the next."""
        recent = min(self.moves, max(self.moves // 4, _LEAST_RECENT))
        count = sum(move > self.moves - recent for move in self.surprises)
        return f"they did not foresee {count:,} of its last {recent:,} moves" * bool(count)

    def plan(self, grid: Grid, budget: Budget, progress: Progress = silent) -> breadth_first.Route:
        """The fewest moves to a goal, if its rules and its concept are right."""
        concept = self.concept
        if concept is None:
            return breadth_first.Route("budget", (), 0)
        world = self.rules.imagine(grid)

        def at_goal(states: Sequence[State]) -> Bools:
            return concept.holds({GRID: _maps(world.cells(states))})

        return plan_in(world, at_goal, budget, progress)

    def seek_novelty(self, grid: Grid, thorough: bool, rng: random.Random) -> list[str]:
        """The fewest moves that end by trying an action in a new situation; or none."""
        world = self.rules.imagine(grid)
        found: list[Ints] = []

        def is_new(states: Sequence[State]) -> Bools:
            untried = self._curiosity.untried(world.cells(states), thorough)
            untried[list(map(world.stopped, states))] = 0
            new: Bools = np.logical_or.reduce(untried, axis=1)
            found.extend(untried[new][:1])
            return new

        budget = Budget(states=_CURIOUS_STATES)
        route = breadth_first.search(world.start, world.moves, is_new, budget)
        if route.stop == "interrupted":
            raise KeyboardInterrupt
        if route.stop != "found":
            return []
        return [*route.actions, *rng.choices(self.rules.actions, found[0].tolist())]

    def explore(self, grid: Grid, rng: random.Random) -> str:
        """A random action, untried on this grid. Those that seldom had an effect are likelier."""
        untried = [each for each in self.rules.actions if (grid, each) not in self._learner.trials]
        actions = untried or self.rules.actions
        return rng.choices(actions, [1 / (1 + self._effects[action]) for action in actions])[0]

    def learn_reinforcement(self, moment: Moment) -> bool:
        """Returns whether it was foreseen. With no concept yet, no reward is expected."""
        grid, rewarded, _ = moment
        if self._memory.label_of(grid) == (not rewarded):
            lines = "\n".join(grid)
            raise InputError(f"this grid was both rewarded and not, so it hides the goal:\n{lines}")
        expected = (
            self.concept is not None and self.concept.holds({GRID: _maps(cells_of([grid]))})[0]
        )
        foreseen = rewarded == bool(expected)
        self._memory.add(grid, rewarded, mistaken=not foreseen)
        due = self.concept is None or not foreseen
        if due and self._memory.has_both_labels and self.kept >= _GROWTH * self._kept_at_failure:
            self._rebuild()
        return foreseen

    def _rebuild(self) -> None:
        concept = self._induce(self._memory.examples())
        if concept.stop == "interrupted":
            raise KeyboardInterrupt
        self.concept = concept
        self.rebuilds += 1
        self._kept_at_failure = 0 if answered(concept) else self.kept

    def learn_move(self, before: Moment, action: str, after: Moment) -> bool:
        """Returns whether its result was foreseen: the grid, and whether the world stopped."""
        self.moves += 1
        if before.rewarded != after.rewarded:
            self._memory.add_near_miss((after if before.rewarded else before).grid)
        trial = Trial(before.grid, action, after.grid)
        self._curiosity.note(trial)
        stop_foreseen = self.rules.ends(before.grid, action) == after.ended
        foreseen = self._learn_change(trial)
        self._outcomes[Outcome(before.grid, action, after.ended, after.grid)] = None
        if not stop_foreseen or (after.ended and not foreseen):
            self._learn_stops()
        if not (foreseen and stop_foreseen):
            self.surprises.append(self.moves)
        return foreseen and stop_foreseen

    def _learn_stops(self) -> None:
        self.rules.stops, self._unclear_stops = induce_stops(
            list(self._outcomes), self._headings, actors(self.rules.theory), self.rules.wraps
        )

    def _learn_change(self, trial: Trial) -> bool:
        self._effects[trial.action] += trial.after != trial.before
        if self._learner.trials.setdefault(trial[:2], trial) != trial:  # chance or hidden state
            self.erratic.add(trial.action)
            return False
        if self.rules.step(trial.before, trial.action) == trial.after:
            return True
        self._learner.unexplained.add(trial.action)
        if len(self._learner.trials) >= _GROWTH * self._trials_at_failure:
            self._revise(afresh=False)
            self.review()
        return False

    def review(self, last: bool = False) -> None:
        """Rules that were mended one mistake at a time may be said better from the start."""
        count = len(self._learner.trials)
        due = count > self._trials_at_review * (1 if last else _GROWTH)
        if due and (self._unsettled or self._learner.unexplained):
            self._revise(afresh=True)
            self._trials_at_review = count
        if last and any(outcome.stopped for outcome in self._outcomes):
            self._learn_stops()

    def _revise(self, afresh: bool) -> None:
        self._learner.revise(afresh, self.heed)
        self.rules.theory, self.rules.wraps = self._learner.theory, self._learner.wraps
        self._unsettled = not afresh
        self._trials_at_failure = len(self._learner.trials) if self._learner.unexplained else 0


def plan_in(
    world: Imagined, goal: breadth_first.Batched, budget: Budget, progress: Progress
) -> breadth_first.Route:
    """A learned world may be wrong, so this never says "impossible"."""
    route = breadth_first.search(world.start, world.moves, goal, budget, progress)
    return route._replace(stop="budget") if route.stop == "impossible" else route


def _maps(cells: Cells) -> Maps:
    area = np.ones((1, *cells.shape[1:]), np.bool_)
    codes = np.flatnonzero(np.bincount(cells.ravel())).tolist()
    return Maps({chr(code): Boards.from_cells(cells == code, area) for code in codes})


def _mistake_table(episodes: Sequence[Episode]) -> list[str]:
    """A column for each episode, or for each span of them if they are many."""
    width = max(math.ceil(len(episodes) / _MOST_COLUMNS), 1)
    rows: list[list[object]] = [["episode" if width == 1 else "episodes up to"]]
    rows += [["mistakes about moves"], ["mistakes about rewards"]]
    for first in range(0, len(episodes), width):
        span = episodes[first : first + width]
        rows[0].append(first + len(span))
        rows[1].append(sum(episode.rule_mistakes for episode in span))
        rows[2].append(sum(episode.goal_mistakes for episode in span))
    digits = max((len(str(cell)) for row in rows for cell in row[1:]), default=0)
    return [" ".join([f"{name:23}", *(f"{n:{digits}}" for n in cells)]) for name, *cells in rows]


def train(
    agent: Agent[Any],
    lessons: Iterable[Lesson],
    checks: Iterable[Lesson] = (),
    *,
    check: int = 0,
    wander: int,
    rng: random.Random,
    allowance: Allowance,
    progress: Progress = silent,
) -> None:
    """Each episode follows the teacher or the planner, and ends with `wander` curious moves.

    Then it wanders in the `checks`, until `check` of them in a row go as its rules foresee. The
    limit on states is for each plan.
    """

    def remaining() -> Budget:
        left = allowance.share_left(agent.moves)
        progress(Status(agent.moves, "moves", len(agent.episodes), "episodes", left))
        return allowance.remaining(agent.moves)

    agent.heed = allowance.check
    try:
        for lesson in lessons:
            _Visit(agent, lesson, remaining).live(wander, rng)
            agent.review()
        agent.review(last=True)
        visits = (_Visit(agent, lesson, remaining) for lesson in checks)
        _check(agent, (each.check(wander, rng) for each in visits), check if wander else 0)
    except BudgetSpentError as spent:
        agent.stop, agent.limit = "budget", spent.limit
    except KeyboardInterrupt:
        agent.stop = "interrupted"


def _check(agent: Agent[Any], verdicts: Iterator[bool], needed: int) -> None:
    """Tries the rules on new starts, and learns them afresh after each that surprises it."""
    clean = failures = 0
    for foreseen in itertools.islice(verdicts, 0 if agent.erratic else _MOST_CHECKS * needed):
        clean = clean + 1 if foreseen else 0
        if not foreseen:
            agent.review(last=True)
            failures += bool(agent.unexplained)
        if clean == needed:
            agent.surprises.clear()
        if clean == needed or failures == _MOST_FAILURES:
            return


class _Visit:
    """One episode as it goes on."""

    def __init__(self, agent: Agent[Any], lesson: Lesson, remaining: Callable[[], Budget]) -> None:
        self._agent, self._lesson, self._remaining = agent, lesson, remaining
        self._episode = Episode("chance" if lesson.advice is None else "teacher")
        self._now, self._is_lesson = lesson.opening, False

    def check(self, wander: int, rng: random.Random) -> bool:
        """Returns whether every move was foreseen."""
        self._agent.checks.append(self._episode)
        self._perceive(self._now)
        self._wander(wander, rng, at_random=False)
        return not self._episode.rule_mistakes

    def live(self, wander: int, rng: random.Random) -> None:
        self._agent.episodes.append(self._episode)
        self._is_lesson = True
        self._perceive(self._now)
        if self._lesson.advice is None:
            self._wander(wander * self._agent.cut_short, rng, at_random=False)
            wander -= len(self._episode.actions)
            self._seek()
        for action in self._lesson.advice or ():
            self._move(action)
        self._episode.attempt = len(self._episode.actions)
        self._agent.cut_short = self._now.ended and self._now.rewarded
        self._wander(len(self._episode.actions) + wander, rng, at_random=True)

    def _wander(self, until: int, rng: random.Random, at_random: bool) -> None:
        """Seeks what is newest, then, more thoroughly, all that is new; then anything."""
        actions = self._episode.actions
        levels = every = [False, True] if self._is_lesson else [True]
        while len(actions) < until and not self._now.ended and (levels or at_random):
            route = self._agent.seek_novelty(self._now.grid, levels[0], rng) if levels else []
            levels = levels if route else levels[1:]
            for action in (route or [self._agent.explore(self._now.grid, rng)])[
                : until - len(actions)
            ]:
                if not self._move(action):
                    levels = every if route else levels
                    break

    def _seek(self) -> None:
        """Plans again when a move surprises it, or a plan ends unrewarded."""
        for _ in range(0 if self._now.ended else _MOST_PLANS):
            route = self._agent.plan(self._now.grid, self._remaining())
            if route.stop == "interrupted":
                raise KeyboardInterrupt
            if not route.actions:
                return
            self._episode.guide = "planner"
            for action in route.actions:
                foreseen = self._move(action)
                if self._now.rewarded or self._now.ended:
                    return
                if not foreseen:
                    break

    def _move(self, action: str) -> bool:
        """Returns whether the rules foresaw its result."""
        if self._now.ended:
            return True
        self._remaining()
        after = self._lesson.act(action)
        foreseen = self._agent.learn_move(self._now, action, after)
        self._episode.actions.append(action)
        self._episode.rule_mistakes += not foreseen
        self._perceive(after)
        return foreseen

    def _perceive(self, moment: Moment) -> None:
        episode, agent = self._episode, self._agent
        is_new = not episode.frames or moment != self._now
        self._now = moment
        episode.frames.append(moment.grid)
        episode.rewards.append(moment.rewarded)
        if is_new and self._is_lesson:
            episode.goal_mistakes += not agent.learn_reinforcement(moment)
            episode.concept = agent.concept and str(agent.concept)
