import functools
import random
from pathlib import Path

import pytest

import worldsdsl
from tests.cli.conftest import dsl, json_of
from worldsdsl import InputError, examine, load_agent, train

MOVERS = Path(__file__).with_name("movers.dsl")
world = worldsdsl.load(MOVERS).world


@functools.cache
def trained(name, taught=4):
    return train(world(name), taught=taught, episodes=16, check=10)


def disagreements(path, truth, moves):
    """Both worlds run on from one start, so any difference would last."""
    program, rng, count = worldsdsl.load(path), random.Random(0), 0
    for seed in range(moves // 200):
        box = truth.start(seed)
        twin = program.world("Learned", level=box.sense("view")).start()
        for action in rng.choices(truth.actions, k=200):
            box.act(action)
            twin.act(action)
            count += (box.sense("view"), box.stopped) != (twin.sense("view"), twin.stopped)
    return count


@pytest.mark.parametrize(
    "name", ["Gravity", "Patrol", "Ice", "Crusher", "Switch", "Wrap", "Curling"]
)
def test_a_world_that_moves_is_learned_as_a_short_program(name, tmp_path):
    agent, larger = trained(name), world(name, n=8)
    assert len(str(agent.rules).splitlines()) <= 12 and not agent.note
    assert examine(agent, larger, 10).success == 1
    agent.save(tmp_path / "learned.dsl")
    assert disagreements(tmp_path / "learned.dsl", larger, 2000) == 0


@pytest.mark.parametrize(
    ("name", "grid", "after"),
    [
        ("Barrels", "Abb...", ".Abb.."),
        ("Barrels", "Abbb..", "Abbb.."),
        ("Hurdles", "A+g...", ".+A..."),
        ("Mould", "Amccc.", "Ammcc."),
    ],
)
def test_the_check_finds_what_few_episodes_miss(name, grid, after):
    agent = everyday(name)
    assert agent.rules.step((grid, "......"), "go(east)")[0] == after and not agent.note
    assert len(agent.episodes) == 4 and len(agent.checks) >= 60


@functools.cache
def everyday(name):
    program = worldsdsl.load(MOVERS.with_name("everyday.dsl"))
    return train(program.world(name), taught=2, episodes=4)


def test_what_spreads_is_one_rule_for_all_sides(tmp_path):
    assert "in dilate(cells(board, mould), 4) & cells(board, cheese)" in str(
        everyday("Mould").rules
    )
    everyday("Mould").save(tmp_path / "learned.dsl")
    larger = worldsdsl.load(MOVERS.with_name("everyday.dsl")).world("Mould", n=7)
    assert disagreements(tmp_path / "learned.dsl", larger, 2000) == 0


def test_a_rule_may_need_the_edge():
    assert "rain none -> empty none" in str(trained("Weather").rules)


def test_chance_that_it_never_met_is_still_told():
    agent = train(world("Quake"), taught=0, episodes=1, wander=5, check=0)
    assert "the world has chance in it" in agent.note


def test_rules_that_were_just_mended_are_doubted():
    agent = train(world("Gravity"), taught=1, episodes=1, wander=10, check=0)
    assert "its rules may still be wrong" in agent.note


def test_an_exam_counts_the_moves_that_were_not_foreseen():
    assert examine(trained("Gravity"), world("Gravity"), 5).mistakes == 0
    exam = examine(trained("Gravity"), world("Chaser"), 5)
    assert 0 < exam.mistakes <= sum(len(plan.actions) for plan in exam.plans)
    assert "did not foresee" in str(exam)


def test_independent_things_have_rules_of_their_own():
    assert str(trained("Gravity").rules).splitlines() == [
        "action go(d: Dir): rewrite board along d: me (empty | gem) -> empty me",
        "after: rewrite all board along south: rock empty -> empty rock",
    ]


@pytest.mark.parametrize(("name", "other"), [("KeyDoor", "KeyDoorMirror"), ("OneBox", "OneBox")])
def test_curiosity_needs_no_teacher(name, other):
    assert examine(trained(name, taught=0), world(other), 10).success == 1


def test_a_saved_agent_is_planned_in_and_loaded_back(tmp_path):
    path = tmp_path / "learned.dsl"
    trained("Gravity").save(path)
    assert worldsdsl.plan(worldsdsl.load(path).world("Learned")).reaches_goal
    assert examine(load_agent(path), world("Gravity", n=7), 5).success == 1
    with pytest.raises(InputError, match="has no thing that is drawn"):
        examine(load_agent(path), world("Patrol"))
    with pytest.raises(InputError, match=r"must end in \.dsl"):
        trained("Gravity").save(tmp_path / "learned.json")


AWKWARD = """
operators Own:
    op Gone{e: Symbol}(p: Map) -> bool = not any(cells(p, e))

world Named:
    type T = d " " | c "A" | level '"' | any "#"
    type Gait = walk | leap
    type Cell = grid(4, 4)
    state board: T[Cell] = d
    start:
        for t in [c, level, T.any]:
            choose at in Cell if board[at] == d
            board[at] = t
    action move(gait: Gait, way: Dir):
        if gait == walk: rewrite board along way: c (d | level) -> d c
        else: rewrite board along way: c _ d -> d _ c
    action rest(turns: 1..2, hard: bool): pass
    sensor view = board
    goal count(cells(board, level)) == 0

world Plain:
    state map: Map = "A..#..g"
    action left: rewrite map along west: "A" "." -> "." "A"
    action right: rewrite map along east: "A" _ -> "." "A"
    sensor view = map
    goal not any(cells(map, "g"))
"""


@pytest.mark.parametrize("name", ["Named", "Plain"])
def test_any_names_and_an_own_library_survive_saving(name, tmp_path):
    (tmp_path / "own.dsl").write_text(AWKWARD)
    (tmp_path / "out").mkdir()
    program, path = worldsdsl.load(tmp_path / "own.dsl"), tmp_path / "out/learned.dsl"
    train(program.world(name), operators=program.operators("Own"), episodes=12).save(path)
    assert 'from "../own.dsl" import Own' in path.read_text()
    assert worldsdsl.load(path).world("Learned").actions == program.world(name).actions
    assert disagreements(path, program.world(name), 1000) == 0


def test_the_commands(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ice = f"{MOVERS}:Ice"
    told = json_of("train", ice, "--episodes", "8", "-o", "ice.dsl", "--examine", f"{ice}(n = 7)")
    assert told["exam"]["success"] == 1
    Path("use.dsl").write_text(
        f'from "{MOVERS}" import Ice\n'
        'experiment again: expect examine(load_agent("ice.dsl"), Ice, 5).success == 1\n'
    )
    assert json_of("run", "use.dsl")["runs"][0]["outcome"] == "held"
    assert json_of("solve", "std.worlds.taxi", "--maximise", "reward")["value"] == pytest.approx(
        7.93
    )
    assert "← H → H" in dsl("solve", "std.worlds.frozen_lake", "-o", "lake.svg").stdout
    assert "↑" in Path("lake.svg").read_text()
