"""Running a model beside a world, down every sequence of moves."""

from collections.abc import Iterable, Iterator

from ..core.budget import Allowance, TooHardError
from ..core.dynamics import Dynamics, State
from ..core.errors import RunError
from ..core.graphs import Search
from .verdict import Mismatch, failed, misread
from .worlds import successors

_PAIRS_BETWEEN_REPORTS = 64

Pair = tuple[State, State]  # of the model and of the world


class Product:
    """`exact` holds the pairs from which the model is known to be right for ever."""

    def __init__(self, model: Dynamics, world: Dynamics, limit: int, allowance: Allowance) -> None:
        self._model, self._world = model, world
        self._limit, self._allowance = limit, allowance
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

        def exits(pair: Pair) -> Iterator[tuple[str, Pair]]:
            self._spend(len(search.rows), len(search.nodes) + len(exact))
            for action in self._world.actions:
                try:
                    states = self._successors(pair[1], action)
                except RunError as failure:
                    states = [failure]
                mine = self._model.step(pair[0], action)
                for state in states:
                    if not exact or (mine, state) not in exact:
                        yield action, (mine, state)

        exact = self.exact
        search: Search[Pair, str] = Search([root], exits)
        if found := search.nearest(self._disagreement):
            return Mismatch(*found[1:])
        exact.update(dict.fromkeys(search.nodes))
        self.covered.update(state for _, state in search.nodes)
        return None

    def _spend(self, done: int, held: int) -> None:
        if done % _PAIRS_BETWEEN_REPORTS == 0:
            self._allowance.report(done * len(self._world.actions), "transitions", held, "states")
        self._allowance.check()
        if held > self._limit:
            raise TooHardError(f"there are more than {self._limit:,} states to search", "states")

    def _disagreement(self, pair: Pair) -> str | None:
        if isinstance(pair[1], RunError):  # the move that led here failed
            return failed(pair[1])
        for sensor in self._world.sensors:
            try:
                actual = self._world.read(pair[1], sensor)
            except RunError as failure:
                return failed(failure)
            if (predicted := self._model.read(pair[0], sensor)) != actual:
                return misread(sensor, predicted, actual)
        return None
