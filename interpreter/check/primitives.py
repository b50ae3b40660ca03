"""The operations that everything else is made of, each with its lowerings.

A lowering is a template. `{0}` and `{1}` are the arguments, `{args}` is all of them, `{size}` is
the number of entries in the resulting table, and `{grid}` is the grid that the operation is on.
"""

from typing import NamedTuple


class Primitive(NamedTuple):
    python: str


PRIMITIVES: dict[str, Primitive] = {
    # The same value under another type: T to T?, T? known not to be none to T, between integer
    # types (bool, members, cells and symbols too), int to float, between grids of one size.
    "cast": Primitive("{0}"),
    "is_none": Primitive("{0} is None"),
    "not": Primitive("not {0}"),
    # Both sides have one type, which may be optional, a table or a list.
    "eq": Primitive("{0} == {1}"),
    "lt": Primitive("{0} < {1}"),
    "le": Primitive("{0} <= {1}"),
    # Python's arithmetic. A divisor is never zero.
    "add": Primitive("{0} + {1}"),
    "sub": Primitive("{0} - {1}"),
    "mul": Primitive("{0} * {1}"),
    "div": Primitive("{0} / {1}"),
    "floordiv": Primitive("{0} // {1}"),
    "mod": Primitive("{0} % {1}"),
    # Cells. `cell(row, col)` and `neighbour(cell, dir)` wrap on a torus, and are optional on a grid.
    "cell": Primitive("{grid}.cell({0}, {1})"),
    "neighbour": Primitive("{grid}.neighbour({0}, {1})"),
    "row": Primitive("{0} // {grid}.cols"),
    "col": Primitive("{0} % {grid}.cols"),
    # Tables other than masks, and lists. A position counts from 0 and is never out of bounds.
    "get": Primitive("{0}[{1}]"),
    "put": Primitive("{0}[:{1}] + ({2},) + {0}[{1} + 1:]"),
    "fill": Primitive("({0},) * {size}"),
    "table": Primitive("{0}"),  # from a list of the right length
    "entries": Primitive("{0}"),  # the reverse
    # rewrite(board, dir, before, after): the patterns are lists in which none is `_`.
    "rewrite": Primitive("{grid}.rewrite({0}, {1}, {2}, {3})"),
    # Masks.
    "rows": Primitive("{grid}.rows"),  # of any board
    "cols": Primitive("{grid}.cols"),
    "cells": Primitive("{grid}.where({0}, {1})"),  # where a board that is no mask holds a value
    "mask": Primitive("{grid}.mask({0})"),  # from a list with a bool for each cell
    "single": Primitive("1 << {0}"),
    "has": Primitive("{0} >> {1} & 1"),
    "mark": Primitive("{0} | 1 << {1} if {2} else {0} & ~(1 << {1})"),
    "both": Primitive("{0} & {1}"),
    "either": Primitive("{0} | {1}"),
    "differ": Primitive("{0} ^ {1}"),
    "complement": Primitive("{0} ^ {grid}.everything"),
    "occupied": Primitive("{0} != 0"),
    "count": Primitive("{0}.bit_count()"),
    "first": Primitive("({0} & -{0}).bit_length() - 1"),  # of a mask that is not empty
    "members": Primitive("{grid}.members({0})"),  # its cells, in reading order
    "shift": Primitive("{grid}.shift({0}, {1})"),  # one step in a direction
    "flood": Primitive("{grid}.flood({0}, {1})"),  # with all cells that lie in a direction from it
    "mirror": Primitive(
        "{grid}.mirror({0}, {1})"
    ),  # the edge in that direction and its opposite swap
    # The last argument is the constant 4 or 8. spread(seeds, within, 4): what the seeds reach.
    "dilate": Primitive("{grid}.dilate({0}, {1})"),
    "spread": Primitive("{grid}.spread({0}, {1}, {2})"),
    "components": Primitive("{grid}.components({0}, {1})"),
    # Lists.
    "list": Primitive("({args})"),
    "range": Primitive("lists.span({0}, {1})"),  # both ends included
    "len": Primitive("len({0})"),
    "flatten": Primitive("lists.flatten({0})"),
    "position": Primitive("lists.position({0}, {1})"),  # of the first equal item, or -1
    "distinct": Primitive("tuple(sorted(set({0})))"),  # of numbers, rising
    "any": Primitive("any({0})"),
    "all": Primitive("all({0})"),
    "sum": Primitive("sum({0})"),
    "max": Primitive("max({0})"),  # of a list that is not empty
    "min": Primitive("min({0})"),
    "union": Primitive("lists.union({0})"),
}
