"""A library of operators as a table of kernels."""

from collections.abc import Callable, Sequence
from enum import StrEnum
from functools import cache, reduce
from typing import Any

from ...check import ir, types
from ...check.types import ANY_CELL, BOOL, DIR, INT, SYMBOL, Type
from ...core.boards import Direction
from ...core.errors import InputError
from ...core.objects import Declared, Kind
from ...core.operators import Constant, Domain, Each, Operator, OperatorTable
from ...diagnostics.declarations import declaration
from . import bounds, encoding
from .code import BATCH, CONSTANT, Code, Value
from .expressions import Expressions, Fault


def operator_table(library: ir.Library) -> OperatorTable:
    """Each kernel is compiled when it is first called."""
    return OperatorTable(library.name, tuple(map(_operator, library.operators)))


def _operator(operator: ir.Operator) -> Operator:
    _check(operator)
    return Operator(
        operator.name,
        tuple(str(parameter.type) for parameter in operator.parameters),
        str(operator.body.type),
        _lazily(_kernel, operator),
        tuple(_domain(var.type) for var in operator.family),
        _lazily(_fitter, operator) if operator.fits else None,
        records=tuple(filter(None, (_declared(each.type) for each in operator.parameters))),
        supervised=len(operator.collections) > len(operator.parameters),
        constants=tuple(var.name for var in (*operator.family, *dict(operator.fits))),
        declaration=declaration(operator.span),
    )


def _declared(type: Type) -> Declared | None:
    """The items of a list of records, if examples can hold such."""
    if not (isinstance(type, types.List) and isinstance(record := type.item, types.Struct)):
        return None
    plain: dict[Type, Kind] = {BOOL: bool, types.FLOAT: float}
    kinds = [
        each.members
        if isinstance(each, types.Enum)
        else int
        if types.is_integer(each)
        else plain.get(each, ())
        for each in record.fields
    ]
    return (
        Declared(record.name, tuple(zip(record.names, kinds, strict=True))) if all(kinds) else None
    )


def _check(operator: ir.Operator) -> None:
    def refuse(problem: str) -> InputError:
        return InputError(f"{operator.span}: error: {operator.name} {problem}")

    nodes = ir.walk(operator.body, *operator.family, *(value for _, value in operator.fits))
    on_grid = any(types.grid_of(getattr(node, "type", INT)) == ANY_CELL for node in nodes)
    if on_grid and not any(encoding.holds_example_boards(p.type) for p in operator.parameters):
        raise refuse("works on a grid, so it needs a Mask or a Map among its arguments")
    for var, _ in operator.fits:
        if var.type != BOOL and not types.is_number(var.type):
            raise refuse(f"fits {var.name} as {var.type}; a fitted value is a number or a bool")


def _lazily(build: Callable[[ir.Operator], Any], operator: ir.Operator) -> Callable[..., Any]:
    built = cache(lambda: build(operator))
    return lambda *arguments: built()(*arguments)


def _domain(type: Type) -> Domain:
    return Each.SYMBOL if type == SYMBOL else Each.CELL if type == ANY_CELL else _choices(type)


def _choices(type: Type) -> Sequence[Constant]:
    every = types.values(type) or range(0)
    match type:
        case types.Enum(members):
            return tuple(Direction if type == DIR else StrEnum("Member", {m: m for m in members}))
        case types.Cell(cols=cols):
            return [divmod(cell, cols) for cell in every]
    return (False, True) if type == BOOL else every


def _kernel(operator: ir.Operator) -> Callable[..., Any]:
    fitted = [var for var, _ in operator.fits]
    lower, parameters = _begin(operator, [*fitted, *operator.parameters])
    return lower.code.function(parameters, _outcome(lower, operator.body))


def _fitter(operator: ir.Operator) -> Callable[..., Any]:
    lower, parameters = _begin(operator, operator.collections)
    lower.collections.update(operator.collections)
    outcomes = []
    for var, value in operator.fits:
        lower.scope[var] = lower(value)
        outcomes.append(_outcome(lower, var))
    return lower.code.function(parameters, f"[{', '.join(outcomes)}]")


def _begin(operator: ir.Operator, columns: Sequence[ir.Var]) -> tuple[Expressions, list[str]]:
    lower = Expressions(Code())
    names = {var: f"a{number}" for number, var in enumerate([*operator.family, *columns])}
    lower.code.effect(f"n = len({names[columns[0]]})")
    for var in columns:
        lower.scope[var] = Value(names[var], BATCH, bounds.of_type(var.type))
        if lower.example is None and encoding.holds_example_boards(var.type):
            lower.example = lower.code.value(f"grids.under({names[var]})", BATCH)
    for var in operator.family:
        lower.scope[var] = _parameter(lower, var.type, names[var])
    return lower, list(names.values())


def _parameter(lower: Expressions, type: Type, name: str) -> Value:
    """One member of a family, which arrives as a plain constant."""
    code, bound = lower.code, bounds.of_type(type)
    match _domain(type):
        case Each.SYMBOL:
            return code.value(f"np.array([maps.code({name})])", CONSTANT, bound)
        case Each.CELL:
            cell = code.value(f"grids.cell({lower.example}, *{name})", BATCH, bound)
            outside = lower.apply("is_none", BOOL, [(cell, type)])
            lower.faults.append(Fault(outside, "the cell is not on the grid"))
            return cell
    columns = (encoding.encode(type, [value]) for value in types.values(type) or ())
    table = code.constant(dict(zip(_choices(type), columns, strict=True)))
    return code.value(f"{table}[{name}]", CONSTANT, bound)


def _outcome(lower: Expressions, node: ir.Expr) -> str:
    result = lower.code.lift(lower(node), BATCH).name
    if encoding.item_type(node.type) and encoding.holds_example_boards(node.type):
        result = f"grids.attached({result}, {lower.example})"
    if not lower.faults:
        return result
    failed = reduce(lower.either, (fault.when for fault in lower.faults))
    return f"lanes.unless({lower.code.lift(failed, BATCH)}, {result})"
