"""What the signs mean: arithmetic, steps on a grid, sets of cells and comparisons."""

from collections.abc import Sequence

from ..diagnostics.diagnostic import error
from ..diagnostics.source import Span
from . import forms, limits, types, values
from .convert import common, convert, mismatch, unify, unwrap
from .forms import cast, op, quoted, share
from .ir import Cond, Const, Expr, Op
from .scope import Scope, is_constant, value_mistake
from .types import BOOL, DIR, FLOAT, INT, Cell, List, Mod, Table, Type

Operand = tuple[Expr, Span]

_ARITHMETIC = {"+": "add", "-": "sub", "*": "mul", "/": "div", "//": "floordiv", "%": "mod"}
_SETS = {"&": "both", "|": "either", "^": "differ"}
_SPELT_OUT = {"&": "and", "|": "or", "^": "!="}
_TOO_LONG = f"a list may have at most {limits.LOOP_LENGTH:,} items"
_EXACT = 2**53  # below this, a float holds every integer
_NONE_OR_NUMBER = (types.optional(INT), FLOAT), (types.optional(FLOAT), INT)


def binary(sign: str, left: Operand, right: Operand, span: Span, scope: Scope) -> Expr:
    kinds = types.plain(left[0].type), types.plain(right[0].type)
    if isinstance(kinds[0], Cell) and sign in "+-":
        return _step(sign, left[0], convert(right[0], DIR, right[1], scope))
    first, second = unwrap(*left), unwrap(*right)
    if sign in _ARITHMETIC and all(map(types.is_number, kinds)):
        return _arithmetic(sign, first, second, right[1], scope)
    if sign in _SETS and all(map(types.is_mask, kinds)):
        first, second = unify([(first, left[1]), (second, right[1])], scope)
        return op(first.type, _SETS[sign], first, second)
    if sign == "+" and all(isinstance(kind, List) for kind in kinds):
        first, second = unify([(first, left[1]), (second, right[1])], scope)
        return short_enough(joined(first, second), span)
    for items, times in ((first, second), (second, first)):
        if sign == "*" and isinstance(items.type, List) and types.is_integer(times.type):
            return _repeated(items, cast(times, INT), span, scope)
    raise error(f"`{sign}` cannot join {kinds[0]} and {kinds[1]}", span, _advice(sign, *kinds))


def joined(first: Expr, second: Expr) -> Expr:
    return op(types.unbounded(first.type), "join", first, second)


def _repeated(items: Expr, times: Expr, span: Span, scope: Scope) -> Expr:
    most = forms.integer(limits.LOOP_LENGTH)

    def copies(it: Expr, count: Expr) -> Expr:
        short = op(BOOL, "le", op(INT, "mul", forms.length(it), count), most)
        turns = op(List(INT), "range", forms.integer(1), count)
        every = op(types.unbounded(it.type), "flatten", forms.each(turns, lambda _: it))
        return forms.require(forms.both(op(BOOL, "le", count, most), short), every, _TOO_LONG, span)

    result = share(items, lambda it: share(times, lambda count: copies(it, count)))
    return scope.constant(result, span) if is_constant(result) else result


def short_enough(items: Expr, span: Span) -> Expr:
    def checked(it: Expr) -> Expr:
        short = op(BOOL, "le", forms.length(it), forms.integer(limits.LOOP_LENGTH))
        return forms.require(short, it, _TOO_LONG, span)

    return share(items, checked)


def _advice(sign: str, left: Type, right: Type) -> str | None:
    if sign in _ARITHMETIC and BOOL in (left, right):
        return "`int(...)` gives 0 or 1"
    if sign == "*" and DIR in (left, right):
        return "several steps are added to a cell, as in `cell + 2 * d`"
    if sign in _SETS and not types.is_mask(left):
        return f"`{sign}` is for masks; for true and false write `{_SPELT_OUT[sign]}`"
    if sign == "+" and isinstance(left, List) != isinstance(right, List):
        return "`+` joins two lists; put a single item in brackets, as in `[x]`"
    if sign == "-" and isinstance(left, List):
        return "write `[x for x in xs if x != item]`"
    if isinstance(left, types.Enum) and sign in "+-":
        return "step through members with `next(...)` and `prev(...)`"
    return "take cells away with `a & ~b`" if types.is_mask(left) and sign == "-" else None


