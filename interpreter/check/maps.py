"""Grids drawn as text."""

import itertools
import re
import textwrap
import unicodedata
from collections.abc import Sequence

from . import limits
from .ir import Const
from .types import SYMBOL, Cell, Record, Table

# A map whose size is known only when an experiment runs. It is held as its rows.
LEVEL = Record("Map")
_TOO_LARGE = f"a map may have at most {limits.TABLE_ENTRIES:,} cells"

_FIELD = re.compile(r"\s*[^\W\d_][\w -]*:(\s|$)")  # as in `Title: The first`
_LONG_COMMENT = re.compile(r"^Comment: *\n(?:(?!Comment:).*\n)*?Comment[-_]End:?", re.I | re.M)
_SOKOBAN_ROW = re.compile(r"[-_ \t]*[#@+$*.][-_ \t#@+$*.]*")
_WALLED_ROW = re.compile(r"[-_ \t]*#.*[#*][-_ ]*")


def rows_of(text: str) -> tuple[str, ...]:
    """Of several lines, common indentation and empty first and last ones are dropped."""
    first, *rest = text.split("\n")
    if not rest:
        return _padded([first])
    if first.strip() and rest[0][:1].isspace() and any(map(str.strip, rest)):
        raise ValueError("start this map on the line below its quotes, so that its rows line up")
    return _padded([row.rstrip() for row in textwrap.dedent(text).strip("\n").split("\n")])


def levels_of(text: str) -> tuple[tuple[str, ...], ...]:
    """The maps of a level file, which blank lines, `;` comments and notes set apart."""
    text = _LONG_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = [line.partition(";")[0].rstrip() for line in text.split("\n")]
    sokoban = any("$" in line and "#" in line and _SOKOBAN_ROW.fullmatch(line) for line in lines)
    rows = (line and _row(line, number, sokoban) for number, line in enumerate(lines, 1))
    levels = [list(level) for filled, level in itertools.groupby(rows, bool) if filled]
    if sum(len(level) * max(map(len, level)) for level in levels) > limits.FILE_BYTES:
        raise ValueError(f"the levels may have at most {limits.FILE_BYTES:,} cells in all")
    return tuple(map(_padded, levels))


def _row(line: str, number: int, sokoban: bool) -> str:
    """The line, or nothing for a note. In Sokoban text, that is any line that draws no row."""
    if _FIELD.match(line):
        return ""
    if sokoban and not (_SOKOBAN_ROW.fullmatch(line) or _WALLED_ROW.fullmatch(line)):
        if line.lstrip().startswith("#") or line.count("#") > 1:
            raise ValueError(f"line {number} is no row of a level; a comment starts with `;`")
        return ""
    if "\t" in line:
        raise ValueError(f"line {number} holds a tab, whose width is unknown; use spaces")
    return line


def _padded(rows: Sequence[str]) -> tuple[str, ...]:
    width = max(map(len, rows))
    if width * len(rows) > limits.TABLE_ENTRIES:
        raise ValueError(_TOO_LARGE)
    return tuple(row.ljust(width) for row in rows)


def map_of(rows: Sequence[str]) -> Const:
    if not rows or not rows[0]:
        raise ValueError("this map has no cells")
    if len(rows) * len(rows[0]) > limits.TABLE_ENTRIES:
        raise ValueError(_TOO_LARGE)
    if any("\t" in row for row in rows):
        raise ValueError("this map holds a tab, whose width is unknown; use spaces")
    for symbol in sorted(set("".join(rows))):
        if unicodedata.category(symbol) in ("Mn", "Cf", "Cc"):
            raise ValueError(
                f"this map holds U+{ord(symbol):04X}, which is not seen but takes a cell"
            )
    if any(len(row) != len(rows[0]) for row in rows):
        raise ValueError("the rows of this map differ in length")
    grid = Cell(len(rows), len(rows[0]))
    return Const(Table(SYMBOL, grid), tuple(map(ord, "".join(rows))))
