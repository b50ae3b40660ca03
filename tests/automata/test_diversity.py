"""The default learner of update graphs, judged by the independent check in `worlds`."""

import itertools
import math
import random
from dataclasses import replace
from decimal import Decimal
from functools import partial

import numpy as np
import pytest

import worldsdsl
from tests.automata import worlds
from worldsdsl.core.budget import Budget
from worldsdsl.engines.automata.diversity import hypothesis, limits
from worldsdsl.engines.automata.diversity.control import Control
from worldsdsl.engines.automata.diversity.cycles import CycleSearch
from worldsdsl.engines.automata.diversity.learner import DiversityLearner
from worldsdsl.engines.automata.graph import UNKNOWN, UpdateGraph
from worldsdsl.engines.automata.probe import Probe

learn = partial(worldsdsl.learn, method="diversity", check=0)


class Scripted:
    """Each move shows the next of the readings."""

    actions, sensors = ("a", "b"), ("s",)

    def __init__(self, readings):
        self._readings = iter(readings)
        self.act("a")

    def act(self, action):
        self._now = next(self._readings)

    def sense(self, sensor):
        return self._now


def ring(values):
    cells = range(len(values))
    return worlds.Cells({"turn": [*cells[1:], 0], "stay": cells}, {"window": 0}, values)


# The limits on moves are about twice what is usual: they catch a lost technique, not bad luck.
@pytest.mark.parametrize(
    ("make", "diversity", "most_moves"),
    [
        (worlds.LittlePrince, 4, 200),
        (worlds.CarRadio, 9, 2_500),
        (worlds.GridWorld, 27, 6_000),
        (worlds.RubiksCube, 54, 3_000),
        (worlds.Register, 32, 6_000),
        (partial(worlds.GridWorld, 2, 3), 64, 6_000),
        (partial(worlds.CalculatorStack, 4), 6, 6_000),
        (partial(worlds.permutation_world, 60), 60, 6_000),
        (partial(worlds.overwriting_world, 60), 60, 9_000),
        (partial(worlds.Store, 3, 3), 7, 3_000),
        (partial(worlds.LitRing, 30), 30, 3_000),
    ],
    ids=[
        "prince",
        "radio",
        "grid",
        "cube",
        "register",
        "oblong",
        "stack",
        "shuffle",
        "overwrite",
        "store",
        "ring",
    ],
)
def test_worlds_are_learned_exactly_in_few_moves(make, diversity, most_moves):
    world = make(seed=0)
    model = learn(worlds.Counting(world), max_moves=most_moves)
    assert (model.stop, model.diversity) == ("converged", diversity)
    assert worlds.is_exact(model, world)


@pytest.mark.parametrize("make", [worlds.permutation_world, worlds.overwriting_world])
@pytest.mark.parametrize("cells", [5, 8])
def test_small_generated_worlds(make, cells):
    world = make(cells, seed=cells)
    model = learn(worlds.Counting(world), seed=cells)
    assert model.stop == "converged"
    assert worlds.is_exact(model, world)


def test_the_reference_check_refuses_every_changed_edge():
    world = worlds.LittlePrince()
    graph = learn(world).machine
    assert worlds.is_exact(graph, world)
    for node, action, shift in itertools.product(range(4), range(3), range(1, 4)):
        edges = [list(row) for row in graph.edges]
        edges[node][action] = (edges[node][action] + shift) % 4
        assert not worlds.is_exact(replace(graph, edges=edges), world)


def test_a_box_that_never_changes_has_one_class():
    model = learn(Scripted(itertools.repeat("off")))
    assert (model.stop, model.diversity, model.sense("s")) == ("converged", 1, "off")


def test_a_long_cycle_is_found_in_a_few_rounds():
    rng = random.Random(0)
    probe = Probe(ring(rng.choices((0, 1), k=90)), Budget())
    for _ in range(250):
        probe.act(1)
    cycle = CycleSearch(probe, rng).longer_cycle(hypothesis.Hypothesis(Control([[0, 0]]), 1))
    assert cycle == (90, 0, 0)
    assert probe.trace.now - 250 < 4 * 90


