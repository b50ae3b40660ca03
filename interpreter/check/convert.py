"""Using a value of one type where another is wanted."""

from collections.abc import Sequence

from ..diagnostics.diagnostic import DslError, error, suggest
from ..diagnostics.source import Span
from . import forms, maps, types
from .forms import cast, op, quoted, require, share
from .ir import Cond, Const, Expr, Op
from .scope import Scope, value_mistake
from .types import (
    ANY_CELL,
    BOOL,
    FLOAT,
    INT,
    NONE,
    NOTHING,
    SYMBOL,
    TEXT,
    Cell,
    Enum,
    List,
    Mod,
    Optional,
    Range,
    Struct,
    Table,
    Type,
)
from .values import decoder


def convert(value: Expr, wanted: Type, span: Span, scope: Scope) -> Expr:
    given = value.type
    if given == wanted:
        return value
    if given == NOTHING or (given == NONE and isinstance(wanted, Optional)):
        return cast(value, wanted)
    if isinstance(wanted, Optional):
        inner = wanted.plain
        return cast(forms.if_present(value, lambda it: convert(it, inner, span, scope)), wanted)
    if isinstance(given, Optional) and given != NONE:
        return convert(unwrap(value, span), wanted, span, scope)
    result = _scalar(value, wanted, span) or _collection(value, wanted, span, scope)
    if result is None:
        raise mismatch(given, wanted, span)
    return result


def store(value: Expr, wanted: Type, span: Span, scope: Scope) -> Expr:
    """As `convert`, but one value also fills a whole table."""
    table = isinstance(wanted, Table)
    if not table or _depth(value.type) >= _depth(wanted) or _is_drawing(value):
        return convert(value, wanted, span, scope)
    entry = store(value, forms.item_type(wanted), span, scope)
    if types.is_mask(wanted):
        return _filled_mask(entry, wanted)
    return op(wanted, "fill", entry)


def _filled_mask(entry: Expr, type: Table) -> Expr:
    everything = Const(type, (1 << types.size(type)) - 1)
    return Cond(type, entry, everything, Const(type, 0))


def _depth(type: Type) -> int:
    item = types.inner(types.plain(type))
    return 1 + _depth(item) if item else 0


def _is_drawing(value: Expr) -> bool:
    if isinstance(value, Const) and value.type == TEXT:
        return len(value.value) > 1
    return value.type == maps.LEVEL


def mismatch(given: Type, wanted: Type | str, span: Span) -> DslError:
    hint = None
    if given == NONE and not isinstance(wanted, str):
        hint = f"only an optional type, such as `{types.optional(wanted)}`, can hold none"
    elif wanted == BOOL and types.is_mask(given):
        hint = "`any(...)` asks whether a mask has a cell"
    elif wanted == BOOL and types.is_integer(given):
        hint = "compare it, as in `!= 0`"
    elif wanted == BOOL and isinstance(given, List):
        hint = f"write `len({span.text}) > 0`"
    elif wanted == types.DIR and isinstance(given, Cell):
        hint = "two cells are subtracted by their `.row` and `.col`"
    elif given == FLOAT and (
        "whole" in wanted if isinstance(wanted, str) else types.is_integer(wanted)
    ):
        hint = "`//` divides to a whole number"
    elif given == BOOL and not isinstance(wanted, str) and types.is_number(wanted):
        hint = "`int(...)` gives 0 or 1"
    elif given == TEXT and not isinstance(wanted, str) and types.is_mask(wanted):
        hint = '`cells(MAP, "#")` gives the mask that a map draws'
    elif isinstance(wanted, Cell) and types.is_integer(given):
        hint = "write `(row, col)`, or `board[row, col]`"
    elif isinstance(wanted, List) and common(given, wanted.item):
        hint = f"a list of one item is `[{span.text}]`"
    elif isinstance(given, Cell) and wanted == "a table or a list":
        hint = "a cell has `.row` and `.col`"
    return error(f"expected {wanted}, but {quoted(span)} is {given}", span, hint)


def unwrap(value: Expr, span: Span, message: str = "is none, but a value is needed") -> Expr:
    if not isinstance(value.type, Optional):
        return value
    if value.type == NONE:
        raise error("`none` cannot be used here", span)
    return forms.unwrapped(value, f"{quoted(span)} {message}", span)


