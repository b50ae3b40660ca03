"""Straight-line numpy source, in which each value is computed once and as far out as it can be."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from itertools import count
from typing import Any, NamedTuple

import numpy as np

from ...core import columns
from ...core.records import Records
from ...runtime.batched import grids, lanes, lists, maps, masks, numbers, painting, tables
from ...runtime.batched.rewriting import Rewriting

RUNTIME = {
    "np": np,
    "Records": Records,
    "Rewriting": Rewriting,
    "columns": columns,
    "grids": grids,
    "lanes": lanes,
    "lists": lists,
    "maps": maps,
    "masks": masks,
    "numbers": numbers,
    "painting": painting,
    "tables": tables,
}
TEMPORARY = re.compile(r"\bv\d+\b")
VARYING = re.compile(r"\b(n|[aiv]\d+)\b")  # the batch size, arguments, loop counters, temporaries
UNBOUNDED = 2**63


@dataclass(frozen=True)
class Lanes:
    """What the rows of a column stand for. Inside a comprehension there is one for each item."""

    size: str
    depth: int
    outer: Lanes | None = None
    shape: str = ""  # the lists in the outer lanes whose items these are

    def encloses(self, inner: Lanes | None) -> bool:
        return inner is not None and (self in (CONSTANT, inner) or self.encloses(inner.outer))


CONSTANT = Lanes("1", 0)
BATCH = Lanes("n", 1)


class Value(NamedTuple):
    """A column, by its name in the generated source."""

    name: str
    lanes: Lanes
    bound: int = UNBOUNDED  # no integer in it is further from zero
    items: Value | None = None  # of a list that a comprehension made
    choice: tuple[Value, Value, Value] | None = None  # the test and the two sides that made it

    def __str__(self) -> str:
        return self.name


def innermost(*values: Value) -> Lanes:
    return max((value.lanes for value in values), key=lambda lanes: lanes.depth, default=CONSTANT)


class Line(NamedTuple):
    defines: str  # or "" if it runs for its effect
    text: str


class Code:
    """One function. Users' names and strings reach it only as constants, never as source."""

    def __init__(self) -> None:
        self.lines: list[Line] = []
        self.known: dict[str, str] = {}
        self.constants = dict[str, Any](RUNTIME)
        self.names: dict[int, str] = {}  # of the constants, by identity
        self.serial = count()

    def constant(self, value: Any) -> str:
        name = self.names.setdefault(id(value), f"k{next(self.serial)}")
        self.constants[name] = value
        return name

    def value(self, text: str, lanes: Lanes, bound: int = UNBOUNDED) -> Value:
        """The result of a pure expression. One that reads only constants is computed now."""
        if text.isidentifier():
            return Value(text, lanes, bound)
        if text not in self.known and VARYING.search(text):
            self.known[text] = self.variable(text, lanes).name
        elif text not in self.known:
            self.known[text] = self.constant(eval(text, self.constants))
        return Value(self.known[text], lanes, bound)

    def variable(self, text: str, lanes: Lanes) -> Value:
        """A name of its own, for a result that may differ each time or be assigned again."""
        name = f"v{next(self.serial)}"
        self.lines.append(Line(name, f"{name} = {text}"))
        return Value(name, lanes)

    def effect(self, text: str) -> None:
        self.lines.append(Line("", text))

    def lift(self, value: Value, lanes: Lanes) -> Value:
        """The value with a row for each of some lanes that lie within its own."""
        if value.lanes == lanes:
            return value
        if value.lanes == CONSTANT or lanes.outer is None:
            return self.value(f"columns.repeat({value}, {lanes.size})", lanes, value.bound)
        return self.value(
            f"{lanes.shape}.spread({self.lift(value, lanes.outer)})", lanes, value.bound
        )

    def broadcast(self, value: Value, lanes: Lanes) -> Value:
        """Like `lift`, for numbers and masks, whose constants numpy can stretch by itself."""
        return value if value.lanes == CONSTANT else self.lift(value, lanes)

    def items(self, lists: Value) -> Value:
        if lists.items is not None:
            return lists.items
        lanes = Lanes(f"len({lists}.items)", lists.lanes.depth + 1, lists.lanes, lists.name)
        return self.value(f"{lists}.items", lanes, lists.bound)

    def gather(self, item: Value, lanes: Lanes) -> Value:
        """The reverse of `items`."""
        assert lanes.outer is not None
        item = self.lift(item, lanes)
        lists = self.value(f"{lanes.shape}.holding({item})", lanes.outer, item.bound)
        return lists._replace(items=item)

    @contextmanager
    def loop(self, header: str) -> Iterator[None]:
        outside = self.lines, self.known
        self.lines, self.known = [], dict(self.known)
        yield
        body = _indented(self.lines)
        self.lines, self.known = outside
        self.effect(f"{header}\n{body}")

    def function(self, parameters: Sequence[str], result: str) -> Callable[..., Any]:
        self.effect(f"return {result}")
        source = f"def batched({', '.join(parameters)}):\n{_indented(self.lines)}\n"
        scope = dict(self.constants)
        exec(compile(source, "<batched>", "exec"), scope)
        function: Callable[..., Any] = scope["batched"]
        function.__doc__ = source
        return function


def _indented(lines: list[Line]) -> str:
    """Drop what nothing needs, and free each column after its last use to stay in the cache."""
    local = {line.defines for line in lines}
    needed: set[str] = set()
    kept = []
    for defines, text in reversed(lines):
        if defines and defines not in needed:
            continue
        used = set(TEMPORARY.findall(text))
        if (spent := used & local - needed) and not text.startswith("return"):
            kept.append(f"del {', '.join(sorted(spent))}")
        needed |= used
        kept += reversed(text.split("\n"))
    return "\n".join(f"    {text}" for text in reversed(kept)) or "    pass"
