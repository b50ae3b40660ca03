"""Rewrite rules on one board. Each set of rules becomes a function of its own, for speed."""

from collections import Counter
from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any

from ..core.rewriting import Rule, Rules
from .grid import Board, Grid, Places

_FEW_SEARCHES = 2  # for one anchor; more are quicker to do once, before any rule

Applier = Callable[..., Any]  # takes the arguments of its primitive


@lru_cache(maxsize=1024)
def matcher(grid: Grid, rules: Rules) -> Applier:
    return _function(grid, rules, [], lambda _: ["return True"], "False")


@lru_cache(maxsize=1024)
def rewriter(grid: Grid, rules: Rules) -> Applier:
    def first(rule: Rule) -> list[str]:
        return ["new = list(board)", *_writes(rule), "return tuple(new)"]

    def each(rule: Rule) -> list[str]:
        return ["if taken.isdisjoint(at):", " taken.update(at)", *(f" {w}" for w in _writes(rule))]

    if rules.every:
        return _function(grid, rules, ["new, taken = list(board), set()"], each, "tuple(new)")
    return _function(grid, rules, [], first, "board")


def _function(
    grid: Grid, rules: Rules, before: list[str], on_match: Callable[[Rule], list[str]], result: str
) -> Applier:
    lines = ["def run(rules, board, direction, *values):", *before]
    namespace: dict[str, Any] = {"where": _where}
    anchors = Counter(map(_anchor, rules.rules))
    shared = [each for each, uses in anchors.items() if each is not None and uses > _FEW_SEARCHES]
    lines += [f"starts{each} = where(board, {_operand(each)})" for each in shared]
    for number, rule in enumerate(rules.rules):
        namespace[f"places{number}"] = [Places(grid, rule, way) for way in range(4)]
        lines += _search(rule, f"places{number}[direction]", _anchor(rule) in shared)
        lines += [f"  {line}" for line in on_match(rule)]
    exec("\n ".join([*lines, f"return {result}"]), namespace)
    function: Applier = namespace["run"]
    return function


def _anchor(rule: Rule) -> int | None:
    """What its first cell must hold, if that is one value. `index` finds such cells quickly."""
    operands = rule.tests.get(0, ())
    return operands[0] if len(operands) == 1 else None


def _where(board: Board, value: Any) -> list[int]:
    start = -1
    return [start := board.index(value, start + 1) for _ in range(board.count(value))]


def _search(rule: Rule, places: str, shared: bool) -> Iterator[str]:
    """A loop and a test, under which `at` holds the cells of a match."""
    anchor = _anchor(rule)
    tests = {cell: each for cell, each in rule.tests.items() if cell or anchor is None}
    if anchor is None:
        yield f"for at in {places}.every:"
    elif shared:
        yield f"for at in map({places}.__getitem__, starts{anchor}):"
    else:
        yield f"anchor, start = {_operand(anchor)}, -1"
        yield "for _ in range(board.count(anchor)):"
        yield " start = board.index(anchor, start + 1)"
        yield f" at = {places}[start]"
    fits = (
        " or ".join(f"board[at[{cell}]] == {_operand(each)}" for each in operands)
        for cell, operands in tests.items()
    )
    yield f" if at{''.join(f' and ({test})' for test in fits)}:"


def _writes(rule: Rule) -> list[str]:
    return [f"new[at[{cell}]] = {_operand(operand)}" for cell, operand in rule.writes.items()]


def _operand(operand: int) -> str:
    return f"values[{operand}]" if operand >= 0 else f"board[at[{~operand}]]"
