"""What names stand for, and where mistakes are collected."""

from __future__ import annotations

import functools
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Literal, NamedTuple

from ..diagnostics.diagnostic import Diagnostic, DslError, error
from ..diagnostics.source import Source, Span
from ..syntax import parser, tree
from . import ir, limits
from .types import ANY_CELL, INT, Type, grid_of

_MOST_MISTAKES = 30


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
Evaluator = Callable[[ir.Expr, Callable[[int], None]], Any]


class Checker:
    """What all scopes of one program share."""

    def __init__(self, evaluate: Evaluator, read: Callable[[Path], str]) -> None:
        self.evaluate = evaluate
        self.read = read
        self.mistakes: dict[tuple[str, int], Diagnostic] = {}
        self.doubts: dict[Diagnostic, None] = {}  # what is allowed, but looks like a mistake
        self.calls: list[tree.Function] = []
        self.instances: dict[Any, Any] = {}
        self.has_past = False  # whether `once` and its like may be used just now
        self.renew()

    def renew(self) -> None:
        """Before a check that follows the program's own, which must not count against it."""
        self.size = self._work = 0
        if self.mistakes:  # a world that is made again must tell of them again
            self.instances.clear()
        self.mistakes.clear()

    def parse(self, source: Source) -> tree.Module:
        return parser.parse(source)

    def saw(self, span: Span, scope: Scope) -> None:
        """For an editor to override: this text is read in this scope."""

    def saw_declared(self, name: tree.Name, entry: Entry) -> None:
        """For an editor to override."""

    def count(self, span: Span) -> None:
        self.size += 1
        if self.size > limits.EXPANDED_SIZE:
            limit = f"{limits.EXPANDED_SIZE:,} expressions"
            raise self.give_up(f"this grows past {limit} with its calls written out", span)

    def spend(self, span: Span, work: int) -> None:
        self._work += work
        if self._work > limits.STEPS:
            title = f"the constants up to here take more than {limits.STEPS:,} operations"
            raise self.give_up(title, span)

    def note(self, found: Diagnostic) -> None:
        self.mistakes.setdefault((found.span.source.name, found.span.start), found)
        if len(self.mistakes) >= _MOST_MISTAKES:
            raise _TooMuchError(*self._in_order())

    def give_up(self, title: str, span: Span) -> DslError:
        return _TooMuchError(*self._in_order(), Diagnostic(title, span))

    def raise_mistakes(self) -> None:
        if self.mistakes:
            raise DslError(*self._in_order())

    def _in_order(self) -> list[Diagnostic]:
        return [self.mistakes[place] for place in sorted(self.mistakes)]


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
        self.outward: tuple[Scope, ...] = (self, *parent.outward) if parent else (self,)
        self.names: dict[str, Entry] = {}
        self.sensors: dict[str, Entry] = {}  # found only where no other name is
        self.libraries: list[Operators] = []  # whose operators are called by their bare names
        self.declarations: dict[str, tree.Member | tree.Declaration | tree.Let] = {}  # not imports
        self.tossed: dict[int, ir.Var] = {}  # by the identity of each call of `chance`
        self.place: Place = parent.place if parent else "module"
        self.episode: Episode | None = parent.episode if parent else None
        # With made-up arguments, a world is checked for the mistakes that all arguments have.
        self.guessing: bool = parent.guessing if parent else False
        self.has_arguments: bool = parent.has_arguments if parent else False  # not only defaults
        # An operator, or a function checked alone, is for whatever grid it will be given.
        self.any_grid: bool = parent.any_grid if parent else False

    def inner(self, place: Place | None = None) -> Scope:
        scope = Scope(self.checker, self)
        scope.place = place or self.place
        return scope

    def moved(self, home: Scope) -> Scope:
        """A copy of a world's scope in another file's, as the worlds of an `extends` need."""
        scope = home.inner(self.place)
        scope.names, scope.episode, scope.guessing = dict(self.names), self.episode, self.guessing
        return scope

    def visible(self) -> dict[str, Entry]:
        scopes = self.outward[::-1]
        tables = [scope.sensors for scope in scopes] + [scope.names for scope in scopes]
        return {name: entry for table in tables for name, entry in table.items()}

    def variable_named(self, name: str) -> ir.Var | None:
        entry = self._named(name)
        return entry.var if isinstance(entry, Variable) else None

    def find(self, name: str) -> Entry | None:
        entry = self._named(name)
        if entry is None:
            entry = next((s.sensors[name] for s in self.outward if name in s.sensors), None)
        if isinstance(entry, Broken):
            raise DslError
        return entry

    def _named(self, name: str) -> Entry | None:
        for scope in self.outward:
            if name in scope.names:
                return scope.names[name]
        return None

    def declare(self, name: tree.Name, entry: Entry) -> None:
        if name.text in ("true", "false", "none", "random"):
            raise error(f"`{name.text}` cannot be used as a name", name.span)
        self.checker.saw_declared(name, entry)
        earlier = self.names.get(name.text)
        if isinstance(earlier, Members) and isinstance(entry, Members):
            known = {meaning.type for meaning in earlier.meanings}
            entry = Members(
                earlier.meanings + tuple(m for m in entry.meanings if m.type not in known)
            )
        elif earlier is not None:
            raise error(f"`{name.text}` is already declared", name.span)
        if isinstance(entry, Operators):
            self.libraries.append(entry)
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
        check_size(span, expr)
        try:
            value = self.checker.evaluate(expr, functools.partial(self.checker.spend, span))
        except _TooMuchError:
            raise
        except DslError as failure:
            raise ValueMistakeError(*failure.diagnostics) from None
        if expr.type == INT and abs(value) >= limits.LARGEST_INTEGER:
            raise value_mistake(limits.TOO_LARGE, span)
        return ir.Const(expr.type, value)

    def require_grid(self, type: Type, span: Span) -> None:
        if grid_of(type) == ANY_CELL and not self.any_grid:
            hint = "declare the grid first, as in `type Cell = grid(5, 5)`"
            raise error("it is unclear which grid this is on", span, hint)

    @contextmanager
    def recovering(self, span: Span, declared: tree.Name | None = None) -> Iterator[None]:
        """Notes a mistake and goes on, so that one run reports all that are independent."""
        self.checker.saw(span, self)
        try:
            yield
        except RecursionError:
            raise self.checker.give_up("this is nested too deeply", span) from None
        except _TooMuchError:
            raise
        except DslError as failure:
            # Nothing is left out of a program without a word.
            assert failure.diagnostics or self.checker.mistakes or self.guessing
            if not (self.guessing and isinstance(failure, ValueMistakeError)):
                for found in failure.diagnostics:
                    self.checker.note(found)
            if declared:
                self.names.setdefault(declared.text, Broken())


def is_constant(expr: ir.Expr) -> bool:
    return not ir.free_vars(expr) and not any(isinstance(n, ir.Host) for n in ir.walk(expr))


def check_depth(span: Span, *nodes: ir.Expr | ir.Stmt) -> None:
    depth, loops = limits.depths(*nodes)
    if depth > limits.DEPTH:
        raise error(f"this is over {limits.DEPTH} levels deep with its calls written out", span)
    if loops > limits.LOOP_DEPTH:
        raise error(f"loops may be nested at most {limits.LOOP_DEPTH} deep", span)


def check_size(span: Span, *nodes: ir.Expr | ir.Stmt) -> None:
    check_depth(span, *nodes)
    if limits.steps(*nodes) > limits.STEPS:
        raise value_mistake(f"the loops here take more than {limits.STEPS:,} operations", span)
