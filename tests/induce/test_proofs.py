"""Proofs of size and of failure, against a list of every expression, run in plain Python."""

import random
from functools import cache
from itertools import product
from typing import NamedTuple

import numpy as np
import pytest

from tests.induce.support import agreement, only, task, written
from tests.operators import reference
from worldsdsl import induce
from worldsdsl.engines.induce import decision_lists, equivalence

SHAPE, LARGEST = (3, 4), 7
TABLE = only(
    *("Change", "Put4Neighbors", "ObjConj", "TValExists", "Negation", "Conjunction", "Compare"),
    *("SplitToGroups4", "MaxComponent", "SelectiveDisj", "CountComponents", "MinObjects"),
)
_RNG = random.Random(1)
GRIDS = [["".join(_RNG.choices("....AB", k=4)) for _ in range(3)] for _ in range(10)]


class Expression(NamedTuple):
    values: list
    size: int
    split: "Expression | None"  # for a list, what made it


def applied(operator, parameters, arguments, size):
    rows = list(zip(*(argument.values for argument in arguments), strict=True))
    if operator.fit:
        parameters = [reference.FITS[operator.name](arguments[0].values)]
    values = [reference.OPERATORS[operator.name](SHAPE, *parameters, *row) for row in rows]
    split = next((argument.split for argument in arguments if argument.split), None)
    if operator.output.startswith("list"):
        return Expression(values, size, split or Expression(values, size, None))
    return Expression(values, size, None)


def size_of(arguments):
    first, last = arguments[0], arguments[-1]
    shared = len(arguments) == 2 and first.split and first.split is last.split
    return 1 + sum(a.size for a in arguments) - (first.split.size if shared else 0)


@cache
def least_sizes():
    """For each way of labelling the grids, the size of the smallest expression that gives it."""
    known = {o.output: [] for o in TABLE.operators} | {"Map": [Expression(GRIDS, 0, None)]}
    for size in range(1, LARGEST + 1):
        wanted = [o for o in TABLE.operators if size < LARGEST or o.output == "bool"]
        fresh = [
            (operator.output, applied(operator, parameters, arguments, size))
            for operator in wanted
            for arguments in product(*(known[sort] for sort in operator.inputs))
            if size_of(arguments) == size
            for parameters in (".AB" if operator.family else [""])
        ]
        for sort, expression in fresh:
            if None not in expression.values:
                known[sort].append(expression)
    sizes = {tuple(each.values): each.size for each in reversed(known["bool"])}
    return {labels: size for labels, size in sizes.items() if len(set(labels)) == 2}


def some_labellings(count):
    return random.Random(0).sample(sorted(least_sizes().items()), count)


def test_the_default_finds_what_exhaustive_search_finds_and_claims_no_more():
    proved = 0
    for labels, size in some_labellings(25):
        concept = induce(GRIDS, labels, TABLE)
        assert concept.predict(GRIDS) == list(labels)
        assert concept.size == size if concept.smallest else concept.size >= size
        proved += concept.smallest
    assert proved


def test_prove_gives_the_smallest():
    for labels, size in some_labellings(25):
        concept = induce(GRIDS, labels, TABLE, prove=True)
        assert (concept.size, concept.smallest) == (size, True)


def test_a_proof_under_tolerance_counts_every_concept_within_it():
    for labels, _ in some_labellings(12):
        if 1 < sum(labels) < len(labels) - 1:
            near = (s for v, s in least_sizes().items() if np.not_equal(v, labels).sum() <= 1)
            concept = induce(GRIDS, labels, TABLE, tolerance=0.1, prove=True)
            assert concept.smallest == (concept.size == min(near))


def test_exhausted_means_that_no_concept_fits():
    """With `and` and `not` over four tests, a labelling fits just if it follows from them."""
    table = only("Change", "TValExists", "Negation", "Conjunction")
    grids = [["AB"], ["BA"], ["A."], ["B."], [".."]]
    for labels in product([0, 1], repeat=5):
        if 0 < sum(labels) < 5 and labels[3]:
            concept = induce(grids, labels, table)
            assert concept.stop == ("unsure" if labels[0] == labels[1] else "exhausted")


def test_a_proof_tries_lists_from_different_sources(tmp_path):
    table = written(
        tmp_path,
        """
operators Mine:
    op Twice(n: int) -> list[int] = [n, n]
    op Below(xs: list[int], ys: list[int]) -> bool = all(x < y for x, y in zip(xs, ys))
""",
    )
    rows = [{"m": m, "n": n} for m, n in product(range(4), repeat=2)]
    for method in ("default", "paper"):
        concept = induce(rows, [row["m"] < row["n"] for row in rows], table, method=method)
        assert str(concept) == "Below(Twice(m), Twice(n))"


def test_a_proof_does_not_trust_an_operator_that_seems_to_commute(tmp_path):
    table = written(tmp_path, "operators Mine:\n    op Far(a: int, b: int) -> bool = a > b + 500")
    rows = [{"m": m, "n": n} for m, n in product([0, 1000], repeat=2)]
    for text, labels in [("Far(m, n)", [0, 0, 1, 0]), ("Far(n, m)", [0, 1, 0, 0])]:
        concept = induce(rows, labels, table)
        assert (str(concept), concept.smallest) == (text, True)


def test_a_depth_limit_that_hides_a_smaller_concept_gives_no_proof(tmp_path):
    table = written(
        tmp_path,
        """
operators Mine:
    op Double(n: int) -> int = 2 * n
    op Sum(a: int, b: int, c: int) -> int = a + b + c
    op IsEight(n: int) -> bool = n == 8
""",
    )
    rows, labels = [{"n": n} for n in range(10)], [n == 1 for n in range(10)]
    free, limited = (induce(rows, labels, table, prove=True, max_depth=d) for d in (None, 3))
    assert (free.size, free.depth, free.smallest) == (4, 4, True)
    assert (limited.size, limited.depth, limited.smallest) == (5, 3, False)


@pytest.mark.parametrize("name", ["f1", "both_or_neither"])
def test_hash_collisions_cannot_give_a_wrong_answer(name, monkeypatch):
    monkeypatch.setattr(equivalence, "hash", lambda key: len(repr(key)) % 5, raising=False)
    monkeypatch.setattr(decision_lists, "_hashes", lambda bits: bits[0] << np.uint64(62))
    train = task(name)[0]
    concept = induce(*train, timeout=0.4)
    assert (concept.stop == "solved") == (agreement(concept, *train) == 1)
    assert not concept.smallest or concept.size == 5
