"""Expressions over an operator table: their size, their text and their values."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from enum import StrEnum
from functools import partial
from itertools import count
from math import inf
from typing import NamedTuple

import numpy as np

from ...core.boards import Bools
from ...core.budget import BudgetSpentError
from ...core.columns import Column, Lists, nbytes, repeat, take
from ...core.examples import Inputs
from ...core.operators import Constant, Operator, Partial, Sort, is_list, sort_of

MAX_ENUMERATED = 100  # operators in a chain; terms are walked by recursion
_REMEMBERED_BYTES = 2**24
FILTER = "[it for it in "
_SAMPLE = 4
_WORKSPACE = 16  # the memory that making a value takes, as a multiple of its own


class Term:
    """An input, named as its sensor, or a literal, or an operator applied to other terms.

    It is never changed. Searches ask for its hash and size so often that both are kept.
    """

    __slots__ = (
        "_hash",
        "_key",
        "arguments",
        "fitted",
        "name",
        "operator",
        "parameters",
        "size",
        "sort",
    )

    def __init__(
        self,
        name: str,
        sort: Sort,
        operator: Operator | None = None,
        parameters: tuple[Constant, ...] = (),
        arguments: tuple["Term", ...] = (),
        fitted: tuple[float, ...] | None = None,  # a terminal's constants, once they are frozen
    ) -> None:
        self._key = name, sort, operator, parameters, arguments, fitted
        self.name, self.sort, self.operator, self.parameters, self.arguments, self.fitted = (
            self._key
        )
        self._hash = hash(self._key)
        self.size: int = _size(operator, arguments) if operator else 0

    def __hash__(self) -> int:
        return self._hash

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Term) and self._hash == other._hash and self._key == other._key

    def __reduce__(self) -> tuple[type, tuple[object, ...]]:
        return Term, self._key

    def __repr__(self) -> str:
        return f"<Term {self}>"

    def __str__(self) -> str:
        return _text(self)

    @property
    def label(self) -> str:
        """The name with its constants: `Change{"A"}`, `MinObjects{1}`."""
        constants = (*self.parameters, *(self.fitted or ())) if self.operator else ()
        return f"{self.name}{{{', '.join(map(spell, constants))}}}" if constants else self.name

    @property
    def is_literal(self) -> bool:
        return self.operator is None and bool(self.parameters)

    @property
    def is_cut(self) -> bool:
        """Whether its constants are fitted to the labels."""
        return self.operator is not None and self.operator.supervised

    @property
    def depth(self) -> int:
        return 1 + max((argument.depth for argument in self.arguments), default=-1)

    @property
    def split(self) -> "Term":
        """The term that made the list from which this list descends."""
        return next((a.split for a in self.arguments if is_list(a.sort)), self)

    def parts(self) -> list["Term"]:
        """Each distinct subterm once, arguments before their users, and itself last."""
        found: dict[Term, None] = {}

        def visit(term: Term) -> None:
            for argument in term.arguments:
                if argument not in found:
                    visit(argument)
            found[term] = None

        visit(self)
        return list(found)

    def on(self, *arguments: "Term") -> "Term":
        return Term(self.name, self.sort, self.operator, self.parameters, arguments, self.fitted)

    def frozen_at(self, fitted: tuple[float, ...] | None) -> "Term":
        return Term(self.name, self.sort, self.operator, self.parameters, self.arguments, fitted)

    def replace(self, terms: Mapping["Term", "Term"]) -> "Term":
        return terms.get(self) or self.each(lambda argument: argument.replace(terms))

    def each(self, change: Callable[["Term"], "Term"]) -> "Term":
        """With each argument changed."""
        arguments = tuple(map(change, self.arguments))
        return self if arguments == self.arguments else self.on(*arguments)

    def thawed(self) -> "Term":
        """With terminals to be fitted afresh, but for cuts, which suit some examples only."""
        term = self.each(Term.thawed)
        return term.frozen_at(None) if self.fitted and not self.is_cut else term


def _size(operator: Operator, arguments: tuple[Term, ...]) -> int:
    """The operators used. Two lists that an operator takes from one split count it once."""
    size = 1
    for argument in arguments:
        size += argument.size
    if len(arguments) == 2 and pairs_lists(operator) and arguments[0].split == arguments[1].split:
        size -= arguments[0].split.size
    return size


def unapplied(operator: Operator, parameters: tuple[Constant, ...] = ()) -> Term:
    """One member of a family, to be given its arguments by `on`."""
    return Term(operator.name, operator.output, operator, parameters)


def pairs_lists(operator: Operator) -> bool:
    return len(operator.inputs) == 2 and all(map(is_list, operator.inputs))


def splits_up(operator: Operator) -> bool:
    return is_list(operator.output) and not any(map(is_list, operator.inputs))


def spell(constant: Constant | float) -> str:
    if isinstance(constant, bool):
        return str(constant).lower()
    if isinstance(constant, str) and not isinstance(constant, StrEnum):
        return f"'{constant}'" if '"' in constant else f'"{constant}"'
    return (
        np.format_float_positional(constant, trim="0")
        if isinstance(constant, float)
        else str(constant)
    )


def literal(value: bool | int | str) -> Term:
    return Term(spell(value), sort_of(np.array(value)), parameters=(value,))


FALSE, TRUE = literal(False), literal(True)  # the guesses before any test is found


def _text(term: Term) -> str:
    parts = term.parts()
    uses = Counter(argument for part in parts for argument in part.arguments)
    free_names = (name for name in _names() if all(name != part.name for part in parts))
    texts: dict[Term, str] = {}
    bindings = []
    for part in parts:
        texts[part] = _written(part, [texts[argument] for argument in part.arguments])
        if uses[part] > 1 and part.size > 1:
            name = next(free_names)
            bindings.append(f"{name} = {texts[part]}")
            texts[part] = name
    return f"let {', '.join(bindings)} in {texts[term]}" if bindings else texts[term]


def _written(term: Term, arguments: list[str]) -> str:
    if term.operator is None:
        return term.name
    if not term.operator.form:
        return f"{term.label}({', '.join(arguments)})"
    for place, argument in enumerate(term.arguments[:-1]):
        if argument.operator is term.operator:
            arguments[place] = f"({arguments[place]})"
    form = term.operator.form
    if form.startswith(FILTER) and arguments[0].startswith(FILTER):  # two filters are one
        form, arguments = "{0} and " + form.partition(" if ")[2], [arguments[0][:-1]]
    return form.format(*arguments, *map(spell, term.parameters))


def _names() -> Iterator[str]:
    yield from "abcdefgh"
    yield from (f"a{number}" for number in count(1))


class Value(NamedTuple):
    column: Column
    defined: Bools | None = None  # None when it is defined on every row
    fitted: Sequence[Column] = ()  # a terminal's constants, with a row for each collection

    def constants(self, collection: int) -> tuple[float, ...]:
        return tuple(column[collection].item() for column in self.fitted)


class TooLargeError(BudgetSpentError):
    """One value would not fit in the memory allowed."""


def call(
    term: Term,
    arguments: Sequence[Value],
    height: int,
    memory: float = inf,
    labels: Bools | None = None,
) -> Value:
    """Apply a term's own operator. An unfrozen terminal is fitted to each `height` rows."""
    assert term.operator is not None
    columns = [argument.column for argument in arguments]
    masks = [argument.defined for argument in arguments]
    collections = len(columns[0]) // height
    constants = [Value(np.full(collections, constant)) for constant in term.fitted or ()]
    if term.operator.fit and term.fitted is None:
        lengths = np.full(collections, height)
        seen = [*columns]
        if term.operator.supervised:  # trials on made-up values have no labels
            seen.append(
                np.tile(np.arange(height) % 2 == 0 if labels is None else labels, collections)
            )
        fits = term.operator.fit(*term.parameters, *(Lists(lengths, c) for c in seen))
        constants = [_tidied(_value(result)) for result in fits]
        masks += [c.defined.repeat(height) for c in constants if c.defined is not None]
    fitted = [constant.column for constant in constants]
    spread = (repeat(column, height) for column in fitted)
    kernel, columns = partial(term.operator.kernel, *term.parameters), [*spread, *columns]
    if splits_up(term.operator):
        _require_room(kernel, columns, memory)
    result = _value(kernel(*columns))
    known = [mask for mask in (*masks, result.defined) if mask is not None]
    return Value(result.column, np.logical_and.reduce(known) if known else None, fitted)


