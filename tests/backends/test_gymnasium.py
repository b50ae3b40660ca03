import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium import spaces
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector.utils import iterate

from tests.backends.library import library_worlds
from tests.backends.programs import load_text
from worldsdsl import InputError, RunError, load, load_dot

GAUGES = """\
world Gauges:
    type Cell = grid(2, 3)
    type Coin = heads | tails
    state n: -1..3 = -1
    state storey: 1..5 = 2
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
    sensor floor = storey
    sensor odd = n % 2 == 1
    sensor square = n * n
    sensor half = n / 2
    sensor lamps = lit
    sensor lamp = first(lit)
    sensor purse = coins
    sensor stack = layers
    goal n == 2
"""


LIFT = """\
world Lift(top = 3):
    state floor: 0..top = 0
    state luck: mod 100 = random
    action go(to: 0..top) when to != floor and to - floor <= 1:
        floor = to
        luck = random
    action wait: pass
    action divide when 6 // floor == 3: pass
    sensor height = floor
    sensor dice = luck
"""


def lift():
    return load_text(LIFT).world("Lift")


def gauges():
    return load_text(GAUGES).world("Gauges")


@pytest.mark.parametrize(("module", "name"), library_worlds())
def test_every_library_world_passes_gymnasiums_checks(module, name):
    world = load(module).world(name)
    spec = gymnasium.envs.registration.EnvSpec("World-v0", lambda **k: world.to_gymnasium(**k))
    env = world.to_gymnasium(render_mode="ansi")
    env.spec = spec
    check_env(env)
    assert copy.deepcopy(env).world is world
    vector = world.to_gymnasium_vector(3)
    assert vector.reset(seed=0)[0] in vector.observation_space
    assert vector.step(vector.action_space.sample())[0] in vector.observation_space


def test_each_type_of_sensor_has_its_space_and_numbering():
    env = gauges().to_gymnasium()
    assert env.observation_space["level"] == spaces.Box(-1, 3, (1,), np.int64)
    assert env.observation_space["floor"] == spaces.Discrete(6)
    assert env.observation_space["lamps"] == spaces.MultiBinary((2, 3))
    assert env.reset()[0]["lamp"] == 6
    observation = env.step(0)[0]
    assert observation in env.observation_space
    assert {name: np.asarray(value).tolist() for name, value in observation.items()} == {
        "level": [0],
        "floor": 2,
        "odd": 0,
        "square": [0],
        "half": [0.0],
        "lamps": [[0, 0, 1], [0, 0, 0]],
        "lamp": 2,
        "purse": [2, 2, 1, 2],
        "stack": [[[0, 0, 0], [0, 0, 0]], [[0, 0, 0], [1, 0, 0]]],
    }


