"""The typed intermediate form that every back end reads.

Functions are inlined, conversions are explicit, and every way to go wrong is a `Fail`, so that
primitives are total. Expressions are pure; only the chosen branch of a `Cond` is evaluated.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from ..diagnostics.source import Span
from .types import Type


@dataclass(eq=False, slots=True)
class Const:
    type: Type
    value: Any


@dataclass(eq=False, slots=True)
class Var:
    """Variables are told apart by identity; the name is for people."""

    type: Type
    name: str
    mutable: bool = False  # assigned more than once


@dataclass(eq=False, slots=True)
class Op:
    type: Type
    name: str  # a key of primitives.PRIMITIVES
    args: tuple[Expr, ...]


@dataclass(eq=False, slots=True)
class Cond:
    """`and` and `or` are this too."""

    type: Type
    test: Expr
    yes: Expr
    no: Expr


@dataclass(eq=False, slots=True)
class Let:
    type: Type
    var: Var
    value: Expr
    body: Expr


@dataclass(eq=False, slots=True)
class Each:
    """A list comprehension. Several sources have one length and are walked in step."""

    type: Type
    vars: tuple[Var, ...]
    sources: tuple[Expr, ...]
    keep: Expr | None
    item: Expr


@dataclass(eq=False, slots=True)
class Fail:
    """Stops the run. Each `{}` in the message shows one of the values."""

    type: Type
    message: str
    values: tuple[Expr, ...]
    span: Span


@dataclass(eq=False, slots=True)
class Host:
    """A call from an experiment to whatever runs it. `detail` is fixed when it is checked."""

    type: Type
    name: str
    keywords: tuple[str, ...]
    args: tuple[Expr, ...]
    span: Span
    detail: Any = None


Expr = Const | Var | Op | Cond | Let | Each | Fail | Host


@dataclass(eq=False, slots=True)
class Assign:
    var: Var
    value: Expr


@dataclass(eq=False, slots=True)
class If:
    test: Expr
    yes: Block
    no: Block


@dataclass(eq=False, slots=True)
class For:
    vars: tuple[Var, ...]
    sources: tuple[Expr, ...]
    body: Block


@dataclass(eq=False, slots=True)
class Choose:
    """Sets the variable to an item of a list that is never empty.

    Without weights each is as likely as the next. No weight is negative, and not all are 0.
    """

    var: Var
    options: Expr
    weights: Expr | None = None


@dataclass(eq=False, slots=True)
class Do:
    """Evaluates an expression for its failures and host calls."""

    value: Expr


Stmt = Assign | If | For | Choose | Do
Block = tuple[Stmt, ...]


class World(NamedTuple):
    """One world with its parameters fixed. Guards and `stop` are part of each action's body."""

    name: str
    arguments: dict[str, Const]
    state: tuple[Var, ...]
    start: Block  # assigns every state variable
    actions: dict[str, Block]
    guards: dict[str, Expr]  # the `when` of each action that has one, for action masks
    invariants: Block  # run after `start` and after each action; they change nothing
    sensors: dict[str, Expr]
    goal: Expr | None
    reward: Var  # 0.0 before each action; not part of the state
    stopped: Var | None  # the last state variable, in a world that can stop


class Operator(NamedTuple):
    """Boards here lie on `types.ANY_CELL`.

    It stands for one operator for each value of its `family` variables. A terminal has `fits`,
    evaluated in order with `collections` holding the training values of each parameter, and then
    the labels if a fit reads them.
    """

    name: str
    family: tuple[Var, ...]
    parameters: tuple[Var, ...]
    collections: tuple[Var, ...]
    fits: tuple[tuple[Var, Expr], ...]
    body: Expr
    span: Span


class Library(NamedTuple):
    name: str
    operators: tuple[Operator, ...]  # in activation order
    span: Span


class Experiment(NamedTuple):
    name: str
    sweep: dict[Var, tuple[Any, ...]]
    body: Block
    span: Span


def children(node: Expr | Stmt) -> tuple[Expr | Stmt, ...]:
    match node:
        case Op(args=parts) | Host(args=parts) | Fail(values=parts):
            return parts
        case Cond():
            return node.test, node.yes, node.no
        case Let():
            return node.value, node.body
        case Each():
            return *node.sources, *([node.keep] if node.keep else []), node.item
        case Assign(value=value) | Do(value=value):
            return (value,)
        case Choose():
            return node.options, *([node.weights] if node.weights else [])
        case If():
            return node.test, *node.yes, *node.no
        case For():
            return *node.sources, *node.body
    return ()


def walk(*roots: Expr | Stmt) -> Iterator[Expr | Stmt]:
    """Every node under the roots, in no particular order."""
    waiting = list(roots)
    while waiting:
        node = waiting.pop()
        yield node
        waiting += children(node)


def renamed(node: Any, new: Mapping[Var, Var]) -> Any:
    """The expression with those variables in place of its own."""
    if isinstance(node, Var):
        return new.get(node, node)
    if type(node) is tuple:
        return tuple(renamed(part, new) for part in node)
    if isinstance(node, Op | Cond | Let | Each | Fail):
        return type(node)(*(renamed(getattr(node, each.name), new) for each in fields(node)))
    return node


def free_vars(expr: Expr) -> set[Var]:
    nodes = list(walk(expr))
    bound = {node.var for node in nodes if isinstance(node, Let)}
    bound.update(var for node in nodes if isinstance(node, Each) for var in node.vars)
    return {node for node in nodes if isinstance(node, Var)} - bound
