"""What the numpy back end does beyond agreeing with the scalar one."""

import numpy as np
import pytest

from tests.backends.programs import load_text
from tests.operators import batches
from worldsdsl import InputError, RunError, load
from worldsdsl.core.columns import Lists

COUNTER = """\
world Counter:
    state n: 0..2 = 0
    action wait: pass
    action up: n += 1
    sensor huge = int(n) * 900_000_000_000_000_000 * 4
"""


@pytest.fixture
def rng():
    return np.random.default_rng(0)


def operator(text):
    return load_text(f"operators L:\n    {text}\n").operators("L").operators[0]


def test_a_failure_names_its_line_value_action_and_lane(rng):
    batched = load_text(COUNTER).world("Counter").batched
    with pytest.raises(RunError) as failure:
        batched.step(batched.pack([(2,), (0,), (2,)]), np.array([0, 1, 1]), rng)
    assert str(failure.value).startswith("random.dsl:4:16: error: 3 is outside 0..2")
    assert "while doing `up` in world 2 of the batch" in str(failure.value)


def test_an_integer_never_wraps_round():
    batched = load_text(COUNTER).world("Counter").batched
    assert batched.sense(batched.pack([(1,)]))[0].tolist() == [36 * 10**17]
    with pytest.raises(RunError, match=r"below 2\*\*62"):
        batched.sense(batched.pack([(2,)]))


@pytest.mark.parametrize("actions", [[0], [0, 3], [0, -1], [0.0, 1.0]])
def test_bad_actions_are_refused(rng, actions):
    batched = load_text(COUNTER).world("Counter").batched
    with pytest.raises(InputError, match="number"):
        batched.step(batched.start(2, rng), np.array(actions), rng)


def test_lanes_draw_their_own_luck_with_the_right_odds(rng):
    world = load("std.worlds.frozen_lake").world("FrozenLake")
    state, count = world.start().state, 9000
    states, _ = world.batched.step(world.batched.pack([state] * count), np.full(count, 0), rng)
    reached = world.batched.unpack(states)
    for outcome in world.outcomes(state, world.actions[0]):
        assert reached.count(outcome.state) / count == pytest.approx(outcome.probability, abs=0.02)


def test_draws_within_one_lane_are_independent(rng):
    world = load("std.worlds.car_radio").world("CarRadio")
    assert set(world.batched.unpack(world.batched.start(1000, rng))) == set(world.starts())


def test_restarting_leaves_the_other_lanes(rng):
    world = load("std.worlds.sokoban").world("Sokoban")
    start = world.start().state
    pushed = world.step(start, "move(west)"), world.step(start, "move(north)")
    states = world.batched.restart(world.batched.pack([*pushed] * 2), np.array([1, 2]), rng)
    assert world.batched.unpack(states) == [pushed[0], start, start, pushed[1]]


def test_text_stays_a_value():
    text = COUNTER.replace("sensor huge", 'sensor said = "n)" if n == 1 else "{v1}" #')
    batched = load_text(text).world("Counter").batched
    assert batched.sense(batched.pack([(1,), (0,)]))[0].tolist() == ["n)", "{v1}"]


def test_what_a_loop_does_not_change_is_computed_once():
    """Item by item, this would need 10**10 rows."""
    above = operator(
        "op F(ns: list[int]) -> int = count(n * len(ns) > sum(m for m in ns) for n in ns)"
    )
    assert above.kernel(Lists(np.array([100_000]), np.arange(100_000))).tolist() == [50_000]


def test_a_range_is_not_built_in_the_lanes_that_skip_it():
    total = operator("op F(n: int) -> int = sum(1..n) if n < 10 else 0")
    assert total.kernel(np.array([4] + [99_999] * 100_000)).sum() == 10


def test_a_fit_sees_each_example_on_its_own_grid():
    sizes = [(1, 2), (3, 3), (2, 2)]
    terminal = operator(
        "terminal T(m: Mask) -> bool:\n"
        "        fit room = sum(count(~union(components(x, 4))) for x in m)\n"
        "        return count(m) > room"
    )
    masks = batches.column("Mask", [set(), {(1, 1)}, set()], sizes, (3, 3))
    assert terminal.fit(Lists(np.array([3]), masks))[0].tolist() == [2 + 8 + 4]


def test_a_family_runs_over_a_finite_type():
    program = load_text(
        "type Side = low | high\noperators L:\n"
        "    op F{s: Side, k: 2..3, b: bool}(n: int) -> bool = (n > k and s == high) == b\n"
    )
    (compare,) = program.operators("L").operators
    sides, numbers, truths = compare.family
    assert (list(sides), list(numbers), list(truths)) == (["low", "high"], [2, 3], [False, True])
    assert compare.kernel(sides[1], 3, False, np.array([3, 4])).tolist() == [True, False]


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("op F{c: Cell}(n: int) -> bool = c.row == n", "needs a Mask or a Map"),
        (
            "terminal T(n: int) -> bool:\n        fit a = [1]\n        return n in a",
            "as list",
        ),
    ],
)
def test_an_operator_that_cannot_be_batched_is_refused_with_its_place(text, cause):
    with pytest.raises(InputError, match=f"random.dsl:2:.*{cause}"):
        operator(text)
