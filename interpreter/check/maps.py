"""Grids drawn as text."""

import itertools
import re
import textwrap
import unicodedata
from collections.abc import Iterable, Iterator, Sequence

from . import limits, sok
from .ir import Const
from .types import SYMBOL, Cell, Record, Table

# A map whose size is known only when an experiment runs. It is held as its rows.
LEVEL = Record("Map")
_TOO_LARGE = f"a map may have at most {limits.TABLE_ENTRIES:,} cells"

_FIELD = re.compile(r"\s*[^\W\d_][\w -]*:(\s|$)")  # as in `Title: The first`
_LONG_COMMENT = re.compile(r"^Comment: *\n(?:(?!Comment:).*\n)*?Comment[-_]End:?", re.I | re.M)
_SOKOBAN_ROW = re.compile(r"[-_ \t]*[#@+$*.][-_ \t#@+$*.]*")
_WITHIN = re.compile(r"\s*::.*|[-_ ]+")  # a SOK comment, or a row of floor alone
_WALLED_ROW = re.compile(r"[-_ \t]*#.*[#*][-_ ]*")


def rows_of(text: str) -> tuple[str, ...]:
    """Of several lines, common indentation and empty first and last ones are dropped."""
    first, *rest = text.split("\n")
    if not rest:
        return _padded([first])
    if first.strip() and rest[0][:1].isspace() and any(map(str.strip, rest)):
        raise ValueError("start this map on the line below its quotes, so that its rows line up")
    return _padded([row.rstrip() for row in textwrap.dedent(text).strip("\n").split("\n")])


def levels_of(text: str, suffix: str = "") -> tuple[tuple[str, ...], ...]:
    """The maps of a level file, which blank lines, comments and notes set apart."""
    text = _LONG_COMMENT.sub(lambda comment: "\n" * comment[0].count("\n"), text)
    lines = [line.partition(";")[0].rstrip() for line in text.replace("\xa0", " ").split("\n")]
    declared = suffix.lower() in (".sok", ".xsb")
    sokoban = declared or _is_sokoban(lines)
    blocks = _runs(line and _row(line, number, sokoban) for number, line in enumerate(lines, 1))
    levels, cells = [], 0
    for level in _boards(blocks, declared) if sokoban else blocks:
        cells += len(level) * max(map(len, level))
        if cells > limits.FILE_BYTES:
            raise ValueError(f"the levels may have at most {limits.FILE_BYTES:,} cells in all")
        levels.append(level)
    if sokoban:
        _require_whole(levels)
    return tuple(map(_padded, levels))


def _runs(lines: Iterable[str]) -> Iterator[list[str]]:
    return (list(run) for filled, run in itertools.groupby(lines, bool) if filled)


def _is_sokoban(lines: Sequence[str]) -> bool:
    if any("$" in line and "#" in line and _SOKOBAN_ROW.fullmatch(line) for line in lines):
        return True
    return any(map(sok.is_level, _runs(line if sok.rows(line) else "" for line in lines)))


def _row(line: str, number: int, sokoban: bool) -> str:
    """The line, or nothing for a note. In Sokoban text, that is any line that draws no row."""
    if _FIELD.match(line) or (not sokoban and line.startswith(":: ")):
        return ""
    if sokoban and _WITHIN.fullmatch(line):
        return line
    if sokoban and not (_is_drawn(line) or sok.rows(line)):
        if (
            line.lstrip().startswith("#")
            or line.count("#") > 1
            or re.match(r" *\d+(#|\(.*#)", line)
        ):
            raise ValueError(f"line {number} is no row of a level; a comment starts with `;`")
        return ""
    if "\t" in line:
        raise ValueError(f"line {number} holds a tab, whose width is unknown; use spaces")
    return line


def _is_drawn(line: str) -> bool:
    return bool(_SOKOBAN_ROW.fullmatch(line) or _WALLED_ROW.fullmatch(line))


def _boards(blocks: Iterable[list[str]], declared: bool) -> Iterator[list[str]]:
    """A comment or a line of floor parts two boards only if there is more than one pusher."""
    for block in blocks:
        parts = list(_runs("" if _WITHIN.fullmatch(line) else line for line in block))
        if len(parts) > 1 and sum(sok.pushers(sok.rows(line)) for line in block) == 1:
            drawn = [at for at, line in enumerate(block) if not _WITHIN.fullmatch(line)]
            parts = [[line for line in block[drawn[0] : drawn[-1] + 1] if "::" not in line]]
        for part in parts:
            if "".join(part).strip("*. "):  # or else it is an ornament among the notes
                yield _decoded(part, declared)


def _decoded(lines: list[str], declared: bool) -> list[str]:
    drawn = [line for line in lines if not _WITHIN.fullmatch(line)]
    if not declared and all(map(_is_drawn, drawn)) and not sok.is_level(drawn):
        return lines
    board: list[str] = []
    cells = 0
    for line in lines:
        rows = sok.rows(line) or [line.strip("-_ ") and line]
        if (cells := cells + sum(map(len, rows))) > limits.TABLE_ENTRIES:
            raise ValueError(_TOO_LARGE)
        board += rows
    return board


def _require_whole(levels: Sequence[Sequence[str]]) -> None:
    """A stray blank line would cut a level in two, and renumber those after it."""
    if any(map(sok.pushers, levels)):
        for number, level in enumerate(levels, 1):
            if not sok.pushers(level) and all(map(_SOKOBAN_ROW.fullmatch, level)):
                raise ValueError(
                    f"map {number}, which starts {level[0]!r:.80}, has no pusher `@`; "
                    "does a blank line or a note cut a level in two?"
                )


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