def _step(sign: str, cell: Expr, direction: Expr) -> Expr:
    if sign == "-":
        direction = turned(direction, 2)
    grid = types.plain(cell.type)
    return forms.if_present(cell, lambda it: op(_landing(grid), "neighbour", it, direction))


def _landing(grid: Type) -> Type:
    return grid if isinstance(grid, Cell) and grid.wraps else types.optional(grid)


def cell_at(grid: Cell, row: Expr, col: Expr) -> Expr:
    return op(_landing(grid), "cell", row, col)


def offset(cell: Expr, rows: Expr, cols: Expr) -> Expr:
    grid = types.plain(cell.type)
    assert isinstance(grid, Cell)

    def moved(it: Expr) -> Expr:
        row, col = op(INT, "row", it), op(INT, "col", it)
        return cell_at(grid, op(INT, "add", row, rows), op(INT, "add", col, cols))

    return forms.if_present(cell, lambda plain: share(plain, moved))


def turned(member: Expr, by: int) -> Expr:
    """The member of a cyclic type that lies `by` further on."""
    moved = op(INT, "add", cast(member, INT), forms.integer(by))
    return cast(op(INT, "mod", moved, forms.integer(types.size(member.type))), member.type)


def _arithmetic(sign: str, left: Expr, right: Expr, right_span: Span, scope: Scope) -> Expr:
    kind = FLOAT if sign == "/" or FLOAT in (left.type, right.type) else INT
    moduli = {side.type for side in (left, right) if isinstance(side.type, Mod)}
    unbounded = sign == "*" and kind == INT and not (_is_small(left) and _is_small(right))
    left, right = cast(left, kind), cast(right, kind)
    if sign in ("/", "//", "%"):
        return op(kind, _ARITHMETIC[sign], left, _not_zero(right, right_span))
    result = op(kind, _ARITHMETIC[sign], left, right)
    if kind == INT and len(moduli) == 1:
        return convert(result, moduli.pop(), right_span, scope)
    return not_huge(result, right_span) if unbounded else result


def power(base: Operand, exponent: Operand, scope: Scope) -> Expr:
    """By squaring, written out, so that every back end rounds and overflows alike."""
    number, span = unwrap(*base), exponent[1]
    if not types.is_number(number.type):
        raise mismatch(number.type, "a number", base[1])
    if types.plain(exponent[0].type) == FLOAT:
        raise error(f"an exponent is a whole number, but {quoted(span)} is float", span)
    kind = FLOAT if number.type == FLOAT else INT
    one, two = cast(forms.integer(1), kind), forms.integer(2)

    def times(x: Expr, y: Expr) -> Expr:
        return _arithmetic("*", x, y, base[1]._replace(end=span.end), scope)

    def raised(x: Expr, n: Expr, bits: int) -> Expr:
        low = Cond(kind, op(BOOL, "eq", op(INT, "mod", n, two), forms.integer(1)), x, one)
        if bits <= 1:
            return low
        high = share(
            times(x, x),
            lambda y: share(op(INT, "floordiv", n, two), lambda m: raised(y, m, bits - 1)),
        )
        return times(low, Cond(kind, op(BOOL, "le", two, n), high, one))

    count = convert(exponent[0], INT, span, scope)
    message = f"an exponent lies in 0..{limits.EXPONENT}, but {quoted(span)} is {{}}"
    bits = min(_magnitude(exponent[0]) or limits.EXPONENT, limits.EXPONENT).bit_length()

    def checked(x: Expr, n: Expr) -> Expr:
        fits = forms.between(forms.integer(0), n, forms.integer(limits.EXPONENT))
        return forms.require(fits, raised(x, n, bits), message, span, n)

    result = share(cast(number, kind), lambda x: share(count, lambda n: checked(x, n)))
    return (
        scope.constant(result, span)
        if isinstance(number, Const) and isinstance(count, Const)
        else result
    )


