"""`type`, `const` and `def`, which stand both in worlds and at the top of a file."""

from collections.abc import Iterable
from contextlib import AbstractContextManager

from ..diagnostics.diagnostic import error
from ..syntax import tree
from . import expressions, functions, typenames
from .scope import Closure, NamedType, Scope, WorldTemplate

_Declaration = tree.Member | tree.Declaration
_IN_ORDER = tree.TypeDefinition | tree.Constant | tree.State | tree.Library | tree.Examples
_STATEMENTS = {"stop", "pass", "reward", "swap", "permute", "rewrite", "choose", "show", "expect"}


def hoist(declarations: Iterable[_Declaration], scope: Scope) -> None:
    """Functions and worlds may be used above their declarations; all else comes in order."""
    for node in declarations:
        with scope.recovering(node.span):
            if isinstance(node, tree.Function):
                scope.declare(node.name, Closure(node, scope))
                _refuse_statement_word(node)
            elif isinstance(node, tree.World):
                scope.declare(node.name, WorldTemplate(node, scope))
                scope.declarations[node.name.text] = node
            elif isinstance(node, _IN_ORDER | tree.Sensor | tree.Action):
                scope.declarations.setdefault(node.name.text, node)


def _refuse_statement_word(node: tree.Function) -> None:
    """Calling such a procedure would run the statement instead."""
    if node.name.text in _STATEMENTS and not functions.gives_value(node):
        title = f"`{node.name.text}` is a statement, so a procedure cannot have this name"
        raise error(title, node.name.span)


def checking(node: _Declaration, scope: Scope) -> AbstractContextManager[None]:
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
