import itertools
import random
from dataclasses import replace

import pytest

import worldsdsl
from tests.automata.worlds import Cells, RubiksCube
from tests.boxes.machines import TURNSTILE, graph_of, model_of, random_graph, random_machine
from worldsdsl.core.errors import InputError
from worldsdsl.engines.automata.compare import compare
from worldsdsl.engines.automata.graph import UNKNOWN
from worldsdsl.engines.automata.machine import Arrival, StateMachine
from worldsdsl.interop.dot.reading import parse_dot


def after(machine, actions, sensor):
    state = machine.state
    for action in actions:
        state = machine.step(state, action)
    return machine.read(state, sensor)


def shortest_by_brute_force(one, other):
    states = {(one.state, other.state)}
    for length in range(40):
        if any(one.read(p, "light") != other.read(q, "light") for p, q in states):
            return length
        states = {(one.step(p, a), other.step(q, a)) for p, q in states for a in one.actions}
    return None


def mostly_dark(rng):
    machine = random_machine(rng, outputs=6)
    rows = [[Arrival(a.node, (int(a.output == (0,)),)) for a in row] for row in machine.transitions]
    return replace(machine, transitions=rows)


@pytest.mark.parametrize("makers", list(itertools.product([random_graph, mostly_dark], repeat=2)))
def test_the_difference_is_real_and_shortest(makers):
    rng, lengths = random.Random(0), set()
    for _ in range(200):
        one, other = (make(rng) for make in makers)
        difference = compare(one, other)
        length = difference and len(difference.actions)
        assert length == shortest_by_brute_force(one, other)
        lengths.add(length)
        if difference:
            assert after(one, difference.actions, "light") == difference.first
            assert after(other, difference.actions, "light") == difference.second
    assert lengths >= {None, 1, 2, 3}


def test_two_cubes():
    cube = graph_of(RubiksCube())
    assert compare(cube, cube) is None
    difference = compare(cube, replace(cube, state=(*cube.state[:-1], "pink")))
    assert (len(difference.actions), difference.second) == (len(cube.tests[-1].actions), "pink")


def test_a_huge_graph_against_a_machine_that_differs_only_far_away():
    cells = list(range(200))
    sources = {
        "a": [*cells[1:], 0],
        "b": [*cells[:100], *random.Random(0).sample(cells[100:], 100)],
    }
    graph = graph_of(Cells(sources, {"light": 0}, [0] * 100 + [0, 1] * 50))
    dark = Arrival(0, (0,))
    difference = compare(graph, StateMachine(("a", "b"), ("light",), [[dark, dark]], dark))
    assert (len(difference.actions), difference.first) == (101, 1)


def test_origins():
    truth = parse_dot(TURNSTILE)
    moved = model_of(truth.machine)
    moved.act("coin")
    assert compare(moved, truth) is None
    said = "after coin, output is 'refund' in the first model and 'unlock' in the second"
    assert str(compare(moved, truth, "here")) == said
    startless = replace(truth.machine, state=moved.state, start=None)
    assert compare(startless, truth, "anywhere") is None
    other = parse_dot(TURNSTILE.replace("alarm", "beep"))
    assert compare(startless, other, "anywhere").actions == ("push", "push")
    with pytest.raises(InputError, match="has a start"):
        compare(startless, truth, "start")


def test_what_is_not_known_is_a_difference():
    cube = graph_of(RubiksCube())
    unfinished = replace(cube, edges=((None, None, None), *cube.edges[1:]))
    assert compare(unfinished, cube).first is UNKNOWN


def test_models_of_different_boxes_are_refused():
    with pytest.raises(InputError, match="only the first model has the action 'coin'"):
        compare(parse_dot(TURNSTILE), graph_of(RubiksCube()))


def every_way_by_brute_force(one, other):
    """The fewest moves to each last action and pair of readings."""
    level, seen, ways, length = {(None, one.state, other.state)}, set(), {}, 0
    while level:
        for action, p, q in level:
            if (readings := (one.read(p, "light"), other.read(q, "light")))[0] != readings[1]:
                ways.setdefault((action, *readings), length)
        seen |= level
        moved = {(a, one.step(p, a), other.step(q, a)) for _, p, q in level for a in one.actions}
        level, length = moved - seen, length + 1
    return ways


@pytest.mark.parametrize("makers", list(itertools.product([random_graph, mostly_dark], repeat=2)))
def test_every_difference_is_listed_once_with_a_shortest_run(makers):
    rng = random.Random(1)
    for _ in range(60):
        one, other = (make(rng) for make in makers)
        found = worldsdsl.compare(one, other, "here", all=True)
        ways = {((None, *d.actions)[-1], d.first, d.second): len(d.actions) for d in found}
        assert len(ways) == len(found) and ways == every_way_by_brute_force(one, other)
        for each in found:
            readings = tuple(after(machine, each.actions, "light") for machine in (one, other))
            assert readings == (each.first, each.second)


def test_a_list_that_is_cut_short_says_so():
    def counter(offset):
        rows = [[Arrival((n + 1) % 1500, (n + offset,))] for n in range(1500)]
        return StateMachine(("up",), ("n",), rows, Arrival(0, (None,)))

    found = worldsdsl.compare(counter(0), counter(1), all=True)
    assert (len(found), found.stop, found.same) == (1000, "budget", False)
    assert "there may be more" in str(found)