def _magnitude(number: Expr) -> int | None:
    if isinstance(number, Const):
        return None if number.value is None else int(abs(number.value))
    every = types.values(types.plain(number.type))
    return max(abs(every[0]), abs(every[-1])) if every else None


def _is_small(factor: Expr) -> bool:
    magnitude = _magnitude(factor)
    return magnitude is not None and magnitude**2 < limits.LARGEST_INTEGER


def refuse_unmeant_wrap(sign: str, wanted: Type | None, *sides: Operand) -> None:
    """`hour * 60` and `total + hour` are not meant to wrap, unless an hour is wanted."""
    for (cyclic, span), (other, other_span) in (sides, sides[::-1]):
        ring, kind = types.plain(cyclic.type), types.plain(other.type)
        if not isinstance(ring, Mod) or ring == wanted or sign not in ("+", "-", "*"):
            continue
        scaled = sign == "*" and kind == INT and isinstance(other, Const)
        if (scaled or isinstance(kind, types.Range)) and (_magnitude(other) or 0) >= ring.size > 1:
            title = f"{quoted(span)} is {ring}, so with {quoted(other_span)} this would wrap"
            hint = f"write `int({span.text})` for the plain number"
            raise value_mistake(title, span, hint)


def not_huge(number: Expr, span: Span) -> Expr:
    """Growing in a loop, a number would soon fill the memory."""
    low, high = (forms.integer(sign * (limits.LARGEST_INTEGER - 1)) for sign in (-1, 1))
    return share(
        number, lambda it: forms.require(forms.between(low, it, high), it, limits.TOO_LARGE, span)
    )


def _not_zero(divisor: Expr, span: Span) -> Expr:
    if isinstance(divisor, Const) and divisor.value:
        return divisor
    zero, message = Const(divisor.type, 0), f"division by zero: {quoted(span)} is 0"
    return share(
        divisor, lambda it: forms.require(forms.negate(op(BOOL, "eq", it, zero)), it, message, span)
    )


def unary(sign: str, operand: Operand, scope: Scope) -> Expr:
    if sign == "not":
        return forms.negate(convert(operand[0], BOOL, operand[1], scope))
    value, span = unwrap(*operand), operand[1]
    if sign == "~":
        if not types.is_mask(value.type):
            hint = "for true and false write `not`" if value.type == BOOL else None
            raise error(f"`~` is for masks, but {quoted(span)} is {value.type}", span, hint)
        return op(value.type, "complement", value)
    if value.type == DIR:
        return turned(value, 2)
    if not types.is_number(value.type):
        raise mismatch(value.type, "a number", span)
    if isinstance(value, Const) and value.type in (INT, FLOAT):
        return Const(value.type, -value.value)
    return _arithmetic("-", forms.integer(0), value, span, scope)


def compare(sign: str, left: Operand, right: Operand, scope: Scope) -> Expr:
    if sign in ("==", "!="):
        equal = equals(left, right, scope)
        return equal if sign == "==" else forms.negate(equal)
    first, second = _comparable((unwrap(*left), left[1]), (unwrap(*right), right[1]), scope)
    if isinstance(first.type, types.Enum):
        first, second = cast(first, INT), cast(second, INT)
    if not types.is_number(first.type):
        raise error(f"`{sign}` cannot order values of type {first.type}", left[1])
    if sign.startswith(">"):
        first, second = second, first
    return op(BOOL, "le" if sign.endswith("=") else "lt", first, second)


def equals(left: Operand, right: Operand, scope: Scope) -> Expr:
    for (one, span), (other, other_span) in ((left, right), (right, left)):
        if one.type == types.NONE:
            if not isinstance(other.type, types.Optional):
                raise error(f"{quoted(other_span)} is {other.type}, so it is never none", span)
            return op(BOOL, "is_none", other)
        _refuse_impossible(one, span, other.type)
    if common(left[0].type, right[0].type) is None and not types.is_board(left[0].type):
        sides = (f"{quoted(span)} is {side.type}" for side, span in (left, right))
        raise error("these can never be equal: " + ", but ".join(sides), right[1])
    for first, second in ((left, right), (right, left)):
        if (first[0].type, second[0].type) in _NONE_OR_NUMBER:
            return _present_and_equal(*first, second, scope)
    return op(BOOL, "eq", *_comparable(left, right, scope))


