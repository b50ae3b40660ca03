"""Planning over a declared world or a learned model, and trying the plan in the true world."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial
from typing import Any

from ..core.drawable import Drawable
from ..core.dynamics import Dynamics, State
from ..core.environment import Environment
from ..core.errors import InputError
from ..core.stops import Limit, Stop
from ..diagnostics.diagnostic import suggest
from ..engines.automata.compare import placed
from ..engines.automata.model import Model
from ..engines.automata.protocol import UNKNOWN, Machine
from ..engines.planning import breadth_first
from ..interop.dot.reading import DotBox, DotMachine
from ..runtime.box import Box
from .goal_parts import width_search
from .goals import Aim, Goal, is_concept
from .hidden import plan_note
from .percepts import Readings, readings_of
from .world import World


@dataclass(frozen=True)
class Plan(Drawable):
    stop: Stop
    actions: tuple[str, ...] | None  # None if there is no plan, or it would pass for an empty one
    states: int  # met by the search
    limit: Limit | None  # the one that ended the search
    reaches_goal: bool | None  # in the true world; None if there was none to try it in
    judged_by: str = ""
    frames: Sequence[Readings] = field(default=(), repr=False)  # at the start and after each move
    note: str = ""
    origin: tuple[World, State] | None = field(default=None, repr=False, compare=False)
    # Each value that the goal names and nothing shows, with what the note says of it.
    unheard: Mapping[Any, str] = field(default_factory=dict, repr=False, compare=False)

    def __str__(self) -> str:
        searched = f"{self.states:,} state{'s' * (self.states != 1)}"
        moves = " ".join(self.actions or ()) or "no move is needed"
        if self.stop == "needs_reset":
            summary = (
                f"after a reset, {moves} (not replayed); the model does not stand at its start, "
                "and has no way to the goal from where it stands"
            )
        elif self.stop == "found":
            outcome = {True: "it meets", False: "it does NOT meet", None: ""}[self.reaches_goal]
            tried = f"replayed, {outcome} {self.judged_by}" if outcome else "not replayed"
            summary = f"{moves} ({tried})"
        else:
            limit = f" (the limit on {self.limit} was met)" if self.limit else ""
            summary = {
                "impossible": f"no plan exists: no goal is among the {searched} within reach",
                "budget": f"no plan found in {searched}, but one may exist{limit}",
                "interrupted": f"interrupted after {searched}",
            }[self.stop]
        return f"{summary}; {self.note}" if self.note else summary


def make_plan(
    subject: Any,
    goal: Goal,
    seed: int,
    box: Environment | None,
    truth: Goal,
    shortest: bool,
    **limits: Any,
) -> Plan:
    if not isinstance(subject, Model | World | DotMachine):
        kind = type(subject).__name__
        raise InputError(f"plan over a world, a model or a DOT machine, not a {kind}")
    if box is None and not isinstance(subject, Model):
        box = subject.start(seed)
    world = box.world if isinstance(box, Box) else None
    system, start = _system(subject, box)
    if box is not None and set(system.actions) - set(box.actions):
        raise InputError("the box lacks some of the actions that the plan may use")
    machine = None if isinstance(subject, World) else subject.machine
    if machine and not machine.deterministic:
        raise InputError(
            "the model has chance, so no fixed sequence of moves is sure to reach a goal; "
            "`dsl plan --never` finds a run that may, and `solve` a policy for its exported world"
        )
    aim = Aim(goal, system, world, machine)
    judge = _Judge(goal, truth, box, machine) if box is not None else None
    moves = _moves_for(aim, system)
    widely = partial(width_search, None if aim.looks_back else system, aim.parts)
    search = partial(breadth_first.search if shortest else widely, **limits)
    route = search(aim.begin(start), moves, aim.test)
    if route.stop == "impossible" and (home := _start_elsewhere(subject)):
        start, route = home, search(aim.begin(home), moves, aim.test)
        route = route._replace(stop="needs_reset") if route.stop == "found" else route
    note = "the model is unfinished, so a shorter plan may exist" * _is_unfinished(subject)
    reached = None if box is None else False
    if route.stop not in ("found", "needs_reset"):
        plan = no_plan(route, subject, goal, reached)
    elif judge is None or route.stop == "needs_reset":
        plan = Plan(*route, reached, frames=_frames(system, start, route.actions), note=note)
    else:
        origin = (box.world, box.state) if isinstance(box, Box) else None
        if isinstance(box, Box) and machine is None and not aim.looks_back:
            note = plan_note(box, route.actions, aim.test)
        frames, reached = judge.tried(route.actions)
        for action in route.actions if isinstance(subject, Model) else ():
            subject.act(action)
        plan = Plan(*route, reached, judge.name, frames, note, origin)
    return with_slips(plan, aim)


def with_slips(plan: Plan, aim: Aim) -> Plan:
    """A machine's outputs are not declared, so a misspelt one would pass without a word."""
    slips = {value: slip(value, shown) for value, shown in aim.unheard.items()}
    return replace(plan, note="; ".join(filter(None, (plan.note, *slips.values()))), unheard=slips)


