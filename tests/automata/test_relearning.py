"""Learning the next version from the last; systems that take steps; specifications and suites."""

import json
import random

import pytest
from aalpy.base import SUL

import worldsdsl
from worldsdsl.core.errors import InputError

from . import mealy, worlds
from .flaky import Flaky


def changed(world, count, seed):
    """The same machine, but for the targets or outputs of so many transitions."""
    rng = random.Random(seed)
    rows = [[row[action] for action in world.actions] for row in world.rows]
    outputs = sorted({output for row in rows for _, output in row})
    for _ in range(count):
        row, action = rng.choice(rows), rng.randrange(len(world.actions))
        node, output = row[action]
        if rng.random() < 0.5:
            row[action] = rng.choice([n for n in range(len(rows)) if n != node]), output
        else:
            row[action] = node, rng.choice([other for other in outputs if other != output])
    return mealy.Mealy(world.actions, rows, world.start)


@pytest.fixture(scope="module")
def old():
    return worldsdsl.learn(mealy.random_mealy(25), use_reset=True, check=0)


@pytest.mark.parametrize("seed", range(6))
def test_a_changed_box_is_mended(old, seed):
    box = changed(mealy.random_mealy(25), 1 + seed % 3, seed)
    model = worldsdsl.learn(box, seed, start_from=old, check=0)
    assert model.stop == "converged" and mealy.is_exact_from_reset(model, box)
    afresh = worldsdsl.learn(box, seed, use_reset=True, check=0)
    assert model.moves - model.check_moves < afresh.moves - afresh.check_moves


def test_an_unchanged_box_was_right_from_the_first_move(old):
    model = worldsdsl.learn(mealy.random_mealy(25), start_from=old, check=0)
    assert model.check_moves == model.moves and worldsdsl.compare(old, model) is None


@pytest.mark.parametrize("inputs", [4, 6])
def test_actions_may_come_and_go(old, inputs):
    rows = [[*row.values(), (0, 7)][:inputs] for row in mealy.random_mealy(25).rows]
    box = mealy.Mealy([f"i{n}" for n in range(inputs)], rows)
    assert mealy.is_exact_from_reset(worldsdsl.learn(box, start_from=old, check=0), box)


def test_a_model_of_another_box_does_no_harm(old):
    box = mealy.random_mealy(12, seed=9)
    assert mealy.is_exact_from_reset(worldsdsl.learn(box, start_from=old, check=0), box)


def test_mending_bears_glitches(old):
    box = changed(mealy.random_mealy(25), 2, 0)
    model = worldsdsl.learn(Flaky(box, wrong=0.01), start_from=old, check=0)
    assert model.glitches and mealy.is_exact_from_reset(model, box)


def test_with_no_reset_the_old_model_is_tested_first():
    graph = worldsdsl.learn(worlds.CarRadio(seed=1), seed=1, method="diversity", check=0)
    radio = worlds.CarRadio(seed=2)
    model = worldsdsl.learn(radio, start_from=graph, check=2_000)
    assert (model.experiments, model.check_moves) == (0, model.moves)
    assert worlds.is_exact(model, radio)


def test_with_no_reset_a_machine_is_mended(old):
    def until_right(seed, **options):
        box = changed(mealy.random_mealy(25), seed, seed)
        model = worldsdsl.learn(box, seed, "states", use_reset=False, check=2_000, **options)
        assert model.stop == "converged" and worlds.is_exact(model, box)
        return model.moves - model.check_moves

    mended = [until_right(seed, start_from=old) for seed in range(4)]
    assert mended[0] == 0 and 2 * sum(mended) < sum(map(until_right, range(4)))


@pytest.mark.parametrize("states", [12, 40])
def test_with_no_reset_a_model_of_another_box_does_no_harm(old, states):
    box = mealy.random_mealy(states, seed=9)
    assert worlds.is_exact(worldsdsl.learn(box, use_reset=False, start_from=old, check=0), box)


class Turnstile:
    def __init__(self, price=2):
        self.price, self.credit = price, 0

    def reset(self):
        self.credit = 0

    def step(self, letter):
        paid = self.credit >= self.price
        self.credit = 0 if letter == "push" else min(self.credit + letter, self.price)
        return int(paid and letter == "push")


class Sul(SUL):
    open = 0

    def pre(self):
        self.system, self.open = Turnstile(), self.open + 1

    def post(self):
        self.open -= 1

    def step(self, letter):
        return self.system.step(letter)


@pytest.mark.parametrize("make", [Turnstile, Sul])
def test_a_system_that_takes_steps(make):
    system = make()
    model = worldsdsl.learn(system, inputs=[1, 2, "push"], check=500)
    assert (model.stop, model.states, model.actions) == ("converged", 3, ("1", "2", "push"))
    assert model.resets and not getattr(system, "open", 0)
    assert worldsdsl.verify(model, Turnstile(3), inputs=[1, 2, "push"]).refuted


def test_a_system_that_takes_steps_needs_its_inputs():
    with pytest.raises(InputError, match="needs inputs"):
        worldsdsl.learn(Turnstile())


def test_outputs_that_keep_growing_are_named():
    class Tickets(Turnstile):
        def step(self, letter):
            self.credit += letter == "take"
            return f"ticket {self.credit}"

    with pytest.warns(UserWarning, match="map them"):
        model = worldsdsl.learn(Tickets(), inputs=["take", "look"], max_moves=80_000)
    assert model.stop == "budget" and "keeps showing new values, such as 'ticket" in model.note


SPEC = """
world Gate:
    state credit: 0..2 = 0
    state through: 0..1 = 0
    action coin:
        credit = min(credit + 1, 2)
        through = 0
    action push:
        through = 1 if credit == 2 else 0
        credit = 0
    sensor output = through
"""


class Gate(Turnstile):
    actions, sensors, shown = ("coin", "push"), ("output",), 0

    def reset(self):
        self.credit = self.shown = 0

    def act(self, action):
        self.shown = self.step(1 if action == "coin" else action)

    def sense(self, sensor):
        return self.shown


@pytest.mark.parametrize("form", ["world", "dot"])
def test_a_world_or_a_dot_file_is_a_specification(form, tmp_path):
    (tmp_path / "gate.dsl").write_text(SPEC)
    spec = worldsdsl.load(tmp_path / "gate.dsl").world("Gate")
    if form == "dot":
        worldsdsl.save_dot(worldsdsl.learn(Gate(), use_reset=True, check=0), tmp_path / "gate.dot")
        spec = worldsdsl.load_dot(tmp_path / "gate.dot")
    assert worldsdsl.verify(spec, Gate(), check=500).tested
    assert worldsdsl.verify(spec, Gate(price=3)).moves == ("coin", "coin", "push")


def test_an_exported_suite_catches_every_change(tmp_path):
    world = mealy.random_mealy(6)
    worldsdsl.save_suite(worldsdsl.learn(world, use_reset=True, check=0), tmp_path / "suite.jsonl")
    header, *tests = map(json.loads, (tmp_path / "suite.jsonl").read_text().splitlines())
    assert "each action 128 times" in header["coverage"] and "%" not in header["coverage"]

    def passes(box, test):
        assert test["reset"]
        box.reset()
        seen = [box.act(action) or {"output": box.sense("output")} for action in test["actions"]]
        return seen == test["expect"]

    assert all(passes(world, test) for test in tests)
    for seed in range(30):
        box = changed(world, 1, seed)
        assert not all(passes(box, test) for test in tests)
