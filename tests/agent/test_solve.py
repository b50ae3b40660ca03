import collections
import contextlib
import functools
import itertools
import random
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given, settings
from scipy import sparse
from scipy.optimize import linprog
from scipy.sparse.linalg import spsolve

import worldsdsl
from tests.backends import programs
from worldsdsl import InputError, solve
from worldsdsl.core.budget import Allowance, Budget
from worldsdsl.core.dynamics import Outcome
from worldsdsl.engines.planning import chains
from worldsdsl.engines.planning.process import Process
from worldsdsl.engines.planning.values import Iteration
from worldsdsl.runtime.chance import every_way

world = worldsdsl.load(Path(__file__).with_name("chance.dsl")).world
lake = worldsdsl.load("std.worlds.frozen_lake").world("FrozenLake")
taxi = worldsdsl.load("std.worlds.taxi").world("Taxi")


@pytest.mark.parametrize(
    ("subject", "options", "value"),
    [
        (lake, {}, 14 / 17),
        (lake, {"maximise": "reward"}, 14 / 17),
        (taxi, {"maximise": "reward"}, 7.93),
        (taxi, {}, 1),
        (world("Ruin"), {}, 50 / 200),
        (world("Ruin"), {"goal": "money == 100"}, 50 / 100),
        (world("Ruin"), {"goal": "money == 50"}, 1),
        (world("Ruin", n=4000, purse=1000), {}, 1 / 4),
        (world("Streak"), {}, 0.9),
        (world("Streak", n=300), {"maximise": "reward"}, 0.9),
        (world("Corridor"), {"maximise": "reward"}, -1000 + 500),
        (world("Mint"), {"maximise": "reward", "discount": 0.999}, 500),
        (world("Mint", pay=-1), {"maximise": "reward", "discount": 0.5}, -1),
    ],
)
def test_known_values_lie_within_the_bound(subject, options, value):
    solution = solve(subject, **options)
    assert solution.stop == "solved" and solution.error < 1e-5
    assert solution.value - 1e-10 <= value <= solution.value + solution.error
    assert not solution.uses_hidden_state


def random_process(rng, costly):
    """State 4 ends it. With costs, only the last step may pay, so that no cycle does."""

    def outcome(to):
        return Outcome(0.5, to, rng.choice([0, -1, 3 * (to == 4)]) if costly else float(to == 4))

    table = {(s, a): [outcome(rng.randrange(5)) for _ in "12"] for s in range(4) for a in "ab"}
    return table | {(4, a): [Outcome(1.0, 4, 0.0)] for a in "ab"}


def worth(table, policy, discount):
    """Of 2 ** 30 steps from state 0, by squaring a matrix."""
    step = np.zeros((6, 6))
    step[5, 5] = 1
    for state, action in enumerate(policy):
        for chance, to, reward in table[state, action]:
            step[state, to] += chance * discount
            step[state, 5] += chance * reward
    return np.linalg.matrix_power(step, 2**30)[0, 5]


@pytest.mark.parametrize(("for_goal", "discount"), [(True, 1), (False, 1), (False, 0.9)])
def test_no_policy_of_a_random_process_is_better(for_goal, discount):
    for seed in range(150):
        table = random_process(random.Random(seed), not for_goal)
        best = max(worth(table, each, discount) for each in itertools.product("ab", repeat=5))
        allowance = Allowance(Budget())
        process = Process("ab", (lambda ss: [s == 4 for s in ss]) if for_goal else None, allowance)
        process.explore({0: 1.0}, lambda *move, table=table: table[move])
        iteration = Iteration(process, for_goal, discount)
        try:
            iteration.run(allowance)
        except InputError:
            assert best < -1e5
            continue
        policy = ["ab"[iteration.policy[process.numbers.get(state, 0)]] for state in range(5)]
        assert iteration.least == pytest.approx(best, abs=1e-5)
        assert worth(table, policy, discount) == pytest.approx(best, abs=1e-5)


def long_process(rng, size, reach, for_goal):
    """Steps are short, and the way out lies at the ends: state `size` wins, and 0 loses."""

    def outcomes(state):
        steps = [-1, 1, *(rng.choice([-1, 1]) * rng.choice(reach) for _ in "12")]
        weights = [1 + rng.random() for _ in steps]
        pay = 0.0 if for_goal else -rng.random()
        return [
            Outcome(weight / sum(weights), max(0, min(size, state + step)), pay)
            for step, weight in zip(steps, weights, strict=True)
        ]

    table = {(s, a): outcomes(s) for s in range(1, size) for a in "ab"}
    return table | {(s, a): [Outcome(1.0, s, 0.0)] for s in (0, size) for a in "ab"}


def equations(table, moves, size, for_goal, discount):
    """For each of the moves: `matrix @ values >= gains`, with equality where it is taken."""
    matrix, gains = sparse.lil_array((len(moves), size - 1)), np.zeros(len(moves))
    for row, (state, action) in enumerate(moves):
        matrix[row, state - 1] = 1
        for chance, to, reward in table[state, action]:
            gains[row] += chance * (reward + discount * (for_goal and to == size))
            if 0 < to < size:
                matrix[row, to - 1] -= chance * discount
    return matrix.tocsr(), gains


