from pathlib import Path

import pytest

import worldsdsl
from worldsdsl import plan

puzzle = worldsdsl.load("std.worlds.sliding_puzzle").world
sokoban = worldsdsl.load("std.worlds.sokoban").world
chance = worldsdsl.load(Path(__file__).with_name("chance.dsl")).world


@pytest.mark.parametrize(
    "goal",
    [
        None,
        "all(tile[c] == ordered[c] for c in Cell)",
        "sum(tile[c] != ordered[c] for c in Cell) == 0",
        "not any(tile[c] != ordered[c] for c in Cell) and gap == (0, 0)",
        {"tiles": [[0, 1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11]]},
    ],
)
def test_a_puzzle_too_deep_for_breadth_is_solved_however_its_goal_is_put(goal):
    deep = puzzle("SlidingPuzzle", rows=3, cols=4, scramble=500)
    assert plan(deep, goal, shortest=False, max_states=60_000).reaches_goal


def test_it_says_impossible_only_after_every_state():
    stuck = sokoban("Sokoban", level=["#####", "#$ .#", "# @ #", "#####"])
    wide, broad = plan(stuck, shortest=False), plan(stuck)
    assert (wide.stop, wide.states) == ("impossible", broad.states)
    assert plan(stuck, shortest=False, max_states=1).limit == "states"


def test_a_goal_may_look_back(world):
    found = plan(world("Counter"), "n == 0 and once(n == 4)", shortest=False)
    assert found.reaches_goal and len(found.actions) >= 8


def test_a_plan_that_peeks_says_so():
    assert "uses `prize`, which the sensors do not show" in plan(chance("Doors")).note
    assert not plan(puzzle("SlidingPuzzle", scramble=8)).note
