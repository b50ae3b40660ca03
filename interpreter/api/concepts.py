"""Saved concepts, and the examples and operators that a search is given."""

from collections.abc import Iterable
from functools import cache

from ..core.errors import InputError
from ..core.examples import Examples, Percept
from ..core.files import FilePath
from ..core.operators import OperatorTable
from ..engines.induce.concept import Concept
from .program import load


def load_concept(path: FilePath, operators: OperatorTable | None = None) -> Concept:
    """Read a saved concept. Give the operators that it was learned with."""
    from ..engines.induce import saved

    return saved.load_concept(path, table_or_default(operators))


def examples_of(grids: Iterable[Percept] | Examples, rewards: Iterable[object] | None) -> Examples:
    if isinstance(grids, Examples):
        if rewards is not None:
            raise InputError("Examples hold their own rewards; give a library as operators=")
        return grids
    if rewards is None:
        raise InputError("give grids and their rewards, or Examples from sample or load_examples")
    return Examples.of(grids, rewards)


def table_or_default(operators: object) -> OperatorTable:
    if operators is None:
        return _paper_operators()
    if not isinstance(operators, OperatorTable):
        raise InputError(f"operators must come from program.operators(NAME), not be {operators!r}")
    return operators


@cache
def _paper_operators() -> OperatorTable:
    return load("std.operators").operators("Induce2010")
