"""The default search."""

import json
import random
import re
import tracemalloc
from importlib.resources import files
from itertools import product

import pytest
from click.testing import CliRunner

from tests.induce.support import (
    CONCEPTS,
    agreement,
    boards,
    labelled,
    only,
    table,
    task,
    without,
    written,
)
from worldsdsl import InputError, induce, load_concept
from worldsdsl.cli.main import dsl

LINES = """
from std.operators import Induce2010

def three(m: Mask, down: Dir, right: Dir) -> bool:
    let two = m & shift(shift(m, down), right)
    return any(two & shift(shift(two, down), right))

operators Lines extends Induce2010:
    op FullRow(m: Mask) -> bool = any(~(flood(~m, east) | flood(~m, west)))
    op FullColumn(m: Mask) -> bool = any(~(flood(~m, north) | flood(~m, south)))
    op Diagonal(m: Mask) -> bool = three(m, south, east)
    op Antidiagonal(m: Mask) -> bool = three(m, south, west)
"""


def noise(count):
    rng = random.Random(0)
    return labelled(lambda _: rng.random() < 0.5, boards((6, 6), 400)[:count])


@pytest.mark.parametrize(
    "name",
    ["no_trees", "one_cluster", "both_or_neither", "largest_meet", "three_part", "f2_and_box"],
)
def test_concepts_hold_on_unseen_boards(name):
    train, test = task(name)
    concept = induce(*train)
    assert (concept.stop, concept.disagreements, concept.warnings) == ("solved", (), ())
    assert agreement(concept, *train) == 1
    assert agreement(concept, *test) >= 0.99


def test_sizes_may_be_mixed_and_larger_than_a_word():
    holds = CONCEPTS["f2"].holds
    grids = [grid for shape in [(3, 4), (9, 9), (2, 35)] for grid in boards(shape, 50)]
    concept = induce(*labelled(holds, grids))
    assert agreement(concept, *labelled(holds, boards((13, 11), 30))) == 1


def test_the_answer_fits_examples_beyond_those_first_searched():
    grids, labels = labelled(CONCEPTS["three_part"].holds, boards((4, 4), 900))
    assert induce(grids, labels).predict(grids) == labels


@pytest.mark.parametrize(
    ("holds", "size"),
    [
        (lambda a, b, c, d, x, y: c, 0),
        (lambda a, b, c, d, x, y: (a and b) or (c and not d), 4),
        (lambda a, b, c, d, x, y: (a and x + y == 5) or (b and x < y), 6),
    ],
)
def test_numeric_and_boolean_sensors(holds, size):
    readings = list(product(*[[False, True]] * 4, range(6), range(6)))
    rows = [dict(zip("abcdxy", each, strict=True)) for each in readings]
    labels = [holds(*each) for each in readings]
    concept = induce(rows, labels, table("Arithmetic"))
    assert concept.predict(rows) == labels
    assert concept.size <= size


def test_tolerance_names_the_wrong_labels():
    (grids, labels), test = task("f1")
    flipped = (7, 100, 200)
    noisy = [label != (row in flipped) for row, label in enumerate(labels)]
    concept = induce(grids, noisy, tolerance=0.02, timeout=0.3)
    assert (concept.stop, concept.disagreements) == ("solved", flipped)
    assert "numbers 8, 101, 201" in concept.account
    assert agreement(concept, *test) == 1


def test_synonyms_differ_and_all_fit():
    grids, labels = task("f1")[0]
    concept = induce(grids, labels, synonyms=3)
    assert len({str(concept), *concept.synonyms}) == 4
    for term in concept.alternatives:
        assert term.size >= concept.size
        assert type(concept)(term, "solved", "").predict(grids) == labels


def test_names_of_operators_change_nothing(tmp_path):
    text = files("worldsdsl.stdlib").joinpath("operators.dsl").read_text(encoding="utf-8")
    names = sorted({operator.name for operator in table("Induce2010").operators})

    def renamed(text):
        return re.sub(rf"\b({'|'.join(names)})\b", lambda m: f"Op{99 - names.index(m[0])}", text)

    train = task("three_part")[0]
    ours, theirs = induce(*train), induce(*train, written(tmp_path, renamed(text), "Induce2010"))
    assert (renamed(str(ours)), ours.candidates) == (str(theirs), theirs.candidates)


def test_more_time_changes_no_finished_answer():
    train = task("f2_and_box")[0]
    assert induce(*train, timeout=5) == induce(*train, timeout=5000)


def test_tic_tac_toe_from_200_boards(shared, tmp_path, monkeypatch):
    lines = (shared / "data/boards/tictactoe.jsonl").read_text().splitlines(keepends=True)
    random.Random(0).shuffle(lines)
    monkeypatch.chdir(tmp_path)
    for name, text in [("a.jsonl", lines[:200]), ("b.jsonl", lines[200:]), ("l.dsl", [LINES])]:
        (tmp_path / name).write_text("".join(text))
    command = "induce a.jsonl --operators l.dsl:Lines --test b.jsonl --json"
    result = CliRunner().invoke(dsl, command.split(), catch_exceptions=False)
    assert json.loads(result.stdout)["test"]["right"] == 758


