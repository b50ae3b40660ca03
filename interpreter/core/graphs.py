"""Searching and partitioning graphs that are given by a function, or by a table of numbers."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from itertools import islice
from typing import Any, Generic, TypeVar

Node = TypeVar("Node")
Label = TypeVar("Label")
Fault = TypeVar("Fault")


class Search(Generic[Node, Label]):
    """Breadth first from all the starts at once, and only as far as it is iterated.

    `exits` gives the labelled edges of a node; one that leads to None is left out. Nodes with the
    same `key` count as one. Nodes are numbered as they are found, and `rows[n]` holds the numbers
    of those that node n leads to.
    """

    def __init__(
        self,
        starts: Iterable[Node],
        exits: Callable[[Node], Iterable[tuple[Label, Node | None]]],
        key: Callable[[Node], Hashable] | None = None,
    ) -> None:
        first = {key(start) if key else start: start for start in starts}
        self.nodes = list(first.values())
        self.numbers: dict[Any, int] = {each: number for number, each in enumerate(first)}
        self.rows: list[list[int]] = []
        self._parents: list[tuple[int, Label] | None] = [None] * len(first)
        self._exits, self._key = exits, key

    def __iter__(self) -> Iterator[Node]:
        """Each node as soon as it is found. A search can be iterated just once."""
        nodes, numbered, key = self.nodes, self.numbers.setdefault, self._key
        count = len(nodes)
        yield from nodes
        for number, node in enumerate(nodes):
            row = []
            for label, after in self._exits(node):
                if after is not None:
                    row.append(target := numbered(key(after) if key else after, count))
                    if target == count:
                        count += 1
                        nodes.append(after)
                        self._parents.append((number, label))
                        yield after
            self.rows.append(row)

    def within(self, most: int) -> bool:
        """Whether there are at most so many nodes. If so, all have now been found."""
        return not any(True for _ in islice(self, most, None))

    def path(self, number: int = -1) -> tuple[Node, tuple[Label, ...]]:
        """A start, and a shortest way from it to that node: by default, the latest."""
        labels = []
        while parent := self._parents[number]:
            number, label = parent
            labels.append(label)
        return self.nodes[number], tuple(reversed(labels))

    def nearest(
        self, fault_of: Callable[[Node], Fault | None]
    ) -> tuple[Node, tuple[Label, ...], Fault] | None:
        """The path to the nearest node with a fault, and the fault.

        Over pairs of states this is the product search: the shortest run that parts two systems.
        """
        for number, node in enumerate(self):
            if (fault := fault_of(node)) is not None:
                return *self.path(number), fault
        return None


def routes(
    start: Node, exits: Callable[[Node], Iterable[tuple[Label, Node | None]]]
) -> Iterator[tuple[Node, list[Label]]]:
    """Every node within reach, nearest first, with the labels that lead there.

    A `Search` without its tables, for the many short searches that learners make between moves.
    """
    queue: list[tuple[Node, list[Label]]] = [(start, [])]
    seen = {start}
    yield queue[0]
    for node, route in queue:
        for label, after in exits(node):
            if after is not None and after not in seen:
                seen.add(after)
                queue.append((after, [*route, label]))
                yield queue[-1]


def numbered(keys: Iterable[Hashable]) -> list[int]:
    """Equal keys get equal numbers, from 0 in the order of their first appearance."""
    numbers: dict[Hashable, int] = {}
    return [numbers.setdefault(key, len(numbers)) for key in keys]


def reverse(rows: Iterable[Iterable[int]], size: int) -> list[list[int]]:
    """For each of so many nodes, the rows in which it stands."""
    sources: list[list[int]] = [[] for _ in range(size)]
    for source, row in enumerate(rows):
        for target in row:
            sources[target].append(source)
    return sources


def strongly_connected(rows: Sequence[Sequence[int]]) -> bool:
    for arcs in rows, reverse(rows, len(rows)):
        seen, level = {0}, {0}
        while level := {target for number in level for target in arcs[number]} - seen:
            seen |= level
        if len(seen) < len(rows):
            return False
    return True


def coarsest_partition(
    keys: Iterable[Hashable], columns: Iterable[Sequence[int]], tick: Callable[[], None]
) -> list[int]:
    """Hopcroft (1971): a block for each node, the same where no path leads to unequal keys.

    `columns[label][node]` is where an edge leads. `tick` is called often, and may raise.
    """
    block_of = numbered(keys)
    if (count := max(block_of) + 1) == len(block_of):
        return block_of
    blocks = [set(members) for members in reverse(zip(block_of), count)]
    sources = []
    for column in columns:
        tick()
        sources.append(reverse(zip(column), len(block_of)))
    waiting = list(range(len(blocks)))
    while waiting and len(blocks) < len(block_of):
        splitter = list(blocks[waiting.pop()])
        for into in sources:
            tick()
            touched = defaultdict(set)
            for target in splitter:
                for node in into[target]:
                    touched[block_of[node]].add(node)
            for block, part in touched.items():
                if len(part) == len(blocks[block]):
                    continue
                blocks[block] -= part
                if len(part) > len(blocks[block]):  # the smaller half is renumbered, and waits
                    blocks[block], part = part, blocks[block]
                for node in part:
                    block_of[node] = len(blocks)
                waiting.append(len(blocks))
                blocks.append(part)
    return block_of
