"""The public calls that learn and load concepts."""

from collections.abc import Iterable
from functools import cache
from random import Random

from ..core.budget import Budget, Progress, silent
from ..core.errors import InputError
from ..core.examples import Examples, Percept
from ..core.files import FilePath
from ..core.operators import OperatorTable
from ..engines.induce import search
from ..engines.induce.concept import Concept
from .program import load


def induce(
    grids: Iterable[Percept],
    rewards: Iterable[object],
    operators: OperatorTable | None = None,
    timeout: float = 20,
    tolerance: float = 0.0,
    *,
    seed: int = 0,
    method: str = "default",
    max_depth: int | None = None,
    prove: bool = False,
    synonyms: int = 0,
    megabytes: int = Budget.megabytes,
    progress: Progress = silent,
) -> Concept:
    """Learn a concept that is true of the grids whose reward is 1 and false of the others.

    A grid is a list of equal-length strings or a 2-D array; a dict of sensor readings serves too.
    The operators are those of the 2010 paper unless `program.operators(NAME)` gives others.
    """
    return search.induce(
        Examples.of(grids, rewards),
        _table(operators),
        budget=Budget(seconds=timeout, megabytes=megabytes),
        rng=Random(seed),
        progress=progress,
        tolerance=tolerance,
        method=method,
        max_depth=max_depth,
        prove=prove,
        synonyms=synonyms,
    )


def load_concept(path: FilePath, operators: OperatorTable | None = None) -> Concept:
    """Read a saved concept. Give the operators that it was learned with."""
    from ..engines.induce import saved

    return saved.load_concept(path, _table(operators))


def _table(operators: object) -> OperatorTable:
    if operators is None:
        return _paper_operators()
    if not isinstance(operators, OperatorTable):
        raise InputError(f"operators must come from program.operators(NAME), not be {operators!r}")
    return operators


@cache
def _paper_operators() -> OperatorTable:
    return load("std.operators").operators("Induce2010")
