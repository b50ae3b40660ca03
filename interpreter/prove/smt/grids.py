"""The primitives on cells, masks and boards, as terms."""

from collections import defaultdict
from collections.abc import Callable, Iterator

from ...core.rewriting import Rules
from ...runtime.grid import EAST, NORTH, SOUTH, WEST, Grid, Places
from . import shapes, terms
from .shapes import Items, Maybe, Value
from .terms import Scalar

Mask = tuple[Scalar, ...]
Board = tuple[Value, ...]


def cell(grid: Grid, row: Scalar, col: Scalar) -> Value:
    if grid.wraps:
        row, col = terms.remainder(row, grid.rows), terms.remainder(col, grid.cols)
    number = terms.add(terms.multiply(row, grid.cols), col)
    if grid.wraps:
        return number
    inside = ((-1, row), (row, grid.rows), (-1, col), (col, grid.cols))
    return Maybe(terms.every(terms.less(*pair) for pair in inside), number)


def neighbour(grid: Grid, origin: Scalar, direction: Scalar) -> Value:
    def landing(start: int, way: int) -> Value:
        end = grid.neighbour(start, way)
        return end if grid.wraps else Maybe(int(end is not None), end)

    return shapes.among(
        direction, 4, lambda way: shapes.among(origin, grid.size, lambda at: landing(at, way))
    )


def single(grid: Grid, origin: Scalar) -> Mask:
    return tuple(terms.equal(origin, each) for each in range(grid.size))


def members(mask: Mask) -> Items:
    return shapes.guarded((bit, each) for each, bit in enumerate(mask))


def _moved(mask: Mask, source: Callable[[int], int | None]) -> Mask:
    return tuple(0 if (at := source(each)) is None else mask[at] for each in range(len(mask)))


def _directed(direction: Scalar, result: Callable[[int], Mask]) -> Mask:
    chosen: Mask = shapes.among(direction, 4, result)
    return chosen


def _joined(*masks: Mask) -> Mask:
    return tuple(map(terms.some, zip(*masks, strict=True)))


def shift(grid: Grid, mask: Mask, direction: Scalar) -> Mask:
    return _directed(direction, lambda way: _moved(mask, lambda at: grid.neighbour(at, way ^ 2)))


def flood(grid: Grid, mask: Mask, direction: Scalar) -> Mask:
    shapes.afford(grid.size * max(grid.rows, grid.cols))

    def along(way: int) -> Mask:
        shifted = [mask]
        for _ in range((grid.cols if way % 2 else grid.rows) - 1):
            shifted.append(shift(grid, shifted[-1], way))
        return _joined(*shifted)

    return _directed(direction, along)


def mirror(grid: Grid, mask: Mask, direction: Scalar) -> Mask:
    def opposite(at: int, way: int) -> int | None:
        row, col = divmod(at, grid.cols)
        return grid.cell(*((row, grid.cols - 1 - col) if way % 2 else (grid.rows - 1 - row, col)))

    return _directed(direction, lambda way: _moved(mask, lambda at: opposite(at, way)))


def dilate(grid: Grid, mask: Mask, neighbours: int) -> Mask:
    wide = _joined(mask, shift(grid, mask, EAST), shift(grid, mask, WEST))
    source = wide if neighbours == 8 else mask
    return _joined(wide, shift(grid, source, NORTH), shift(grid, source, SOUTH))


def spread(grid: Grid, seeds: Mask, within: Mask, neighbours: int) -> Mask:
    rounds = sum(bit != 0 for bit in within)  # no path is longer
    shapes.afford(rounds * grid.size)
    reached = tuple(map(terms.both, seeds, within))
    for _ in range(rounds - 1):
        reached = tuple(map(terms.both, dilate(grid, reached, neighbours), within))
    return reached


def components(grid: Grid, mask: Mask, neighbours: int) -> Items:
    """Each is listed at its first cell."""
    cells = members(mask)
    shapes.afford(len(cells.guards) ** 2 * grid.size)
    return shapes.guarded(
        (terms.both(bit, terms.negate(terms.some(part[:at]))), part)
        for bit, at in cells.pairs()
        for part in [spread(grid, single(grid, at), mask, neighbours)]
    )


def matches(grid: Grid, rules: Rules, board: Board, direction: Scalar, *values: Value) -> Scalar:
    def along(way: int) -> Scalar:
        return terms.some(fits for fits, _, _ in _matches(grid, board, way, values, rules))

    found: Scalar = shapes.among(direction, 4, along)
    return found


def rewrite(grid: Grid, rules: Rules, board: Board, direction: Scalar, *values: Value) -> Value:
    def along(way: int) -> Board:
        entries = list(board)
        taken: dict[int, Scalar] = defaultdict(int)
        for fits, at, writes in _matches(grid, board, way, values, rules):
            needs = at if rules.every else (0,)  # where only one applies, all compete for one place
            applies = terms.every([fits, *(terms.negate(taken[cell]) for cell in needs)])
            for cell in needs:
                taken[cell] = terms.either(taken[cell], applies if rules.every else fits)
            for cell, value in writes:
                entries[cell] = shapes.merge(applies, value, entries[cell])
        return tuple(entries)

    return shapes.among(direction, 4, along)


def _matches(
    grid: Grid, board: Board, way: int, values: Board, rules: Rules
) -> Iterator[tuple[Scalar, tuple[int, ...], list[tuple[int, Value]]]]:
    """For each rule and place in turn: whether it fits, its cells, and what it would write."""
    for rule in rules.rules:
        for at in Places(grid, rule, way).every:
            operands = (*values, *(board[cell] for cell in reversed(at)))
            fits = terms.every(
                terms.some(shapes.equal(operands[each], board[at[cell]]) for each in options)
                for cell, options in rule.tests.items()
            )
            yield fits, at, [(at[cell], operands[each]) for cell, each in rule.writes.items()]
