"""Worlds. One is checked for each set of arguments, since its types depend on them."""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics.diagnostic import Diagnostic, error, suggest
from ..diagnostics.source import Span
from ..syntax import tree
from . import (
    arguments,
    definitions,
    expressions,
    forms,
    ir,
    limits,
    lineage,
    past,
    places,
    statements,
    typenames,
    types,
    values,
)
from .ir import Assign, Const, Expr, Var
from .scope import (
    Broken,
    Closure,
    Entry,
    Episode,
    Members,
    Scope,
    Variable,
    WorldTemplate,
    check_size,
    is_constant,
    value_mistake,
)
from .types import BOOL, FLOAT, Table, Type

_Bound = tuple[tuple[Var, Const], ...]  # the parameters of one basic action or sensor
_Spellings = dict[str, list[str]]  # for a declared name, its basic actions or sensors


class Instance(NamedTuple):
    world: ir.World
    scope: Scope
    has_goal: bool  # even one with a mistake
    goal: Expr | None  # as written, before `once` and its like become state

    @property
    def identity(self) -> tuple[object, ...]:
        """The same whether an argument was given or left to its default."""
        given = ((each.type, each.value) for each in self.world.arguments.values())
        return id(self.scope.parent), self.world.name, *given


def instantiate(template: WorldTemplate, given: arguments.Given) -> Instance:
    """An argument that is not known yet is guessed. Mistakes go to the checker."""
    checker = template.scope.checker
    known = frozenset((name, each and (each.type, each.value)) for name, each in given.items())
    identity = id(template.declaration), known
    instance: Instance | None = checker.instances.get(identity)
    if instance is None:
        size, checker.size = checker.size, 0
        instance = _WorldChecker(template, given).instance()
        checker.size = size
        checker.instances[identity] = instance
    return instance