def test_a_concept_has_a_value_on_every_example(tmp_path):
    mine = written(tmp_path, "operators Mine:\n    op Divides(n: int) -> bool = 6000 % n == 0")
    numbers = [*range(1, 3000), 0]
    labels = [n > 0 and 6000 % n == 0 for n in numbers]
    rows = [{"n": n} for n in numbers]
    assert induce(rows, labels, mine).stop == "exhausted"
    assert induce(rows[:-1], labels[:-1], mine).predict(rows) == labels


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_time_budget_ends_a_search_with_its_best_guess(method, clock, tmp_path):
    grids, labels = noise(200)
    concept = induce(grids, labels, timeout=0.2, method=method)
    assert clock.monotonic() < 0.21
    assert (concept.stop, concept.cause, concept.smallest) == ("budget", "budget", False)
    concept.save(tmp_path / "guess.json")
    assert concept.limit == load_concept(tmp_path / "guess.json").limit == "time"
    guesses = concept.predict(grids)
    assert concept.disagreements == tuple(i for i in range(200) if guesses[i] != labels[i])
    assert f"wrong on {len(concept.disagreements)} of 200" in concept.account


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_memory_budget_holds(method):
    examples = noise(200)
    induce(*examples, timeout=0.05)
    tracemalloc.start()
    try:
        induce(*examples, timeout=1, megabytes=32, method=method)
        assert tracemalloc.get_traced_memory()[1] < 32 * 2**20
    finally:
        tracemalloc.stop()


def test_an_interrupt_gives_the_best_guess():
    def interrupt(status):
        raise KeyboardInterrupt

    concept = induce(*noise(200), progress=interrupt)
    assert concept.stop == "interrupted"
    assert len(concept.disagreements) < 100


def test_a_failure_names_its_likely_cause():
    few = only("Change", "Put4Neighbors", "ObjConj", "TValExists")
    grids, labels = task("f1")[0]
    concept = induce(grids, [not labels[0], *labels[1:]], few, max_depth=4)
    assert (concept.cause, concept.disagreements) == ("examples", (0,))
    concept = induce(grids, labels, only("Change", "TValExists"))
    assert (concept.stop, concept.cause) == ("exhausted", "operators")


def test_libraries_are_checked_first():
    train = task("no_trees")[0]
    with pytest.raises(InputError, match=r"no route from the inputs \(P: Map\) to bool"):
        induce(*train, only("Change", "CountTVal"))
    concept = induce(*train, only("Change", "TValExists", "Negation", "CountTVal", "MaxComponent"))
    assert concept.warnings == (
        "CountTVal(Mask) -> int is of no use: no route leads from its result to bool",
        "MaxComponent(list[Mask]) -> list[bool] can never apply: nothing gives a list[Mask]",
    )
    warnings = induce([{"s": 0}, {"s": 3}], [0, 1], without()).warnings
    assert sum("nothing gives a Mask" in warning for warning in warnings) == 1


def test_slips_with_a_concept_are_named(tmp_path):
    grids = [["x"], ["o"]]
    concept = induce(grids, [1, 0])
    with pytest.raises(InputError, match="takes Examples"):
        concept.accuracy(grids)
    with pytest.raises(InputError, match="use save_svg"):
        concept.save(tmp_path / "concept.svg")


@pytest.mark.parametrize(
    ("grids", "labels", "options", "message"),
    [
        ([["A"], ["B"]], [1, 1], {}, "all 2 examples are positive"),
        ([["A"], ["B"], ["A"]], [1, 1, 0], {}, "examples 1 and 3 are the same"),
        ([["A"], ["B"], ["C"]], [1, 0, 0], {"tolerance": 0.4}, "ignore all 1 positive"),
        ([["A"], ["B"]], [1], {}, "2 examples but 1 labels"),
        ([["A"], ["B"]], [1, 2.5], {}, "example 2 has the label 2.5"),
        ([["A"], ["B", "BB"]], [1, 0], {}, "row 2 has 2 cells"),
        ([{"true": 1}, {"true": 2}], [1, 0], {}, "cannot be named true"),
        ([["A"], ["B"]], [1, 0], {"tolerance": 0.5}, "tolerance"),
        ([["A"], ["B"]], [1, 0], {"timeout": 0}, "timeout"),
        ([["A"], ["B"]], [1, 0], {"megabytes": 31}, "memory"),
        ([["A"], ["B"]], [1, 0], {"max_depth": 0}, "max_depth"),
        ([["A"], ["B"]], [1, 0], {"method": "fast"}, "no method 'fast'"),
        ([["A"], ["B"]], [1, 0], {"operators": "Spatial"}, "program.operators"),
    ],
)
def test_bad_input_is_refused(grids, labels, options, message):
    with pytest.raises(InputError, match=message):
        induce(grids, labels, **options)