def check_long_process(seed, size, reach, for_goal, discount):
    table, start = long_process(random.Random(seed), size, reach, for_goal), size // 3
    allowance = Allowance(Budget(seconds=3600))
    process = Process("ab", (lambda ss: [s == size for s in ss]) if for_goal else None, allowance)
    process.explore({start: 1.0}, lambda *move: table[move])
    iteration = Iteration(process, for_goal, discount)
    iteration.run(allowance)
    taken = [(s, "ab"[iteration.policy[process.numbers[s]]]) for s in range(1, size)]
    earned = spsolve(*equations(table, taken, size, for_goal, discount))[start - 1]
    every = list(itertools.product(range(1, size), "ab"))
    matrix, gains = equations(table, every, size, for_goal, discount)
    best = linprog(np.ones(size - 1), -matrix, -gains, bounds=(None, None)).x[start - 1]
    slack = 1e-9 * (abs(best) + 1)
    assert iteration.least - slack <= earned <= iteration.least + iteration.error + slack
    assert iteration.least == pytest.approx(best, rel=1e-6, abs=1e-6)
    return iteration.sweeps


@pytest.mark.parametrize(("for_goal", "discount"), [(True, 1), (False, 1), (False, 0.99999)])
@pytest.mark.parametrize("reach", [[1], [1, 2, 20]])
def test_slow_processes_take_few_sweeps_and_agree_with_a_linear_program(
    for_goal, discount, reach, monkeypatch
):
    monkeypatch.setattr(chains, "_MOST_TO_INVERT", 20)
    assert check_long_process(0, 600, reach, for_goal, discount) < 500


def test_draws_that_end_alike_are_merged():
    """The dealer's part is a known result: he goes bust 28.16% of the time."""
    blackjack = world("Blackjack")
    assert solve(blackjack, maximise="reward").value == pytest.approx(-0.0466, abs=5e-5)
    outcomes = blackjack.outcomes(((4, False), (0, False), False), "stick")
    assert sum(p for p, _, reward in outcomes if reward > 0) == pytest.approx(0.2816, abs=5e-5)
    puzzle = worldsdsl.load("std.worlds.sliding_puzzle").world
    assert len(puzzle("SlidingPuzzle", rows=2, cols=2, scramble=200).start_chances()) in (6, 12)


@settings(max_examples=12)
@given(programs.worlds(programs.SMALL_SIZES[:3]))
def test_merged_draws_have_the_chances_of_every_sequence(text):
    subject, rng = programs.load_text(text).world("Random"), random.Random(text)
    with contextlib.suppress(worldsdsl.RunError):
        state = subject.initial(rng.choice)
        for action in subject.actions[:3]:
            ways = every_way(functools.partial(subject.transition, state, action))
            wanted = collections.Counter()
            for chance, result in (listed := list(itertools.islice(ways, 2000))):
                wanted[result] += chance
            if len(listed) < 2000:
                found = {each[1:]: each[0] for each in subject.outcomes(state, action)}
                assert found == pytest.approx(dict(wanted))


def test_following_the_policy_earns_its_value():
    policy = solve(lake).policy
    wins = sum(policy.follow(lake.start(seed)).reaches_goal for seed in range(1000))
    assert wins / 1000 == pytest.approx(14 / 17, abs=0.04)
    policy, box = solve(taxi, maximise="reward").policy, taxi.start(3)
    promised = policy.value_of(box.state)
    assert policy.follow(box).reward == pytest.approx(promised)
    with pytest.raises(InputError, match="not a run of"):
        policy.follow(lake.start())


def test_a_policy_that_peeks_says_so():
    solution = solve(world("Doors"))
    assert solution.uses_hidden_state
    assert "uses `prize`, which the sensors do not show" in str(solution)


@pytest.mark.parametrize(
    ("subject", "options", "message"),
    [
        (world("Mint"), {"maximise": "reward"}, "give a `discount`"),
        (world("Mint", pay=-1), {"maximise": "reward"}, "give a `discount`"),
        (world("Farm"), {"maximise": "reward"}, "give a `discount`"),
        (world("Mint"), {}, "has no `goal`"),
        (lake, {"maximise": "reward", "goal": "true"}, "no `goal` is used"),
        (lake, {"discount": 0}, "above 0"),
    ],
)
def test_bad_questions_are_named(subject, options, message):
    with pytest.raises(InputError, match=message):
        solve(subject, **options)


def test_a_limit_gives_no_value():
    solution = solve(taxi, max_states=10)
    assert (solution.stop, solution.limit, solution.value) == ("budget", "states", None)


def test_batches_have_the_outcomes_of_single_steps():
    from worldsdsl.compile.batched.outcomes import Outcomes

    subject, states = world("Market"), [(stock, False) for stock in range(6)]
    found = {}
    for move, chance, state, reward in zip(*Outcomes(subject.ir)(states), strict=True):
        found[move, state, reward] = found.get((move, state, reward), 0) + chance
    moves = enumerate(itertools.product(states, subject.actions))
    wanted = {(n, *each[1:]): each[0] for n, move in moves for each in subject.outcomes(*move)}
    assert found == pytest.approx(wanted)


def test_a_stochastic_machine_is_solved_and_followed(tmp_path):
    (tmp_path / "m.dot").write_text(
        'digraph { __start0 -> a; a -> a [label="try/no:0.5"]; a -> b [label="try/broken:0.2"];'
        ' a -> a [label="try/yes:0.3"]; a -> b [label="kick/broken:0.5"];'
        ' a -> a [label="kick/yes:0.5"]; b -> b [label="try/no:1"]; b -> b [label="kick/no:1"] }'
    )
    machine = worldsdsl.load_dot(tmp_path / "m.dot")
    solution = solve(machine, 'output == "yes"')
    assert solution.value == pytest.approx(0.3 / 0.5)
    trips = [solution.policy.follow(machine.start(seed), 30) for seed in range(300)]
    assert sum(trip.reaches_goal for trip in trips) / 300 == pytest.approx(0.6, abs=0.1)
    assert solve(machine, 'output == "broken" and once(output == "yes")').value == pytest.approx(
        0.6
    )
    assert "did you mean" in solve(machine, 'output == "yse"').note
