"""Logs as tables: a row for each step, with its session, input and output."""

import csv
import io
from collections.abc import Iterator
from itertools import islice

from ...core.errors import InputError
from .fields import Columns, Fields
from .sessions import Sessions

_SEPARATORS = ",;\t|"
_HEAD = 50  # rows in which a header is looked for

_Row = tuple[int, list[str]]


def read_table(text: str, into: Sessions, columns: Columns) -> None:
    text = text.replace("\xa0", " ")
    sample = text[:20_000]
    separator = max(_SEPARATORS, key=lambda each: _fit(sample, each, columns))
    head = list(islice(_rows(text, separator), _HEAD))
    after, header, fields = _header(head, columns)
    width, (session, action, output, *_) = len(header or head[0][1]), fields
    for line, row in _rows(text, separator):
        if line <= after:
            continue
        try:
            if len(row) != width and (
                len(row) <= max(action, output, session or 0) or any(row[width:])
            ):
                raise InputError(f"it has {len(row)} fields, not {width}")
            if row == header:
                raise InputError("it repeats the header; take it out")
            if (name := session is None or row[session]) == "":
                raise InputError("the session is empty")
            into.add(name, row[action], row[output], line, fields.time(row))
        except InputError as error:
            raise InputError(f"line {line}: {error}") from None


def _header(head: list[_Row], columns: Columns) -> tuple[int, list[str], Fields]:
    """Its line and its names. Without a header, the columns come in the usual order."""
    for line, row in head:
        if fields := columns.fields_of(row):
            return line, row, fields
    if not head:
        raise InputError("the log has no steps")
    (line, first), *rest = head
    if columns.given or len(first) not in (2, 3):
        raise InputError(f"line {line} has {columns.lacking(first)}")
    if rest and not any(a == b for _, row in rest for a, b in zip(first, row, strict=False)):
        raise InputError(f"line {line} looks like a header, but has {columns.lacking(first)}")
    return 0, [], Fields(0, 1, 2) if first[2:] else Fields(None, 0, 1)


def _rows(text: str, separator: str) -> Iterator[_Row]:
    """Those that hold anything."""
    reader = csv.reader(io.StringIO(text), delimiter=separator, skipinitialspace=True, strict=False)
    try:
        for row in reader:
            if any(row := [*map(str.strip, row)]):
                yield reader.line_num, row
    except csv.Error as error:
        raise InputError(f"line {reader.line_num} is not CSV: {error}") from None


def _fit(sample: str, separator: str, columns: Columns) -> tuple[bool, int]:
    """The right separator finds a header, or else splits the most rows."""
    rows = [row for _, row in islice(_rows(sample, separator), _HEAD)]
    return any(map(columns.fields_of, rows)), sum(len(row) > 1 for row in rows)
