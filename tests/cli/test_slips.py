"""Slips that people make on first use, on the command line and in Python."""

import json
from pathlib import Path

import numpy as np
import pytest

import worldsdsl
from worldsdsl import InputError

from .conftest import COUNTER, TOGGLE, dsl, json_of, saved

LABELLED = "x,.,.,.,1\n.,.,x,.,1\nx,x,.,.,0\n.,.,.,.,0\n"
NEW = [[".x", ".."], ["xx", "x."], ["..", ".x"]]
FLAT = ".,x,.,.\nx,x,x,.\n.,.,.,x\n"
ONE = """\
from std.operators import Induce2010
operators Own:
    op Cells{e: Symbol}(p: Map) -> Mask = cells(p, e)
    op One(m: Mask) -> bool = count(m) == 1
"""
OWN = ["--operators", "own.dsl"]


@pytest.fixture
def concept():
    """So few examples leave it unsure, and it is saved all the same."""
    saved("own.dsl", ONE)
    dsl("induce", saved("train.csv", LABELLED), *OWN, "--out", "one.json", status=1)
    return "one.json"


@pytest.fixture
def counter():
    return worldsdsl.load(saved("counter.dsl", COUNTER)).world("Counter")


UNLABELLED = {
    "bare.csv": FLAT,
    "headed.csv": f"c1,c2,c3,c4\n{FLAT}",
    "blank-labels.csv": "a,b,c,d,class\n" + FLAT.replace("\n", ",\n"),
    "indexed.csv": ",a,b,c,d\n0,.,x,.,.\n1,x,x,x,.\n2,.,.,.,x\n",
    "drawn.csv": ".x/..\nxx/x.\n../.x\n",
    "drawn-headed.csv": "board\n.x/..\nxx/x.\n../.x\n",
    "new.jsonl": "".join(json.dumps({"grid": grid}) + "\n" for grid in NEW),
    "new.json": json.dumps([{"grid": grid, "label": None} for grid in NEW]),
    "new.npz": None,
}


@pytest.mark.parametrize("name", UNLABELLED)
def test_boards_without_labels_are_classified(concept, name):
    if name.endswith(".npz"):
        np.savez(name, X=[[list(row) for row in grid] for grid in NEW])
    else:
        saved(name, UNLABELLED[name])
    assert "--unlabelled" in dsl("classify", concept, name, *OWN, status=2).stderr
    answer = json_of("classify", concept, name, *OWN, "--unlabelled")
    assert (answer["predictions"], answer["accuracy"]) == ([True, False, True], None)


@pytest.mark.parametrize(
    ("text", "cause"),
    [("A,T,B,.\nA,T,.,.\n", "a header or a board"), ("x,,x,o\no,o,x,x\n", "an empty cell")],
)
def test_no_unlabelled_board_is_lost_to_a_guess(text, cause):
    with pytest.raises(InputError, match=cause):
        worldsdsl.load_unlabelled(saved("new.csv", text))


def test_boards_in_other_symbols_get_a_warning(concept):
    other = saved("other.csv", LABELLED.upper())
    assert "looks for 'x'" in dsl("classify", concept, other, *OWN).stderr
    assert "looks for 'x'" in dsl("induce", "train.csv", "--test", other, *OWN, status=1).stderr
    assert "looks for" not in dsl("classify", concept, "train.csv", *OWN).stderr


def test_a_sparse_first_board_is_not_a_title():
    file = saved("t.csv", "Cells,,,,Result\nx,,,,win\nx,o,x,o,loss\no,x,o,x,win\n")
    assert worldsdsl.load_examples(file, positive="win").labels.tolist() == [True, False, True]
    with pytest.raises(InputError, match="no example has the label 'won'"):
        worldsdsl.load_examples(file, positive="won")


def test_cells_that_are_numbered_out_of_order_are_refused():
    with pytest.raises(InputError, match="c10 before c2"):
        worldsdsl.load_examples(saved("t.csv", f"c1,c10,c2,c3,class\n{LABELLED}"))


