"""Concepts as text, and as files."""

import json
import random
from contextlib import suppress
from dataclasses import replace

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import worldsdsl
from tests.benchmarks.induce_random import Sampler
from tests.induce.support import table, task, written
from worldsdsl import Concept, InputError, induce, load_concept
from worldsdsl.core.examples import read_inputs
from worldsdsl.engines.induce.terms import Evaluator
from worldsdsl.engines.induce.vocabulary import Vocabulary

WORLD = """
from std.arithmetic import Arithmetic
from std.spatial import Spatial

operators Mixed extends Spatial, Arithmetic without And, Or, Not, Iff:
    op Twice(n: int) -> int = 2 * n

world Shaken:
    type Cell = grid(3, 4)
    type Thing = empty "." | box "B" | quote '"'
    state board: Thing[Cell] = random
    state marks: bool[Cell] = random
    state here: Cell = random
    state coins: 0..9 = random
    state lamps: bool[0..1] = random
    action shake: coins = random
{sensors}
    goal {goal}
"""
COUNTING = """
operators Mine:
    op Next(n: int) -> int = n + 1
    op Zero(n: int) -> bool = n == 0
"""
SENSORS = {
    "a grid": ["view = board"],
    "several": ["view = board", "a = coins", "m = marks", "at = here", "lit(i: 0..1) = lamps[i]"],
}


def shaken(folder, sensors, goal="true"):
    lines = "\n".join(f"    sensor {sensor}" for sensor in sensors)
    (folder / "w.dsl").write_text(WORLD.format(sensors=lines, goal=goal), encoding="utf-8")
    return worldsdsl.load(folder / "w.dsl")


def random_concepts(operators, percepts, count):
    """Each is true of some percepts and false of others, and has a value on all."""
    inputs = read_inputs(percepts)
    sampler, evaluator = Sampler(Vocabulary(operators, inputs), random.Random(0)), Evaluator(inputs)
    while count:
        term = sampler.term("bool", 3 + count % 7)
        column, defined, _ = evaluator.value(term)
        if column.any() and not column.all() and (defined is None or defined.all()):
            count -= 1
            yield Concept(evaluator.frozen(term), "solved", operators.name)


@pytest.mark.parametrize("sensors", SENSORS.values(), ids=SENSORS)
def test_a_printed_concept_is_the_same_as_a_goal(sensors, tmp_path):
    program = shaken(tmp_path, sensors)
    examples = worldsdsl.sample(program.world("Shaken"), 20, "count(cells(board, box)) > 3")
    for concept in random_concepts(program.operators("Mixed"), examples.percepts, 8):
        world = shaken(tmp_path, sensors, concept).world("Shaken")
        labelled = worldsdsl.sample(world, 8)
        assert concept.predict(labelled) == labelled.labels.tolist(), concept


def test_shared_parts_are_named():
    assert str(induce(*task("f2")[0])).startswith('let a = SplitToGroups4(Change{"B"}(P)) in ')


def test_predictions_need_the_sensors_that_the_concept_reads():
    concept = induce(*task("f1")[0])
    assert concept.predict([]) == []
    with pytest.raises(InputError, match="reads P: Map, but the examples have n: int"):
        concept.predict([{"n": 1}])


def test_saved_concepts_round_trip(tmp_path):
    grids, labels = task("f1")[0]
    spatial, path = table("Spatial"), tmp_path / "concept.json"
    found = induce(grids, labels, spatial, synonyms=2)
    doubted = replace(found, stop="budget", cause="examples", disagreements=(3,), warnings=("?",))
    for concept in [found, doubted, *random_concepts(spatial, grids[:20], 25)]:
        concept.save(path)
        loaded = load_concept(path, spatial)
        assert (loaded, str(loaded)) == (concept, str(concept))


@pytest.mark.parametrize("method", ["default", "paper"])
def test_the_longest_chain_that_can_be_found_can_be_saved(method, tmp_path):
    counting = written(tmp_path, COUNTING)
    near, far = (
        induce([{"n": -n}, {"n": 1}], [1, 0], counting, 1000, method=method) for n in (99, 999)
    )
    assert (near.depth, far.stop) == (100, "budget")
    near.save(tmp_path / "near.json")
    assert str(load_concept(tmp_path / "near.json", counting)) == str(near)


@pytest.fixture(scope="module")
def saved(tmp_path_factory):
    path = tmp_path_factory.mktemp("saved") / "concept.json"
    induce(*task("cluster_and_f1")[0]).save(path)
    return path


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ('"version":2', '"version":3', "upgrade worldsdsl"),
        ("worldsdsl concept", "worldsdsl model", "not a worldsdsl concept"),
        ("Induce2010", "Mine", "learned with the operators Mine"),
        ('"name":"ObjConj"', '"name":"Meet"', "has no Meet"),
        ('"arguments":[0]', '"arguments":[9]', "uses a later one"),
        ('"fitted":[1]', '"fitted":[1,2]', "wrong fitted constants"),
        ('"fitted":[1]', '"fitted":[true]', "wrong fitted constants"),
    ],
)
def test_a_damaged_file_is_refused(saved, tmp_path, old, new, message):
    path = tmp_path / "damaged.json"
    path.write_text(saved.read_text().replace(old, new))
    with pytest.raises(InputError, match=message):
        load_concept(path)


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)):
        yield node, key
        if isinstance(node[key], dict | list):
            yield from places(node[key])


ODDITIES = [None, True, -1, 0, 1, 2**63, "", "bool", "Mask", "P", "true", [], [0], [0, 1], {}]


@settings(max_examples=150)
@given(st.lists(st.tuples(st.integers(0, 999), st.sampled_from(ODDITIES)), min_size=1, max_size=2))
def test_any_damage_gives_an_error_or_a_concept_that_works(saved, changes):
    file = json.loads(saved.read_text())
    spots = list(places(file["terms"][0]))
    for number, value in changes:
        node, key = spots[number % len(spots)]
        node[key] = value
    path = saved.with_name("fuzzed.json")
    path.write_text(json.dumps(file))
    with suppress(InputError):
        concept = load_concept(path)
        assert concept.predict([["AB", "T."]]) in ([True], [False])
        assert str(concept)
