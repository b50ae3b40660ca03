"""The syntax tree. Every node knows where it stands in the source."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

from ..diagnostics.source import Span

# Expressions, and the types that are written like them


class Name(NamedTuple):
    span: Span
    text: str


class Literal(NamedTuple):
    span: Span
    value: int | float | str


class Unary(NamedTuple):
    span: Span
    operator: str
    operand: Expr


class Binary(NamedTuple):
    span: Span
    left: Expr
    operator: str
    right: Expr


class Comparison(NamedTuple):
    span: Span
    operands: tuple[Expr, ...]
    operators: tuple[str, ...]


class Conditional(NamedTuple):
    span: Span
    yes: Expr
    test: Expr
    no: Expr


class LetIn(NamedTuple):
    span: Span
    bindings: tuple[Let, ...]
    body: Expr


class Interval(NamedTuple):
    span: Span
    low: Expr
    high: Expr


class Field(NamedTuple):
    span: Span
    owner: Expr
    name: Name


class Index(NamedTuple):
    span: Span
    owner: Expr
    keys: tuple[Expr, ...]


class Slice(NamedTuple):
    span: Span
    owner: Expr
    start: Expr | None
    stop: Expr | None


class FamilyMember(NamedTuple):
    span: Span
    operator: Expr
    constants: tuple[Expr, ...]


class Argument(NamedTuple):
    span: Span
    name: Name | None
    value: Expr


class Call(NamedTuple):
    span: Span
    callee: Expr
    arguments: tuple[Argument, ...]


class TupleOf(NamedTuple):
    span: Span
    items: tuple[Expr, ...]


class ListOf(NamedTuple):
    span: Span
    items: tuple[Expr, ...]


class Clause(NamedTuple):
    span: Span
    names: tuple[Name, ...]
    source: Expr
    test: Expr | None


class Comprehension(NamedTuple):
    span: Span
    item: Expr
    clauses: tuple[Clause, ...]


class Glyph(NamedTuple):
    span: Span
    name: Name
    glyph: Literal


class Modulus(NamedTuple):
    span: Span
    size: Expr


class Typed(NamedTuple):
    """A field of a `record(...)`."""

    span: Span
    name: Name
    type: Expr


class OptionalOf(NamedTuple):
    span: Span
    plain: Expr


Expr = (
    Name | Literal | Unary | Binary | Comparison | Conditional | LetIn | Interval | Field | Index
    | Slice | FamilyMember | Call | TupleOf | ListOf | Comprehension | Glyph | Modulus | Typed
    | OptionalOf
)  # fmt: skip

# Statements


class Let(NamedTuple):
    span: Span
    name: Name
    type: Expr | None
    value: Expr


class Fit(NamedTuple):
    span: Span
    name: Name
    value: Expr


class Assignment(NamedTuple):
    span: Span
    target: Expr
    operator: str
    value: Expr


class If(NamedTuple):
    span: Span
    test: Expr
    yes: Block
    no: Block


class For(NamedTuple):
    span: Span
    names: tuple[Name, ...]
    source: Expr
    body: Block


class Choose(NamedTuple):
    span: Span
    name: Name
    source: Expr
    weights: Expr | None
    test: Expr | None


class Permute(NamedTuple):
    """`swap` is a permutation of two places."""

    span: Span
    cycles: tuple[tuple[Expr, ...], ...]
    table: Expr | None  # if there is one, the cycles hold its keys; otherwise places


class Spot(NamedTuple):
    """One cell of a pattern: `a`, `(a | b)` or `(name: a | b)`."""

    span: Span
    name: Name | None
    options: tuple[Name | Literal, ...]
    many: bool = False  # any number of cells in a line


class Pattern(NamedTuple):
    span: Span
    rows: tuple[tuple[Spot, ...], ...]


class Rule(NamedTuple):
    span: Span
    before: Pattern
    after: Pattern


class Rewrite(NamedTuple):
    span: Span
    every: bool
    board: Expr
    direction: Expr
    rules: tuple[Rule, ...]
    otherwise: Block


class Command(NamedTuple):
    """`reward`, `stop`, `pass`, `return`, `expect`, `show`, or a `call` on a line of its own."""

    span: Span
    word: str
    values: tuple[Expr, ...]


Stmt = Let | Fit | Assignment | If | For | Choose | Permute | Rewrite | Command
Block = tuple[Stmt, ...]

# Declarations


class Parameter(NamedTuple):
    span: Span
    name: Name
    type: Expr | None
    default: Expr | None


class Import(NamedTuple):
    span: Span
    module: Name | Literal
    names: tuple[Name, ...]


class TypeDefinition(NamedTuple):
    span: Span
    name: Name
    type: Expr


class Constant(NamedTuple):
    span: Span
    name: Name
    type: Expr | None
    value: Expr


class Function(NamedTuple):
    """A `def`, `op` or `terminal`. The body `= x` is held as `return x`."""

    span: Span
    word: str
    name: Name
    family: tuple[Parameter, ...]
    parameters: tuple[Parameter, ...]
    result: Expr | None
    body: Block


class State(NamedTuple):
    span: Span
    name: Name
    type: Expr
    value: Expr


class Start(NamedTuple):
    span: Span
    body: Block


class After(NamedTuple):
    span: Span
    body: Block


class Action(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Parameter, ...]
    guard: Expr | None
    body: Block


class Sensor(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Parameter, ...]
    type: Expr | None
    value: Expr


class Invariant(NamedTuple):
    span: Span
    test: Expr


class Goal(NamedTuple):
    span: Span
    test: Expr


Member = (
    TypeDefinition | Constant | Function | State | Start | After | Action | Sensor
    | Invariant | Goal
)  # fmt: skip


class World(NamedTuple):
    span: Span
    name: Name
    parameters: tuple[Parameter, ...]
    members: tuple[Member, ...]
    base: Name | None = None
    without: tuple[Name, ...] = ()


class Library(NamedTuple):
    span: Span
    name: Name
    bases: tuple[Name, ...]
    without: tuple[Name, ...]
    operators: tuple[Function, ...]


class Examples(NamedTuple):
    span: Span
    name: Name
    labelled: tuple[tuple[bool, Expr], ...]


class Experiment(NamedTuple):
    span: Span
    name: Name
    sweep: tuple[tuple[Name, Expr], ...]
    body: Block


Declaration = (
    Import | TypeDefinition | Constant | Function | World | Library | Examples | Experiment
)
Module = tuple[Declaration, ...]


def leaves(node: object) -> Iterator[Name | Literal]:
    if isinstance(node, Name | Literal):
        yield node
    elif isinstance(node, tuple):
        for part in node:
            yield from leaves(part)
