"""Tables over a grid, which stay bit planes while their cells are read and written."""

import numpy as np

from ...core.boards import Boards, Ints
from ...core.columns import Lists
from . import lists, masks
from .lanes import pick
from .planes import Layout, Planes, layout, nothing, overlaid


def as_planes(table: Lists, frame: Layout, count: int) -> Planes:
    """With so many digits, which must be enough."""
    if not isinstance(table, Planes):
        table = Planes.of(lists.resized(table, frame.size), frame)
    if len(digits := table.digits) == count:
        return table
    return table.with_digits([*digits, *[nothing(digits[0])] * count][:count])


def painted(table: Lists, mask: Boards, values: Ints, count: int) -> Planes:
    planes = as_planes(table, layout(mask.frame), count)
    cover = mask.words.astype(planes.layout.word, copy=False)
    return planes.with_digits(overlaid(planes.digits, planes.spelt(values), cover)[:count])


def put(grid: Boards, table: Lists, cells: Ints, values: Ints, count: int) -> Lists:
    if isinstance(table, Planes):
        return painted(table, masks.single(grid, cells), values, count)
    return lists.put(table, cells, np.broadcast_to(values, len(table)))


def get(table: Lists, cells: Ints) -> Ints:
    if not isinstance(table, Planes) or table.layout.words > 1:
        found: Ints = pick(table.items, table.offsets[:-1] + cells)
        return found
    cell, word = cells.astype(table.layout.word), table.layout.word.type
    digits = ((digit[0] >> cell & word(1)) << word(n) for n, digit in enumerate(table.digits))
    return np.asarray(sum(digits), np.int64)
