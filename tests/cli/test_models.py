import json
import shlex
import sys
import warnings
from pathlib import Path
from xml.etree import ElementTree

import pytest

import worldsdsl
from tests.cli.conftest import COUNTER, ONE, TOGGLE, dsl, json_of, lamp, lines_in, saved
from worldsdsl.api.calls import learn as call


def test_learn_save_predict_and_verify():
    radio = "std.worlds.car_radio"
    outputs = "-o", "m.json", "-o", "m.dot", "-o", "m.svg"
    learned = json_of("learn", radio, "--method", "diversity", "--verify", *outputs)
    assert (learned["diversity"], learned["verdict"]["proved"]) == (9, True)
    assert Path("m.dot").read_text().startswith("digraph")
    ElementTree.parse("m.svg")
    steps = json_of("predict", "m.json", "store(x)", "left", "recall( x )")["steps"]
    music = [step["sensors"]["music"] for step in steps]
    assert music[0] == music[1] == music[3] != music[2]
    assert dsl("verify", "m.json", radio).stdout.startswith("proved")


def test_a_model_of_another_world_is_refuted():
    file = saved("c.dsl", COUNTER)
    dsl("learn", f"{file}:Counter(top = 2)", "--out", "m.json")
    assert dsl("verify", "m.json", f"{file}:Counter(3)", status=1).stdout.startswith("refuted")


def test_an_unfinished_model_goes_beside_an_earlier_one():
    file = saved("c.dsl", COUNTER)
    dsl("learn", file, "--out", "m.json")
    earlier = Path("m.json").read_bytes()
    assert "budget" in dsl("learn", file, "--max-moves", "2", "--out", "m.json", status=1).stdout
    assert Path("m.json").read_bytes() == earlier
    assert "unfinished" in dsl("predict", "m.failed.json", "up", status=1).stderr


def test_a_refuted_model_goes_beside_an_earlier_one():
    learning = "learn", "std.worlds.lock:Lock(keys = 12)", "--method", "diversity", "--check", "0"
    assert (
        "refuted" in dsl(*learning, "--verify", "-o", saved("m.json", "earlier"), status=1).stdout
    )
    assert Path("m.json").read_text() == "earlier" and Path("m.failed.json").exists()


def test_a_dot_file_is_learned_and_compared():
    toggle = saved("toggle.dot", TOGGLE)
    broken = saved("broken.dot", TOGGLE.replace("wait/on", "wait/off"))
    for options in ["--reset"], []:
        dsl("learn", toggle, "--method", "states", *options, "-o", "m.json", "-o", "m.dot")
        for model in "m.json", "m.dot" if options else "m.json":
            assert "agree" in dsl("compare", model, toggle).stdout
            assert "agree" in dsl("compare", toggle, model).stdout
            dsl("compare", broken, model, status=1)
    assert json_of("compare", toggle, broken, status=1)["difference"] == {
        "actions": ["press", "wait"],
        "sensor": "output",
        "first": "on",
        "second": "off",
    }


def test_export_unfolds_an_update_graph():
    dsl("learn", "std.worlds.little_prince", "--out", "m.json")
    dsl("export", "m.json", "m.dot", "m.html", "--mealy")
    assert worldsdsl.load_dot("m.dot").states == 4
    assert "Update graph" in Path("m.html").read_text()


def test_control_characters_from_a_file_do_not_reach_the_terminal():
    file = saved("t.dot", TOGGLE.replace("press/on", "press/\x1b]0;on\x07"))
    assert r"\x1b]0;on\x07" in dsl("predict", file, "press").stdout


def test_a_program_is_recorded_and_resumed():
    command = lamp()
    learning = "learn", "--command", command, "--record", "box.trace", "--check", "100"
    assert "--resume" in dsl(*learning, "--max-moves", "5", status=1).stderr
    recorded = Path("box.trace").read_bytes()
    assert "exists already" in dsl(*learning, status=2).stderr
    assert json_of(*learning, "--resume", "--out", "m.json")["stop"] == "converged"
    assert Path("box.trace").read_bytes().startswith(recorded)
    assert lines_in("box.trace") > recorded.count(b"\n")
    assert dsl("verify", "m.json", "--command", command, "--check", "0").stdout[:6] == "tested"


def test_a_program_that_answers_garbage():
    command = shlex.join([sys.executable, "-c", "print('hello')"])
    assert "hello" in dsl("learn", "--command", command, status=1).stderr


def test_analyse():
    analysis = json_of("analyse", "std.worlds.car_radio")
    assert (analysis["states"], analysis["diversity"], analysis["safe"]) == (27, 9, True)
    file = saved("c.dsl", COUNTER + "    invariant n < 2\n")
    assert json_of("analyse", file, status=1)["broken_by"] == ["up", "up"]


def boards(name, flipped=(), label="reward"):
    """Every 2 x 2 board of x and dots, and whether it has exactly one x."""
    grids = [f"{n:04b}".replace("0", ".").replace("1", "x") for n in range(16)]
    rows = [
        {"grid": [grid[:2], grid[2:]], label: (grid.count("x") == 1) != (n in flipped)}
        for n, grid in enumerate(grids)
    ]
    return saved(name, "".join(json.dumps(row) + "\n" for row in rows))


