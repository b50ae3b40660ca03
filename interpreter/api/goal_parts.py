"""What guides a width search: how much of a goal is unmet, and the atoms of a state."""

from __future__ import annotations

from collections.abc import Hashable, Iterator, Mapping
from typing import Any

from ..check import forms, ir, types
from ..check.forms import integer, op
from ..check.types import BOOL, INT, List
from ..compile import simplify
from ..core.budget import Budget, Progress
from ..core.dynamics import Dynamics, State
from ..core.errors import RunError
from ..engines.planning import width
from ..engines.planning.breadth_first import Batched, Route, one_by_one
from .world import World


def unmet(test: ir.Expr, wanted: bool = True) -> ir.Expr:
    """A count of the parts that keep the test from having the wanted value."""
    match test:
        case ir.Op(name="not", args=(inner,)):
            return unmet(inner, not wanted)
        case ir.Let():
            return ir.Let(INT, test.var, test.value, unmet(test.body, wanted))
        case ir.Cond(no=ir.Const(value=False)):
            return _joined(wanted, unmet(test.test, wanted), unmet(test.yes, wanted))
        case ir.Cond(yes=ir.Const(value=True)):
            return _joined(not wanted, unmet(test.test, wanted), unmet(test.no, wanted))
        case ir.Op(name="occupied", args=(mask,)) if not wanted:
            return op(INT, "count", mask)
        case ir.Op(name="all" | "any", args=(items,)) if wanted == (test.name == "all"):
            tests = items if isinstance(items, ir.Each) else forms.each(items, lambda it: it)
            return _total(tests.vars, tests.sources, tests.keep, unmet(tests.item, wanted))
        case ir.Op(name="eq", args=(left, right)) if wanted and isinstance(left.type, types.Table):
            return _differences(left, right)
        case ir.Op(name="eq" | "le" | "lt", args=sides) if all(map(_is_count, sides)):
            low, high = (forms.cast(side, INT) for side in sides)
            gap = op(List(INT), "list", op(INT, "sub", low, high), op(INT, "sub", high, low))
            apart = op(INT, "add", op(INT, "max", gap), integer(1))
            return ir.Cond(INT, test if wanted else forms.negate(test), integer(0), apart)
    return ir.Cond(INT, test, integer(int(not wanted)), integer(int(wanted)))


def _is_count(value: ir.Expr) -> bool:
    """An entry of a table is more often a name, such as a tile's, than an amount."""
    is_entry = any(isinstance(node, ir.Op) and node.name == "get" for node in ir.walk(value))
    is_sum = isinstance(value, ir.Op) and value.name in ("sum", "count", "len")
    return types.is_integer(value.type) and (is_sum or not is_entry)


def _joined(all_needed: bool, *counts: ir.Expr) -> ir.Expr:
    return op(INT, "sum" if all_needed else "min", op(List(INT), "list", *counts))


def _total(
    vars: tuple[ir.Var, ...], sources: tuple[ir.Expr, ...], keep: ir.Expr | None, count: ir.Expr
) -> ir.Expr:
    return op(INT, "sum", ir.Each(List(INT), vars, sources, keep, count))


def _differences(left: ir.Expr, right: ir.Expr) -> ir.Expr:
    if types.is_mask(left.type):
        return op(INT, "count", op(left.type, "differ", left, right))
    pair = tuple(ir.Var(forms.item_type(left.type), name) for name in "ab")
    sources = forms.entries(left), forms.entries(right)
    return _total(pair, sources, None, unmet(op(BOOL, "eq", *pair)))


def _leaves(value: Any) -> Iterator[Any]:
    if isinstance(value, tuple | list) or (isinstance(value, str) and len(value) > 1):
        for part in value:
            yield from _leaves(part)
    else:
        yield value


def _guide(goal: object, system: Dynamics | None, test: Batched) -> Batched:
    """A goal that has no parts to count is one part."""
    if isinstance(goal, ir.Expr) and isinstance(system, World):
        count = system.function_of_state(unmet(simplify.expression(goal, {})), "counting")

        def counted(state: State) -> int:
            try:
                return int(count(state))
            except RunError:  # a part that the goal itself would not have come to
                return 1 << 30

        return one_by_one(counted)
    if isinstance(goal, Mapping) and system:
        wanted = list(_leaves([*goal.values()]))

        def differing(state: State) -> int:
            shown = _leaves([system.read(state, sensor) for sensor in goal])
            return sum(a != b for a, b in zip(shown, wanted, strict=False))

        return one_by_one(differing)
    return one_by_one(lambda state: 1)


def _atoms(system: Dynamics | None) -> width.Atoms:
    kinds = [var.type for var in system.ir.state] if isinstance(system, World) else []
    masks = {place for place, kind in enumerate(kinds) if types.is_mask(kind)}

    def atoms(state: State) -> list[Hashable]:
        found: list[Hashable] = []
        for place, value in enumerate(state if isinstance(state, tuple) else (state,)):
            if place in masks:
                while value:
                    found.append((place, (value & -value).bit_length()))
                    value &= value - 1
            elif isinstance(value, tuple):
                found += [(place, index, entry) for index, entry in enumerate(value)]
            else:
                found.append((place, value))
        return found

    return atoms


def width_search(
    system: Dynamics | None,
    goal: object,
    start: State,
    moves: Mapping[str, Batched],
    test: Batched,
    budget: Budget,
    progress: Progress,
) -> Route:
    """`goal` is the checked expression over a world's state, or else the goal as it was given.

    With no `system`, states are taken as they come.
    """
    goal = system.ir.goal if goal is None and isinstance(system, World) else goal
    guide = _guide(goal, system, test)
    return width.search(start, moves, test, guide, _atoms(system), budget, progress)
