"""Tables and labelled boards. Labels come from scipy, never from an operator."""

import random
from functools import cache

import worldsdsl
from tests.benchmarks import concepts
from tests.operators.test_libraries import table
from worldsdsl.core.operators import OperatorTable

CONCEPTS = {concept.name: concept for concept in concepts.CONCEPTS + concepts.HARDER}


@cache
def boards(shape, count):
    rng = random.Random(0)
    return list(filter(concepts.legal, (concepts.random_grid(rng, *shape) for _ in range(count))))


def labelled(holds, grids):
    return [list(map("".join, grid)) for grid in grids], [bool(holds(grid)) for grid in grids]


@cache
def task(name):
    """A training set, and unseen boards."""
    holds, grids = CONCEPTS[name].holds, boards((6, 6), 400)
    return labelled(holds, grids[:240]), labelled(holds, grids[240:])


def agreement(concept, grids, labels):
    return concept.accuracy(worldsdsl.Examples.of(grids, labels))


def only(*names):
    kept = tuple(o for o in table("Induce2010").operators if o.name in names)
    return OperatorTable("Some", kept)


def without(*names):
    return only(*{o.name for o in table("Induce2010").operators} - set(names))


def written(folder, text, name="Mine"):
    """A table from a user's file."""
    path = folder / "mine.dsl"
    path.write_text(text, encoding="utf-8")
    return worldsdsl.load(path).operators(name)


def names_in(concept):
    return {part.name for part in concept.term.parts()}
