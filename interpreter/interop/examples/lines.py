"""The lines of a table: finding its separator and its width, and leaving out its title."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from ...core.errors import InputError
from .rows import NEGATIVE, POSITIVE, Layout, spelling

SEPARATORS = "\t;,|"


class Line(NamedTuple):
    place: str
    fields: list[str]
    spaced: list[str]  # the fields with the spaces round them, which in a board are cells


def table_lines(text: str, layout: Layout) -> list[Line]:
    """The lines that hold data or a header, all of one width."""
    sample = text[:20_000]
    separator = max(SEPARATORS, key=lambda separator: _fit(_split(sample, separator)))
    lines = _split(text, separator)
    width = _width(lines)
    lasts = Counter(spelling(line.fields[width - 1]) for line in lines if line.fields[width - 1 :])
    repeated = (last for last, count in lasts.items() if count > 1)
    labels = {*POSITIVE, *NEGATIVE, spelling(layout.positive), *repeated}
    cells = Counter(cell for line in lines[:1000] for cell in set(line.fields))
    lines = list(dropwhile(lambda line: _is_title(line, cells, width, labels), lines))
    for place, fields, _ in lines:
        if len(fields) < width or any(fields[width:]):
            raise InputError(f"{place} has {len(fields)} fields, but most lines have {width}")
    return [Line(place, fields[:width], spaced) for place, fields, spaced in lines]


def _split(text: str, separator: str) -> list[Line]:
    padded = ' "' in text and bool(re.search(f'(?m)(?:^|[{separator}]) +"[^"{separator}\n]', text))
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=padded)
    try:
        lines = [Line(f"line {reader.line_num}", [f.strip() for f in row], row) for row in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None
    boards = {len(line.spaced[0]) for line in lines if len(line.fields) == 1 and line.fields[0]}
    return [line for line in lines if any(line.fields) or _is_blank_board(line, boards, lines)]


def _is_blank_board(line: Line, sizes: set[int], lines: list[Line]) -> bool:
    """In a table of one column, spaces alone are a board if they are as long as the others."""
    return len(line.spaced) == len(lines[-1].spaced) == 1 and len(line.spaced[0]) in sizes - {1}


def _fit(lines: list[Line]) -> tuple[int, int]:
    """The right separator splits the most lines alike."""
    width = _width(lines)
    return sum(len(line.fields) >= width > 1 for line in lines), width


def _width(lines: list[Line]) -> int:
    """How many fields most lines have, less any last ones that are always empty."""
    usual = Counter(len(line.fields) for line in reversed(lines)).most_common(1)
    width = usual[0][0] if usual else 0
    while width and not any(any(line.fields[width - 1 : width]) for line in lines):
        width -= 1
    return width


def _is_title(line: Line, cells: Counter[str], width: int, labels: set[str]) -> bool:
    """A board that is nearly empty is known by its label, or by cells that others hold too."""
    filled = [field for field in line.fields if field]
    if not filled or len(filled) > min(3, width // 2) or spelling(filled[-1]) in labels:
        return False
    return len(line.fields) < width or any(cells[cell] < 2 for cell in line.fields[: width - 1])
