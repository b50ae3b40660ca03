"""The final check: what it catches, what it says that it covered, and what it costs."""

import itertools
import random
import time
from pathlib import Path

import pytest
from click.testing import CliRunner

import worldsdsl
from worldsdsl.cli.main import dsl
from worldsdsl.core.budget import Budget
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata import learn as engine
from worldsdsl.engines.automata.conformance import tester as conformance

from . import devices, devices_aside, gadgets, machinery, mealy, worlds
from .flaky import Flaky
from .test_harness import Logging


def is_right(model, box, use_reset):
    judge = mealy.is_exact_from_reset if use_reset else worlds.is_exact
    return model.stop == "converged" and judge(model, box)


def test_the_everyday_devices_are_proved():
    result = CliRunner().invoke(dsl, ["run", str(Path(__file__).with_name("everyday.dsl"))])
    assert "7 of 7 expectations held" in result.output


@pytest.mark.parametrize("use_reset", [False, True])
@pytest.mark.parametrize("name", ["watchdog-50", "session-30", "long_press-12", "clicks-20"])
def test_hidden_counts_are_found(name, use_reset):
    box = devices.DEVICES[name]()
    model = worldsdsl.learn(box, method="states", use_reset=use_reset, check=20_000)
    assert is_right(model, box, use_reset)


def test_a_count_that_two_idle_moves_start_is_found():
    box = devices_aside.DEVICES["power button 8"]()
    assert is_right(worldsdsl.learn(box, seed=1, use_reset=True), box, True)


@pytest.mark.parametrize("seed", range(3))
def test_a_silent_keypad_with_a_reset_is_opened(seed):
    box = machinery.gate(20, "204")
    blind = worldsdsl.learn(box, use_reset=True, check=0)
    assert blind.states == 1 and worldsdsl.verify(blind, box, seed=seed).refuted


@pytest.mark.parametrize("use_reset", [False, True])
def test_a_time_out_that_silently_undoes_progress_is_found(use_reset):
    model = worldsdsl.learn(gadgets.Declared("SlowKeypad", n=100), use_reset=True, check=0)
    box = gadgets.Declared("SlowKeypad", n=100)
    assert model.states == 4
    tester = conformance.Tester(model.machine, box, random.Random(0), use_reset)
    assert tester.run(tester.allowance.default)


@pytest.mark.parametrize("name", ["KeyRepeat", "Lockstep"])
def test_lost_inputs_do_not_excuse_a_count(name):
    box = gadgets.ALL[name]()
    blind = worldsdsl.learn(box, use_reset=True, check=0)
    assert blind.states == 1 and worldsdsl.verify(blind, Flaky(box, lost=0.01)).refuted


def test_lost_inputs_do_not_refute_a_right_timer():
    model = worldsdsl.learn(devices.timer(37), use_reset=True, check=3_000)
    assert worldsdsl.verify(model, Flaky(devices.timer(37), lost=0.01), check=30_000).tested


def test_the_short_check_alone_misses_a_timer():
    box = devices.timer(100)
    model = worldsdsl.learn(box, check=0)
    assert model.stop == "converged" and not worlds.is_exact(model, box)
    assert "short check" in model.coverage


@pytest.mark.parametrize("method", ["diversity", "simple", "many"])
def test_every_method_learns_from_the_check(method):
    box = devices.counter(24)
    assert is_right(worldsdsl.learn(box, method=method, check=1_000), box, False)


def test_a_ring_is_not_a_trap():
    box = devices.ring(70)
    assert is_right(worldsdsl.learn(box, method="states", check=0), box, False)


