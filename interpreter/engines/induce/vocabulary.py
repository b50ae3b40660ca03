"""A table as it applies to one data set: its families spelled out, and its use checked."""

from collections.abc import Iterable, Sequence
from itertools import product
from math import prod

from ...core.boards import Boards
from ...core.columns import Maps, symbols
from ...core.errors import InputError
from ...core.examples import Inputs
from ...core.operators import (
    BOOL,
    Constant,
    Domain,
    Each,
    Operator,
    OperatorTable,
    Sort,
    sort_of,
)
from .probes import facts_of
from .terms import Term, unapplied

MAX_FAMILY = 20_000


class Vocabulary:
    """The inputs, and each operator that can take part in a concept, in activation order."""

    def __init__(self, table: OperatorTable, inputs: Inputs) -> None:
        self.inputs = [Term(name, sort_of(column)) for name, column in inputs.items()]
        sorts = [term.sort for term in self.inputs]
        self.least_size = _least_sizes(table.operators, sorts)
        applicable = [o for o in table.operators if self.least_size.keys() >= set(o.inputs)]
        self.steps_to_bool = _steps_to_bool(applicable)
        self.operators = [o for o in applicable if o.output in self.steps_to_bool]
        if BOOL not in self.least_size:
            given = ", ".join(f"{term.name}: {term.sort}" for term in self.inputs)
            raise InputError(
                f"{table.name} has no route from the inputs ({given}) to bool; "
                f"it reaches only {', '.join(self.least_size)}"
            )
        self.warnings = tuple(self._warnings(table))
        self.members = {operator: _members(operator, inputs) for operator in self.operators}
        self.facts = facts_of(table)

    def _warnings(self, table: OperatorTable) -> Iterable[str]:
        idle: dict[Sort, list[str]] = {}
        for operator in table.operators:
            missing = [sort for sort in operator.inputs if sort not in self.least_size]
            if missing:
                idle.setdefault(missing[0], []).append(operator.signature)
            elif operator.output not in self.steps_to_bool:
                yield f"{operator.signature} is of no use: no route leads from its result to bool"
        for sort, (first, *others) in idle.items():
            named = f"{first} and {len(others)} more" if others else first
            yield f"{named} can never apply: nothing gives a {sort}"
        for term in self.inputs:
            if term.sort not in self.steps_to_bool:
                yield f"the input {term.name} is of no use: no route leads from {term.sort} to bool"


def _least_sizes(operators: Sequence[Operator], given: Sequence[Sort]) -> dict[Sort, int]:
    """A lower bound on the size of a term, for each sort that has terms."""
    least = dict.fromkeys(given, 0)
    before: dict[Sort, int] | None = None
    while least != before:
        before = dict(least)
        for operator in operators:
            if all(sort in least for sort in operator.inputs):
                size = 1 + max(least[sort] for sort in operator.inputs)
                least[operator.output] = min(size, least.get(operator.output, size))
    return least


def _steps_to_bool(operators: Sequence[Operator]) -> dict[Sort, int]:
    steps, frontier = {BOOL: 0}, [BOOL]
    for sort in frontier:
        for source in (s for o in operators if o.output == sort for s in o.inputs):
            if source not in steps:
                steps[source] = steps[sort] + 1
                frontier.append(source)
    return steps


def _members(operator: Operator, inputs: Inputs) -> list[Term]:
    domains = [_values(domain, inputs) for domain in operator.family]
    size = prod(map(len, domains))
    if size > MAX_FAMILY:
        raise InputError(
            f"{operator.name} stands for {size:,} operators on these examples; "
            f"the limit is {MAX_FAMILY:,}"
        )
    return [unapplied(operator, parameters) for parameters in product(*domains)]


def _values(domain: Domain, inputs: Inputs) -> Sequence[Constant]:
    maps = [column for column in inputs.values() if isinstance(column, Maps)]
    if domain is Each.SYMBOL:
        return symbols(maps)
    if domain is Each.CELL:
        grids = [m.blank for m in maps] + [c for c in inputs.values() if isinstance(c, Boards)]
        return (
            list(product(range(grids[0].frame.rows), range(grids[0].frame.cols))) if grids else []
        )
    return domain
