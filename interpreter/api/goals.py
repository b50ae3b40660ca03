"""The ways to give a goal or a label, each as a test of many states at once."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, TypeAlias

from ..check import expressions, ir, values
from ..check.experiment_calls import Quote, pure_test
from ..check.readings import Sensed
from ..compile import simplify
from ..compile.scalar import Function
from ..core.dynamics import Dynamics, State
from ..core.errors import InputError
from ..diagnostics.diagnostic import suggest
from ..diagnostics.source import Source
from ..engines.automata.graph import UNKNOWN
from ..engines.planning.breadth_first import Batched, one_by_one
from ..syntax import tree
from ..syntax.parser import parse
from .percepts import Readings, percept_of, readings_of
from .world import Condition, World

if TYPE_CHECKING:
    from ..engines.induce.concept import Concept

# None is the world's own goal, and text is an expression of the language. A mapping gives the
# wanted value of some sensors, and a function tests the readings of all.
Goal: TypeAlias = (
    "str | Condition | Concept | Mapping[str, Hashable] | Callable[[Readings], object] | None"
)


def is_concept(goal: object) -> bool:
    return hasattr(goal, "predict")


def goal_test(goal: Goal, system: Dynamics, world: World | None) -> Batched:
    """`system` is the world itself, or else something with its sensors, such as a model."""
    if isinstance(goal, str):
        goal = _condition(goal, world)
    if goal is None or isinstance(goal, Condition):
        if goal is None and (world is None or world.goal is None):
            owner = f"the world `{world.name}`" if world else "this machine"
            raise InputError(f"{owner} has no `goal` of its own, so one must be given")
        if world is None or system is not world:
            return one_by_one(_on_sensors(goal, system, world))
        test = world.test(goal) if goal else world.goal
        assert test is not None
        return one_by_one(test)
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


def _condition(text: str, world: World | None) -> Condition:
    if world is None:
        raise InputError(
            "an expression is read in a declared world; pass that world's running `box`, "
            "or give the goal as a dict of wanted sensor values"
        )
    match parse(Source("<goal>", f"const goal = {text.strip()}")):
        case [tree.Constant(value=node)]:
            return Condition(Quote(node, world.instance.scope), {})
    raise InputError("a goal is one expression")


def values_in(goal: Goal) -> list[str | int]:
    """The quoted words, or in a mapping also the numbers, that the goal wants to be shown."""
    if isinstance(goal, Mapping):
        return [value for value in goal.values() if isinstance(value, str | int)]
    leaves = tree.leaves(goal.quote.node) if isinstance(goal, Condition) else ()
    literals = (leaf.value for leaf in leaves if isinstance(leaf, tree.Literal))
    return [value for value in literals if isinstance(value, str)]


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


def _on_sensors(
    goal: Condition | None, system: Dynamics, world: World | None
) -> Callable[[State], bool]:
    test, sensed = _checked(goal, world)
    if complaint := sensed.hidden(test):
        raise InputError(f"{complaint}; give a goal in terms of: {', '.join(system.sensors)}")
    free = ir.free_vars(test)
    used = {var: reading for var, reading in sensed.readings.items() if var in free}
    function = Function("held", doing="while testing a goal")
    function.line(f"{function.packed(list(used))} = held")
    function.line(f"return {function.expression(simplify.expression(test, {}))}")
    holds = function.compile()

    def on_state(state: State) -> bool:
        held = []
        for var, reading in used.items():
            shown = [system.read(state, sensor) for sensor in reading.sensors]
            if UNKNOWN in shown:
                return False
            held.append(reading.held(var.type, shown))
        return bool(holds(held))

    return on_state


def _checked(goal: Condition | None, world: World | None) -> tuple[ir.Expr, Sensed]:
    instance = world.instance if world else None
    if goal is None:
        assert instance is not None and instance.world.goal is not None
        return instance.world.goal, Sensed(instance, instance.scope)
    outer = goal.quote.scope.inner()
    outer.names.update(goal.captured)
    sensed = Sensed(instance, outer)
    node, scope = goal.quote.node, sensed.scope
    scope.checker.renew()
    return pure_test(expressions.infer(node, scope), node.span, scope), sensed
