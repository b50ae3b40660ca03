"""Records, lists in state, `after`, weights, `extends`, and the small forms."""

import collections
import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner

import worldsdsl
from tests.backends.programs import load_text
from worldsdsl import DslError, RunError
from worldsdsl.cli.main import dsl

STRUCTURE = Path(__file__).with_name("programs") / "structure.dsl"


def after(world, *actions):
    box = world.start()
    for action in actions:
        box.act(action)
    return world.describe(box.state)


def test_the_worked_examples_hold():
    result = CliRunner().invoke(dsl, ["run", str(STRUCTURE), "--jobs", "1"])
    assert "7 of 7 expectations held" in result.output


def test_after_runs_behind_a_false_guard_and_a_stop_but_not_once_stopped(world):
    made = world("""
        state ticks: 0..9 = 0
        action never when false: ticks = 9
        action end: stop
        after: ticks += 1
    """)
    assert after(made, "never", "end", "never", "end")["ticks"] == 2


def test_a_resting_lane_skips_after(world):
    batched = world("""
        state n: 0..9 = 0
        action up: n += 2
        action wait: pass
        after: n += 1
    """).batched
    rng = np.random.default_rng(0)
    assert batched.unpack(batched.step(batched.start(3, rng), np.arange(3), rng)[0]) == [
        (3,),
        (1,),
        (0,),
    ]


def test_no_new_word_is_reserved(world):
    made = world("""
        type Thing = record | after | by
        state all: Thing[grid(1, 2)] = [after, record]
        state extends: 0..9 = 0
        def chance(n: int) = n > 1
        action go:
            rewrite all along east: after record -> by after
            if chance(2) and all(x != record for x in all): extends = 1
            if chance(2): extends += 1
    """)
    assert after(made, "go") == {"all": (("by", "after"),), "extends": 2}
    assert not made.stochastic


def rewritten(board, rules, way, wraps, every):
    """Cuts each window out of the board; a pattern's cell is a set of digits, or `x` to carry."""
    new, taken = board.copy(), set()
    numbers = np.arange(board.size).reshape(board.shape)
    for before, afterwards in rules:
        rows, cols = len(before), len(before[0])
        for r, c in np.ndindex(board.shape):
            ahead, side = ((-1, 0), (0, 1), (1, 0), (0, -1), (-1, 0))[way : way + 2]
            cells = [
                (r + j * ahead[0] + i * side[0], c + j * ahead[1] + i * side[1])
                for i, j in np.ndindex(rows, cols)
            ]
            if not wraps and not set(cells) <= set(np.ndindex(board.shape)):
                continue
            at = [numbers[y % len(board), x % len(board[0])] for y, x in cells]
            old = board.flat[at]
            pairs = zip(itertools.chain(*before), old, strict=True)
            if all(str(has) in wanted for wanted, has in pairs) and taken.isdisjoint(at):
                taken.update(at)
                for place, value in zip(at, itertools.chain(*afterwards), strict=True):
                    if value != "_":
                        new.flat[place] = old[0] if value == "x" else int(value)
                if not every:
                    return new, True
    return new, bool(taken)


def spelt(before, afterwards):
    cells = [[" | ".join(cell) if len(cell) < 3 else "_" for cell in row] for row in before]
    cells[0][0] = f"x: {cells[0][0]}"
    left = " / ".join(" ".join(f"({cell})" for cell in row) for row in cells)
    return f"{left} -> {' / '.join(map(' '.join, afterwards))}"


@pytest.mark.parametrize("seed", range(40))
def test_rewrite_against_a_plain_reference(seed):
    rng, wraps, every = random.Random(seed), seed % 2, seed // 2 % 2
    shape, rules = rng.choice([(3, 3), (2, 5), (9, 8)]), []
    for _ in range(rng.randint(1, 3)):
        rows, cols = rng.randint(1, 2), rng.randint(1, 3)
        sides = ["0", "1", "01", "12", "012"], "012x_"
        rules.append([[rng.choices(side, k=cols) for _ in range(rows)] for side in sides])
    lines = "".join(f"   {spelt(*rule)}\n" for rule in rules)
    world = load_text(
        f"world W:\n state board: (0..2)[{'torus' if wraps else 'grid'}{shape}] = random\n"
        f" action go(d: Dir):\n  rewrite {'all' * every} board along d:\n{lines}   else: reward 1\n"
    ).world("W")
    states, ways = [world.initial(rng.choice) for _ in range(8)], np.arange(8) % 4
    expected = []
    for (board,), way in zip(states, ways, strict=True):
        new, matched = rewritten(np.reshape(board, shape), rules, way, wraps, every)
        expected.append(((tuple(new.flat),), 1 - matched))
    pairs = zip(states, ways, strict=True)
    assert [world.transition(s, world.actions[way], None) for s, way in pairs] == expected
    moved, rewards = world.batched.step(world.batched.pack(states), ways, np.random.default_rng())
    assert list(zip(world.batched.unpack(moved), rewards, strict=True)) == expected


