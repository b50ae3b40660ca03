"""Worlds. One is checked for each set of arguments, since its types depend on them."""

import itertools
import math
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from ..diagnostics.diagnostic import error
from ..syntax import tree
from . import (
    definitions,
    expressions,
    forms,
    functions,
    ir,
    limits,
    loops,
    maps,
    statements,
    typenames,
    types,
    values,
)
from .convert import fitted
from .ir import Assign, Const, Expr, Var
from .places import Place
from .scope import (
    Broken,
    Closure,
    Episode,
    Scope,
    Variable,
    WorldTemplate,
    check_steps,
    value_mistake,
)
from .types import BOOL, FLOAT, Table, Type

_GUESSED_NUMBER = 4
_GUESSED_MAP = ("....",) * 4


class Instance(NamedTuple):
    world: ir.World
    scope: Scope
    has_goal: bool  # even one with a mistake

    @property
    def identity(self) -> tuple[object, ...]:
        """The same whether an argument was given or left to its default."""
        arguments = ((each.type, each.value) for each in self.world.arguments.values())
        return id(self.scope.parent), self.world.name, *arguments


def parameter_types(template: WorldTemplate) -> dict[str, Type]:
    """What each parameter takes. A default may use the parameters before it."""
    scope = template.scope.inner("world")
    scope.guessing = True
    taken = {}
    for parameter in template.declaration.parameters:
        type = functions.parameter_type(parameter, scope)
        open_map = parameter.type is None and types.is_drawable(type)
        taken[parameter.name.text] = types.MAP if open_map else type
        scope.declare(parameter.name, _guess(type, parameter))
    return taken


def instantiate(template: WorldTemplate, arguments: Mapping[str, Const | None]) -> Instance:
    """An argument of None is not known yet, and is guessed. Mistakes go to the checker."""
    known = tuple((name, each and (each.type, each.value)) for name, each in arguments.items())
    checker = template.scope.checker
    instances = checker.instances
    identity = (id(template.declaration), known)
    if identity not in instances:
        size, checker.size = checker.size, 0
        mistakes = len(checker.mistakes)
        instance = _WorldChecker(template, arguments).instance()
        checker.size = size
        if len(checker.mistakes) > mistakes:
            return instance
        instances[identity] = instance
    found: Instance = instances[identity]
    return found


def _guess(type: Type, parameter: tree.Parameter) -> Const:
    match type:
        case _ if type == types.MAP:
            return maps.map_of(_GUESSED_MAP)
        case types.Optional():
            return Const(type, None)
        case types.List(item):
            return Const(type, (_guess(item, parameter).value,) * _GUESSED_NUMBER)
        case Table(item) if types.size(type):
            entries = (_guess(item, parameter).value,) * types.size(type)
            return Const(type, 0 if types.is_mask(type) else entries)
    simple: dict[Type, object] = {
        types.INT: _GUESSED_NUMBER,
        FLOAT: 1.0,
        types.TEXT: ".",
        types.SYMBOL: ord("."),
    }
    every = types.values(type)
    if every is None and type not in simple:
        raise error(f"a world cannot take a parameter of type {type}", parameter.span)
    return Const(type, every[-1] if every else simple[type])


