import functools
from pathlib import Path

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.sparse.csgraph import shortest_path

import worldsdsl
from tests.agent import reference
from tests.automata.worlds import GridWorld
from tests.boxes.machines import model_of, outputs
from worldsdsl import DslError, InputError, RunError, plan
from worldsdsl.check.maps import levels_of
from worldsdsl.core.budget import Budget
from worldsdsl.engines.automata.graph import UNKNOWN
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.engines.planning import breadth_first
from worldsdsl.interop.dot.reading import parse_dot


@pytest.mark.parametrize("name", reference.GOALS)
def test_plans_are_as_short_as_an_independent_search_finds(world, name):
    text, goal = reference.GOALS[name]
    for seed in range(4):
        found = plan(world("Boxes", rows=5, cols=5), text, seed)
        start = found.frames[0]["view"]
        assert len(found.actions) == reference.fewest_moves(start, goal)
        assert found.frames[-1]["view"] == reference.after(start, found.actions)
        assert found.reaches_goal and goal(found.frames[-1]["view"])


@pytest.mark.parametrize(("number", "fewest"), [(2, 21), (6, 29)])
def test_boxoban(world, shared, number, fewest):
    level = levels_of((shared / "data/sokoban" / "boxoban_unfiltered.txt").read_text())[number]
    found = plan(world("Sokoban", level=level))
    assert (len(found.actions), found.reaches_goal) == (fewest, True)


def test_no_plan_is_told_from_a_spent_budget(world):
    stuck = plan(world("Sokoban", level=["#####", "#$@.#", "#####"]))
    assert (stuck.stop, stuck.states, stuck.reaches_goal) == ("impossible", 2, False)
    assert plan(world("Sokoban"), max_states=10).stop == "budget"
    assert plan(world("Boxes"), "false", timeout=0.01).stop == "budget"


def test_the_limit_on_states_is_exact_at_the_edge(world):
    stops = [plan(world("Counter"), "false", max_states=n).stop for n in (5, 6)]
    assert stops == ["budget", "impossible"]
    assert plan(world("Boxes"), "false", max_states=3000).states < 3020


def test_the_search_agrees_with_scipy_on_random_graphs():
    rng = np.random.default_rng(0)
    for size in (3, 10, 30, 100, 6000) * 4:
        targets = rng.integers(size, size=(2, size))
        edges = (np.ones(2 * size), (np.tile(np.arange(size), 2), targets.ravel()))
        distances = shortest_path(csr_array(edges, (size, size)), unweighted=True, indices=0)
        moves = {
            str(n): breadth_first.one_by_one(row.tolist().__getitem__)
            for n, row in enumerate(targets)
        }
        for goal in rng.integers(size, size=3).tolist():
            route = breadth_first.search(0, moves, breadth_first.one_by_one(goal.__eq__), Budget())
            if np.isinf(distances[goal]):
                assert (route.stop, route.states) == ("impossible", np.isfinite(distances).sum())
            else:
                end = functools.reduce(lambda at, n: targets[int(n), at], route.actions, 0)
                assert (end, len(route.actions)) == (goal, distances[goal])


def test_a_plan_over_a_dot_machine_starts_where_its_box_stands():
    gate = parse_dot(reference.TURNSTILE)
    box = gate.start()
    box.act("coin")
    found = plan(gate, {"output": "pass"}, box=box)
    assert (found.actions, found.reaches_goal) == (("push",), True)


def test_the_search_heeds_memory_and_ctrl_c():
    moves = {str(bit): breadth_first.one_by_one(lambda n, bit=bit: 2 * n + bit) for bit in (0, 1)}
    never = breadth_first.one_by_one(lambda n: False)
    route = breadth_first.search(1, moves, never, Budget(megabytes=1))
    assert route.stop == "budget" and route.states < 20_000

    def interrupt(status):
        raise KeyboardInterrupt

    assert breadth_first.search(1, moves, never, Budget(), interrupt).stop == "interrupted"


@pytest.mark.parametrize("goal", ["count == 4", {"count": 4}, lambda shown: shown["count"] > 3])
def test_each_way_to_give_a_goal(world, goal):
    assert plan(world("Counter"), goal).actions == ("up",) * 4


def test_a_start_at_the_goal_needs_no_move(world):
    found = plan(world("Counter"), "n == 0")
    assert (found.stop, found.actions, found.reaches_goal) == ("found", (), True)


