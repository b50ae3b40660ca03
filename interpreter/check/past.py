"""`once`, `before`, `since` and `did`, as hidden state that is brought up to date after each move.

This is the monitor of Havelund and Rosu (2002): a bit for each form, innermost first. The checker
leaves each form as a `Host`, and `Past.lowered` puts its bit in that place. `before` of any other
value is computed from the last values of the variables that it reads, which are always finite.
"""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TypeGuard, cast

from ..diagnostics.diagnostic import error, suggest
from ..syntax import tree
from . import calls, expressions, forms, ir
from .forms import FALSE, both, either, op, quoted
from .ir import Assign, Const, Expr, Host, Var
from .scope import Scope, check_size, is_constant, value_mistake
from .types import BOOL, TEXT, List, Type

FORMS: dict[str, dict[str, Type | None]] = {
    "once": {"test": BOOL},
    "before": {"value": None},
    "since": {"test": BOOL, "event": BOOL},
    "did": {"action": TEXT},
}
_MOST_BITS = 1_000

_Named = tuple[tuple[Var, Expr | None], ...]  # `let`s and parameters; None for a loop's variable


class Bit(Var):
    """State that only remembers."""


@contextmanager
def allowed(scope: Scope) -> Iterator[None]:
    """Around the check of a goal or an invariant, and so of the functions that it calls."""
    checker = scope.checker
    outer, checker.has_past = checker.has_past, True
    try:
        yield
    finally:
        checker.has_past = outer


def call(name: str, node: tree.Call, scope: Scope) -> Expr:
    running = scope.checker.calls
    uncalled = scope.any_grid and running and running[0].word == "def"
    if not (scope.checker.has_past or uncalled):
        title = f"`{name}` can be used only in a `goal`, an `invariant` or the goal of a `plan`"
        raise error(title, node.callee.span, "keep what must be remembered in a state variable")
    written = calls.bind(node, list(FORMS[name]))
    given = tuple(
        expressions.expect(written[each], type, scope)
        if type
        else expressions.infer(written[each], scope)
        for each, type in FORMS[name].items()
    )
    result = given[0].type if name == "before" else BOOL
    return Host(result, name, tuple(FORMS[name]), given, node.span)


def is_form(node: object) -> TypeGuard[Host]:
    return isinstance(node, Host) and node.name in FORMS


def looks_back(*nodes: Expr | ir.Stmt) -> bool:
    return any(map(is_form, ir.walk(*nodes)))


