"""Running a model beside a world, down every sequence of moves."""

from collections.abc import Iterable

from ..core.dynamics import Dynamics, State
from ..core.errors import RunError
from .effort import Clock, TooHardError
from .verdict import Mismatch, failed, misread
from .worlds import Moves, successors

Pair = tuple[State, State]  # of the model and of the world


class Product:
    """`exact` holds the pairs from which the model is known to be right for ever."""

    def __init__(self, model: Dynamics, world: Dynamics, limit: int, clock: Clock) -> None:
        self._model, self._world = model, world
        self._limit, self._clock = limit, clock
        self._successors = successors(world)
        self.exact: dict[Pair, None] = {}
        self.covered: set[State] = set()  # the world's states among them

    def mismatch(self, pairs: Iterable[Pair]) -> tuple[Pair, Mismatch] | None:
        """None if one of the pairs is exact; or else the one that agrees for longest."""
        found = []
        for pair in pairs:
            if (shortest := self._search(pair)) is None:
                return None
            found.append((pair, shortest))
        return max(found, key=lambda each: len(each[1].moves))

    def _search(self, root: Pair) -> Mismatch | None:
        if root in self.exact:
            return None
        if what := self._disagreement(root):
            return Mismatch((), what)
        parents: dict[Pair, tuple[Pair, str] | None] = {root: None}
        for pair in (queue := [root]):
            self._clock.check()
            if len(queue) + len(self.exact) > self._limit:
                raise TooHardError(f"there are more than {self._limit:,} states to search")
            for action in self._world.actions:
                try:
                    states = self._successors(pair[1], action)
                except RunError as failure:
                    return Mismatch((*_moves(parents, pair), action), failed(failure))
                mine = self._model.step(pair[0], action)
                for after in ((mine, state) for state in states):
                    if after not in parents and after not in self.exact:
                        parents[after] = pair, action
                        if what := self._disagreement(after):
                            return Mismatch(_moves(parents, after), what)
                        queue.append(after)
        self.exact.update(dict.fromkeys(queue))
        self.covered.update(state for _, state in queue)
        return None

    def _disagreement(self, pair: Pair) -> str | None:
        for sensor in self._world.sensors:
            try:
                actual = self._world.read(pair[1], sensor)
            except RunError as failure:
                return failed(failure)
            if (predicted := self._model.read(pair[0], sensor)) != actual:
                return misread(sensor, predicted, actual)
        return None


def _moves(parents: dict[Pair, tuple[Pair, str] | None], pair: Pair) -> Moves:
    moves = []
    while parent := parents[pair]:
        pair, action = parent
        moves.append(action)
    return tuple(reversed(moves))