def _scalar(value: Expr, wanted: Type, span: Span) -> Expr | None:
    given = value.type
    if types.is_integer(given):
        return _integer(value, wanted, span)
    if given == TEXT and wanted == SYMBOL and isinstance(value, Const) and len(value.value) == 1:
        return Const(SYMBOL, ord(value.value))
    match given, wanted:
        case Cell(), Cell() if _same_shape(given, wanted):
            return cast(value, wanted)
        case Enum(glyphs=glyphs), _ if glyphs and wanted == SYMBOL:
            return forms.get(Const(Table(SYMBOL, given), tuple(map(ord, glyphs))), value)
        case _, Enum(glyphs=glyphs) if glyphs and given == SYMBOL:
            return _member(value, tuple(map(ord, glyphs)), wanted, span)
        case _, Enum(members, glyphs) if given == TEXT:
            spelt = isinstance(value, Const) and value.value in glyphs
            return _member(value, glyphs if spelt else members, wanted, span)
    return None


def _member(value: Expr, spellings: Sequence[object], wanted: Enum, span: Span) -> Expr:
    if isinstance(value, Const) and value.type == TEXT:
        if value.value not in spellings:
            title = f"{quoted(span)} is not a member of {wanted}"
            raise value_mistake(title, span, suggest(value.value, wanted.members))
        return Const(wanted, spellings.index(value.value))

    def look_up(it: Expr) -> Expr:
        return share(
            op(INT, "position", Const(List(it.type), tuple(spellings)), it),
            lambda at: require(
                op(BOOL, "le", forms.integer(0), at),
                cast(at, wanted),
                f"{{}} stands for no member of {wanted}",
                span,
                it,
            ),
        )

    return share(value, look_up)


def _integer(value: Expr, wanted: Type, span: Span) -> Expr | None:
    if wanted in (INT, FLOAT):
        return cast(value, wanted)
    if not isinstance(wanted, Range | Mod):
        return None
    allowed, possible = types.values(wanted), types.values(value.type)
    assert allowed is not None
    if isinstance(value, Const):
        possible = range(value.value, value.value + 1)
    if possible and possible[0] in allowed and possible[-1] in allowed:
        return cast(value, wanted)
    if isinstance(wanted, Mod):
        return op(wanted, "mod", cast(value, INT), forms.integer(wanted.size))
    if isinstance(value, Const):
        raise value_mistake(f"{value.value} is outside {wanted}", span)
    low, high = forms.integer(wanted.low), forms.integer(wanted.high)
    message = f"{{}} is outside {wanted}"
    return share(
        value, lambda it: require(forms.between(low, it, high), cast(it, wanted), message, span, it)
    )


def _same_shape(left: Type, right: Type) -> bool:
    if isinstance(left, Cell) and isinstance(right, Cell):
        return (left.rows, left.cols) == (right.rows, right.cols)
    return left == right


def _collection(value: Expr, wanted: Type, span: Span, scope: Scope) -> Expr | None:
    if types.is_board(wanted) or wanted == maps.LEVEL:
        value = as_map(value, span, scope)
    given = value.type
    if wanted == maps.LEVEL and types.is_drawable(given):
        return Const(wanted, decoder(given)(scope.constant(value, span).value))

    def convert_items(items: Expr, item: Type) -> Expr:
        if forms.item_type(items.type) == item:
            return items
        match items:
            case Op(name="list", args=(only,)) if not isinstance(only, Const):  # as in `[x] + xs`
                return op(List(item), "list", store(only, item, span, scope))
        return forms.each(items, lambda it: store(it, item, span, scope))

    match given, wanted:
        case List(), List(item):
            return _within(convert_items(value, item), wanted, span)
        case List(), Table(item) if types.size(wanted):
            return _table_of(convert_items(value, item), wanted, span)
        case Table(), Table(item) if _same_shape(given.index, wanted.index):
            if given.item == item:
                return cast(value, wanted)
            if BOOL not in (given.item, item):
                return forms.table(wanted, convert_items(forms.entries(value), item))
        case Table(index=Cell() as have), Table(index=Cell() as want) if ANY_CELL not in (
            have,
            want,
        ):
            sizes = f"{have.rows} x {have.cols}, but {want.rows} x {want.cols} is needed"
            raise value_mistake(f"{quoted(span)} is {sizes}", span)
    return None


