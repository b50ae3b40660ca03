"""Steps a second with records, lists and `rewrite`, beside hand-written code.

Usage: python -m tests.benchmarks.structure
"""

import random
from pathlib import Path

import numpy as np

import worldsdsl
from tests.backends.programs import load_text
from tests.benchmarks.stepping import LEVEL, load, rates

EVERYDAY = Path(__file__).parents[1] / "agent/everyday.dsl"
STEPS = ((-1, 0), (0, 1), (1, 0), (0, -1))
WORLDS = """\
world Patrol(n = 8):
    type Cell = grid(n, n)
    type Guard = record(at: Cell, facing: Dir)
    state me: Cell = (1, 0)
    state guards: Guard[0..3] = [Guard((0, i + 1), south) for i in 0..3]
    action go(d: Dir) when me + d in Cell: me += d
    after:
        for i in 0..3:
            if guards[i].at + guards[i].facing not in Cell:
                guards[i].facing = next(next(guards[i].facing))
            guards[i].at += guards[i].facing
        if any(guard.at == me for guard in guards): me = (1, 0)

world Worm(n = 8):
    type Cell = grid(n, n)
    state body: list[Cell, 12] = [(0, 1), (0, 0)]
    action go(d: Dir):
        let head = body[0] + d
        if head == none or head in body[:-1]: body = body[:4]
        else: body = [head] + body[:11]

world Shop:
    type Job = record(size: 1..4, age: 0..9)
    state jobs: list[Job, 8] = []
    action order(size: 1..4):
        jobs = [Job(job.size, job.age + 1) for job in jobs if job.age < job.size + 2]
        if len(jobs) < 8: jobs += [Job(size, 0)]

world Traffic:
    type Road = empty | car
    state road: Road[torus(4, 30)] = random
    action drive: rewrite all road along east: car empty -> empty car

world Herd:
    type Cell = torus(8, 8)
    type Cow = record(at: Cell, facing: Dir, fed: 0..20)
    state cows: list[Cow, 12] = [Cow((i, i), east, i) for i in 0..7]
    action call(d: Dir):
        for i in 0..len(cows) - 1:
            if cows[i].fed == 0: cows[i] = Cow(cows[i].at, d, 20)
            else:
                cows[i].at += cows[i].facing
                cows[i].fed -= 1

world Sand(n = 8):
    type Cell = grid(n, n)
    type Thing = air | sand | rock
    state board: Thing[Cell] = random
    action fall: rewrite all board along south: sand air -> air sand

world Tilt extends Sand without fall:
    action tilt(d: Dir): rewrite all board along d: sand air -> air sand
"""


def neighbours(n):
    cells = [divmod(cell, n) for cell in range(n * n)]
    return [
        [(r + dr) * n + c + dc if 0 <= r + dr < n and 0 <= c + dc < n else None for r, c in cells]
        for dr, dc in STEPS
    ]


ONWARD = neighbours(8)


def patrol(state, action):
    me, guards = state
    if ONWARD[action][me] is not None:
        me = ONWARD[action][me]
    moved, caught = [], False
    for at, facing in guards:
        if ONWARD[facing][at] is None:
            facing ^= 2
        at = ONWARD[facing][at]
        moved.append((at, facing))
        caught = caught or at == me
    return 8 if caught else me, tuple(moved)


def worm(state, action):
    (body,) = state
    head = ONWARD[action][body[0]]
    if head is None or head in body[:-1]:
        return (body[:4],)
    return ((head, *body[:11]),)


def shop(state, action):
    jobs = [(size, age + 1) for size, age in state[0] if age < size + 2]
    if len(jobs) < 8:
        jobs.append((action + 1, 0))
    return (tuple(jobs),)


AROUND = [[(r + dr) % 8 * 8 + (c + dc) % 8 for r in range(8) for c in range(8)] for dr, dc in STEPS]