def test_induce_with_own_operators_then_classify():
    own = "--operators", saved("own.dsl", ONE) + ":Own"
    train, test = boards("train.jsonl", label="won"), boards("test.jsonl", [3], label="won")
    options = *own, "--label", "won"
    found = json_of("induce", train, *options, "--test", test, "-o", "c.json", "-o", "c.html")
    assert found["concept"] == "One(Xs(P))"
    assert (found["train"]["right"], found["test"]["right"]) == (16, 15)
    assert "Wrong on 1 test example" in Path("c.html").read_text()
    verdicts = dsl("classify", "c.json", train, *options).stdout.split()
    assert [n for n, verdict in enumerate(verdicts) if verdict == "true"] == [1, 2, 4, 8]


def test_induce_with_wrong_labels():
    arguments = "induce", boards("train.jsonl", [3]), "--operators", saved("own.dsl", ONE)
    assert "Likely cause" in dsl(*arguments, status=1).stdout
    assert json_of(*arguments, "--tolerance", "0.1")["disagreements"] == [4]


FUSE = """\
world Fuse:
    state n: 0..3 = 0
    action burn:
        n += 1
        if n == 3: stop
    sensor left = 3 - n
"""


def test_a_world_or_a_dot_file_is_verified_unless_that_is_turned_off():
    for target in saved("c.dsl", COUNTER), saved("t.dot", TOGGLE):
        assert json_of("learn", target)["verdict"]["proved"]
        assert "verdict" not in json_of("learn", target, "--no-verify")


def test_a_world_that_has_stopped_is_no_success():
    file = saved("fuse.dsl", FUSE)
    for options in [], ["--no-verify"]:
        learned = json_of("learn", file, *options, status=1)
        assert learned["stop"] == "trapped" and "--reset" in learned["note"]
    assert json_of("learn", file, "--reset")["verdict"]["proved"]


@pytest.mark.parametrize("options", [[], ["--reset"], ["--method", "diversity"]])
@pytest.mark.parametrize("outputs", ["ab", "abc", "aab", "a"])
def test_a_mealy_file_has_no_output_before_its_first_move(outputs, options):
    edges = (
        f's{n} -> s{(n + 1) % len(outputs)} [label="press/{x}"]\n' for n, x in enumerate(outputs)
    )
    file = saved("ring.dot", f"digraph {{ __start0 -> s0\n{''.join(edges)} }}")
    assert json_of("learn", file, "-o", "m.json", *options)["verdict"]["proved"]
    assert json_of("verify", "m.json", file)["proved"]
    other = saved(
        "other.dot", Path(file).read_text().replace('s1 [label="press/a', 's1 [label="press/z')
    )
    if len(set(outputs)) < len(outputs):
        assert json_of("verify", "m.json", other, status=1)["refuted"]


def test_a_mealy_file_is_a_model_of_a_world_that_shows_something_at_first():
    world = """\
world Lamp:
    type Output = on | off
    state lit: bool = false
    action press: lit = not lit
    action wait: pass
    sensor output = on if lit else off
"""
    model = saved("t.dot", TOGGLE)
    assert json_of("verify", model, saved("lamp.dsl", world))["proved"]
    lit = saved("lit.dsl", world.replace("= false", "= true"))
    assert json_of("verify", model, lit, status=1)["moves"] == ["press"]


def test_a_warning_is_one_plain_note_that_names_the_flag(monkeypatch):
    def warning_learn(box, seed, **options):
        warnings.warn("pass use_reset=True, or use_reset=False", stacklevel=1)
        return learn(box, seed, **options)

    learn = call.learn
    monkeypatch.setattr(call, "learn", warning_learn)
    assert dsl("learn", saved("c.dsl", COUNTER)).stderr == "note: pass --reset, or --no-reset\n"


def test_predict_gives_the_chance_of_each_reading():
    edges = 'a -> b [label="toss/heads:0.75"]; a -> a [label="toss/tails:0.25"]'
    edges += '; b -> b [label="toss/heads:1"]'
    file = saved("coin.dot", f"digraph {{ __start0 -> a; {edges} }}")
    last = json_of("predict", file, "toss", "toss")["steps"][-1]
    assert last["sensors"] == {"output": "heads"}
    assert last["chances"] == {"output": [["heads", 15 / 16], ["tails", 1 / 16]]}
    assert "heads: 0.75, tails: 0.25" in dsl("predict", file, "toss").stdout


def test_predict_answers_from_a_log():
    saved("log.csv", "session,input,output\n1,coin,unlock\n1,push,lock\n2,coin,unlock\n")
    dsl("learn", "log.csv", "-o", "log.json")
    told = dsl("predict", "log.json", "coin", "push")
    assert told.stdout.split()[-1] == "lock" and "unfinished" not in told.stderr
