"""Which operators a set of tasks needs: the 2010 paper's closing question."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from ...core.budget import Progress, Status, silent
from ...core.examples import Examples
from ...core.operators import OperatorTable
from ...core.stops import Limit, Stop


class Solution(NamedTuple):
    text: str
    uses: frozenset[str]


Solve = Callable[[Examples, OperatorTable], Solution | None]


@dataclass
class Needs:
    """Tasks are numbered from 0. A task is lost when no concept is found in the time given."""

    tasks: int
    unsolved: list[int]  # even with every operator; the rest of this leaves them out
    lost: dict[str, list[int]]  # when that operator alone is left out
    sufficient: list[str]  # solves every task, and does not without any one of them
    concepts: list[str]  # for each task, from the sufficient operators; "" if unsolved
    stop: Stop = "finished"
    limit: Limit | None = None  # each search has its own budget, and the whole has none

    @property
    def essential(self) -> list[str]:
        return [name for name, tasks in self.lost.items() if tasks]

    def __str__(self) -> str:
        lines = [f"{self.tasks - len(self.unsolved)} of {self.tasks} tasks solved"]
        for name in self.essential:
            tasks = ", ".join(map(str, self.lost[name]))
            lines.append(f"without {name}, no concept was found for task {tasks}")
        ending = "enough" if self.stop == "finished" else "interrupted; enough so far"
        lines.append(f"{ending}: {', '.join(self.sufficient)}")
        lines += [f"task {task}: {text}" for task, text in enumerate(self.concepts) if text]
        return "\n".join(lines)


def find_needs(
    tasks: Sequence[Examples], table: OperatorTable, solve: Solve, progress: Progress = silent
) -> Needs:
    names = list(dict.fromkeys(operator.name for operator in table.operators))
    solver = _Solver(tasks, table, solve, progress)
    needs = Needs(len(tasks), [], {}, names, [])
    try:
        solved = [task for task in range(len(tasks)) if solver.solution(task, names)]
        needs.unsolved = [task for task in range(len(tasks)) if task not in solved]
        for name in names:
            rest = set(names) - {name}
            needs.lost[name] = [task for task in solved if not solver.solution(task, rest)]
        # Later operators go first, so the library's own order says which are preferred.
        needs.sufficient = [name for name in names if name in solver.used]
        for name in reversed(needs.sufficient):
            fewer = [each for each in needs.sufficient if each != name]
            if not needs.lost[name] and all(solver.solution(task, fewer) for task in solved):
                needs.sufficient = fewer
    except KeyboardInterrupt:
        needs.stop = "interrupted"
    best = (solver.known(task, needs.sufficient) for task in range(len(tasks)))
    needs.concepts = [solution.text if solution else "" for solution in best]
    return needs


class _Solver:
    """Searches only when no concept that it has already found will do."""

    def __init__(
        self, tasks: Sequence[Examples], table: OperatorTable, solve: Solve, progress: Progress
    ) -> None:
        self._tasks, self._table, self._solve, self._progress = tasks, table, solve, progress
        self._found: list[list[Solution]] = [[] for _ in tasks]
        self._searches = 0

    @property
    def used(self) -> set[str]:
        return {name for found in self._found for solution in found for name in solution.uses}

    def known(self, task: int, names: Collection[str]) -> Solution | None:
        return next((each for each in self._found[task] if each.uses.issubset(names)), None)

    def solution(self, task: int, names: Collection[str]) -> Solution | None:
        if known := self.known(task, names):
            return known
        self._progress(Status(self._searches, "searches", len(self.used), "operators", 1.0))
        self._searches += 1
        operators = tuple(each for each in self._table.operators if each.name in names)
        if found := self._solve(self._tasks[task], OperatorTable(self._table.name, operators)):
            self._found[task].append(found)
        return found
