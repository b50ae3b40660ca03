"""`rewrite`: patterns become rules, and the values that they name."""

from __future__ import annotations

from collections.abc import Iterator

from ..core.rewriting import Rule, Rules
from ..diagnostics.diagnostic import Diagnostic, did_you_mean, error
from ..syntax import tree
from . import expressions, forms, ir, places, statements, types
from .convert import mismatch
from .forms import op
from .ir import Const, Expr
from .scope import Scope
from .types import BOOL, Cell, Table, Type

_BIT = types.Range(0, 1)

_Rows = tuple[tuple[tree.Spot, ...], ...]


def rewrite(node: tree.Rewrite, scope: Scope) -> list[ir.Stmt]:
    bindings = forms.Bindings()
    place = places.place_of(node.board, scope, bindings)
    type = place.type
    if not types.is_board(type) or not isinstance(type.item, types.Atom):
        raise mismatch(type, "a table of plain values over a grid", node.board.span)
    direction = expressions.expect(node.direction, types.DIR, scope)
    reader = _Reader(type.item, scope)
    assert isinstance(type.index, Cell)
    rules: list[Rule] = []
    for written in node.rules:
        _refuse_other_shapes(written)
        rules += map(reader.rule, _lengths(written, max(type.index.rows, type.index.cols)))
        _doubt_misfit(rules[-1], written, type.index, direction, scope)

    # The primitives are for tables, so a mask goes through a table of 0 and 1.
    board, held = place.read(), _BIT if type.item == BOOL else type.item
    if type.item == BOOL:
        bits = forms.each(forms.entries(board), lambda it: forms.cast(it, held))
        board = forms.table(Table(held, type.index), bits)
    values = (forms.cast(each, held) for each in reader.values)
    given = Const(types.RULES, Rules(tuple(rules), node.every)), board, direction, *values
    result = op(board.type, "rewrite", *given)
    write = place.write(op(type, "cells", result, Const(held, 1)) if type.item == BOOL else result)
    if not node.otherwise:
        return [*bindings.statements(), write]
    otherwise = statements.block(node.otherwise, scope)
    return [*bindings.statements(), ir.If(op(BOOL, "matches", *given), (write,), otherwise)]


class _Reader:
    def __init__(self, item: Type, scope: Scope) -> None:
        self._item, self._scope = item, scope
        self._carried: dict[str, int] = {}  # the cell that each name of the rule at hand stands for
        self._operands: dict[str, int] = {}  # by how they are written
        self.values: list[Expr] = []

    def rule(self, node: tree.Rule) -> Rule:
        node, edges = _without_edges(node)
        self._carried, tests, writes = {}, {}, {}
        for cell, spot in enumerate(_spots(node.before)):
            operands = [self._operand(each, node) for each in spot.options if not _is_any(each)]
            if len(operands) == len(spot.options):
                tests[cell] = tuple(operands)
            if spot.name:
                self._carry(spot.name, cell)
        for cell, spot in enumerate(_spots(node.after)):
            if spot.name or len(spot.options) > 1:
                hint = "name what was matched, as in `(x: a | b) c -> c x`"
                raise error("after the arrow, a cell becomes one thing", spot.span, hint)
            if not _is_any(spot.options[0]):
                writes[cell] = self._operand(spot.options[0], node)
        return Rule(len(node.before.rows), len(node.before.rows[0]), tests, writes, edges)

    def _carry(self, name: tree.Name, cell: int) -> None:
        if name.text in self._carried or not self._is_new(name):
            raise error(
                f"`{name.text}` is already declared", name.span, "carry it under a new name"
            )
        self._carried[name.text] = cell

    def _is_new(self, name: tree.Name) -> bool:
        return self._scope.find(name.text) is None and name.text not in self._members

    @property
    def _members(self) -> tuple[str, ...]:
        return self._item.members if isinstance(self._item, types.Enum) else ()

    def _operand(self, node: tree.Name | tree.Literal, rule: tree.Rule) -> int:
        if isinstance(node, tree.Name):
            if node.text in self._carried:
                return ~self._carried[node.text]
            uses = [getattr(leaf, "text", "") for leaf in tree.leaves(rule)].count(node.text)
            if uses > 1 and self._is_new(node) and not did_you_mean(node.text, self._members):
                hint = f"to carry whatever stands here, write `({node.text}: _)`"
                raise error(f"`{node.text}` is not declared", node.span, hint)
        value = expressions.expect(node, self._item, self._scope)
        if node.span.text not in self._operands:
            self._operands[node.span.text] = len(self.values)
            self.values.append(value)
        return self._operands[node.span.text]