def _tidied(constant: Value) -> Value:
    """Halfway from 2.4 to 2.5 is 2.45, which should read so. NaN could not be written at all."""
    if constant.column.dtype.kind != "f":
        return constant
    column = np.array([float(f"{number:.15g}") for number in constant.column.tolist()])
    return Value(column, np.isfinite(column) & (constant.defined is None or constant.defined))


def _require_room(kernel: Callable[..., Column], columns: list[Column], memory: float) -> None:
    """A board can split into one for each of its bits, so large ones are sampled first."""
    rows, size = len(columns[0]), sum(map(nbytes, columns))
    if _WORKSPACE * 8 * size * size / rows > memory:
        sample = np.arange(0, rows, max(rows // _SAMPLE, 1))
        result = _value(kernel(*(take(column, sample) for column in columns))).column
        if _WORKSPACE * nbytes(result) * rows / len(sample) > memory:
            raise TooLargeError("memory")


def _value(result: Column | Partial) -> Value:
    return Value(*result) if isinstance(result, Partial) else Value(result)


class Evaluator:
    """The values of terms on one batch of inputs. Recent ones are remembered."""

    def __init__(
        self,
        inputs: Inputs,
        height: int | None = None,
        memory: float = inf,
        labels: Bools | None = None,
    ) -> None:
        self.inputs, self.labels, self._memory = inputs, labels, memory
        self.height = height or len(next(iter(inputs.values())))
        self._values: dict[Term, Value] = {}
        self._held = 0

    def value(self, term: Term) -> Value:
        if term.operator is None:
            written = term.parameters
            return Value(np.full(self.height, written[0]) if written else self.inputs[term.name])
        known = self._values.get(term)
        if known is None:
            arguments = [self.value(argument) for argument in term.arguments]
            known = call(term, arguments, self.height, self._memory, self.labels)
            if self._held > min(_REMEMBERED_BYTES, self._memory / 16):
                self._values, self._held = {}, 0
            self._values[term] = known
            self._held += nbytes(known.column)
        return known

    def holds(self, term: Term) -> Bools:
        """A test's verdict on each row: false where it is undefined."""
        value = self.value(term)
        verdicts: Bools = value.column if value.defined is None else value.column & value.defined
        return verdicts

    def frozen(self, term: Term) -> Term:
        """The term with the constants that its terminals take from these inputs."""
        rebuilt = term.each(self.frozen)
        if term.operator is None or term.operator.fit is None:
            return rebuilt
        return rebuilt.frozen_at(self.value(term).constants(0))
