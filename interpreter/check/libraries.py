"""Operator libraries."""

from ..diagnostics.diagnostic import error, suggest
from ..syntax import tree
from . import functions, ir, naming, types
from .scope import Closure, Operators, Scope, check_depth
from .types import BOOL, INT, List, Type

_Listed = list[tuple[ir.Operator, Closure]]


def library(node: tree.Library, scope: Scope) -> Operators:
    listed = _inherited(node, scope)
    for function in node.operators:
        with scope.recovering(function.span):
            # Each operator may call those before it.
            inner = scope.inner()
            inner.libraries.append(_operators(node, listed))
            closure = Closure(function, inner)
            _add(listed, _operator(closure), closure)
    return _operators(node, listed)


def _operators(node: tree.Library, listed: _Listed) -> Operators:
    library = ir.Library(node.name.text, tuple(each for each, _ in listed), node.name.span)
    return Operators(library, tuple(closure for _, closure in listed))


def _inherited(node: tree.Library, scope: Scope) -> _Listed:
    listed: _Listed = []
    for name in node.bases:
        base = scope.find(name.text)
        if base is None:
            raise naming.unknown(name, scope)
        if not isinstance(base, Operators):
            raise error(f"`{name.text}` is not an operator library", name.span)
        for operator, closure in zip(base.library.operators, base.closures, strict=True):
            if not any(operator is each for each, _ in listed):
                _add(listed, operator, closure)
    for name in node.without:
        names = [operator.name for operator, _ in listed]
        if name.text not in names:
            title = f"there is no operator `{name.text}` to leave out"
            raise error(title, name.span, suggest(name.text, dict.fromkeys(names)))
        listed = [pair for pair in listed if pair[0].name != name.text]
    return listed


def _add(listed: _Listed, operator: ir.Operator, closure: Closure) -> None:
    if any(_signature(each) == _signature(operator) for each, _ in listed):
        title = f"there is already an operator `{operator.name}` with these argument types"
        raise error(title, operator.span, f"leave the other out with `without {operator.name}`")
    listed.append((operator, closure))


def _signature(operator: ir.Operator) -> tuple[object, ...]:
    return operator.name, *(var.type for var in operator.parameters)


def _operator(closure: Closure) -> ir.Operator:
    function, operator = closure.function, functions.operator(closure)
    check_depth(function.name.span, operator.body, *(value for _, value in operator.fits))
    if not function.parameters:
        raise error("an operator needs at least one parameter", function.name.span)
    for written, var in zip(function.parameters, operator.parameters, strict=True):
        if written.default is not None:
            raise error("an operator's parameter takes no default", written.default.span)
        _check_sort(var.type, written.type or written.name)
    _check_sort(operator.body.type, function.result or function.name)
    for written, var in zip(function.family, operator.family, strict=True):
        if var.type not in (types.SYMBOL, types.ANY_CELL) and types.values(var.type) is None:
            title = "a family runs over `Symbol`, `Cell` or a finite type"
            raise error(f"{title}, but this is {var.type}", written.span)
    if function.word == "terminal" and not operator.fits:
        raise error("a `terminal` starts with a `fit` line", function.name.span, "or write `op`")
    return operator


def _check_sort(type: Type, written: tree.Expr) -> None:
    item = type.item if isinstance(type, List) else type
    simple = item in (BOOL, INT, types.FLOAT, types.MASK) or isinstance(item, types.Struct)
    if not simple and type != types.MAP:
        title = "operators take and give bool, int, float, Mask, a record, a list of these, or Map"
        raise error(f"{title}, but this is {type}", written.span)