@pytest.mark.parametrize(
    "make",
    [
        gauges,
        lambda: load_text(PARTS).world("Parts"),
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
            assert data_equivalence(one[0], other[0])


@pytest.mark.parametrize("mask", [[True], [0, 1], [False, False], None])
def test_a_bad_reset_mask_is_refused(mask):
    env = gauges().to_gymnasium_vector(2)
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.reset(options={"reset_mask": np.array([True, False])})
    env.reset()
    with pytest.raises(InputError, match="reset_mask is an array of 2 bools"):
        env.reset(options={"reset_mask": np.array(mask)})


def test_every_space_can_be_sampled_and_is_one_that_learners_take():
    boards = load("std.worlds.boxes").world("Boxes").to_gymnasium().observation_space
    for space in (boards, *gauges().to_gymnasium().observation_space.values()):
        assert space.sample() in space and np.isfinite(space.sample()).all()
        assert not np.any(getattr(space, "start", 0))
        assert len(space.shape) == 1 or not isinstance(space, spaces.MultiDiscrete)
        assert space.shape or isinstance(space, spaces.Discrete)


def test_a_registered_world_is_made_alone_or_as_a_vector(monkeypatch):
    world = lift()
    spec = gymnasium.envs.registration.EnvSpec(
        "Lift-v0",
        world.to_gymnasium,
        vector_entry_point=world.to_gymnasium_vector,
        max_episode_steps=2,
    )
    monkeypatch.setitem(gymnasium.registry, spec.id, spec)
    native = gymnasium.make_vec(spec.id, num_envs=3, render_mode="rgb_array")
    for envs in (native, gymnasium.make_vec(spec.id, 3, "sync", render_mode="rgb_array")):
        envs.reset(seed=0)
        assert [envs.step([4, 4, 4])[3].tolist() for _ in "12"] == [[False] * 3, [True] * 3]
        assert len(envs.render()) == 3
    assert type(native).__name__ == "WorldVectorEnv"


def test_the_action_mask_follows_the_guards_and_a_failing_one_waits_for_its_action():
    def allowed(floor):
        return [to != floor and to <= floor + 1 for to in range(4)] + [1, floor in (0, 2)]

    env, envs = lift().to_gymnasium(), lift().to_gymnasium_vector(2)
    assert env.reset()[1]["action_mask"].tolist() == allowed(0)
    envs.reset()
    for action in (1, 2, 3, 3, 0):
        observation, *_, info = env.step(action)
        assert info["action_mask"].tolist() == allowed(observation["height"])
        assert info["action_mask"][env.action_space.sample(info["action_mask"])]
        observations, *_, info = envs.step([action, 1])
        assert info["action_mask"].tolist() == list(map(allowed, observations["height"]))
    with pytest.raises(RunError):
        env.step(5)


def rest_of_episode(env):
    return [env.step(action) for action in (0, 1, 2, 0)]


def test_a_kept_state_restores_the_step_count_and_the_chance():
    env = lift().to_gymnasium(max_steps=4)
    env.reset(seed=0), env.step(1)
    kept, first = env.state, rest_of_episode(env)
    assert [step[3] for step in first] == [False, False, True, True]
    env.reset(seed=5)
    env.np_random = np.random.Generator(np.random.MT19937(0))
    for state in (kept, pickle.loads(pickle.dumps(kept)), kept):
        env.state = state
        assert data_equivalence(rest_of_episode(env), first)
    assert {kept: "found"}[tuple(kept)] and env.world.read(kept, "height") == 1


def test_the_chance_comes_from_np_random():
    def run(seed):
        env.state, env.np_random = kept, np.random.default_rng(seed)
        return [step[0] for step in rest_of_episode(env)]

    env = lift().to_gymnasium()
    env.reset()
    kept = env.state
    assert run(1) == run(1) != run(2)


def test_what_is_pickled_goes_on_alike_without_its_files(tmp_path):
    (tmp_path / "lift.dsl").write_text(LIFT)
    (tmp_path / "main.dsl").write_text('from "lift.dsl" import Lift\n')
    (tmp_path / "a.dot").write_text('digraph { __start0 -> a; a -> a [label="press/on"] }')
    world = load(tmp_path / "main.dsl").world("Lift", top=2)
    box, env, envs = world.start(3), world.to_gymnasium(max_steps=3), world.to_gymnasium_vector(2)
    box.act("go(1)"), env.reset(seed=0), env.step(1), envs.reset(seed=0), envs.step([1, 1])
    packed = pickle.dumps((box, env, envs, load_dot(tmp_path / "a.dot").start()))
    for file in tmp_path.iterdir():
        file.unlink()
    box2, env2, envs2, machine = pickle.loads(packed)
    box.act("go(2)"), box2.act("go(2)"), machine.act("press")
    assert (box2.state, box2.moves, box2.world.title) == (box.state, box.moves, "Lift(top = 2)")
    assert data_equivalence(rest_of_episode(env2), rest_of_episode(env))
    assert data_equivalence(envs2.step([2, 0]), envs.step([2, 0]))


@pytest.mark.parametrize(("module", "name"), library_worlds())
def test_frames_keep_their_size_and_change_with_the_text(module, name):
    world = load(module).world(name)
    env, frames = world.to_gymnasium("rgb_array"), {}
    env.reset(seed=0)
    for action in np.random.default_rng(0).integers(len(world.actions), size=6):
        env.step(action)
        frames[world.text(env.state)] = env.render()
    assert len({(frame.shape, frame.dtype.name) for frame in frames.values()}) == 1
    assert len({frame.tobytes() for frame in frames.values()}) == len(frames)
    envs = world.to_gymnasium_vector(2)
    envs.reset(seed=0)
    assert data_equivalence(pickle.loads(pickle.dumps(envs)).step([0, 0]), envs.step([0, 0]))


PARTS = """\
world Parts:
    type Cell = grid(1, 3)
    type Guard = record(at: Cell, facing: Dir?)
    type Post = record(lit: bool[Cell], debt: -1..0, crew: list[Guard, 1])
    state trail: list[Cell, 3] = []
    state guards: Guard[0..1] = [Guard((0, 1), south), Guard((0, 2), none)]
    state chief: Guard? = none
    state posts: list[Post, 1] = []
    action add when len(trail) < 3:
        trail = trail + [guards[0].at]
        chief = guards[0]
        posts = [Post(mask(guards[1].at), -1, [guards[1]])]
    action wait: pass
    sensor path = trail
    sensor watch = guards
    sensor boss = chief
    sensor camp = posts
"""


def test_records_and_lists_are_rows_of_numbers():
    env = load_text(PARTS).world("Parts").to_gymnasium()
    assert env.observation_space["path"] == spaces.MultiDiscrete([4, 4, 4])
    assert env.observation_space["watch"] == spaces.MultiDiscrete([3, 5, 3, 5])
    first, second = env.reset()[0], env.step(0)[0]
    assert first in env.observation_space and second in env.observation_space
    assert {name: (first[name].tolist(), second[name].tolist()) for name in first} == {
        "path": ([3, 3, 3], [1, 3, 3]),
        "watch": ([1, 2, 2, 4], [1, 2, 2, 4]),
        "boss": ([3, 5], [1, 2]),
        "camp": ([2, 2, 2, 1, 4, 6], [0, 0, 1, -1, 2, 4]),
    }


def test_a_list_of_one_length_needs_no_type():
    text = """
world W:
    state n: (0..1)[0..1] = [0, 1]
    action a: n[0] = 1
    sensor pair = [n[0], n[1] + 2]
    sensor lit = [k == 1 for k in n]
"""
    world = load_text(text).world("W")
    one, many = world.to_gymnasium(), world.to_gymnasium_vector(2)
    assert one.reset(seed=0)[0] in one.observation_space
    many.reset(seed=0)
    for name, wanted in ("pair", [1, 3]), ("lit", [1, 1]):
        assert one.step(0)[0][name].tolist() == many.step([0, 0])[0][name][1].tolist() == wanted


@pytest.mark.parametrize(
    ("value", "cause"),
    [("[k for k in 0..1 if k > n]", "greatest length"), ('"on"', "not numbered")],
)
def test_a_sensor_without_a_space_is_refused(value, cause):
    text = f"world W:\n    state n: 0..1 = 0\n    action a: pass\n    sensor s = {value}\n"
    with pytest.raises(InputError, match=f"`s` is .* no Gymnasium space: .*{cause}"):
        load_text(text).world("W").to_gymnasium()
