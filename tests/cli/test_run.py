import csv
import io
import re
from pathlib import Path

import pytest

from tests.cli.conftest import COUNTER, dsl, json_of, saved
from worldsdsl.cli.main import COMMANDS

MANUAL = Path(__file__).parents[2] / "docs" / "command-line.md"
PRINCE = "from std.worlds.little_prince import LittlePrince\n"


def program(*lines, head="experiment e:"):
    return saved("p.dsl", PRINCE + COUNTER + head + "\n" + "".join(f"    {x}\n" for x in lines))


def test_a_model_is_told_with_its_cost_and_its_canonical_tests():
    file = program(
        "let model = learn(LittlePrince)",
        "expect model.diversity == 4",
        "expect accuracy(model, LittlePrince) == 1",
    )
    result = dsl("run", file)
    assert re.search(r"diversity 4, from [\d,]+ moves and [\d,]+ senses", result.stdout)
    assert "canonical tests: volcano, rose, forward volcano, forward rose" in result.stdout
    assert "100% right" in result.stdout
    assert result.stdout.endswith("2 of 2 expectations held in 1 run\n")
    assert "\x1b" not in result.stdout and result.stderr == ""


def test_a_false_expectation_shows_both_sides_its_place_and_the_seed():
    file = program("let n = 2", "expect n + 1 == n * 2", "expect n == 2")
    result = dsl("run", file, "--seed", "7", status=1)
    assert "FAILED  n + 1 == n * 2  (p.dsl:10:12)" in result.stdout
    assert "left:  n + 1 = 3" in result.stdout and "right: n * 2 = 4" in result.stdout
    assert "ok  n == 2" in result.stdout
    assert "--seed 7" in result.stderr


def test_an_unfinished_answer_fails_unless_the_experiment_reads_its_stop():
    learning = "let model = learn(LittlePrince, max_moves = 3)"
    assert "unfinished" in dsl("run", program(learning), status=1).stdout
    dsl("run", program(learning, "expect model.stop == budget"))


def test_a_world_that_fails_names_its_line_and_the_others_still_run():
    file = saved(
        "p.dsl",
        COUNTER.replace(" when n < top", "")
        + "experiment a: show learn(Counter).moves\nexperiment b: expect 1 < 2\n",
    )
    result = dsl("run", file, status=1)
    assert result.stderr.startswith("p.dsl:3:")
    assert "moves from the start" in result.stderr
    assert "ok  1 < 2" in result.stdout


def test_a_typo_is_located_and_nothing_runs():
    result = dsl("run", program("show learn(Countr)"), status=2)
    assert result.stderr.startswith("p.dsl:9:16: error:")
    assert "^^^^^^" in result.stderr and "`Counter`" in result.stderr
    assert result.stdout == ""


def test_the_json_has_its_documented_shape():
    file = program(
        "show n * 2", "expect len(plan(Counter(n)).actions) == 2", head="experiment e(n in [2]):"
    )
    plan = {
        "stop": "found",
        "limit": None,
        "actions": ["up", "up"],
        "states": 3,
        "reaches_goal": True,
        "length": 2,
    }
    entries = [
        ("show", "show n * 2", "p.dsl:9:5", {"n * 2": 4}),
        ("plan", "plan(Counter(n))", "p.dsl:10:16", plan),
        ("expect", "len(plan(Counter(n)).actions) == 2", "p.dsl:10:12", {"left": 2, "right": 2}),
    ]
    assert json_of("run", file, "--seed", "3") == {
        "version": 1,
        "file": "p.dsl",
        "runs": [
            {
                "experiment": "e",
                "parameters": {"n": 2},
                "seed": 3,
                "outcome": "held",
                "error": None,
                "entries": [
                    {"kind": kind, "source": source, "place": place, "ok": True, "values": values}
                    for kind, source, place, values in entries
                ],
            }
        ],
    }
    assert "seconds" in json_of("run", file, "--timings")["runs"][0]


def test_the_seed_settles_the_output():
    file = program(
        "show learn(LittlePrince, method = diversity).senses", head="experiment e(i in 1..3):"
    )
    first, again, other = (dsl("run", file, "--seed", seed).stdout for seed in "112")
    assert first == again != other


def test_a_sweep_is_a_table_followed_by_its_failures():
    file = program("show n * n", "expect n != 10", head="experiment e(n in [2, 10]):")
    lines = dsl("run", file, status=1).stdout.splitlines()
    assert lines[1:4] == ["   n  n * n  outcome", "   2      4  held", "  10    100  failed"]
    assert lines[5] == "  e(n = 10)" and "FAILED" in lines[6]


