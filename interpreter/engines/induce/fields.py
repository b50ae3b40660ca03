"""What the language can say of a list of records with no operator: filter, count, list a field.

These are made for the fields that the examples have, so one library serves any records.
"""

import operator
from collections.abc import Iterator
from functools import cache
from typing import Any

import numpy as np

from ...core.columns import Column, Lists
from ...core.examples import Inputs
from ...core.objects import Objects
from ...core.operators import BOOL, INT, TEXT, Each, Operator, OperatorTable, Sort, list_of, sort_of
from . import tuning
from .terms import FILTER, Term, unapplied

_SIGNS = {"==": operator.eq, "!=": operator.ne, ">": operator.gt, "<=": operator.le}
_FILTER = FILTER + "{0} if %s]"
VERBS = (*_SIGNS, "any", "len", "holds", "fails", "values")


def as_declared(inputs: Inputs, table: OperatorTable) -> Inputs:
    """A list whose records have the fields of a type that the library takes is of that type."""
    read = dict(inputs)
    for name, column in inputs.items():
        if isinstance(column, Lists):
            types = (record for each in table.operators for record in each.records)
            held = (r for r in types if dict(r.fields).keys() <= set(column.items.names))
            if record := max(held, key=lambda record: len(record.fields), default=None):
                read[name] = column.holding(column.items.read_as(record))
    return read


def field_operators(inputs: Inputs) -> dict[Operator, list[Term]]:
    """With their members: a filter has one for each value that its field takes."""
    found: dict[Operator, dict[Term, None]] = {}
    for column in inputs.values():
        if isinstance(column, Lists) and not column.items.declared:
            for member in _members(sort_of(column), column.items):
                assert member.operator is not None
                found.setdefault(member.operator, {})[member] = None
    return {operator: list(members) for operator, members in found.items()}


def _members(sort: Sort, objects: Objects) -> Iterator[Term]:
    yield unapplied(native("any", sort, BOOL))
    yield unapplied(native("len", sort, INT))
    for name, values in zip(objects.names, objects.fields, strict=True):
        kind, distinct = sort_of(values), np.unique(values).tolist()
        if kind == BOOL:
            yield from (unapplied(native(f"{name} {s}", sort, sort)) for s in ("holds", "fails"))
            continue
        if kind != TEXT:
            yield unapplied(native(f"{name} values", sort, list_of(kind)))
        signs = ["==", "!="] if kind == TEXT else list(_SIGNS)
        if kind == TEXT or (kind == INT and len(distinct) <= tuning.MOST_CLASSES):
            for sign in signs:
                yield from (unapplied(native(f"{name} {sign}", sort, sort), (v,)) for v in distinct)


@cache
def native(name: str, sort: Sort, output: Sort) -> Operator:
    """Its name says what it does, so that a saved concept can find it again."""
    field, _, verb = name.rpartition(" ")
    read = f"it.{field}".replace("{", "{{").replace("}", "}}")

    def values(objects: Lists) -> Any:
        return objects.items.field(field)

    def compared(value: Any, objects: Lists) -> Column:
        if len(objects.items) and isinstance(value, str) != (sort_of(values(objects)) == TEXT):
            return objects.filter(np.full(len(objects.items), verb == "!="))
        return objects.filter(_SIGNS[verb](values(objects), value))

    if verb in _SIGNS:
        form = _FILTER % f"{read} {verb} {{1}}"
        return Operator(name, (sort,), output, compared, (Each.READING,), form=form)
    kernel, form = {
        "any": (lambda xs: xs.lengths > 0, "len({0}) > 0"),
        "len": (lambda xs: xs.lengths, "len({0})"),
        "holds": (lambda xs: xs.filter(values(xs) == 1), _FILTER % read),
        "fails": (lambda xs: xs.filter(values(xs) == 0), _FILTER % f"not {read}"),
        "values": (lambda xs: xs.holding(values(xs)), f"[{read} for it in {{0}}]"),
    }[verb]
    return Operator(name, (sort,), output, kernel, form=form)
