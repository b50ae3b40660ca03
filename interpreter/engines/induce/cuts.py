"""Tests whose constants are fitted to the labels, as a decision tree's thresholds are.

The cut that suits all the examples seldom suits those that an earlier test has left. So the
examples are split again and again by their best tests, and each part fits every terminal afresh.
"""

from collections.abc import Iterator

import numpy as np

from ...core.boards import Bools, Ints, pack_rows
from ...core.columns import concatenate, take
from ...core.examples import Inputs
from ...core.operators import BOOL
from . import tuning
from .predicates import Predicates
from .terms import Evaluator, Term, Value, call
from .vocabulary import Vocabulary
from .work import Work


def cuts(vocabulary: Vocabulary, inputs: Inputs, truths: Bools, work: Work) -> Predicates:
    """Frozen tests of single inputs, with their verdicts on all the examples."""
    evaluator, verdicts = Evaluator(inputs), dict[Term, Bools]()
    parts = [np.arange(len(truths))]
    for depth in range(tuning.CUT_DEPTH):
        sides: dict[bytes, Ints] = {}
        for rows in parts:
            tests = list(_fitted(vocabulary, inputs, rows, truths[rows]))
            work.tick(len(tests), 1)
            verdicts |= {test: evaluator.holds(test) for test in tests if test not in verdicts}
            held = np.array([verdicts[test][rows] for test in tests], np.bool_).reshape(
                -1, len(rows)
            )
            for split in _purest(held, truths[rows], max(tuning.CUT_BRANCHES - depth, 1)):
                sides |= {side.tobytes(): side for side in (rows[split], rows[~split])}
        parts = [rows for rows in sides.values() if 0 < truths[rows].sum() < len(rows)]
        parts = sorted(parts, key=len, reverse=True)[: tuning.CUT_PARTS]
    bits = pack_rows(np.array(list(verdicts.values()), np.bool_).reshape(-1, len(truths))).T
    return Predicates.listed(list(verdicts), bits)


def _fitted(vocabulary: Vocabulary, inputs: Inputs, rows: Ints, truths: Bools) -> Iterator[Term]:
    for operator, members in vocabulary.members.items():
        given = [t for t in vocabulary.inputs if (t.sort,) == operator.inputs and not t.is_literal]
        if not (operator.supervised and operator.output == BOOL and given):
            continue
        stacked = Value(concatenate([take(inputs[term.name], rows) for term in given]))
        for member in members:
            value = call(member, [stacked], len(rows), labels=truths)
            for place, term in enumerate(given):
                if value.defined is None or value.defined[place * len(rows)]:
                    yield member.on(term)._replace(fitted=value.constants(place))


def _purest(held: Bools, truths: Bools, most: int) -> list[Bools]:
    """The different splits that leave the least Gini impurity."""
    inside, hits = held.sum(axis=1), (held & truths).sum(axis=1)
    outside, misses = len(truths) - inside, truths.sum() - hits
    purity = hits**2 / inside.clip(1) + misses**2 / outside.clip(1)
    best = {(held[n] ^ held[n, 0]).tobytes(): held[n] for n in np.argsort(-purity)[: 2 * most]}
    return [split for split in best.values() if 0 < split.sum() < len(split)][:most]
