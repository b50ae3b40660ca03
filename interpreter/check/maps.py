"""Grids drawn as text."""

import itertools
import textwrap
from collections.abc import Sequence

from . import limits
from .ir import Const
from .types import SYMBOL, Cell, Record, Table

# A map whose size is known only when an experiment runs. It is held as its rows.
LEVEL = Record("Map")


def rows_of(text: str) -> tuple[str, ...]:
    """Common indentation and empty first and last lines are dropped."""
    return _padded(textwrap.dedent(text).strip("\n").split("\n"))


def levels_of(text: str) -> tuple[tuple[str, ...], ...]:
    """The levels of a Sokoban text file, which blank lines and `;` comments set apart."""
    lines = (line.partition(";")[0].rstrip() for line in text.splitlines())
    return tuple(_padded(list(rows)) for filled, rows in itertools.groupby(lines, bool) if filled)


def _padded(rows: Sequence[str]) -> tuple[str, ...]:
    rows = [row.rstrip() for row in rows]
    width = max(map(len, rows))
    if width * len(rows) > limits.TABLE_ENTRIES:
        raise ValueError(f"a map may have at most {limits.TABLE_ENTRIES:,} cells")
    return tuple(row.ljust(width) for row in rows)


def map_of(rows: Sequence[str]) -> Const:
    if not rows or not rows[0]:
        raise ValueError("this map has no cells")
    if any("\t" in row for row in rows):
        raise ValueError("this map holds a tab, whose width is unknown; use spaces")
    if any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("the rows of this map differ in length")
    grid = Cell(len(rows), len(rows[0]))
    return Const(Table(SYMBOL, grid), tuple(map(ord, "".join(rows))))
