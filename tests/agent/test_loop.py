import random

import pytest

import worldsdsl
from tests.agent import reference
from worldsdsl import InputError, examine, train
from worldsdsl.api.learned import Rules
from worldsdsl.core.budget import Allowance, Budget
from worldsdsl.core.examples import Examples
from worldsdsl.engines.agent import loop
from worldsdsl.engines.agent.memory import Memory


@pytest.fixture(scope="module")
def gardener(world):
    return train(world("Garden"), "false", taught=0, episodes=25)


@pytest.mark.parametrize("name", reference.GOALS)
def test_the_agent_learns_to_reach_each_goal_on_a_larger_board(world, name):
    text, goal = reference.GOALS[name]
    agent = train(world("Boxes"), text, taught=4, episodes=10)
    assert [each.guide for each in agent.episodes].count("teacher") == 4
    assert sum(agent.mistakes[:5]) > 3 * sum(agent.mistakes[5:])
    exam = examine(agent, world("Boxes", rows=5, cols=13), 2)
    assert exam.success == 1
    for plan in exam.plans:
        start = plan.frames[0]["view"]
        assert not goal(start) and goal(reference.after(start, plan.actions))


def test_wandering_recovers_the_declared_rules(world):
    agent = train(world("Boxes", rows=5, cols=5, boxes=5), "false", taught=0, episodes=12)
    assert str(agent.rules).splitlines() == [
        "action go(d: Dir): rewrite board along d: agent empty -> empty agent",
        "action jump(d: Dir): rewrite board along d: agent _ empty -> empty _ agent",
        "action push(d: Dir): rewrite board along d: agent box empty -> empty agent box",
    ]


def test_the_agent_needs_nothing_but_grids_and_rewards():
    """Here there is no declared world for it to read."""
    rng, (_, goal) = random.Random(0), reference.GOALS["F1"]

    def lesson():
        cells = "".join(rng.sample("ABBT" + "." * 21, 25))
        grids = [tuple(cells[first : first + 5] for first in range(0, 25, 5))]

        def act(action):
            grids.append(reference.step(grids[-1], action))
            return loop.Moment(grids[-1], goal(grids[-1]), False)

        return loop.Lesson(loop.Moment(grids[0], goal(grids[0]), False), act)

    agent = loop.Agent(
        Rules(reference.ACTIONS),
        Memory("all", 1),
        lambda seen: worldsdsl.induce(seen.percepts, seen.labels),
    )
    lessons = (lesson() for _ in range(4))
    loop.train(agent, lessons, wander=40, rng=rng, allowance=Allowance(Budget()))
    grid = ("A.B....", ".......", "......T")
    actions = agent.plan(grid, Budget()).actions
    assert goal(reference.after(grid, actions))
    assert len(actions) == reference.fewest_moves(grid, goal)


def test_an_exam_has_no_layout_that_training_showed(world):
    lane = world("Lane")
    agent = train(lane, taught=1, episodes=1, wander=0)
    shown = set(agent.episodes[0].frames)
    starts = [plan.frames[0]["view"] for plan in examine(agent, lane, 12 - len(shown)).plans]
    assert len(shown | set(starts)) == 12
    with pytest.raises(InputError, match="was seen before"):
        examine(agent, lane, 13 - len(shown))


def test_only_layouts_with_no_solution_are_passed_over(world):
    agent = train(world("Lane"), taught=0, episodes=1, wander=0)
    exam = examine(agent, world("Lane", blocked=True), 5)
    assert exam.unsolvable > 0 and (exam.layouts, exam.reached) == (5, 0)
    assert all("T" not in plan.frames[0]["view"][0].partition("A")[2] for plan in exam.plans)


def test_chance_alone_can_teach_and_the_seed_settles_it(world):
    text, _ = reference.GOALS["F1"]
    first, second = (train(world("Boxes"), text, taught=0, episodes=3, check=2) for _ in range(2))
    assert first.episodes == second.episodes
    assert (first.episodes[0].guide, first.episodes[-1].guide) == ("chance", "planner")
    assert first.episodes[-1].reached


def test_a_plan_that_ends_unrewarded_is_a_counterexample(world):
    agent = train(world("Boxes"), taught=1, episodes=4, wander=0, seed=0)
    misled = [each for each in agent.episodes if each.guide == "planner" and each.goal_mistakes]
    assert misled
    for episode in agent.episodes:
        assert agent.concept.predict(episode.frames) == episode.rewards


def test_a_script_teaches(world):
    agent = train(world("Slippery"), script=[["skate"] * 60], episodes=1, wander=0)
    assert agent.episodes[0].actions == ["skate"] * 60
    assert "no local rules fit all that it saw of skate" in agent.note


