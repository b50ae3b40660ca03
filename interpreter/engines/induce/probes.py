"""What trials on made-up values show of a table, so that the search need name no operator."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import product
from random import Random

import numpy as np

from ...core.boards import Boards
from ...core.columns import Column, Lists, Maps, equal, where
from ...core.operators import (
    BOOL,
    FLOAT,
    INT,
    MAP,
    MASK,
    Operator,
    OperatorTable,
    Sort,
    is_list,
    sort_of,
)
from .terms import Evaluator, Term, Value, call, pairs_lists, unapplied

_ROWS = 256
_GATE_ROUNDS = 3

Truths = tuple[bool, ...]  # a gate's outputs at (x, y) = 00, 01, 10, 11
X, Y = Term("x", BOOL), Term("y", BOOL)


@dataclass(frozen=True)
class Facts:
    commutative: frozenset[Operator]
    aligned: frozenset[Operator]  # defined just on lists of equal lengths
    gates: dict[Truths, Term]  # the smallest spelling of each connective, over X and Y
    indicator: Operator | None  # makes 0 or 1 of a truth
    add: Operator | None
    multiply: Operator | None


@lru_cache(maxsize=16)
def facts_of(table: OperatorTable) -> Facts:
    plain = [o for o in table.operators if not o.family and not o.fit]
    binary = [o for o in plain if len(o.inputs) == 2 and all(map(can_probe, o.inputs))]
    (truths, _), (x, y) = _pair(BOOL), _pair(INT)
    return Facts(
        frozenset(filter(_commutes, binary)),
        frozenset(filter(_needs_equal_lengths, binary)),
        _gates([o for o in plain if is_connective(o) and len(o.inputs) <= 2]),
        _giving(plain, truths, truths),
        _giving(plain, x + y, x, y),
        _giving(plain, x * y, x, y),
    )


@lru_cache(maxsize=16)
def cellwise_of(table: OperatorTable) -> tuple[dict[Truths, Term], Operator | None]:
    """The connectives of masks, and the operator that takes a mask's cells from a second map."""
    plain = [o for o in table.operators if not o.family and not o.fit]
    on_masks = (o for o in plain if {o.output, *o.inputs} == {MASK} and len(o.inputs) <= 2)
    painters = (o for o in plain if (*o.inputs, o.output) == (MAP, MASK, MAP, MAP))
    return _gates(list(filter(_is_cellwise, on_masks))), next(filter(_paints, painters), None)


def _is_cellwise(operator: Operator) -> bool:
    masks = _pair(MASK)[: len(operator.inputs)]
    value = call(unapplied(operator), list(map(Value, masks)), _ROWS)
    cases = sum(mask.flags() << place for place, mask in enumerate(masks))
    outcomes = 2 * cases + value.column.flags()
    return value.defined is None and len(np.unique(outcomes)) == len(np.unique(cases))


def _paints(operator: Operator) -> bool:
    (old, new), mask = _pair(MAP), _column(MASK, _ROWS, Random(1))
    value = call(unapplied(operator), [Value(old), Value(mask), Value(new)], _ROWS)
    wanted = Maps({s: (old.planes[s] - mask) | (new.planes[s] & mask) for s in old.planes})
    return value.defined is None and bool(equal(value.column, wanted).all())


def _giving(operators: list[Operator], wanted: Column, *columns: Column) -> Operator | None:
    """The first that makes those whole numbers of the columns."""
    for operator in operators:
        if (*operator.inputs, operator.output) == (*map(sort_of, columns), INT):
            value = call(unapplied(operator), list(map(Value, columns)), _ROWS)
            if value.defined is None and np.array_equal(value.column, wanted):
                return operator
    return None


def is_connective(operator: Operator) -> bool:
    return {operator.output, *operator.inputs} == {BOOL}


def can_probe(sort: Sort) -> bool:
    return can_probe(_item(sort)) if is_list(sort) else sort in (BOOL, INT, FLOAT, MASK)


@lru_cache(maxsize=1024)
def behaviours(test: Term, sort: Sort) -> tuple[bytes, bytes]:
    """What a test of two inputs `x` and `y` does on made-up values, and with them exchanged."""
    x, y = _pair(sort)
    plain, swapped = (Evaluator({"x": a, "y": b}, 8).holds(test) for a, b in ((x, y), (y, x)))
    return plain.tobytes(), swapped.tobytes()


