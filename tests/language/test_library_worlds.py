import collections
import random

import gymnasium
import pytest

import worldsdsl
from worldsdsl.check.modules import standard_modules

MODULES = [name for name in standard_modules() if name.startswith("std.worlds.")]


def library_world(module, **arguments):
    program = worldsdsl.load(f"std.worlds.{module}")
    return program.world(program.worlds[0], **arguments)


@pytest.mark.parametrize("module", MODULES)
def test_says_what_it_shows_and_runs(module):
    program = worldsdsl.load(module)
    assert program.files[str(program.path)].startswith("# ")
    box, rng, states = program.world(program.worlds[0]).start(), random.Random(0), set()
    states.add((box.state, *map(box.sense, box.sensors)))
    for _ in range(300):
        box.act(rng.choice(box.actions))
        states.add((box.state, *map(box.sense, box.sensors)))
    assert len(states) > 1


def states_matching(world, env, actions, number):
    """Walks every reachable state, holding each action's outcomes to Gymnasium's table."""
    table = env.unwrapped.P
    seen = set(world.starts())
    starts = {number(world.describe(state)) for state in seen}
    assert starts == set(env.unwrapped.initial_state_distrib.nonzero()[0])
    waiting = list(seen)
    while waiting:
        state = waiting.pop()
        for index, action in enumerate(() if world.stopped(state) else actions):
            ours, theirs = collections.Counter(), collections.Counter()
            for chance, after, reward in world.outcomes(state, action):
                ours[number(world.describe(after)), reward, world.stopped(after)] += chance
                waiting += {after} - seen
                seen.add(after)
            for chance, after, reward, ended in table[number(world.describe(state))][index]:
                theirs[after, reward, ended] += chance
            assert dict(ours) == pytest.approx(dict(theirs))
    return len(seen)


def test_taxi_matches_gymnasium():
    env = gymnasium.make(max(name for name in gymnasium.registry if name.startswith("Taxi-")))
    stands = ["red", "green", "yellow", "blue", None]

    def number(state):
        places = stands.index(state["waiting"]), stands.index(state["destination"])
        return env.unwrapped.encode(*state["taxi"], *places)

    drives = [f"drive({way})" for way in ("south", "north", "east", "west")]
    assert (
        states_matching(library_world("taxi"), env, [*drives, "pickup", "dropoff"], number) == 404
    )


@pytest.mark.parametrize("slippery", [False, True])
@pytest.mark.parametrize(("side", "lake"), [(4, "small_lake"), (8, "large_lake")])
def test_frozen_lake_matches_gymnasium(program, side, lake, slippery):
    drawn = program(f"""
        from std.worlds.frozen_lake import {lake}
        world Drawn:
            action wait: pass
            sensor lake = {lake}
    """)
    rows = drawn.world("Drawn").start().sense("lake")
    world = library_world("frozen_lake", lake=rows, slippery=slippery)
    env = gymnasium.make("FrozenLake-v1", map_name=f"{side}x{side}", is_slippery=slippery)
    actions = [f"go({way})" for way in ("west", "south", "east", "north")]
    assert states_matching(world, env, actions, lambda s: s["me"][0] * side + s["me"][1]) == side**2


def test_cliff_walking_matches_gymnasium():
    world, env = library_world("cliff_walking"), gymnasium.make("CliffWalking-v1")
    actions = [f"go({way})" for way in ("north", "east", "south", "west")]
    assert states_matching(world, env, actions, lambda s: s["me"][0] * 12 + s["me"][1]) == 38


@pytest.mark.parametrize(
    ("turns", "order"),
    [
        ("twist", 4),
        ("x y", 3),
        ("twist y twist y y y", 105),  # F R
        ("twist y twist twist twist y y y", 63),  # F R'
        ("twist x twist x x x", 105),  # F D
    ],
)
def test_the_cube_has_the_known_orders(turns, order):
    box = library_world("rubiks_cube").start()
    solved, back = box.state, []
    for repeat in range(1, order + 1):
        for turn in turns.split():
            box.act(turn)
        back += [repeat] if box.state == solved else []
    assert back == [order]


def test_every_shared_example_checks(shared):
    programs = [worldsdsl.load(path) for path in (shared / "examples").glob("*.dsl")]
    assert programs and all(program.experiments for program in programs)
