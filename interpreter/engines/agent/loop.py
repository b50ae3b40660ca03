"""The online loop of the 2010 paper: act, test what is believed, and rebuild it after a mistake."""

import itertools
import math
import random
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, Generic, Literal, NamedTuple, Protocol, TypeVar

from ...core.boards import Bools
from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, Status, silent
from ...core.errors import InputError
from ...core.examples import GRID, Examples, Inputs
from ...core.stops import Limit, Stop, answered, why_unanswered
from ..planning import breadth_first
from .directions import family_of
from .memory import Memory
from .rule_learning import Trial, borrow, change_between, induce_rules, turned_rule
from .rules import Grid, Imagined, Rules, maps_of
from .stop_learning import Outcome, induce_stops

Guide = Literal["teacher", "planner", "chance"]

_MOST_COLUMNS = 20
_MOST_PLANS = 10  # in one episode
_GROWTH = 1.5  # a search that failed would fail again, until it has this much more to go on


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
        self.stop: Stop = "finished"
        self.limit: Limit | None = None
        self.moves = self.rebuilds = 0
        self._memory, self._induce = memory, induce
        self._trials: dict[str, dict[Grid, Trial]] = {action: {} for action in rules.of}
        self._effects: Counter[str] = Counter()  # how often each action changed the grid
        self._changes: Counter[str] = Counter()  # how often each symbol was replaced
        self._outcomes: dict[Outcome, None] = {}  # a set that keeps its order
        self._unclear_stops: set[str] = set()
        self._trials_at_failure: dict[str, int] = {}
        self._kept_at_failure = 0

    def __str__(self) -> str:
        count = len(self.episodes)
        taught = sum(episode.guide == "teacher" for episode in self.episodes)
        lines = [
            f"{count:,} episode{'s' * (count != 1)} ({taught:,} taught), {self.moves:,} moves",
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
    def note(self) -> str:
        """What it has failed to learn, in plain words."""
        failures = [] if answered(self) else [why_unanswered(self)]
        if self.concept is None:
            failures.append("it has not met both a rewarded and an unrewarded grid")
        elif not answered(self.concept):
            failures.append("no concept that fits its examples was found")
        if unclear := [action for action in self.rules.of if action in self._trials_at_failure]:
            failures.append(f"no local rules fit all that it saw of {', '.join(unclear)}")
        if unclear := [action for action in self.rules.of if action in self._unclear_stops]:
            failures.append(f"it cannot always tell when {', '.join(unclear)} will stop")
        return "; ".join(failures)

    def plan(self, grid: Grid, budget: Budget, progress: Progress = silent) -> breadth_first.Route:
        """The fewest moves to a goal, if its rules and its concept are right.

        They may not be, so it never says "impossible".
        """
        concept = self.concept
        if concept is None:
            return breadth_first.Route("budget", (), 0)
        imagined = Imagined(self.rules, grid, lambda maps: concept.holds({GRID: maps}))
        route = breadth_first.search(
            imagined.start, imagined.moves, imagined.at_goal, budget, progress
        )
        return route._replace(stop="budget") if route.stop == "impossible" else route

    def explore(self, grid: Grid, rng: random.Random) -> str:
        """A random action, untried on this grid. Those that seldom had an effect are likelier."""
        untried = [action for action, trials in self._trials.items() if grid not in trials]
        actions = untried or list(self._trials)
        return rng.choices(actions, [1 / (1 + self._effects[action]) for action in actions])[0]

    def learn_reinforcement(self, moment: Moment) -> bool:
        """Returns whether it was foreseen. With no concept yet, no reward is expected."""
        grid, rewarded, _ = moment
        if self._memory.label_of(grid) == (not rewarded):
            lines = "\n".join(grid)
            raise InputError(f"this grid was both rewarded and not, so it hides the goal:\n{lines}")
        expected = self.concept is not None and self.concept.holds({GRID: maps_of([grid])})[0]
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
        changed_as_foreseen = self._learn_change(before.grid, action, after.grid)
        return self._learn_stop(Outcome(before.grid, action, after.ended)) and changed_as_foreseen

    def _learn_stop(self, outcome: Outcome) -> bool:
        self._outcomes[outcome] = None
        if self.rules.ends(outcome.grid, outcome.action) == outcome.stopped:
            return True
        self.rules.stops, self._unclear_stops = induce_stops(list(self._outcomes), self._changes)
        return False

    def _learn_change(self, before: Grid, action: str, after: Grid) -> bool:
        self._effects[action] += after != before
        trials = self._trials[action]
        trial = Trial(before, change_between(before, after))
        self._changes.update(old for _, old, _ in trial.change.effect)
        if trials.setdefault(before, trial) != trial:  # the world has chance or hidden state
            self._trials_at_failure.setdefault(action, len(trials))
            return False
        if self.rules.step(before, action) == after:
            return True
        if len(trials) >= _GROWTH * self._trials_at_failure.get(action, 0):
            self.rules.of[action], unexplained = induce_rules(list(trials.values()))
            if unexplained or action in self._trials_at_failure:
                self._trials_at_failure[action] = len(trials)
            self._share_rules(action)
        return False

    def _share_rules(self, action: str) -> None:
        """A plan uses only known rules, so one that a direction lacks might never be met."""
        family = family_of(action)
        sound = (family.keys() & self.rules.of.keys()) - self._trials_at_failure.keys()
        for giver, taker in itertools.permutations(sorted(sound), 2):
            if action in (giver, taker):
                turn = family[giver], family[taker]
                offered = [turned_rule(rule, *turn) for rule in self.rules.of[giver]]
                self.rules.of[taker] = borrow(self.rules.of[taker], offered, [*self._trials[taker]])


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
    *,
    wander: int,
    rng: random.Random,
    allowance: Allowance,
    progress: Progress = silent,
) -> None:
    """Each episode follows the teacher or the planner, and ends with `wander` random moves.

    The limit on states is for each plan.
    """

    def remaining() -> Budget:
        left = allowance.share_left(agent.moves)
        progress(Status(agent.moves, "moves", len(agent.episodes), "episodes", left))
        return allowance.remaining(agent.moves)

    try:
        for lesson in lessons:
            _Visit(agent, lesson, remaining).live(wander, rng)
    except BudgetSpentError as spent:
        agent.stop, agent.limit = "budget", spent.limit
    except KeyboardInterrupt:
        agent.stop = "interrupted"


class _Visit:
    """One episode as it goes on."""

    def __init__(self, agent: Agent[Any], lesson: Lesson, remaining: Callable[[], Budget]) -> None:
        self._agent, self._lesson, self._remaining = agent, lesson, remaining
        self._episode = Episode("chance" if lesson.advice is None else "teacher")
        agent.episodes.append(self._episode)
        self._perceive(lesson.opening)

    def live(self, wander: int, rng: random.Random) -> None:
        if self._lesson.advice is None:
            self._seek()
        for action in self._lesson.advice or ():
            self._move(action)
        self._episode.attempt = len(self._episode.actions)
        for _ in range(wander):
            self._move(self._agent.explore(self._now.grid, rng))

    def _seek(self) -> None:
        """Plans again when a move surprises it, or a plan ends unrewarded."""
        for _ in range(_MOST_PLANS):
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
        self._now: Moment = moment
        episode.frames.append(moment.grid)
        episode.rewards.append(moment.rewarded)
        if is_new:
            episode.goal_mistakes += not agent.learn_reinforcement(moment)
            episode.concept = agent.concept and str(agent.concept)
