"""Which line of a table is its header, which column its label, and which row no example.

Where the table does not tell, it is refused with the cause.
"""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from ...core.errors import InputError
from .lines import Line
from .rows import (
    LABEL_NAMES,
    NEGATIVE,
    PERCEPT_NAMES,
    POSITIVE,
    Layout,
    label_name,
    named,
    spelling,
    whole,
)

ROW_NAMES = ("", "#", "id", "index", "unnamed: 0")  # a first column so headed numbers the rows
# These often head a label, but may as well head a sensor.
LIKELY_LABELS = ("target", "y", "outcome", "result", "output", "goal", "won", "success")
SAMPLE = 1000  # rows enough to show what a column holds

_NUMBER = re.compile(r"[-+]?\.?[0-9][0-9.,]*([eE][-+]?[0-9]+)?")
_SUMMARY = re.compile(r"(?i)(grand |sub-?)?(totals?|sum|mean|average|count)\b:?")


def header_names(line: Line) -> list[str]:
    """numpy writes its header as a comment."""
    return [re.sub(r"^#+ *(?=\w)", "", line.fields[0]), *line.fields[1:]]


def has_header(lines: Sequence[Line], layout: Layout) -> bool:
    """A header is known by its names, or by fields that are unlike those below them."""
    first, names = lines[0], header_names(lines[0])
    below = [line.fields for line in lines[1:SAMPLE] if line.fields != first.fields]
    held = {field for row in below for field in row}
    customary = named(names, (*LABEL_NAMES, *PERCEPT_NAMES, *LIKELY_LABELS))
    if layout.label is not None or any(len(n) > 1 and n not in held for n in customary):
        return True
    width = len(names) - layout.labelled
    if not below or (width == 1 and not layout.sensors and not layout.labelled):
        return False
    alike = _alike(first.fields[:width], below, layout)
    if layout.labelled:
        if len(names) > 4 and is_series(names[1:]) and names[0] not in held:
            return True
        labels = {*POSITIVE, *NEGATIVE, spelling(layout.positive)} - {"y"}
        if spelling(names[-1]) in labels | {spelling(row[-1]) for row in below}:
            return not any(alike) and _are_names(names[:width], below, layout)
        shuffled = all(sorted(row[:width]) == sorted(names[:width]) for row in below)
        if is_series(names) or (is_series(names[:width]) and not shuffled):
            return True  # but where each board shuffles these tiles, it may be the solved one
        if sum(alike) > width / 2 and not is_series(names[:width]):
            return False
    elif all(alike) or len(set(names)) < len(names):
        return False
    if not any(alike):
        return True
    advice = "If it is a header, name the label's column with --label; if not, " * layout.labelled
    raise InputError(
        f"{first.place} may be a header or a board. {advice}head the columns c1, c2 and so on"
    )


def _alike(fields: list[str], below: list[list[str]], layout: Layout) -> list[bool]:
    """For each field that is not blank, whether it could stand in the rows below."""
    columns = [{_form(row[at], layout) for row in below} for at in range(len(fields))]
    if not layout.sensors and len(fields) == 1:
        symbols = set("".join(columns[0]))
        return [sum(char in symbols for char in fields[0]) >= len(fields[0]) * 0.75]
    if not layout.sensors:
        columns = [set().union(*columns)] * len(fields)
    pairs = zip(fields, columns, strict=True)
    return [_form(field, layout) in held for field, held in pairs if field or "" in held]


def _form(field: str, layout: Layout) -> str:
    """As readings all numbers are alike, and so are both bools."""
    if layout.sensors and _NUMBER.fullmatch(field):
        return "0"
    return "true" if layout.sensors and field.lower() in ("true", "false") else whole(field)


def _are_names(fields: list[str], below: list[list[str]], layout: Layout) -> bool:
    """For a line that ends in what could be a label, such as `c1,c2,c3,c4,win`."""
    cells = {_form(cell, layout) for row in below for cell in row[: len(fields)]}
    if layout.sensors:
        return bool(cells & {"0", "true"})
    return max(map(len, cells)) == 1 and (min(map(len, fields)) > 1 or is_series(fields))


