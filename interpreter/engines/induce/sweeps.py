"""Sweeps: one test with a hole in it, run with many banked terms in the hole at once."""

from collections.abc import Iterator

import numpy as np

from ...core.boards import pack_rows
from ...core.columns import take_blocks
from ...core.operators import BOOL, Sort, is_list
from . import tuning
from .enumeration import Bank, defined_blocks
from .predicates import Predicates
from .terms import Evaluator, Term, pairs_lists
from .working_set import WorkingSet


def holed(term: Term, bank: Bank) -> Iterator[Term]:
    """A hole in the term's place, and each operator that joins the term with a hole."""
    fillable = [s for s, store in bank.stores.items() if len(store) and _is_plain(s)]
    if term.sort in fillable:
        yield _hole(term.sort)
    for operator, members in bank.vocabulary.members.items():
        if operator.output != term.sort or len(operator.inputs) != 2 or pairs_lists(operator):
            continue
        first, second = operator.inputs
        if second == term.sort and first in fillable:
            yield from (member.on(_hole(first), term) for member in members)
        commutes = operator in bank.vocabulary.facts.commutative
        if first == term.sort and second in fillable and not commutes:
            yield from (member.on(term, _hole(second)) for member in members)


def sweep(template: Term, bank: Bank, working: WorkingSet) -> tuple[int, Predicates]:
    """How many fillers were tried, and the best tests that they made."""
    varying = _varying(template)
    hole = varying[0]
    most = tuning.LIST_FILLERS if any(is_list(part.sort) for part in varying) else tuning.FILLERS
    store = bank.stores[hole.sort]
    places = np.arange(min(len(store), most))
    fixed = (a for part in varying for a in part.arguments if a not in varying)
    names = {part: Term(f"?{number}", part.sort) for number, part in enumerate(fixed)}
    inputs = {
        name.name: take_blocks(working.evaluator.value(part).column, 0 * places, bank.height)
        for part, name in names.items()
    }
    inputs[hole.name] = bank.values(hole.sort, places)
    value = Evaluator(inputs, bank.height, working.memory, bank.labels).value(
        template.replace(names)
    )
    bits = pack_rows(value.column.reshape(-1, bank.height)).T
    usable = places if value.defined is None else defined_blocks(value, bank.height)
    errors = working.target.errors(bits[:, usable]).min(axis=0)
    _, distinct = np.unique(errors, return_index=True)
    best = usable[distinct[: tuning.PROPOSALS]]
    terms = [template.replace({hole: bank.term(hole.sort, place)}) for place in best.tolist()]
    return len(places), Predicates.listed(terms, bits[:, best])


def _hole(sort: Sort) -> Term:
    return Term("?", sort, fitted=())  # unlike any input


def _is_plain(sort: Sort) -> bool:
    return sort != BOOL and not is_list(sort)


def _varying(template: Term) -> list[Term]:
    """The hole, and then the parts whose values depend on it."""
    varying: list[Term] = []
    for part in template.parts():
        if part == _hole(part.sort) or any(a in varying for a in part.arguments):
            varying.append(part)
    return varying
