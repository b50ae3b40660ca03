"""Examples as a table: a row for each board, with or without a header."""

import csv
import io
import re
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from ..core.errors import InputError
from ..core.examples import Percept
from .example_rows import (
    NEGATIVE,
    POSITIVE,
    Layout,
    Row,
    drawn,
    folded,
    label_name,
    named,
    spelling,
    whole,
)

SEPARATORS = "\t;,|"
ROW_NAMES = ("", "id", "index")  # a first column so headed numbers the rows
MISSING = ("nan", "inf", "infinity", "na", "null", "?")


class Line(NamedTuple):
    place: str
    fields: list[str]


def read_csv(text: str, layout: Layout) -> list[Row]:
    lines = _table(text)
    if not lines:
        return []
    first = lines[0]
    has_header = layout.label is not None or _is_header(lines, layout)
    names = first.fields if has_header else [f"c{n + 1}" for n in range(len(first.fields))]
    label = label_name(names, layout, f"the header on {first.place}")
    at = names.index(label) if label else len(names) - 1
    start = len(named(names[:1], ROW_NAMES))
    columns = [number for number in range(start, len(names)) if number != at]
    return [
        Row(
            place,
            _percept([(names[c], whole(fields[c])) for c in columns], layout, place),
            fields[at],
        )
        for place, fields in lines
        if not (has_header and fields == names)
    ]


def _table(text: str) -> list[Line]:
    """The lines that hold data or a header, all of one width."""
    sample = text[:20_000]
    separator = max(SEPARATORS, key=lambda separator: _fit(_split(sample, separator)))
    lines = _split(text, separator)
    width = _width(lines)
    lines = list(dropwhile(lambda line: _is_title(line.fields, width), lines))
    for place, fields in lines:
        if len(fields) < width or any(fields[width:]):
            raise InputError(f"{place} has {len(fields)} fields, but most lines have {width}")
    if width == 1:
        raise InputError("there is only one column; separate fields with commas or semicolons")
    return [Line(place, fields[:width]) for place, fields in lines]


def _split(text: str, separator: str) -> list[Line]:
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True)
    try:
        lines = [Line(f"line {reader.line_num}", [f.strip() for f in fields]) for fields in reader]
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None
    return [line for line in lines if any(line.fields)]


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


def _is_title(fields: list[str], width: int) -> bool:
    filled = [field for field in fields if field]
    return len(filled) <= min(3, width // 2) and spelling(filled[-1]) not in POSITIVE + NEGATIVE


def _is_header(lines: list[Line], layout: Layout) -> bool:
    """Names differ from each other, and the last is no label."""
    names = lines[0].fields
    labels = {*POSITIVE, *NEGATIVE, spelling(layout.positive)} - {"y"}
    labels.update(spelling(line.fields[-1]) for line in lines[1:] if line.fields != names)
    return len(set(names)) == len(names) and spelling(names[-1]) not in labels


def _percept(fields: list[tuple[str, str]], layout: Layout, place: str) -> Percept:
    if layout.sensors:
        return {name: _reading(text, f"{name} on {place}") for name, text in fields}
    cells = [text or " " for _, text in fields]
    return drawn(cells[0], layout, place) if len(cells) == 1 else folded(cells, layout, place)


def _reading(text: str, place: str) -> bool | int | str:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return int(text)
    if not re.fullmatch(r"[^\W\d]\w*|\W", text) or text.lower() in MISSING:
        raise InputError(f"{place} is {text!r}; write a whole number in plain digits, or a name")
    return text
