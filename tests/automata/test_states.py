"""The state learner and `auto`, judged by a walk over the true world."""

import itertools
import random

import pytest

import worldsdsl
from worldsdsl.engines.automata.convert import has_fewer_states, smaller_graph
from worldsdsl.engines.automata.machine import LOST
from worldsdsl.engines.automata.minimisation import minimise

from . import mealy, worlds
from .mealy import is_exact_from_reset
from .worlds import is_exact


def learned(world, **options):
    model = worldsdsl.learn(
        world, **{"method": "states", "max_moves": 200_000, "check": 0} | options
    )
    assert model.stop == "converged", model.note
    assert is_exact(model, world)
    return model


@pytest.mark.parametrize("seed", range(2))
@pytest.mark.parametrize(("states", "inputs", "outputs"), [(2, 2, 2), (30, 2, 2), (50, 5, 3)])
def test_random_machines_without_a_reset(states, inputs, outputs, seed):
    assert learned(mealy.random_mealy(states, seed, inputs, outputs), seed=seed).states <= states


@pytest.mark.parametrize(
    ("make", "states"),
    [(mealy.VendingMachine, 13), (mealy.WalledRoom, 25), (worlds.CarRadio, 27), (mealy.Lift, 48)],
)
def test_hidden_memory_gives_the_minimal_machine(make, states):
    assert learned(make()).states == states


@pytest.mark.parametrize("seed", range(2, 6))
def test_random_programs(seed):
    world = mealy.Gadget(seed)
    assert learned(world, seed=seed).states <= len(world.witnesses())


@pytest.mark.parametrize("seed", range(6))
def test_a_reset_opens_one_way_paths(seed):
    rng = random.Random(seed)
    rows = [[(rng.randrange(n, 12), rng.randrange(3)) for _ in "abc"] for n in range(12)]
    world = mealy.Mealy("abc", rows)
    assert is_exact_from_reset(learned(world, method="auto", use_reset=True, seed=seed), world)


@pytest.mark.parametrize(
    ("name", "use_reset"),
    [("nRF52832", False), ("mosquitto", False), ("OpenSSL", True), ("TCP_Linux", True)],
)
def test_real_protocols_by_default(shared, name, use_reset):
    dot = worldsdsl.load_dot(next((shared / "data/automata").rglob(f"{name}*.dot")))
    world = mealy.from_dot(dot)
    model = learned(world, method="auto", use_reset=use_reset)
    assert model.states == dot.states
    assert not use_reset or is_exact_from_reset(model, world)


def test_a_box_that_shows_nothing_is_tried_until_it_opens():
    assert learned(mealy.Lock("201120"), method="auto").states == 7


def test_a_bound_finds_a_state_behind_a_busy_sensor():
    """The sensor echoes each key, so the box is not silent, and one long code rings a bell."""
    code = "abbabaaab"
    rows = [[(n + 1 if key == code[n] else 0, key) for key in "ab"] for n in range(len(code))]
    world = mealy.Mealy("ab", [*rows, [(0, "bell")] * 2])
    assert learned(world, max_states=10, use_reset=True).states == 10


def test_a_bound_beyond_the_budget_is_not_called_converged():
    model = worldsdsl.learn(mealy.random_mealy(3), max_states=40, max_moves=10_000)
    assert model.stop == "budget"
    assert "passed every test for a box of up to" in model.note


def test_auto_looks_further_where_an_action_seems_to_do_nothing():
    model = worldsdsl.learn(mealy.Gadget(2002), seed=2002, max_moves=600)
    assert model.stop == "budget"


def test_a_twin_of_a_known_state_is_found():
    assert learned(mealy.Gadget(5080), method="auto", seed=5080).states == 12


@pytest.mark.parametrize("seed", range(4))
def test_a_twin_behind_one_idle_move_that_another_undoes(seed):
    """Five steps in, `h` arms an alarm and `i` disarms it. It rings on `a` and then `b`."""
    idle = "cdefghi"
    rows = [[(n + 1, n), (0, n), *[(n, "")] * len(idle)] for n in range(6)]
    rows += [[(0, 6), (0, 6), *[(6, "")] * len(idle)]]
    rows[5][-2] = 7, ""
    rows += [[(8, 5), (0, 5), *[(7, "")] * (len(idle) - 1), (5, "")]]
    rows += [[(0, 6), (0, "ring"), *[(6, "")] * len(idle)]]
    box = mealy.Mealy("ab" + idle, rows)
    assert learned(box, use_reset=True, seed=seed, check=None, max_moves=2_000_000).states == 9


def test_a_false_bound_is_pointed_out():
    assert "max_states=2 is too low" in learned(mealy.random_mealy(5), max_states=2).note


def test_auto_takes_little_more_than_states_where_states_are_few():
    auto, states = (learned(mealy.random_mealy(50), method=m) for m in ("auto", "states"))
    assert (auto.method, auto.states, auto.diversity) == ("states", 50, None)
    assert auto.moves < 1.5 * states.moves


def test_auto_gives_the_graph_where_it_is_smaller():
    model = learned(worlds.CarRadio(), method="auto")
    assert (model.method, model.states, model.diversity) == ("diversity", None, 9)


def test_a_machine_that_a_counterexample_has_left_lost_stays_a_machine():
    machine = learned(worlds.CarRadio()).machine
    assert smaller_graph(machine.at(machine.state._replace(node=LOST))) is None


def test_a_machine_becomes_a_graph_only_if_that_is_no_larger():
    radio = worlds.CarRadio()
    graph = smaller_graph(learned(radio).machine)
    assert graph.diversity == 9
    assert is_exact(graph, radio)
    assert not has_fewer_states(graph)
    assert smaller_graph(learned(mealy.random_mealy(10)).machine) is None


@pytest.mark.parametrize("seed", range(20))
def test_minimising_agrees_with_trying_every_word(seed):
    rng = random.Random(seed)
    targets = [rng.choices(range(6), k=2) for _ in range(6)]
    outputs = [rng.choices(range(2), (5, 1), k=2) for _ in range(6)]

    def response(state, word):
        states = itertools.accumulate(word, lambda here, a: targets[here][a], initial=state)
        return [outputs[here][action] for here, action in zip(states, word, strict=False)]

    table, merged = minimise(targets, outputs)
    for one, other in itertools.combinations(range(6), 2):
        words = itertools.product(range(2), repeat=6)
        alike = all(response(one, word) == response(other, word) for word in words)
        assert (merged[one] == merged[other]) == alike
        common = [w for w in table.tests[merged[one]] if w in table.tests[merged[other]]]
        assert alike or any(response(one, word) != response(other, word) for word in common)


def test_resuming_with_resets_keeps_what_was_learned(tmp_path):
    options = {"use_reset": True, "record": tmp_path / "trace.jsonl"}
    worldsdsl.learn(mealy.VendingMachine(), max_moves=1_000, **options)
    world = mealy.VendingMachine()
    assert is_exact_from_reset(learned(world, resume=True, **options), world)


def test_an_input_that_cycles_through_all_states_does_not_hold_auto_to_graphs():
    rng = random.Random(71)
    rows = [
        [(rng.randrange(30) if key else (node + 1) % 30, rng.randrange(4)) for key in range(5)]
        for node in range(30)
    ]
    assert learned(mealy.Mealy("abcde", rows), method="auto", max_moves=30_000).states == 30
