"""Calls: finding what is called, and matching arguments to parameters."""

from collections.abc import Collection, Sequence

from ..diagnostics.diagnostic import error, suggest
from ..syntax import tree
from . import builtins, chances, experiment_calls, expressions, functions, naming, past, records
from .forms import quoted
from .ir import Expr
from .scope import Closure, Drawn, NamedType, Operators, Scope, WorldTemplate
from .signatures import CALLS
from .types import Struct


def call(node: tree.Call, scope: Scope) -> Expr:
    callee, constants = node.callee, None
    if isinstance(callee, tree.FamilyMember):
        constants, callee = callee.constants, callee.operator
    if overloads := _operators(callee, scope):
        return functions.call_operator(overloads, constants or (), node, scope)
    if not isinstance(callee, tree.Name):
        expressions.infer(callee, scope)
        raise error(f"{quoted(callee.span)} cannot be called", callee.span)
    entry = scope.find(callee.text)
    if constants is not None and (entry is not None or callee.text in builtins.BUILTINS):
        raise error(f"`{callee.text}` is no operator, so it takes no braces", node.callee.span)
    if isinstance(entry, Closure) and not _is_sensor_over_a_builtin(callee.text, node, scope):
        return functions.call(entry, node, scope)
    if isinstance(entry, NamedType) and isinstance(entry.type, Struct):
        return records.build(entry.type, node, scope)
    if isinstance(entry, WorldTemplate | Operators | Drawn):
        return experiment_calls.declared_thing(entry, node, scope)
    # A value may have the name of a built-in without hiding it from calls.
    if callee.text in builtins.BUILTINS:
        return builtins.call(callee.text, node, scope)
    if callee.text in CALLS:
        return experiment_calls.call(callee.text, node, scope)
    if callee.text in past.FORMS:
        return past.call(callee.text, node, scope)
    if callee.text == "chance":
        return chances.tossed(node, scope)
    if entry is None:
        raise naming.unknown(callee, scope)
    hint = "a table is read with square brackets" if node.arguments else None
    raise error(f"`{callee.text}` cannot be called", callee.span, hint)


def _is_sensor_over_a_builtin(name: str, node: tree.Call, scope: Scope) -> bool:
    declared = any(name in outer.names for outer in scope.outward)
    return bool(node.arguments) and not declared and name in builtins.BUILTINS


def _operators(callee: tree.Expr, scope: Scope) -> list[Closure]:
    match callee:
        case tree.Name() if scope.find(callee.text) is None:
            return operators_named(callee.text, scope)
        case tree.Field(owner=tree.Name(text=owner), name=name):
            if isinstance(library := scope.find(owner), Operators):
                names = [closure.function.name.text for closure in library.closures]
                if name.text not in names:
                    title = f"`{owner}` has no operator `{name.text}`"
                    raise error(title, name.span, suggest(name.text, names))
                return [each for each in library.closures if each.function.name.text == name.text]
    return []


def _in_reach(scope: Scope) -> list[Closure]:
    libraries = [library for outer in scope.outward for library in outer.libraries]
    return list({id(each): each for library in libraries for each in library.closures}.values())


def operator_names(scope: Scope) -> list[str]:
    return [closure.function.name.text for closure in _in_reach(scope)]


def operators_named(name: str, scope: Scope) -> list[Closure]:
    """The overloads in every library that the file declares or imports."""
    return [each for each in _in_reach(scope) if each.function.name.text == name]


def bind(
    node: tree.Call, names: Sequence[str], optional: Collection[str] = ()
) -> dict[str, tree.Expr]:
    """The argument for each parameter that has one."""
    callee, bound = quoted(node.callee.span), dict[str, tree.Expr]()
    for position, argument in enumerate(node.arguments):
        if isinstance(typed := argument.value, tree.Typed):
            raise error(
                "an argument is named with `=`", typed.span, f"write `{typed.name.text} = ...`"
            )
        if argument.name:
            name = argument.name.text
            if name not in names:
                title = f"{callee} has no parameter `{name}`"
                raise error(title, argument.name.span, suggest(name, names))
        elif position >= len(names):
            takes = f"only {', '.join(names)}" if names else "no arguments"
            raise error(f"too many arguments: {callee} takes {takes}", argument.span)
        else:
            name = names[position]
        if name in bound:
            raise error(f"`{name}` is given twice", argument.span)
        bound[name] = argument.value
    if missing := [name for name in names if name not in bound and name not in optional]:
        raise error(f"{callee} needs an argument for `{missing[0]}`", node.span)
    return bound
