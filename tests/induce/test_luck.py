"""A fit is solved only when the labels bear it out."""

import json
import random
from itertools import combinations, product
from math import log2
from pathlib import Path

import numpy as np
import pytest
from click.testing import CliRunner
from scipy import ndimage

from tests.induce.support import agreement, boards, labelled, only, table, task
from worldsdsl import induce, load_concept
from worldsdsl.cli.main import dsl
from worldsdsl.core.examples import read_inputs
from worldsdsl.core.operators import BOOL
from worldsdsl.engines.induce.ambiguity import _recombined
from worldsdsl.engines.induce.description_length import Code, label_bits
from worldsdsl.engines.induce.vocabulary import Vocabulary

HERE = Path(__file__).parent


def coin_flips(count, seed):
    rng = random.Random(seed)
    return labelled(lambda _: rng.random() < 0.5, rng.sample(boards((6, 6), 400), count))


@pytest.mark.parametrize(("count", "seed"), list(product([12, 20, 30], range(3))))
def test_coin_flips_are_unsure(count, seed):
    grids, labels = coin_flips(count, seed)
    concept = induce(grids, labels, timeout=0.3)
    assert (concept.stop, concept.fits, concept.predict(grids)) == ("unsure", True, labels)
    assert concept.luck > 0.05
    assert f"About {concept.more_examples} more examples" in concept.account


def test_copies_are_no_evidence():
    grids, labels = coin_flips(12, 0)
    concept = induce(grids * 15, labels * 15, timeout=0.3)
    assert concept.stop == "unsure"
    assert "12 different examples" in concept.account


def test_a_tolerance_is_no_way_round():
    assert induce(*coin_flips(30, 0), tolerance=0.2, timeout=0.3).stop == "unsure"


@pytest.mark.parametrize("method", ["default", "paper"])
def test_about_as_many_more_examples_as_it_asks_for_settle_it(method):
    grids, labels = task("f1")[0]
    library = only("Change", "Put4Neighbors", "ObjConj", "ObjDisj", "TValExists", "Negation")
    few = induce(grids[:12], labels[:12], library, method=method, max_depth=4)
    assert few.stop == "unsure"
    count = 12 + 2 * few.more_examples
    settled = induce(grids[:count], labels[:count], library, method=method, max_depth=4)
    assert (settled.stop, settled.more_examples, settled.account) == ("solved", 0, "")
    assert settled.luck < 0.05


def test_patches_over_wrong_labels_are_unsure():
    grids, labels = task("f1")[0]
    wrong = [label != (row % 80 == 0) for row, label in enumerate(labels)]
    concept = induce(grids, wrong, timeout=4)
    assert concept.stop == "unsure"
    assert "is wrong on only" in concept.account


def test_nothing_is_unseen_when_every_case_is_there():
    rows = [{"a": a, "b": b} for a, b in product([False, True], repeat=2)]
    assert induce(rows, [0, 0, 0, 1]).stop == "solved"
    assert induce(rows[1:], [0, 0, 1]).stop == "unsure"
    dice = [{"face": face} for face in range(1, 7)]
    high = [row["face"] > 4 for row in dice]
    assert induce(dice, high, table("Arithmetic")).stop == "unsure"
    assert induce(dice * 5, high * 5, table("Arithmetic")).stop == "solved"


def test_two_short_fits_that_differ_on_likely_inputs_are_unsure():
    """No example has equal readings, so `a < b` and `not b < a` both fit."""
    pairs = list(product(range(9), repeat=2))

    def learned(pairs):
        rows = [{"a": a, "b": b} for a, b in pairs]
        return induce(rows, [a < b for a, b in pairs], table("Arithmetic"), synonyms=1)

    concept = learned([(a, b) for a, b in pairs if a != b])
    assert (concept.stop, "fits as well" in concept.account) == ("unsure", True)
    assert learned(pairs).stop == "solved"


def test_crossed_grids_keep_their_shapes_and_their_one_agent():
    grids = [list(map("".join, g)) for shape in [(3, 4), (9, 9)] for g in boards(shape, 20)]
    crossed = _recombined(read_inputs(grids), random.Random(0))["P"]
    planes = (plane.to_arrays() for plane in crossed.planes.values())
    for layers in zip(*planes, strict=True):
        assert layers[0].shape in [(3, 4), (9, 9)]
        assert (np.sum(layers, axis=0) == 1).all()
    assert set(crossed.cells("A").count().tolist()) == {1}
    assert len({board.tobytes() for board in crossed.cells("B").to_arrays()}) > 2 * len(grids)


