"""Which columns of a table, or fields of a record, hold the parts of a step."""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

from ...core.errors import InputError

_NAMES = {
    "session": "session sessionid trace traceid episode run runid case caseid conn connid "
    "connection connectionid test testcase",
    "input": "input in action request command cmd stimulus sent",
    "output": "output out response reply observation answer result received",
    "step": "step timestamp datetime ts time",
}
_NO_SESSION = re.compile(r"|(unnamed)?\d+|index|line|row|date|.*(time|latency|duration).*")


class Fields(NamedTuple):
    session: int | None
    input: int
    output: int
    step: int | None = None  # what tells the order of the steps
    numbered: bool = False  # whether a number there does; one called "time" may be a latency

    def time(self, values: Sequence[Any]) -> Any:
        value = None if self.step is None or self.step >= len(values) else values[self.step]
        return text if ":" in (text := str(value)) else value if self.numbered else None


class Columns:
    """The names that a user gives, as `part=name, ...`. An empty name says that there is none."""

    def __init__(self, text: str = "") -> None:
        self.given: dict[str, str] = {}
        for pair in filter(str.strip, str(text).split(",")):
            part, sign, name = map(str.strip, pair.partition("="))
            if not sign or part not in _NAMES or part in self.given:
                raise InputError(
                    f"columns are pairs such as session=user, at most one each for "
                    f"{', '.join(_NAMES)}; {pair.strip()!r:.80} is none"
                )
            self.given[part] = name
        self._wanted = dict.fromkeys(["input", "output", *filter(self.given.get, self.given)])

    def lacking(self, names: Sequence[str]) -> str:
        """Why `fields_of` gives None."""
        part = next(part for part in self._wanted if not self._places([*map(_plain, names)], part))
        listed = ", ".join(f"{name!r:.40}" for name in names[:12])
        return (
            f"nothing called {self.given.get(part) or part!r} among {listed}; "
            "say which is which, as in --columns 'session=user, input=call, output=status'"
        )

    def fields_of(self, names: Sequence[str]) -> Fields | None:
        """None if these are not the names of a step's parts."""
        plain = [*map(_plain, names)]
        found = {part: self._places(plain, part) for part in _NAMES}
        if not all(found[part] for part in self._wanted):
            return None
        for part in "session", "input", "output":
            if len(found[part]) > 1:
                one, other, *_ = (f"{names[place]!r:.80}" for place in found[part])
                raise InputError(
                    f"both {one} and {other} could be the {part}; choose with --columns {part}=NAME"
                )
        taken = {place for places in found.values() for place in places}
        spare = [
            f"{names[place]!r:.80}"
            for place, name in enumerate(plain)
            if place not in taken and not _NO_SESSION.fullmatch(name)
        ]
        if spare and not found["session"] and "session" not in self.given:
            raise InputError(
                f"nothing is called session. If {' or '.join(spare[:5])} tells the sessions apart, "
                "give --columns session=NAME; if this is one long session, --columns session="
            )
        session, step = (next(iter(found[part]), None) for part in ("session", "step"))
        numbered = step is not None and ("step" in self.given or plain[step] != "time")
        return Fields(session, found["input"][0], found["output"][0], step, numbered)

    def _places(self, plain: list[str], part: str) -> list[int]:
        """A name that was given goes first, then the part's own, then those that mean the same."""
        if part in self.given:
            known = [_plain(self.given[part])] if self.given[part] else []
        else:
            free = set(plain).difference(map(_plain, self.given.values()))
            known = [part] if part in free else [n for n in _NAMES[part].split() if n in free]
        return [place for each in known for place, name in enumerate(plain) if name == each]


def _plain(name: object) -> str:
    return re.sub(r"[\W_]", "", str(name)).lower()
