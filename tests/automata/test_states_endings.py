"""Boxes with no exact model in reach: chance, traps, too many states. And the open problems."""

import random
import re
import tracemalloc
from importlib.resources import files

import pytest
from click.testing import CliRunner

import worldsdsl
from tests.benchmarks import timeouts
from worldsdsl.cli.main import dsl
from worldsdsl.core.budget import Budget
from worldsdsl.engines.automata.chance import ChanceWatch
from worldsdsl.engines.automata.growth import growing_sensor
from worldsdsl.engines.automata.learn import learn
from worldsdsl.engines.automata.probe import Probe

from . import appliances, devices, gadgets, machinery, mealy, worlds
from .clock import overshoot


class Odometer(worlds.World):
    actions, sensors = ("tick", "skip"), ("shown",)

    def __init__(self, show):
        self.state, self._show = 0, show

    def reset(self):
        self.state = 0

    def step(self, state, action):
        return state + (1 if action == "tick" else 3)

    def read(self, state, sensor):
        return self._show(state)


def scrambled(number):
    return random.Random(number).random() < 0.5


def fuse():
    """Two states that take turns, until the move that blows the fuse leads to a pair for good."""
    rows = [[(1, "a"), (0, "b")], [(0, "c"), (2, "bang")], [(3, "x")] * 2, [(2, "y")] * 2]
    return mealy.Mealy(("step", "push"), rows)


def test_a_random_action_is_shown_by_a_run_that_never_cycles():
    box = worldsdsl.load("std.worlds.spinning_grid").world("SpinningGrid").start(0)
    model = worldsdsl.learn(box, method="states", max_moves=3_000)
    assert model.stop == "nondeterministic"
    assert re.search(r"spin.*colour never fell into a cycle", model.note)


@pytest.mark.parametrize(
    "make",
    [
        lambda: worlds.permutation_world(93, 4),
        worlds.RubiksCube,
        lambda: Odometer(lambda n: n),
        lambda: Odometer(lambda n: n % 6_000),
        lambda: Odometer(lambda n: n % 700 == 0),
    ],
)
def test_long_cycles_are_not_taken_for_chance(make):
    probe = Probe(make(), Budget())
    ChanceWatch(probe, random.Random(0)).look(2_000)
    assert probe.trace.now < 30_000


def test_too_many_states_end_as_budget():
    model = worldsdsl.learn(worlds.GridWorld(), method="states", max_moves=3_000)
    assert model.stop == "budget"
    assert "cannot be told apart" in model.note


def test_a_reset_tells_a_scrambler_from_chance():
    without = worldsdsl.learn(Odometer(scrambled), method="states", max_moves=1_500)
    assert without.stop == "nondeterministic"
    assert "without a reset the two cannot be told apart" in without.note
    model = worldsdsl.learn(Odometer(scrambled), method="states", max_moves=1_500, use_reset=True)
    assert model.stop == "budget"


def test_memory_is_a_budget_too():
    model = learn(
        worlds.RubiksCube(), method="states", budget=Budget(megabytes=1), rng=random.Random(0)
    )
    assert model.stop == "budget"
    assert "memory ran out" in model.note


def test_a_run_that_ends_for_memory_has_used_over_a_fifth_of_it():
    box, budget = appliances.lease(100), Budget(megabytes=20)
    tracemalloc.start()
    try:
        model = learn(box, method="states", budget=budget, rng=random.Random(0))
        _, peak = tracemalloc.get_traced_memory()
    finally:
        tracemalloc.stop()
    assert model.limit == "memory"
    assert 4 << 20 < peak < 20 << 20  # the estimate allows for dearer boxes


@pytest.mark.parametrize("method", ["auto", "states"])
def test_a_trap_gets_an_account_and_a_model_of_its_inside(method):
    world = fuse()
    model = worldsdsl.learn(world, method=method)
    assert (model.stop, model.states) == ("trapped", 2)
    assert "fallen into a trap: 2 states" in model.note
    assert worlds.is_exact(model, world)


def test_a_reset_leads_out_of_the_trap():
    world = fuse()
    model = worldsdsl.learn(world, use_reset=True)
    assert (model.stop, model.states) == ("converged", 4)
    assert mealy.is_exact_from_reset(model, world)


