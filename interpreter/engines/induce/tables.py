"""What is particular to examples that are the rows of a table."""

import re
from dataclasses import replace
from random import Random

import numpy as np

from ...core.boards import Ints
from ...core.columns import Column, Maps
from ...core.examples import Examples, is_table
from ...core.operators import FLOAT, GRIDS, INT, TEXT, sort_of
from . import tuning
from .terms import Term

_IDENTIFIER = re.compile(r"(^|[\W_])(?i:id|index|no|nr|row|serial)$|[a-z](Id|ID|No)$")
_FEWEST_NAMED = 20  # rows; among fewer, any column may be all different
_UNIQUE = 0.8  # of the rows: with so many different names, few would ever be seen again


def is_large_table(examples: Examples) -> bool:
    """With enough rows to tell a rule from noise."""
    enough = len(examples) >= tuning.LEAST_ROWS
    return enough and examples.sort not in GRIDS and is_table(examples.inputs)


def has_measurements(examples: Examples) -> bool:
    return FLOAT in map(sort_of, examples.inputs.values())


def without_identifiers(examples: Examples) -> tuple[Examples, tuple[str, ...]]:
    """And a warning for each. They could only tell the rows apart, or give away their order."""
    names = [name for name, column in examples.inputs.items() if _identifies(name, column)]
    inputs = {name: column for name, column in examples.inputs.items() if name not in names}
    if not inputs:
        return examples, ()
    warnings = (f"{name} is left out: it reads as an identifier or as free text" for name in names)
    return replace(examples, inputs=inputs), tuple(warnings)


def _identifies(name: str, column: Column) -> bool:
    if len(column) < _FEWEST_NAMED:
        return False
    if isinstance(column, Maps):
        return is_table({name: column}) and len(column.planes) > _UNIQUE * len(column)
    if sort_of(column) == INT and _IDENTIFIER.search(name):
        return len(np.unique(column)) == len(column)
    return sort_of(column) == TEXT


def telling_counter(examples: Examples, concept: Term) -> str | None:
    """The first of several columns, if the concept reads it and it would fit any sorted labels."""
    (name, column), *others = examples.inputs.items()
    if not others or Term(name, INT) not in concept.parts() or not is_large_table(examples):
        return None
    runs = 1 + np.count_nonzero(examples.labels[1:] != examples.labels[:-1])
    grouped = runs == len(np.unique(examples.labels)) < len(examples) / 2
    return name if grouped and (np.diff(column) == 1).all() else None


def balanced(labels: Column, most: int, rng: Random) -> Ints:
    """Up to `most` rows at random, as many of each label as can be."""
    if len(labels) <= tuning.NEARLY_ALL * most:
        return np.arange(len(labels))
    _, classes, counts = np.unique(labels, return_inverse=True, return_counts=True)
    groups = np.split(np.argsort(classes, kind="stable"), counts.cumsum()[:-1])
    rows: list[int] = []
    for done, group in enumerate(sorted(groups, key=len)):
        rows += rng.sample(
            group.tolist(), min(len(group), (most - len(rows)) // (len(groups) - done))
        )
    return np.sort(rows)
