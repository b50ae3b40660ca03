"""Sokoban rows in the SOK format: run lengths, `|` between rows, and letters for glyphs."""

import re
from collections import Counter
from collections.abc import Sequence

MAX_GROWTH = 100  # how many times longer than its line a row may be, so a small file stays small

_LINE = re.compile(r"[-_ #@+$*.pPbBo0-9()|]+")
_RUN = re.compile(r"([0-9]*)(.)")
_STANDARD = str.maketrans("pPbBo-_", "@+$*.  ")
_WALLED = re.compile(r" *([#*](.*[#*])? *)?")


def rows(line: str) -> list[str]:
    """The rows that a line draws, in the standard glyphs; none if it is not a line of a board."""
    if not _LINE.fullmatch(line) or not any(glyph in line for glyph in "#@$|"):
        return []
    drawn = _expanded(line.removesuffix("|")).translate(_STANDARD).split("|")
    walled = "#" in line and all(map(_WALLED.fullmatch, drawn))
    is_board = walled or (any(glyph in line for glyph in "@$") and not re.search("[pPbBo]", line))
    return [row.rstrip() for row in drawn] if is_board and drawn != [""] else []


def pushers(board: Sequence[str]) -> int:
    return sum(row.count("@") + row.count("+") for row in board)


def is_level(lines: Sequence[str]) -> bool:
    """Whether the lines are a Sokoban level, and no other game's map with digits or letters."""
    drawn = [rows(line) for line in lines]
    board = [row for each in drawn for row in each]
    if not all(drawn) or not pushers(board):
        return False
    if any(re.match(r"[0-9]+#|.*#\|", line) for line in lines):
        return any("$" in row or "*" in row for row in board)
    is_rectangle = len(lines) > 2 and len(set(map(len, lines))) == 1
    is_bent = is_rectangle and any(
        len(_expanded(line)) != len(_expanded(lines[0])) for line in lines
    )
    return _is_balanced(board) and not is_bent


def _is_balanced(board: Sequence[str]) -> bool:
    """There are boxes, and a target for each."""
    count = Counter("".join(board))
    return count["$"] == count["."] + count["+"] and count["$"] + count["*"] > 0


def _expanded(line: str) -> str:
    """`3#2(-$)` is `###-$-$`. Nothing, if it is too long, or a bracket or a count is left open."""
    if not re.search("[0-9()]", line):
        return line
    groups: list[tuple[int, str]] = []  # for each open bracket, its count and the text before it
    text = ""
    for digits, glyph in _RUN.findall(line):
        count = int(digits[:9] or 1)
        if glyph == "(":
            groups.append((count, text))
            text = ""
            continue
        if glyph.isdigit() or not count or (glyph == ")" and (digits or not groups)):
            return ""
        if glyph == ")":
            glyph, (count, text) = text, groups.pop()
        if len(text) + count * len(glyph) > MAX_GROWTH * len(line) or len(groups) > 20:
            return ""
        text += count * glyph
    return "" if groups else text