def herd(state, action):
    cows = [
        (AROUND[facing][at], facing, fed - 1) if fed else (at, action, 20)
        for at, facing, fed in state[0]
    ]
    return (tuple(cows),)


def scalar(world, step, count=30_000):
    actions = random.Random(1).choices(range(4), k=count)

    def compiled():
        state, transitions = world.start().state, world.transitions
        for action in actions:
            state = transitions[action](state)
        return state

    def by_hand():
        state = world.start().state
        for action in actions:
            state = step(state, action)
        return state

    assert compiled() == by_hand()
    ours, peer = rates(count, compiled, by_hand)
    return f"{world.name}, one step", ours, "hand-written Python", peer


def fall(boards):
    moves = ((boards[:, :-1] == 1) & (boards[:, 1:] == 0)).view(np.int8)
    boards[:, :-1] -= moves
    boards[:, 1:] += moves


def sand(boards, _actions):
    boards = boards.copy()
    fall(boards)
    return boards


def traffic(roads, _actions):
    moves = roads & ~np.roll(roads, -1, axis=2)
    return roads - moves + np.roll(moves, 1, axis=2)


def tilt(boards, actions):
    boards = boards.copy()
    for way in range(4):
        lanes = np.flatnonzero(actions == way)
        part = boards[lanes]
        fall(np.rot90(part, way - 2, axes=(1, 2)))
        boards[lanes] = part
    return boards


def batch_of(world, lanes, count):
    rng = np.random.default_rng(1)
    first = world.batched.start(lanes, rng)
    actions = rng.integers(len(world.actions), size=(count, lanes))

    def run():
        states = first
        for action in actions:
            states, _ = world.batched.step(states, action, rng)
        return states

    return first, actions, run


def rewrite_all(world, step, shape, lanes=4096, count=10):
    first, actions, compiled = batch_of(world, lanes, count)

    def by_hand():
        boards = first.columns[0].items.reshape(lanes, *shape)
        for action in actions:
            boards = step(boards, action)
        return boards

    assert (compiled().columns[0].items == by_hand().reshape(-1)).all()
    ours, peer = rates(lanes * count, compiled, by_hand)
    return f"{lanes:,} x {world.title}, `rewrite all`", ours, "hand-written numpy", peer


def beside_sokoban(world, lanes=4096, count=30):
    worlds = world, load("Sokoban", level=LEVEL)
    ours, peer = rates(lanes * count, *(batch_of(world, lanes, count)[2] for world in worlds))
    return f"{lanes:,} x {world.name}", ours, "Sokoban", peer


def rows():
    program = load_text(WORLDS)
    for name, step in (("Patrol", patrol), ("Worm", worm), ("Shop", shop), ("Herd", herd)):
        yield scalar(program.world(name), step)
    for name, step, n in (("Sand", sand, 8), ("Sand", sand, 20), ("Tilt", tilt, 8)):
        yield rewrite_all(program.world(name, n=n), step, (n, n))
    yield rewrite_all(program.world("Traffic"), traffic, (4, 30))
    for name in ("Boxes", "DoorAndKey", "SlidingPuzzle", "BoulderDash"):
        yield beside_sokoban(load(name))
    for name in ("Escalator", "Frogger", "Painter", "Trailer", "Train", "Shy", "Cannon"):
        yield beside_sokoban(worldsdsl.load(EVERYDAY).world(name))
    unseen = worldsdsl.load(EVERYDAY.with_name("unseen.dsl"))
    yield from (beside_sokoban(unseen.world(name)) for name in unseen.worlds)


def main():
    print("| Ours | Million steps/s | Beside | Million steps/s | Ratio |\n|---|--:|---|--:|--:|")
    for title, ours, peer_title, peer in rows():
        figures = f"{ours / 1e6:.2f} | {peer_title} | {peer / 1e6:.2f} | {ours / peer:.2f}"
        print(f"| {title} | {figures} |", flush=True)


if __name__ == "__main__":
    main()
