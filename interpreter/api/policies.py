"""The best policy in a world or a model that may act by chance, and what it is worth."""

from __future__ import annotations

import functools
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from ..core.budget import Allowance, BudgetSpentError
from ..core.drawable import Drawable
from ..core.dynamics import Outcome, State
from ..core.environment import Environment
from ..core.errors import InputError, RunError
from ..core.stops import Limit, Stop, answered, why_unanswered
from ..engines.automata.model import Model
from ..engines.planning.breadth_first import bytes_to_hold
from ..engines.planning.process import GOAL, Outcomes, Process, Results, Together
from ..engines.planning.values import Iteration
from ..interop.dot.reading import DotBox, DotMachine
from ..runtime.box import Box
from .goals import Aim, Goal, Position
from .hidden import differing, unshown
from .percepts import readings_of
from .plans import slip
from .world import World


class Trip(NamedTuple):
    actions: tuple[str, ...]
    reaches_goal: bool
    reward: float  # in all, with no discount


class Policy(Mapping[State, str]):
    """The action for each state that is within reach and not at the goal.

    If the goal looks back, each state is paired with what the goal remembers.
    """

    def __init__(self, system: Any, aim: Aim, process: Process, iteration: Iteration) -> None:
        self.system, self.aim, self._process, self._iteration = system, aim, process, iteration

    def __getitem__(self, state: State) -> str:
        if (number := self._process.numbers[state]) == GOAL:
            raise KeyError(state)
        return str(self.system.actions[self._iteration.policy[number]])

    def __iter__(self) -> Iterator[State]:
        return iter(self._process.states[GOAL + 1 :])

    def __len__(self) -> int:
        return len(self._process) - 1

    def value_of(self, state: State) -> float:
        return float(self._iteration.values[self._process.numbers[state]])

    @property
    def start(self) -> State:
        return next(iter(self._process.numbers))

    def visited(self) -> list[State]:
        """The states in which it may come to act."""
        numbers = self._process.visited(self._iteration.policy)
        states = [self._process.states[number] for number in numbers if number != GOAL]
        return [state for state in states if not self._ended(state)]

    def follow(self, box: Environment, max_moves: int = 10_000) -> Trip:
        """Acts on the box until the goal, a stop or `max_moves`.

        A box that is not a run of the subject itself must stand where its model did.
        """
        own = box if isinstance(box, Box | DotBox) and self._is_subject(box.world) else None
        if isinstance(self.system, World) and not own:
            raise InputError(f"the box is not a run of {self.system.title}")
        state, reward = self.aim.begin(own.state) if own else self.start, 0.0
        actions: list[str] = []
        while state in self and not self._ended(state) and len(actions) < max_moves:
            actions.append(self[state])
            box.act(actions[-1])
            reward += getattr(box, "reward", 0.0)
            seen = own.state if own else self._observed(self.aim.state(state), actions[-1], box)
            state = self.aim.after(state, actions[-1], seen)
        if state not in self._process.numbers:
            raise InputError("the box stands where no run from a start comes before the goal")
        return Trip(tuple(actions), state not in self, reward)

    def _is_subject(self, world: object) -> bool:
        return world.is_same(self.system) if isinstance(world, World) else world is self.system

    def _ended(self, state: State) -> bool:
        return isinstance(self.system, World) and self.system.stopped(self.aim.state(state))

    def _observed(self, state: State, action: str, box: Environment) -> State:
        shown = {sensor: box.sense(sensor) for sensor in self.system.sensors}
        outcomes = self.system.outcomes(state, action)
        fitting = [each.state for each in outcomes if readings_of(self.system, each.state) == shown]
        if len(fitting) != 1:
            fault = "does not tell where the model stands" if fitting else "is not in the model"
            raise InputError(f"after `{action}` the box shows {shown}, which {fault}")
        return fitting[0]


@dataclass(frozen=True)
class Solution(Drawable):
    """The policy is worth at least `value`, and none is worth more than `value + error`."""

    stop: Stop
    limit: Limit | None
    maximise: str
    states: int
    value: float | None = None
    error: float | None = None
    policy: Policy | None = field(default=None, repr=False)
    uses_hidden_state: bool = False
    note: str = ""

    def __str__(self) -> str:
        what = "chance of the goal" if self.maximise == "goal" else "expected return"
        states = f"{self.states:,} state{'s' * (self.states != 1)}"
        if self.value is None:
            summary = f"no value after {states}"
        elif answered(self):
            summary = f"the best {what} is {self.value:.7g}, to within {self.error:.1g} ({states})"
        else:
            summary = f"the best {what} is at least {self.value:.7g} ({states})"
        return "; ".join(filter(None, [summary, why_unanswered(self), self.note]))