def _present_and_equal(optional: Expr, span: Span, other: Operand, scope: Scope) -> Expr:
    def equal_to(plain: Expr) -> Expr:
        return forms.if_present(
            optional, lambda it: equals((it, span), (plain, other[1]), scope), forms.FALSE
        )

    return share(other[0], equal_to)


def _comparable(left: Operand, right: Operand, scope: Scope) -> Sequence[Expr]:
    """Two values of one type that compare as these do. An integer is not rounded to a float."""
    one, other = left[0], right[0]
    if not _may_be_inexact(one) or not _may_be_inexact(other):
        return unify([left, right], scope)
    if other.type == FLOAT != one.type:
        return _excess(one, other), Const(FLOAT, 0.0)
    if one.type == FLOAT != other.type:
        return Const(FLOAT, 0.0), _excess(other, one)
    return unify([left, right], scope)


def _may_be_inexact(number: Expr) -> bool:
    if not types.is_number(number.type):
        return False
    size = abs(number.value) if isinstance(number, Const) else _magnitude(number)
    return size is None or size >= _EXACT


def _excess(integer: Expr, decimal: Expr) -> Expr:
    """`integer - decimal`, whose sign is exact: what rounding the integer lost is added back."""

    def difference(it: Expr) -> Expr:
        rounded, half = cast(it, FLOAT), forms.integer(2**32)  # a float holds each half exactly
        high, low = (cast(op(INT, name, it, half), FLOAT) for name in ("floordiv", "mod"))
        scaled = op(FLOAT, "mul", high, cast(half, FLOAT))
        lost = op(FLOAT, "add", op(FLOAT, "sub", scaled, rounded), low)
        return op(FLOAT, "add", op(FLOAT, "sub", rounded, decimal), lost)

    return share(cast(integer, INT), difference)


def _refuse_impossible(value: Expr, span: Span, other: Type) -> None:
    """A number written out that the other side cannot reach is a slip."""
    other = types.plain(other)
    written = span.text.lstrip("-").isdecimal()
    if written and isinstance(value, Const) and types.is_integer(other):
        possible = types.values(other)
        if possible and value.type == INT and value.value not in possible:
            shown = values.show(value.type, value.value)
            raise value_mistake(f"a value of type {other} is never {shown}", span)


def contains(item: Operand, collection: Operand, scope: Scope) -> Expr:
    """`item in collection`, which is false for none."""
    within, span = unwrap(*collection), collection[1]
    if types.is_mask(within.type):
        cell = convert(item[0], types.optional(within.type.index), item[1], scope)
        cell = (
            cell if isinstance(item[0].type, types.Optional) else cast(item[0], within.type.index)
        )
        return forms.if_present(cell, lambda it: forms.get(within, it), forms.FALSE)
    if within.type == types.TEXT and isinstance(within, Const):
        within = Const(List(types.SYMBOL), tuple(map(ord, within.value)))
    if isinstance(within.type, Table):
        within = forms.entries(within)
    if not isinstance(within.type, List):
        raise mismatch(within.type, "a type, a range, a mask or a list", span)

    def found(it: Expr) -> Expr:
        def is_it(entry: Expr) -> Expr:
            return equals((entry, span), (it, item[1]), scope)

        if isinstance(within, Op) and within.name == "list" and within.args:
            return op(
                BOOL, "any", op(List(BOOL), "list", *(share(each, is_it) for each in within.args))
            )
        if it.type == forms.item_type(within.type) and not isinstance(within, Const):
            return op(BOOL, "contains", within, it)
        return op(BOOL, "any", forms.each(within, is_it))

    return forms.if_present(item[0], lambda plain: share(plain, found), forms.FALSE)