def test_a_switch_that_seldom_shows_is_sought_out():
    probe = Probe(worlds.GridWorld(5, 6, seed=1), Budget(seconds=3600))
    learner = DiversityLearner(probe, random.Random(1))
    while probe.moves < 2_500 and not learner.has_switch:
        learner.step()
    assert learner.has_switch


def test_forgetting_old_moments_does_not_hide_a_wrong_reading(monkeypatch):
    monkeypatch.setattr(limits, "MOST_CELLS", 0)
    monkeypatch.setattr(limits, "LEAST_ROWS", 60)

    class Glitching(worlds.Counting):
        def sense(self, sensor):
            return super().sense(sensor) ^ (self.senses == 5)

    world = worlds.LittlePrince()
    model = learn(world, max_moves=600)
    assert model.stop == "converged"
    assert worlds.is_exact(model, world)
    assert learn(Glitching(world), max_moves=600).stop != "converged"


def test_the_graph_stops_growing_at_its_capacity(monkeypatch):
    monkeypatch.setattr(limits, "MOST_PAIRS", 2 * 20**2)
    model = learn(ring(random.Random(0).choices((0, 1), k=90)), max_moves=1_000)
    assert model.stop == "budget"
    assert model.diversity <= 20


def test_readings_that_never_recur_end_as_budget():
    assert learn(Scripted(itertools.count()), max_moves=600).stop == "budget"


@pytest.mark.parametrize(
    ("reading", "complaint"),
    [
        ([1], "not hashable"),
        ((1, {}), "not hashable"),
        (np.zeros(2), "not hashable"),
        (math.nan, "NaN"),
        (np.float32("nan"), "NaN"),
        (Decimal("nan"), "NaN"),
        ((1, frozenset([math.nan])), "NaN"),
    ],
)
def test_a_reading_that_cannot_be_compared_is_refused(reading, complaint):
    with pytest.raises(worldsdsl.InputError, match=f"sensor 's' gave .*{complaint}"):
        learn(Scripted(itertools.cycle([0, reading])))


def test_equal_readings_of_different_types_are_kept_apart():
    model = learn(box := ring([True, 1, 1.0, None]))
    for _ in range(4):
        assert repr(model.sense("window")) == repr(box.sense("window"))
        box.act("turn")
        model.act("turn")


@pytest.mark.parametrize("moves", [3, 300])
def test_an_exception_of_the_box_passes_through(moves):
    with pytest.raises(StopIteration):
        learn(Scripted(random.Random(0).choices((0, 1), k=moves)))


def test_classes_are_named_by_their_shortest_tests():
    edges = {7: [5, 7], 5: [9, None], 9: [7, 5], 1: [1, 1]}
    graph = UpdateGraph.canonical("ab", "s", edges, [7], {7: "x", 5: "y", 1: "unused"})
    assert [str(test) for test in graph.tests] == ["s", "a s", "a a s"]
    assert graph.state == ("x", "y", UNKNOWN)
    assert graph.step(graph.state, "a") == ("y", UNKNOWN, "x")
    assert graph.step(graph.state, "b") == ("x", UNKNOWN, "y")
    assert not graph.complete


def test_a_model_names_what_it_has(tmp_path):
    model = learn(worlds.LittlePrince())
    assert "diversity=4" in repr(model)
    with pytest.raises(worldsdsl.InputError, match="save_dot"):
        model.save(tmp_path / "model.dot")
    with pytest.raises(worldsdsl.InputError, match="no action 'jump'; it has forward, backward"):
        model.act("jump")
    with pytest.raises(worldsdsl.InputError, match="no sensor 'sheep'; it has volcano, rose"):
        model.sense("sheep")