def test_label_bits_count_the_shuffles_of_any_classes():
    labels = np.array(list("aabcc"))
    assert label_bits(labels, np.zeros(5)) == pytest.approx(log2(30))
    assert label_bits(labels, np.array([0, 0, 0, 1, 1])) == pytest.approx(log2(3))
    assert label_bits(labels, labels) == pytest.approx(0)
    pairs = len(list(combinations(range(9), 2)))
    assert label_bits(np.arange(9) < 2, np.zeros(9)) == pytest.approx(log2(pairs))


def test_the_code_meets_krafts_inequality():
    library = only("Change", "Put4Neighbors", "ObjConj", "TValExists", "Negation", "Conjunction")
    vocabulary = Vocabulary(library, read_inputs([["AB"]]))
    terms = set(vocabulary.inputs)
    for _ in range(4):
        terms |= {
            member.on(*arguments)
            for operator, members in vocabulary.members.items()
            for arguments in product(*([t for t in terms if t.sort == s] for s in operator.inputs))
            for member in members
        }
    code = Code(vocabulary, 1)
    assert 0.2 < sum(2 ** -code.bits(term) for term in terms if term.sort == BOOL) <= 1


def shut_in():
    """One example for each cell: whether walls shut it in."""
    rng, rows, labels = np.random.default_rng(0), [], []
    for side in (9, 10, 12):
        walls = rng.random((side, side)) < 0.55
        holes = ndimage.binary_fill_holes(walls) & ~walls
        for cell in np.eye(side * side, dtype=bool).reshape(-1, side, side):
            rows.append({"walls": walls, "here": cell})
            labels.append(holes[cell][0])
    return rows, labels


def test_a_small_concept_is_found_before_a_patchwork_is_accepted():
    rows, labels = shut_in()
    concept = induce(rows, labels, table("Spatial"), timeout=60)
    assert (concept.stop, concept.size <= 3, agreement(concept, rows, labels)) == (
        "solved",
        True,
        1,
    )


def test_a_large_fit_is_unsure_until_the_small_sizes_are_finished():
    train = task("cluster_and_f1")[0]
    timeouts = (0.25 * 2**doubling for doubling in range(10))
    found = (induce(*train, table("Spatial"), timeout) for timeout in timeouts)
    first = next(concept for concept in found if concept.fits)
    assert (first.stop, first.more_examples) == ("unsure", 0)
    assert "More time" in first.account
    assert next(concept for concept in found if concept.stop != "unsure").stop == "solved"


def test_the_command_exits_1_and_saves_the_concept(tmp_path):
    path = tmp_path / "krk.json"
    options = ["--operators", "std.spatial:Spatial", "--timeout", "3", "--json", "-o", str(path)]
    result = CliRunner().invoke(dsl, ["induce", str(HERE / "krk20.jsonl"), *options])
    found, saved = json.loads(result.stdout), load_concept(path, table("Spatial"))
    assert (result.exit_code, found["stop"], saved.stop) == (1, "unsure", "unsure")
    assert (saved.luck, saved.more_examples) == (found["luck"], found["more_examples"])


def test_an_unsure_concept_fails_no_experiment(tmp_path):
    path = tmp_path / "few.dsl"
    path.write_text(
        "from std.worlds.boxes import Boxes\n"
        "experiment few:\n"
        "    let concept = induce(sample(Boxes, 8))\n"
        "    expect concept.size > 0\n"
    )
    result = CliRunner().invoke(dsl, ["run", str(path)])
    assert (result.exit_code, "It is unsure" in result.stdout) == (0, True)


@pytest.mark.parametrize("name", ["solved", "tolerant", "lucky", "exhausted"])
def test_concepts_saved_by_the_first_release_load_whole(name, tmp_path):
    """That release wrote these files, and its answers."""
    path = HERE / "version1" / f"{name}.json"
    answers = json.loads((HERE / "version1" / "answers.json").read_text())
    concept, then = load_concept(path), answers["concepts"][name]
    assert concept.predict(answers["grids"]) == [bit == "1" for bit in then["predictions"]]
    assert (concept.synonyms, concept.luck) == (then["synonyms"], None)
    concept.save(tmp_path / "again.json")
    again = json.loads((tmp_path / "again.json").read_text())
    assert again.items() >= (json.loads(path.read_text()) | {"version": 2}).items()
