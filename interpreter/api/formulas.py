"""A goal that is an expression: checked, compiled, and followed along a run if it looks back."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial
from typing import Any

from ..check import expressions, ir, past, types
from ..check.experiment_calls import Quote, pure_test
from ..check.readings import Sensed
from ..check.scope import Scope
from ..check.worlds import read_in
from ..compile import simplify
from ..compile.scalar import Function
from ..core.dynamics import Dynamics, State
from ..core.errors import InputError
from ..engines.automata.protocol import UNKNOWN, Machine
from ..syntax import tree
from . import undeclared
from .expressions import parsed
from .program import Program
from .world import Condition, World

Memory = tuple[Any, ...]  # whether the goal holds now, and then what it remembers
_Filler = tuple[Sequence[str], Callable[[list[Hashable]], Any]]  # sensors, and what they amount to

_NAME = "<goal>"
_BLIND: Memory = (None,)  # after a reading that is not known, nothing more is


def condition(text: str, world: World | None) -> Condition:
    scope = world.instance.scope if world else Program(_NAME, {_NAME: ""}).scope
    return Condition(Quote(parsed(text.strip(), _NAME), scope), {})


class Formula:
    """A test of the states of `system`: the world itself, or else something with its sensors.

    With no goal it is the world's own. With no world, the sensors are typed by the `machine`.
    """

    def __init__(
        self, goal: Condition | None, system: Dynamics, world: World | None, machine: Machine | None
    ) -> None:
        self._system, self._world = system, world
        self._fillers: dict[ir.Var, _Filler] = {}
        self._shown: dict[ir.Var, set[Any]] = {}  # the readings of undeclared sensors
        self._alike: set[ir.Var] = set()  # those with True and 1, which states take for one
        if world is None:
            assert goal and machine
            test, scope = self._undeclared(goal, machine)
        else:
            test, scope = self._declared(goal, world)
        self._past = past.Past(system.actions, scope)
        self.test = simplify.expression(self._past.lowered(test), {})
        earlier = self._past.earlier
        self._shown |= {earlier[var]: it for var, it in self._shown.items() if var in earlier}
        used = ir.free_vars(test)
        self._fillers = {var: each for var, each in self._fillers.items() if var in used}
        self._vars = world.ir.state if world and system is world else tuple(self._fillers)
        self.looks_back = bool(self._past.bits) or not self._alike.isdisjoint(used)
        self._named = {name for names in self._past.deeds.values() for name in names}
        self._update = cache(self._compiled)

    def _declared(self, goal: Condition | None, world: World) -> tuple[ir.Expr, Scope]:
        instance = world.instance
        outer = _outer(goal) if goal else instance.scope
        if goal and self._system is world:
            return checked(goal.quote.node, read_in(instance, outer))
        sensed = Sensed(instance, outer)
        test, scope = checked(goal.quote.node, sensed.scope) if goal else (instance.goal, outer)
        assert test is not None
        if complaint := sensed.hidden(test):
            raise InputError(f"{complaint}; give a goal in terms of: {', '.join(world.sensors)}")
        for var, reading in sensed.readings.items():
            self._fillers[var] = reading.sensors, partial(reading.held, var.type)
        return test, scope

    def _undeclared(self, goal: Condition, machine: Machine) -> tuple[ir.Expr, Scope]:
        known = undeclared.Undeclared(machine, _outer(goal))
        for var, name in known.sensors.items():
            self._fillers[var] = [name], partial(_alone, var.type)
            self._shown[var] = {undeclared.held(var.type, each) for each in known.columns[name]}
            if len(self._shown[var]) > len(set(known.columns[name])):
                self._alike.add(var)
        return checked(known.respelt(goal.quote.node), known.scope)

    def begin(self, state: State) -> Memory:
        """The past starts here."""
        return self.after((False,) * (1 + len(self._past.bits)), None, state)

    def after(self, memory: Memory, action: str | None, state: State) -> Memory:
        """`state` is where the action has led, or with no action, the start."""
        given = state if self._system is self._world else self._read(state)
        if given is None or memory == _BLIND:
            return _BLIND
        return self._update(action if action in self._named else None, action is None)(
            memory, given
        )

    def _read(self, state: State) -> list[Any] | None:
        held = []
        for sensors, fill in self._fillers.values():
            shown = [self._system.read(state, sensor) for sensor in sensors]
            if UNKNOWN in shown:
                return None
            try:
                held.append(fill(shown))
            except ValueError:
                if isinstance(self._system, Machine):
                    raise
                return None  # a box shows what its model has no type for
        return held

    def _compiled(
        self, action: str | None, first: bool
    ) -> Callable[[Memory, Sequence[Any]], Memory]:
        function = Function("memory", "given", doing="while testing a goal")
        holds = ir.Var(types.BOOL, "holds", mutable=True)
        memory = function.packed([holds, *self._past.bits])
        function.line(f"{memory}, {function.packed(self._vars)} = memory, given")
        update = self._past.start() if first else self._past.after(action)
        function.block(simplify.block((*update, ir.Assign(holds, self.test)), {}))
        function.line(f"return {memory}")
        return function.compile()

    def unheard(self) -> dict[Any, set[Any]]:
        """Each value that it looks for and nothing shows, with the values that are shown.

        Only a declared type lets the checker find such a slip.
        """
        rules = (simplify.expression(rule, {}) for rule in self._past.rules.values())
        nodes = list(ir.walk(self.test, *rules))
        if self._world is None:
            texts = {text for shown in self._shown.values() for text in _texts(tuple(shown))}
        else:
            texts = set(_texts_in(ir.walk(*self._world.ir.sensors.values())))
        missing = {text: texts for text in _texts_in(nodes) if texts and text not in texts}
        return missing | dict(_never_equal(nodes, self._shown))


def _outer(goal: Condition) -> Scope:
    outer = goal.quote.scope.inner()
    outer.names.update(goal.captured)
    return outer


def checked(node: tree.Expr, scope: Scope) -> tuple[ir.Expr, Scope]:
    scope.checker.renew()
    with past.allowed(scope):
        return pure_test(expressions.infer(node, scope), node.span, scope), scope


def _alone(type: types.Type, shown: list[Hashable]) -> Any:
    return undeclared.held(type, shown[0])


def _texts_in(nodes: Iterable[ir.Expr | ir.Stmt]) -> Iterator[str]:
    return _texts(tuple(node.value for node in nodes if isinstance(node, ir.Const)))


def _texts(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, tuple):
        yield from (text for item in value for text in _texts(item))


def _never_equal(
    nodes: Iterable[ir.Expr | ir.Stmt], shown: Mapping[ir.Var, set[Any]]
) -> Iterator[tuple[Any, set[Any]]]:
    for node in (node for node in nodes if isinstance(node, ir.Op) and node.name == "eq"):
        for sensor, wanted in node.args, node.args[::-1]:
            while isinstance(sensor, ir.Op) and sensor.name == "cast":
                sensor = sensor.args[0]
            known = shown.get(sensor) if isinstance(sensor, ir.Var) else None
            value = wanted.value if isinstance(wanted, ir.Const) else None
            if known is not None and value not in {*known, None} and not isinstance(value, bool):
                yield value, known
