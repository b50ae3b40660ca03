import functools
import random
from pathlib import Path

import pytest

import worldsdsl
from worldsdsl import examine, train
from worldsdsl.api.learned import Rules
from worldsdsl.core.boards import Direction
from worldsdsl.core.budget import Budget
from worldsdsl.engines.agent import loop
from worldsdsl.engines.agent.directions import headings
from worldsdsl.engines.agent.memory import Memory
from worldsdsl.engines.agent.stop_learning import Outcome, induce_stops

world = worldsdsl.load(Path(__file__).with_name("deadly.dsl")).world


@functools.cache
def trained(name):
    return train(world(name))


@pytest.mark.parametrize("name", ["Lava", "Snakes", "Roof"])
def test_the_agent_plans_round_deadly_moves(name):
    assert examine(trained(name), world(name)).success >= 0.95
    assert "cannot always tell" not in trained(name).note
    assert "no local rules" not in trained(name).note


def test_the_rules_say_what_stops():
    assert str(trained("Lava").rules).splitlines()[:2] == [
        "action go(d: Dir):",
        "    if any([board[c + d] == lava for c in cells(board, me)]): stop",
    ]


def test_a_goal_behind_lava_has_no_plan():
    assert trained("Lava").plan(("A~g", ".~."), Budget()).actions == ()
    assert len(trained("Lava").plan(("A~g", "..."), Budget()).actions) == 4


def test_a_stop_that_changes_no_cell_is_a_mistake_and_is_learned():
    agent = train(world("Roof"), script=[["go(north)"] * 30] * 8, episodes=8, wander=0)
    fell = [each for each in agent.episodes if len(each.actions) < 30]
    fell = [each for each in fell if each.frames[-1] == each.frames[-2]]
    assert fell[0].rule_mistakes and not fell[-1].rule_mistakes
    assert "board[c + d] == none" in str(agent.rules)


@pytest.mark.parametrize("name", ["Lava", "Snakes", "Roof"])
def test_the_rules_stop_where_the_world_does(name):
    rules, rng, stops = trained(name).rules, random.Random(0), 0
    for box in map(world(name).start, range(500)):
        grid, action = box.sense("view"), rng.choice(box.actions)
        box.act(action)
        assert box.stopped == rules.ends(grid, action)
        stops += box.stopped
    assert stops > 3


def test_directions_that_differ_keep_their_own_stops():
    grid = (".#.", "#A#", ".#.")
    outcomes = [Outcome(grid, f"go({d})", d == "south", grid) for d in Direction]
    clear = (".#.", "#A#", "...")
    outcomes.append(Outcome(clear, "go(south)", False, clear))
    stops, unclear = induce_stops(
        outcomes, headings([each.action for each in outcomes]), {"A"}, False
    )
    assert {action: each for action, each in stops.before.items() if each} == {
        "go(south)": [{(0, 0): "A", (1, 0): "#"}]
    }
    assert not unclear


def test_a_hidden_clock_is_owned_up_to():
    assert "cannot always tell when go(north)" in trained("Curfew").note
    assert examine(trained("Curfew"), world("Curfew"), 20).success >= 0.95


def test_a_rule_is_lent_to_other_directions_until_it_fails_there():
    agent = loop.Agent(Rules([f"go({d})" for d in Direction]), Memory("all", 1), None)

    def show(before, action, after):
        agent.learn_move(
            loop.Moment(before, False, False), action, loop.Moment(after, False, False)
        )

    show(("A.", ".."), "go(east)", (".A", ".."))
    assert agent.rules.step(("..", "A."), "go(north)") == ("A.", "..")
    show(("..", "A."), "go(north)", ("..", "A."))
    assert agent.rules.step((".", "A"), "go(north)") == (".", "A")
    assert agent.rules.step((".A", ".."), "go(west)") == ("A.", "..")
