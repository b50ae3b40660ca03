"""Learning systems that others wrote, through each kind of box."""

import os
import random
import sys

import pytest

import worldsdsl
from tests.automata.worlds import Counting, LittlePrince, is_exact
from worldsdsl.interop.traces.files import load_trace
from worldsdsl.stdlib.boxes.sqlite_savepoints import Savepoints


def assert_predicts(model, box, moves):
    for action in random.Random(0).choices(box.actions, k=moves):
        box.act(action)
        model.act(action)
        assert [*map(model.sense, box.sensors)] == [*map(box.sense, box.sensors)]


@pytest.mark.skipif(os.name != "posix", reason="programs as boxes need POSIX")
def test_sqlite_savepoints_are_learned_and_served():
    model = worldsdsl.learn(Savepoints(max_depth=1), method="states", use_reset=True)
    # A committed bit, a current bit, and a bit for the savepoint: 2 states outside a transaction,
    # 4 + 8 after BEGIN, and 4 where the savepoint began the transaction.
    assert (model.stop, model.states) == ("converged", 18)
    model.state = model.machine.start
    command = [sys.executable, "-m", "worldsdsl.stdlib.boxes.sqlite_savepoints", "1"]
    with worldsdsl.ProcessBox(command) as box:
        box.act("flip")
        box.reset()
        assert_predicts(model, box, 1_000)


def test_frozen_lake_is_learned_exactly():
    gymnasium = pytest.importorskip("gymnasium")
    env = gymnasium.make("FrozenLake-v1", is_slippery=False)
    box = worldsdsl.GymBox(env)
    model = worldsdsl.learn(box)
    assert model.stop == "converged"
    # Every pair of a model state and a true state, against Gymnasium's own table.
    queue = [
        (model.state, (box.sense("observation"), box.sense("reward"), box.sense("terminated")))
    ]
    for state, truth in queue:
        assert tuple(model.machine.read(state, sensor) for sensor in box.sensors) == truth
        for action in box.actions:
            [(_, *outcome)] = env.unwrapped.P[truth[0]][int(action)]
            pair = model.machine.step(state, action), (0, 0, False) if truth[2] else tuple(outcome)
            if pair not in queue:
                queue.append(pair)
    assert {truth[0] for _, truth in queue} == set(range(16))


def test_gymnasium_boxes_need_discrete_actions_and_freeze_their_observations():
    gymnasium = pytest.importorskip("gymnasium")
    with pytest.raises(worldsdsl.InputError, match="Discrete"):
        worldsdsl.GymBox(gymnasium.make("Pendulum-v1"))
    with pytest.raises(worldsdsl.InputError, match="1 names were given for 2 actions"):
        worldsdsl.GymBox(gymnasium.make("CartPole-v1"), actions=["left"])
    observation = worldsdsl.GymBox(gymnasium.make("CartPole-v1")).sense("observation")
    assert (type(observation), len(observation)) == (tuple, 4)


@pytest.mark.parametrize("method", ["auto", "states", "diversity", "many"])
def test_learning_goes_on_after_the_box_crashes(method, tmp_path):
    class Fragile(Counting):
        def act(self, action):
            if self.moves == 40:
                raise worldsdsl.RunError("it broke")
            super().act(action)

    path = tmp_path / "run.jsonl"
    with pytest.raises(worldsdsl.RunError, match="it broke"):
        worldsdsl.learn(Fragile(LittlePrince()), method=method, record=path)
    before = load_trace(path).trace
    prince = LittlePrince()
    model = worldsdsl.learn(prince, method=method, record=path, resume="replay")
    after = load_trace(path).trace
    assert model.stop == "converged" and is_exact(model, prince)
    assert (after.moves[:40], after.readings[:40]) == (before.moves, before.readings[:40])