def test_arguments_may_leave_a_rule_no_room():
    world = worldsdsl.load("std.worlds.boxes").world("Boxes", rows=2, cols=2)
    assert "jump(north)" in world.actions


def test_a_rule_that_cannot_fit_the_defaults_still_serves_other_arguments(program):
    with pytest.warns(UserWarning, match="cannot fit a grid of 1 x 1"):
        made = program("""
            world W(n = 1):
                state row: (0..1)[grid(1, n)] = [1] + [0] * (n - 1)
                action go: rewrite row along east: 1 0 -> 0 1
            """).world("W", n=3)
    assert made.step(made.start().state, "go") == ((0, 1, 0),)


def test_minus_turns_a_direction_round(world):
    made = world("action go: pass\nsensor back = [-d for d in Dir]\n")
    assert made.start().sense("back") == ("south", "west", "north", "east")


def test_lists_are_repeated_and_reversed(world):
    made = world("""
        state n: -1..2 = 0
        action go: pass
        sensor row = reversed([1, n] * n + 2 * [7])
        """)
    for n in range(-1, 3):
        assert made.read((n,), "row") == tuple(reversed([1, n] * n + 2 * [7]))


def test_records_are_values(world):
    made = world("""
        type Bag = record(coins: 0..9, keys: list[Dir, 2])
        type Hero = record(bag: Bag, seen: bool[Dir])
        state a: Hero = Hero(Bag(0, []), seen = false)
        state b: Hero? = none
        action go:
            b = a
            a.bag.coins += 2
            a.bag.keys += [west, west]
            a.bag.keys[-1] = east
            a.seen[south] = a != b
    """)
    assert after(made, "go") == {
        "a": ((2, ("west", "east")), (False, False, True, False)),
        "b": ((0, ()), (False,) * 4),
    }
    with pytest.raises(RunError, match=r"4 items, but list\[Dir, 2\] holds at most 2"):
        after(made, "go", "go")


def test_a_loop_walks_the_list_as_it_was(world):
    made = world("""
        state xs: list[0..9, 3] = [1, 2, 3]
        state total: 0..99 = 0
        action go:
            for x in xs:
                xs[-1] = 9
                total += x
        action past:
            for i in 0..len(xs) - 1:
                xs[i] = 0
                xs = xs[1:]
    """)
    assert after(made, "go") == {"xs": (1, 2, 9), "total": 6}
    with pytest.raises(RunError, match="no item 2 in a list of 1"):
        after(made, "past")


def test_a_constant_that_is_none():
    load_text('type T = a | b\nconst x: text? = none\nconst ts: T?[0..1] = ["a", x]\n')
    with pytest.raises(DslError, match="`x` is none, but a value is needed"):
        load_text("const x: int? = none\nconst y = x + 1\n")


def test_a_record_is_an_argument(program):
    made = program("""
        type Pair = record(low: int, high: int)
        world W(ends: Pair = Pair(1, 2)):
            action wait: pass
            sensor width = ends.high - ends.low
    """)
    for ends in ((2, 7), {"high": 6, "low": 1}):
        assert made.world("W", ends=ends).start().sense("width") == 5


def test_slices_are_python_s(world):
    made = world("""
        state xs: list[0..9, 5] = [1, 2, 3]
        action wait: pass
        sensor part(i: -4..4, j: -4..4) = xs[i:j]
    """)
    box = made.start()
    for i, j in itertools.product(range(-4, 5), repeat=2):
        assert box.sense(f"part({i}, {j})") == (1, 2, 3)[i:j]


