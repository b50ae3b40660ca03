"""Shorthand for building the intermediate form."""

from collections.abc import Callable
from typing import Any

from ..diagnostics.source import Span
from . import types
from .ir import Assign, Cond, Const, Each, Expr, Fail, Let, Op, Stmt, Var
from .types import BOOL, INT, List, Struct, Table, Type

TRUE, FALSE = Const(BOOL, True), Const(BOOL, False)


def op(type: Type, name: str, *args: Expr) -> Op:
    return Op(type, name, args)


def integer(value: int) -> Const:
    return Const(INT, value)


def cast(value: Expr, type: Type) -> Expr:
    if value.type == type:
        return value
    if isinstance(value, Const):
        return Const(type, _held_as(type, value.value))
    return op(type, "cast", value)


def _held_as(type: Type, value: Any) -> Any:
    return float(value) if type == types.FLOAT else int(value) if type == INT else value


def negate(test: Expr) -> Expr:
    return op(BOOL, "not", test)


def both(left: Expr, right: Expr) -> Expr:
    return Cond(BOOL, left, right, FALSE)


def either(left: Expr, right: Expr) -> Expr:
    return Cond(BOOL, left, TRUE, right)


def between(low: Expr, value: Expr, high: Expr) -> Expr:
    return share(
        cast(value, INT), lambda it: both(op(BOOL, "le", low, it), op(BOOL, "le", it, high))
    )


def share(value: Expr, use: Callable[[Expr], Expr]) -> Expr:
    """Lets `use` mention the value many times, though it is computed once."""
    # A constant none is named too, as `use` may treat it as present in a branch that never runs.
    if isinstance(value, Var) or (isinstance(value, Const) and value.value is not None):
        return use(value)
    var = Var(value.type, "it")
    body = use(var)
    return Let(body.type, var, value, body)


def require(test: Expr, value: Expr, message: str, span: Span, *shown: Expr) -> Expr:
    return Cond(value.type, test, value, Fail(value.type, message, shown, span))


def quoted(span: Span) -> str:
    """Source text, fit to stand in the message of a Fail."""
    text = " ".join(span.text.split()).replace("{}", "{ }")
    return f"`{text if len(text) <= 60 else text[:57] + '...'}`"


def present(value: Expr) -> Expr:
    return negate(op(BOOL, "is_none", value))


def unwrapped(value: Expr, message: str, span: Span) -> Expr:
    plain = types.plain(value.type)
    return share(value, lambda it: require(present(it), cast(it, plain), message, span))


def if_present(value: Expr, use: Callable[[Expr], Expr], absent: Const | None = None) -> Expr:
    """`use` of a value that may be none. For none the result is `absent`, or else none."""
    if not isinstance(value.type, types.Optional):
        return use(value)
    if value.type == types.NONE:
        return absent or value

    def guarded(it: Expr) -> Expr:
        result = use(cast(it, types.plain(it.type)))
        fallback = absent or Const(types.optional(result.type), None)
        return Cond(fallback.type, present(it), cast(result, fallback.type), fallback)

    return share(value, guarded)


def item_type(type: Type) -> Type:
    assert isinstance(type, List | Table)
    return type.item


def each(source: Expr, item: Callable[[Expr], Expr]) -> Each:
    var = Var(item_type(source.type), "item")
    result = item(var)
    return Each(List(result.type), (var,), (source,), None, result)


def length(items: Expr) -> Expr:
    """A Const where the length is known before the run."""
    match items:
        case Const(value=every) | Op(name="list", args=every):
            return integer(len(every))
        case Op(name="entries", args=(table,)) if types.size(table.type):
            return integer(types.size(table.type))
        case Op(name="cast", args=(inner,)) if isinstance(inner.type, List):
            return length(inner)
        case Each(keep=None) if isinstance(known := length(items.sources[0]), Const):
            return known
    return op(INT, "len", items)


def not_empty(items: Expr) -> Expr:
    count = length(items)
    if isinstance(count, Const):
        return Const(BOOL, count.value > 0)
    return op(BOOL, "lt", integer(0), count)


def get(table: Expr, key: Expr) -> Expr:
    if types.is_mask(table.type):
        return op(BOOL, "has", table, key)
    if isinstance(table.type, Struct):
        assert isinstance(key, Const)
        return op(table.type.fields[key.value], "field", table, key)
    return op(item_type(table.type), "get", table, _position(key))


def put(table: Expr, key: Expr, value: Expr) -> Expr:
    if types.is_mask(table.type):
        return op(table.type, "mark", table, key, value)
    if isinstance(record := table.type, Struct):
        assert isinstance(key, Const)
        count = len(record.fields)

        def changed(it: Expr) -> Expr:
            fields = (value if i == key.value else get(it, integer(i)) for i in range(count))
            return op(record, "record", *fields)

        return share(table, changed)
    return op(table.type, "put", table, _position(key), value)


def _position(key: Expr) -> Expr:
    if isinstance(key.type, types.Range) and key.type.low:
        return op(INT, "sub", cast(key, INT), integer(key.type.low))
    return key


def table(type: Table, items: Expr) -> Expr:
    return op(type, "mask" if types.is_mask(type) else "table", items)


def entries(table: Expr) -> Expr:
    assert isinstance(table.type, Table)
    if not types.is_mask(table.type):
        return op(List(table.type.item), "entries", table)
    return share(table, lambda it: each(_every_cell(it), lambda cell: get(it, cell)))


def mask_of(cell: Expr) -> Expr:
    """Empty for none."""
    type = Table(BOOL, types.plain(cell.type))
    return if_present(cell, lambda it: op(type, "single", it), Const(type, 0))


def _every_cell(mask: Expr) -> Expr:
    assert isinstance(mask.type, Table)
    everything = op(mask.type, "either", mask, op(mask.type, "complement", mask))
    return op(List(mask.type.index), "members", everything)


class Bindings:
    """Values named one after another, for an expression that is not built yet."""

    def __init__(self) -> None:
        self.pairs: list[tuple[Var, Expr]] = []

    def bind(self, value: Expr, var: Var | None = None) -> Var:
        self.pairs.append((var or Var(value.type, "it"), value))
        return self.pairs[-1][0]

    def around(self, body: Expr) -> Expr:
        for var, value in reversed(self.pairs):
            body = Let(body.type, var, value, body)
        return body

    def statements(self) -> list[Stmt]:
        return [Assign(var, value) for var, value in self.pairs]
