"""Planning over a declared world or a learned model, and trying the plan in the true world."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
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
from .goals import Goal, goal_test, is_concept, values_in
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
    search: Callable[..., breadth_first.Route],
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
    test = goal_test(goal, system, world)
    judge = _Judge(goal, truth, box) if box is not None else None
    route = search(start, moves_of(system), test)
    note = "the model is unfinished, so a shorter plan may exist" * _is_unfinished(subject)
    reached = None if box is None else False
    if route.stop == "impossible" and (home := _start_elsewhere(subject)):
        route = search(home, moves_of(system), test)
        if route.stop == "found":
            frames = _frames(system, home, route.actions)
            return Plan("needs_reset", *route[1:], reached, frames=frames, note=note)
    if route.stop != "found":
        return _no_plan(route, subject, goal, reached)
    if judge is None:
        return Plan(*route, None, frames=_frames(system, start, route.actions), note=note)
    origin = (box.world, box.state) if isinstance(box, Box) else None
    frames = replay(judge.box, route.actions)
    for action in route.actions if isinstance(subject, Model) else ():
        subject.act(action)
    return Plan(*route, judge.satisfied(), judge.name, frames, note, origin)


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
            f"{subject.name} is stochastic, so no fixed sequence of moves is sure to reach a goal"
        )
    if not isinstance(box, Box) or not subject.is_same(box.world):
        raise InputError(f"the box is not a run of {subject.title}")
    return box.world, box.state


def moves_of(system: Dynamics) -> dict[str, breadth_first.Batched]:
    def step(action: str) -> Callable[[State], State]:
        return lambda state: system.step(state, action)

    steps = system.transitions if isinstance(system, World) else map(step, system.actions)
    return dict(zip(system.actions, map(breadth_first.one_by_one, steps), strict=True))


def _start_elsewhere(subject: Any) -> State:
    """A model's start, unless it has none or stands there."""
    start = subject.machine.start if isinstance(subject, Model) else None
    return start if start and start != subject.state else None


def _no_plan(route: breadth_first.Route, subject: Any, goal: Goal, reached: bool | None) -> Plan:
    notes = _unheard(goal, getattr(subject, "machine", None))
    if route.stop == "impossible" and _is_unfinished(subject):
        route = route._replace(stop="budget")
        notes.insert(0, "the model holds none, but it is unfinished")
    elif route.stop == "impossible" and isinstance(subject, Model):
        notes.insert(0, "this is so in the model, which may be wrong about the world")
    elif route.stop == "impossible" and is_concept(goal):
        notes.insert(0, "this is so for the concept, which may be wrong about the goal")
    return Plan(route.stop, None, route.states, route.limit, reached, note="; ".join(notes))


def _is_unfinished(subject: Any) -> bool:
    if not isinstance(subject, Model):
        return False
    machine = placed(subject)
    shown = {*machine.readings, *machine.output(machine.state)}
    return subject.stop != "converged" or not machine.complete or UNKNOWN in shown


def _unheard(goal: Goal, machine: object) -> list[str]:
    """A machine's outputs are not declared, so a misspelt one shows only as a missing plan."""
    if not isinstance(machine, Machine):
        return []
    shown = machine.readings
    spelled = {str(value): value for value in shown}
    return [
        f"nothing shows {value!r}: did you mean {spelled[str(value)]!r}?"
        if str(value) in spelled
        else f"nothing shows `{value}`: {suggest(str(value), sorted(spelled))}"
        for value in values_in(goal)
        if value not in shown
    ]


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

    def __init__(self, goal: Goal, truth: Goal, box: Environment) -> None:
        self.box = box
        world = box.world if isinstance(box, Box) else None
        if truth is None and not (is_concept(goal) and world and world.goal):
            truth = goal
        self.name = "the world's goal" if truth is None else "the goal"
        if is_concept(truth):
            self.name = "the concept"
        self._test = goal_test(truth, world or _Sensors(box), world)

    def satisfied(self) -> bool:
        return any(self._test([self.box.state if isinstance(self.box, Box) else None]))
