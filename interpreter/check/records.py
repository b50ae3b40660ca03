"""Records: their types, their values and their fields."""

from __future__ import annotations

from ..diagnostics.diagnostic import error, suggest
from ..syntax import tree
from . import calls, expressions, typenames, types
from .convert import on_grid, store
from .forms import op
from .ir import Const, Expr
from .scope import Scope
from .types import Struct, Type


def resolve(node: tree.Call, name: str, scope: Scope) -> Struct:
    example = "write `type Guard = record(at: Cell, facing: Dir)`"
    if not name:
        raise error("a record needs a `type` line of its own", node.span, example)
    fields: dict[str, Type] = {}
    for argument in node.arguments:
        if not isinstance(field := argument.value, tree.Typed):
            raise error("a field is written `NAME: TYPE`", argument.span, example)
        if field.name.text in fields:
            raise error(f"the field `{field.name.text}` stands twice", field.name.span)
        fields[field.name.text] = typenames.resolve(field.type, scope)
    if not fields:
        raise error("a record needs at least one field", node.span, example)
    return Struct(name, tuple(fields), tuple(fields.values()))


def build(type: Struct, node: tree.Call, scope: Scope) -> Expr:
    """Where the type leaves its grid open, the values settle it."""
    written = calls.bind(node, type.names)
    nodes = [written[name] for name in type.names]
    values = [expressions.infer(n, scope, t) for n, t in zip(nodes, type.fields, strict=True)]
    settled = on_grid(type, next(filter(None, (types.grid_of(v.type) for v in values)), None))
    assert isinstance(settled, Struct)
    parts = zip(values, settled.fields, nodes, strict=True)
    return op(settled, "record", *(store(value, t, n.span, scope) for value, t, n in parts))


def key(type: Struct, name: tree.Name) -> Const:
    """What `forms.get` and `forms.put` know the field by."""
    if name.text not in type.names:
        raise error(f"{type} has no field `{name.text}`", name.span, suggest(name.text, type.names))
    return Const(types.INT, type.names.index(name.text))