class _WorldChecker:
    def __init__(self, template: WorldTemplate, given: arguments.Given) -> None:
        self.template, self.declaration = template, template.declaration
        self.given = given
        self.scope = template.scope.inner("world")
        self.episode = Episode(Var(FLOAT, "reward", True), Var(BOOL, "stopped", True))
        self.scope.episode = self.episode
        self.arguments: dict[str, Const] = {}
        self.state: list[Var] = []
        self.entries = 0  # in all of the state
        self.start: list[ir.Stmt] = []
        self.after: list[ir.Stmt] = []
        self.actions: dict[str, ir.Block] = {}
        self.guards: dict[str, Expr] = {}
        self.sensors: dict[str, Expr] = {}
        self.invariants: list[ir.Stmt] = []
        self.goal: Expr | None = None
        self.has_goal = False
        self.seen: set[str] = set()  # of the members that a layer may have once
        self.action_names: _Spellings = {}
        self.sensor_names: _Spellings = {}

    def instance(self) -> Instance:
        values = self._arguments()
        for layer in lineage.layers(self.template):
            self._enter(layer, values)
            self._members(layer.declaration.members)
        if not self.action_names:
            with self.scope.recovering(self.declaration.span):
                raise error("a world needs at least one action", self.declaration.name.span)
        world = self._world()
        with self.scope.recovering(self.declaration.span):
            world = past.woven(world, self.scope)
        return Instance(world, self.scope, self.has_goal, self.goal)

    def _arguments(self) -> dict[str, Entry]:
        scope = self.scope.moved(self.template.scope)
        for parameter, home in lineage.parameters(self.template):
            scope = scope if scope.parent is home else scope.moved(home)
            with scope.recovering(parameter.span, parameter.name):
                value = arguments.value_of(parameter, self.given, scope)
                scope.declare(parameter.name, value)
                self.arguments[parameter.name.text] = value
        self.scope.guessing = scope.guessing
        return scope.names

    def _enter(self, layer: WorldTemplate, values: dict[str, Entry]) -> None:
        """Each world is read in its own file, and sees those that it extends but no others."""
        older, scope = self.scope, self.scope.moved(layer.scope)
        self.scope, self.seen = scope, set()
        scope.has_arguments = bool(self.given) or layer.declaration is not self.declaration
        written = {each.name.text: each.name for each in layer.declaration.parameters}
        for text, entry in values.items():
            if isinstance(entry, Members):  # of an enumeration in a parameter's type
                scope.names.setdefault(text, entry)
            elif text in written and scope.names.setdefault(text, entry) is not entry:
                scope.checker.note(Diagnostic(f"`{text}` is already declared", written[text].span))
        for name in layer.declaration.without:
            with scope.recovering(name.span):
                self._drop(name)
        scope.sensors = {n: entry for n, entry in older.sensors.items() if n in self.sensor_names}

    def _drop(self, name: tree.Name) -> None:
        known = self.action_names | self.sensor_names
        if name.text not in known:
            title = f"there is no action or sensor `{name.text}` to leave out"
            raise error(title, name.span, suggest(name.text, known))
        for action in self.action_names.pop(name.text, ()):
            del self.actions[action]
            self.guards.pop(action, None)
        for sensor in self.sensor_names.pop(name.text, ()):
            del self.sensors[sensor]

    def _members(self, members: tuple[tree.Member, ...]) -> None:
        """Everything that a name can stand for comes first, so that actions may use it all."""
        definitions.hoist(members, self.scope)
        self._each_of(members, tree.TypeDefinition, tree.Constant, tree.State)
        self._each_of(members, tree.Sensor)
        if len(sensors := list(self.scope.sensors.values())) == 1:
            self.scope.sensors.setdefault("P", sensors[0])  # as a printed concept calls the percept
        self._each_of(
            members, tree.Function, tree.Start, tree.After, tree.Action, tree.Invariant, tree.Goal
        )

    def _each_of(self, members: tuple[tree.Member, ...], *kinds: type) -> None:
        for member in (each for each in members if isinstance(each, kinds)):
            with definitions.checking(member, self.scope):
                self._member(member)

    def _member(self, member: tree.Member) -> None:
        match member:
            case tree.State():
                self._state(member)
            case tree.Start():
                self._once("a `start`", member.span)
                self.start += _block(member, self.scope.inner("start"))
            case tree.After():
                self._once("an `after`", member.span)
                self.after += _block(member, self.scope.inner("action"))
            case tree.Action():
                self._action(member)
            case tree.Sensor():
                self._sensor(member)
            case tree.Invariant():
                message = f"the invariant {forms.quoted(member.test.span)} does not hold"
                with past.allowed(self.scope):
                    holds = _test(member.test, self.scope)
                self.invariants.append(
                    ir.Do(forms.require(holds, forms.TRUE, message, member.span))
                )
            case tree.Goal():
                self._once("a `goal`", member.span)
                self.has_goal = True
                with past.allowed(self.scope):
                    self.goal = _test(member.test, self.scope)
            case _:
                definitions.define(member, self.scope)

    def _once(self, what: str, span: Span) -> None:
        if what in self.seen:
            raise error(f"this world already has {what}", span)
        self.seen.add(what)

    def _spellings(self, what: str, name: tree.Name, known: _Spellings) -> list[str]:
        self._once(f"{what} `{name.text}`", name.span)
        if name.text in known:
            hint = f"to replace it, add `without {name.text}` after `extends`"
            raise error(f"this world inherits {what} `{name.text}`", name.span, hint)
        return known.setdefault(name.text, [])

    def _state(self, member: tree.State) -> None:
        scope = self.scope.inner("start")
        type = typenames.resolve(member.type, self.scope)
        if type in (types.MAP, types.MASK):
            type = expressions.declared(member.value, member.type, scope).type
        scope.require_grid(type, member.type.span)
        if not _is_finite(type):
            raise error(
                f"state must be finite, but {type} is not", member.type.span, _finite_hint(type)
            )
        if self.entries + limits.entries(type) > limits.TABLE_ENTRIES:
            title = f"a world's state may have at most {limits.TABLE_ENTRIES:,} entries"
            raise value_mistake(title, member.type.span)
        var = Var(type, member.name.text, mutable=True)
        with self.scope.recovering(member.span):
            self.start += _first_value(var, member, scope)
        self.scope.declare(member.name, Variable(var, "state"))
        self.state.append(var)
        self.entries += limits.entries(type)

    def _expand(
        self, member: tree.Action | tree.Sensor, scope: Scope, room: int
    ) -> Iterator[tuple[str, _Bound]]:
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
        options = [
            [(var, Const(var.type, each)) for each in types.values(var.type) or ()] for var in vars
        ]
        return ((_spelt(member.name.text, each), each) for each in itertools.product(*options))

    def _action(self, member: tree.Action) -> None:
        spellings = self._spellings("an action", member.name, self.action_names)
        scope = self.scope.inner("action")
        variants = self._expand(member, scope, limits.BASIC_ACTIONS - len(self.actions))
        body = _block(member, scope)
        guard = member.guard and _test(member.guard, scope)
        body = (ir.If(guard, body, ()),) if guard else body
        for name, bound in variants:
            if name in self.actions:
                raise error(f"this world already has an action `{name}`", member.name.span)
            if guard:
                self.guards[name] = _given(bound, guard)
            spellings.append(name)
            self.actions[name] = (*itertools.starmap(Assign, bound), *body)

    def _sensor(self, member: tree.Sensor) -> None:
        spellings = self._spellings("a sensor", member.name, self.sensor_names)
        scope = self.scope.inner()
        variants = self._expand(member, scope, limits.BASIC_ACTIONS - len(self.sensors))
        try:
            value = (
                expressions.declared(member.value, member.type, scope)
                if member.type
                else expressions.infer(member.value, scope)
            )
        finally:
            self.scope.sensors[member.name.text] = Broken()
        check_size(member.span, value)
        for name, bound in variants:
            if name in self.sensors:
                raise error(f"this world already has a sensor `{name}`", member.name.span)
            spellings.append(name)
            self.sensors[name] = _given(bound, value)
        body = (tree.Command(member.span, "return", (member.value,)),)
        function = tree.Function(
            member.span, "def", member.name, (), member.parameters, member.type, body
        )
        self.scope.sensors[member.name.text] = Closure(function, self.scope)

    def _world(self) -> ir.World:
        reward, stopped = self.episode
        bodies = {id(body[-1]): body for body in self.actions.values() if body}.values()
        stops = any(
            isinstance(node, Assign) and node.var is stopped
            for node in ir.walk(*itertools.chain(*bodies), *self.after)
        )
        self.actions = {name: (*body, *self.after) for name, body in self.actions.items()}
        if stops:
            if any(var.name == stopped.name for var in self.state):
                stopped.name = "episode stopped"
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
            guards=self.guards,
            invariants=tuple(self.invariants),
            sensors=self.sensors,
            goal=self.goal,
            reward=reward,
            stopped=stopped if stops else None,
        )


