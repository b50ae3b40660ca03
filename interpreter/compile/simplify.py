"""Folds constants and unrolls short loops, before any back end sees the program."""

import itertools

from ..check import ir, limits, types
from ..check.ir import Cond, Const, Expr, Op, Var
from .scalar import primitive

_LARGEST_UNROLLING = 1000
_FEW = 8

Known = dict[Var, Expr]


def world(checked: ir.World) -> ir.World:
    return checked._replace(
        start=block(checked.start, {}),
        actions={name: block(body, {}) for name, body in checked.actions.items()},
        invariants=block(checked.invariants, {}),
        sensors={name: expression(value, {}) for name, value in checked.sensors.items()},
        goal=checked.goal and expression(checked.goal, {}),
    )


def library(checked: ir.Library) -> ir.Library:
    operators = tuple(
        operator._replace(
            fits=tuple((var, expression(value, {})) for var, value in operator.fits),
            body=expression(operator.body, {}),
        )
        for operator in checked.operators
    )
    return checked._replace(operators=operators)


def block(body: ir.Block, known: Known) -> ir.Block:
    return tuple(result for node in body for result in _statement(node, known))


def _statement(node: ir.Stmt, known: Known) -> ir.Block:
    match node:
        case ir.Assign():
            value = expression(node.value, known)
            if isinstance(value, Const) and not node.var.mutable:
                known[node.var] = value
                return ()
            known.pop(node.var, None)  # from the turn before, in an unrolled loop
            return (ir.Assign(node.var, value),)
        case ir.If():
            test = expression(node.test, known)
            if isinstance(test, Const):
                return block(node.yes if test.value else node.no, known)
            return (ir.If(test, block(node.yes, known), block(node.no, known)),)
        case ir.For():
            return _for(node, known)
        case ir.Choose():
            return _choose(node, known)
        case ir.Do():
            value = expression(node.value, known)
            return () if isinstance(value, Const) else (ir.Do(value),)


def _for(node: ir.For, known: Known) -> ir.Block:
    """A short innermost loop without chance is written out."""
    sources = _all(node.sources, known)
    turns = _turns(node.vars, sources, limits.steps(*node.body))
    plain = not any(isinstance(each, ir.Choose | ir.For) for each in ir.walk(*node.body))
    if turns is None or len(turns) > _FEW or not plain:
        for var in node.vars:
            known.pop(var, None)
        return (ir.For(node.vars, sources, block(node.body, known)),)
    result: list[ir.Stmt] = []
    for turn in turns:
        known.update(turn)
        result += block(node.body, known)
    return tuple(result)


def _turns(vars: tuple[Var, ...], sources: tuple[Expr, ...], steps: int) -> list[Known] | None:
    """What the variables stand for in each turn, if the loop is short enough to write out."""
    listed = [source.value for source in sources if isinstance(source, Const)]
    if len(listed) < len(sources) or len(listed[0]) * steps > _LARGEST_UNROLLING:
        return None
    return [
        {var: Const(var.type, each) for var, each in zip(vars, turn, strict=True)}
        for turn in zip(*listed, strict=True)
    ]


def _choose(node: ir.Choose, known: Known) -> ir.Block:
    options, weights = (
        expression(node.options, known),
        node.weights and expression(node.weights, known),
    )
    if isinstance(options, Const) and isinstance(weights, Const):
        possible = list(itertools.compress(options.value, weights.value))
        if len(possible) == 1:  # so that `chance(1)` leaves a world without chance
            return _statement(ir.Assign(node.var, Const(node.var.type, possible[0])), known)
    return (ir.Choose(node.var, options, weights),)


def _all(nodes: tuple[Expr, ...], known: Known) -> tuple[Expr, ...]:
    return tuple([expression(node, known) for node in nodes])


def expression(node: Expr, known: Known) -> Expr:
    """Each `Let` and `Each` of the result has variables of its own."""
    match node:
        case Var():
            return known.get(node, node)
        case Op():
            return _operation(Op(node.type, node.name, _all(node.args, known)))
        case Cond():
            test = expression(node.test, known)
            if isinstance(test, Const):
                return expression(node.yes if test.value else node.no, known)
            return Cond(node.type, test, *_all((node.yes, node.no), known))
        case ir.Let():
            return _let(node, known)
        case ir.Each():
            return _each(node, known)
        case ir.Fail():
            return ir.Fail(node.type, node.message, _all(node.values, known), node.span)
    return node


def _operation(node: Op) -> Expr:
    constants = [arg.value for arg in node.args if isinstance(arg, Const)]
    if len(constants) == len(node.args) and not _on_any_grid(node):
        return Const(node.type, primitive(node)(*constants))
    match node:
        case Op(name="cast", args=(Op(name="cast", args=(inner,)),)) if inner.type == node.type:
            return inner
    return node


def _on_any_grid(node: Op) -> bool:
    return any(types.grid_of(part.type) == types.ANY_CELL for part in (node, *node.args))


def _let(node: ir.Let, known: Known) -> Expr:
    value = expression(node.value, known)
    if isinstance(value, Const | Var):
        known[node.var] = value
        return expression(node.body, known)
    var = known[node.var] = Var(node.var.type, node.var.name)
    return ir.Let(node.type, var, value, expression(node.body, known))


def _each(node: ir.Each, known: Known) -> Expr:
    sources = _all(node.sources, known)
    if node.keep is None and (turns := _turns(node.vars, sources, limits.steps(node.item))):
        items = []
        for turn in turns:
            known.update(turn)
            items.append(expression(node.item, known))
        return _operation(Op(node.type, "list", tuple(items)))
    vars = tuple(Var(var.type, var.name) for var in node.vars)
    known.update(zip(node.vars, vars, strict=True))
    keep = node.keep and expression(node.keep, known)
    return ir.Each(node.type, vars, sources, keep, expression(node.item, known))
