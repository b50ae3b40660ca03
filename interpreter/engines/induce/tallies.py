"""Concepts that count tests, such as "exactly two of these six" (Murphy and Pazzani, 1991).

No few of the tests say much, so no list of rules comes near. A beam search finds the set whose
count says most about the labels.
"""

from collections.abc import Iterator
from functools import reduce

import numpy as np

from ...core.boards import Bools, Ints
from ...core.operators import BOOL, INT
from . import tuning
from .predicates import Predicates, least, unpacked
from .terms import Term, unapplied
from .vocabulary import Vocabulary
from .work import Work


def tallies(vocabulary: Vocabulary, tests: Predicates, labels: Bools, work: Work) -> Iterator[Term]:
    """Each test of the best count, if the table can count. Those counted read one input."""
    facts = vocabulary.facts
    if not (facts.indicator and facts.add and len(tests.sizes)):
        return
    indicator, add = unapplied(facts.indicator), unapplied(facts.add)
    first = range(min(len(tests.sizes), tuning.TALLIED_TESTS))
    tests = tests.take(np.flatnonzero([len(tests.term(n).arguments) < 2 for n in first]))
    verdicts = unpacked(tests.bits, len(labels)).astype(np.int64)
    if len(verdicts) > 2 and (chosen := _best_set(verdicts, labels, work)):
        total = reduce(add.on, (indicator.on(tests.term(test)) for test in chosen))
        for operator, members in vocabulary.members.items():
            if (operator.inputs, operator.output) == ((INT,), BOOL):
                yield from (member.on(total) for member in members[: len(chosen) + 1])


def _best_set(verdicts: Ints, labels: Bools, work: Work) -> tuple[int, ...]:
    """Empty unless it leaves little impurity."""
    beam: list[tuple[int, ...]] = [()]
    best, lowest = beam[0], tuning.TALLY_IMPURITY * labels.var() * len(labels)
    for length in range(1, tuning.LONGEST_TALLY + 1):
        scores: dict[tuple[int, ...], float] = {}
        for chosen in beam:
            work.tick(len(verdicts))
            left = _impurities(verdicts[list(chosen)].sum(axis=0) + verdicts, labels, length + 1)
            for test in set(least(left, tuning.TALLY_BEAM).tolist()) - set(chosen):
                scores[tuple(sorted((*chosen, test)))] = left[test]
        beam = sorted(scores, key=scores.__getitem__)[: tuning.TALLY_BEAM]
        if beam and length > 2 and (score := scores[beam[0]] + length / 2) < lowest:
            best, lowest = beam[0], score
    return best


def _impurities(counts: Ints, labels: Bools, values: int) -> np.ndarray:
    """Gini's, of the labels when they are grouped by each row of counts."""
    groups = 2 * (counts + values * np.arange(len(counts))[:, None]) + labels
    no, yes = np.bincount(groups.ravel(), minlength=2 * values * len(counts)).reshape(-1, 2).T
    impurities: np.ndarray = (no * yes / (no + yes).clip(1)).reshape(-1, values).sum(axis=1)
    return impurities