def _given(bound: _Bound, value: Expr) -> Expr:
    bindings = forms.Bindings()
    bindings.pairs += bound
    return bindings.around(value)


def _test(node: tree.Expr, scope: Scope) -> Expr:
    test = expressions.expect(node, BOOL, scope)
    check_size(node.span, test)
    return test


def _block(member: tree.Start | tree.After | tree.Action, scope: Scope) -> ir.Block:
    body = statements.block(member.body, scope)
    check_size(member.span, *body)
    return body


def _first_value(var: Var, member: tree.State, scope: Scope) -> list[ir.Stmt]:
    """A constant is computed now, so that a mistake in it is found before any run."""
    first = statements.assign(places.Place(var), member.value, scope)
    match first:
        case [Assign(value=value)] if is_constant(value):
            return [Assign(var, scope.constant(value, member.value.span))]
    check_size(member.span, *first)
    return first


def _spelt(name: str, bound: _Bound) -> str:
    shown = ", ".join(values.show(each.type, each.value).strip("()") for _, each in bound)
    return f"{name}({shown})" if bound else name


def _is_finite(type: Type) -> bool:
    match type:
        case Table(item):
            return bool(types.size(type)) and _is_finite(item)
        case types.Optional(plain):
            return _is_finite(plain)
        case types.List(item, most):
            return most is not None and _is_finite(item)
        case types.Struct():
            return all(map(_is_finite, type.fields))
        case types.Atom():
            return type == types.SYMBOL or types.values(type) is not None


def _finite_hint(type: Type) -> str | None:
    if isinstance(type, types.List) and type.most is None:
        return f"give its greatest length, as in `list[{type.item}, 10]`"
    if isinstance(type, types.Struct):
        name, field = next(
            p for p in zip(type.names, type.fields, strict=True) if not _is_finite(p[1])
        )
        return f"its field `{name}` is {field}"
    if item := types.inner(type):
        return _finite_hint(item)
    return "use a range such as `0..9`, or `mod 10`" if types.is_number(type) else None


def read_in(instance: Instance, outer: Scope) -> Scope:
    """The world's names in front of an experiment's, for `label =` and `goal =`."""
    scope = outer.inner()
    scope.names, scope.sensors = dict(instance.scope.names), instance.scope.sensors
    scope.guessing = instance.scope.guessing
    return scope
