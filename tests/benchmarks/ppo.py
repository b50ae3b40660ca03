"""Stable-Baselines3's PPO takes steps on every library world: `python -m tests.benchmarks.ppo`.

It needs `pip install stable-baselines3`, which brings PyTorch, so CI does not run it.
"""

import sys

import torch
from stable_baselines3 import PPO

import worldsdsl
from tests.backends.library import library_worlds
from tests.backends.programs import load_text

STEPS = 64
SENSORS = """\
world Sensors:
    type Cell = grid(2, 2)
    type Guard = record(at: Cell, facing: Dir)
    state crew: list[Guard, 2] = [Guard((0, 1), south)]
    state n: 1..4 = 1
    state low: -2..2 = -2
    state dials: (1..3)[Dir] = 1
    state heights: (0..2)[Cell] = random
    state maybe: (1..2)? = none
    action next: n = n % 4 + 1
    action wait: pass
    sensor ranged = n
    sensor negative = low
    sensor whole = n * n
    sensor decimal = n / 2
    sensor row = dials
    sensor board = heights
    sensor optional = maybe
    sensor guards = crew
"""


def learn(world):
    env = world.to_gymnasium(max_steps=20)
    policy = "MultiInputPolicy" if len(world.sensors) > 1 else "MlpPolicy"
    agent = PPO(policy, env, n_steps=STEPS // 2, batch_size=16, n_epochs=1, seed=0).learn(STEPS)
    assert all(torch.isfinite(weights).all() for weights in agent.policy.parameters())
    env.step(agent.predict(env.reset()[0])[0])


def main():
    torch.set_num_threads(1)
    worlds = [worldsdsl.load(module).world(name) for module, name in library_worlds()]
    worlds.append(load_text(SENSORS).world("Sensors"))
    failures = 0
    for world in worlds:
        try:
            learn(world)
        except Exception as failure:
            failures += 1
            print(f"{world.name}: {type(failure).__name__}: {failure}")
    print(f"PPO took {STEPS} steps on {len(worlds) - failures} of {len(worlds)} worlds")
    return bool(failures)


if __name__ == "__main__":
    sys.exit(main())
