"""Lists, and tables other than masks. A table is a list of the same length in every row."""

import numpy as np

from ...core import columns
from ...core.boards import Bools, Ints
from ...core.columns import Column, Lists
from .lanes import SMALL, pick, replaced, same_lengths


def of(*items: Column) -> Lists:
    rows, size = len(items[0]), len(items)
    order = np.arange(rows * size).reshape(size, rows).T.reshape(-1)
    return Lists(np.full(rows, size), columns.take(columns.concatenate(items), order))


def fill(item: Column, size: int) -> Lists:
    return Lists(np.full(len(item), size), columns.repeat(item, size))


def span(low: Ints, high: Ints, live: Bools) -> Lists:
    lengths = np.maximum(high - low + 1, 0) * live
    return Lists(lengths, columns.runs(low, lengths))


def put(lists: Lists, position: Ints, item: Column) -> Lists:
    index, inside = lists.offsets[:-1] + position, (position >= 0) & (position < lists.lengths)
    if not inside.all():
        rows = np.flatnonzero(inside)
        index, item = index[rows], columns.take(item, rows)
    return lists.holding(replaced(lists.items, index, item))


def sliced(lists: Lists, start: Ints, stop: Ints) -> Lists:
    start, stop = (
        (end + lists.lengths * (end < 0)).clip(0, lists.lengths) for end in (start, stop)
    )
    lengths = np.maximum(stop - start, 0)
    return Lists(
        lengths, columns.take(lists.items, columns.runs(lists.offsets[:-1] + start, lengths))
    )


def aligned(lists: Lists, shape: Lists) -> Column:
    """The items, cut or padded in each row whose length is not that of `shape`."""
    if same_lengths(lists, shape):
        return lists.items
    return pick(lists.items, columns.runs(lists.offsets[:-1], shape.lengths))


def resized(lists: Lists, size: int) -> Lists:
    if (lists.lengths == size).all():
        return lists
    shape = Lists(np.full(len(lists), size), None)
    return shape.holding(aligned(lists, shape))


def narrowed(table: Lists) -> Lists:
    return table.holding(table.items.astype(SMALL))


def kept(lists: Lists, keep: Bools) -> Lists:
    """For each row, where the items to keep lie among all items."""
    index = np.flatnonzero(keep)
    offsets = np.searchsorted(index, lists.offsets)
    places = Lists(offsets[1:] - offsets[:-1], index)
    places.offsets = offsets
    return places


def only_in(lists: Lists, live: Bools) -> Lists:
    """Empty in the other lanes, if those are most."""
    if 2 * np.count_nonzero(live) > len(live):
        return lists
    lengths = lists.lengths * live
    return Lists(lengths, columns.take(lists.items, columns.runs(lists.offsets[:-1], lengths)))


def flatten(lists: Lists) -> Lists:
    return Lists(np.diff(lists.items.offsets[lists.offsets]), lists.items.items)


def first_true(lists: Lists, flags: Bools) -> Ints:
    """Where among all items each row's first true flag lies; past the row if it has none."""
    hits = np.append(np.flatnonzero(flags), len(flags))
    return hits[np.searchsorted(hits, lists.offsets[:-1])]


def position(lists: Lists, item: Column) -> Ints:
    places = first_true(lists, columns.equal(lists.items, lists.spread(item))) - lists.offsets[:-1]
    return np.where(places < lists.lengths, places, -1)


def rising(lists: Lists) -> Lists:
    if _rectangular(lists):
        return lists.holding(np.sort(lists.items.reshape(len(lists), -1)).reshape(-1))
    owners = lists.spread(np.arange(len(lists)))
    return lists.holding(lists.items[np.lexsort((lists.items, owners))])


def distinct(lists: Lists) -> Lists:
    items = rising(lists).items
    return lists.holding(items).filter((lists.positions() == 0) | (items != np.roll(items, 1)))


def total(lists: Lists) -> Column:
    if lists.items.dtype.kind == "f":  # from left to right; `reduce` would round in another order
        owners = lists.spread(np.arange(len(lists)))
        return np.bincount(owners, lists.items, len(lists)).astype(np.float64)
    return lists.reduce(np.add, lists.items, 0)


def accumulate(lists: Lists) -> Lists:
    if lists.items.dtype.kind == "f":  # one row's rounding must not reach the next
        rows = np.split(lists.items, lists.offsets[1:-1])
        return lists.holding(np.concatenate([row.cumsum() for row in rows]))
    totals = np.append(0, lists.items.cumsum())
    return lists.holding(totals[1:] - lists.spread(totals[lists.offsets[:-1]]))


@np.errstate(all="ignore")
def weighted_position(weights: Lists, fractions: Column) -> Ints:
    """Where each fraction of a row's total weight falls. One row may stand for all."""
    totals = np.zeros((len(weights), weights.lengths.max(initial=1)))
    totals[weights.spread(np.arange(len(weights))), weights.positions()] = weights.items
    totals = totals.cumsum(axis=1)
    passed: Ints = (totals <= (fractions * totals[:, -1])[:, None]).sum(axis=1)
    return np.minimum(passed, weights.lengths - 1)


def _rectangular(lists: Lists) -> bool:
    return len(lists.items) > 0 and bool((lists.lengths == lists.lengths[0]).all())
