"""The scalar and the numpy back end give the same results, and fail in the same lanes."""

import random

import numpy as np
import pytest
from hypothesis import given, settings

from tests.backends import programs
from tests.backends.library import library_worlds
from tests.operators import batches
from worldsdsl import RunError, load
from worldsdsl.check.values import decoder
from worldsdsl.compile.batched.encoding import decode
from worldsdsl.core.boards import Direction

LANES = 12


class Luck:
    """Every draw of a lane is the same fraction, however many draws a back end makes."""

    def __init__(self, fractions):
        self.fractions = np.array(fractions)

    def random(self, _count):
        return self.fractions

    def chooser(self, lane):
        return lambda options: options[int(self.fractions[lane] * len(options))]


def attempt(function, *arguments):
    try:
        return function(*arguments)
    except RunError:
        return RunError


def check_lanes(expected, run):
    """`run` gives the results of some lanes; it must fail if it is given one that fails."""
    sound = [lane for lane, result in enumerate(expected) if result is not RunError]
    assert run(sound) == [expected[lane] for lane in sound]
    for lane in sorted(set(range(len(expected))) - set(sound))[:2]:
        with pytest.raises(RunError, match=f"in world {len(sound)} of the batch"):
            run([*sound, lane])


def check_world(world, seed=0, steps=3):
    rng, batched = random.Random(seed), world.batched
    luck = Luck([rng.random() for _ in range(LANES)])
    check_lanes(
        [attempt(world.initial, luck.chooser(lane)) for lane in range(LANES)],
        lambda lanes: batched.unpack(batched.start(len(lanes), Luck(luck.fractions[lanes]))),
    )
    states = [attempt(world.initial, rng.choice) for _ in range(LANES)]
    for _ in range(steps):
        states = [state for state in states if state is not RunError]
        check_readings(world, batched, states)
        states = check_step(world, batched, states, rng)


def check_step(world, batched, states, rng):
    actions = np.array([rng.randrange(len(world.actions)) for _ in states], np.int64)
    luck = Luck([rng.random() for _ in states])
    expected = [
        attempt(world.transition, state, world.actions[actions[lane]], luck.chooser(lane))
        for lane, state in enumerate(states)
    ]

    def step(lanes):
        before = batched.pack([states[lane] for lane in lanes])
        after, rewards = batched.step(before, actions[lanes], Luck(luck.fractions[lanes]))
        assert batched.unpack(before) == [states[lane] for lane in lanes]
        return list(zip(batched.unpack(after), rewards.tolist(), strict=True))

    check_lanes(expected, step)
    return [result if result is RunError else result[0] for result in expected]


def check_readings(world, batched, states):
    def read_all(state):
        return tuple(world.read(state, sensor) for sensor in world.sensors)

    def sense(lanes):
        columns = batched.sense(batched.pack([states[lane] for lane in lanes]))
        types = [sensor.type for sensor in world.ir.sensors.values()]
        readings = (map(decoder(t), decode(t, c)) for t, c in zip(types, columns, strict=True))
        return list(zip(*readings, strict=True))

    check_lanes([attempt(read_all, state) for state in states], sense)
    check_lanes(
        [attempt(world.goal or (lambda _: False), state) for state in states],
        lambda lanes: batched.goal(batched.pack([states[lane] for lane in lanes])).tolist(),
    )


@settings(max_examples=60)
@given(programs.worlds())
def test_random_worlds(text):
    check_world(programs.load_text(text).world("Random"))


@pytest.mark.parametrize(("module", "name"), library_worlds())
def test_library_worlds(module, name):
    check_world(load(module).world(name), steps=15)


def probe_state(size, a, b, p, n, flag, ms):
    def bits(mask):
        return sum(1 << row * size[1] + col for row, col in mask)

    parts = tuple(map(bits, [*ms, (), (), ()][:3]))
    return bits(a), bits(b), tuple(map(ord, "".join(p))), n, flag, len(ms), parts


def as_plain(sort, reading):
    if reading is RunError:
        return None
    if sort.startswith("list["):
        return [as_plain(sort[5:-1], item) for item in reading]
    return batches.cells_holding(reading, "#") if sort == "Mask" else reading


@settings(max_examples=120)
@given(programs.libraries(), batches.BATCHES)
def test_random_operators(text, sizes):
    program, rng, sizes = programs.load_text(text), random.Random(text), sizes * 2
    (operator,) = program.operators("Library").operators
    probes = {size: program.world("Probe", rows=size[0], cols=size[1]) for size in set(sizes)}
    rows = batches.random_rows(rng, operator.inputs, sizes)
    for row in rows:
        row[3] = rng.randint(-2, 4)
    expected = [
        as_plain(operator.output, attempt(probes[size].read, probe_state(size, *row), "result"))
        for size, row in zip(sizes, rows, strict=True)
    ]
    assert batches.call(operator, ["A", Direction.west], rows, sizes) == expected
