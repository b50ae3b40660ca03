"""What can be assigned: a variable, or an entry, an item or a field somewhere inside one."""

from typing import NamedTuple

from ..diagnostics.diagnostic import error
from ..syntax import tree
from . import expressions, forms, ir, naming, records, types
from .convert import convert, mismatch, unwrap
from .scope import Closure, Scope, Variable
from .types import List, Struct, Table, Type


class Place(NamedTuple):
    var: ir.Var
    keys: tuple[ir.Expr, ...] = ()

    @property
    def type(self) -> Type:
        return self.read().type

    def read(self) -> ir.Expr:
        value: ir.Expr = self.var
        for key in self.keys:
            value = forms.get(value, key)
        return value

    def write(self, value: ir.Expr) -> ir.Assign:
        if not self.keys:
            return ir.Assign(self.var, value)
        table = Place(self.var, self.keys[:-1])
        return table.write(forms.put(table.read(), self.keys[-1], value))

    def at(self, node: tree.Expr, scope: Scope, bindings: forms.Bindings) -> "Place":
        """Keys are computed first, so that writing one place cannot move another."""
        if isinstance(self.type, Table):
            given = expressions.infer(node, scope, self.type.index)
            plain = unwrap(given, node.span, "is none, so nothing can be written there")
            key = convert(plain, self.type.index, node.span, scope)
        else:
            key = expressions.position_in(self.read(), node, scope)
        return Place(
            self.var, (*self.keys, key if isinstance(key, ir.Const) else bindings.bind(key))
        )


def place_of(node: tree.Expr, scope: Scope, bindings: forms.Bindings) -> Place:
    if isinstance(node, tree.Name):
        return Place(_assignable(node, scope))
    if isinstance(node, tree.Field):
        return _field(node, scope, bindings)
    if not isinstance(node, tree.Index):
        expressions.infer(node, scope)
        hint = "build the new list with `+`" if isinstance(node, tree.Slice) else None
        raise error(f"{forms.quoted(node.span)} cannot be assigned", node.span, hint)
    place = place_of(node.owner, scope, bindings)
    rest: tree.Index | None = node
    while rest:
        if not isinstance(place.type, Table | List):
            raise mismatch(place.type, "a table or a list", node.owner.span)
        first, rest = expressions.keys_of(rest, place.type)
        place = place.at(first, scope, bindings)
    return place


def _field(node: tree.Field, scope: Scope, bindings: forms.Bindings) -> Place:
    expressions.infer(node, scope)
    owner = expressions.infer(node.owner, scope).type
    if not isinstance(types.plain(owner), Struct):
        hint = "assign the whole cell" if isinstance(types.plain(owner), types.Cell) else None
        raise error(f"{forms.quoted(node.span)} cannot be assigned", node.span, hint)
    place = place_of(node.owner, scope, bindings)
    if not isinstance(place.type, Struct):
        title = f"{forms.quoted(node.owner.span)} may be none, so its fields cannot be assigned"
        raise error(title, node.span, "assign the whole record")
    return Place(place.var, (*place.keys, records.key(place.type, node.name)))


def _assignable(node: tree.Name, scope: Scope) -> ir.Var:
    entry = scope.find(node.text)
    if entry is None:
        mistake = naming.unknown(node, scope).diagnostics[0]
        raise error(mistake.title, node.span, mistake.hint or "declare it with `state` or `let`")
    if isinstance(entry, Variable) and entry.kind in ("state", "local"):
        entry.var.mutable = True
        return entry.var
    kind = entry.kind if isinstance(entry, Variable) else "a constant"
    kind = "computed" if isinstance(entry, Closure) else kind
    copied = isinstance(entry, Variable) and isinstance(entry.var.type, Struct)
    hint = "it is a copy; assign through the table or list, as in `xs[i].field = ...`"
    raise error(
        f"`{node.text}` is {kind}, so it cannot be assigned", node.span, hint if copied else None
    )
