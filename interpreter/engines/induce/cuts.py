"""Tests whose constants are fitted to the labels, as a decision tree's thresholds are.

The cut that suits all the examples seldom suits those that an earlier test has left. So the
examples are split again and again by their best tests, and each part fits every terminal afresh.
"""

from collections.abc import Iterator

import numpy as np

from ...core.boards import Bools, Ints
from ...core.columns import Column, concatenate, take
from ...core.examples import Inputs
from ...core.operators import BOOL
from . import tuning
from .enumeration import defined_blocks
from .predicates import Predicates, packed
from .terms import FALSE, TRUE, Evaluator, Term, Value, call
from .vocabulary import Vocabulary
from .work import Work


def cuts(
    vocabulary: Vocabulary, evaluator: Evaluator, truths: Bools, sample: Ints, work: Work
) -> Predicates:
    """Tests of single inputs, fitted to a sample, with their verdicts on all the examples."""
    found, parts = dict[Term, None](), [sample]
    for _ in range(tuning.CUT_DEPTH):
        sides: list[Ints] = []
        for rows in parts:
            tests = dict(_fitted(vocabulary, evaluator.inputs, rows, truths[rows]))
            work.tick(len(tests), 1)
            found |= dict.fromkeys(tests)
            held = np.array(list(tests.values()), np.bool_).reshape(-1, len(rows))
            if len(held):
                split = _purest(held, truths[rows])
                sides += [rows[split], rows[~split]] if 0 < split.sum() < len(rows) else []
        parts = [rows for rows in sides if 0 < truths[rows].sum() < len(rows)]
        parts = sorted(parts, key=len, reverse=True)[: tuning.CUT_PARTS]
    bits = [packed(evaluator.holds(test)) for test in found]
    return Predicates.listed(list(found), np.hstack([packed(truths)[:, :0], *bits]))


def refitted(term: Term, cut: Term, evaluator: Evaluator, labels: Column) -> Term:
    """With one cut fitted afresh, to the examples on which it decides if the term is right."""
    yes, no = (evaluator.value(term.replace({cut: t})).column == labels for t in (TRUE, FALSE))
    rows = np.flatnonzero(yes != no)
    if not 0 < yes[rows].sum() < len(rows):
        return term
    arguments = [Value(take(evaluator.value(each).column, rows)) for each in cut.arguments]
    value = call(cut.frozen_at(None), arguments, len(rows), labels=yes[rows])
    if value.defined is not None and not value.defined.all():
        return term
    return term.replace({cut: cut.frozen_at(value.constants(0))})


def _fitted(
    vocabulary: Vocabulary, inputs: Inputs, rows: Ints, truths: Bools
) -> Iterator[tuple[Term, Bools]]:
    """Each test of one input, with its verdicts on the rows."""
    for operator, members in vocabulary.members.items():
        given = [t for t in vocabulary.inputs if (t.sort,) == operator.inputs and not t.is_literal]
        if not (operator.supervised and operator.output == BOOL and given):
            continue
        stacked = Value(concatenate([take(inputs[term.name], rows) for term in given]))
        for member in members:
            value = call(member, [stacked], len(rows), labels=truths)
            verdicts = value.column.reshape(len(given), -1)
            for place in defined_blocks(value, len(rows)).tolist():
                yield member.on(given[place]).frozen_at(value.constants(place)), verdicts[place]


def _purest(held: Bools, truths: Bools) -> Bools:
    """The split that leaves the least Gini impurity."""
    inside, hits = held.sum(axis=1), (held & truths).sum(axis=1)
    outside, misses = len(truths) - inside, truths.sum() - hits
    purity = hits**2 / inside.clip(1) + misses**2 / outside.clip(1)
    return np.asarray(held[purity.argmax()])
