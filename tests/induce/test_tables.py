"""Tables as people have them: noisy, with identifiers, dates and text, of many rows and classes."""

import csv
import datetime
import json

import numpy as np
import pytest
from click.testing import CliRunner
from hypothesis import given, settings
from hypothesis import strategies as st

from worldsdsl import induce, load_concept, load_examples
from worldsdsl.cli.main import dsl
from worldsdsl.core.errors import InputError


def measured(count, seed=0, noise=0.0):
    rng = np.random.default_rng(seed)
    rows = rng.normal(size=(count, 4)).round(3)
    truths = ((rows[:, 0] > 0.3) & (rows[:, 1] < 0.5)) | (rows[:, 2] > 1.2)
    return rows, truths ^ (rng.random(count) < noise)


def right(concept, rows, labels):
    return np.mean(np.array(concept.predict(rows)) == labels)


def written(path, **columns):
    with path.open("w", newline="") as file:
        csv.writer(file).writerows([columns, *zip(*columns.values(), strict=True)])
    return str(path)


@pytest.mark.parametrize("names", [(False, True), ("elm", "oak")])
def test_noisy_labels_give_the_rule_beneath_them(names, tmp_path):
    (rows, truths), (unseen, wanted) = measured(500, noise=0.1), measured(1000, 1)
    concept = induce(rows, np.array(names)[truths.astype(int)])
    assert (concept.stop, concept.fits, concept.limit) == ("approximate", False, None)
    assert concept.size <= 7 and 30 < len(concept.disagreements) < 70
    assert right(concept, unseen, np.array(names)[wanted.astype(int)]) > 0.97
    concept.save(tmp_path / "concept.json")
    assert load_concept(tmp_path / "concept.json") == concept


def test_a_tolerance_is_insisted_on():
    rows, truths = measured(80)
    truths[[5, 50]] ^= True
    assert induce(rows, truths).stop == "approximate"
    exact = induce(rows, truths, tolerance=0, timeout=1)
    assert (exact.stop, exact.disagreements) == ("unsure", ())


def test_noise_alone_is_not_approximated():
    rows, coins = measured(100)[0], np.random.default_rng(1).random(100) < 0.5
    assert induce(rows, coins, timeout=1).stop in ("unsure", "budget")


def test_rows_that_clash_are_outvoted_unless_there_is_a_tolerance():
    rng = np.random.default_rng(0)
    rows = rng.integers(4, size=(300, 2))
    labels = (rows[:, 0] > 1) ^ (rng.random(300) < 0.1)
    assert right(induce(rows, labels), rows, rows[:, 0] > 1) == 1
    with pytest.raises(InputError, match="different labels"):
        induce(rows, labels, tolerance=0)


def test_cuts_suit_more_rows_than_they_were_first_fitted_to():
    concept = induce(*measured(12_000))
    assert (concept.stop, concept.size) == ("solved", 5)


def test_each_of_many_classes_gets_a_rule():
    numbers = np.random.default_rng(0).integers(150, size=(300, 1))
    labels = [f"band {n // 10}" for n in numbers[:, 0]]
    assert induce(numbers.tolist(), labels, timeout=4).fits


@pytest.mark.parametrize(
    "rule", [lambda a, b: 12 * a - 5 * b + 40, lambda a, b: a * b + (17 if a > 9 else 0)]
)
def test_the_constants_of_a_formula_are_solved_for(rule):
    rows, unseen = np.random.default_rng(0).integers(20, size=(2, 150, 2)).tolist()
    concept = induce(rows, [rule(*row) for row in rows])
    assert concept.predict(unseen) == [rule(*row) for row in unseen]


def test_identifiers_and_text_are_left_out_and_dates_are_ordered(tmp_path):
    days = [datetime.date(2023, 11, 1) + datetime.timedelta(7 * n % 120) for n in range(300)]
    days.sort()
    path = written(
        tmp_path / "table.csv",
        OrderId=range(300),
        code=[f"C-{n}" for n in range(300)],
        note=[f'{n} boxes, "fragile"' for n in range(300)],
        sent=days,
        label=[int(day.year > 2023) for day in days],
    )
    concept = induce(load_examples(path, sensors=True))
    assert [warning.split()[0] for warning in concept.warnings] == ["OrderId", "code", "note"]
    asked = [{"sent": datetime.date(2023, 12, 31)}, {"sent": datetime.date(2024, 1, 1)}]
    assert concept.predict(asked) == [False, True]


