"""Learned rules as `action` declarations of the language."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...core.boards import Cell, Direction

if TYPE_CHECKING:
    from .rules import Pattern, Rule, Rules

_OFF_GRID = "(edge)"


def text(rules: Rules) -> str:
    """Four actions that differ only in direction are written as one."""
    declarations = dict.fromkeys(_declaration(rules, action) for action in rules.of)
    return "\n".join(declarations)


def _declaration(rules: Rules, action: str) -> str:
    name, _, argument = action.removesuffix(")").partition("(")
    turned = {d: f"{name}({d})" for d in Direction}
    if all(rules.of.get(each) or rules.stops.get(each) for each in turned.values()):
        bodies = [[_rewrite(rules, rule, d, "d") for rule in rules.of[turned[d]]] for d in turned]
        stops = [_stops(rules, turned[d], d) for d in turned]
        lines = [line for line in bodies[0] if line]
        alike = bodies.count(bodies[0]) == stops.count(stops[0]) == len(turned)
        if len(lines) == len(bodies[0]) and alike:
            return _block(f"{name}(d: Dir)", stops[0], lines, rules.table)
    first = [d for d in Direction if d in (argument, name)]
    directions = [*first, Direction.east, Direction.south]
    statements = [
        next(filter(None, (_rewrite(rules, rule, d, d) for d in directions)), None)
        or _picture(rules, rule)
        for rule in rules.of[action]
    ]
    head = re.sub(r"\W+", "_", action).strip("_")
    return _block(head, _stops(rules, action), statements, rules.table)


def _block(head: str, stops: Sequence[str], statements: Sequence[str], table: str) -> str:
    if not statements and not stops:
        return f"action {head}: pass  # never seen to change anything"
    if len(statements) == 1 and "\n" not in statements[0] and not stops:
        return f"action {head}: {statements[0]}"
    lines = [f"let old_{table} = {table}"] * (len(statements) > 1)
    for number, statement in enumerate(statements):
        guarded = number and "\n" not in statement
        lines += [f"if {table} == old_{table}: {statement}"] if guarded else statement.split("\n")
    return "\n    ".join([f"action {head}:", *stops, *lines])


def _stops(rules: Rules, action: str, facing: Direction | None = None) -> list[str]:
    """`stop` lets the action finish, so these come first and see the grid as it was."""
    lines = []
    for pattern in rules.stops.get(action, ()):
        actor = f"cells({rules.table}, {_word(rules, pattern[0, 0])})"
        tests = " and ".join(
            f"{rules.table}[c{_steps(at, facing)}] == {_word(rules, symbol) if symbol else 'none'}"
            for at, symbol in pattern.items()
            if at != (0, 0)
        )
        lines.append(f"if any({f'[{tests} for c in {actor}]' if tests else actor}): stop")
    return sorted(lines)


def _steps(offset: Cell, facing: Direction | None) -> str:
    """Such as ` + north + east`, or ` + d + next(d)` where `d` is the direction faced."""
    ways = list(Direction)
    first = ways.index(facing) if facing else 0
    words = (" + d", " + next(d)", " - d", " + prev(d)") if facing else [f" + {d}" for d in ways]
    return "".join(
        word * (offset[0] * way.step[0] + offset[1] * way.step[1])
        for way, word in zip(ways[first:] + ways[:first], words, strict=True)
    )


def _rewrite(rules: Rules, rule: Rule, direction: Direction, spelt: str) -> str | None:
    """None unless the rule lies on one line in that direction, and says nothing of the edge."""
    down, right = direction.step
    across = {row * right + col * down for row, col in rule.before}
    if across != {0} or None in rule.before.values():
        return None
    along = [row * down + col * right for row, col in rule.before]
    cells = [(n * down, n * right) for n in range(min(along), max(along) + 1)]
    before, after = (" ".join(_row(rules, side, cells)) for side in _sides(rule))
    return f"rewrite {rules.table} along {spelt}: {before} -> {after}"


def _picture(rules: Rules, rule: Rule) -> str:
    rows, cols = (range(min(axis), max(axis) + 1) for axis in zip(*rule.before, strict=True))
    width = max(map(len, _row(rules, rule.before, list(rule.before))))
    width = max(width, *map(len, _row(rules, rule.after, list(rule.after))))
    lines = ["pass  # `rewrite` cannot say this rule:"]
    for row in rows:
        before, after = (
            " ".join(word.ljust(width) for word in _row(rules, side, [(row, c) for c in cols]))
            for side in _sides(rule)
        )
        lines.append(f"#   {before} {'->' if row == rows[0] else '  '} {after}".rstrip())
    return "\n".join(lines)


def _sides(rule: Rule) -> tuple[Pattern, Pattern]:
    return rule.before, {**rule.before, **rule.after}


def _row(rules: Rules, pattern: Pattern, cells: Sequence[Cell]) -> list[str]:
    return [_word(rules, pattern[cell]) if cell in pattern else "_" for cell in cells]


def _word(rules: Rules, symbol: str | None) -> str:
    if symbol is None:
        return _OFF_GRID
    return rules.names.get(symbol) or ("'\"'" if symbol == '"' else f'"{symbol}"')