def _is_any(node: tree.Expr) -> bool:
    return isinstance(node, tree.Name) and node.text == "_"


def _spots(pattern: tree.Pattern) -> list[tree.Spot]:
    return [spot for row in pattern.rows for spot in row]


def _lengths(node: tree.Rule, longest: int) -> Iterator[tree.Rule]:
    """A rule with a `*` stands for one of each length that may fit, the longest first."""
    sides = _spots(node.before), _spots(node.after)
    runs = [
        place for place, pair in enumerate(zip(*sides, strict=True)) if pair[0].many or pair[1].many
    ]
    if not runs:
        yield node
        return
    at, across = runs[-1], len(node.before.rows) == 1
    run = sides[0][at] if sides[0][at].many else sides[1][at]
    if not (sides[0][at].many and sides[1][at].many):
        hint = "as in `me box box* air -> air me _* box`"
        raise error("a `*` stands at the same place on both sides of the arrow", run.span, hint)
    if len(runs) > 1 or not (across or len(node.before.rows[0]) == 1):
        raise error("a `*` stands once, in a pattern of one row or one column", run.span)
    if run.name:
        raise error("a name carries one cell, so it takes no `*`", run.span)
    fixed = sum(not (_is_none(spot) or spot.many) for spot in sides[0])
    for count in range(max(longest - fixed, 0), -1 if fixed else 0, -1):
        lines = [(*side[:at], *[side[at]] * count, *side[at + 1 :]) for side in sides]
        before, after = ((line,) if across else tuple(zip(line)) for line in lines)
        yield _with_rows(node, before, after)


def _with_rows(node: tree.Rule, before: _Rows, after: _Rows) -> tree.Rule:
    return node._replace(
        before=node.before._replace(rows=before), after=node.after._replace(rows=after)
    )


def _without_edges(node: tree.Rule) -> tuple[tree.Rule, tuple[int, ...]]:
    """An outer row or column of `none` lies off the grid. Its side is told as a direction."""
    before, after, edges = node.before.rows, node.after.rows, list[int]()
    for side in range(4):
        if len(before) > 1 and all(map(_is_none, before[0])):
            for spot in after[0]:
                if not (_is_none(spot) or (len(spot.options) == 1 and _is_any(spot.options[0]))):
                    raise error("nothing can be written off the grid", spot.span, "write `none`")
            before, after, edges = before[1:], after[1:], [*edges, side]
        before, after = (tuple(zip(*rows, strict=True))[::-1] for rows in (before, after))
    inner = _with_rows(node, before, after)
    for leaf in tree.leaves(inner):
        if isinstance(leaf, tree.Name) and leaf.text == "none":
            title = "`none` lies off the grid, so it fills an outer row or column of a pattern"
            raise error(title, leaf.span, "`a none -> b none` changes an `a` at the edge")
    return inner, tuple(edges)


def _is_none(spot: tree.Spot) -> bool:
    return not spot.name and [getattr(each, "text", "") for each in spot.options] == ["none"]


def _refuse_other_shapes(node: tree.Rule) -> None:
    for side in (node.before, node.after):
        if len(set(map(len, side.rows))) > 1:
            hint = "fill the short ones with `_`"
            raise error("the rows of this pattern differ in length", side.span, hint)
    before, after = (_size(len(side.rows), len(side.rows[0])) for side in (node.before, node.after))
    if before != after:
        title = f"this rule has {before} cells before the arrow but {after} after"
        raise error(title, node.after.span)


def _size(rows: int, cols: int) -> str:
    return f"{rows} x {cols}" if rows > 1 else str(cols)


def _doubt_misfit(rule: Rule, node: tree.Rule, grid: Cell, direction: Expr, scope: Scope) -> None:
    """Arguments may shrink a world until a rule is idle, as a sweep over sizes does."""
    if grid.wraps or grid == types.ANY_CELL or scope.has_arguments or scope.guessing:
        return
    ways = [direction.value] if isinstance(direction, Const) else range(4)
    corners = (rule.offsets(way)[-1] for way in ways)
    if not any(abs(down) < grid.rows and abs(right) < grid.cols for down, right in corners):
        along = f" along {types.DIR.members[ways[0]]}" if len(ways) == 1 else ""
        size = f"{_size(rule.rows, rule.cols)} cells cannot fit a grid of {grid.rows} x {grid.cols}"
        title = f"this pattern of {size}{along}, so its rule never applies"
        scope.checker.doubts[Diagnostic(title, node.before.span)] = None
