"""Expressions: each gets its type and becomes the intermediate form."""

from ..diagnostics.diagnostic import did_you_mean, error
from ..diagnostics.source import Span
from ..syntax import tree
from . import (
    calls,
    experiment_calls,
    forms,
    functions,
    loops,
    maps,
    naming,
    operations,
    records,
    typenames,
    types,
)
from .convert import as_map, convert, fitted, mismatch, unify, unwrap
from .forms import op, quoted
from .ir import Cond, Const, Expr
from .scope import (
    Members,
    NamedType,
    Scope,
    is_constant,
    value_mistake,
)
from .types import BOOL, INT, Cell, Enum, List, Table, Type

_PAST_ANY_LIST = 2**30 - 1
_LIST_HABITS = {
    "append": "a list grows with `xs += [x]`",
    "pop": "read `xs[-1]`, and then write `xs = xs[:-1]`",
    "remove": "write `xs = [x for x in xs if x != item]`",
    "count": "write `count(x == item for x in xs)`",
    "index": "write `position(xs, item)`",
}


def expect(node: tree.Expr, wanted: Type, scope: Scope) -> Expr:
    return convert(infer(node, scope, wanted), wanted, node.span, scope)


def constant(node: tree.Expr, wanted: Type, scope: Scope) -> Const:
    return scope.constant(expect(node, wanted, scope), node.span)


def declared(node: tree.Expr, written: tree.Expr | None, scope: Scope) -> Expr:
    """The value of a `let`, a `const` or a default, under its type if one is written."""
    if written is not None:
        type = typenames.resolve(written, scope)
        return fitted(type, infer(node, scope, type), node.span, scope)
    value = infer(node, scope)
    if value.type in (types.NONE, List(types.NOTHING)):
        hint = f"write `NAME: {'TYPE?' if value.type == types.NONE else 'list[TYPE]'} =`"
        raise error(f"the type of {quoted(node.span)} is unclear", node.span, hint)
    return _widened(value, node.span, scope)


def _widened(value: Expr, span: Span, scope: Scope) -> Expr:
    """A value as a variable holds it. In an experiment a map may change its size."""
    drawing = isinstance(value, Const) and value.type == types.TEXT and "\n" in value.value
    if (drawing or value.type == maps.LEVEL or types.is_drawable(value.type)) and is_constant(
        value
    ):
        if scope.place == "experiment":
            return convert(value, maps.LEVEL, span, scope)
        return as_map(value, span, scope)
    return forms.cast(
        value, INT if isinstance(value.type, types.Range) else types.unbounded(value.type)
    )


def infer(node: tree.Expr, scope: Scope, hint: Type | None = None) -> Expr:
    """The hint settles what the text leaves open, such as the grid of `(0, 0)`."""
    scope.checker.count(node.span)
    scope.checker.saw(node.span, scope)
    hint = hint and types.plain(hint)
    match node:
        case tree.Literal(value=value):
            return Const({int: INT, float: types.FLOAT, str: types.TEXT}[type(value)], value)
        case tree.Name():
            return naming.value_of(node, scope, hint)
        case tree.Unary():
            return operations.unary(node.operator, operand(node.operand, scope), scope)
        case tree.Binary(operator="and" | "or"):
            join = forms.both if node.operator == "and" else forms.either
            return join(expect(node.left, BOOL, scope), expect(node.right, BOOL, scope))
        case tree.Binary(operator="**"):
            return operations.power(operand(node.left, scope), operand(node.right, scope), scope)
        case tree.Binary():
            ring = hint if isinstance(hint, types.Mod) else None
            return apply(
                node.operator, operand(node.left, scope, ring), node.right, node, scope, ring
            )
        case tree.Comparison():
            return _comparison(node, scope)
        case tree.Conditional():
            yes, no = unify(pair(node.yes, node.no, scope, hint), scope)
            return Cond(yes.type, expect(node.test, BOOL, scope), yes, no)
        case tree.LetIn():
            body = tree.Command(node.span, "return", (node.body,))
            return functions.value_of((*node.bindings, body), scope, hint, node.span)
        case tree.Field():
            return _field(node, scope)
        case tree.Index():
            return _index(node, scope)
        case tree.Slice():
            return _slice(node, scope)
        case tree.Call():
            return calls.call(node, scope)
        case tree.TupleOf() if isinstance(hint, types.Struct):
            hint_text = f"write `{hint}({', '.join(hint.names)})`"
            raise error("a record is made by the name of its type", node.span, hint_text)
        case tree.TupleOf():
            return _cell(node, scope, hint)
        case tree.ListOf(items=(tree.ListOf(), *_)) if hint and _is_flat_board(hint):
            return infer(_joined_rows(node, hint), scope, hint)
        case tree.ListOf():
            items = unify([operand(item, scope, _item_of(hint)) for item in node.items], scope)
            return op(List(items[0].type if items else types.NOTHING), "list", *items)
        case tree.Comprehension():
            return loops.comprehension(node, scope, _item_of(hint))
        case tree.Interval():
            return loops.interval(node, scope)
        case tree.FamilyMember():
            raise error("an operator needs its arguments in round brackets", node.span)
        case tree.Glyph():
            raise error("a comma or a sign is missing before this text", node.glyph.span)
    raise error(f"{quoted(node.span)} is a type, but a value is needed", node.span)


