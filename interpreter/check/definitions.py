"""`type`, `const` and `def`, which stand both in worlds and at the top of a file."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from ..syntax import tree
from . import expressions, functions, typenames
from .scope import Closure, NamedType, Scope, WorldTemplate

_Declaration = tree.Member | tree.Declaration
_IN_ORDER = tree.TypeDefinition | tree.Constant | tree.State | tree.Library | tree.Examples


def hoist(declarations: Iterable[_Declaration], scope: Scope) -> None:
    """Functions and worlds may be used above their declarations; all else comes in order."""
    for node in declarations:
        with scope.recovering(node.span):
            if isinstance(node, tree.Function):
                scope.declare(node.name, Closure(node, scope))
            elif isinstance(node, tree.World):
                scope.declare(node.name, WorldTemplate(node, scope))
            elif isinstance(node, _IN_ORDER):
                scope.declared_later[node.name.text] = node.span


def checking(node: _Declaration, scope: Scope) -> AbstractContextManager[None]:
    if scope.place == "module":
        scope.checker.size = 0
    return scope.recovering(node.span, node.name if isinstance(node, _IN_ORDER) else None)


def define(node: tree.TypeDefinition | tree.Constant | tree.Function, scope: Scope) -> None:
    match node:
        case tree.TypeDefinition():
            scope.declare(node.name, NamedType(typenames.resolve(node.type, scope, node.name.text)))
        case tree.Constant():
            value = expressions.declared(node.value, node.type, scope)
            scope.declare(node.name, scope.constant(value, node.value.span))
        case tree.Function():
            functions.check_alone(Closure(node, scope))
