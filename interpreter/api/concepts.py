"""The public calls that learn and load concepts."""

from collections.abc import Iterable
from functools import cache
from random import Random

from ..core.arguments import whole
from ..core.budget import Budget, Progress, silent
from ..core.errors import InputError
from ..core.examples import Examples, Percept
from ..core.files import FilePath
from ..core.operators import OperatorTable
from ..engines.induce import search
from ..engines.induce.concept import Concept
from .program import load


def induce(
    grids: Iterable[Percept] | Examples,
    rewards: Iterable[object] | None = None,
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
    `Examples`, as from `sample` or `load_examples`, bring their own rewards.
    The operators are those of the 2010 paper unless `program.operators(NAME)` gives others.
    """
    return search.induce(
        _examples(grids, rewards),
        table_or_default(operators),
        budget=Budget(seconds=timeout, megabytes=megabytes),
        rng=Random(whole("seed", seed)),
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

    return saved.load_concept(path, table_or_default(operators))


def _examples(grids: Iterable[Percept] | Examples, rewards: Iterable[object] | None) -> Examples:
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
