"""Saved concepts, and the examples and operators that a search is given."""

from collections.abc import Iterable
from functools import cache

from ..core.errors import InputError
from ..core.examples import Examples, Percept, is_table
from ..core.files import FilePath
from ..core.operators import BOOL, GRIDS, OperatorTable, is_list, sort_of
from ..engines.induce.concept import Concept
from .program import load

_STANDARD = {
    "Induce2010": "std.operators",
    "Spatial": "std.spatial",
    "Arithmetic": "std.arithmetic",
    "Objects": "std.objects",
    "Transforms": "std.transforms",
}


def load_concept(path: FilePath, operators: OperatorTable | None = None) -> Concept:
    """Read a saved concept. Give the operators that it was learned with, unless standard."""
    from ..engines.induce import saved

    return saved.load_concept(
        path,
        lambda name: (
            _standard(name)
            if operators is None and name in _STANDARD
            else table_or_default(operators)
        ),
    )


def examples_of(grids: Iterable[Percept] | Examples, rewards: Iterable[object] | None) -> Examples:
    if isinstance(grids, Examples):
        if rewards is not None:
            raise InputError("Examples hold their own rewards; give a library as operators=")
        return grids
    if rewards is None:
        raise InputError("give grids and their rewards, or Examples from sample or load_examples")
    return Examples.of(grids, rewards)


def table_or_default(operators: object, examples: Examples | None = None) -> OperatorTable:
    if operators is None:
        return _standard(_suited_to(examples) if examples else "Induce2010")
    if not isinstance(operators, OperatorTable):
        raise InputError(f"operators must come from program.operators(NAME), not be {operators!r}")
    return operators


def _suited_to(examples: Examples) -> str:
    if examples.sort in GRIDS:
        return "Transforms"
    sorts = {examples.sort, *map(sort_of, examples.inputs.values())}
    if is_table(examples.inputs) and any(map(is_list, sorts)):
        return "Objects"
    return "Arithmetic" if is_table(examples.inputs) and sorts != {BOOL} else "Induce2010"


@cache
def _standard(name: str) -> OperatorTable:
    return load(_STANDARD[name]).operators(name)
