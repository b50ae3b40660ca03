"""States told apart by a discrimination tree, whatever a query's answer is made of.

This is Kearns and Vazirani's learner (1994), with Rivest and Schapire's analysis of counterexamples
(1993). Each state has an access word, and any two are told apart by a word in the tree. A
transition's target is found by sifting its end through the tree.

There are two departures. A leaf may hold a word too, so that most states are found with no
counterexample. And a tree that has grown deep, as a counter's does, is rebuilt in balance.
"""

from __future__ import annotations

import math
from collections import Counter, deque
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from typing import Protocol

from ..trace import Word
from . import tuning

UNKNOWN = -1

Answer = tuple[Hashable, ...]  # an item for each move


class Queries(Protocol):
    """What a word shows after a prefix. Only a `certain` answer may make a state."""

    def answer(self, prefix: Word, word: Word) -> Answer: ...

    def certain(self, prefix: Word, word: Word) -> Answer: ...


@dataclass(eq=False, slots=True)
class Node:
    """A discriminator, and a child for each response. A leaf's one child is its state."""

    word: Word
    parent: Node | None
    children: dict[Answer, Node | int] = field(default_factory=dict)
    former: int | None = None  # a vacant leaf waits for this state of the prior

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class Tree:
    """State 0 is where the queries begin. A subclass finds the counterexamples."""

    def __init__(self, width: int, queries: Queries, fallible: bool) -> None:
        """`fallible`: whether an answer may differ from the certain one."""
        self._queries, self._answer, self._fallible = queries, queries.certain, fallible
        self._actions = range(width)
        self._access: list[Word] = []  # these four are by state
        self._targets: list[list[int]] = []
        self._entries: list[list[tuple[int, int]]] = []  # transitions that were sifted there
        self._leaves: list[Node] = []
        self._root = Node([], None)
        self._unsifted: deque[tuple[int, int]] = deque()
        self._balanced: float = 0  # the number of states at the last rebuild

    @property
    def size(self) -> int:
        return len(self._access)

    def _leaf_word(self, made: Word) -> Word:
        """For a new leaf, below a discriminator that has made these moves."""
        return []

    def _discriminator(self, word: Word, leaf: Node) -> Word:
        """What to put in the leaf for a word that tells two states apart."""
        return word

    # Sifting

    def _sift(self, source: int, action: int, certain: bool = False) -> None:
        self._lead(source, action, self._classify([*self._access[source], action], certain))

    def _lead(self, source: int, action: int, target: int) -> None:
        self._targets[source][action] = target
        self._entries[target].append((source, action))

    def _classify(self, word: Word, certain: bool) -> int:
        ask = self._answer if certain else self._queries.answer
        node: Node | int = self._root
        while isinstance(node, Node):
            response = ask(word, node.word)
            if response in node.children:
                node = node.children[response]
            elif self._fallible and not certain:
                return self._classify(word, certain=True)
            elif node.children:
                return self._split(node, response, word)
            else:
                return self._occupy(node, response, word)
        return node

    def _occupy(self, leaf: Node, response: Answer, word: Word) -> int:
        state = leaf.children[response] = self._new_state(word)
        self._leaves[state] = leaf
        return state

    def _split(self, node: Node, response: Answer, word: Word) -> int:
        """The word has given a new response, so it leads to a new state."""
        (known, old), new = next(iter(node.children.items())), self._new_state(word)
        self._plant(new, node, response)
        if isinstance(old, int):
            self._plant(old, node, known)
            entries, self._entries[old] = self._entries[old], []
            self._unsifted += [
                (s, a) for s, a in dict.fromkeys(entries) if self._targets[s][a] == old
            ]
        deep = sum(1 for _ in node.ancestors()) > 2 * math.log2(self.size) + tuning.DEPTH_SLACK
        if deep and self.size >= tuning.GROWTH * self._balanced:
            self._root, self._balanced = self._rebuilt(list(range(self.size)), None), self.size
        return new

    def _new_state(self, access: Word) -> int:
        state = self.size
        self._targets.append([UNKNOWN] * len(self._actions))
        self._entries.append([])
        self._leaves.append(self._root)
        self._access.append(access)
        self._unsifted += [(state, action) for action in self._actions]
        return state

    def _plant(self, state: int, parent: Node, response: Answer) -> None:
        leaf = Node(self._leaf_word(parent.word), parent)
        leaf.children[self._answer(self._access[state], leaf.word)] = state
        parent.children[response] = self._leaves[state] = leaf

    def _rebuilt(self, states: list[int], parent: Node | None) -> Node:
        """A tree whose root is the discriminator with nearest to half of the states below it."""
        below = Counter(node for state in states for node in self._leaves[state].ancestors())
        parts = Counter(
            node for s in states for node in (self._leaves[s], *self._leaves[s].ancestors())
        )
        forks = [n for n in below if sum(child in parts for child in n.children.values()) > 1]
        node = Node(
            min(forks, key=lambda fork: abs(below[fork] - 1 - len(states) / 2)).word, parent
        )
        groups: dict[Answer, list[int]] = {}
        for state in states:
            groups.setdefault(self._answer(self._access[state], node.word), []).append(state)
        for response, group in groups.items():
            if len(group) > 1:
                node.children[response] = self._rebuilt(group, node)
            else:
                self._plant(group[0], node, response)
        return node

    # Counterexamples

    def _states_along(self, word: Sequence[int]) -> list[int]:
        states = [0]
        for move in word:
            states.append(self._targets[states[-1]][move])
        return states

    def _blame(self, word: Word, right: int, surprises: Callable[[int], bool]) -> None:
        """Mend a transition of a counterexample that leads to the wrong state.

        `surprises(cut)`: whether it is still one when an access word replaces so many of its
        moves. That must hold of 0, and not of `right`.
        """
        wrong, stride = 0, 1
        while wrong + 1 < right:  # galloping back from the end finds a short discriminator
            cut, stride = max(right - stride, (wrong + right) // 2), stride * 2
            wrong, right = (cut, right) if surprises(cut) else (wrong, cut)
        self._mend(self._states_along(word[:wrong])[-1], word[wrong], word[right:])

    def _mend(self, source: int, action: int, suffix: Word) -> None:
        """The transition's end does not answer the suffix as its target does."""
        target = self._targets[source][action]
        self._sift(source, action, certain=True)  # a rebuilt tree, or a vote, may know better
        if self._targets[source][action] != target:
            return
        expected = self._answer(self._access[target], suffix)
        # They do not part if it was the transition's own output that a glitch had made wrong.
        if length := parting(self._answer([*self._access[source], action], suffix), expected):
            leaf = self._leaves[target]
            word = self._discriminator(suffix[:length], leaf)
            leaf.word, leaf.children = word, {self._answer(self._access[target], word): target}
            self._sift(source, action, certain=True)


def parting(one: Answer, other: Answer) -> int:
    """How many moves it takes to see that two answers differ; 0 if they do not."""
    return 0 if one == other else next(n for n in range(len(one)) if one[n] != other[n]) + 1
