"""What every declared call has in common, in Python, in the language and as a command."""

import inspect
import subprocess
import sys
from pathlib import Path

import pytest

import worldsdsl
from worldsdsl.api.calls import declared
from worldsdsl.check.signatures import CALLS

from .conftest import dsl, json_of

TIMED = [name for name in CALLS if "timeout" in declared(name).options]
EVERY_CALL = """
from std.worlds.boxes import Boxes

experiment all:
    let model = learn(load_dot("a.dot"))
    show verify(model, Boxes).limit, analyse(Boxes).limit
    let concept = induce(load_examples("a.csv"), prove = true, synonyms = 2, megabytes = 64)
    show accuracy(concept, sample(Boxes, 2, label = true)), plan(Boxes, concept).limit
    show examine(train(Boxes, goal = true), Boxes).limit, needed([load_examples("a.csv")]).limit
"""
LIMITS = """
from std.worlds.boxes import Boxes
from std.worlds.sokoban import Sokoban
from std.experiments.tasks import by_a_tree

experiment limits:
    let few = plan(Sokoban, max_states = 10)
    let late = plan(Sokoban, timeout = 0.000001)
    let pupil = train(Boxes, goal = by_a_tree(view), timeout = 0.000001)
    let exam = examine(pupil, Boxes, timeout = 0.000001)
    show few.stop, late.stop, pupil.stop, exam.stop
    expect few.limit == states and plan(Sokoban).limit == none
    expect late.limit == time and pupil.limit == time and exam.limit == time
"""


@pytest.mark.parametrize("name", TIMED)
@pytest.mark.parametrize("timeout", ["5", 0, -1, float("nan"), float("inf")])
def test_a_timeout_is_checked_in_one_way(name, timeout):
    subjects = [None] * len(declared(name).signature.required)
    with pytest.raises(worldsdsl.InputError, match="timeout is a finite number of seconds above 0"):
        getattr(worldsdsl, name)(*subjects, timeout=timeout)


def test_no_timeout_means_the_default():
    grids = [["AT", ".."], ["A.", "T."], ["A.", ".T"], [".A", "T."]]
    assert worldsdsl.induce(grids, [1, 1, 0, 0], timeout=None).fits
    assert worldsdsl.analyse(worldsdsl.load("std.worlds.lock").world("Lock"), timeout=None).states
    for name in TIMED:
        assert inspect.signature(getattr(worldsdsl, name)).parameters["timeout"].default is None


def test_results_name_the_limit_that_they_met():
    Path("limits.dsl").write_text(LIMITS)
    [run] = json_of("run", "limits.dsl")["runs"]
    limits = [entry["values"]["limit"] for entry in run["entries"][:4]]
    assert limits == ["states", "time", "time", "time"]
    text = dsl("run", "limits.dsl").stdout
    assert "the budget was spent (time)" in text and "the limit on states was met" in text


def test_an_experiment_can_ask_for_a_proof_and_for_synonyms():
    Path("p.dsl").write_text(
        "from std.worlds.boxes import Boxes\n"
        "from std.experiments.tasks import by_a_tree\n"
        "experiment e:\n"
        "    let seen = sample(Boxes, 40, by_a_tree(view))\n"
        "    let concept = induce(seen, prove = true, synonyms = 1, megabytes = 200)\n"
        "    expect concept.smallest and len(concept.synonyms) == 1\n"
    )
    assert json_of("run", "p.dsl")["runs"][0]["outcome"] == "held"


def test_checking_every_call_loads_no_engine_and_no_numpy():
    Path("all.dsl").write_text(EVERY_CALL)
    script = (
        "import sys; from worldsdsl.cli.main import dsl\n"
        "assert dsl(['check', 'all.dsl'], standalone_mode=False) == 0\n"
        "from worldsdsl.check.signatures import CALLS; [load() for load in CALLS.values()]\n"
        "print([m for m in sys.modules if m.startswith(('numpy', 'worldsdsl.engines'))])"
    )
    ran = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert ran.stdout.endswith("[]\n"), ran.stdout + ran.stderr


def test_a_switch_is_not_a_word():
    with pytest.raises(worldsdsl.InputError, match="prove is True or False, not 'no'"):
        worldsdsl.induce([["A"], ["B"]], [1, 0], prove="no")
