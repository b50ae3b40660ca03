"""Any name and any reading, as a program spells it. No text of a model's becomes code."""

import json
import re
import unicodedata
from collections.abc import Hashable, Iterable, Iterator, Sequence

from ...core.readings import distinct, to_json
from ...syntax.mistakes import RESERVED

_WIDTH = 88
_LONGEST_CHAIN = 50  # of `|`, each of which nests a level deeper
_UNFIT = {*RESERVED, "true", "false", "none", "random", "_"}


def is_name(text: str) -> bool:
    return text.isascii() and text.isidentifier() and text not in _UNFIT


def is_plain(value: Hashable) -> bool:
    """Whether it is text that can stand between quotes as it is."""
    return (
        isinstance(value, str)
        and value.isprintable()
        and unicodedata.is_normalized("NFC", value)
        and not {*"\"'"} <= {*value}
    )


def text(plain: str) -> str:
    return f"'{plain}'" if '"' in plain else f'"{plain}"'


def declared(name: str) -> str:
    """The name of an action or a sensor."""
    if is_name(name):
        return name
    escaped = json.dumps(name, ensure_ascii=not is_plain(name))[1:-1]
    return '"' + re.sub(r"\\.", lambda m: r"\u0022" if m[0] == r"\"" else m[0], escaped) + '"'


def comment(remark: str) -> str:
    return "# " + "".join(c if c.isprintable() else " " for c in remark)


def bracketed(before: str, items: Sequence[str], after: str, joint: str = ",") -> Iterator[str]:
    """On one line if they fit. `before` opens a bracket, and `after` closes it."""
    if len(line := before + f"{joint} ".join(items) + after) <= _WIDTH:
        yield line
        return
    yield before
    line = "   "
    for item in (*(item + joint for item in items[:-1]), items[-1]):
        if line.strip() and len(line) + len(item) >= _WIDTH:
            yield line
            line = "   "
        line += f" {item}"
    yield from (line, after)


def indented(lines: Iterable[str]) -> Iterator[str]:
    return (line and f"    {line}" for line in lines)


def enumeration(name: str, members: Sequence[str]) -> Iterable[str]:
    if len(line := f"type {name} = {' | '.join(members)}") <= _WIDTH:
        return [line]
    members = list(members)
    for first in range(0, len(members) * (len(members) > _LONGEST_CHAIN), _LONGEST_CHAIN):
        last = min(first + _LONGEST_CHAIN, len(members)) - 1
        members[first] = "(" + members[first]
        members[last] += ")"
    return bracketed(f"type {name} = (", members, ")", " |")


class Names:
    """Gives out names that hide no sensor, and that no keyword or built-in has."""

    def __init__(self, sensors: Iterable[str]) -> None:
        self.taken = set(sensors)

    def new(self, prefix: str, about: str = "") -> str:
        stem = "_".join([prefix, *re.findall("[A-Za-z0-9]+", about[:30])])
        name, count = stem, 1
        while name in self.taken:
            count += 1
            name = f"{stem}_{count}"
        self.taken.add(name)
        return name


class Readings:
    """A finite type that holds these values. `lines` declare it, if it needs that."""

    def __init__(self, values: Iterable[Hashable], names: Names, about: str = "") -> None:
        shown = distinct(values)
        present = [value for value in shown if value is not None]
        numbers = [value for value in present if type(value) is int and abs(value) < 10**18]
        self.lines: Iterable[str] = ()
        self._spelt = {(type(value), value): str(value).lower() for value in shown}
        if all(isinstance(value, bool) for value in present):
            self.type = "bool"
        else:
            self.type = names.new("Reading", about)
            if len(numbers) == len(present):
                self.lines = [f"type {self.type} = {min(numbers)}..{max(numbers)}"]
            else:
                self.lines = enumeration(self.type, self._members(present, names))
        self.type += "?" * (None in shown)

    def __getitem__(self, value: Hashable) -> str:
        return self._spelt[type(value), value]

    def _members(self, values: Sequence[Hashable], names: Names) -> list[str]:
        names.taken.update(map(str, filter(is_plain, values)))
        members = []
        for value in values:
            if is_plain(value):
                member = self._spelt[type(value), value] = text(str(value))
            else:
                data = json.dumps(to_json(value)).replace("'", r"\u0027")
                name = self._spelt[type(value), value] = names.new("shows", data)
                member = f"{name}(json = '{data}')"
            members.append(member)
        return members
