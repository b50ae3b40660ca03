"""Wrong replies and lost inputs are outvoted; chance that belongs to the box is not."""

import random

import pytest

import worldsdsl

from . import devices, mealy, worlds
from .flaky import Flaky


@pytest.mark.parametrize("rate", [0.001, 0.01, 0.05])
@pytest.mark.parametrize("kind", ["wrong", "lost"])
def test_glitches_are_outvoted_with_a_reset(kind, rate):
    world = mealy.random_mealy(12, seed=3)
    box = Flaky(world, **{kind: rate})
    model = worldsdsl.learn(box, use_reset=True, check=5_000)
    assert model.stop == "converged"
    assert mealy.is_exact_from_reset(model, world)
    assert model.glitches > 0 and f"glitches: {model.glitches:,}" in model.note


def test_a_wrong_reply_that_gave_a_transition_its_output_is_mended():
    box = Flaky(world := mealy.random_mealy(8, seed=1059), wrong=0.03, seed=1059)
    model = worldsdsl.learn(box, 1059, "states", use_reset=True, check=2_000)
    assert model.stop == "converged" and mealy.is_exact_from_reset(model, world)


def test_a_clean_box_has_no_glitches_and_no_note():
    model = worldsdsl.learn(mealy.random_mealy(12), use_reset=True, check=2_000)
    assert (model.glitches, model.note) == (0, "")


def test_a_timer_is_found_through_wrong_replies():
    world = devices.timer(20)
    model = worldsdsl.learn(Flaky(world, wrong=0.005), use_reset=True, check=5_000)
    assert model.stop == "converged" and mealy.is_exact_from_reset(model, world)


class Slipping(mealy.Mealy):
    """One transition now and then gives another output."""

    def __init__(self, chance):
        world = mealy.random_mealy(8, seed=1)
        super().__init__(world.actions, [list(row.values()) for row in world.rows])
        self._chance, self._rng = chance, random.Random(0)

    def step(self, state, action):
        node, output = super().step(state, action)
        slips = (state[0], action) == (5, "i2") and self._rng.random() < self._chance
        return node, (output + slips) % 3


@pytest.mark.parametrize("chance", [0.03, 0.1, 0.5])
def test_chance_on_one_transition_is_not_outvoted(chance):
    model = worldsdsl.learn(Slipping(chance), use_reset=True, check=20_000)
    assert model.stop == "nondeterministic"
    assert "i2" in model.note and 'method="chance"' in model.note


def test_no_decision_process_passes_for_a_machine(shared):
    for path in sorted((shared / "data/mdps").glob("*.dot")):
        model = worldsdsl.learn(worldsdsl.load_dot(path).start(0), method="states", use_reset=True)
        assert model.stop == "nondeterministic", path.name


def once_wrong(world, at):
    readings, sense = iter(range(10**9)), world.sense
    world.sense = lambda s: ((sense(s) or 0) + 1) % 3 if next(readings) == at else sense(s)
    return world


@pytest.mark.parametrize(("at", "use_reset"), [(4, True), (200, True), (200, False), (900, False)])
def test_one_wrong_reading_is_survived(at, use_reset):
    world = once_wrong(mealy.random_mealy(4), at)
    model = worldsdsl.learn(world, method="states", use_reset=use_reset, check=2_000)
    assert (model.stop, model.states, model.glitches) == ("converged", 4, 1)
    assert worlds.is_exact(model, world)


@pytest.mark.parametrize("stays", [False, True])
def test_rare_wrong_readings_without_a_reset(stays):
    world = mealy.random_mealy(5)
    box = Flaky(world, wrong=0.002, reset=False) if stays else mealy.Misread(world, 0.002)
    model = worldsdsl.learn(box, method="states", use_reset=False, check=5_000)
    assert model.stop == "converged" and model.glitches
    assert worlds.is_exact(model, world)


@pytest.mark.parametrize(
    ("make", "method"), [(lambda: mealy.random_mealy(40), "states"), (worlds.CarRadio, "diversity")]
)
def test_a_learner_gets_through_many_wrong_readings_that_stay(make, method):
    box = Flaky(world := make(), wrong=0.004, reset=False)
    model = worldsdsl.learn(box, method=method, check=5_000, max_moves=120_000)
    assert model.stop == "converged" and worlds.is_exact(model, world)


def test_verify_bears_glitches_and_still_sees_a_change():
    world = mealy.random_mealy(12, seed=3)
    model = worldsdsl.learn(world, use_reset=True, check=0)
    verdict = worldsdsl.verify(model, Flaky(world, wrong=0.01, lost=0.01), check=5_000)
    assert verdict.tested and "glitches outvoted" in verdict.coverage
    node, output = world.rows[7]["i1"]
    world.rows[7]["i1"] = node, (output + 1) % 3
    assert worldsdsl.verify(model, Flaky(world, wrong=0.01, lost=0.01), check=5_000).refuted


def test_a_lost_input_that_derails_every_long_test_refutes_no_right_model():
    # Opening or closing twice in a row spoils it for good, which only `ask` shows.
    rows = [
        [(1, "opened"), (2, "closed"), (0, "fine")],
        [(2, "opened"), (0, "closed"), (1, "fine")],
        [(2, "opened"), (2, "closed"), (2, "spoilt")],
    ]
    world = mealy.Mealy(["open", "close", "ask"], rows)
    model = worldsdsl.learn(world, use_reset=True, check=0)
    assert worldsdsl.verify(model, Flaky(world, lost=0.05), check=100_000).tested


def test_a_fault_that_no_run_reaches_without_a_glitch_still_refutes():
    rows = [[(n + 1, n % 3), (n, "going")] for n in range(120)]
    ending = mealy.Mealy(["tick", "ask"], [*rows, [(120, 0), (120, "over")]])
    endless = mealy.Mealy(["tick", "ask"], [[((n + 1) % 3, n), (n, "going")] for n in range(3)])
    model = worldsdsl.learn(endless, use_reset=True, check=0)
    assert worldsdsl.verify(model, Flaky(ending, wrong=0.05), check=20_000).refuted
