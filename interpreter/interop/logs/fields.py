"""Which columns of a table, or fields of a record, hold the parts of a step."""

import re
from collections.abc import Sequence
from datetime import datetime
from math import nan
from typing import Any, NamedTuple

from ...core.errors import InputError

_NAMES = {
    "session": "session sessionid trace traceid episode run runid case caseid conn connid "
    "connection connectionid test testcase",
    "input": "input in action request command cmd stimulus sent",
    "output": "output out response reply observation answer result received",
    "step": "step timestamp datetime time",
}
_NO_SESSION = re.compile(r"|(unnamed)?\d+|index|line|row|date|.*(time|latency|duration).*")


class Fields(NamedTuple):
    session: int | None
    input: int
    output: int
    step: int | None = None  # what tells the order of the steps
    numbered: bool = False  # whether a number there does; one called "time" may be a latency

    def moment(self, values: Sequence[Any]) -> float:
        """NaN unless it is such a number, or a date and time in ISO 8601."""
        if self.step is None or self.step >= len(values):
            return nan
        try:
            value = values[self.step]
            if isinstance(value, str) and ":" in value:
                return datetime.fromisoformat(value).timestamp()
            return float(value) if self.numbered else nan
        except (TypeError, ValueError, OverflowError):
            return nan


def fields_of(names: Sequence[str]) -> Fields | None:
    """None if these are not the names of a step's parts."""
    plain = [re.sub(r"[\W_]", "", str(name)).lower() for name in names]
    found = {part: _places(plain, part) for part in _NAMES}
    if not found["input"] or not found["output"]:
        return None
    for part in "session", "input", "output":
        if len(found[part]) > 1:
            one, other, *_ = (f"{names[place]!r:.80}" for place in found[part])
            raise InputError(f"both {one} and {other} could be the {part}; call just one {part}")
    taken = {place for places in found.values() for place in places}
    for place, name in enumerate(plain):
        if not (found["session"] or place in taken or _NO_SESSION.fullmatch(name)):
            raise InputError(
                f"nothing is called session. If {names[place]!r:.80} tells the sessions apart, "
                "call it so; if this is one long session, leave it out"
            )
    session, step = (next(iter(found[part]), None) for part in ("session", "step"))
    numbered = step is not None and plain[step] != "time"
    return Fields(session, found["input"][0], found["output"][0], step, numbered)


def _places(plain: list[str], part: str) -> list[int]:
    """A part's own name goes before those that mean the same."""
    known = [part] if part in plain else _NAMES[part].split()
    return [place for each in known for place, name in enumerate(plain) if name == each]
