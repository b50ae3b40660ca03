"""`rewrite`: patterns become rules, and the values that they name."""

from __future__ import annotations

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


def rewrite(node: tree.Rewrite, scope: Scope) -> list[ir.Stmt]:
    bindings = forms.Bindings()
    place = places.place_of(node.board, scope, bindings)
    type = place.type
    if not types.is_board(type) or not isinstance(type.item, types.Atom):
        raise mismatch(type, "a table of plain values over a grid", node.board.span)
    direction = expressions.expect(node.direction, types.DIR, scope)
    reader = _Reader(type.item, scope)
    rules = tuple(map(reader.rule, node.rules))
    for rule, written in zip(rules, node.rules, strict=True):
        _doubt_misfit(rule, written, type.index, direction, scope)

    # The primitives are for tables, so a mask goes through a table of 0 and 1.
    board, held = place.read(), _BIT if type.item == BOOL else type.item
    if type.item == BOOL:
        bits = forms.each(forms.entries(board), lambda it: forms.cast(it, held))
        board = forms.table(Table(held, type.index), bits)
    values = (forms.cast(each, held) for each in reader.values)
    given = Const(types.RULES, Rules(rules, node.every)), board, direction, *values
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
        self.values: list[Expr] = []

    def rule(self, node: tree.Rule) -> Rule:
        _refuse_other_shapes(node)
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
        return Rule(len(node.before.rows), len(node.before.rows[0]), tests, writes)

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
        self.values.append(expressions.expect(node, self._item, self._scope))
        return len(self.values) - 1


def _is_any(node: tree.Expr) -> bool:
    return isinstance(node, tree.Name) and node.text == "_"


def _spots(pattern: tree.Pattern) -> list[tree.Spot]:
    return [spot for row in pattern.rows for spot in row]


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


def _doubt_misfit(rule: Rule, node: tree.Rule, grid: Type, direction: Expr, scope: Scope) -> None:
    """Arguments may shrink a world until a rule is idle, as a sweep over sizes does."""
    assert isinstance(grid, Cell)
    if grid.wraps or grid == types.ANY_CELL or scope.has_arguments or scope.guessing:
        return
    ways = [direction.value] if isinstance(direction, Const) else range(4)
    corners = (rule.offsets(way)[-1] for way in ways)
    if not any(abs(down) < grid.rows and abs(right) < grid.cols for down, right in corners):
        along = f" along {types.DIR.members[ways[0]]}" if len(ways) == 1 else ""
        size = f"{_size(rule.rows, rule.cols)} cells cannot fit a grid of {grid.rows} x {grid.cols}"
        title = f"this pattern of {size}{along}, so its rule never applies"
        scope.checker.doubts[Diagnostic(title, node.before.span)] = None
