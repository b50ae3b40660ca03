"""Breadth-first search for the fewest moves to a goal."""

import functools
import itertools
import sys
from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from ...core.budget import Allowance, Budget, BudgetSpentError, Progress, Status, silent
from ...core.dynamics import State
from ...core.errors import RunError
from ...core.stops import Limit, Stop

# A move or a goal takes many states at once, so that it can be an array operation.
Batched = Callable[[Sequence[State]], Iterable[Any]]

_SMALL_BATCH, _LARGE_BATCH = 1 << 11, 1 << 15  # moves
_BYTES_TO_FILE_A_STATE = 140  # its share of the table, at the moment when that is enlarged


class Route(NamedTuple):
    stop: Stop
    actions: tuple[str, ...]
    states: int  # how many the search met
    limit: Limit | None = None


def one_by_one(function: Callable[[State], Any]) -> Batched:
    return functools.partial(map, function)


def search(
    start: State,
    moves: Mapping[str, Batched],
    goal: Batched,
    budget: Budget,
    progress: Progress = silent,
) -> Route:
    """Says "impossible" only when it has met every state that the moves lead to."""
    tree = Tree(start, moves)
    allowance, room = Allowance(budget), budget.states
    try:
        level = [start]
        if tree.any_goal(goal, level):
            return Route("found", (), 1)
        while level:
            parents, level, first = level, [], 0
            while first < len(parents):
                room = min(room, room_for(parents[first], budget))
                allowance.check(states=len(tree))
                if len(tree) > room:
                    raise BudgetSpentError("memory")
                left = min(1 - len(tree) / room, allowance.share_left())
                progress(Status(tree.work, "moves", len(tree), "states", left))
                width = tree.batch_width(room)
                fresh = tree.grow(parents[first : first + width])
                for found in tree.any_goal(goal, fresh):
                    return Route("found", tree.path_to(found), len(tree))
                level += fresh
                first += width
    except BudgetSpentError as spent:
        return Route("budget", (), len(tree), spent.limit)
    except KeyboardInterrupt:
        return Route("interrupted", (), len(tree))
    return Route("impossible", (), len(tree))


class Tree:
    """Every state met, with the one that it was first reached from."""

    def __init__(self, start: State, moves: Mapping[str, Batched]) -> None:
        self._start, self._moves = start, moves
        self.parents = {start: start}
        self.work = 0

    def __len__(self) -> int:
        return len(self.parents)

    def batch_width(self, room: int) -> int:
        """How many states to move at once: few enough not to run far past either limit."""
        moves = min(max(self.work // 2, _SMALL_BATCH), _LARGE_BATCH, room - len(self))
        return moves // max(len(self._moves), 1) or 1

    def grow(self, states: list[State]) -> list[State]:
        """The new states that lie one move further."""
        parents, fresh = self.parents, []
        for action, move in self._moves.items():
            for parent, child in zip(states, self.apply(move, states, action), strict=True):
                if child not in parents:
                    parents[child] = parent
                    fresh.append(child)
        self.work += len(states) * len(self._moves)
        return fresh

    def any_goal(self, goal: Batched, states: list[State]) -> list[State]:
        """The first of the states that is a goal, or none."""
        goals = itertools.compress(states, self.apply(goal, states) if states else ())
        return list(itertools.islice(goals, 1))

    def path_to(self, state: State) -> tuple[str, ...]:
        path = []
        while state != self._start:
            child, state = state, self.parents[state]
            path.append(next(name for name, move in self._moves.items() if child in move([state])))
        return tuple(reversed(path))

    def apply(self, function: Batched, states: list[State], *action: str) -> list[Any]:
        try:
            return list(function(states))
        except RunError as failure:
            if len(states) > 1:
                return [self.apply(function, [state], *action)[0] for state in states]
            failure.moves = [*self.path_to(states[0]), *action]
            raise


def room_for(state: State, budget: Budget) -> int:
    """How many states like this one a search may hold."""
    fitting = (budget.megabytes << 20) // bytes_to_hold(state)
    return min(budget.states, max(fitting, 1))


def bytes_to_hold(state: State) -> int:
    return _BYTES_TO_FILE_A_STATE + _size(state)


def _size(value: Any) -> int:
    """Its own memory. Small numbers and names are shared between states."""
    if isinstance(value, tuple):
        return sys.getsizeof(value) + sum(map(_size, value))
    large = isinstance(value, bytes) or (isinstance(value, int) and abs(value) > 256)
    return sys.getsizeof(value) if large else 0
