"""Trace files: a header line, then a line of JSON for each move and reading."""

import codecs
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import msgspec

from ...core.errors import InputError
from ...core.files import FilePath
from ...core.readings import from_json
from ...core.stamped import Stamp, decode, decode_stamped, encode, require_distinct
from ...engines.automata.trace import RESET, Trace

VERSION = 1


class _Header(Stamp):
    actions: tuple[str, ...]
    sensors: tuple[str, ...]


class Event(msgspec.Struct, omit_defaults=True, forbid_unknown_fields=True):
    act: str | None = None
    sense: str | None = None
    value: Any = msgspec.UNSET
    reset: bool = False


class TraceFile(NamedTuple):
    trace: Trace
    length: int  # the bytes that hold the trace, up to but not including their last newline
    doubtful: Event | None  # a last move that was begun and never confirmed


def header(actions: Sequence[str], sensors: Sequence[str]) -> str:
    return encode(_Header("worldsdsl trace", VERSION, (*actions,), (*sensors,))).decode() + "\n"


def load_trace(path: FilePath) -> TraceFile:
    try:
        return parse_trace(Path(path).read_bytes())  # bytes: a kill can tear a character in two
    except OSError as error:
        raise InputError(f"cannot read {path}: {error.strerror}") from None
    except InputError as error:
        raise InputError(f"{path}: {error}") from None


def parse_trace(data: bytes) -> TraceFile:
    first, *lines = data.removeprefix(codecs.BOM_UTF8).split(b"\n")
    names = decode_stamped(first, _Header, "trace", VERSION)
    require_distinct("action", names.actions)
    require_distinct("sensor", names.sensors)
    trace = Trace(names.actions, names.sensors)
    length, doubtful = len(data), None
    if lines:
        last = _unless_torn(lines[-1])
        if last is None or last.sense is None:
            length, doubtful = length - len(lines.pop()) - 1, last
    for number, line in enumerate(lines, 2):
        try:
            if line.strip():
                _add(trace, decode(line, Event))
        except InputError as error:
            raise InputError(f"line {number} of the trace is damaged: {error}") from None
    return TraceFile(trace, length, doubtful)


def _unless_torn(line: bytes) -> Event | None:
    try:
        return decode(line, Event)
    except InputError:
        return None


def _add(trace: Trace, event: Event) -> None:
    match event:
        case Event(str(action), None, msgspec.UNSET, False):
            trace.add_move(_number("action", action, trace.actions))
        case Event(None, None, msgspec.UNSET, True):
            trace.add_move(RESET)
        case Event(None, str(sensor), value, False) if value is not msgspec.UNSET:
            trace.add_reading(_number("sensor", sensor, trace.sensors), from_json(value))
        case _:
            raise InputError('it needs "act", or "reset", or both "sense" and "value"')


def _number(kind: str, name: str, names: Sequence[str]) -> int:
    if name not in names:
        raise InputError(f"the header lists no {kind} {name!r:.80}")
    return names.index(name)
