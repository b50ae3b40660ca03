"""The forest of tests (section 2.2), as far as it has been explored."""

from collections.abc import Container, Iterable
from typing import NamedTuple

Word = tuple[int, ...]


class Test(NamedTuple):
    """Do the actions, then read the sensor."""

    word: Word
    sensor: int

    def after(self, word: Word) -> "Test":
        return Test(word + self.word, self.sensor)

    def compatible(self, other: "Test") -> bool:
        """Whether one run can execute both, as one's actions begin the other's (section 2.6)."""
        return all(a == b for a, b in zip(self.word, other.word, strict=False))


class Leaf(NamedTuple):
    """A test yet to be examined: `action`, then the class `parent`. A bare sensor has neither."""

    test: Test
    parent: int | None = None
    action: int | None = None


class Forest:
    """The paper's set C is `tests`, W is `leaves()`, and `edges` records where SQ leads."""

    def __init__(self, actions: int, sensors: int) -> None:
        self.actions = actions
        self.sensors = sensors
        self.tests: list[Test] = []  # the shortest test known in each class
        self.roots: list[int] = []  # the class of each bare sensor
        self.edges: list[list[int | None]] = []  # [t][a] is the class of "a, then t"

    def leaves(self) -> list[Leaf]:
        bare = [Leaf(Test((), sensor)) for sensor in range(len(self.roots), self.sensors)]
        return bare + [
            self.leaf(parent, action)
            for parent, row in enumerate(self.edges)
            for action, target in enumerate(row)
            if target is None
        ]

    def leaf(self, parent: int, action: int) -> Leaf:
        return Leaf(self.tests[parent].after((action,)), parent, action)

    def add_class(self, leaf: Leaf) -> int:
        self.tests.append(leaf.test)
        self.edges.append([None] * self.actions)
        return len(self.tests) - 1

    def place(self, leaf: Leaf, target: int) -> None:
        if leaf.parent is None or leaf.action is None:
            self.roots.append(target)
        else:
            self.edges[leaf.parent][leaf.action] = target
        if len(leaf.test.word) < len(self.tests[target].word):
            self.tests[target] = leaf.test

    def way(
        self, start: int, goals: Container[int], order: Iterable[int]
    ) -> tuple[Word, int] | None:
        """A shortest word z, and the goal that "z, then `start`" is known to be equivalent to."""
        actions = list(order)
        queue: list[tuple[Word, int]] = [((), start)]
        seen = {start}
        for word, reached in queue:
            if reached in goals:
                return word, reached
            for action in actions:
                if (target := self.edges[reached][action]) is not None and target not in seen:
                    seen.add(target)
                    queue.append(((action, *word), target))
        return None