def _is_flat_board(type: Type) -> bool:
    return types.is_board(type) and not isinstance(type.item, Table)


def _joined_rows(node: tree.ListOf, board: Type) -> tree.ListOf:
    grid, entries = types.grid_of(board), list[tree.Expr]()
    for row in node.items:
        if grid and not (isinstance(row, tree.ListOf) and len(row.items) == grid.cols):
            raise value_mistake(f"each row of {board} lists {grid.cols} entries", row.span)
        entries += row.items if isinstance(row, tree.ListOf) else ()
    return node._replace(items=tuple(entries))


def operand(node: tree.Expr, scope: Scope, hint: Type | None = None) -> operations.Operand:
    return infer(node, scope, hint), node.span


def pair(
    left: tree.Expr, right: tree.Expr, scope: Scope, hint: Type | None = None
) -> list[operations.Operand]:
    """Two sides that have one type: the clearer side is the hint for the other."""
    if _needs_hint(left, scope) and not _needs_hint(right, scope):
        return pair(right, left, scope, hint)[::-1]
    first = operand(left, scope, hint)
    return [first, operand(right, scope, hint or first[0].type)]


def _needs_hint(node: tree.Expr, scope: Scope) -> bool:
    if isinstance(node, tree.Name):
        return node.text == "none" or isinstance(scope.find(node.text), Members | None)
    return isinstance(node, tree.TupleOf | tree.ListOf)


def _item_of(hint: Type | None) -> Type | None:
    return hint.item if isinstance(hint, List | Table) else None


def apply(
    sign: str,
    left: operations.Operand,
    right: tree.Expr,
    whole: tree.Binary | tree.Assignment,
    scope: Scope,
    ring: Type | None = None,
) -> Expr:
    """A binary sign, in an expression or in `+=`. `ring` is the `mod` that is wanted, if any."""
    moves_a_cell = isinstance(types.plain(left[0].type), Cell) and sign in "+-"
    if moves_a_cell and (offsets := _offsets(right, scope)):
        if sign == "-":
            offsets = [operations.unary("-", (each, right.span), scope) for each in offsets]
        return operations.offset(left[0], *offsets)
    value = infer(right, scope, types.DIR if moves_a_cell else ring)
    if isinstance(whole, tree.Assignment):  # only the variable says whether `+=` wraps
        left, value = (_unwound(left[0]), left[1]), _unwound(value)
    operations.refuse_unmeant_wrap(sign, ring, left, (value, right.span))
    return operations.binary(sign, left, (value, right.span), whole.span, scope)


