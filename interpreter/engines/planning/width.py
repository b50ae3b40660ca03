"""Best-first width search: BFWS(f5) of Lipovetzky and Geffner (2017), without its relaxed plans.

A state is a set of atoms, such as "this entry has that value". Among the states that leave as many
parts of the goal unmet, one is novel if it is the first to hold some pair of atoms. Novel states
go first, and of those the ones with fewest parts unmet. No state is dropped, so it is complete.
"""

import heapq
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping

from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, silent
from ...core.dynamics import State
from .breadth_first import Batched, Route, Tree, bytes_to_hold

_BATCH = 16  # states that are moved at once
_BYTES_TO_QUEUE_A_STATE = 200

Atoms = Callable[[State], Iterable[Hashable]]


def search(
    start: State,
    moves: Mapping[str, Batched],
    goal: Batched,
    unmet: Batched,
    atoms: Atoms,
    budget: Budget,
    progress: Progress = silent,
) -> Route:
    """`unmet` only guides; `goal` decides. Says "impossible" only when it has met every state."""
    tree, novelty, allowance = Tree(start, moves), _Novelty(atoms), Allowance(budget, progress)
    size = bytes_to_hold(start) + _BYTES_TO_QUEUE_A_STATE
    queue: list[tuple[int, int, int, State]] = []
    fresh, serial = [start], 0
    try:
        while True:
            for found in tree.any_goal(goal, fresh):
                return Route("found", tree.path_to(found), len(tree))
            for state, left in zip(fresh, tree.apply(unmet, fresh) if fresh else (), strict=True):
                serial += 1
                heapq.heappush(queue, (novelty.of(state, left), left, serial, state))
            if not queue:
                return Route("impossible", (), len(tree))
            allowance.check(states=len(tree), memory=len(tree) * size + novelty.bytes)
            allowance.report(tree.work, "steps", len(tree), "states")
            count = min(len(queue), _BATCH, 1 + serial // 1000)
            fresh = tree.grow([heapq.heappop(queue)[-1] for _ in range(count)])
    except BudgetSpentError as spent:
        return Route("budget", (), len(tree), spent.limit)
    except KeyboardInterrupt:
        return Route("interrupted", (), len(tree))


class _Novelty:
    """For each count of unmet parts and each atom: the atoms seen with it, as bits."""

    def __init__(self, atoms: Atoms) -> None:
        self._atoms = atoms
        self._bits: dict[Hashable, int] = defaultdict(lambda: 1 << len(self._bits))
        self._seen: dict[int, dict[Hashable, int]] = defaultdict(lambda: defaultdict(int))

    @property
    def bytes(self) -> int:
        return (len(self._bits) + sum(map(len, self._seen.values()))) * (len(self._bits) // 7 + 99)

    def of(self, state: State, unmet: int) -> int:
        """1 for a new atom, 2 for a new pair, and otherwise 3."""
        atoms, seen = list(self._atoms(state)), self._seen[unmet]
        held = common = sum(map(self._bits.__getitem__, atoms))
        known = len(seen)
        for atom in atoms:
            common &= seen[atom]
        if common == held:
            return 3
        for atom in atoms:
            seen[atom] |= held
        return 1 if len(seen) > known else 2
