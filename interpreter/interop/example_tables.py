"""Examples as a table: a row for each board, with or without a header."""

import csv
import io
import re
import unicodedata
from collections import Counter
from itertools import dropwhile
from typing import NamedTuple

from ..core.errors import InputError
from ..core.examples import Percept
from .example_rows import (
    NEGATIVE,
    PERCEPT_NAMES,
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
MISSING = ("nan", "inf", "infinity", "na", "n/a", "null", "?")


class Line(NamedTuple):
    place: str
    fields: list[str]


def read_csv(text: str, layout: Layout) -> list[Row]:
    lines = _table(text, layout)
    if not lines:
        return []
    first = lines[0]
    if layout.labelled and len(first.fields) == 1:
        raise InputError("there is only one column; separate fields with commas or semicolons")
    has_header = layout.label is not None or _is_header(lines, layout)
    names = first.fields if has_header else [f"c{n + 1}" for n in range(len(first.fields))]
    label = label_name(names, layout, f"the header on {first.place}")
    at = names.index(label) if label else len(names) - 1 if layout.labelled else None
    start = len(named(names[:1], ROW_NAMES))
    columns = [number for number in range(start, len(names)) if number != at]
    if has_header and not layout.sensors:
        _require_reading_order([names[c] for c in columns], first.place)
    return [
        Row(
            place,
            _percept([(names[c], whole(fields[c])) for c in columns], layout, place),
            None if at is None else fields[at],
        )
        for place, fields in lines
        if not (has_header and fields == names)
    ]


def _table(text: str, layout: Layout) -> list[Line]:
    """The lines that hold data or a header, all of one width."""
    sample = text[:20_000]
    separator = max(SEPARATORS, key=lambda separator: _fit(_split(sample, separator)))
    lines = _split(text, separator)
    width = _width(lines)
    lasts = Counter(spelling(line.fields[width - 1]) for line in lines if line.fields[width - 1 :])
    repeated = (last for last, count in lasts.items() if count > 1)
    labels = {*POSITIVE, *NEGATIVE, spelling(layout.positive), *repeated}
    lines = list(dropwhile(lambda line: _is_title(line.fields, width, labels), lines))
    for place, fields in lines:
        if len(fields) < width or any(fields[width:]):
            raise InputError(f"{place} has {len(fields)} fields, but most lines have {width}")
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


def _is_title(fields: list[str], width: int, labels: set[str]) -> bool:
    """A board that is nearly empty is known by its label."""
    filled = [field for field in fields if field]
    return len(filled) <= min(3, width // 2) and spelling(filled[-1]) not in labels


def _is_header(lines: list[Line], layout: Layout) -> bool:
    """Names differ from each other, and the last is no label."""
    names = lines[0].fields
    if not layout.labelled:
        return _holds_no_cells(lines, layout)
    labels = {*POSITIVE, *NEGATIVE, spelling(layout.positive)} - {"y"}
    labels.update(spelling(line.fields[-1]) for line in lines[1:] if line.fields != names)
    return len(set(names)) == len(names) and spelling(names[-1]) not in labels


def _holds_no_cells(lines: list[Line], layout: Layout) -> bool:
    """With no label to go by, a header is known by names that the rows below never hold."""
    place, names = lines[0]
    if len(names) == 1 and not layout.sensors:
        return bool(named(names, PERCEPT_NAMES))
    if len(set(names)) < len(names):
        return False
    below = {field for line in lines[1:] if line.fields != names for field in line.fields}
    unseen = {name for name in names if name and name not in below}
    if unseen and unseen != {name for name in names if name}:
        raise InputError(f"{place} may be a header or a board; head the columns c1, c2 and so on")
    return bool(unseen)


def _require_reading_order(names: list[str], place: str) -> None:
    """Sorting names as text puts c10 before c2, which would scramble every board."""
    parts = [re.fullmatch(r"(\D*)([0-9]{1,9})", name) for name in names]
    numbered = [(part[1], int(part[2])) for part in parts if part]
    if len(numbered) == len(names) and len({stem for stem, _ in numbered}) == 1:
        for at in (n for n in range(1, len(names)) if numbered[n] < numbered[n - 1]):
            raise InputError(
                f"the header on {place} has {names[at - 1]} before {names[at]}, but cells are "
                "taken in reading order; put the columns in order, or rename them"
            )


def _percept(fields: list[tuple[str, str]], layout: Layout, place: str) -> Percept:
    if layout.sensors:
        return {name: _reading(text, f"{name} on {place}") for name, text in fields}
    if not layout.labelled and not all(text for _, text in fields):
        # A board with no label and no symbols could not be told from an empty row.
        raise InputError(f"{place} has an empty cell; without labels, give each cell a symbol")
    cells = [text or " " for _, text in fields]
    return drawn(cells[0], layout, place) if len(cells) == 1 else folded(cells, layout, place)


def _reading(text: str, place: str) -> bool | int | str:
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    if re.fullmatch(r"[-+]?[0-9]{1,18}", text):
        return int(text)
    if not re.fullmatch(r"[^\W\d].*|\W", text) or text.lower() in MISSING:
        raise InputError(f"{place} is {text!r}; write a whole number in plain digits, or a name")
    return unicodedata.normalize("NFC", text)
