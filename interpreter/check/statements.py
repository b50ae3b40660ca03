"""Statements, in actions, `start` blocks, procedures and experiments."""

from __future__ import annotations

from ..diagnostics.diagnostic import did_you_mean, error
from ..diagnostics.source import Span
from ..syntax import tree
from . import (
    chances,
    experiment_calls,
    expressions,
    forms,
    functions,
    ir,
    loops,
    operations,
    places,
    rewriting,
    typenames,
    types,
)
from .convert import convert, mismatch, store
from .forms import op, quoted
from .ir import Assign, Const, Expr, Stmt, Var
from .scope import Closure, Scope, Variable, value_mistake
from .types import BOOL, FLOAT, List, Table, Type

_PLACES = {
    **dict.fromkeys(["choose", "random"], ("start", "action")),
    "reward": ("action",),
    "stop": ("action",),
    "expect": ("experiment",),
    "show": ("experiment",),
}
_PLACE_NAMES = {"start": "`start`", "action": "an action", "experiment": "an experiment"}


def block(body: tree.Block, outer: Scope) -> ir.Block:
    scope, result = outer.inner(), list[Stmt]()
    for node in body:
        with scope.recovering(
            node.span, node.name if isinstance(node, tree.Let | tree.Choose) else None
        ):
            result += _tosses(node, scope) + _statement(node, scope)
    outer.declarations.update({node.name.text: node for node in body if isinstance(node, tree.Let)})
    return tuple(result)


def _statement(node: tree.Stmt, scope: Scope) -> list[Stmt]:
    match node:
        case tree.Let():
            return _let(node, scope)
        case tree.Assignment():
            return _assignment(node, scope)
        case tree.If():
            yes, no = block(node.yes, scope), block(node.no, scope)
            return [ir.If(expressions.expect(node.test, BOOL, scope), yes, no)]
        case tree.For():
            bindings = forms.Bindings()
            vars, sources, inner = loops.header(node.names, node.source, scope, bindings.bind)
            return [*bindings.statements(), ir.For(vars, sources, block(node.body, inner))]
        case tree.Choose():
            return _choose(node, scope)
        case tree.Permute():
            return _permute(node, scope)
        case tree.Rewrite():
            return rewriting.rewrite(node, scope)
        case tree.Fit():
            raise error("`fit` belongs at the top of a `terminal`", node.span)
    return _command(node, scope)


def _tosses(node: tree.Stmt, scope: Scope) -> list[Stmt]:
    if scope.place not in _PLACES["choose"] or "chance" not in node.span.text:
        return []
    match node:
        case tree.If(test=part) | tree.For(source=part) | tree.Rewrite(direction=part):
            return chances.tosses(part, scope)
        case tree.Choose(source=part):
            return chances.tosses(part, scope)
    return chances.tosses(node, scope)


def _check_place(word: str, span: Span, scope: Scope) -> None:
    if word in _PLACES and scope.place not in _PLACES[word]:
        homes = " or ".join(_PLACE_NAMES[place] for place in _PLACES[word])
        raise error(f"`{word}` belongs in {homes}", span)
    if word in ("reward", "stop") and scope.episode is None:
        raise error(f"`{word}` belongs in a world", span, "move this procedure into the world")


def _local(name: tree.Name, type: Type, scope: Scope) -> Var:
    hidden = scope.find(name.text)
    if isinstance(hidden, Variable) and hidden.kind == "state":
        hint = "use another name, and assign the state variable with `=`"
        raise error(f"this would hide the state variable `{name.text}`", name.span, hint)
    if isinstance(hidden, Variable) and hidden.kind == "local" and name.text not in scope.names:
        hint = f"to change it, write `{name.text} = ...`"
        raise error(f"this would hide the `{name.text}` above", name.span, hint)
    return scope.variable(name, type, "local")


def _let(node: tree.Let, scope: Scope) -> list[Stmt]:
    if node.type is not None and _is_random(node.value):
        var = _local(node.name, typenames.resolve(node.type, scope), scope)
        return assign(places.Place(var), node.value, scope)
    value = expressions.declared(node.value, node.type, scope)
    if value.type == types.INT and _may_double(value):
        value = operations.not_huge(value, node.value.span)
    return [Assign(_local(node.name, value.type, scope), value)]


def _may_double(number: Expr) -> bool:
    """Whether it may be a link in a chain of `let`s that grows without bound."""
    nodes = list(ir.walk(number))
    adds = any(isinstance(n, ir.Op) and n.name in ("add", "sub", "sum") for n in nodes)
    return adds and any(isinstance(n, Var) and n.type == types.INT for n in nodes)


def _assignment(node: tree.Assignment, scope: Scope) -> list[Stmt]:
    bindings = forms.Bindings()
    place = places.place_of(node.target, scope, bindings)
    if node.operator == "=":
        return [*bindings.statements(), *assign(place, node.value, scope)]
    if node.operator == "+=" and isinstance(place.type, List) and place.type.most:
        longer = tree.Binary(node.span, node.target, "+", node.value)
        return [*bindings.statements(), *assign(place, longer, scope)]
    before = place.read(), node.target.span
    value = expressions.apply(node.operator[:-1], before, node.value, node, scope)
    text = f"{node.target.span.text} {node.operator[:-1]} {node.value.span.text}"
    if isinstance(value.type, types.Optional) and not isinstance(place.type, types.Optional):
        message = f"`{text}` is off the grid, and {quoted(node.target.span)} cannot hold none"
        value = forms.unwrapped(value, message, node.span)
    value = convert(value, place.type, node.span, scope)
    return [*bindings.statements(), _written(place, value, node.span)]


