"""All of a world's actions as one block, for lanes that each take their own.

Actions that differ only in their constants, as `move(north)` and `move(east)` do, share one copy
of the code, which looks the constants up by action.
"""

from collections.abc import Hashable, Iterator, Sequence
from dataclasses import fields
from itertools import takewhile
from typing import Any

from ...check import ir
from ...check.primitives import PRIMITIVES
from ...check.types import BOOL, INT, RULES, List, Type


def merged(world: ir.World, action: ir.Var) -> ir.Block:
    """The number after the last action's does nothing."""
    return _merged(world, list(world.actions.values()), action)


def _merged(world: ir.World, blocks: list[ir.Block], action: ir.Var) -> ir.Block:
    """What all actions share is written once: the test for `stop`, and `after`."""
    guarded = [block[0] for block in blocks if len(block) == 1 and isinstance(block[0], ir.If)]
    if len(guarded) == len(blocks) and all(e.test is guarded[0].test and not e.no for e in guarded):
        return (ir.If(guarded[0].test, _merged(world, [each.yes for each in guarded], action), ()),)
    whole = _grouped(world, blocks, action)
    ends = zip(*map(reversed, blocks), strict=False)
    shared = len(list(takewhile(lambda nodes: len(set(nodes)) == 1, ends)))
    if len(whole) == 1 or not shared:
        return whole
    acts = ir.Op(BOOL, "lt", (action, ir.Const(INT, len(blocks))))
    heads = _grouped(world, [block[:-shared] for block in blocks], action)
    return *heads, ir.If(acts, blocks[0][-shared:], ())


def _grouped(world: ir.World, blocks: list[ir.Block], action: ir.Var) -> ir.Block:
    numbers = range(len(blocks) + 1)
    groups: dict[Hashable, dict[int, list[Any]]] = {}
    for number, block in enumerate(blocks):
        variables = {var: place for place, var in enumerate([*world.state, world.reward])}
        constants: list[Any] = []
        groups.setdefault(_shape(block, variables, constants), {})[number] = constants
    statements = []
    for group in groups.values():
        first = next(iter(group))
        by_action = [group.get(number, group[first]) for number in numbers]
        body = _general(blocks[first], zip(*by_action, strict=True), action)
        chosen = _looked_up(BOOL, [number in group for number in numbers], action)
        statements.append(ir.If(chosen, body, ()))
    return tuple(statements)


def _parts(node: Any) -> Sequence[Any]:
    if isinstance(node, ir.Expr | ir.Stmt):
        return [getattr(node, field.name) for field in fields(node)]
    return node if type(node) is tuple else ()


def _shape(node: Any, variables: dict[ir.Var, int], constants: list[Any]) -> Hashable:
    """What is left without the constants, which are collected in order."""
    match node:
        case ir.Const(type_, value):
            constants.append(value)
            if type_ == RULES:  # all lanes follow the same
                return type_, value
            return type_, len(value) if isinstance(value, tuple) else None
        case ir.Var():
            return variables.setdefault(node, len(variables)), node.type
    parts = tuple(_shape(part, variables, constants) for part in _parts(node))
    return (type(node).__name__, parts, _literals(node)) if parts else node


def _literals(node: Any) -> tuple[Any, ...]:
    """The constants that a primitive cannot take lane by lane."""
    if not isinstance(node, ir.Op) or ".literal" not in PRIMITIVES[node.name].numpy:
        return ()
    return (_parts(node.args[-1])[-1],)


def _general(node: Any, constants: Iterator[Sequence[Any]], action: ir.Var) -> Any:
    if isinstance(node, ir.Const):
        return _looked_up(node.type, next(constants), action)
    if isinstance(node, ir.Var) or not _parts(node):
        return node
    parts = [_general(part, constants, action) for part in _parts(node)]
    return tuple(parts) if isinstance(node, tuple) else type(node)(*parts)


def _looked_up(type: Type, values: Sequence[Any], action: ir.Var) -> ir.Expr:
    if all(value == values[0] for value in values):
        return ir.Const(type, values[0])
    return ir.Op(type, "get", (ir.Const(List(type), tuple(values)), action))