def test_a_column_that_counts_sorted_rows_solves_nothing():
    rows, truths = measured(120, noise=0.2)
    order = np.argsort(truths)

    def learned(heading):
        table = [{heading: n, "x": x} for n, x in enumerate(rows[order, 0].tolist())]
        return induce(table, truths[order], timeout=1)

    assert learned("case_no").warnings[0].startswith("case_no is left out")
    concept = learned("patient")
    assert (concept.stop, "patient counts the rows" in concept.account) == ("unsure", True)


def test_noisy_whole_numbers_end_approximate():
    rows, truths = measured(400, noise=0.05)
    concept = induce((rows * 1000).astype(int), truths, timeout=1)
    assert (concept.stop, concept.size <= 7) == ("approximate", True)


def test_a_trial_that_was_cut_off_gives_no_accuracy():
    numbers = np.random.default_rng(0).integers(150, size=(300, 1))
    labels = [f"band {n // 10}" for n in numbers[:, 0]]
    found = [induce(numbers, labels, timeout=0.1 * 2**n, hold_back=True) for n in range(5)]
    assert any(concept.held_back is None for concept in found)
    for concept in found:
        assert (concept.held_back or 1) > right(concept, numbers, labels) / 2


def test_few_rows_leave_several_cuts_unsure():
    few, many = (induce(*measured(count), tolerance=0) for count in (140, 400))
    assert (few.stop, few.size, many.stop, many.size) == ("unsure", 5, "solved", 5)


def test_a_name_is_known_among_numbers_and_among_many_others():
    rows = [{"doors": doors, "n": n} for doors in ("2", "4", "more") for n in range(9)]
    concept = induce(rows, [row["doors"] == "4" for row in rows])
    assert concept.predict([{"doors": 4}, {"doors": 2}, {"doors": None}]) == [True, False, False]
    asked = [{"doors": str(n), "n": 0} for n in range(600)]
    assert np.flatnonzero(concept.predict(asked)).tolist() == [4]


def test_measurements_are_not_taken_for_boards_and_are_classified_as_sensors(tmp_path):
    rows, truths = measured(120)
    path = written(tmp_path / "t.csv", **dict(zip("abcd", rows.T, strict=True)), label=1 * truths)
    with pytest.raises(InputError, match="give --sensors"):
        load_examples(path)
    induce(load_examples(path, sensors=True), tolerance=0).save(tmp_path / "concept.json")
    run = CliRunner().invoke(dsl, ["classify", str(tmp_path / "concept.json"), path, "--json"])
    assert json.loads(run.stdout)["predictions"] == truths.tolist()


COLUMNS = [
    st.integers(-(10**12), 10**12),
    st.floats(-1e6, 1e6).map(lambda x: round(x, 2) + 0.125),
    st.dates(),
    st.sampled_from(["red", "dark red", 'say "hi"', "a,b;c", "é"]),
]


@settings(max_examples=40, derandomize=True)
@given(st.lists(st.tuples(*(st.none() | each for each in COLUMNS)), min_size=4, max_size=8))
def test_a_table_is_read_as_it_was_written(tmp_path_factory, rows):
    columns = dict(zip(["count", "size", "day", "hue"], zip(*rows, strict=True), strict=True))
    path = tmp_path_factory.mktemp("tables") / "table.csv"
    labels = [number % 2 for number in range(len(rows))]
    examples = load_examples(written(path, **columns, label=labels), sensors=True)
    assert [tuple(percept.values()) for percept in examples.percepts] == rows


def test_a_huge_file_is_refused_unread(tmp_path, monkeypatch):
    monkeypatch.setattr("worldsdsl.interop.examples.reading.MAX_BYTES", 10)
    with pytest.raises(InputError, match="may take at most"):
        load_examples(written(tmp_path / "table.csv", n=range(9), label=range(9)), sensors=True)
