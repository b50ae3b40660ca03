"""Formulas for a whole number whose constants are solved for, since there are too many to try."""

from functools import reduce

import numpy as np

from ...core.boards import Ints
from ...core.operators import INT
from . import tuning
from .enumeration import Bank
from .predicates import least
from .terms import Term, literal, unapplied

_SHIFTED = 2000  # the smallest terms
_LARGEST = 2**31  # of a constant: beyond it, least squares has lost the units


def formulas(bank: Bank, labels: Ints) -> list[Term]:
    """A weighted sum of the inputs, and banked terms with a constant added."""
    facts, store = bank.vocabulary.facts, bank.stores[INT]
    if not facts.add or not len(store):
        return []
    add, values = unapplied(facts.add).on, store.terms.column.reshape(len(store), -1)[:_SHIFTED]
    found = [add(bank.term(INT, n), literal(shift)) for n, shift in _shifts(labels - values)]
    inputs = [n for n in range(store.ends[0]) if not bank.term(INT, n).is_literal]
    if facts.multiply and inputs:
        times = unapplied(facts.multiply).on
        *weights, constant = _weights(values[inputs], labels)
        pairs = ((weight, bank.term(INT, n)) for weight, n in zip(weights, inputs, strict=True))
        parts = [term if w == 1 else times(literal(w), term) for w, term in pairs if w]
        found += [reduce(add, parts + [literal(constant)] * bool(constant))] if parts else []
    return found


def _shifts(gaps: Ints) -> list[tuple[int, int]]:
    """The terms that most often miss their labels by one amount, which is among the quartiles."""
    middles = np.sort(gaps, axis=1)[:, np.arange(1, 4) * gaps.shape[1] // 4]
    hits = (gaps[:, None] == middles[:, :, None]).sum(axis=2) * (middles != 0)
    best = least(-hits.max(axis=1), tuning.PROPOSALS).tolist()
    return [(n, int(middles[n, hits[n].argmax()])) for n in best if hits[n].max() > 2]


def _weights(columns: Ints, labels: Ints) -> list[int]:
    """By least squares, with the constant last."""
    matrix = np.vstack([columns, np.ones(len(labels))]).T
    weights = np.linalg.lstsq(matrix, labels)[0].clip(-_LARGEST, _LARGEST)
    return list(np.rint(weights).astype(np.int64).tolist())
