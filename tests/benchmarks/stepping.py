"""Steps a second: compiled worlds beside hand-written ones and beside Gymnasium's own.

Usage: python -m tests.benchmarks.stepping
"""

import random
import time

import gymnasium
import numpy as np

import worldsdsl

LEVEL = [
    "##########",
    "#    #   #",
    "# $  . $ #",
    "#  ##    #",
    "# .  @ # #",
    "#    $   #",
    "# #   .  #",
    "#  $ ##  #",
    "#   .    #",
    "##########",
]
FLAT = "".join(LEVEL)
OFFSETS = (-len(LEVEL[0]), 1, len(LEVEL[0]), -1)  # north, east, south, west
ROUNDS = 7


def rates(steps, *runs):
    """Steps a second of CPU time for each run: the best of several rounds, taken in turn."""
    best = [float("inf")] * len(runs)
    for _ in range(ROUNDS):
        for number, run in enumerate(runs):
            started = time.process_time()
            run()
            best[number] = min(best[number], time.process_time() - started)
    return [steps / seconds for seconds in best]


def load(name, **arguments):
    module = "".join(f"_{c.lower()}" if c.isupper() else c for c in name).lstrip("_")
    return worldsdsl.load(f"std.worlds.{module}").world(name, **arguments)


def as_state(boxes, me):
    return sum(1 << int(cell) for cell in np.flatnonzero(boxes)), int(me)


def scalar_sokoban(count=300_000):
    world, actions = load("Sokoban", level=LEVEL), random.Random(1).choices(range(4), k=count)
    walls = [symbol == "#" for symbol in FLAT]

    def step(boxes, me, action):
        ahead = me + OFFSETS[action]
        if walls[ahead]:
            return me
        if boxes[ahead]:
            beyond = ahead + OFFSETS[action]
            if walls[beyond] or boxes[beyond]:
                return me
            boxes[ahead], boxes[beyond] = False, True
        return ahead

    def by_hand():
        boxes, me = [symbol == "$" for symbol in FLAT], FLAT.index("@")
        for action in actions:
            me = step(boxes, me, action)
        return as_state(boxes, me)

    def pure_step(state, action):
        boxes, me = state
        ahead = me + OFFSETS[action]
        if walls[ahead]:
            return state
        if boxes[ahead]:
            beyond = ahead + OFFSETS[action]
            if walls[beyond] or boxes[beyond]:
                return state
            boxes = boxes.copy()
            boxes[ahead], boxes[beyond] = False, True
        return boxes, ahead

    def purely_by_hand():
        state = [symbol == "$" for symbol in FLAT], FLAT.index("@")
        for action in actions:
            state = pure_step(state, action)
        return as_state(*state)

    def by_number():
        state, transitions = world.start().state, world.transitions
        for action in actions:
            state = transitions[action](state)
        return state

    def by_name(names=tuple(world.actions[action] for action in actions)):
        state, step = world.start().state, world.step
        for name in names:
            state = step(state, name)
        return state

    runs = by_number, by_name, purely_by_hand, by_hand
    assert len({run() for run in runs}) == 1
    numbered, named, pure, in_place = rates(count, *runs)
    for call, ours in (("transitions[i](state)", numbered), ("step(state, name)", named)):
        yield f"Sokoban, `world.{call}`", ours, "hand-written, keeps the old state", pure
        yield f"Sokoban, `world.{call}`", ours, "hand-written, in place", in_place


def batched_sokoban(lanes, count):
    world, rng = load("Sokoban", level=LEVEL), np.random.default_rng(1)
    actions = rng.integers(4, size=(count, lanes))
    symbols, offsets = np.array(list(FLAT)), np.array(OFFSETS)
    floor, starts = symbols != "#", np.arange(lanes) * len(FLAT)

    def by_hand():
        boxes, me = np.tile(symbols == "$", lanes), np.full(lanes, FLAT.index("@"))
        for action in actions:
            offset = offsets.take(action)
            ahead = me + offset
            beyond = ahead + offset
            box = boxes.take(starts + ahead)
            room = floor.take(beyond, mode="clip") & ~boxes.take(starts + beyond, mode="clip")
            pushing = np.flatnonzero(box & room)
            boxes[starts[pushing] + ahead[pushing]] = False
            boxes[starts[pushing] + beyond[pushing]] = True
            me += offset * (floor.take(ahead) & (~box | room))
        return boxes.reshape(lanes, -1), me

    def compiled():
        states = world.batched.start(lanes, rng)
        for action in actions:
            states, _ = world.batched.step(states, action, rng)
        return states

    assert world.batched.unpack(compiled()) == list(map(as_state, *by_hand()))
    ours, peer = rates(lanes * count, compiled, by_hand)
    yield f"{lanes:,} Sokobans, `world.batched.step`", ours, "hand-written numpy", peer


def episodes(env, actions):
    def run():
        env.reset(seed=1)
        for action in actions:
            _, _, terminated, truncated, _ = env.step(action)
            if terminated or truncated:
                env.reset()

    return run


def vector_steps(env, actions):
    def run():
        env.reset(seed=1)
        for action in actions:
            env.step(action)

    return run


def gymnasium_tasks():
    lake = gymnasium.make("FrozenLake8x8-v1").unwrapped.desc.astype(str)
    yield "FrozenLake 8 x 8", load("FrozenLake", lake=list(map("".join, lake))), "FrozenLake8x8-v1"
    yield (
        "Taxi",
        load("Taxi"),
        f"Taxi-v{gymnasium.envs.registration.find_highest_version(None, 'Taxi')}",
    )


def single_envs(count=30_000):
    for title, world, name in gymnasium_tasks():
        made = gymnasium.make(name)
        env = world.to_gymnasium(max_steps=made.spec.max_episode_steps)
        actions = random.Random(1).choices(range(len(world.actions)), k=count)
        envs = env, made, gymnasium.make(name).unwrapped
        ours, wrapped, bare = rates(count, *(episodes(each, actions) for each in envs))
        yield f"{title}, `Env.step`", ours, f"Gymnasium's {name}", wrapped
        yield f"{title}, `Env.step`", ours, "the same, unwrapped", bare


def vector_envs(lanes=1024, count=50):
    for title, world, name in gymnasium_tasks():
        envs = (
            world.to_gymnasium_vector(lanes, max_steps=gymnasium.spec(name).max_episode_steps),
            gymnasium.vector.SyncVectorEnv([lambda name=name: gymnasium.make(name)] * 16),
        )
        actions = np.random.default_rng(1).integers(len(world.actions), size=(count * lanes))
        runs = (vector_steps(env, actions.reshape(-1, env.num_envs)) for env in envs)
        ours, peer = rates(lanes * count, *runs)
        yield (
            f"{lanes:,} x {title}, `VectorEnv.step`",
            ours,
            "Gymnasium's SyncVectorEnv of 16",
            peer,
        )


def main():
    print("| Ours | Million steps/s | Beside | Million steps/s | Ratio |\n|---|--:|---|--:|--:|")
    for rows in (
        scalar_sokoban(),
        batched_sokoban(64, 2000),
        batched_sokoban(4096, 300),
        batched_sokoban(65_536, 20),
        single_envs(),
        vector_envs(),
    ):
        for title, ours, peer_title, peer in rows:
            figures = f"{ours / 1e6:.2f} | {peer_title} | {peer / 1e6:.2f} | {ours / peer:.2f}"
            print(f"| {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
