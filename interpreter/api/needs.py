"""Which operators of a library some tasks need."""

from collections.abc import Sequence

from ..core.arguments import require
from ..core.budget import Progress, silent
from ..core.errors import InputError
from ..core.examples import Examples
from ..core.operators import OperatorTable
from ..engines.induce.needs import Needs, Solution, find_needs
from . import concepts


def needed(
    tasks: Sequence[Examples],
    operators: OperatorTable | None = None,
    timeout: float = 2.0,
    *,
    seed: int = 0,
    progress: Progress = silent,
) -> Needs:
    """Leaves out each operator in turn, then finds a minimal set. `timeout` is for each search."""
    require(tasks, Sequence, "the tasks are a list of Examples")
    for task in tasks:
        require(task, Examples, "each task is Examples, from sample or load_examples")
    if not tasks:
        raise InputError("there are no tasks")
    whole = concepts.table_or_default(operators)

    def solve(task: Examples, table: OperatorTable) -> Solution | None:
        try:
            concept = concepts.induce(task, operators=table, timeout=timeout, seed=seed)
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
