"""How long checking and compiling take, how that grows, and how quickly a limit refuses."""

import os
import resource
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import worldsdsl
from tests.language.test_limits import PAST_A_LIMIT

TOUR = Path(__file__).parents[2] / "worlds.dsl"
MEMORY_CAP = 2 << 30

ROOM = """
def reach{i}(m: Mask) = dilate(m, 4) & ~m
world Room{i}(size = 5):
    type Cell = grid(size, size)
    type Thing = floor "." | crate "$" | wall "#"
    state board: Thing[Cell] = floor
    state me: Cell = (0, 0)
    state fuel: 0..99 = 99
    action go(d: Dir) when fuel > 0 and board[me + d] == floor:
        me += d
        fuel -= 1
    action drop: board[me] = crate
    sensor near = count(reach{i}(mask(me)) & cells(board, crate))
experiment fill{i}:
    expect plan(Room{i}(size = 4), goal = near == 2).reaches_goal
"""


def many_worlds(count):
    return "".join(ROOM.format(i=i) for i in range(count))


def many_actions(count):
    actions = (
        f"    action a{i} when n < {i % 99}: n = max(n + 1, {i % 7})\n" for i in range(count)
    )
    return f"world Wide:\n    state n: 0..99 = 0\n{''.join(actions)}    sensor low = n < 5\n"


def long_action(count):
    lines = (
        f"        if t[{i % 9}] < 9: t[(n + {i}) % 9] = t[{i % 9}] + 1\n" for i in range(count)
    )
    state = "    state n: 0..8 = 0\n    state t: (0..9)[0..8] = 0\n"
    return f"world Long:\n{state}    action all:\n{''.join(lines)}"


def large_grid(cells):
    return (
        f"world Field:\n    type Cell = grid({cells // 50}, 50)\n"
        "    state lit: bool[Cell] = random\n    state me: Cell = (0, 0)\n"
        "    action go(d: Dir) when me + d in lit: me += d\n    sensor here = lit[me]\n"
    )


GROWING = {
    "worlds, each with an experiment": (many_worlds, 30),
    "actions in one world": (many_actions, 300),
    "statements in one action": (long_action, 100),
    "random cells in a grid": (large_grid, 2_000),
}


def check_and_compile(text):
    """CPU seconds until every action and sensor has run once."""
    started = time.process_time()
    program = worldsdsl.Program("generated.dsl", {"generated.dsl": text})
    checked = time.process_time()
    for name in program.worlds:
        box = program.world(name).start()
        for action in box.actions:
            box.act(action)
        for sensor in box.sensors:
            box.sense(sensor)
    return checked - started, time.process_time() - checked


def dsl_check(path):
    """Exit status, messages and CPU seconds of the whole command, under the memory cap."""
    before = os.times()
    ended = subprocess.run(
        [sys.executable, "-m", "worldsdsl", "check", path],
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_AS, (MEMORY_CAP, MEMORY_CAP)),
    )
    return ended.returncode, ended.stderr, sum(os.times()[2:4]) - sum(before[2:4])


def tour():
    runs = [dsl_check(TOUR) for _ in range(10)][1:]
    assert not any(status for status, _, _ in runs)
    print(f"dsl check worlds.dsl: {statistics.median(seconds for *_, seconds in runs):.2f} s\n")


def growth():
    print("| Program | Size | Check, s | Compile, s | Ten times the size, s | Ratio |")
    print("|---|--:|--:|--:|--:|--:|")
    for name, (write, size) in GROWING.items():
        small = min((check_and_compile(write(size)) for _ in range(3)), key=sum)
        large = sum(check_and_compile(write(10 * size)))
        figures = f"{small[0]:.2f} | {small[1]:.2f} | {large:.2f} | {large / sum(small):.1f}"
        print(f"| {name} | {size:,} | {figures} |")


def refusals():
    print("\n| Past the limit on | Refused in, s |\n|---|--:|")
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "past.dsl")
        for name, (text, cause) in PAST_A_LIMIT.items():
            path.write_text(text, encoding="utf-8")
            status, message, seconds = dsl_check(path)
            assert status == 2 and cause in message, message
            print(f"| {name} | {seconds:.2f} |")


if __name__ == "__main__":
    tour()
    growth()
    refusals()