def test_an_agent_that_knows_nothing_says_so_and_fails(world):
    agent = train(world("Boxes"), taught=0, episodes=1, wander=0)
    assert agent.concept is None and "has not met both" in agent.note
    exam = examine(agent, world("Boxes", rows=5, cols=5), 3)
    assert exam.success == 0
    assert all("one may exist" in str(plan) for plan in exam.plans)


def test_a_timeout_ends_training(world):
    assert train(world("Boxes"), taught=0, episodes=10**6, timeout=0.05).stop == "budget"
    assert train(world("Boxes", rows=9, cols=9), "false", timeout=0.05).stop == "budget"


def test_rules_with_context_foresee_new_boards(world, gardener):
    garden, rng = world("Garden"), random.Random(0)
    for seed in range(30):
        box = garden.start(seed)
        for action in rng.choices(garden.actions, k=10):
            foreseen = gardener.rules.step(box.sense("view"), action)
            box.act(action)
            assert foreseen == box.sense("view")


def test_the_saved_world_does_the_same(world, gardener, tmp_path):
    gardener.save(tmp_path / "learned.dsl")
    garden = world("Garden")
    learned = worldsdsl.load(tmp_path / "learned.dsl").world("Learned")
    for state in (garden.start(seed).state for seed in range(200)):
        for action in garden.actions:
            assert learned.step(state, action) == garden.step(state, action)


def test_a_rule_can_depend_on_the_edge():
    agent = loop.Agent(Rules(["tap"]), Memory("all", 1), None)
    for old, new in [
        (".a.", ".a."),
        ("a..", "a.."),
        ("..a", "..b"),
        ("#a#", "#a#"),
        (".#a", ".#b"),
    ]:
        agent.learn_move(
            loop.Moment((old,), False, False), "tap", loop.Moment((new,), False, False)
        )
    assert [agent.rules.step((row,), "tap") for row in ("....a", ".a...")] == [
        ("....b",),
        (".a...",),
    ]


@pytest.mark.parametrize(
    ("strategy", "kept"),
    [("all", "abcdef"), ("recent", "ef"), ("mistakes", "bcf"), ("near_misses", "df")],
)
def test_what_each_memory_keeps(strategy, kept):
    memory = Memory(strategy, capacity=2)
    memory.add(("!",), True, mistaken=False)
    for symbol in "abcdef":
        memory.add((symbol,), False, mistaken=symbol in "abc")
        if symbol == "d":
            memory.add_near_miss(("d",))
    examples = memory.examples()
    assert "".join(grid[0] for grid in examples.percepts) == "!" + kept
    assert examples.labels.tolist() == [True] + [False] * len(kept)


@pytest.mark.parametrize(
    ("name", "arguments", "message"),
    [
        ("Sokoban", {}, "in full view"),
        ("Slippery", {}, "no planner can teach"),
        ("Boxes", {"memory": "resent"}, "did you mean `recent`"),
        ("Boxes", {"script": [["go(nort)"]]}, "did you mean `go"),
        ("Boxes", {"script": [[], []], "episodes": 1}, "the script has 2 episodes"),
        ("Boxes", {"episodes": 0}, "at least 1"),
        ("Boxes", {"goal": "true"}, "is at the goal"),
        ("Boxes", {"goal": "false", "max_states": 10}, "teacher found no plan"),
    ],
)
def test_bad_input_is_named(world, name, arguments, message):
    with pytest.raises(InputError, match=message):
        train(world(name), **arguments)


def test_needed_operators(world, tmp_path):
    path = tmp_path / "few.dsl"
    path.write_text(
        "operators Few:\n"
        "    op Cells{e: Symbol}(p: Map) -> Mask = cells(p, e)\n"
        "    op Any(m: Mask) -> bool = any(m)\n"
        "    op Some(m: Mask) -> bool = count(m) > 0\n"
        "    op Pair(m: Mask) -> bool = count(m) == 2\n"
        "    op Many(m: Mask) -> bool = count(m) > 9\n"
    )
    grids = [["..."], ["x.."], ["..x"], ["xx."], ["xxx"]]
    labels = [[0, 1, 1, 1, 1], [0, 0, 0, 1, 0], [0, 1, 0, 0, 0]]
    tasks = [Examples.of(grids, each) for each in labels]
    needs = worldsdsl.needed(tasks, worldsdsl.load(path).operators("Few"))
    assert needs.unsolved == [2]
    assert needs.lost == {"Cells": [0, 1], "Any": [], "Some": [], "Pair": [1], "Many": []}
    assert "without Pair, no concept was found for task 1" in str(needs)
    assert needs.sufficient == ["Cells", "Any", "Pair"]
    assert needs.concepts == ['Any(Cells{"x"}(P))', 'Pair(Cells{"x"}(P))', ""]
