"""What `for` and `choose` run over, and comprehensions."""

import itertools
import math
from collections.abc import Callable

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Span
from ..syntax import tree
from . import expressions, forms, limits, typenames, types
from .convert import mismatch, unwrap
from .forms import op
from .ir import Const, Each, Expr, Op, Var
from .scope import Scope, is_constant, value_mistake
from .types import BOOL, INT, List, Table, Type

_TOO_LONG = f"a loop may have at most {limits.LOOP_LENGTH:,} turns"


def items(node: tree.Expr, scope: Scope) -> Expr:
    """As a list: a type's values, a range, a mask's cells, a table's entries, or a list."""
    if type := typenames.named_type(node, scope):
        return every_value(type, node.span, scope)
    value = unwrap(expressions.infer(as_list(node), scope), node.span)
    if types.is_mask(value.type):
        return op(List(value.type.index), "members", value)
    if isinstance(value.type, Table):
        return forms.entries(value)
    if not isinstance(value.type, List):
        if types.is_integer(value.type):
            raise error("a number is not a range", node.span, f"write `1..{node.span.text}`")
        raise mismatch(value.type, "a type, a range, a mask or a list", node.span)
    return forms.cast(value, types.unbounded(value.type))


def as_list(node: tree.Expr) -> tree.Expr:
    """Where items are needed, round brackets hold no cell but list them, as in Python."""
    return tree.ListOf(*node) if isinstance(node, tree.TupleOf) else node


def every_value(type: Type, span: Span, scope: Scope) -> Const:
    if isinstance(type, types.Struct):
        fields = [every_value(each, span, scope).value for each in type.fields]
        _afford(math.prod(map(len, fields)), span, scope)
        return Const(List(type), tuple(itertools.product(*fields)))
    if isinstance(type, types.Optional):
        return Const(List(type), (None, *every_value(type.plain, span, scope).value))
    every = types.values(type)
    if every is None:
        hint = "run over the cells of a mask instead" if type == types.ANY_CELL else None
        raise error(f"the values of {type} cannot be listed", span, hint)
    return _listed(type, every, span, scope)


def _listed(type: Type, every: range, span: Span, scope: Scope) -> Const:
    _afford(max(0, every.stop - every.start), span, scope)
    return Const(List(type), tuple(every))


def _afford(turns: int, span: Span, scope: Scope) -> None:
    if turns > limits.LOOP_LENGTH:
        raise value_mistake(_TOO_LONG, span)
    scope.checker.spend(span, turns)


def interval(node: tree.Interval, scope: Scope) -> Expr:
    low, high = (expressions.expect(end, INT, scope) for end in (node.low, node.high))
    if is_constant(low) and is_constant(high):
        first, last = (scope.constant(end, node.span).value for end in (low, high))
        return _listed(INT, range(first, last + 1), node.span, scope)

    match low, high:
        case Const(value=0), Op(name="sub", args=(Op(name="len"), Const(value=1))):
            return op(List(INT), "range", low, high)  # no longer than a list that exists

    def checked(first: Expr, last: Expr) -> Expr:
        short = op(BOOL, "lt", op(INT, "sub", last, first), forms.integer(limits.LOOP_LENGTH))
        return forms.require(short, op(List(INT), "range", first, last), _TOO_LONG, node.span)

    return forms.share(low, lambda first: forms.share(high, lambda last: checked(first, last)))


Bind = Callable[[Expr], Var]


def header(
    names: tuple[tree.Name, ...], node: tree.Expr, scope: Scope, bind: Bind
) -> tuple[tuple[Var, ...], tuple[Expr, ...], Scope]:
    """The variables and sources of a `for`, and its body's scope. `bind` names a value first."""
    sources = _sources(node, scope, bind)
    if len(names) != len(sources):
        title = f"this `for` names {len(names)}, but each turn gives {len(sources)}"
        raise error(title, names[0].span, "walk lists in step with `zip` or `enumerate`")
    inner = scope.inner()
    vars = tuple(
        inner.variable(name, forms.item_type(source.type), "a loop variable")
        for name, source in zip(names, sources, strict=True)
    )
    return vars, sources, inner


def _sources(node: tree.Expr, scope: Scope, bind: Bind) -> tuple[Expr, ...]:
    match node:
        case tree.Call(callee=tree.Name(text="enumerate"), arguments=(only,)):
            source = bind(items(only.value, scope))
            last = op(INT, "sub", forms.length(source), forms.integer(1))
            return op(List(INT), "range", forms.integer(0), last), source
        case tree.Call(callee=tree.Name(text="zip"), arguments=(_, _, *_)):
            first, *others = (bind(items(each.value, scope)) for each in node.arguments)
            checked: Expr = first
            for other in others:
                lengths = forms.length(first), forms.length(other)
                message = "`zip` needs lists of one length, but these have {} and {} items"
                checked = forms.require(
                    op(BOOL, "eq", *lengths), checked, message, node.span, *lengths
                )
            return checked, *others
    return (items(node, scope),)


def comprehension(node: tree.Comprehension, scope: Scope, hint: Type | None) -> Expr:
    clause, *rest = node.clauses
    bindings = forms.Bindings()
    vars, sources, inner = header(clause.names, clause.source, scope, bindings.bind)
    keep = clause.test and expressions.expect(clause.test, BOOL, inner)
    if rest:
        item = comprehension(node._replace(clauses=tuple(rest)), inner, hint)
        result: Expr = op(item.type, "flatten", Each(List(item.type), vars, sources, keep, item))
    else:
        item = expressions.infer(node.item, inner, hint)
        result = Each(List(item.type), vars, sources, keep, item)
    return bindings.around(result)