def assign(place: places.Place, node: tree.Expr, scope: Scope) -> list[Stmt]:
    if _is_random(node):
        _check_place("random", node.span, scope)
        draws, value = chances.random(place.type, node.span, scope)
        return [*draws, place.write(value)]
    if isinstance(place.type, List) and place.type.most:
        items = _listed(node, List(place.type.item), scope)
        return [place.write(convert(items, place.type, node.span, scope))]
    value = expressions.infer(node, scope, place.type)
    return [_written(place, store(value, place.type, node.span, scope), node.span)]


def _listed(node: tree.Expr, type: Type, scope: Scope) -> Expr:
    """Each side of a `+` is converted alone, so that only new items are looked at."""
    if isinstance(node, tree.Binary) and node.operator == "+":
        return operations.joined(_listed(node.left, type, scope), _listed(node.right, type, scope))
    return expressions.expect(node, type, scope)


def _written(place: places.Place, value: Expr, span: Span) -> Assign:
    return place.write(operations.not_huge(value, span) if value.type == types.INT else value)


def _is_random(node: tree.Expr) -> bool:
    return isinstance(node, tree.Name) and node.text == "random"


def _choose(node: tree.Choose, scope: Scope) -> list[Stmt]:
    _check_place("choose", node.span, scope)
    bindings, options, weights = chances.choice(node, scope)
    var = _local(node.name, forms.item_type(options.type), scope)
    return [*bindings.statements(), ir.Choose(var, options, weights)]


def _permute(node: tree.Permute, scope: Scope) -> list[Stmt]:
    bindings = forms.Bindings()
    if node.table is None:
        cycles = [
            [places.place_of(each, scope, bindings) for each in cycle] for cycle in node.cycles
        ]
    else:
        table = places.place_of(node.table, scope, bindings)
        if not isinstance(table.type, Table):
            raise mismatch(table.type, "a table", node.table.span)
        cycles = [[table.at(each, scope, bindings) for each in cycle] for cycle in node.cycles]
        _refuse_repeats(node, cycles)
    # Cycles that might overlap go one after another; those known not to go at once.
    apart = all(isinstance(key, Const) for cycle in cycles for place in cycle for key in place.keys)
    groups = [cycles] if apart else [[cycle] for cycle in cycles]
    return [
        *bindings.statements(),
        *(s for group in groups for s in _cycle(group, node.span, scope)),
    ]


def _cycle(cycles: list[list[places.Place]], span: Span, scope: Scope) -> list[Stmt]:
    moving = forms.Bindings()
    writes = [
        target.write(convert(moving.bind(source.read()), target.type, span, scope))
        for cycle in cycles
        for source, target in zip(cycle, cycle[1:] + cycle[:1], strict=True)
    ]
    return [*moving.statements(), *writes]


def _refuse_repeats(node: tree.Permute, cycles: list[list[places.Place]]) -> None:
    seen = set()
    for written, cycle in zip(node.cycles, cycles, strict=True):
        if len(cycle) < 2:
            raise error("a cycle needs at least two places", written[0].span)
        for each, place in zip(written, cycle, strict=True):
            if isinstance(key := place.keys[-1], Const):
                if key.value in seen:
                    raise value_mistake(f"{quoted(each.span)} is moved twice", each.span)
                seen.add(key.value)


def _command(node: tree.Command, scope: Scope) -> list[Stmt]:
    _check_place(node.word, node.span, scope)
    match node.word, scope.episode:
        case "reward", (total, _):
            amount = expressions.expect(node.values[0], FLOAT, scope)
            return [Assign(total, op(FLOAT, "add", total, amount))]
        case "stop", (_, stopped):
            return [Assign(stopped, forms.TRUE)]
        case "expect", _:
            return [ir.Do(test) for test in experiment_calls.expectations(node.values[0], scope)]
        case "show", _:
            return [ir.Do(experiment_calls.show(node, scope))]
        case "call", _:
            return _call(node.values[0], scope)
        case "return", _:
            raise error("`return` belongs in a function that gives a value", node.span)
    return []


def _call(node: tree.Expr, scope: Scope) -> list[Stmt]:
    call = node if isinstance(node, tree.Call) else tree.Call(node.span, node, ())
    entry = scope.find(call.callee.text) if isinstance(call.callee, tree.Name) else None
    if isinstance(entry, Closure) and not functions.gives_value(entry.function):
        return functions.call_procedure(entry, call, scope)
    if (
        isinstance(node, tree.Name)
        and entry is None
        and (hint := did_you_mean(node.text, ["stop", "pass"]))
    ):
        raise error(f"`{node.text}` is not declared", node.span, hint)
    value = expressions.infer(node, scope)
    if not isinstance(value, ir.Host):
        raise error(f"{quoted(node.span)} is computed, but nothing is done with it", node.span)
    return [ir.Do(value)]
