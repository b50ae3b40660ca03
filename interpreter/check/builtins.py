"""The built-in functions. Each has its type rule here, and its meaning in terms of primitives."""

import functools
from collections.abc import Callable
from pathlib import Path
from typing import NamedTuple

from ..core.errors import InputError
from ..diagnostics.diagnostic import error
from ..diagnostics.source import Span
from ..syntax import tree
from . import calls, expressions, forms, loops, maps, operations, painting, types
from .convert import as_map, common, convert, mismatch, unify, unwrap
from .forms import cast, op, quoted, share
from .ir import Cond, Const, Expr, Op
from .scope import Scope, value_mistake
from .types import BOOL, DIR, INT, Cell, List, Table, Type


class Argument(NamedTuple):
    """An argument as written, to be read the way its built-in needs it."""

    node: tree.Expr
    scope: Scope

    @property
    def span(self) -> Span:
        return self.node.span

    def value(self) -> Expr:
        return unwrap(expressions.infer(self.node, self.scope), self.span)

    def of(self, type: Type) -> Expr:
        return expressions.expect(self.node, type, self.scope)

    def such_that(
        self, fits: Callable[[Type], bool], wanted: str, value: Expr | None = None
    ) -> Expr:
        value = value or self.value()
        if not fits(value.type):
            raise mismatch(value.type, wanted, self.span)
        return value

    def mask(self) -> Expr:
        return self.such_that(types.is_mask, "a mask")

    def items(self) -> Expr:
        return loops.items(self.node, self.scope)

    def list_of(self, item: Type, items: Expr) -> Expr:
        given = types.plain(forms.item_type(items.type))
        if not common(given, item):
            tests = f"test each, as in `x > 0 for x in {self.span.text}`" if item == BOOL else None
            title = (
                f"expected {'tests' if tests else 'numbers'}, but {quoted(self.span)} holds {given}"
            )
            raise error(title, self.span, tests)
        return convert(items, List(item), self.span, self.scope)

    def numbers(self, items: Expr | None = None) -> Expr:
        items = items or self.items()
        decimal = types.plain(forms.item_type(items.type)) == types.FLOAT
        return self.list_of(types.FLOAT if decimal else INT, items)

    def neighbours(self) -> Expr:
        count = expressions.constant(self.node, INT, self.scope)
        if count.value not in (4, 8):
            raise value_mistake("a cell has 4 or 8 neighbours", self.span)
        return count


BUILTINS = dict(painting.RULES)
_TAKE_SEVERAL = {"min", "max", "union", "mask"}  # `max(a, b)` is `max([a, b])`


def _builtin(rule: Callable[..., Expr]) -> Callable[..., Expr]:
    BUILTINS[rule.__name__.strip("_")] = rule
    return rule


def call(name: str, node: tree.Call, scope: Scope) -> Expr:
    rule = BUILTINS[name]
    unnamed = tuple(each.value for each in node.arguments if not each.name)
    if name in _TAKE_SEVERAL and len(unnamed) > 1:
        listed = tree.Argument(node.span, None, tree.ListOf(node.span, unnamed))
        node = node._replace(arguments=(listed, *(each for each in node.arguments if each.name)))
    names = rule.__code__.co_varnames[: rule.__code__.co_argcount]
    written = calls.bind(node, names, optional=names[len(names) - len(rule.__defaults__ or ()) :])
    return rule(**{name: Argument(value, scope) for name, value in written.items()})


# Numbers and members


def _cyclic(member: Argument) -> Expr:
    return member.such_that(lambda t: isinstance(t, types.Enum | types.Mod), "a member or a `mod`")


@_builtin
def _next(member: Argument) -> Expr:
    return operations.turned(_cyclic(member), 1)


@_builtin
def _prev(member: Argument) -> Expr:
    return operations.turned(_cyclic(member), -1)


@_builtin
def _int(value: Argument) -> Expr:
    """A member's position, 0 or 1 for a bool, or a `mod` that no longer wraps."""
    countable = value.such_that(
        lambda t: t == INT or (types.values(t) is not None and not isinstance(t, Cell)),
        "a whole number, a bool or a member",
    )
    return cast(countable, INT)


