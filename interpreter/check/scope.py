"""What names stand for, and where mistakes are collected."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..diagnostics.diagnostic import Diagnostic, DslError, error
from ..diagnostics.source import Span
from ..syntax import tree
from . import ir, limits
from .types import Type


class ValueMistakeError(DslError):
    """A mistake that other arguments to the world might not have."""


class _TooMuchError(DslError):
    """Ends the check, as going on would meet the same limit again and again."""


def value_mistake(title: str, span: Span, hint: str | None = None) -> DslError:
    return ValueMistakeError(Diagnostic(title, span, hint))


class Variable(NamedTuple):
    var: ir.Var
    kind: str  # "state" and "local" can be assigned; any other says why it cannot


class NamedType(NamedTuple):
    type: Type


class Members(NamedTuple):
    """Enumerations may share a member's name; the context then picks one."""

    meanings: tuple[ir.Const, ...]


class Closure(NamedTuple):
    function: tree.Function
    scope: Scope


class WorldTemplate(NamedTuple):
    declaration: tree.World
    scope: Scope


class Operators(NamedTuple):
    library: ir.Library
    closures: tuple[Closure, ...]  # one for each of the library's operators


class Drawn(NamedTuple):
    """Examples drawn in the program."""

    grids: tuple[tuple[str, ...], ...]
    labels: tuple[bool, ...]


class Broken(NamedTuple):
    """A name whose declaration has a mistake, already reported."""


Entry = (
    ir.Const | Variable | NamedType | Members | Closure | WorldTemplate | Operators | Drawn | Broken
)
Place = Literal["module", "world", "start", "action", "experiment"]


class Checker:
    """What all scopes of one program share."""

    def __init__(self, evaluate: Callable[[ir.Expr], Any], read: Callable[[Path], str]) -> None:
        self.evaluate = evaluate
        self.read = read
        self.mistakes: dict[tuple[str, int], Diagnostic] = {}
        self.calls: list[tree.Function] = []
        self.instances: dict[Any, Any] = {}
        self.size = 0

    def count(self, span: Span) -> None:
        self.size += 1
        if self.size > limits.EXPANDED_SIZE:
            limit = f"{limits.EXPANDED_SIZE:,} expressions"
            raise _TooMuchError(
                Diagnostic(f"this grows past {limit} with its calls written out", span)
            )

    def raise_mistakes(self) -> None:
        found, self.mistakes = self.mistakes, {}
        if found:
            raise DslError(*(found[place] for place in sorted(found)))


class Episode(NamedTuple):
    reward: ir.Var
    stopped: ir.Var


def key(name: str) -> str:
    """Accented text is the same however an editor composed it."""
    return unicodedata.normalize("NFC", name)


class Scope:
    def __init__(self, checker: Checker, parent: Scope | None = None) -> None:
        self.checker = checker
        self.parent = parent
        self.names: dict[str, Entry] = {}
        self.sensors: dict[str, Entry] = {}  # found only where no other name is
        self.declared_later: dict[str, Span] = {}
        self.place: Place = parent.place if parent else "module"
        self.episode: Episode | None = parent.episode if parent else None
        # With made-up arguments, a world is checked for the mistakes that all arguments have.
        self.guessing: bool = parent.guessing if parent else False

    def inner(self, place: Place | None = None) -> Scope:
        scope = Scope(self.checker, self)
        scope.place = place or self.place
        return scope

    def outward(self) -> Iterator[Scope]:
        scope: Scope | None = self
        while scope:
            yield scope
            scope = scope.parent

    def visible(self) -> dict[str, Entry]:
        scopes = list(self.outward())[::-1]
        tables = [scope.sensors for scope in scopes] + [scope.names for scope in scopes]
        return {name: entry for table in tables for name, entry in table.items()}

    def variables(self) -> dict[str, Variable]:
        return {name: each for name, each in self.visible().items() if isinstance(each, Variable)}

    def find(self, name: str) -> Entry | None:
        for table in ("names", "sensors"):
            for scope in self.outward():
                entry: Entry | None = getattr(scope, table).get(name)
                if isinstance(entry, Broken):
                    raise DslError
                if entry is not None:
                    return entry
        return None

    def declare(self, name: tree.Name, entry: Entry) -> None:
        if name.text in ("true", "false", "none", "random"):
            raise error(f"`{name.text}` cannot be used as a name", name.span)
        earlier = self.names.get(name.text)
        if isinstance(earlier, Members) and isinstance(entry, Members):
            known = {meaning.type for meaning in earlier.meanings}
            entry = Members(
                earlier.meanings + tuple(m for m in entry.meanings if m.type not in known)
            )
        elif earlier is not None:
            raise error(f"`{name.text}` is already declared", name.span)
        if name.text != "_":
            self.names[name.text] = entry

    def variable(self, name: tree.Name, type: Type, kind: str) -> ir.Var:
        var = ir.Var(type, name.text, mutable=kind == "state")
        self.declare(name, Variable(var, kind))
        return var

    def constant(self, expr: ir.Expr, span: Span) -> ir.Const:
        if isinstance(expr, ir.Const):
            return expr
        if not is_constant(expr):
            names = sorted(var.name for var in ir.free_vars(expr))
            cause = f"`{names[0]}`" if names else "the run"
            raise error(f"this must be a constant, but it depends on {cause}", span)
        check_steps(span, expr)
        try:
            return ir.Const(expr.type, self.checker.evaluate(expr))
        except ValueError as failure:
            raise value_mistake(str(failure), span) from None
        except DslError as failure:
            raise ValueMistakeError(*failure.diagnostics) from None

    @contextmanager
    def recovering(self, span: Span, declared: tree.Name | None = None) -> Iterator[None]:
        """Notes a mistake and goes on, so that one run reports all that are independent."""
        try:
            yield
        except RecursionError:
            raise _TooMuchError(Diagnostic("this is nested too deeply", span)) from None
        except _TooMuchError:
            raise
        except DslError as failure:
            if not (self.guessing and isinstance(failure, ValueMistakeError)):
                for found in failure.diagnostics:
                    place = (found.span.source.name, found.span.start)
                    self.checker.mistakes.setdefault(place, found)
            if declared:
                self.names.setdefault(declared.text, Broken())


def is_constant(expr: ir.Expr) -> bool:
    return not ir.free_vars(expr) and not any(isinstance(n, ir.Host) for n in ir.walk(expr))


def check_steps(span: Span, *nodes: ir.Expr | ir.Stmt) -> None:
    if limits.steps(*nodes) > limits.STEPS:
        raise value_mistake(f"the loops here take more than {limits.STEPS:,} operations", span)
