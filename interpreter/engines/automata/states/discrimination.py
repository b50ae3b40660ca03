"""States, the edges into them, and the tree of tests that tells them apart."""

from __future__ import annotations

from dataclasses import dataclass, field

from ..trace import Word
from .record import BLIND, Response


@dataclass(eq=False, slots=True)
class Node:
    """A leaf holds a state. Any other node holds a test, and a child for each response."""

    parent: Node | None = None
    state: State | None = None
    word: Word = field(default_factory=list)
    children: dict[Response, Node] = field(default_factory=dict)

    def is_below(self, other: Node) -> bool:
        node: Node | None = self
        while node and node is not other:
            node = node.parent
        return node is other

    def fork(self, other: Node) -> Node:
        """The test that tells two leaves apart."""
        node = self
        while node.parent and not other.is_below(node):
            node = node.parent
        return node

    def follows(self, word: Word) -> bool:
        """Whether a test on the way here begins with that word."""
        node = self.parent
        while node and node.word[: len(word)] != word:
            node = node.parent
        return node is not None


@dataclass(eq=False, slots=True)
class State:
    leaf: Node
    exits: list[Edge] = field(default_factory=list)  # one for each action
    entries: dict[Edge, None] = field(default_factory=dict)  # the oldest first


@dataclass(eq=False, slots=True)
class Edge:
    """Moments that are taken to share a state: the ends of a transition, a reset or a homing run.

    An edge that is `pending` needs that node's test. If it has a target too, that is a guess.
    """

    source: State | None = None
    move: int = BLIND
    times: set[int] = field(default_factory=set)
    output: int = BLIND
    target: State | None = None
    pending: Node | None = None
    proof: list[int] = field(default_factory=list)  # the times whose futures led to the target

    def approach(self, depth: int) -> list[Edge]:
        """This edge and, going back, each source's oldest entry: the most trusted road to it."""
        road = [self]
        while (state := road[-1].source) and len(road) <= depth:
            entry = next((edge for edge in state.entries if edge not in road), None)
            if entry is None:
                break
            road.append(entry)
        return road
