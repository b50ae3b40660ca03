"""The standard libraries against a plain reference."""

import random
from fractions import Fraction
from functools import cache

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import worldsdsl
from tests.operators import batches, reference
from worldsdsl.core.columns import Lists

LIBRARIES = {
    "Induce2010": "std.operators",
    "Spatial": "std.spatial",
    "Arithmetic": "std.arithmetic",
}


@cache
def table(name):
    return worldsdsl.load(LIBRARIES[name]).operators(name)


def every_operator():
    by_signature = {op.signature: op for name in LIBRARIES for op in table(name).operators}
    return by_signature.values()


def test_the_paper_has_26_operators_and_the_reference_covers_all_libraries():
    assert len({operator.name for operator in table("Induce2010").operators}) == 26
    assert {operator.name for operator in every_operator()} == set(reference.OPERATORS)


@settings(max_examples=30)
@given(batches.BATCHES, st.integers(0, 2**32))
def test_every_operator_agrees_with_the_reference(sizes, seed):
    rng = random.Random(seed)
    for operator in every_operator():
        frame = batches.frame_of(sizes)
        parameters = [batches.random_parameter(rng, domain, frame) for domain in operator.family]
        constants = [rng.choice(batches.NUMBERS)] if operator.fit else []
        fitted = [np.full(len(sizes), constant) for constant in constants]
        rows = batches.random_rows(rng, operator.inputs, sizes)
        expected = [
            reference.OPERATORS[operator.name](size, *parameters, *constants, *row)
            for size, row in zip(sizes, rows, strict=True)
        ]
        found = batches.call(operator, [*parameters, *fitted], rows, sizes)
        assert found == expected, operator.signature


@given(st.integers(1, 12), st.integers(0, 2**32))
def test_every_terminal_fits_as_the_reference_does(count, seed):
    rng = random.Random(seed)
    collections = [[rng.randint(-top, top) for _ in range(count)] for top in (0, 2, 5, 1000)]
    column = Lists(np.full(len(collections), count), np.concatenate(collections))
    for operator in (each for each in every_operator() if each.fit and not each.supervised):
        (fitted,) = operator.fit(column)
        assert fitted.tolist() == list(map(reference.FITS[operator.name], collections))


@given(st.integers(2, 12), st.integers(0, 2**32))
def test_cuts_leave_the_least_impurity(count, seed):
    rng = random.Random(seed)
    numbers = [0, 9, *(rng.randrange(10) for _ in range(count - 2))]
    truths = [rng.random() < 0.5 for _ in numbers]

    def impurity(cut):
        pairs = list(zip(numbers, truths, strict=True))
        sides = ([t for n, t in pairs if (n > cut) == side] for side in (False, True))
        return sum(Fraction(sum(side) * side.count(False), len(side)) for side in sides)

    for operator in (each for each in every_operator() if each.supervised):
        gaps = [np.nan] * (operator.inputs == ("float",))
        columns = np.array(gaps + numbers), np.array([True] * len(gaps) + truths)
        (cut,) = operator.fit(*(Lists(np.array([len(c)]), c) for c in columns))
        assert impurity(cut.item()) == min(map(impurity, range(9)))


def test_kernels_take_an_empty_batch():
    rng = random.Random(0)
    for operator in every_operator():
        parameters = [batches.random_parameter(rng, d, (2, 2)) for d in operator.family]
        sorts = ["int"] * bool(operator.fit) + list(operator.inputs)
        columns = [batches.column(sort, [], [], (3, 3)) for sort in sorts]
        assert len(operator.kernel(*parameters, *columns)) == 0, operator.signature


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("Cluster", [0, 0, 1, 1, 1, 0, 0]),
        ("MaxObjects", [0, 0, 1, 0, 1, 0, 0]),
        ("MinObjects", [1, 0, 0, 0, 0, 0, 0]),
    ],
)
def test_the_terminals_give_the_illustrations_of_table_1(name, expected):
    (operator,) = (each for each in table("Induce2010").operators if each.name == name)
    numbers = np.array([0, 1, 4, 3, 4, 2, 1])
    (fitted,) = operator.fit(Lists(np.array([7]), numbers))
    assert operator.kernel(fitted.repeat(7), numbers).tolist() == expected