@pytest.mark.parametrize("use_reset", [False, True])
def test_the_coverage_that_is_claimed_was_made(use_reset):
    world = mealy.random_mealy(4, inputs=3)
    model = worldsdsl.learn(world, use_reset=use_reset, check=0)
    box, origin = Logging(world), world.state[0]
    box.reset = lambda: (box.log.append("reset"), world.reset())
    tester = conformance.Tester(model.machine, box, random.Random(0), use_reset)
    assert tester.run(20_000) is None
    assert tester.moves == len(box.log) == 20_000

    nodes = list(
        itertools.accumulate(
            box.log,
            lambda n, a: world.start if a == "reset" else world.rows[n][a][0],
            initial=origin,
        )
    )

    def made(length):
        return {(n, tuple(box.log[t : t + length])) for t, n in enumerate(nodes)}

    coverage, states = tester.coverage, range(4)
    assert coverage.whole and coverage.repeats == 1 and coverage.length >= 3
    words = itertools.product(world.actions, repeat=coverage.length)
    assert {*itertools.product(states, words)} <= made(coverage.length)
    assert {(n, (a,) * 128) for n in states for a in world.actions} <= made(128)
    pairs = itertools.permutations(world.actions, 2)
    assert {(n, pair * 32) for pair in pairs for n in states} <= made(64)


def test_the_allowance_is_what_the_check_adds():
    short, long = (worldsdsl.learn(worlds.CarRadio(), check=n) for n in (0, 5_000))
    assert long.moves - short.moves == long.check_moves - short.check_moves == 5_000
    assert 0 < short.check_moves < short.moves
    assert "each action 128 times and each pair 32 times" in long.coverage


def test_a_budget_shortens_the_check_but_not_its_fault_model():
    assert worldsdsl.learn(worlds.CarRadio(), max_moves=6_000).stop == "converged"
    cut = worldsdsl.learn(worlds.CarRadio(), max_moves=2_500)
    assert cut.stop == "budget" and "final check" in cut.note


def test_slow_learning_does_not_eat_into_the_checks_half_of_the_budget():
    def learn(**options):
        return worldsdsl.learn(worlds.GridWorld(5, 6), method="diversity", **options)

    short = learn(check=0).moves
    cut = learn(max_moves=short * 19 // 10)
    assert cut.stop == "budget" and "final check" in cut.note
    assert learn(max_moves=short * 22 // 10).stop == "converged"


@pytest.mark.parametrize("make", [mealy.VendingMachine, lambda: worlds.permutation_world(12)])
def test_learning_with_a_reset_ends_at_the_start(make):
    world = make()
    start = world.state
    world.reset = lambda: setattr(world, "state", start)
    box = Logging(world)
    box.reset = lambda: (box.log.append("reset"), world.reset())
    model = worldsdsl.learn(box, use_reset=True, check=2_000)
    assert (box.log[-1], model.resets, model.moves) == (
        "reset",
        box.log.count("reset"),
        len(box.log),
    )
    assert worlds.is_exact(model, world)
    model.act(world.actions[0])
    model.reset()
    assert worlds.is_exact(model, world)


def test_a_model_with_no_start_cannot_be_reset():
    with pytest.raises(InputError, match="no start"):
        worldsdsl.learn(worlds.LittlePrince(), check=0).reset()


def test_an_unused_reset_is_mentioned_before_the_first_move(recwarn):
    with pytest.warns(UserWarning, match="use_reset=True"):
        worldsdsl.learn(mealy.Lift(), max_moves=0)
    worldsdsl.learn(mealy.Lift(), use_reset=False, max_moves=0)
    assert not recwarn


@pytest.mark.parametrize(("waits", "stop"), [(False, "converged"), (True, "budget")])
def test_the_default_time_limit_leaves_out_the_boxs_time(waits, stop, monkeypatch):
    """Each move takes an hour by the clock."""
    box, real = worlds.Counting(worlds.LittlePrince()), time.monotonic
    for name in "time.monotonic", "worldsdsl.engines.automata.probe.monotonic":
        monkeypatch.setattr(name, lambda: real() + 3600 * box.moves)
    model = engine.learn(box, budget=Budget(waits=waits), rng=random.Random(0), check=500)
    assert model.stop == stop


def test_a_model_with_numbers_is_proved_against_its_own_export(tmp_path):
    model = worldsdsl.learn(mealy.random_mealy(5), use_reset=True, check=0)
    worldsdsl.save_dot(model, tmp_path / "model.dot")
    assert worldsdsl.verify(model, worldsdsl.load_dot(tmp_path / "model.dot")).proved