@pytest.mark.parametrize(
    ("lines", "odds"),
    [
        ("choose x in 0..2 by [1, 0, 3]", {0: 0.25, 2: 0.75}),
        ("choose x in 0..3 by x * 0.5 if x != 2", {1: 0.25, 3: 0.75}),
        ("choose x in 0..2 if x > n by [5, 1, 4]", {1: 0.2, 2: 0.8}),
        (
            "let x = 0\n  if chance(0.5): x = 1\n  elif chance(n + 0.2): x = 2",
            {0: 0.4, 1: 0.5, 2: 0.1},
        ),
        (
            "choose x in 0..3 by 2 if x == 0 else 3 if x == 1 else 5 if x < 3",
            {0: 0.2, 1: 0.3, 2: 0.5},
        ),
        ("let x = int(chance(0.5) and not chance(0.2))", {0: 0.6, 1: 0.4}),
        ("let x = int(n == 0 or chance(1 / n))", {1: 1}),
        ("let x = 2 if chance(0.2) else int(chance(0.5))", {0: 0.4, 1: 0.4, 2: 0.2}),
        ("let x = int(chance(0.5)) + int(chance(0.5))", {0: 0.25, 1: 0.5, 2: 0.25}),
    ],
)
def test_weights_in_outcomes_draws_and_batches(lines, odds):
    text = f"world W:\n state n: 0..3 = 0\n action go:\n  {lines}\n  n = x\n"
    world, rng, count = load_text(text).world("W"), np.random.default_rng(0), 5000
    assert {s[0]: p for p, s, _ in world.outcomes((0,), "go")} == pytest.approx(odds)
    choose, batched = random.Random(0).choice, world.batched
    drawn = [world.transition((0,), "go", choose)[0] for _ in range(count)]
    moved, _ = batched.step(batched.start(count, rng), np.zeros(count, int), rng)
    for states in (drawn, batched.unpack(moved)):
        shares = {n: seen / count for (n,), seen in collections.Counter(states).items()}
        assert shares == pytest.approx(odds, abs=0.03)


def test_a_certain_chance_is_no_chance():
    tiger = worldsdsl.load("std.worlds.tiger")
    sure = load_text("from std.worlds.tiger import Tiger\nworld W extends Tiger without open\n")
    assert tiger.world("Tiger").stochastic and sure.world("W").stochastic
    assert not sure.world("W", accuracy=1).stochastic


def test_extends_reads_each_world_in_its_own_file(program):
    program(
        """
        const unit = 1
        world Base(low = unit, high = 9):
            state log: list[low..high, 9] = []
            start: log += [unit]
            action a: log += [2]
            action b: pass
            after: log += [3]
            sensor old = len(log)
            goal old > 0
        """,
        "base.dsl",
    )
    made = program("""
        from "base.dsl" import Base
        const unit = 4
        world Child(more = 2, high = unit + more) extends Base without b, old:
            start: log += [unit]
            action b: log += [5]
            after: log += [high]
            sensor new = log[-1]
            goal P > 6
    """)
    world = made.world("Child")
    assert (world.actions, world.sensors) == (("a", "b"), ("new",))
    assert after(world, "a", "b")["log"] == (1, 4, 2, 3, 6, 5, 3, 6)
    assert worldsdsl.plan(made.world("Child", more=3, low=0)).actions == ("a",)


@pytest.mark.parametrize(
    "text",
    [
        "2 ** 10",
        "-2 ** 2",
        "(-3) ** 5",
        "2 ** 3 ** 2",
        "0 ** 0",
        "0.5 ** 7",
        "2 ** 61",
        "2 * 3 ** 2",
    ],
)
def test_powers_are_python_s(world, text):
    assert world(f"action a: pass\nsensor s = {text}").start().sense("s") == eval(text)


def test_a_power_that_is_too_large_is_an_error(world):
    box = world("state n: 0..99 = 61\naction a: n += 1\nsensor s = 2 ** n").start()
    assert box.sense("s") == 2**61
    box.act("a")
    with pytest.raises(RunError, match="too large"):
        box.sense("s")


def test_several_steps(world):
    made = world("""
        state me: grid(3, 3)? = (2, 0)
        action go(k: -2..3, d: Dir): me += k * d
    """)
    assert after(made, "go(2, north)", "go(-1, west)")["me"] == (0, 1)
    assert after(made, "go(3, east)")["me"] is None


@pytest.mark.parametrize("first", ["1", "n"])
def test_a_chain_of_doublings_ends_in_a_located_error(first):
    lets = "".join(f"  let x{i + 1} = x{i} + x{i}\n" for i in range(1100))
    text = f"world W:\n state n: 0..1 = 1\n action a:\n  let x0 = {first}\n{lets}  reward x1100\n"
    with pytest.raises((DslError, RunError), match=r"random.dsl:66:.*too large"):
        load_text(text).world("W").start().act("a")
