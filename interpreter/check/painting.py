"""The built-ins that make maps, and `ranking`, which `fit` lines need.

On a grid of known size they are written out in the other primitives. On an operator's examples,
which only numpy runs, each is one primitive of its own.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from ..diagnostics.diagnostic import error
from . import expressions, forms, limits, types
from .convert import convert, fitted
from .forms import cast, each, integer, op, share
from .ir import Cond, Const, Each, Expr, Var
from .scope import is_constant, value_mistake
from .types import ANY_CELL, BOOL, INT, MAP, SYMBOL, Cell, List, Table

if TYPE_CHECKING:
    from .builtins import Argument

_NO_ROOM = "the map would have no cells, or too many"


def _map(board: Argument) -> tuple[Expr, Cell]:
    value = fitted(MAP, board.value(), board.span, board.scope)
    grid = types.grid_of(value.type)
    assert grid is not None
    return value, grid


def _tabulated(grid: Cell, symbol: Callable[[Expr], Expr]) -> Expr:
    cells = Const(List(grid), tuple(range(types.size(grid))))
    return forms.table(Table(SYMBOL, grid), each(cells, symbol))


def paint(board: Argument, where: Argument, source: Argument) -> Expr:
    """The cells of a mask take a symbol, or those of another map. Lists are painted in turn."""
    (base, grid), named = _map(board), forms.Bindings()
    base, mask = named.bind(base), Table(BOOL, grid)
    if isinstance(where.value().type, List):
        masks, symbols = named.bind(where.of(List(mask))), named.bind(source.of(List(SYMBOL)))
        paired = op(BOOL, "eq", forms.length(masks), forms.length(symbols))
        painted = _layered(base, masks, symbols, grid)
        message = "`paint` needs a symbol for each mask"
        return named.around(forms.require(paired, painted, message, source.span))
    cells = named.bind(where.of(mask))
    given = expressions.infer(source.node, source.scope, SYMBOL)
    whole = types.is_board(types.plain(given.type))
    ink = named.bind(convert(given, base.type if whole else SYMBOL, source.span, source.scope))
    if grid == ANY_CELL:
        return named.around(op(MAP, "copied" if whole else "coloured", base, cells, ink))

    def symbol(cell: Expr) -> Expr:
        new = forms.get(ink, cell) if whole else ink
        return Cond(SYMBOL, forms.get(cells, cell), new, forms.get(base, cell))

    return named.around(_tabulated(grid, symbol))


def _layered(base: Expr, masks: Expr, symbols: Expr, grid: Cell) -> Expr:
    if grid == ANY_CELL:
        return op(MAP, "layered", base, masks, symbols)

    def symbol(cell: Expr) -> Expr:
        mask, ink = Var(Table(BOOL, grid), "mask"), Var(SYMBOL, "symbol")
        coats = Each(List(SYMBOL), (mask, ink), (masks, symbols), forms.get(mask, cell), ink)
        return share(
            coats,
            lambda it: Cond(
                SYMBOL,
                forms.not_empty(it),
                forms.get(it, op(INT, "sub", forms.length(it), integer(1))),
                forms.get(base, cell),
            ),
        )

    return _tabulated(grid, symbol)


def symbols(board: Argument) -> Expr:
    """Those that a map holds, in the order of their codes."""
    value, grid = _map(board)
    if grid == ANY_CELL:
        return op(List(SYMBOL), "symbols", value)
    codes = op(List(INT), "distinct", each(forms.entries(value), lambda it: cast(it, INT)))
    return each(codes, lambda it: cast(it, SYMBOL))


def select(board: Argument, rows: Argument, cols: Argument) -> Expr:
    """The map of those rows and columns. They may repeat, and wrap round."""
    (base, grid), named = _map(board), forms.Bindings()
    base = named.bind(base)
    lists = [lines.list_of(INT, lines.items()) for lines in (rows, cols)]
    down, across = map(named.bind, lists)
    if grid == ANY_CELL:
        fits = op(BOOL, "can_select", base, down, across)
        picked = op(MAP, "selected", base, down, across)
        return named.around(forms.require(fits, picked, _NO_ROOM, board.span))
    height, width = (
        len(board.scope.constant(lines, board.span).value) if is_constant(lines) else usual
        for lines, usual in zip(lists, (grid.rows, grid.cols), strict=True)
    )
    if not 0 < height * width <= limits.TABLE_ENTRIES:
        raise value_mistake(_NO_ROOM, board.span)

    def symbol(cell: Expr) -> Expr:
        row = op(INT, "mod", forms.get(down, op(INT, "row", cell)), integer(grid.rows))
        col = op(INT, "mod", forms.get(across, op(INT, "col", cell)), integer(grid.cols))
        return forms.get(base, _cell(grid, row, col))

    sized = forms.both(
        op(BOOL, "eq", forms.length(down), integer(height)),
        op(BOOL, "eq", forms.length(across), integer(width)),
    )
    result = grid if (height, width) == (grid.rows, grid.cols) else Cell(height, width)
    message = "in a world, only constant rows and columns can change the size of a map"
    return named.around(forms.require(sized, _tabulated(result, symbol), message, rows.span))


def _cell(grid: Cell, row: Expr, col: Expr) -> Expr:
    return cast(op(INT, "add", op(INT, "mul", row, integer(grid.cols)), col), grid)


def transpose(board: Argument) -> Expr:
    value, grid = _map(board)

    def flipped(it: Expr) -> Expr:
        if grid == ANY_CELL:
            fits = op(BOOL, "can_transpose", it)
            return forms.require(fits, op(MAP, "transposed", it), _NO_ROOM, board.span)
        return _tabulated(
            Cell(grid.cols, grid.rows, grid.wraps),
            lambda cell: forms.get(it, _cell(grid, op(INT, "col", cell), op(INT, "row", cell))),
        )

    return share(value, flipped)


def ranking(numbers: Argument) -> Expr:
    """The positions of the numbers, from that of the least to that of the greatest."""
    if not numbers.scope.any_grid:
        raise error("`ranking` is for the `fit` lines of terminals", numbers.span)
    return op(List(INT), "ranking", numbers.numbers())


RULES: dict[str, Callable[..., Expr]] = {
    rule.__name__: rule for rule in (paint, symbols, select, transpose, ranking)
}
