"""Where an int meets a float, every back end gives Python's answer."""

import functools
import itertools
import operator

import pytest

import worldsdsl
from tests.backends.programs import load_text
from tests.backends.test_agreement import check_readings

BASES = [0, 2**53, -(2**53), 2**54, 2**60 + 128, 2**62 - 600, -(2**62) + 600]
OFFSETS = range(-3, 4)
SIGNS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
# `n` and `m` are ints, and `x` is `m` rounded to a float.
CASES = {
    **{f"n {sign} x": lambda n, m, x, test=test: test(n, x) for sign, test in SIGNS.items()},
    **{f"x {sign} n": lambda n, m, x, test=test: test(x, n) for sign, test in SIGNS.items()},
    "n < x + 0.5": lambda n, m, x: n < x + 0.5,
    "n in [x, 0.5]": lambda n, m, x: n == x,
    "x in [n, n + 1]": lambda n, m, x: x in [n, n + 1],
    "first([k for k in [n] if k != m]) == x": lambda n, m, x: m != n == x,
    "n == first([k for k in [x] if n != m])": lambda n, m, x: m != n == x,
    "n / 3": lambda n, m, x: float(n) / 3,
    "n - x": lambda n, m, x: n - x,
    "(n if n > m else 0.5) - (m if n > m else 0.5)": lambda n, m, x: (n - x) * (n > m),
    "max(n, x) == x": lambda n, m, x: float(n) <= x,
    "len(distinct([n, x]))": lambda n, m, x: len({float(n), x}),
    "position([x], n)": lambda n, m, x: 0 if float(n) == x else -1,
    "sum([n, 1, -m, 0.5])": lambda n, m, x: float(n) + 1 - x + 0.5,
    "sum([x / k for k in 1..30 if k != n])": lambda n, m, x: functools.reduce(
        operator.add, [x / k for k in range(1, 31) if k != n]
    ),
}


def world_of(n, m):
    sensors = "".join(
        f"    sensor s{number} = let n = {n}, m = {m}, x = m * 1.0 in ({text})\n"
        for number, text in enumerate(CASES)
    )
    head = "world W:\n    state i: -3..3 = 0\n    state j: -3..3 = 0\n    action a: pass\n"
    return load_text(head + sensors).world("W")


def readings(world, state):
    return dict(zip(CASES, (world.read(state, sensor) for sensor in world.sensors), strict=True))


def expected(n, m):
    return {text: value(n, m, float(m)) for text, value in CASES.items()}


@pytest.mark.parametrize("base", BASES)
def test_scalar_and_batched_code_agree_with_python(base):
    world, states = (
        world_of(f"{base // 8} * 8 + i", f"{base // 8} * 8 + j"),
        list(itertools.product(OFFSETS, OFFSETS)),
    )
    for i, j in states:
        assert readings(world, (i, j)) == expected(base + i, base + j)
    check_readings(world, world.batched, states)


@pytest.mark.parametrize(("n", "m"), [(2**53 + 1, 2**53), (2**53 + 3, 2**53 + 3)])
def test_constants_are_folded_to_the_same(n, m):
    assert readings(world_of(n, m), (0, 0)) == expected(n, m)


@pytest.mark.parametrize("size", [2, 10**9])
def test_no_proof_takes_an_int_for_the_float_beside_it(size):
    """The larger world cannot be walked, so it is left to the solver."""
    program = load_text(
        "world W(shows = true):\n"
        f"    state i: mod {size} = 0\n"
        "    action a: i += 1\n"
        f"    sensor above = shows and {2**53} + int(i) % 2 > {2**53}.0\n"
    )
    never = worldsdsl.learn(program.world("W", shows=False).start())
    assert worldsdsl.verify(never, program.world("W"), timeout=5).status == "refuted"
