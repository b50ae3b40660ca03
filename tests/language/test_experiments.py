"""What the checker must get right where a world's arguments are known only in the run."""

import pytest

import worldsdsl
from worldsdsl.runner import run
from worldsdsl.runner.events import Result, Show

MAZE = """
world Maze(level: Map):
    type Cell = grid(level.rows, level.cols)
    const home = only(cells(level, "S"))
    state me: Cell = home
    action go(d: Dir) when me + d in Cell: me += d
    sensor place = me
"""


def events(program, kind):
    found = []
    for job in run.jobs(program, []):
        run.run(program, job, found.append)
    return [event for event in found if isinstance(event, kind)]


@pytest.mark.parametrize("goal", ["me == home + (0, far)", "me == (0, 5)"])
def test_a_goal_is_read_in_the_world_that_the_sweep_makes(program, goal):
    swept = program(
        f'{MAZE}experiment walk(level in ["S.....", "S......."], far in [5]):\n'
        f"    show len(plan(Maze(level), goal = {goal}).actions)"
    )
    assert [event.values[0].value for event in events(swept, Show)] == [5, 5]


def test_a_mistake_in_such_a_goal_stops_the_run(program):
    swept = program(
        f'{MAZE}experiment walk(level in ["S."]):\n    plan(Maze(level), goal = home == hme)'
    )
    with pytest.raises(worldsdsl.DslError, match="`hme` is not declared"):
        events(swept, Show)


def test_each_call_runs_once(program):
    counted = program(
        f"{MAZE}experiment once:\n"
        '    expect 0 < plan(Maze("S."), goal = me != home).states < 9\n'
        '    for _ in 1..len(plan(Maze("S."), goal = me != home).actions): pass'
    )
    assert len(events(counted, Result)) == 2
