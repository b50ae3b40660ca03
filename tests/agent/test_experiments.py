import pytest

import worldsdsl
from tests.agent import reference
from worldsdsl.runner.record import Task, record
from worldsdsl.runner.run import jobs

HEAD = """
from std.worlds.boxes import Boxes
from std.worlds.grid_world import GridWorld
from std.worlds.little_prince import LittlePrince
from std.experiments.tasks import by_a_tree

type Strategy = recent | mistakes
"""


@pytest.fixture
def program(tmp_path):
    def write(*lines, sweep=""):
        (tmp_path / "turnstile.dot").write_text(reference.TURNSTILE)
        body = "".join(f"    {line}\n" for line in lines)
        (tmp_path / "trial.dsl").write_text(f"{HEAD}\nexperiment it{sweep}:\n{body}")
        return worldsdsl.load(tmp_path / "trial.dsl")

    return write


def assert_holds(program, chosen=None):
    runs = [record(program, Task(job)) for job in chosen or jobs(program, [])]
    assert runs
    for run in runs:
        assert run.outcome == "held", (run.error, run.entries)


@pytest.mark.parametrize("name", ["goals", "hidden_state", "puzzles"])
def test_the_shared_examples_run_as_written(shared, name):
    """Every experiment; of a sweep, to save time, only the first run."""
    program = worldsdsl.load(shared / "examples" / f"{name}.dsl")
    assert_holds(program, [next(jobs(program, [each])) for each in program.experiments])


def test_plans_over_a_model_leave_it_where_it_stood(program):
    assert_holds(
        program(
            "let model = learn(LittlePrince)",
            "expect plan(model, goal = rose).reaches_goal",
            "expect plan(model, goal = volcano).reaches_goal",
            "expect verify(model, LittlePrince).proved",
        )
    )


def test_plans_over_a_dot_machine_and_its_model(program):
    assert_holds(
        program(
            'let gate = load_dot("turnstile.dot")',
            'expect plan(gate, goal = output == "pass").actions == ["coin", "push"]',
            'expect plan(gate, goal = output == "alarm").stop == impossible',
            'for wanted in ["refund", "stuck"]:',
            "    expect plan(learn(gate), goal = output == wanted).reaches_goal",
        )
    )


def test_a_concept_is_judged_by_the_label_that_it_was_learned_from(program):
    assert_holds(
        program(
            "let concept = induce(sample(Boxes, 60, label = by_a_tree(view)))",
            "for seed in 0..3: expect plan(Boxes, goal = concept, seed = seed).reaches_goal",
        )
    )


def test_an_agent_in_a_sweep_over_memories(program):
    assert_holds(
        program(
            "let learner = train(Boxes, goal = by_a_tree(view), episodes = 3, memory = strategy)",
            "expect len(learner.mistakes) == 3",
            "expect examine(learner, Boxes, layouts = 3).success == 1",
            "expect plan(Boxes, goal = learner.concept).reaches_goal",
            "show learner.rules",
            sweep="(strategy in Strategy)",
        )
    )


@pytest.mark.parametrize(
    ("call", "message"),
    [
        ("plan(learn(GridWorld), goal = facing == north)", "none shows `facing`"),
        ("plan(learn(GridWorld), goal = color == red)", "did you mean `colour`"),
        ('plan(load_dot("turnstile.dot"), goal = outptu == "pass")', "did you mean `output`"),
        ('plan(load_dot("turnstile.dot"))', "has no `goal`"),
        ("train(GridWorld)", "has no `goal`"),
        ("train(Boxes, memory = resent)", "did you mean `recent`"),
    ],
)
def test_mistakes_are_found_before_anything_runs(program, call, message):
    with pytest.raises(worldsdsl.DslError, match=message):
        program(f"let result = {call}")


def test_the_closing_questions_check():
    assert list(worldsdsl.load("std.experiments.memory").experiments) == ["memory"]
    assert list(worldsdsl.load("std.experiments.operators").experiments) == ["needed_operators"]


def test_a_goal_that_an_agent_never_met_does_not_judge_a_later_plan(program):
    assert_holds(
        program(
            "let learner = train(Boxes, goal = false, taught = 0, episodes = 1, wander = 2)",
            "expect learner.concept == none",
            "expect plan(Boxes(rows = 5, cols = 5), seed = 1).reaches_goal",
        )
    )


def test_a_plan_that_does_not_exist_is_not_a_short_one(program):
    nowhere = "plan(LittlePrince, goal = volcano and rose).actions"
    trial = program(f"expect {nowhere} == none", f"expect len({nowhere}) <= 5")
    run = record(trial, Task(next(jobs(trial, []))))
    assert run.outcome == "crashed" and "none" in run.error
    assert [entry.ok for entry in run.entries if entry.kind == "expect"] == [True]