class _WorldChecker:
    def __init__(self, template: WorldTemplate, arguments: Mapping[str, Const | None]) -> None:
        self.declaration = template.declaration
        self.given = arguments
        self.scope = template.scope.inner("world")
        self.episode = Episode(Var(FLOAT, "reward", True), Var(BOOL, "stopped", True))
        self.scope.episode = self.episode
        self.arguments: dict[str, Const] = {}
        self.state: list[Var] = []
        self.start: list[ir.Stmt] = []
        self.actions: dict[str, ir.Block] = {}
        self.sensors: dict[str, Expr] = {}
        self.invariants: list[ir.Stmt] = []
        self.goal: Expr | None = None
        self.seen: set[tuple[str, str]] = set()

    def instance(self) -> Instance:
        scope, members = self.scope, self.declaration.members
        for parameter in self.declaration.parameters:
            with scope.recovering(parameter.span, parameter.name):
                self._parameter(parameter)
        definitions.hoist(members, scope)
        # Everything that a name can stand for comes first, so that actions may use it all.
        for kinds in (
            (tree.TypeDefinition, tree.Constant, tree.State),
            (tree.Sensor,),
            (tree.Function, tree.Start, tree.Action, tree.Invariant, tree.Goal),
        ):
            for member in (each for each in members if isinstance(each, kinds)):
                with definitions.checking(member, scope):
                    self._member(member)
        if not any(isinstance(member, tree.Action) for member in members):
            with scope.recovering(self.declaration.span):
                raise error("a world needs at least one action", self.declaration.name.span)
        return Instance(self._world(), scope, any(isinstance(each, tree.Goal) for each in members))

    def _parameter(self, parameter: tree.Parameter) -> None:
        name, scope = parameter.name.text, self.scope
        value = self.given.get(name)
        if value is None and (name in self.given or parameter.default is None):
            scope.guessing = True
            value = _guess(functions.parameter_type(parameter, scope), parameter)
        elif value is None and parameter.default is not None:
            default = expressions.declared(parameter.default, parameter.type, scope)
            value = scope.constant(default, parameter.default.span)
        elif value is not None and parameter.type is not None:
            type = typenames.resolve(parameter.type, scope)
            value = scope.constant(fitted(type, value, parameter.span, scope), parameter.span)
        assert value is not None
        self.arguments[name] = value
        scope.declare(parameter.name, value)

    def _member(self, member: tree.Member) -> None:
        match member:
            case tree.State():
                self._state(member)
            case tree.Start():
                self._once("`start`", "", member)
                self.start += self._block(member, self.scope.inner("start"))
            case tree.Action():
                self._action(member)
            case tree.Sensor():
                self._sensor(member)
            case tree.Invariant():
                message = f"the invariant {forms.quoted(member.test.span)} does not hold"
                holds = self._test(member.test)
                self.invariants.append(
                    ir.Do(forms.require(holds, forms.TRUE, message, member.span))
                )
            case tree.Goal():
                self._once("`goal`", "", member)
                self.goal = self._test(member.test)
            case _:
                definitions.define(member, self.scope)

    def _once(self, kind: str, name: str, member: tree.Member) -> None:
        if (kind, name) in self.seen:
            span = (
                member.name.span if isinstance(member, tree.Action | tree.Sensor) else member.span
            )
            raise error(
                f"this world already has {kind} `{name}`"
                if name
                else f"this world already has a {kind}",
                span,
            )
        self.seen.add((kind, name))

    def _test(self, node: tree.Expr) -> Expr:
        test = expressions.expect(node, BOOL, self.scope)
        check_steps(node.span, test)
        return test

    def _block(self, member: tree.Start | tree.Action, scope: Scope) -> ir.Block:
        body = statements.block(member.body, scope)
        check_steps(member.span, *body)
        return body

    def _state(self, member: tree.State) -> None:
        scope = self.scope.inner("start")
        type = typenames.resolve(member.type, self.scope)
        if type in (types.MAP, types.MASK):
            type = expressions.declared(member.value, member.type, scope).type
        if types.grid_of(type) == types.ANY_CELL:
            hint = "declare its grid above this line, as in `type Cell = grid(5, 5)`"
            raise error("the size of this grid is not known", member.type.span, hint)
        if not _is_finite(type):
            hint = "use a range such as `0..9`, or `mod 10`" if types.is_number(type) else None
            raise error(f"state must be finite, but {type} is not", member.type.span, hint)
        if (
            sum(limits.entries(each) for each in [type, *(v.type for v in self.state)])
            > limits.TABLE_ENTRIES
        ):
            title = f"a world's state may have at most {limits.TABLE_ENTRIES:,} entries"
            raise value_mistake(title, member.type.span)
        var = Var(type, member.name.text, mutable=True)
        with self.scope.recovering(member.span):
            first = statements.assign(Place(var), member.value, scope)
            check_steps(member.span, *first)
            self.start += first
        self.scope.declare(member.name, Variable(var, "state"))
        self.state.append(var)

    def _expand(
        self, member: tree.Action | tree.Sensor, scope: Scope, room: int
    ) -> Iterator[tuple[str, list[tuple[Var, Const]]]]:
        """Declares the parameters; gives a name and the arguments for each combination."""
        vars = []
        for parameter in member.parameters:
            if parameter.type is None or parameter.default is not None:
                hint = f"write `{parameter.name.text}: TYPE`; there is one for each value"
                raise error("this parameter takes a type and no default", parameter.span, hint)
            type = typenames.finite(parameter.type, scope, "this parameter")
            vars.append(scope.variable(parameter.name, type, "a parameter"))
        if math.prod(types.size(var.type) for var in vars) > room:
            title = (
                f"a world may have at most {limits.BASIC_ACTIONS:,} actions, and as many sensors"
            )
            raise value_mistake(title, member.name.span)
        options = [loops.every_value(var.type, member.span).value for var in vars]
        return (
            (_spelt(member.name.text, pairs), pairs)
            for combination in itertools.product(*options)
            for pairs in [
                [(var, Const(var.type, each)) for var, each in zip(vars, combination, strict=True)]
            ]
        )

    def _action(self, member: tree.Action) -> None:
        self._once("an action", member.name.text, member)
        scope = self.scope.inner("action")
        variants = self._expand(member, scope, limits.BASIC_ACTIONS - len(self.actions))
        body = self._block(member, scope)
        if member.guard is not None:
            body = (ir.If(expressions.expect(member.guard, BOOL, scope), body, ()),)
        for name, arguments in variants:
            self.actions[name] = (*itertools.starmap(Assign, arguments), *body)

    def _sensor(self, member: tree.Sensor) -> None:
        self._once("a sensor", member.name.text, member)
        scope = self.scope.inner()
        variants = self._expand(member, scope, limits.BASIC_ACTIONS - len(self.sensors))
        try:
            value = expressions.infer(member.value, scope)
        finally:
            self.scope.sensors[member.name.text] = Broken()
        check_steps(member.span, value)
        for name, arguments in variants:
            bindings = forms.Bindings()
            bindings.pairs += arguments
            self.sensors[name] = bindings.around(value)
        body = (tree.Command(member.span, "return", (member.value,)),)
        function = tree.Function(member.span, "def", member.name, (), member.parameters, None, body)
        closure = self.scope.sensors[member.name.text] = Closure(function, self.scope)
        if sum(isinstance(each, tree.Sensor) for each in self.declaration.members) == 1:
            self.scope.sensors.setdefault("P", closure)  # as a printed concept calls the percept

    def _world(self) -> ir.World:
        reward, stopped = self.episode
        bodies = {id(body[-1]): body for body in self.actions.values() if body}.values()
        stops = any(
            isinstance(node, Assign) and node.var is stopped
            for node in ir.walk(*itertools.chain(*bodies))
        )
        if stops:
            self.state.append(stopped)
            self.start.insert(0, Assign(stopped, forms.FALSE))
            running = forms.negate(stopped)
            self.actions = {
                name: (ir.If(running, body, ()),) for name, body in self.actions.items()
            }
        return ir.World(
            name=self.declaration.name.text,
            arguments=self.arguments,
            state=tuple(self.state),
            start=tuple(self.start),
            actions=self.actions,
            invariants=tuple(self.invariants),
            sensors=self.sensors,
            goal=self.goal,
            reward=reward,
            stopped=stopped if stops else None,
        )


def _spelt(name: str, arguments: list[tuple[Var, Const]]) -> str:
    shown = ", ".join(values.show(each.type, each.value).strip("()") for _, each in arguments)
    return f"{name}({shown})" if arguments else name


def _is_finite(type: Type) -> bool:
    if isinstance(type, Table):
        return bool(types.size(type)) and _is_finite(type.item)
    if isinstance(type, types.Optional):
        return _is_finite(type.plain)
    return type == types.SYMBOL or types.values(type) is not None


def read_in(instance: Instance, outer: Scope) -> Scope:
    """The world's names in front of an experiment's, for `label =` and `goal =`."""
    scope = outer.inner()
    scope.names, scope.sensors = dict(instance.scope.names), instance.scope.sensors
    scope.guessing = instance.scope.guessing
    return scope
