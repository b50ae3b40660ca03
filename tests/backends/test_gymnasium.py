import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector.utils import iterate

from tests.backends.library import library_worlds
from tests.backends.programs import load_text
from worldsdsl import InputError, RunError, load

GAUGES = """\
world Gauges:
    type Cell = grid(2, 3)
    type Coin = heads | tails
    state n: -1..3 = -1
    state lit: bool[Cell] = false
    state coins: Coin?[Dir] = none
    state layers: bool[Cell][Coin] = false
    action up:
        n += 1
        lit[0, 2] = true
        coins[south] = tails
        layers[tails][1, 0] = true
    action wait: pass
    sensor level = n
    sensor odd = n % 2 == 1
    sensor square = n * n
    sensor half = n / 2
    sensor lamps = lit
    sensor lamp = first(lit)
    sensor purse = coins
    sensor stack = layers
    goal n == 2
"""


def gauges():
    return load_text(GAUGES).world("Gauges")


@pytest.mark.parametrize(("module", "name"), library_worlds())
def test_every_library_world_passes_gymnasiums_checks(module, name):
    world = load(module).world(name)
    spec = gymnasium.envs.registration.EnvSpec("World-v0", lambda **k: world.to_gymnasium(**k))
    env = world.to_gymnasium(render_mode="ansi")
    env.spec = spec
    check_env(env)
    vector = world.to_gymnasium_vector(3)
    assert vector.reset(seed=0)[0] in vector.observation_space
    assert vector.step(vector.action_space.sample())[0] in vector.observation_space


def test_each_type_of_sensor_has_its_space_and_numbering():
    env = gauges().to_gymnasium()
    assert env.observation_space["level"] == spaces.Discrete(5, start=-1)
    assert env.observation_space["lamps"] == spaces.MultiBinary((2, 3))
    assert env.reset()[0]["lamp"] == 6
    observation = env.step(0)[0]
    assert observation in env.observation_space
    assert {name: np.asarray(value).tolist() for name, value in observation.items()} == {
        "level": 0,
        "odd": 0,
        "square": 0,
        "half": 0.0,
        "lamps": [[0, 0, 1], [0, 0, 0]],
        "lamp": 2,
        "purse": [2, 2, 1, 2],
        "stack": [[[0, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]]],
    }


@pytest.mark.parametrize(
    "make",
    [
        gauges,
        lambda: load("std.worlds.cliff_walking").world("CliffWalking"),
        lambda: load("std.worlds.frozen_lake").world("FrozenLake", slippery=False),
        lambda: load("std.worlds.sokoban").world("Sokoban", level=["#####", "#@$.#", "#####"]),
    ],
)
def test_the_vector_environment_does_what_gymnasiums_own_does(make):
    world, count = make(), 5
    ours = world.to_gymnasium_vector(count, render_mode="ansi", max_steps=7)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: world.to_gymnasium("ansi", 7)] * count)
    assert ours.observation_space == theirs.observation_space
    assert data_equivalence(ours.reset(seed=0), theirs.reset(seed=0))
    for actions in np.random.default_rng(0).integers(len(world.actions), size=(40, count)):
        assert data_equivalence(ours.step(actions), theirs.step(actions))
    assert ours.render() == theirs.render()


def test_a_seed_repeats_a_run_of_the_vector_environment():
    env = load("std.worlds.taxi").world("Taxi").to_gymnasium_vector(50)
    first, again, other = (env.reset(seed=seed)[0] for seed in (1, 1, 2))
    assert data_equivalence(first, again)
    assert not data_equivalence(first, other)
    assert all(o in env.single_observation_space for o in iterate(env.observation_space, first))


def test_a_goal_pays_and_ends_only_where_the_world_does_not():
    env = gauges().to_gymnasium()
    env.reset()
    assert [env.step(0)[1:3] for _ in range(3)] == [(0, False), (0, False), (1, True)]
    lake = load("std.worlds.frozen_lake").world("FrozenLake", lake=["SG"], slippery=False)
    env = lake.to_gymnasium()
    env.reset()
    assert env.step(lake.actions.index("go(east)"))[1:3] == (1, True)


def test_a_failure_tells_the_moves_of_its_episode():
    env = gauges().to_gymnasium()
    env.reset()
    with pytest.raises(RunError, match="moves from the start: wait up up up up up"):
        for action in [1, 0, 0, 0, 0, 0]:
            env.step(action)


@pytest.mark.parametrize("action", [-1, 2, "up", [0], None])
def test_a_bad_action_is_refused(action):
    env, vector = gauges().to_gymnasium(), gauges().to_gymnasium_vector(1)
    env.reset(), vector.reset()
    with pytest.raises(InputError, match="numbered from 0 to 1"):
        env.step(action)
    with pytest.raises(InputError, match="number"):
        vector.step([action])


def test_bad_settings_are_refused():
    world = gauges()
    with pytest.raises(InputError, match="render_mode"):
        world.to_gymnasium(render_mode="human")
    with pytest.raises(InputError, match="at least 1"):
        world.to_gymnasium_vector(0)
    with pytest.raises(gymnasium.error.ResetNeeded):
        world.to_gymnasium().step(0)
    with pytest.raises(InputError, match="no sensor"):
        load_text("world W:\n    action a: pass\n").world("W").to_gymnasium()


def test_a_reset_mask_restarts_only_its_copies_as_gymnasium_does():
    world, rng = gauges(), np.random.default_rng(0)
    ours = world.to_gymnasium_vector(6, max_steps=4)
    theirs = gymnasium.vector.SyncVectorEnv([lambda: world.to_gymnasium(max_steps=4)] * 6)
    ours.reset(), theirs.reset()
    for _ in range(100):
        actions, mask = rng.integers(2, size=6), rng.random(6) < 0.2
        assert data_equivalence(ours.step(actions), theirs.step(actions))
        if mask.any():
            one, other = (env.reset(options={"reset_mask": mask}) for env in (ours, theirs))
            assert data_equivalence(one, other)


@pytest.mark.parametrize("mask", [[True], [0, 1], [False, False], None])
def test_a_bad_reset_mask_is_refused(mask):
    env = gauges().to_gymnasium_vector(2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset()
    with pytest.raises(InputError, match="reset_mask is an array of 2 bools"):
        env.reset(options={"reset_mask": np.array(mask)})
