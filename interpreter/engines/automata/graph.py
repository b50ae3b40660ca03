"""The update graph: a model whose state variables are classes of equivalent tests."""

from collections.abc import Callable, Hashable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from operator import itemgetter
from typing import NamedTuple

from .protocol import UNKNOWN as UNKNOWN
from .protocol import Machine
from .protocol import Test as Test
from .protocol import Unknown as Unknown

Values = tuple[Hashable, ...]


class Branch(NamedTuple):
    """A test in the forest. A square test is a leaf, equivalent to an earlier canonical test."""

    test: Test
    parent: int | None  # the class that `test` extends by one action; None for a bare sensor
    target: int  # the class of `test`
    square: bool


Edges = Sequence[Sequence[int | None]]


@dataclass(frozen=True)
class UpdateGraph(Machine):
    """Classes are numbered by their canonical tests: shortest first, then in order of actions.

    `edges[t][a]` is the class of "action a, then test t", or None if that was not learned.
    `state[t]` is the current value of class t, or UNKNOWN.
    """

    actions: tuple[str, ...]
    sensors: tuple[str, ...]
    edges: tuple[tuple[int | None, ...], ...]
    sensor_classes: tuple[int, ...]
    state: Values
    start: Values | None = None  # the values after a reset, if one was used

    @classmethod
    def canonical(
        cls,
        actions: Sequence[str],
        sensors: Sequence[str],
        edges: Edges | Mapping[int, Sequence[int | None]],
        sensor_classes: Sequence[int],
        values: Mapping[int, Hashable],
    ) -> "UpdateGraph":
        """Build from classes numbered in any way. Those that no sensor depends on are dropped."""
        number = {old: new for new, old in enumerate(dict.fromkeys(sensor_classes))}
        level = list(number)
        while level:
            reached = dict.fromkeys(edges[old][a] for a in range(len(actions)) for old in level)
            level = [old for old in reached if old is not None and old not in number]
            number.update({old: new for new, old in enumerate(level, len(number))})
        return cls(
            tuple(actions),
            tuple(sensors),
            tuple(tuple(None if u is None else number[u] for u in edges[old]) for old in number),
            tuple(number[old] for old in sensor_classes),
            tuple(values.get(old, UNKNOWN) for old in number),
        )

    def canonical_form(self) -> "UpdateGraph":
        def standing(state: Values) -> UpdateGraph:
            parts = self.actions, self.sensors, self.edges, self.sensor_classes
            return self.canonical(*parts, dict(enumerate(state)))

        return replace(standing(self.state), start=self.start and standing(self.start).state)

    @property
    def diversity(self) -> int:
        return len(self.edges)

    @property
    def size(self) -> dict[str, int]:
        return {"diversity": self.diversity}

    @property
    def complete(self) -> bool:
        """Whether every edge and every current value is known."""
        return UNKNOWN not in self.state and all(None not in row for row in self.edges)

    def step(self, state: Values, action: str, /) -> Values:
        """Theorem 1: after action a, test t has the value that "a, then t" had before."""
        return self._copiers[action](state)

    def read(self, state: Values, sensor: str, /) -> Hashable:
        return state[self.sensor_classes[self.sensors.index(sensor)]]

    def output(self, state: Values, /) -> Values:
        return self._reader(state)

    def node(self, state: Values, /) -> Values:
        return tuple([state[test] for test in self._sources])

    @property
    def readings(self) -> set[Hashable]:
        return set(self.state)

    def results(self, state: Values) -> Values:
        return state

    def predict(self, state: Values, test: Test) -> Hashable:
        source: int | None = self.sensor_classes[self.sensors.index(test.sensor)]
        for action in reversed(test.actions):  # far quicker than moving all the values
            source = None if source is None else self.edges[source][self.actions.index(action)]
        return UNKNOWN if source is None else state[source]

    def placings(self, answer: Callable[[Test], Hashable], silent: bool = False) -> list[Values]:
        moving = {b.target: b.test for b in reversed(self.forest) if silent and b.test.actions}
        return [tuple(answer(moving.get(t, test)) for t, test in enumerate(self.tests))]

    @cached_property
    def forest(self) -> tuple[Branch, ...]:
        """The canonical and square tests, in order."""
        branches: list[Branch] = []
        named: dict[int, Test] = {}
        level: list[tuple[Test, int | None, int]] = [
            (Test((), sensor), None, target)
            for sensor, target in zip(self.sensors, self.sensor_classes, strict=True)
        ]
        while level:
            first_new = len(named)
            for test, parent, target in level:
                branches.append(Branch(test, parent, target, square=target in named))
                named.setdefault(target, test)
            parents = list(named)[first_new:]
            level = [
                (named[t].after(action), t, u)
                for a, action in enumerate(self.actions)
                for t in parents
                if (u := self.edges[t][a]) is not None
            ]
        return tuple(branches)

    @cached_property
    def tests(self) -> tuple[Test, ...]:
        """The canonical test of each class."""
        return tuple(branch.test for branch in self.forest if not branch.square)

    @cached_property
    def _sources(self) -> list[int]:
        """The classes whose values some move passes on."""
        return sorted({source for row in self.edges for source in row if source is not None})

    @cached_property
    def _copiers(self) -> dict[str, Callable[[Values], Values]]:
        columns = zip(*self.edges, strict=True)
        return dict(zip(self.actions, map(_picker, columns), strict=True))

    @cached_property
    def _reader(self) -> Callable[[Values], Values]:
        return _picker(self.sensor_classes)


def _picker(classes: Sequence[int | None]) -> Callable[[Values], Values]:
    """From all values to those of these classes. The final check spends much of its time here."""
    if len(classes) > 1 and None not in classes:
        return itemgetter(*classes)
    if len(classes) == 1 and (only := classes[0]) is not None:
        return itemgetter(slice(only, only + 1))
    return lambda state: tuple([UNKNOWN if test is None else state[test] for test in classes])