def _offsets(node: tree.Expr, scope: Scope) -> list[Expr]:
    """The rows and columns of `(1, -1)` or of `k * dir`; nothing for any other step."""
    if isinstance(node, tree.TupleOf):
        return _coordinates(node, scope)
    if not (isinstance(node, tree.Binary) and node.operator == "*"):
        return []
    sides = [operand(side, scope, types.DIR) for side in (node.left, node.right)]
    times, way = sides[::-1] if types.plain(sides[0][0].type) == types.DIR else sides
    count, direction = (
        convert(times[0], INT, times[1], scope),
        convert(way[0], types.DIR, way[1], scope),
    )
    units = (Const(Table(INT, types.DIR), steps) for steps in ((-1, 0, 1, 0), (0, 1, 0, -1)))
    return [op(INT, "mul", count, forms.get(unit, direction)) for unit in units]


def _unwound(value: Expr) -> Expr:
    return forms.cast(value, INT) if isinstance(value.type, types.Mod) else value


def _comparison(node: tree.Comparison, scope: Scope) -> Expr:
    left, right, *others = node.operands
    if others and isinstance(right, tree.Call | tree.Field | tree.Index | tree.Binary):
        return _chain(node, scope)
    sign = node.operators[0]
    if sign.endswith("in"):
        test = _membership(left, loops.as_list(right), scope)
        test = test if sign == "in" else forms.negate(test)
    else:
        first, second = pair(left, right, scope)
        test = operations.compare(sign, first, second, scope)
    if not others:
        return test
    rest = tree.Comparison(node.span, node.operands[1:], node.operators[1:])
    return forms.both(test, _comparison(rest, scope))


def _chain(node: tree.Comparison, scope: Scope) -> Expr:
    """The middle of `a < b < c` is computed once: it may be a whole run of a learner."""
    left, middle, *others = node.operands
    name, inner, bindings = tree.Name(middle.span, "the middle"), scope.inner(), forms.Bindings()
    value = infer(middle, scope)
    bindings.bind(value, inner.variable(name, value.type, "computed"))
    return bindings.around(_comparison(node._replace(operands=(left, name, *others)), inner))


def _membership(left: tree.Expr, right: tree.Expr, scope: Scope) -> Expr:
    type = typenames.named_type(right, scope)
    if isinstance(right, tree.Interval):
        low, high = expect(right.low, INT, scope), expect(right.high, INT, scope)
    elif type and types.is_integer(type) and (every := types.values(type)):
        low, high = forms.integer(every[0]), forms.integer(every[-1])
    elif type:
        return forms.present(expect(left, types.optional(type), scope))
    elif isinstance(right, tree.ListOf):
        item = operand(left, scope)
        return operations.contains(item, operand(right, scope, List(item[0].type)), scope)
    else:
        collection = operand(right, scope)
        within = types.plain(collection[0].type)
        hint = within.index if types.is_mask(within) else _item_of(within)
        return operations.contains(operand(left, scope, hint), collection, scope)

    def is_inside(number: Expr) -> Expr:
        return forms.between(low, convert(number, INT, left.span, scope), high)

    return forms.if_present(infer(left, scope), is_inside, forms.FALSE)


def _field(node: tree.Field, scope: Scope) -> Expr:
    if isinstance(type := typenames.named_type(node.owner, scope), Enum):
        return naming.member(type, node.name)
    owner = unwrap(infer(node.owner, scope), node.owner.span)
    if owner.type == maps.LEVEL and is_constant(owner):
        owner = as_map(owner, node.owner.span, scope)
    if isinstance(owner.type, types.Record):
        return experiment_calls.field(owner, node)
    if isinstance(owner.type, types.Struct):
        return forms.get(owner, records.key(owner.type, node.name))
    name, grid = node.name.text, types.grid_of(owner.type)
    fields = ["row", "col"] if isinstance(owner.type, Cell) else []
    fields += ["rows", "cols"] if types.is_board(owner.type) else []
    if name not in fields or grid is None:
        hint = did_you_mean(name, fields) or (f"it has {' and '.join(fields)}" if fields else None)
        hint = _LIST_HABITS.get(name, hint)
        raise error(f"{owner.type} has no field `{name}`", node.name.span, hint)
    if name in ("rows", "cols") and grid != types.ANY_CELL:
        return forms.integer(getattr(grid, name))
    return op(INT, name, owner)