def is_series(names: Sequence[str]) -> bool:
    """As in a, b, c or c1, c2, c3, after a blank that heads the rows' numbers."""
    names = names[1:] if names and not names[0] else names
    if len(names) < 3:
        return False
    if all(len(name) == 1 and name.isalpha() for name in names):
        return all(ord(second) == ord(first) + 1 for first, second in pairwise(names))
    return all(
        second == re.sub("[0-9]{1,9}$", lambda number: str(int(number[0]) + 1), first) != first
        for first, second in pairwise(names)
    )


def label_column(names: list[str], rows: Sequence[Line], layout: Layout, place: str) -> int | None:
    """The column that is named as the label, or else the last if no other is as likely."""
    if label := label_name(names, layout, place):
        return names.index(label)
    start, last = len(named(names[:1], ROW_NAMES)), len(names) - 1
    if named(names[start : start + 1], ["target"]) and (layout.labelled or not layout.sensors):
        return start
    if not layout.labelled:
        return None
    if not named(names[last:], LIKELY_LABELS):
        for at in range(start, last):
            if _rivals_the_last(at, start, names, rows, layout):
                raise InputError(
                    f"{place} names no label, and it may be {names[at]!r} or {names[last]!r}; "
                    "name its column with --label"
                )
    return last


def _rivals_the_last(
    at: int, start: int, names: list[str], rows: Sequence[Line], layout: Layout
) -> bool:
    """It could hold labels, and is named like one or stands out at the front."""
    is_coordinate = names[at].lower() == "y" and named(names, ["x"])
    likely = names[at].lower() in LIKELY_LABELS and not is_coordinate
    if not likely and at != start:
        return False
    values = [{spelling(row.fields[n]) for row in rows[:SAMPLE]} for n in range(len(names))]
    truths = values[at] <= {*POSITIVE, *NEGATIVE} and not {"0", "-1"} <= values[at]
    if not truths and spelling(layout.positive) not in values[at]:
        return False
    first, second, before, last = (_pattern(names[n]) for n in (at, at + 1, -2, -1))
    if layout.sensors:
        return likely or (first != before == last and "0" in last)
    return likely or (first != second and any(values[-1] & held for held in values[at + 1 : -1]))


def _pattern(name: str) -> str:
    return re.sub(r"[0-9]+", "0", re.sub(r"[^\W\d]", "a", name))


def require_examples(rows: Sequence[Line], columns: list[int], at: int | None) -> None:
    """Refuses a row of totals or of units. It comes last, or has a label of its own."""
    if len(rows) < 3:
        return
    labels = Counter(row.fields[at] for row in rows) if at is not None else Counter()
    rare = {label for label, count in labels.items() if count == 1 and len(labels) <= 20}
    for row in rows:
        is_rare = at is not None and row.fields[at] in rare
        if not is_rare and row is not rows[-1]:
            continue
        others = [other.fields for other in rows if other is not row]
        if _is_a_note(row, others, columns) or (
            at is not None and is_rare and _adds_up(row, others, columns, at)
        ):
            raise InputError(
                f"{row.place} ({', '.join(filter(None, row.fields)):.60}) looks like a total or "
                "a note, and not like an example; remove it"
            )


def _is_a_note(row: Line, others: list[list[str]], columns: list[int]) -> bool:
    """It opens with a word such as Total, or holds a word where the rest hold single symbols."""
    first = row.fields[0]
    if _SUMMARY.match(first) and all(fields[0] != first for fields in others):
        return True
    if not any(len(row.fields[n]) > 2 and row.fields[n][0].isalpha() for n in columns):
        return False
    return all(len(fields[n]) <= 1 for fields in others for n in columns)


def _adds_up(row: Line, others: list[list[str]], cells: list[int], at: int) -> bool:
    """Its label is a number among words, or it holds the sums of the columns."""
    labels = {whole(fields[at]) for fields in others}
    if not _NUMBER.fullmatch(row.fields[at]):
        return False
    if not any(map(_NUMBER.fullmatch, labels)):
        return True
    return labels == {"0", "1"} and all(_is_sum(row, others, n) for n in (*cells, at))


def _is_sum(row: Line, others: list[list[str]], column: int) -> bool:
    total, *parts = (whole(fields[column]) for fields in (row.fields, *others))
    if not all(re.fullmatch("-?[0-9]{1,18}", part) for part in parts):
        return not total
    return total in ("", str(sum(map(int, parts))))
