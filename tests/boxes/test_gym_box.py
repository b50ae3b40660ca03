import pickle
import random

import pytest

import worldsdsl

gymnasium = pytest.importorskip("gymnasium")


class Strict(gymnasium.Wrapper):
    """Refuses a step after the end of an episode, as Stable-Baselines3's Monitor does."""

    over, truncations = True, 0

    def reset(self, **options):
        self.over = False
        return super().reset(**options)

    def step(self, action):
        assert not self.over
        result = super().step(action)
        self.over = result[2] or result[3]
        self.truncations += result[3]
        return result


class Clock(gymnasium.Env):
    """Shows its own step count, and truncates without a wrapper."""

    action_space, observation_space = gymnasium.spaces.Discrete(1), gymnasium.spaces.Discrete(4)

    def reset(self, *, seed=None, options=None):
        self.time = 0
        return 0, {}

    def step(self, action):
        self.time += 1
        return self.time, 0, False, self.time == 3, {}


def lake(**options):
    return gymnasium.make("FrozenLake-v1", **{"is_slippery": False, **options})


def observations(box, actions):
    return [box.act(action) or box.sense("observation") for action in actions]


@pytest.mark.parametrize("use_reset", [False, True])
@pytest.mark.parametrize("name", ["Blackjack-v1", "FrozenLake-v1"])
def test_chance_is_not_hidden(name, use_reset):
    box = worldsdsl.GymBox(Strict(gymnasium.make(name)))
    assert worldsdsl.learn(box, use_reset=use_reset, max_moves=1500).stop != "converged"


def test_a_seed_repeats_a_run_and_reseeding_repeats_an_episode():
    def deals(**options):
        box = worldsdsl.GymBox(gymnasium.make("Blackjack-v1"), **options)
        return observations(box, "00" * 20)[1::2]

    assert deals(seed=1) == deals(seed=1) != deals(seed=2)
    assert len(set(deals())) > 10
    assert len(set(deals(reseed=True))) == 1


def test_a_time_limit_is_kept_and_does_not_show():
    limited, actions = Strict(lake(max_episode_steps=13)), random.Random(0).choices("0123", k=3000)
    unlimited = worldsdsl.GymBox(lake(max_episode_steps=10**6))
    assert observations(worldsdsl.GymBox(limited), actions) == observations(unlimited, actions)
    assert limited.truncations > 20


def test_an_episode_that_cannot_be_taken_up_is_over():
    assert observations(worldsdsl.GymBox(Strict(Clock())), "0" * 8) == [1, 2, 3, 0] * 2


def test_chance_never_leads_past_a_time_limit():
    env = Strict(lake(is_slippery=True, max_episode_steps=3))
    observations(worldsdsl.GymBox(env), random.Random(0).choices("0123", k=1000))
    assert env.truncations > 20


class Hurry(gymnasium.Env):
    """Pays less the longer it took, as MiniGrid does."""

    action_space = gymnasium.spaces.Discrete(2)
    observation_space = gymnasium.spaces.Dict(
        place=gymnasium.spaces.Discrete(3), time=gymnasium.spaces.Discrete(10**6)
    )

    def reset(self, *, seed=None, options=None):
        self.place = self.time = 0
        return {"place": 0, "time": 0}, {}

    def step(self, action):
        self.place, self.time = self.place + action, self.time + 1
        done = self.place == 2
        return {"place": self.place, "time": self.time}, done / self.time, done, False, {}


def test_sensors_that_show_the_step_count_can_be_left_out():
    def ending(*sensors):
        box = pickle.loads(pickle.dumps(worldsdsl.GymBox(Hurry(), sensors=sensors)))
        return worldsdsl.learn(box, max_moves=12_000).stop

    assert ending("place", "terminated") == "converged" != ending("place", "reward")


@pytest.mark.parametrize(
    ("sensors", "cause"),
    [
        (["rewards"], "did you mean `reward`"),
        ("reward", "a list"),
        ([], "a list"),
        (["time"] * 2, "time"),
    ],
)
def test_a_bad_choice_of_sensors_is_refused(sensors, cause):
    with pytest.raises(worldsdsl.InputError, match=cause):
        worldsdsl.GymBox(Hurry(), sensors=sensors)
