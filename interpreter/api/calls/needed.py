"""Which operators of a library some tasks need."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from ...check.signatures import EXAMPLES, NAMES, ending
from ...check.types import INT, List
from ...core.arguments import require
from ...core.budget import Progress, silent
from ...core.errors import InputError
from ...reports.summaries import result
from ..options import LIBRARY, SEED, seconds
from . import call
from .induce import induce

if TYPE_CHECKING:
    from ...core.examples import Examples
    from ...core.operators import OperatorTable
    from ...engines.induce.needs import Needs

TIMEOUT = 2.0
NEEDS = result(
    "Needs",
    {
        **ending("finished"),
        "unsolved": List(INT),
        "essential": NAMES,
        "sufficient": NAMES,
        "concepts": NAMES,
    },
    figures=["stop", "unsolved"],
)


@call(NEEDS, {"tasks": List(EXAMPLES)}, operators=LIBRARY, timeout=seconds(), seed=SEED)
def needed(
    tasks: Sequence[Examples],
    operators: OperatorTable | None = None,
    timeout: float | None = None,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Needs:
    """Leaves out each operator in turn, then finds a minimal set. `timeout` is for each search."""
    from ...core.examples import Examples
    from ...engines.induce.needs import Solution, find_needs
    from ..concepts import table_or_default

    require(tasks, Sequence, "the tasks are a list of Examples")
    for task in tasks:
        require(task, Examples, "each task is Examples, from sample or load_examples")
    if not tasks:
        raise InputError("there are no tasks")
    whole = table_or_default(operators, tasks[0])

    def solve(task: Examples, table: OperatorTable) -> Solution | None:
        try:
            concept = induce(task, operators=table, timeout=timeout or TIMEOUT, seed=seed)
        except InputError:
            if table.operators == whole.operators:
                raise
            return None  # what is left has no route from the percept to a truth value
        if concept.stop == "interrupted":
            raise KeyboardInterrupt
        if not concept.fits:
            return None
        uses = frozenset(part.name for part in concept.term.parts() if part.operator)
        return Solution(str(concept), uses)

    return find_needs(tasks, whole, solve, progress)
