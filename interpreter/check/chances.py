"""Chance: `random`, `choose` and `chance(p)`. Each comes down to `ir.Choose`."""

from __future__ import annotations

import functools

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Span
from ..syntax import tree
from . import calls, expressions, forms, ir, limits, loops, types
from .convert import convert, mismatch, unwrap
from .forms import op, quoted, require, share
from .ir import Const, Expr, Stmt, Var
from .scope import Closure, Scope, is_constant
from .types import BOOL, FLOAT, INT, List, Struct, Table, Type

_DRAW = 30  # writing out one entry's draw costs about as many operations


def random(type: Type, span: Span, scope: Scope) -> tuple[list[Stmt], Expr]:
    """The draws, and the value that they make. A list's length is drawn like its items."""
    draws: list[Stmt] = []
    options: dict[Type, Const] = {}

    def drawn(type: Type) -> Expr:
        match type:
            case Table(item):
                entries = [drawn(item) for _ in range(types.size(type))]
                return forms.table(type, op(List(item), "list", *entries))
            case List(item, int(most)):
                items = op(List(item), "list", *(drawn(item) for _ in range(most)))
                return op(type, "slice", items, forms.integer(0), drawn(types.Range(0, most)))
            case Struct():
                return op(type, "record", *map(drawn, type.fields))
        if type not in options:
            options[type] = loops.every_value(type, span, scope)
        var = Var(type, "drawn")
        draws.append(ir.Choose(var, options[type]))
        return var

    if isinstance(type, Table):
        scope.require_grid(type, span)
    scope.checker.spend(span, limits.entries(type) * _DRAW)
    return draws, drawn(type)


def choice(node: tree.Choose, scope: Scope) -> tuple[forms.Bindings, Expr, Expr | None]:
    """What must be computed first, the options, and their weights if they have any."""
    options, bindings, inner = loops.items(node.source, scope), forms.Bindings(), scope.inner()
    if node.test is None and node.weights is None:
        return bindings, _not_empty(options, node.span), None
    item = inner.variable(node.name, forms.item_type(options.type), "a loop variable")
    test = node.test and expressions.expect(node.test, BOOL, inner)
    if node.weights is None:
        kept = ir.Each(options.type, (item,), (options,), test, item)
        return bindings, _not_empty(kept, node.span), None
    options = _settled(options, node.source.span, scope)
    options = options if isinstance(options, Const) else bindings.bind(options)
    weights = _weights(node.weights, item, options, test, inner)
    return bindings, options, _settled(_usable(weights, node.weights.span), node.span, scope)


def _settled(value: Expr, span: Span, scope: Scope) -> Expr:
    return scope.constant(value, span) if is_constant(value) else value


def _not_empty(options: Expr, span: Span) -> Expr:
    known = forms.not_empty(options)
    if isinstance(known, Const) and known.value:
        return options
    message = "there is nothing to choose from"
    return share(options, lambda it: require(forms.not_empty(it), it, message, span))


def _weights(node: tree.Expr, item: Var, options: Expr, test: Expr | None, scope: Scope) -> Expr:
    """From a number for the item at hand, or a list of them. An item that fails the test gets 0."""
    written = unwrap(expressions.infer(loops.as_list(node), scope), node.span)
    written = forms.entries(written) if isinstance(written.type, Table) else written
    each = written.type.item if isinstance(written.type, List) else written.type
    if not types.is_number(each):
        raise mismatch(written.type, "a number or a list of numbers", node.span)
    kind = FLOAT if each == FLOAT else INT

    def if_kept(weight: Expr) -> Expr:
        return ir.Cond(kind, test, weight, forms.cast(forms.integer(0), kind)) if test else weight

    if not isinstance(written.type, List):
        return ir.Each(List(kind), (item,), (options,), None, if_kept(forms.cast(written, kind)))
    if item in ir.free_vars(written):
        raise error(f"a weight that depends on `{item.name}` is one number, not a list", node.span)
    listed = _one_for_each(convert(written, List(kind), node.span, scope), options, node.span)
    if test is None:
        return listed
    weight = Var(kind, "weight")
    listed = _settled(listed, node.span, scope)
    return ir.Each(List(kind), (item, weight), (options, listed), None, if_kept(weight))