def make_solution(
    subject: Any, goal: Goal, maximise: str, discount: float, allowance: Allowance
) -> Solution:
    system = _system(subject)
    world = system if isinstance(system, World) else None
    if maximise == "reward" and world is None:
        raise InputError("only a declared world has rewards; give a `goal`")
    if maximise == "reward" and goal is not None:
        raise InputError("no `goal` is used when the reward is maximised")
    if maximise == "goal" and goal is None and world and world.goal is None:
        raise InputError(f"{world.name} has no `goal`; give one, or maximise its `reward`")
    if maximise == "reward":
        goal = "false"
    aim = Aim(goal, system, world, None if world else subject.machine)
    process = Process(system.actions, aim.test if maximise == "goal" else None, allowance)
    iteration = None
    stop: Stop = "solved"
    limit = None
    try:
        starts = _starts(subject, aim, allowance)
        process.explore(starts, _outcomes(system, aim, allowance), _together(system, aim))
        iteration = Iteration(process, maximise == "goal", discount)
        iteration.run(allowance)
    except BudgetSpentError as spent:
        stop, limit = "budget", spent.limit
    except KeyboardInterrupt:
        stop = "interrupted"
    if iteration is None or not math.isfinite(iteration.least):
        return Solution(stop, limit, maximise, len(process.numbers))
    policy = Policy(system, aim, process, iteration)
    hidden = _hidden_state(policy)
    notes = [hidden, _caveat(subject), f"discounted by {discount:g} a move" * (discount < 1)]
    notes += [slip(value, shown) for value, shown in aim.unheard.items()]
    error = iteration.error if math.isfinite(iteration.error) else None
    figures = len(process.numbers), iteration.least, error
    note = "; ".join(filter(None, notes))
    return Solution(stop, limit, maximise, *figures, policy, bool(hidden), note)


def _system(subject: Any) -> Any:
    if not isinstance(subject, Model | World | DotMachine):
        raise InputError(f"solve a world, a model or a DOT machine, not a {type(subject).__name__}")
    if not subject.actions:
        raise InputError("there are no actions to choose among")
    return subject.machine if isinstance(subject, Model) else subject


def _heed(allowance: Allowance, count: int, sample: State) -> None:
    allowance.check(states=count, memory=count * bytes_to_hold(sample))


def _starts(subject: Any, aim: Aim, allowance: Allowance) -> dict[State, float]:
    if not isinstance(subject, World):
        return {aim.begin(subject.state): 1.0}
    chances = subject.start_chances(functools.partial(_heed, allowance))
    return {aim.begin(state): chance for state, chance in chances.items()}


def _outcomes(system: Any, aim: Aim, allowance: Allowance) -> Outcomes:
    plain: Outcomes = system.outcomes
    if isinstance(system, World):
        plain = functools.partial(system.outcomes, heed=functools.partial(_heed, allowance))

    def watched(position: Position, action: str) -> list[Outcome]:
        outcomes = plain(aim.state(position), action)
        return [each._replace(state=aim.after(position, action, each.state)) for each in outcomes]

    return watched if aim.looks_back else plain


def _together(system: Any, aim: Aim) -> Together | None:
    if aim.looks_back or not isinstance(system, World) or not system.ir.state:
        return None
    from ..compile.batched.outcomes import Outcomes

    in_batches = Outcomes(system.ir)

    def together(states: Sequence[State]) -> Results | None:
        try:
            found = in_batches(states)
        except RunError:  # it is told better one by one
            return None
        return found and Results(*found)

    return together


def _caveat(subject: Any) -> str:
    if not isinstance(subject, Model):
        return ""
    unfinished = subject.stop != "converged" or not subject.machine.complete
    return "this is so in the model, which " + ("is unfinished" if unfinished else "may be wrong")


def _hidden_state(policy: Policy) -> str:
    """Says so if it acts differently in two states that look the same."""
    system = policy.system
    if isinstance(system, World) and not unshown(system):
        return ""
    first: dict[tuple[object, ...], tuple[State, str]] = {}
    for position in policy.visited():
        state, memory = position if policy.aim.looks_back else (position, None)
        look = memory, *readings_of(system, state).values()
        twin, action = first.setdefault(look, (state, policy[position]))
        if action != policy[position]:
            names = differing(system, twin, state) if isinstance(system, World) else "its state"
            return f"the policy uses {names}, which the sensors do not show"
    return ""