@_builtin
def _abs(number: Argument) -> Expr:
    value = number.such_that(types.is_number, "a number")
    value = value if value.type == types.FLOAT else cast(value, INT)
    zero = Const(value.type, 0)
    return share(
        value, lambda it: Cond(it.type, op(BOOL, "lt", it, zero), op(it.type, "sub", zero, it), it)
    )


# Lists


@_builtin
def _len(items: Argument) -> Expr:
    return forms.length(items.items())


def _is_cells(items: Expr) -> Expr | None:
    """The mask whose cells these are."""
    return items.args[0] if isinstance(items, Op) and items.name == "members" else None


def _trues(tests: Argument, items: Expr) -> Expr:
    return op(INT, "sum", forms.each(tests.list_of(BOOL, items), lambda test: cast(test, INT)))


@_builtin
def _count(items: Argument) -> Expr:
    """The cells of a mask, or the items that are true."""
    listed = items.items()
    return op(INT, "count", mask) if (mask := _is_cells(listed)) else _trues(items, listed)


@_builtin
def _any(items: Argument) -> Expr:
    listed = items.items()
    if mask := _is_cells(listed):
        return op(BOOL, "occupied", mask)
    return op(BOOL, "any", items.list_of(BOOL, listed))


@_builtin
def _all(items: Argument) -> Expr:
    listed = items.items()
    if mask := _is_cells(listed):
        return forms.negate(op(BOOL, "occupied", op(mask.type, "complement", mask)))
    return op(BOOL, "all", items.list_of(BOOL, listed))


@_builtin
def _sum(items: Argument) -> Expr:
    listed = items.items()
    if listed.type == List(BOOL):
        return _trues(items, listed)
    numbers = items.numbers(listed)
    return op(forms.item_type(numbers.type), "sum", numbers)


def _extreme(name: str, items: Argument, default: Argument | None) -> Expr:
    def pick(numbers: Expr) -> Expr:
        best = op(forms.item_type(numbers.type), name, numbers)
        if default is None:
            message = f"`{name}` needs an item, but {quoted(items.span)} is empty"
            return forms.require(forms.not_empty(numbers), best, message, items.span)
        return Cond(best.type, forms.not_empty(numbers), best, default.of(best.type))

    numbers = items.numbers()
    known = forms.not_empty(numbers)
    if isinstance(known, Const) and known.value:
        return op(forms.item_type(numbers.type), name, numbers)
    return share(numbers, pick)


@_builtin
def _max(items: Argument, default: Argument | None = None) -> Expr:
    return _extreme("max", items, default)


@_builtin
def _min(items: Argument, default: Argument | None = None) -> Expr:
    return _extreme("min", items, default)


@_builtin
def _position(items: Argument, item: Argument) -> Expr:
    listed = items.items()
    if types.is_integer(forms.item_type(listed.type)):  # a number outside their range is absent
        listed = items.numbers(listed)
    return op(INT, "position", listed, item.of(forms.item_type(listed.type)))


def _of_numbers(name: str, items: Argument) -> Expr:
    numbers = items.numbers()
    return op(numbers.type, name, numbers)


@_builtin
def _distinct(items: Argument) -> Expr:
    return _of_numbers("distinct", items)


@_builtin
def _sorted(items: Argument) -> Expr:
    return _of_numbers("sorted", items)


@_builtin
def _accumulate(items: Argument) -> Expr:
    return _of_numbers("accumulate", items)


@_builtin
def _reversed(items: Argument) -> Expr:
    def backwards(it: Expr) -> Expr:
        last = op(INT, "sub", forms.length(it), forms.integer(1))
        places = op(List(INT), "range", forms.integer(0), last)
        return forms.each(places, lambda place: forms.get(it, op(INT, "sub", last, place)))

    return share(items.items(), backwards)


@_builtin
def _first(items: Argument) -> Expr:
    """The first cell of a mask or item of a list; none if there is none."""

    def first_of(it: Expr) -> Expr:
        found, filled = (
            (op(it.type.index, "first", it), op(BOOL, "occupied", it))
            if types.is_mask(it.type)
            else (forms.get(it, forms.integer(0)), forms.not_empty(it))
        )
        type = types.optional(found.type)
        return Cond(type, filled, cast(found, type), Const(type, None))

    listed = items.items()
    return share(_is_cells(listed) or listed, first_of)


