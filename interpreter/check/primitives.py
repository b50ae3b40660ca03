"""The operations that everything else is made of, each with its lowerings.

A lowering is a template. `{0}` and `{1}` are the arguments, `{args}` is all of them, `{size}` is
the number of entries in the resulting table, and `{grid}` is the grid that the operation is on.

In `numpy` templates an argument is a column with a row for each lane, but a constant that is no
list keeps its single row and is broadcast. `{0.all}` always has every row, and `{0.literal}` is a
constant as it was written. `{0.items}` and `{0.starts}` reach into a list without copying it for
each lane. `{wraps}` tells a torus, and `{live}` holds the lanes that need the result. The others
may hold any values at all, and those must do no harm.
`{args}` gives each argument every row. `{search}` is a `Rewriting` of them, which is made once.

In `smt` templates an argument is made of terms (prove/smt/shapes.py), and `{type}` is the type of
the result. Floats have no terms, so an operation that gives only floats has no template.
"""

from typing import NamedTuple


class Primitive(NamedTuple):
    python: str
    numpy: str
    smt: str
    numpy_on_map: str = ""  # where an operator's Map, held as a mask for each symbol, differs
    python_for_float: str = ""  # where a result that is a float must be rounded as numpy's is


PRIMITIVES: dict[str, Primitive] = {
    # The same value under another type: T to T?, T? known not to be none to T, between integer
    # types (bool, members, cells and symbols too), int to float, between grids of one size.
    "cast": Primitive(
        "{0}",
        numpy="{0}.astype({dtype})",
        smt="shapes.cast({0}, {type})",
        python_for_float="float({0})",
    ),
    "is_none": Primitive(
        "{0} is None", numpy="lanes.is_none({0})", smt="terms.negate({0}.present)"
    ),
    "not": Primitive("not {0}", numpy="~{0}", smt="terms.negate({0})"),
    # Both sides have one type, which may be optional, a table or a list.
    "eq": Primitive("{0} == {1}", numpy="columns.equal({0}, {1})", smt="shapes.equal({0}, {1})"),
    "lt": Primitive("{0} < {1}", numpy="{0} < {1}", smt="terms.less({0}, {1})"),
    "le": Primitive("{0} <= {1}", numpy="{0} <= {1}", smt="terms.at_most({0}, {1})"),
    # Python's arithmetic. A divisor is never zero.
    "add": Primitive("{0} + {1}", numpy="{0} + {1}", smt="terms.add({0}, {1})"),
    "sub": Primitive("{0} - {1}", numpy="{0} - {1}", smt="terms.subtract({0}, {1})"),
    "mul": Primitive("{0} * {1}", numpy="{0} * {1}", smt="terms.multiply({0}, {1})"),
    "div": Primitive("{0} / {1}", numpy="numbers.divide({0}, {1})", smt=""),
    "floordiv": Primitive(
        "{0} // {1}", numpy="numbers.quotient({0}, {1})", smt="terms.quotient({0}, {1})"
    ),
    "mod": Primitive(
        "{0} % {1}", numpy="numbers.remainder({0}, {1})", smt="terms.remainder({0}, {1})"
    ),
    # Cells. `cell(row, col)` and `neighbour(cell, dir)` wrap on a torus; on a grid, may be none.
    "cell": Primitive(
        "{grid}.cell({0}, {1})",
        numpy="grids.cell({grid}, {0}, {1}, {wraps})",
        smt="grids.cell({grid}, {0}, {1})",
    ),
    "neighbour": Primitive(
        "{grid}.neighbours[{1}][{0}]",
        numpy="grids.neighbour({grid}, {0}, {1}, {wraps})",
        smt="grids.neighbour({grid}, {0}, {1})",
    ),
    "row": Primitive(
        "{0} // {grid}.cols",
        numpy="{0.all} // {grid}.frame.cols",
        smt="terms.quotient({0}, {grid}.cols)",
    ),
    "col": Primitive(
        "{0} % {grid}.cols",
        numpy="numbers.remainder({0.all}, {grid}.frame.cols)",
        smt="terms.remainder({0}, {grid}.cols)",
    ),
    # Tables other than masks, and lists. A position counts from 0 and is never out of bounds.
    "get": Primitive(
        "{0}[{1}]",
        numpy="lanes.pick({0.items}, {0.starts} + {1})",
        smt="lists.get({0}, {1})",
        numpy_on_map="maps.symbol_at({0}, {1})",
    ),
    "put": Primitive(
        "{0}[:{1}] + ({2},) + {0}[{1} + 1:]",
        numpy="lists.put({0}, {1}, {2.all})",
        smt="lists.put({0}, {1}, {2})",
    ),
    "fill": Primitive(
        "({0},) * {size}", numpy="lists.fill({0.all}, {size})", smt="({0},) * {size}"
    ),
    "table": Primitive(
        "{0}", numpy="lists.resized({0}, {size})", smt="lists.table({0}, {size})"
    ),  # from a list of that length
    "entries": Primitive(
        "{0}",
        numpy="lanes.widened({0})",
        smt="shapes.listed({0})",
        numpy_on_map="maps.entries({0})",
    ),  # the reverse
    # Both take constant rules (core/rewriting.py), a board, a direction, and the rules' values.
    "matches": Primitive(
        "rewriting.matcher({grid}, {0})({args})",
        numpy="{search}.matches()",
        smt="grids.matches({grid}, {args})",
    ),
    "rewrite": Primitive(
        "rewriting.rewriter({grid}, {0})({args})",
        numpy="{search}.rewritten({live})",
        smt="grids.rewrite({grid}, {args})",
    ),
    # Records. A field is known by its position, which is a constant.
    "record": Primitive("({args})", numpy="Records(({args},))", smt="({args})"),
    "field": Primitive("{0}[{1}]", numpy="{0}.fields[{1.literal}]", smt="{0}[{1}]"),
    # Masks.
    # These two take any board.
    "rows": Primitive(
        "{grid}.rows",
        numpy="{grid}.heights()",
        numpy_on_map="{0}.blank.heights()",
        smt="{grid}.rows",
    ),
    "cols": Primitive(
        "{grid}.cols", numpy="{grid}.widths()", numpy_on_map="{0}.blank.widths()", smt="{grid}.cols"
    ),
    # Where a board that is no mask holds a value.
    "cells": Primitive(
        "{grid}.where({0}, {1})",
        numpy="masks.where({grid}, {0}, {1})",
        smt="tuple(shapes.equal(entry, {1}) for entry in {0})",
        numpy_on_map="maps.cells({0}, {1})",
    ),
    # From a list with a bool for each cell.
    "mask": Primitive(
        "{grid}.mask({0})", numpy="masks.from_flags({grid}, {0})", smt="lists.table({0}, {size})"
    ),
    "single": Primitive(
        "1 << {0}", numpy="masks.single({grid}, {0.all})", smt="grids.single({grid}, {0})"
    ),
    "has": Primitive("{0} >> {1} & 1 == 1", numpy="masks.has({0}, {1})", smt="lists.get({0}, {1})"),
    "mark": Primitive(
        "{0} | 1 << {1} if {2} else {0} & ~(1 << {1})",
        numpy="masks.mark({0}, {1}, {2})",
        smt="lists.put({0}, {1}, {2})",
    ),
    "both": Primitive("{0} & {1}", numpy="{0} & {1}", smt="tuple(map(terms.both, {0}, {1}))"),
    "either": Primitive("{0} | {1}", numpy="{0} | {1}", smt="tuple(map(terms.either, {0}, {1}))"),
    "differ": Primitive("{0} ^ {1}", numpy="{0} ^ {1}", smt="tuple(map(terms.unequal, {0}, {1}))"),
    "complement": Primitive(
        "{0} ^ {grid}.everything", numpy="~{0}", smt="tuple(map(terms.negate, {0}))"
    ),
    "occupied": Primitive("{0} != 0", numpy="{0}.any()", smt="terms.some({0})"),
    "count": Primitive("{0}.bit_count()", numpy="{0}.count()", smt="terms.total({0})"),
    # Of a mask that is not empty.
    "first": Primitive(
        "({0} & -{0}).bit_length() - 1",
        numpy="masks.first({0})",
        smt="shapes.first_of(grids.members({0}).pairs())",
    ),
    "members": Primitive(
        "{grid}.members({0})", numpy="masks.members({0})", smt="grids.members({0})"
    ),  # in reading order
    # One step in a direction.
    "shift": Primitive(
        "{grid}.shift({0}, {1})",
        numpy="masks.shift({0}, {1}, {wraps})",
        smt="grids.shift({grid}, {0}, {1})",
    ),
    # With all cells that lie in a direction from it.
    "flood": Primitive(
        "{grid}.flood({0}, {1})",
        numpy="masks.flood({0}, {1}, {wraps})",
        smt="grids.flood({grid}, {0}, {1})",
    ),
    # The edge in that direction and its opposite swap.
    "mirror": Primitive(
        "{grid}.mirror({0}, {1})",
        numpy="masks.mirror({0.all}, {1})",
        smt="grids.mirror({grid}, {0}, {1})",
    ),
    # The last argument is the constant 4 or 8. spread(seeds, within, 4): what the seeds reach.
    "dilate": Primitive(
        "{grid}.dilate({0}, {1})",
        numpy="masks.dilate({0}, {1.literal}, {wraps})",
        smt="grids.dilate({grid}, {0}, {1})",
    ),
    "spread": Primitive(
        "{grid}.spread({0}, {1}, {2})",
        numpy="masks.spread({0}, {1.all}, {2.literal}, {wraps})",
        smt="grids.spread({grid}, {0}, {1}, {2})",
    ),
    "components": Primitive(
        "{grid}.components({0}, {1})",
        numpy="masks.components({0}, {1.literal}, {wraps})",
        smt="grids.components({grid}, {0}, {1})",
    ),
    # Lists.
    "list": Primitive("({args})", numpy="lists.of({args})", smt="shapes.listed(({args}))"),
    # Both ends are included.
    "range": Primitive(
        "lists.span({0}, {1})", numpy="lists.span({0.all}, {1}, {live})", smt="lists.span({0}, {1})"
    ),
    "len": Primitive("len({0})", numpy="{0}.lengths", smt="terms.total({0}.guards)"),
    "flatten": Primitive(
        "lists.flatten({0})", numpy="lists.flatten({0})", smt="lists.flatten({0})"
    ),
    "join": Primitive(
        "{0} + {1}",
        numpy="lists.flatten(lists.of({0}, {1}))",
        smt="lists.flatten(shapes.listed(({0}, {1})))",
    ),
    # As in Python: an end may be negative, or lie past the list.
    "slice": Primitive(
        "{0}[{1}:{2}]", numpy="lists.sliced({0}, {1}, {2})", smt="lists.sliced({0}, {1}, {2})"
    ),
    "contains": Primitive(
        "{1} in {0}", numpy="lists.position({0}, {1.all}) >= 0", smt="lists.contains({0}, {1})"
    ),
    # Of the first equal item, or -1.
    "position": Primitive(
        "lists.position({0}, {1})",
        numpy="lists.position({0}, {1.all})",
        smt="lists.position({0}, {1})",
    ),
    # These three take numbers. `distinct` and `sorted` rise; `accumulate` gives running totals.
    "distinct": Primitive(
        "tuple(sorted(set({0})))", numpy="lists.distinct({0})", smt="lists.distinct({0})"
    ),
    "sorted": Primitive("tuple(sorted({0}))", numpy="lists.rising({0})", smt="lists.rising({0})"),
    "accumulate": Primitive(
        "lists.accumulate({0})", numpy="lists.accumulate({0})", smt="lists.accumulate({0})"
    ),
    "any": Primitive(
        "any({0})",
        numpy="{0}.reduce(np.logical_or, {0}.items, False)",
        smt="terms.some(lists.present({0}))",
    ),
    "all": Primitive(
        "all({0})",
        numpy="{0}.reduce(np.logical_and, {0}.items, True)",
        smt="terms.every(lists.present({0}, 1))",
    ),
    "sum": Primitive(
        "sum({0})",
        numpy="lists.total({0})",
        smt="terms.total(lists.present({0}))",
        python_for_float="lists.float_total({0})",
    ),
    # These two take a list that is not empty.
    "max": Primitive(
        "max({0})",
        numpy="{0}.reduce(np.maximum, {0}.items, 0)",
        smt="lists.extreme({0}, lambda x, y: terms.less(y, x))",
    ),
    "min": Primitive(
        "min({0})",
        numpy="{0}.reduce(np.minimum, {0}.items, 0)",
        smt="lists.extreme({0}, terms.less)",
    ),
    "union": Primitive(
        "lists.union({0})", numpy="{0}.union({grid})", smt="lists.union({0}, {size})"
    ),
}


# The built-ins of painting.py on an operator's examples, which only numpy runs.
ON_EXAMPLES = {
    name: Primitive("", numpy=f"painting.{name}({arguments})", smt="")
    for name, arguments in {
        "copied": "{0}, {1}, {2}",
        "coloured": "{0}, {1}, {2.all}",
        "layered": "{0}, {1}, {2}",
        "symbols": "{0}",
        "can_select": "{0}, {1}, {2}",
        "selected": "{0}, {1}, {2}",
        "can_transpose": "{0}",
        "transposed": "{0}",
        "ranking": "{0}",
    }.items()
}
