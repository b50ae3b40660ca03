"""One check of a file, which keeps the scope at each place and where each name was declared."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator
from functools import lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from ..api import calls as calls  # tells the checker of them
from ..check import expressions, modules
from ..check.scope import Checker, Entry, Members, Scope, Variable
from ..check.types import Type
from ..compile import constants
from ..core.errors import InputError
from ..diagnostics.diagnostic import Diagnostic, DslError
from ..diagnostics.source import Source, Span
from ..syntax import tree
from ..syntax.parser import parse
from .mending import focused

Reader = Callable[[Path], str]

_parse_import = lru_cache(maxsize=32)(parse)  # imports seldom change between keystrokes


class Declared(NamedTuple):
    name: tree.Name
    entry: Entry
    order: int


class Sighting(NamedTuple):
    span: Span
    scope: Scope
    declared: int  # how many names had been declared by then


class Analysis(Checker):
    """Text that is checked several times, as a function is, is known by the first."""

    def __init__(self, source: Source, read: Reader) -> None:
        super().__init__(constants.evaluate, self._noted)
        self.source, self._read = source, read
        self.module: tree.Module | None = None  # if it parses
        self.files: dict[Path, str | None] = {}
        self.read_at: dict[str, Span] = {}  # the place here that led to each other file
        self.named_at: dict[Span, Path] = {}  # the file that each import names
        self._last = Span(source, 0, 0)
        self._sightings: dict[tuple[int, int], Sighting] = {}
        self._origins: dict[tuple[int, str], Declared] = {}
        self._declared_at: dict[int, Entry] = {}
        self.found: tuple[Diagnostic, ...] = ()
        try:
            modules.check(source, self)
        except DslError as failure:
            self.found = failure.diagnostics

    def parse(self, source: Source) -> tree.Module:
        if source is not self.source:
            return _parse_import(source)
        self.module = parse(source)
        return self.module

    def saw(self, span: Span, scope: Scope) -> None:
        if span.source == self.source:
            self._last = span
            self._sightings.setdefault(span[1:], Sighting(span, scope, len(self._origins)))

    def saw_declared(self, name: tree.Name, entry: Entry) -> None:
        self._origins.setdefault(_key(name.text, entry), Declared(name, entry, len(self._origins)))
        if name.span.source == self.source and name.span.text == name.text:
            self._declared_at.setdefault(name.span.start, entry)

    def _noted(self, path: Path) -> str:
        self.read_at.setdefault(str(path), self._last)
        self.named_at.setdefault(self._last, path)
        self.files[path] = None  # if it cannot be read
        self.files[path] = text = self._read(path)
        return text

    def is_current(self) -> bool:
        """Whether the other files that it read are as they were."""
        return all(self._text_now(path) == text for path, text in self.files.items())

    def _text_now(self, path: Path) -> str | None:
        with contextlib.suppress(InputError):
            return self._read(path)
        return None

    def about(self, row: int) -> Analysis:
        """Itself, or if it does not parse, one that knows what can be known of that row."""
        return self if self.module is not None else self.of(focused(self.source.text, row))

    def of(self, text: str) -> Analysis:
        """That of another text in the same file."""
        return Analysis(self.source._replace(text=text), self._read)

    def offset(self, row: int, column: int) -> int:
        *above, line = self.source.text.split("\n")[: row + 1]
        return sum(map(len, above)) + len(above) + min(column, len(line))

    def nodes_at(self, offset: int) -> list[Any]:
        """From the outermost inwards."""
        return list(_around(self.module or (), offset))

    def nodes_around(self, span: Span) -> list[Any]:
        """The same, in whichever file."""
        module = self.module if span.source == self.source else _parse_import(span.source)
        return list(_around(module, span.start))

    def sighting(self, offset: int) -> Sighting | None:
        started = [each for each in self._sightings.values() if each.span.start <= offset]
        around = [each for each in started if offset <= each.span.end]
        seen = max(around, key=lambda each: (each.span.start, -each.span.end), default=None)
        functions = [n.span for n in self.nodes_at(offset) if isinstance(n, tree.Function)]
        if seen and seen.span in functions:  # its check may have ended at a mistake above
            return max(started, key=lambda each: each.span.start)
        return seen

    def declared_here(self, name: tree.Name) -> Entry | None:
        return self._declared_at.get(name.span.start)

    def visible(self, seen: Sighting) -> dict[str, Entry]:
        """A block's scope ends up with all of its names, even those declared further down."""
        names = {
            name: it for scope in seen.scope.outward[::-1] for name, it in scope.sensors.items()
        }
        for scope in seen.scope.outward[::-1]:
            names |= {n: it for n, it in scope.names.items() if not self._is_later(n, it, seen)}
        return names

    def _is_later(self, name: str, entry: Entry, seen: Sighting) -> bool:
        origin = self._origins.get(_key(name, entry))
        is_local = isinstance(entry, Variable) and entry.kind != "state"
        return is_local and origin is not None and origin.order >= seen.declared

    def origin(self, name: str, entry: Entry) -> Span | None:
        """An import declares the same entry again, so this is in the file that it came from."""
        declared = self._origins.get(_key(name, entry))
        return declared.name.span if declared else None

    def all_named(self, name: str) -> list[Entry]:
        """One for each declaration of the name, in whatever scope."""
        found = [each for each in self._origins.values() if each.name.text == name]
        return list({each.name.span: each.entry for each in reversed(found)}.values())

    def type_of(self, node: tree.Expr, seen: Sighting | None = None) -> Type | None:
        if (
            seen := seen or self._sightings.get(node.span[1:])
        ) is None or node.span.source != self.source:
            return None
        scope = seen.scope.inner()
        scope.names = {n: e for n, e in self.visible(seen).items() if isinstance(e, Variable)}
        with contextlib.suppress(DslError, RecursionError):
            self.size = 0
            return expressions.infer(node, scope).type
        return None


def _key(name: str, entry: Entry) -> tuple[int, str]:
    return id(entry.meanings[0].type if isinstance(entry, Members) else entry), name


def _around(node: object, offset: int) -> Iterator[object]:
    span = getattr(node, "span", None)
    if not isinstance(node, tuple) or isinstance(node, Span):
        return
    if span and not span.start <= offset <= span.end:
        return
    if span:
        yield node
    for part in node:
        yield from _around(part, offset)