class Past:
    """The bits that some tests need, in a system with these actions."""

    def __init__(self, actions: Sequence[str], scope: Scope) -> None:
        self._actions, self._scope = actions, scope
        self.deeds: dict[Var, set[str]] = {}  # the bit of each `did`, and the actions that set it
        self.rules: dict[Var, Expr] = {}  # each other bit's next value, in the order of updating
        self.earlier: dict[Var, Var] = {}  # the last value of each variable that needs one
        self._names: set[str] = set()

    @property
    def bits(self) -> list[Var]:
        return [*self.deeds, *self.rules]

    def start(self) -> ir.Block:
        """With no moment before it, a test did not hold, and a value was as it is."""
        first = {last: var for var, last in self.earlier.items()}
        blank = (Assign(bit, FALSE) for bit in self.bits if bit.type == BOOL)
        return *blank, *(Assign(s.var, first.get(s.var, s.value)) for s in self.after(None))

    def after(self, action: str | None) -> tuple[Assign, ...]:
        done = (Assign(bit, Const(BOOL, action in names)) for bit, names in self.deeds.items())
        return *done, *(Assign(bit, rule) for bit, rule in self.rules.items())

    def lowered(self, node: Expr, named: _Named = ()) -> Expr:
        """A name inside a form stands for its expression, which is read at each earlier moment."""
        if not looks_back(node):
            return node
        match node:
            case Host():
                given = [_closed(self.lowered(each, named), named) for each in node.args]
                return self._remembered(node, given, named)
            case ir.Let():
                value = self.lowered(node.value, named)
                body = self.lowered(node.body, (*named, (node.var, value)))
                return replace(node, value=value, body=body)
            case ir.Each():
                return self._loop(node, named)
            case ir.Cond():
                return ir.Cond(node.type, *self._all((node.test, node.yes, node.no), named))
            case ir.Fail():
                return replace(node, values=self._all(node.values, named))
        assert isinstance(node, ir.Op)
        return replace(node, args=self._all(node.args, named))

    def _all(self, nodes: Sequence[Expr], named: _Named) -> tuple[Expr, ...]:
        return tuple(self.lowered(node, named) for node in nodes)

    def _loop(self, loop: ir.Each, named: _Named) -> Expr:
        """One over constants is written out, so that each turn has bits of its own."""
        sources = self._all(loop.sources, named)
        closed = [_closed(source, named) for source in sources]
        if not all(map(is_constant, closed)):
            named = (*named, *((var, None) for var in loop.vars))
            keep, item = loop.keep and self.lowered(loop.keep, named), loop.item
            return replace(loop, sources=sources, keep=keep, item=self.lowered(item, named))
        span = next(filter(is_form, ir.walk(loop))).span
        body, nothing = op(loop.type, "list", loop.item), Const(loop.type, ())
        turns = []
        for values in zip(*(self._scope.constant(s, span).value for s in closed), strict=True):
            bindings = forms.Bindings()
            for var, value in zip(loop.vars, values, strict=True):
                bindings.bind(Const(var.type, value), var)
            turn = ir.Cond(loop.type, loop.keep, body, nothing) if loop.keep else loop.item
            turns.append(self.lowered(bindings.around(turn), named))
        if not turns:
            return nothing
        if loop.keep:
            return op(loop.type, "flatten", op(List(loop.type), "list", *turns))
        return op(loop.type, "list", *turns)

    def _remembered(self, form: Host, given: list[Expr], named: _Named) -> Expr:
        free = {var for each in given for var in ir.free_vars(each)}
        for var in (var for var, value in named if value is None and var in free):
            title = f"`{form.name}` cannot look back on `{var.name}`, whose loop can change"
            raise error(title, form.span, "loop over a type or a range, and add `if`")
        for each in given:
            check_size(form.span, each)
        if form.type != BOOL:
            read = dict.fromkeys(part for part in ir.walk(given[0]) if part in free)
            for var in (var for var in read if isinstance(var, Var) and var not in self.earlier):
                self.earlier[var] = self._delayed(var, f"before({var.name})", form)
            return cast(Expr, ir.renamed(given[0], self.earlier))
        name = quoted(form.span).strip("`")
        if form.name == "before":
            return self._delayed(given[0], name, form)
        bit = self._bit(BOOL, name, form)
        match form.name:
            case "did":
                self.deeds[bit] = self._actions_named(form, given[0])
            case "once":
                self.rules[bit] = either(bit, given[0])
            case "since":
                self.rules[bit] = either(given[1], both(bit, given[0]))
        return bit

    def _delayed(self, value: Expr, name: str, form: Host) -> Var:
        last, latest = (self._bit(value.type, name + end, form) for end in ("", ", after this"))
        self.rules |= {last: latest, latest: value}
        return last

    def _bit(self, type: Type, name: str, form: Host) -> Var:
        if len(self._names) >= _MOST_BITS:
            raise value_mistake(f"at most {_MOST_BITS:,} things can be remembered", form.span)
        name += f" ({len(self._names)})" * (name in self._names)
        self._names.add(name)
        return Bit(type, name, mutable=True)

    def _actions_named(self, form: Host, given: Expr) -> set[str]:
        """`go` stands for `go(north)` and all its like."""
        name = self._scope.constant(given, form.span).value
        if name in self._actions:
            return {name}
        typed = name.replace(" ", "")
        found = {a for a in self._actions if typed in (a.replace(" ", ""), a.partition("(")[0])}
        if not found:
            hint = suggest(name, self._actions)
            raise value_mistake(f"there is no action `{name}`", form.span, hint)
        return found


def _closed(node: Expr, named: _Named) -> Expr:
    for var, value in reversed(named):
        if value is not None and var in ir.free_vars(node):
            node = ir.Let(node.type, var, value, node)
    return node


def woven(world: ir.World, scope: Scope) -> ir.World:
    """The world with state for all that its goal and its invariants look back on."""
    past = Past(list(world.actions), scope)
    goal = world.goal and past.lowered(world.goal)
    invariants = tuple(
        ir.Do(past.lowered(each.value)) if isinstance(each, ir.Do) else each
        for each in world.invariants
    )
    if not past.bits:
        return world._replace(goal=goal, invariants=invariants)
    actions = {name: (*body, *past.after(name)) for name, body in world.actions.items()}
    if world.stopped:  # its time stands still too
        running = forms.negate(world.stopped)
        actions = {name: (ir.If(running, body, ()),) for name, body in actions.items()}
    last = len(world.state) - bool(world.stopped)
    return world._replace(
        state=(*world.state[:last], *past.bits, *world.state[last:]),
        start=(*world.start, *past.start()),
        actions=actions,
        invariants=invariants,
        goal=goal,
    )


def unwoven(world: ir.World) -> ir.World:
    """The world without its bits, and without the goal and the invariants that read them."""

    def is_free(node: Expr | ir.Stmt) -> bool:
        return not any(isinstance(part, Bit) for part in ir.walk(node))

    def without(body: ir.Block) -> ir.Block:
        kept = (each for each in body if not isinstance(getattr(each, "var", None), Bit))
        return tuple(replace(s, yes=without(s.yes)) if isinstance(s, ir.If) else s for s in kept)

    return world._replace(
        state=tuple(filter(is_free, world.state)),
        start=without(world.start),
        actions={name: without(body) for name, body in world.actions.items()},
        invariants=tuple(filter(is_free, world.invariants)),
        goal=world.goal if world.goal and is_free(world.goal) else None,
    )
