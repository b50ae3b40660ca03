"""Reading a log from a table, JSON, an Abbadingo file or one of our own traces."""

import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from ...core.errors import InputError
from ...core.files import FilePath, read_foreign_text
from ...core.stamped import decode
from ...engines.automata.merging.logs import Log
from ...engines.automata.protocol import UNKNOWN
from ...engines.automata.trace import RESET, Trace
from ..traces.files import load_trace
from .fields import Columns
from .sessions import Sessions
from .tables import read_table
from .values import is_step, log_of_items

MAX_BYTES = 200_000_000

_TRACE = re.compile(r'\{[^\n]{0,40}"worldsdsl trace"')
_ABBADINGO = re.compile(r"\s*\d{1,18} +\d+ *\n")
_JSON = re.compile(r"\s*[\[{]")
_LABELS = {"1": True, "0": False, "-1": None}


def load_log(path: FilePath, columns: Columns) -> Log:
    if Path(path).is_file() and Path(path).stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: a log may have at most {MAX_BYTES:,} bytes")
    if _is_trace(path):
        trace = load_trace(path).trace
    else:
        trace, text = None, read_foreign_text(path)
    try:
        return log_of_trace(trace) if trace else parse_log(text, columns)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def _is_trace(path: FilePath) -> bool:
    """By its bytes, since a kill can tear a trace's last character in two."""
    try:
        with Path(path).open(encoding="utf-8-sig", errors="replace") as file:
            return bool(_TRACE.match(file.read(100)))
    except OSError:
        return False


def parse_log(text: str, columns: Columns) -> Log:
    """The text's first line tells its format."""
    text, found = unicodedata.normalize("NFC", text), Sessions()
    if _JSON.match(text):
        if (whole := _document(text)) is None:
            return log_of_items(_json_lines(text), "line", columns)
        return log_of_items(enumerate(whole, 1), "item", columns)
    if _ABBADINGO.match(text):
        _read_abbadingo(text, found)
    else:
        read_table(text, found, columns)
    return found.log(lambda session, line: f"line {line}")


def _lines(text: str) -> Iterator[tuple[int, str]]:
    return ((number, line) for number, line in enumerate(text.split("\n"), 1) if line.strip())


def _document(text: str) -> list[Any] | None:
    """The items, if the whole text is one list of sessions or of steps."""
    try:
        whole = decode(text, list[Any])
    except InputError as error:
        if text.lstrip().partition("\n")[0].strip() == "[":
            raise InputError(f"it is not JSON: {error}") from None
        return None
    return [whole] if is_step(whole) else whole


def _json_lines(text: str) -> Iterator[tuple[int, Any]]:
    for number, line in _lines(text):
        try:
            yield number, decode(line, Any)
        except InputError as error:
            raise InputError(f"line {number} is not JSON: {error}") from None


def _read_abbadingo(text: str, into: Sessions) -> None:
    """After a header, each line has a label, a length and a word. Only its end is seen."""
    (_, header), *lines = _lines(text)
    if len(lines) != int(header.split()[0]):
        raise InputError(
            f"its first line promises {header.split()[0]} words, but it has {len(lines)}"
        )
    for number, line in lines:
        label, *rest = line.split()
        if label not in _LABELS or rest[:1] != [str(len(rest) - 1)]:
            raise InputError(
                f"line {number} needs a label (1, 0 or -1), a length, and so many inputs"
            )
        if _LABELS[label] is not None:
            for action in rest[1:]:
                into.add(number, action, (), number)
            into.add(number, 0, (_LABELS[label],), number)


def log_of_trace(trace: Trace) -> Log:
    """Unless every sensor was read after each move, readings are steps of their own."""
    found, session, firsts = Sessions(trace.sensors, trace.actions), 0, set()
    moments = list(zip([RESET, *trace.moves], trace.readings, strict=True))
    whole = all(move == RESET or len(seen) == len(trace.sensors) for move, seen in moments[:-1])
    for time, (move, seen) in enumerate(moments):
        session += move == RESET
        if not whole:
            if move != RESET:
                found.add(session, trace.actions[move], (), time)
            for sensor, value in seen.items():
                found.add(session, sensor, (trace.values[value],), time)
        elif len(seen) == len(trace.sensors):
            output = tuple(trace.values[seen[sensor]] for sensor in range(len(seen)))
            if move == RESET:
                firsts.add(output)
            else:
                found.add(session, trace.actions[move], output, time)
    first = firsts.pop() if len(firsts) == 1 else (UNKNOWN,) * len(trace.sensors)
    return found.log(lambda session, time: f"move {time}", first)