def test_a_sensor_may_show_a_name_of_several_words():
    file = saved("t.csv", "town,age,label\nNew York,3,1\nOrle\u0301ans,4,0\n")
    towns = [row["town"] for row in worldsdsl.load_examples(file, sensors=True).percepts]
    assert towns == ["New York", "Orl\u00e9ans"]


@pytest.mark.parametrize("option", ["--report", "--csv"])
def test_a_report_never_replaces_a_program(option):
    dsl("run", option, saved("a.dsl", COUNTER), saved("b.dsl", "experiment e: show 1"), status=2)
    assert Path("a.dsl").read_text() == COUNTER


def test_a_files_own_world_goes_before_those_that_it_imports():
    file = saved("two.dsl", f"from std.worlds.taxi import Taxi\n{COUNTER}")
    assert json_of("analyse", file)["states"] == 4
    saved(file, COUNTER + COUNTER.replace("Counter", "Other"))
    assert "name one, as in two.dsl:" in dsl("analyse", file, status=2).stderr


def test_an_experiment_can_say_how_its_files_are_laid_out():
    saved("t.csv", "won,a,b\nwin,x,o\nloss,o,o\n")
    saved("t.dot", TOGGLE.replace('; a -> a [label="wait/off"]', ""))
    program = """experiment e:
    expect load_examples("t.csv", label = "won", positive = "win", shape = [1, 2]).size == 2
    expect load_examples("t.csv", label = "won", positive = "win", sensors = true).size == 2
    expect load_dot("t.dot", missing_output = "nothing").states == 2
"""
    dsl("run", saved("p.dsl", program))
    dsl("run", "p.dsl", "--results", "done.jsonl")


def test_another_kind_of_file_is_not_parsed_as_a_program():
    assert "a .dsl program" in dsl("analyse", saved("t.dot", TOGGLE), status=2).stderr


def test_numpy_seeds_and_whole_examples_serve(counter):
    seed = np.int64(3)
    examples = worldsdsl.sample(counter, np.int64(2), seed=seed)
    assert worldsdsl.induce(examples, seed=seed).accuracy(examples) == 1
    assert worldsdsl.plan(counter, seed=seed).actions == ("up",) * 3


def test_a_goal_of_the_wrong_type_is_pointed_out():
    machine = worldsdsl.load_dot(saved("t.dot", TOGGLE.replace("/on", "/1")))
    assert "did you mean '1'?" in worldsdsl.plan(machine, {"output": 1}).note


@pytest.mark.parametrize(
    ("call", "cause"),
    [
        (lambda world: worldsdsl.compare(world, world), "expected a model"),
        (lambda world: worldsdsl.save_dot("model.dot", world), "expected a model"),
        (lambda world: worldsdsl.sample(world.start(), 2), "declared world, not Box"),
        (lambda world: worldsdsl.sample(world, 2.5), "whole number"),
        (lambda world: worldsdsl.train(world.start()), "declared world"),
        (lambda world: worldsdsl.train(world, script=["up"]), "list of episodes"),
        (lambda world: worldsdsl.examine(world, world), "agent from train"),
        (lambda world: worldsdsl.needed(worldsdsl.sample(world, 2)), "list of Examples"),
        (lambda world: worldsdsl.induce(NEW), "their rewards"),
        (lambda world: worldsdsl.load("std.spacial"), "did you mean `std.spatial`"),
        (lambda world: worldsdsl.load_examples("t.csv", shape="2x2"), "rows and columns"),
        (lambda world: worldsdsl.GymBox("FrozenLake-v1"), "gymnasium.make"),
        (lambda world: worldsdsl.ProcessBox(Path("box.py")), "list of words"),
    ],
)
def test_a_wrong_argument_is_named(counter, call, cause):
    with pytest.raises(InputError, match=cause):
        call(counter)