def test_a_wrong_concept_is_found_out_by_the_true_world(world):
    counter = world("Counter")
    concept = worldsdsl.induce([{"count": 0}, {"count": 2}], [0, 1])
    found = plan(counter, concept)
    assert (found.stop, found.reaches_goal, found.judged_by) == ("found", False, "the world's goal")
    assert plan(counter, concept, truth="n > 0").reaches_goal


def test_a_failure_in_the_search_names_its_moves(world):
    with pytest.raises(RunError) as failure:
        plan(world("Overflow"))
    assert failure.value.moves == ["up"] * 4


def test_a_model_of_a_black_box_makes_the_box_show_each_colour():
    box = GridWorld(3, 3, seed=1)
    model = worldsdsl.learn(box)
    (sensor,) = box.sensors
    for colour in sorted(set(model.state)) * 2:
        assert plan(model, {sensor: colour}, box=box).reaches_goal
        assert box.sense(sensor) == model.sense(sensor) == colour


def test_goals_over_a_model_read_sensors_and_not_hidden_state(world):
    box = world("Switches").start()
    model = worldsdsl.learn(box)
    wanted = "count == 1 and all(light(c) == (c.row == 0) for c in Cell)"
    assert len(plan(model, wanted, box=box.fork(0)).actions) == len(
        plan(box.world, wanted, box=box).actions
    )
    assert plan(model, "presses == 0", box=box).reaches_goal
    assert box.sense("count") == 0
    with pytest.raises(InputError, match="none shows `lit`"):
        plan(model, box=box)


def test_a_plan_on_a_model_alone_claims_nothing_of_the_world(world):
    model = worldsdsl.learn(world("Counter").start(), method="states")
    assert plan(model, {"count": 5}).reaches_goal is None
    absent = plan(model, {"count": 9})
    assert absent.stop == "impossible" and "in the model" in str(absent)
    unfinished = worldsdsl.learn(world("Counter").start(), max_moves=2)
    assert plan(unfinished, {"count": 9}).stop == "budget"
    assert plan(unfinished, lambda shown: shown["count"] not in range(6)).stop == "budget"
    assert "a shorter plan may exist" in str(plan(unfinished, {}))


def test_a_model_of_mqtt_gives_the_shortest_inputs_to_every_output(shared):
    path = min(path for path in shared.rglob("*.dot") if "mosquitto" in path.name)
    fewest = reference.fewest_inputs(path)
    box = worldsdsl.load_dot(path).start()
    model = worldsdsl.learn(box, use_reset=True)
    typo = min(fewest)[:-1]
    assert f"nothing shows `{typo}`: did you mean" in plan(model, {"output": typo}).note
    for output, moves in fewest.items():
        box.reset()
        model.state = model.machine.start
        found = plan(model, {"output": output}, box=box)
        assert (len(found.actions), box.sense("output")) == (moves, output)


@pytest.mark.parametrize(
    ("name", "arguments", "failure", "message"),
    [
        ("Slippery", {}, InputError, "stochastic"),
        ("Counter", {"goal": {"cuont": 1}}, InputError, "did you mean `count`"),
        ("Counter", {"goal": "cuont == 1"}, DslError, "did you mean `count`"),
        ("Panel", {"goal": {"lamp": "rde"}}, InputError, "`lamp` cannot show that"),
        ("Counter", {"goal": 3}, InputError, "not int"),
        ("Counter", {"max_states": 0}, InputError, "at least 1"),
    ],
)
def test_bad_input_is_named(world, name, arguments, failure, message):
    with pytest.raises(failure, match=message):
        plan(world(name), **arguments)


def test_a_model_saved_in_a_dead_end_asks_for_a_reset():
    model = worldsdsl.load_model(Path(__file__).parents[1] / "boxes/version1/smtp_no_auth.json")
    stood = model.state
    found = plan(model, {"output": "354+250"})
    assert (found.stop, len(found.actions), model.state) == ("needs_reset", 4, stood)
    assert str(found).startswith(f"after a reset, {' '.join(found.actions)}")
    assert plan(model, {"output": "999"}).stop == "impossible"
    model.reset()
    assert plan(model, {"output": "354+250"}).actions == found.actions
    assert outputs(model, found.actions)[-1] == "354+250"


@pytest.mark.parametrize("gap", [None, Arrival(0, (UNKNOWN,))])
def test_what_a_model_does_not_know_may_hold_the_goal(gap):
    dark = Arrival(0, ("dark",))
    model = model_of(StateMachine(("a", "b"), ("lamp",), ((dark, gap),), dark))
    assert plan(model, {"lamp": "lit"}).stop == "budget"
