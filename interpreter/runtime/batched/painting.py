"""New Maps from old. Each row keeps to the batch's frame, but may change its size within it."""

import numpy as np

from ...core.boards import Boards, Bools, Ints
from ...core.columns import Lists, Maps
from . import maps
from .grids import under


def copied(base: Maps, mask: Boards, source: Maps) -> Maps:
    """Cells that lie off either grid stay as they are."""
    grid = under(base)
    taken = mask.words & grid.area & under(source).area
    planes = {symbol: plane.words & ~taken for symbol, plane in base.planes.items()}
    for symbol, plane in source.planes.items():
        planes[symbol] = planes.get(symbol, np.uint64(0)) | (plane.words & taken)
    return Maps({symbol: grid.holding(planes[symbol]) for symbol in sorted(planes)})


def coloured(base: Maps, mask: Boards, codes: Ints) -> Maps:
    whole = under(base).filled()
    inks = {maps.symbol(code): whole.only_if(codes == code) for code in set(codes.tolist())}
    return copied(base, mask, Maps(inks)) if inks else base


def layered(base: Maps, masks: Lists, codes: Lists) -> Maps:
    """A mask yields its cells to those after it."""
    paired = masks.lengths == codes.lengths
    masks, codes = masks.filter(masks.spread(paired)), codes.filter(codes.spread(paired))
    words, later = masks.items.words.copy(), np.zeros_like(under(base).words)
    for place in reversed(range(masks.lengths.max(initial=0))):
        rows = np.flatnonzero(masks.lengths > place)
        items = masks.offsets[rows] + place
        words[:, items] &= ~later[:, rows]
        later[:, rows] |= words[:, items]
    grid = under(base)
    inks = {
        maps.symbol(code): grid.holding(
            masks.reduce(np.bitwise_or, words * (codes.items == code), 0)
        )
        for code in np.unique(codes.items).tolist()
    }
    return copied(base, grid.holding(later), Maps(inks)) if inks else base


def symbols(board: Maps) -> Lists:
    names = sorted(board.planes, key=maps.code)
    held = np.stack([board.planes[name].any() for name in names], axis=1)
    return Lists(held.sum(axis=1), np.array(list(map(maps.code, names)))[held.nonzero()[1]])


def can_select(board: Maps, rows: Lists, cols: Lists) -> Bools:
    frame, height, width = under(board).frame, rows.lengths, cols.lengths
    return (height > 0) & (height <= frame.rows) & (width > 0) & (width <= frame.cols)


def selected(board: Maps, rows: Lists, cols: Lists) -> Maps:
    grid = under(board)
    down = _padded(rows, grid.heights(), grid.frame.rows)
    across = _padded(cols, grid.widths(), grid.frame.cols)
    lines = board.dense()[np.arange(len(board))[:, None], down]
    cells = lines.transpose(0, 2, 1)[np.arange(len(board))[:, None], across].transpose(0, 2, 1)
    return Maps.from_dense(list(board.planes), cells, rows.lengths, cols.lengths)


def _padded(lines: Lists, extents: Ints, most: int) -> Ints:
    places = lines.offsets[:-1, None] + np.arange(most)
    picked: Ints = np.append(lines.items, 0).take(places, mode="clip") % extents.clip(1)[:, None]
    return picked


def can_transpose(board: Maps) -> Bools:
    grid = under(board)
    return (grid.heights() <= grid.frame.cols) & (grid.widths() <= grid.frame.rows)


def transposed(board: Maps) -> Maps:
    grid, old = under(board), board.dense()
    side, cells = min(grid.frame), np.zeros_like(old)
    cells[:, :side, :side] = old[:, :side, :side].transpose(0, 2, 1)
    return Maps.from_dense(list(board.planes), cells, grid.widths(), grid.heights())


def ranking(numbers: Lists) -> Lists:
    order = np.lexsort((numbers.items, numbers.spread(np.arange(len(numbers)))))
    return numbers.holding(order - numbers.spread(numbers.offsets[:-1]))