def fitted_types(terminal: Term) -> list[type]:
    """Whether each of a terminal's constants is an `int`, a `float` or a `bool`."""
    assert terminal.operator is not None
    arguments = [Value(_pair(sort)[0]) for sort in terminal.operator.inputs]
    return [type(column[0].item()) for column in call(terminal, arguments, _ROWS).fitted]


def _commutes(operator: Operator) -> bool:
    if operator.inputs[0] != operator.inputs[1]:
        return False
    x, y = map(Value, _pair(operator.inputs[0]))
    plain, swapped = (call(unapplied(operator), pair, _ROWS) for pair in ((x, y), (y, x)))
    same = equal(plain.column, swapped.column)
    if plain.defined is None or swapped.defined is None:
        return plain.defined is swapped.defined and bool(same.all())
    return np.array_equal(plain.defined, swapped.defined) and bool(same[plain.defined].all())


def _needs_equal_lengths(operator: Operator) -> bool:
    if not pairs_lists(operator):
        return False
    x, y = _pair(operator.inputs[0])[0], _pair(operator.inputs[1])[1]
    defined = call(unapplied(operator), [Value(x), Value(y)], _ROWS).defined
    return defined is not None and np.array_equal(defined, x.lengths == y.lengths)


def _gates(connectives: list[Operator]) -> dict[Truths, Term]:
    x, y = np.array(list(product((False, True), repeat=2))).T.copy()
    inputs: dict[str, Column] = {"x": x, "y": y}
    if on_masks := any(operator.output == MASK for operator in connectives):
        cell = np.ones((1, 1, 1), np.bool_)
        inputs = {name: Boards.from_cells(c[:, None, None], cell) for name, c in inputs.items()}
    evaluator = Evaluator(inputs)
    gates = {tuple(x.tolist()): X, tuple(y.tolist()): Y}
    for _ in range(_GATE_ROUNDS):
        for gate in list(_extensions(connectives, list(gates.values()))):
            verdicts = evaluator.value(gate).column.any() if on_masks else evaluator.holds(gate)
            truths = tuple(verdicts.tolist())
            if truths not in gates or gate.size < gates[truths].size:
                gates[truths] = gate
    return gates


def _extensions(connectives: list[Operator], gates: list[Term]) -> Iterator[Term]:
    """Gates with one more connective. Each input is used once, as it stands for a whole test."""
    uses = {gate: {X, Y} & set(gate.parts()) for gate in gates}
    for operator in connectives:
        for arguments in product(gates, repeat=len(operator.inputs)):
            if len(arguments) == 1 or uses[arguments[0]].isdisjoint(uses[arguments[1]]):
                yield unapplied(operator).on(*arguments)


@cache
def _pair(sort: Sort) -> tuple[Column, Column]:
    """Two columns that agree on some rows, so that tests of equality show themselves."""
    rng = Random(0)
    x, y = _column(sort, _ROWS, rng), _column(sort, _ROWS, rng)
    return x, where(np.arange(_ROWS) % 7 == 0, x, y)


def _column(sort: Sort, rows: int, rng: Random) -> Column:
    noise = np.frombuffer(rng.randbytes(rows * 17), np.uint8).reshape(17, rows).astype(np.int64)
    if is_list(sort):
        lengths = noise[0] % 4
        ground = _column(MASK, rows, rng).cleared()
        return Lists(lengths, _column(_item(sort), int(lengths.sum()), rng), ground)
    if sort == MAP:
        mask = _column(MASK, rows, rng)
        return Maps({".": ~mask, "#": mask})
    if sort == MASK:
        cells = (noise[1:] < noise[0] ** 2 // 256).T.reshape(rows, 4, 4)
        return Boards.from_cells(cells, np.ones((1, 4, 4), np.bool_))
    if sort == FLOAT:
        return noise[0] % 13 / 2 - 2
    return noise[0] % 2 == 1 if sort == BOOL else noise[0] % 13 - 4


def _item(sort: Sort) -> Sort:
    return sort.removeprefix("list[").removesuffix("]")
