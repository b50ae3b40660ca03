"""A table as it applies to one data set: its families spelled out, and its use checked."""

from collections.abc import Iterable, Sequence
from copy import copy
from itertools import product
from math import prod

from ...core.boards import Boards
from ...core.columns import Column, Maps, symbols
from ...core.errors import InputError
from ...core.examples import Inputs
from ...core.operators import (
    BOOL,
    FLOAT,
    INT,
    MAP,
    TEXT,
    Constant,
    Domain,
    Each,
    Operator,
    OperatorTable,
    Sort,
    list_of,
    sort_of,
)
from .fields import field_operators
from .natives import CHOSEN_SORTS, choice, literals
from .probes import facts_of
from .terms import FALSE, Term, unapplied

MAX_FAMILY = 20_000
_NUMBERS = (FLOAT, list_of(FLOAT), list_of(INT))


class Vocabulary:
    """The inputs, and each operator that can take part in a concept, in activation order."""

    def __init__(self, table: OperatorTable, inputs: Inputs, labels: Column = None) -> None:
        """With no labels, the goal is `bool`."""
        self.table, self.goal = table, BOOL if labels is None else sort_of(labels)
        given = [Term(name, sort_of(column)) for name, column in inputs.items()]
        self.inputs = given + (literals(labels) if self.goal in CHOSEN_SORTS else [])
        fields = field_operators(inputs)
        operators = [
            *fields,
            *table.operators,
            *([choice(self.goal)] if self.goal in CHOSEN_SORTS else []),
        ]
        self.least_size = _least_sizes(operators, [term.sort for term in self.inputs])
        applicable = [o for o in operators if self.least_size.keys() >= set(o.inputs)]
        self.steps_to_goal = _steps_to_goal(applicable, self.goal)
        self.operators = [o for o in applicable if o.output in self.steps_to_goal]
        if (needed := BOOL if self.goal == TEXT else self.goal) not in self.least_size:
            shown = ", ".join(f"{term.name}: {term.sort}" for term in given)
            raise InputError(
                f"{table.name} has no route from the inputs ({shown}) to {needed}; "
                f"it reaches only {', '.join(self.least_size)}"
            )
        self.warnings = tuple(self._warnings(table))
        seen = [*inputs.values(), labels]
        self.members = {
            operator: fields.get(operator) or _members(operator, seen)
            for operator in self.operators
        }
        self.facts = facts_of(table)

    def without(self, *operators: Operator | None) -> "Vocabulary":
        rest = copy(self)
        rest.operators = [o for o in self.operators if o not in operators]
        return rest

    def chains(self) -> "Vocabulary":
        """Without the operators that merge a term with another, and so make most of the terms."""
        merging = (o for o in self.operators if len(o.inputs) > 1 and o.output in o.inputs)
        return self.without(*merging)

    def starting_from(self, terms: Iterable[Term]) -> "Vocabulary":
        """With these terms as its inputs."""
        other = copy(self)
        other.inputs = list(dict.fromkeys(terms))
        other.least_size = _least_sizes(self.operators, [term.sort for term in other.inputs])
        other.operators = [o for o in self.operators if other.least_size.keys() >= set(o.inputs)]
        return other

    def can_pair(self, term: Term) -> bool:
        """Whether all the lists in a term that must be equally long come from one split."""
        aligned = term.operator in self.facts.aligned
        if aligned and term.arguments[0].split != term.arguments[1].split:
            return False
        return all(map(self.can_pair, term.arguments))

    def simplest(self) -> Term:
        """Some term of the sort sought, to stand as the guess until there is a better."""
        terms = {term.sort: term for term in reversed(self.inputs)}
        for _ in self.least_size:
            for operator, members in self.members.items():
                if members and terms.keys() >= set(operator.inputs):
                    arguments = (terms[sort] for sort in operator.inputs)
                    terms.setdefault(operator.output, members[0].on(*arguments))
        return terms.get(self.goal, FALSE)

    def _warnings(self, table: OperatorTable) -> Iterable[str]:
        idle: dict[Sort, list[Operator]] = {}
        for operator in table.operators:
            missing = [sort for sort in operator.inputs if sort not in self.least_size]
            if missing:
                idle.setdefault(missing[0], []).append(operator)
            elif operator.output not in self.steps_to_goal:
                yield self._useless(operator.signature, "its result")
        for sort, (first, *others) in idle.items():
            if sort in _NUMBERS or (sort == MAP and all(o.output == BOOL for o in idle[sort])):
                continue  # for a kind of column that these examples happen to lack
            more = f" and {len(others)} more" * bool(others)
            yield f"{first.signature}{more} can never apply: nothing gives a {sort}"
        for term in self.inputs:
            if term.sort not in self.steps_to_goal:
                yield self._useless(f"the input {term.name}", term.sort)

    def _useless(self, what: str, start: str) -> str:
        return f"{what} is of no use: no route leads from {start} to {self.goal}"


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


def _steps_to_goal(operators: Sequence[Operator], goal: Sort) -> dict[Sort, int]:
    steps, frontier = {goal: 0}, [goal]
    for sort in frontier:
        for source in (s for o in operators if o.output == sort for s in o.inputs):
            if source not in steps:
                steps[source] = steps[sort] + 1
                frontier.append(source)
    return steps


def _members(operator: Operator, seen: list[Column]) -> list[Term]:
    domains = [_values(domain, seen) for domain in operator.family]
    size = prod(map(len, domains))
    if size > MAX_FAMILY:
        raise InputError(
            f"{operator.name} stands for {size:,} operators on these examples; "
            f"the limit is {MAX_FAMILY:,}"
        )
    return [unapplied(operator, parameters) for parameters in product(*domains)]


def _values(domain: Domain, seen: list[Column]) -> Sequence[Constant]:
    maps = [column for column in seen if isinstance(column, Maps)]
    if domain is Each.SYMBOL:
        return symbols(maps)
    if domain is Each.CELL:
        grids = [m.blank for m in maps] + [c for c in seen if isinstance(c, Boards)]
        return (
            list(product(range(grids[0].frame.rows), range(grids[0].frame.cols))) if grids else []
        )
    return () if isinstance(domain, Each) else domain