def keys_of(node: tree.Index, owner: Type) -> tuple[tree.Expr, tree.Index | None]:
    """The first key, and what is left. `board[r, c]` is `board[(r, c)]`."""
    taken = 1
    first: tree.Expr = node.keys[0]
    if _is_flat_board(owner) and len(node.keys) == 2:
        span = first.span._replace(end=node.keys[1].span.end)
        taken, first = 2, tree.TupleOf(span, node.keys)
    return first, node._replace(keys=node.keys[taken:]) if node.keys[taken:] else None


def _index(node: tree.Index, scope: Scope) -> Expr:
    def look_up(owner: Expr, rest: tree.Index) -> Expr:
        first, left = keys_of(rest, owner.type)
        found = _entry(owner, first, node, scope)
        return forms.if_present(found, lambda it: look_up(it, left)) if left else found

    return forms.if_present(infer(node.owner, scope), lambda owner: look_up(owner, node))


def _entry(owner: Expr, written: tree.Expr, node: tree.Index, scope: Scope) -> Expr:
    if isinstance(owner.type, List):
        return forms.share(
            owner, lambda items: forms.get(items, position_in(items, written, scope))
        )
    if not isinstance(owner.type, Table):
        raise mismatch(owner.type, "a table or a list", node.owner.span)
    index = owner.type.index
    return forms.if_present(
        infer(written, scope, index),
        lambda it: forms.get(owner, convert(it, index, written.span, scope)),
    )


def _slice(node: tree.Slice, scope: Scope) -> Expr:
    items = unwrap(infer(node.owner, scope), node.owner.span)
    if not isinstance(items.type, List):
        table = isinstance(items.type, Table)
        hint = f"`[x for x in {node.owner.span.text}]` is a list" if table else None
        title = f"only a list can be sliced, but {quoted(node.owner.span)} is {items.type}"
        raise error(title, node.owner.span, hint)
    start = expect(node.start, INT, scope) if node.start else forms.integer(0)
    stop = expect(node.stop, INT, scope) if node.stop else forms.integer(_PAST_ANY_LIST)
    return op(items.type, "slice", items, start, stop)


def position_in(items: Expr, written: tree.Expr, scope: Scope) -> Expr:
    position, count = expect(written, INT, scope), forms.length(items)

    def checked(given: Expr, at: Expr) -> Expr:
        inside = forms.between(forms.integer(0), at, op(INT, "sub", count, forms.integer(1)))
        message = "there is no item {} in a list of {}"
        return forms.require(inside, at, message, written.span, given, count)

    if isinstance(position, Const) and position.value < 0:
        return forms.share(op(INT, "add", count, position), lambda at: checked(position, at))
    return forms.share(position, lambda at: checked(at, at))


def _coordinates(node: tree.TupleOf, scope: Scope) -> list[Expr]:
    if len(node.items) != 2:
        raise error("a cell is written `(row, col)`", node.span, "a list has square brackets")
    return [expect(item, INT, scope) for item in node.items]


def _cell(node: tree.TupleOf, scope: Scope, hint: Type | None) -> Expr:
    row, col = _coordinates(node, scope)
    grid = hint if isinstance(hint, Cell) else _only_grid(node, scope)
    if grid == types.ANY_CELL and not scope.any_grid:
        hint_text = "declare a grid, as in `type Cell = grid(5, 5)`, or write a list: `[a, b]`"
        raise error("a pair is a cell, and it is unclear which grid it is on", node.span, hint_text)
    if not (isinstance(row, Const) and isinstance(col, Const)) or grid == types.ANY_CELL:
        return operations.cell_at(grid, row, col)
    if not (0 <= row.value < grid.rows and 0 <= col.value < grid.cols):
        title = f"({row.value}, {col.value}) is outside a grid of {grid.rows} x {grid.cols}"
        raise value_mistake(title, node.span, "rows and columns count from 0")
    return Const(grid, row.value * grid.cols + col.value)


def _only_grid(node: tree.TupleOf, scope: Scope) -> Cell:
    for outer in scope.outward:
        named = [entry.type for entry in outer.names.values() if isinstance(entry, NamedType)]
        if grids := {type for type in named if isinstance(type, Cell)}:
            break
    if len(grids) != 1:
        raise error("it is unclear which grid this cell is on", node.span, "write `NAME: TYPE =`")
    return grids.pop()
