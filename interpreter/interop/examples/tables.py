"""Examples as a table: a row for each board, with or without a header."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from datetime import date

from ...core.errors import InputError
from ...core.examples import Percept
from .columns import (
    ROW_NAMES,
    SAMPLE,
    has_header,
    header_names,
    is_series,
    label_column,
    require_examples,
)
from .lines import Line, table_lines
from .rows import NO_LABEL, PERCEPT_NAMES, WHOLE, Layout, Row, drawn, folded, named, whole

Reading = bool | int | float | date | str | None

_MOST_FRACTIONS = 12  # that could be symbols on a board
_DATE = re.compile(
    r"[0-9]{4}[-/][0-9]{2}[-/][0-9]{2}([T ][0-9][0-9:.+Z-]*)?"
)  # the time is dropped
_OTHERS = ("true", "false", "inf", "-inf", "infinity")
_NUMERIC = re.compile(r"\W{0,2}[0-9][0-9.,' ]*(\W|[eE][-+]?[0-9]+)?")  # with any sign of a unit
# 1,250 may be a thousand and more, so it is not read as a fraction.
_FRACTION = re.compile(
    r"[-+]?([0-9]*\.[0-9]+|(?![1-9][0-9]{0,2},[0-9]{3}$)[0-9]+,[0-9]+|[0-9]+(?=[eE]))"
    r"([eE][-+]?[0-9]+)?"
)


def read_csv(text: str, layout: Layout) -> list[Row]:
    lines = table_lines(text.replace("\xa0", " "), layout)
    if not lines:
        return []
    first, place = lines[0], f"the header on {lines[0].place}"
    if layout.labelled and len(first.fields) == 1:
        raise InputError("there is only one column; separate fields with commas or semicolons")
    names = [f"c{n + 1}" for n in range(len(first.fields))]
    if has_header(lines, layout):
        names, lines = header_names(first), [line for line in lines if line.fields != first.fields]
    at = label_column(names, lines, layout, place)
    columns = _columns(names, at, layout, place)
    require_examples(lines, columns, at)
    if layout.sensors:
        readings = {names[n]: _readings(lines, n, names[n]) for n in columns}
        percepts: list[Percept] = [
            {name: read[n] for name, read in readings.items()} for n in range(len(lines))
        ]
    elif len(columns) == 1:
        percepts = _drawn_boards(lines, columns[0], layout)
    else:
        _require_symbols(lines, columns)
        percepts = [_percept(line, columns, layout) for line in lines]
    return [
        Row(line.place, percept, None if at is None else line.fields[at])
        for line, percept in zip(lines, percepts, strict=True)
    ]


def _columns(names: list[str], label: int | None, layout: Layout, place: str) -> list[int]:
    """Those that hold the percept. Beside a whole board, as in JSON, others are left out."""
    columns = [n for n in range(len(named(names[:1], ROW_NAMES)), len(names)) if n != label]
    chosen = [names[n] for n in columns]
    if layout.sensors:
        for name in (name for name, count in Counter(chosen).items() if count > 1):
            raise InputError(f"{place} has two columns named {name!r}; rename one")
    elif len(boards := named(chosen, PERCEPT_NAMES)) == 1:
        return [names.index(boards[0])]
    else:
        _require_reading_order(chosen, place)
    return columns


def _require_reading_order(names: list[str], place: str) -> None:
    """Sorting names as text puts c10 before c2, which would scramble every board."""
    parts = [re.fullmatch(r"(\D*)([0-9]{1,9})", name) for name in names]
    numbered = [(part[1], int(part[2])) for part in parts if part]
    if len(names) > 3 and is_series(sorted(names)) and len(max(names)) == 1:  # a, b, c, d
        numbered = [("", ord(name)) for name in names]
    if len(numbered) == len(names) and len({stem for stem, _ in numbered}) == 1:
        for at in (n for n in range(1, len(names)) if numbered[n] < numbered[n - 1]):
            raise InputError(
                f"{place} has {names[at - 1]} before {names[at]}, but cells are "
                "taken in reading order; put the columns in order, or rename them"
            )


def _require_symbols(lines: Sequence[Line], columns: list[int]) -> None:
    """Four or nine measurements would pass for the cells of a board."""
    cells = {whole(line.fields[n]) for line in lines[:SAMPLE] for n in columns}
    if sum(map(bool, map(_FRACTION.fullmatch, cells))) > _MOST_FRACTIONS:
        raise InputError("the columns hold measurements, not the cells of a board; give --sensors")


def _percept(line: Line, columns: list[int], layout: Layout) -> Percept:
    place, texts = line.place, [whole(line.fields[n]) for n in columns]
    if not layout.labelled and not all(texts):
        # A board with no label and no symbols could not be told from an empty row.
        raise InputError(f"{place} has an empty cell; without labels, give each cell a symbol")
    return folded([text or " " for text in texts], layout, place)


def _drawn_boards(lines: Sequence[Line], column: int, layout: Layout) -> list[Percept]:
    """Spaces round a board are cells, unless the boards are rectangles only without them."""
    try:
        return _rectangles(lines, [line.spaced[column] for line in lines], layout)
    except InputError:
        boards = [line.fields[column] for line in lines]
        padding = {len(line.spaced[column]) - len(line.fields[column]) for line in lines}
        if any(" " in board for board in boards) or (len(padding) > 1 and max(padding) > 2):
            raise
        return _rectangles(lines, boards, layout)


def _rectangles(lines: Sequence[Line], boards: list[str], layout: Layout) -> list[Percept]:
    grids = [drawn(b or " ", layout, line.place) for line, b in zip(lines, boards, strict=True)]
    size = max(map(len, boards), default=0)
    flat = "".join(boards)
    fragile = flat.isdigit() or (" " in flat and "/" not in flat and "\n" not in flat)
    for line, board, grid in zip(lines, boards, grids, strict=True):
        if len(set(map(len, grid))) > 1:
            raise InputError(f"{line.place} has a board whose rows differ in length")
        if fragile and len(board) < size:
            raise InputError(
                f"{line.place} has a board of {len(board)} cells, and others have {size}, as if "
                "it had lost spaces or zeros; if sizes do differ, set rows apart with /"
            )
    return list(grids)


def _readings(lines: Sequence[Line], column: int, name: str) -> list[Reading]:
    """A column of dates, of names or of numbers. One that often holds words is all names."""
    texts = [line.fields[column] for line in lines]
    counts = Counter(text for text in texts if text.lower() not in NO_LABEL)
    words = sum(n for text, n in counts.items() if not _is_numeric(text))
    if counts and all(map(_DATE.fullmatch, counts)):
        read: Callable[[str], Reading] = _date
    elif words > max(counts.total() / 10, 1) or words == counts.total():
        read = whole
    else:
        read = _number
    values: dict[str, Reading] = {}
    for text in counts:
        try:
            values[text] = read(text)
        except ValueError as error:
            place = lines[texts.index(text)].place
            raise InputError(f"{name} on {place} is {text!r}; {error}") from None
    return list(map(values.get, texts))


def _is_numeric(text: str) -> bool:
    is_date = re.fullmatch(r"[0-9]{1,2}\.[0-9]{1,2}\.[0-9]{2,4}", text)
    return bool(_NUMERIC.fullmatch(text) and not is_date) or text.lower() in _OTHERS


def _date(text: str) -> date:
    return date.fromisoformat(text[:10].replace("/", "-"))


def _number(text: str) -> Reading:
    text = whole(text)
    if WHOLE.fullmatch(text):
        return int(text)
    if _FRACTION.fullmatch(text):
        return float(text.replace(",", "."))
    if text.lower() in ("true", "false"):
        return text.lower() == "true"
    raise ValueError("the column holds numbers, so write one in plain digits, or leave it empty")