def replay(box: Environment, actions: Sequence[str]) -> list[Readings]:
    return _frames(_Sensors(box), None, actions)


def _system(subject: Any, box: Environment | None) -> tuple[Dynamics, State]:
    if isinstance(subject, Model):
        return subject.machine, subject.state
    if isinstance(subject, DotMachine):
        if isinstance(box, DotBox) and box.world == subject:
            return subject, box.state
        return subject, subject.state
    if subject.stochastic:
        raise InputError(
            f"{subject.name} is stochastic, so no fixed sequence of moves is sure to reach a goal; "
            "`solve` gives a policy"
        )
    if not isinstance(box, Box) or not subject.is_same(box.world):
        raise InputError(f"the box is not a run of {subject.title}")
    return box.world, box.state


def moves_of(system: Dynamics) -> dict[str, breadth_first.Batched]:
    def step(action: str) -> Callable[[State], State]:
        return lambda state: system.step(state, action)

    steps = system.transitions if isinstance(system, World) else map(step, system.actions)
    return dict(zip(system.actions, map(breadth_first.one_by_one, steps), strict=True))


def _moves_for(aim: Aim, system: Dynamics) -> dict[str, breadth_first.Batched]:
    def move(action: str) -> breadth_first.Batched:
        return lambda ats: (aim.after(at, action, system.step(at[0], action)) for at in ats)

    return {name: move(name) for name in system.actions} if aim.looks_back else moves_of(system)


def _start_elsewhere(subject: Any) -> State:
    """A model's start, unless it has none or stands there."""
    start = subject.machine.start if isinstance(subject, Model) else None
    return start if start and start != subject.state else None


def no_plan(route: breadth_first.Route, subject: Any, goal: Goal, reached: bool | None) -> Plan:
    note = ""
    if route.stop == "impossible" and _is_unfinished(subject):
        route = route._replace(stop="budget")
        note = "the model holds none, but it is unfinished"
    elif route.stop == "impossible" and isinstance(subject, Model):
        note = "this is so in the model, which may be wrong about the world"
    elif route.stop == "impossible" and is_concept(goal):
        note = "this is so for the concept, which may be wrong about the goal"
    return Plan(route.stop, None, route.states, route.limit, reached, note=note)


def _is_unfinished(subject: Any) -> bool:
    if not isinstance(subject, Model):
        return False
    machine = placed(subject)
    shown = {*machine.readings, *machine.output(machine.state)}
    return subject.stop != "converged" or not machine.complete or UNKNOWN in shown


def slip(value: Any, shown: set[Any]) -> str:
    spelled = {str(each): each for each in shown if each is not None}
    if str(value) in spelled:
        return f"nothing shows {value!r}: did you mean {spelled[str(value)]!r}?"
    return f"nothing shows `{value}`: {suggest(str(value), sorted(spelled))}"


def _frames(system: Dynamics, state: State, actions: Sequence[str]) -> list[Readings]:
    frames = [readings_of(system, state)]
    for action in actions:
        state = system.step(state, action)
        frames.append(readings_of(system, state))
    return frames


class _Sensors:
    """A black box as `Dynamics` with one state, the present, so that a goal can be tested on it."""

    def __init__(self, box: Environment) -> None:
        self.actions, self.sensors, self._box = box.actions, box.sensors, box

    def step(self, state: None, action: str, /) -> None:
        self._box.act(action)

    def read(self, state: None, sensor: str, /) -> Any:
        return self._box.sense(sensor)


class _Judge:
    """Tells whether the true world stands at the goal."""

    def __init__(self, goal: Goal, truth: Goal, box: Environment, machine: Machine | None) -> None:
        self.box = box
        world = box.world if isinstance(box, Box) else None
        if truth is None and not (is_concept(goal) and world and world.goal):
            truth = goal
        self.name = "the world's goal" if truth is None else "the goal"
        if is_concept(truth):
            self.name = "the concept"
        self._aim = Aim(truth, world or _Sensors(box), world, machine)

    def tried(self, actions: Sequence[str]) -> tuple[list[Readings], bool]:
        """Makes the moves. Gives the readings on the way, and whether they end at the goal."""
        box, aim = self.box, self._aim
        frames, position = replay(box, ()), aim.begin(self._state())
        for action in actions:
            box.act(action)
            frames += replay(box, ())
            position = aim.after(position, action, self._state())
        return frames, any(aim.test([position]))

    def _state(self) -> State:
        return self.box.state if isinstance(self.box, Box) else None