# Masks and maps


@_builtin
def _cells(board: Argument, holding: Argument) -> Expr:
    drawn = as_map(board.value(), board.span, board.scope)
    table = board.such_that(types.is_board, "a table over a grid", drawn)
    assert isinstance(table.type, Table)
    item, mask = table.type.item, Table(BOOL, table.type.index)
    wanted = expressions.infer(holding.node, holding.scope, item)
    options = [wanted]
    if isinstance(wanted, Const) and wanted.type == types.TEXT and wanted.value:
        options = [Const(types.TEXT, symbol) for symbol in wanted.value]
    options = [convert(each, item, holding.span, holding.scope) for each in options]
    if item == BOOL:
        return share(table, lambda it: Cond(mask, options[0], it, op(mask, "complement", it)))

    def holding_any(it: Expr) -> Expr:
        masks: list[Expr] = [op(mask, "cells", it, option) for option in options]
        return functools.reduce(lambda a, b: op(mask, "either", a, b), masks)

    return share(table, holding_any)


@_builtin
def _only(mask: Argument) -> Expr:
    def single(it: Expr) -> Expr:
        assert isinstance(it.type, Table)
        count = op(INT, "count", it)
        message = f"`only` needs exactly one cell, but {quoted(mask.span)} has {{}}"
        one = op(BOOL, "eq", count, forms.integer(1))
        return forms.require(one, op(it.type.index, "first", it), message, mask.span, count)

    return share(mask.mask(), single)


@_builtin
def _mask(cells: Argument) -> Expr:
    """The mask of one cell, or of a list of cells. none adds no cell."""
    value = expressions.infer(cells.node, cells.scope)
    listed = value if isinstance(value.type, List) else op(List(value.type), "list", value)
    grid = types.plain(forms.item_type(listed.type))
    if not isinstance(grid, Cell):
        raise mismatch(value.type, "a cell or a list of cells", cells.span)
    if listed is value:
        return op(Table(BOOL, grid), "union", forms.each(listed, forms.mask_of))
    return forms.mask_of(value)


@_builtin
def _union(masks: Argument) -> Expr:
    listed = masks.such_that(
        lambda t: isinstance(t, List) and types.is_mask(t.item), "a list of masks", masks.items()
    )
    return op(forms.item_type(listed.type), "union", listed)


def _directed(name: str, mask: Argument, direction: Argument) -> Expr:
    cells = mask.mask()
    return op(cells.type, name, cells, direction.of(DIR))


@_builtin
def _shift(mask: Argument, direction: Argument) -> Expr:
    return _directed("shift", mask, direction)


@_builtin
def _flood(mask: Argument, direction: Argument) -> Expr:
    return _directed("flood", mask, direction)


@_builtin
def _mirror(mask: Argument, direction: Argument) -> Expr:
    return _directed("mirror", mask, direction)


@_builtin
def _dilate(mask: Argument, neighbours: Argument) -> Expr:
    cells = mask.mask()
    return op(cells.type, "dilate", cells, neighbours.neighbours())


@_builtin
def _spread(seeds: Argument, within: Argument, neighbours: Argument) -> Expr:
    masks = unify([(each.mask(), each.span) for each in (seeds, within)], seeds.scope)
    return op(masks[0].type, "spread", *masks, neighbours.neighbours())


@_builtin
def _components(mask: Argument, neighbours: Argument) -> Expr:
    cells = mask.mask()
    return op(List(cells.type), "components", cells, neighbours.neighbours())


def beside(span: Span, path: str) -> Path:
    """A path in a program is relative to the file that holds it."""
    return Path(span.source.name).parent / path


@_builtin
def _levels(path: Argument) -> Expr:
    file = beside(path.span, expressions.constant(path.node, types.TEXT, path.scope).value)
    try:
        found = maps.levels_of(path.scope.checker.read(file), file.suffix)
    except InputError as failure:
        raise value_mistake(str(failure), path.span) from None
    except ValueError as failure:
        raise error(f"in {file}, {failure}", path.span) from None
    path.scope.checker.spend(path.span, sum(map(len, found)))
    if not found:
        raise error(f"{file} holds no level", path.span)
    return Const(List(maps.LEVEL), found)