def test_text_stays_text_in_csv_and_numbers_stay_numbers():
    texts = '["=1+1", "@x", " -2", "a,b"]'
    file = program("show -3", head=f"experiment e(t in {texts}):")
    rows = list(csv.DictReader(io.StringIO(dsl("run", file, "--csv", "-").stdout)))
    assert [row["t"] for row in rows] == ["'=1+1", "'@x", "' -2", "a,b"]
    assert {row["'-3"] for row in rows} == {"-3"}


def test_csv_keeps_each_call_of_a_run():
    file = program("show learn(LittlePrince).moves", "show learn(LittlePrince, seed = 5).moves")
    dsl("run", file, "--csv", "out.csv")
    [row] = csv.DictReader(io.StringIO(Path("out.csv").read_text()))
    assert row["learn.diversity"] == row["learn2.diversity"] == "4"
    assert row["learn2.moves"] == row["learn(LittlePrince, seed = 5).moves"]


def test_a_run_that_ends_in_an_error_leaves_earlier_files_alone():
    file = program('show load_dot("absent.dot").states')
    saved("r.html", "earlier"), saved("r.csv", "earlier")
    result = dsl("run", file, "--report", "r.html", "--csv", "r.csv", status=2)
    assert "cannot read absent.dot" in result.stderr
    assert Path("r.html").read_text() == Path("r.csv").read_text() == "earlier"
    assert "cannot read absent.dot" in Path("r.failed.html").read_text()


def test_a_file_that_an_experiment_loads_is_not_written_over():
    file = program('show load_examples("boards.csv").size')
    result = dsl("run", file, "--csv", saved("boards.csv", "mine"), status=2)
    assert "uses that file already" in result.stderr and Path("boards.csv").read_text() == "mine"


def test_too_large_a_sweep_is_refused():
    file = program("show a", head="experiment e(a in 1..1000, b in 1..1000):")
    assert "at most 100,000 runs" in dsl("run", file, status=2).stderr


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "absent.dsl"], "cannot read absent.dsl"),
        (["run", "."], "cannot read"),
        (["run", "p.dsl", "ee"], "did you mean `e`"),
        (["run", "p.dsl", "--report", "p.dsl"], "uses that file already"),
        (["run", "p.dsl", "--report", "no/r.html"], "there is no folder"),
        (["run", "p.dsl", "--results", "x" * 300], "too long"),
        (["run", "p.dsl", "--json", "--csv", "-"], "cannot share"),
        (["run", "p.dsl", "--jobs", "2", "--cluster", "x"], "not both"),
        (["run", "p.dsl", "--cluster", ""], "needs the address"),
        (["check", "std.worlds.sokobn"], "did you mean `std.worlds.sokoban`"),
        (["lern"], "did you mean `learn`"),
        (["play", "p.dsl:Countr"], "did you mean `Counter`"),
        (["play", "p.dsl:Counter(tp = 2)"], "argument:1:9: error"),
        (["play", "p.dsl:Counter(top = "], "never closed"),
        (["play", "p.dsl:len([1])"], "is not a world"),
        (["learn"], "give one of"),
        (["learn", "p.dsl:Counter", "--timeout", "nan"], "finite number of seconds"),
        (["learn", "p.dsl:Counter", "--resume"], "--record"),
        (["learn", "p.dsl:Counter", "--out", "m.png"], "must end in"),
        (["predict", __file__], "not a worldsdsl model"),
        (["induce", "p.dsl"], "declares no set of examples"),
        (["induce", "x.csv", "--shape", "3"], "6x7"),
        (["worlds", "sokobon"], "did you mean `sokoban`"),
    ],
)
def test_bad_input_names_its_cause(arguments, cause):
    program("expect true")
    assert cause in dsl(*arguments, status=2).stderr


def test_check_tells_of_every_file_and_gives_its_errors_as_json():
    good, bad = saved("good.dsl", COUNTER), saved("bad.dsl", COUNTER.replace("n -=", "m -="))
    result = dsl("check", bad, good, "std.operators", status=2)
    assert result.stdout.startswith("good.dsl: ok (1 world)\nstd.operators: ok")
    [error] = json_of("check", bad, status=2)["errors"]
    assert (error["file"], error["line"], error["column"]) == ("bad.dsl", 4, 29)


@pytest.mark.parametrize("name", COMMANDS)
def test_each_command_has_an_example_and_its_options_are_in_the_manual(name):
    text = dsl(name, "--help").stdout
    assert f"\n    dsl {name}" in text
    section = MANUAL.read_text(encoding="utf-8").split(f"\n## dsl {name}\n")[1].split("\n## ")[0]
    options = set(re.findall(r"^  (?:-\w, )?(--[\w-]+)", text, re.M)) - {"--help"}
    assert options <= set(re.findall(r"--[\w-]+", section))
