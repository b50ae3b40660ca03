"""A model that is written as a world does just what the model does."""

import random
import tempfile
from fractions import Fraction
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from worldsdsl import InputError, analyse, learn, load, load_dot, plan, save_world, verify
from worldsdsl.engines.automata.graph import UpdateGraph
from worldsdsl.engines.automata.machine import Arrival, StateMachine

AWKWARD = ["at", "go", "s0", "s1", "State", "Reading", "if", "none", "stop", "let", "_", "", "P"]
AWKWARD += ["a b", "go(north)", "'\"", '"""', "\\", '\\"', "a\nb", "e\u0301", "\r", "#", "{}", "名"]
TEXTS = st.sampled_from(AWKWARD) | st.text(max_size=4)
SCALARS = st.one_of(
    TEXTS, st.none(), st.booleans(), st.integers(-3, 3), st.integers(), st.floats(allow_nan=False)
)
READINGS = SCALARS | st.tuples(SCALARS, SCALARS) | st.sampled_from([b"\0", Fraction(1, 3), ()])
NAMES = st.lists(TEXTS, min_size=1, max_size=3, unique=True)
POOLS = st.sampled_from([READINGS, TEXTS, st.integers(-9, 9) | st.none()]).flatmap(
    lambda kind: st.lists(kind, min_size=1, max_size=4)
)


def world_of(model):
    with tempfile.TemporaryDirectory() as folder:
        save_world(model, path := Path(folder, "my model.dsl"))
        return load(path).world("MyModel"), path.read_text(encoding="utf-8")


def machine_of(rng, actions, sensors, pool, states=None):
    states = states or rng.randint(1, 4)

    def arrival():
        return Arrival(rng.randrange(states), tuple(rng.choices(pool, k=len(sensors))))

    first = arrival()
    rows = [[arrival() for _ in actions] for _ in range(states)]
    return StateMachine(actions, sensors, rows, first, first)


def graph_of(rng, actions, sensors, pool, classes=7):
    edges = [rng.choices(range(classes), k=len(actions)) for _ in range(classes)]
    values = dict(enumerate(rng.choices(pool, k=classes)))
    return UpdateGraph.canonical(
        actions, sensors, edges, rng.sample(range(3), len(sensors)), values
    )


def walk_beside(machine, world, rng, moves=40):
    assert (world.actions, world.sensors) == (tuple(machine.actions), tuple(machine.sensors))
    box, state = world.start(), machine.state
    for action in rng.choices(machine.actions, k=moves):
        assert tuple(map(box.sense, machine.sensors)) == machine.output(state)
        box.act(action)
        state = machine.step(state, action)


@settings(max_examples=80)
@given(st.sampled_from([machine_of, graph_of]), NAMES, NAMES, POOLS, st.integers(0, 999))
def test_any_name_and_any_reading_survives(make, actions, sensors, pool, seed):
    rng = random.Random(seed)
    machine = make(rng, actions, sensors, pool)
    world, _ = world_of(machine)
    walk_beside(machine, world, rng)
    assert verify(machine, world).proved
    if seed % 4 == 0:
        environment = world.to_gymnasium()
        assert environment.reset(seed=0)[0] in environment.observation_space
        assert environment.step(0)[0] in environment.observation_space
        assert world.text(world.start().state)


def test_many_states_and_many_readings():
    rng = random.Random(0)
    machine = machine_of(rng, ["a", "b"], ["out"], [None, *map(str, range(200))], states=300)
    walk_beside(machine, world_of(machine)[0], rng, moves=1000)


def test_every_protocol_is_proved(shared):
    paths = sorted((shared / "data/automata").rglob("*.dot"))
    assert len(paths) == 23
    for machine in map(load_dot, paths):
        world, _ = world_of(machine)
        assert verify(machine.machine, world).proved
        walk_beside(machine.machine, world, random.Random(0), moves=200)


@pytest.mark.parametrize("module", ["little_prince", "car_radio", "grid_world", "rubiks_cube"])
def test_the_worlds_of_the_paper_are_proved(module):
    program = load(f"std.worlds.{module}")
    model = learn(program.world(program.worlds[-1]).start(), method="diversity", check=2000)
    world, text = world_of(model)
    assert verify(model, world, timeout=600).proved
    assert len(text.splitlines()) < 120


def test_the_world_is_of_use():
    rows = [[Arrival(1, ("2 OK",))], [Arrival(0, ((5, "no"),))]]
    world, _ = world_of(StateMachine(["GET /"], ["out"], rows, Arrival(0, (None,))))
    assert analyse(world).states == 3
    assert plan(world, 'before(out == "2 OK") and did("GET /")').actions == ("GET /",) * 2
    assert plan(world, {"out": (5, "no")}).actions == ("GET /",) * 2


def test_a_model_with_a_gap_is_refused(tmp_path):
    machine = StateMachine(["a", "b"], ["out"], [[Arrival(0, (1,)), None]], Arrival(0, (1,)))
    with pytest.raises(InputError, match="does not know the result of every move"):
        save_world(machine, tmp_path / "gap.dsl")
    assert not list(tmp_path.iterdir())
