"""The ways to give a goal or a label, each as a test of many states at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..check import values
from ..core.dynamics import Dynamics, State
from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest
from ..engines.automata.protocol import UNKNOWN, Machine
from ..engines.planning.breadth_first import Batched, one_by_one
from .formulas import Formula, condition
from .percepts import Readings, percept_of, readings_of
from .world import Condition, World

if TYPE_CHECKING:
    from ..engines.induce.concept import Concept

# None is the world's own goal, and text is an expression of the language. A mapping gives the
# wanted value of some sensors, and a function tests the readings of all.
Goal: TypeAlias = (
    "str | Condition | Concept | Mapping[str, Hashable] | Callable[[Readings], object] | None"
)
Position = Any


def is_concept(goal: object) -> bool:
    return hasattr(goal, "predict")


def goal_test(goal: Goal, system: Dynamics, world: World | None) -> Batched:
    """`system` is the world itself, or else, for a goal that is no expression, has its sensors."""
    if goal is None or isinstance(goal, str | Condition):
        assert world is not None and system is world
        goal = condition(goal, world) if isinstance(goal, str) else goal
        return one_by_one(world.test(goal) if goal else _own_goal(world))
    if isinstance(goal, Mapping):
        return one_by_one(_wanted_values(goal, system, world))
    if callable(goal):
        return one_by_one(_by_function(goal, system))
    if not is_concept(goal):
        raise InputError(
            "a goal is an expression as text, a concept, a dict of wanted sensor values "
            f"or a function of the readings, not {type(goal).__name__}"
        )
    return _by_concept(goal, system, world)


def _own_goal(world: World | None) -> Callable[[State], bool]:
    if world is None or world.goal is None:
        owner = f"the world `{world.name}`" if world else "this machine"
        raise InputError(f"{owner} has no `goal` of its own, so one must be given")
    return world.goal


class Aim:
    """A goal that may look back. It tests positions: states, each with a memory if it needs one."""

    def __init__(
        self, goal: Goal, system: Dynamics, world: World | None, machine: Machine | None = None
    ) -> None:
        goal = condition(goal, world) if isinstance(goal, str) else goal
        if goal is None:
            _own_goal(world)
        self._stopped = world.stopped if world and system is world else None
        self._watch: Formula | None = None
        self.parts: object = goal  # what a width search takes apart
        self.unheard: dict[Any, set[Any]] = {}  # wanted values that nothing shows, and what is
        if not (isinstance(goal, Condition) or (goal is None and system is not world)):
            self.test = goal_test(goal, system, world)
            if isinstance(goal, Mapping) and machine:
                shown = machine.readings
                wanted = (value for value in goal.values() if isinstance(value, str | int))
                self.unheard = {value: shown for value in wanted if value not in shown}
            return
        formula = Formula(goal, system, world, machine)
        self.unheard = formula.unheard()
        if formula.looks_back:
            self._watch, self.test = formula, one_by_one(lambda position: position[1][0])
        elif system is world:
            self.test, self.parts = goal_test(goal, system, world), formula.test
        else:
            self.test = one_by_one(lambda state: formula.begin(state)[0])

    @property
    def looks_back(self) -> bool:
        return self._watch is not None

    def begin(self, state: State) -> Position:
        return (state, self._watch.begin(state)) if self._watch else state

    def state(self, position: Position) -> State:
        return position[0] if self._watch else position

    def after(self, position: Position, action: str, state: State) -> Position:
        """`state` is where the action has led. Once a world has stopped, so has its time."""
        if not self._watch:
            return state
        if self._stopped and self._stopped(position[0]):
            return position
        return state, self._watch.after(position[1], action, state)


def _wanted_values(
    wanted: Mapping[str, Hashable], system: Dynamics, world: World | None
) -> Callable[[State], bool]:
    pairs = [(sensor, _reading(sensor, value, system, world)) for sensor, value in wanted.items()]
    return lambda state: all(system.read(state, sensor) == value for sensor, value in pairs)


def _reading(sensor: str, value: Hashable, system: Dynamics, world: World | None) -> Any:
    """The value just as the sensor would show it."""
    if sensor not in system.sensors:
        raise InputError(f"there is no sensor `{sensor}`; {suggest(str(sensor), system.sensors)}")
    if world is None:
        return _frozen(value)
    type = world.ir.sensors[sensor].type
    try:
        return values.decoder(type)(values.encode(type, value))
    except ValueError as failure:
        raise InputError(f"the sensor `{sensor}` cannot show that: {failure}") from None


def _frozen(value: Any) -> Any:
    return tuple(map(_frozen, value)) if isinstance(value, list | tuple) else value


def _by_function(goal: Callable[[Readings], object], system: Dynamics) -> Callable[[State], bool]:
    def test(state: State) -> bool:
        shown = readings_of(system, state)
        return UNKNOWN not in shown.values() and bool(goal(shown))

    return test


def _by_concept(concept: Concept, system: Dynamics, world: World | None) -> Batched:
    percept = percept_of(world) if world else dict

    def test(states: Sequence[State]) -> list[bool]:
        shown = [readings_of(system, state) for state in states]
        known = [UNKNOWN not in each.values() for each in shown]
        percepts = [percept(each) for each, kept in zip(shown, known, strict=True) if kept]
        answers = iter(concept.predict(percepts) if percepts else ())
        return [kept and next(answers) for kept in known]

    return test