def _one_for_each(weights: Expr, options: Expr, span: Span) -> Expr:
    def checked(it: Expr) -> Expr:
        counts = forms.length(options), forms.length(it)
        message = "there are {} items to choose from, but {} weights"
        return require(op(BOOL, "eq", *counts), it, message, span, *counts)

    return share(weights, checked)


def _usable(weights: Expr, span: Span) -> Expr:
    kind = forms.item_type(weights.type)
    zero = forms.cast(forms.integer(0), kind)

    def checked(it: Expr) -> Expr:
        least, most = op(kind, "min", it), op(kind, "max", it)
        some = require(op(BOOL, "lt", zero, most), it, "every weight here is 0", span)
        message = "a weight cannot be negative, but one is {}"
        return require(op(BOOL, "le", zero, least), some, message, span, least)

    return share(_not_empty(weights, span), checked)


def tosses(node: object, scope: Scope, *guards: tree.Expr) -> list[Stmt]:
    """Draws each `chance(p)` of an expression ahead of it, so that expressions stay pure.

    One behind an `and`, an `or` or an `if` is drawn only if it will be reached.
    """
    if not isinstance(node, tuple) or isinstance(node, Span | tree.Comprehension | tree.LetIn):
        return []
    match node:
        case tree.Binary(span, left, "and" | "or" as word, right):
            goes_on = left if word == "and" else tree.Unary(span, "not", left)
            return tosses(left, scope, *guards) + tosses(right, scope, *guards, goes_on)
        case tree.Conditional(span, yes, test, no):
            draws = tosses(test, scope, *guards) + tosses(yes, scope, *guards, test)
            return draws + tosses(no, scope, *guards, tree.Unary(span, "not", test))
    draws = [draw for part in node for draw in tosses(part, scope, *guards)]
    match node:
        case tree.Call(callee=tree.Name(text="chance")) if _is_built_in(scope):
            return draws + _toss(node, guards, scope)
    return draws


def _is_built_in(scope: Scope) -> bool:
    return not (isinstance(scope.find("chance"), Closure) or calls.operators_named("chance", scope))


def _toss(node: tree.Call, guards: tuple[tree.Expr, ...], scope: Scope) -> list[Stmt]:
    written = calls.bind(node, ["p"])["p"]
    zero, one = Const(FLOAT, 0.0), Const(FLOAT, 1.0)

    def odds(p: Expr) -> Expr:
        fits = forms.both(op(BOOL, "le", zero, p), op(BOOL, "le", p, one))
        message = f"a chance lies between 0 and 1, but {quoted(written.span)} is {{}}"
        both = op(List(FLOAT), "list", p, op(FLOAT, "sub", one, p))
        return require(fits, both, message, written.span, p)

    weights = _settled(share(expressions.expect(written, FLOAT, scope), odds), node.span, scope)
    var = scope.tossed[id(node)] = Var(BOOL, "chance", mutable=bool(guards))
    draw = ir.Choose(var, Const(List(BOOL), (True, False)), weights)
    if not guards:
        return [draw]
    reached = functools.reduce(forms.both, (expressions.expect(g, BOOL, scope) for g in guards))
    return [ir.Assign(var, forms.FALSE), ir.If(reached, (draw,), ())]


def tossed(node: tree.Call, scope: Scope) -> Var:
    """What `tosses` drew for this call."""
    if id(node) not in scope.tossed:
        hint = "draw it in a statement, as in `let lucky = chance(0.5)`"
        places = "an action or `start`, and not in a function, a `when` or a comprehension"
        raise error(f"`chance` belongs in {places}", node.span, hint)
    return scope.tossed[id(node)]