def test_the_open_problems_of_1987(tmp_path):
    """But on a smaller walled grid, for speed."""
    text = (files("worldsdsl.stdlib") / "experiments/open_problems.dsl").read_text()
    text = text.replace("rows = 5, cols = 5", "rows = 3, cols = 3").replace("== 24", "== 8")
    (path := tmp_path / "open_problems.dsl").write_text(text)
    result = CliRunner().invoke(dsl, ["run", str(path)])
    assert result.exit_code == 0, result.output
    assert "9 of 9 expectations held" in result.output


def one_way(first, then):
    """Every move leads to a part that shows `then`, one value after another."""
    return devices.Device(
        "ab", -1, lambda n, _: ((n + 1) % len(then), then[(n + 1) % len(then)]), first
    )


@pytest.mark.parametrize("method", ["auto", "states", "diversity"])
@pytest.mark.parametrize(("first", "then"), [("ok", ["blown"]), (True, [False]), (0, [1, 2])])
def test_a_trap_on_the_first_move(first, then, method):
    model = worldsdsl.learn(one_way(first, then), method=method, use_reset=False, check=0)
    assert model.stop == "trapped" and "use_reset=True" in model.note


@pytest.mark.parametrize("first", [None, "", "hello"])
def test_the_reply_before_the_first_move_is_no_trap(first):
    assert (
        worldsdsl.learn(one_way(first, ["on", "off"]), use_reset=False, check=0).stop == "converged"
    )


def test_a_first_reading_that_the_trap_shows_too():
    """But in the trap, 1 never follows 1."""
    assert worldsdsl.learn(one_way(1, [1, 2]), use_reset=False, check=0).stop == "trapped"
    assert worldsdsl.learn(one_way(2, [1, 2]), use_reset=False, check=0).stop == "converged"


def test_a_box_that_never_changed_is_sent_to_its_reset():
    with pytest.warns(UserWarning, match="has a reset"):
        assert worldsdsl.learn(one_way("-", ["-"]), check=0).stop == "trapped"
    assert worldsdsl.learn(one_way("-", ["-"]), use_reset=True, check=0).stop == "converged"


def test_a_world_that_stops_is_trapped(tmp_path):
    (path := tmp_path / "w.dsl").write_text("world W:\n    action go: stop\n    sensor s = 1\n")
    assert worldsdsl.learn(worldsdsl.load(path).world("W").start(), check=0).stop == "trapped"


def test_the_way_back_may_need_another_state():
    box = devices.lift(30)
    assert worldsdsl.learn(box, use_reset=False, check=0).stop == "converged"


@pytest.mark.parametrize(
    ("box", "seen"), [(appliances.burglar_alarm(20, 30), 1), (machinery.printer(100), 3)]
)
def test_delays_in_a_row_and_counts_of_whole_jobs_are_found(box, seen):
    machine = worldsdsl.learn(box, use_reset=True, check=0).machine
    assert machine.states == seen and worldsdsl.verify(machine, box).refuted


@pytest.mark.parametrize(
    "make",
    [
        lambda: appliances.rate_limiter(3, 20),
        lambda: machinery.printer(10),
        gadgets.ALL["FixedWindow"],
    ],
    ids=["a wait", "a whole job", "a place in a cycle"],
)
def test_a_sign_stands_in_for_a_reset(make):
    box = make()
    model = worldsdsl.learn(box, 1, "states", use_reset=False, check=20_000, max_moves=300_000)
    assert model.stop == "converged" and worlds.is_exact(model, box)


@pytest.mark.parametrize(
    ("show", "grows"),
    [
        (lambda n: f"ticket {n}", True),
        (lambda n: f"id {random.Random(n).getrandbits(32):x}", True),
        (lambda n: tuple(random.Random(n).choices(range(20), k=2)), False),
    ],
)
def test_only_numbers_that_keep_growing_are_called_so(show, grows):
    probe = Probe(Odometer(show), Budget())
    probe.run([0] * 600)
    assert bool(growing_sensor(probe.trace)) == grows


@pytest.mark.parametrize("name", timeouts.RUNS)
def test_every_method_and_phase_keeps_to_its_time(name):
    make, options = timeouts.RUNS[name]
    model, late = overshoot(make(), 0.05, **{"use_reset": False} | options)
    assert (model.stop, model.limit) == ("budget", "time") and late < 1