def _within(items: Expr, wanted: List, span: Span) -> Expr:
    assert isinstance(items.type, List)
    most, count = wanted.most, forms.length(items)
    longest = count.value if isinstance(count, Const) else items.type.most
    if most is None or (longest is not None and longest <= most):
        return cast(items, wanted)
    message = f"this list has {{}} items, but {wanted} holds at most {most}"
    if isinstance(count, Const):
        raise value_mistake(message.replace("{}", str(count.value), 1), span)

    def checked(it: Expr) -> Expr:
        fits = op(BOOL, "le", forms.length(it), forms.integer(most))
        return require(fits, cast(it, wanted), message, span, forms.length(it))

    return share(items, checked)


def _table_of(items: Expr, wanted: Table, span: Span) -> Expr:
    count, needed = forms.length(items), types.size(wanted)
    message = f"this list has {{}} items, but {wanted} needs {needed}"
    if isinstance(count, Const):
        if count.value != needed:
            raise value_mistake(message.replace("{}", str(count.value), 1), span)
        return forms.table(wanted, items)

    def checked(it: Expr) -> Expr:
        fits = op(BOOL, "eq", forms.length(it), forms.integer(needed))
        return require(fits, forms.table(wanted, it), message, span, forms.length(it))

    return share(items, checked)


def as_map(value: Expr, span: Span, scope: Scope) -> Expr:
    """Constant text and levels as the maps that they draw; anything else as it is."""
    if value.type not in (TEXT, maps.LEVEL):
        return value
    drawing = scope.constant(value, span).value
    try:
        return maps.map_of(maps.rows_of(drawing) if value.type == TEXT else drawing)
    except ValueError as failure:
        raise value_mistake(str(failure), span) from None


def on_grid(type: Type, grid: Cell | None) -> Type:
    """`Mask`, `Map` and an operator's `Cell` take the grid of what they are given."""
    match type:
        case Cell() if type == ANY_CELL and grid:
            return grid
        case Optional(plain):
            return Optional(on_grid(plain, grid))
        case List(item, most):
            return List(on_grid(item, grid), most)
        case Struct(name, names, fields):
            return Struct(name, names, tuple(on_grid(each, grid) for each in fields))
        case Table(item, index):
            return Table(on_grid(item, grid), on_grid(index, grid))
        case types.Atom():
            return type


def fitted(declared: Type, value: Expr, span: Span, scope: Scope) -> Expr:
    """`store` under a declared type that may leave the grid open."""
    if types.grid_of(declared) != ANY_CELL:
        return store(value, declared, span, scope)
    value = as_map(value, span, scope)
    value = convert(value, on_grid(declared, types.grid_of(value.type)), span, scope)
    scope.require_grid(value.type, span)
    return value


def common(left: Type, right: Type) -> Type | None:
    """The type that holds the values of both."""
    if left == right or right == NOTHING:
        return left
    if left == NOTHING:
        return right
    if isinstance(left, Optional) or isinstance(right, Optional):
        inner = common(types.plain(left), types.plain(right))
        return inner and Optional(inner)
    if types.is_number(left) and types.is_number(right):
        return FLOAT if FLOAT in (left, right) else INT
    return _wider(left, right) or _wider(right, left)


def _wider(wide: Type, narrow: Type) -> Type | None:
    match wide, narrow:
        case Cell(), Cell():
            return wide if _same_shape(wide, narrow) and wide.wraps else None
        case Table(item, index), Table() if _same_shape(index, narrow.index):
            inner = common(item, narrow.item)
            return inner and Table(inner, common(index, narrow.index) or index)
        case _, Table() if _is_map(wide) and _is_map(narrow):
            return maps.LEVEL
        case Table(item, index), List():
            inner = common(item, narrow.item)
            return inner and Table(inner, index)
        case List(item), List():
            inner = common(item, narrow.item)
            return inner and List(inner)
        case Enum(glyphs=glyphs), _:
            return wide if narrow == TEXT or (glyphs and narrow == SYMBOL) else None
    return wide if narrow == TEXT and (wide == SYMBOL or types.is_drawable(wide)) else None


def _is_map(type: Type) -> bool:
    return type == maps.LEVEL or (
        types.is_board(type) and type.item == SYMBOL and type != types.MAP
    )


def unify(values: Sequence[tuple[Expr, Span]], scope: Scope) -> list[Expr]:
    """The values, all under their common type."""
    shared: Type = NOTHING
    for value, span in values:
        wider = common(shared, value.type)
        if wider is None and types.is_board(shared) and types.is_board(value.type):
            convert(value, shared, span, scope)  # names a difference in size
        if wider is None:
            raise mismatch(value.type, shared, span)
        shared = wider
    return [convert(value, shared, span, scope) for value, span in values]
