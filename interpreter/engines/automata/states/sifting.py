"""Building a machine by queries that all begin in one known state.

This is Kearns and Vazirani's learner (1994), with Rivest and Schapire's analysis of counterexamples
(1993). Each state has an access word, and any two are told apart by a word in a discrimination
tree. A transition's target is found by sifting its end through that tree.

There are two departures. Each leaf holds a few random moves, made without going back to the start,
so most states are found with no counterexample. And a tree that has grown deep, as a counter's
does, is rebuilt in balance.
"""

from __future__ import annotations

import math
import random
from collections import Counter, deque
from collections.abc import Iterator
from dataclasses import dataclass, field

from ..trace import Word
from . import tuning
from .anchors import Anchor, Reset
from .hypothesis import Draft, Hypothesis
from .observations import Observations
from .prior import Prior
from .record import BLIND, Record, Response
from .votes import VotedObservations

UNKNOWN = -1


@dataclass(eq=False, slots=True)
class Node:
    """A discriminator, and a child for each response. A leaf's one child is its state."""

    word: Word
    parent: Node | None
    children: dict[Response, Node | int] = field(default_factory=dict)
    former: int | None = None  # a vacant leaf waits for this state of the prior

    def ancestors(self) -> Iterator[Node]:
        node = self.parent
        while node:
            yield node
            node = node.parent


class Sifting:
    def __init__(
        self,
        record: Record,
        rng: random.Random,
        anchor: Anchor,
        votes: VotedObservations | None = None,
        prior: Prior | None = None,
    ) -> None:
        self._record, self._rng, self._anchor, self._votes = record, rng, anchor, votes
        self._tree = Observations(record, anchor)
        self._observations = votes or self._tree
        self._answer = self._observations.certain
        self._actions = range(record.width)
        self._access: list[Word] = []  # these five are by state
        self._targets: list[list[int]] = []
        self._outputs: list[list[int]] = []
        self._entries: list[list[tuple[int, int]]] = []  # transitions that were sifted there
        self._leaves: list[Node] = []
        self._prior = prior
        self._former: dict[int, int] = {}  # the prior's number for each state that it had
        self._changed = record.probe.moves if prior else None  # when the box last differed from it
        self._root = self._lent(prior, prior.states, None) if prior else Node(self._tail(), None)
        self._unsifted: deque[tuple[int, int]] = deque()
        self._counterexamples: list[Word] = []
        self._sought = self._offered = False
        self._balanced = 0  # the number of states at the last rebuild
        self._seen = -1  # the trace's length after the last step

    @property
    def size(self) -> int:
        return len(self._access)

    @property
    def coverage(self) -> float:
        return 1 - min(1.0, len(self._unsifted) / max(1, self.size * len(self._actions)))

    def draft(self) -> Draft:
        return [
            [None if step[0] == UNKNOWN else step for step in zip(*row, strict=True)]
            for row in zip(self._targets, self._outputs, strict=True)
        ]

    def step(self) -> Hypothesis | None:
        if self._seen != self._record.now:
            self._observations.catch_up()
        try:
            if not self._access:
                self._classify([], certain=True)
            elif self._unsifted:
                self._sift(*self._unsifted.popleft())
            elif self._counterexamples:
                self._analyse()
            else:
                return self._replay()
        finally:
            self._seen = self._record.now
        return None

    # Sifting

    def _sift(self, source: int, action: int, certain: bool = False) -> None:
        """Unless it must be `certain`, a glitch may give the wrong target; tests will show that."""
        ask = self._answer if certain else self._observations.answer
        word = [*self._access[source], action]
        (output,) = ask(word[:-1], word[-1:])
        target = 0 if self._anchor.leads_here(action, output) else self._classify(word, certain)
        (output,) = ask(word[:-1], word[-1:])  # it has had more votes by now
        self._targets[source][action], self._outputs[source][action] = target, output
        self._entries[target].append((source, action))
        if self._prior:
            former = self._former.get(source)
            step = self._former.get(target), (output,)
            if former is None or step != self._prior.run(former, [action]):
                self._changed = self._record.probe.moves

    def _classify(self, word: Word, certain: bool) -> int:
        ask = self._answer if certain else self._observations.answer
        node: Node | int = self._root
        while isinstance(node, Node):
            response = ask(word, node.word)
            if response in node.children:
                node = node.children[response]
            elif self._votes and not certain:
                return self._classify(word, certain=True)
            elif node.children:
                return self._split(node, response, word)
            else:
                return self._occupy(node, response, word)
        return node

    def _occupy(self, leaf: Node, response: Response, word: Word) -> int:
        state = leaf.children[response] = self._new_state(word)
        self._leaves[state] = leaf
        if leaf.former is not None:
            self._former[state] = leaf.former
        return state

    def _lent(self, prior: Prior, states: list[int], parent: Node | None) -> Node:
        """The prior's tree for those of its states, with vacant leaves."""
        made = parent.word if parent else []
        if len(states) == 1:
            return Node(made or self._tail(), parent, former=states[0])
        word, parts = prior.split(states, made)
        node = Node(word, parent)
        node.children = {seen: self._lent(prior, part, node) for seen, part in parts.items()}
        return node

    def _split(self, node: Node, response: Response, word: Word) -> int:
        """The word has given a new response, so it leads to a new state."""
        (known, old), new = next(iter(node.children.items())), self._new_state(word)
        self._plant(new, node, response)
        if isinstance(old, int):
            self._plant(old, node, known)
            entries, self._entries[old] = self._entries[old], []
            self._unsifted += [
                (s, a) for s, a in dict.fromkeys(entries) if self._targets[s][a] == old
            ]
        depth = sum(1 for _ in node.ancestors())
        if not self._prior and (
            depth > 2 * math.log2(self.size) + tuning.DEPTH_SLACK
            and self.size >= tuning.GROWTH * self._balanced
        ):
            self._root, self._balanced = self._rebuilt(list(range(self.size)), None), self.size
        return new

    def _new_state(self, access: Word) -> int:
        state = self.size
        self._targets.append([UNKNOWN] * len(self._actions))
        self._outputs.append([BLIND] * len(self._actions))
        self._entries.append([])
        self._leaves.append(self._root)
        self._access.append(access)
        self._unsifted += [(state, action) for action in self._actions]
        return state

    def _plant(self, state: int, parent: Node, response: Response) -> None:
        leaf = Node(parent.word + self._tail(), parent)
        leaf.children[self._answer(self._access[state], leaf.word)] = state
        parent.children[response] = self._leaves[state] = leaf

    def _tail(self) -> Word:
        return self._rng.choices(
            self._actions, k=1 + int(math.log(self.size + 1, tuning.TAIL_BASE))
        )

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
        groups: dict[Response, list[int]] = {}
        for state in states:
            groups.setdefault(self._answer(self._access[state], node.word), []).append(state)
        for response, group in groups.items():
            if len(group) > 1:
                node.children[response] = self._rebuilt(group, node)
            else:
                self._plant(group[0], node, response)
        return node

    # Counterexamples

    def _replay(self) -> Hypothesis | None:
        """Run the whole trace through the machine, and keep the runs that it gets wrong."""
        if self._votes:
            self._counterexamples = self._votes.suspects()
            self._anchor.go()
            return None if self._counterexamples else self._hypothesis(0)
        # After a failed check, the last run is enough to go on with.
        since, self._offered = self._tree.latest * self._offered, False
        starts, here = self._anchor.starts(since), None
        for began, ended in zip(starts, [*starts[1:], self._record.now], strict=True):
            here, time = self._follow(began, ended)
            if here is None and self._record.moves[time] >= 0:
                self._counterexamples.append(self._record.moves[began : time + 1])
        if self._counterexamples:
            self._counterexamples.sort(key=len, reverse=True)
        elif here is None:
            self._anchor.go()
        elif not since:
            self._offered = True
            return self._hypothesis(here)
        return None

    def _hypothesis(self, here: int) -> Hypothesis | None:
        """But first, states of the prior that have not come up are looked for where they were."""
        if self._prior and not self._sought:
            self._sought, found = True, {*self._former.values()}
            lost = (state for state in self._prior.states if state not in found)
            self._counterexamples = [word for s in lost for word in self._prior.witnesses(s)][::-1]
            return None
        start = 0 if isinstance(self._anchor, Reset) else None
        return Hypothesis(self._targets, self._outputs, here, start, self._changed)

    def _follow(self, began: int, ended: int) -> tuple[int | None, int]:
        """The state at the end; or None, and the time of the first move that does not fit."""
        moves, seen = self._record.moves, self._record.outputs
        targets, outputs, state = self._targets, self._outputs, 0
        for time in range(began, ended):
            move = moves[time]
            if move < 0 or outputs[state][move] != seen[time + 1]:
                return None, time
            state = targets[state][move]
        return state, ended

    def _analyse(self) -> None:
        """Find a transition of a counterexample that leads to the wrong state."""
        word, states = self._counterexamples[-1], [0]
        for move in word:
            states.append(self._targets[states[-1]][move])
        expected = tuple([self._outputs[s][move] for s, move in zip(states, word, strict=False)])
        if not (length := _parting(self._answer([], word), expected)):
            self._counterexamples.pop()
            return
        word, expected = word[:length], expected[:length]
        if self._answer(self._access[states[length - 1]], word[-1:]) != expected[-1:]:
            self._sift(states[length - 1], word[-1], certain=True)
            return

        def surprises(cut: int) -> bool:
            return self._answer(self._access[states[cut]], word[cut:]) != expected[cut:]

        # Galloping back from the end finds a short discriminator, if there is one.
        wrong, right, stride = 0, len(word) - 1, 1
        while wrong + 1 < right:
            cut, stride = max(right - stride, (wrong + right) // 2), stride * 2
            wrong, right = (cut, right) if surprises(cut) else (wrong, cut)
        self._mend(states[wrong], word[wrong], word[right:], expected[right:])

    def _mend(self, source: int, action: int, suffix: Word, expected: Response) -> None:
        """The transition's end does not answer the suffix as its target does."""
        target = self._targets[source][action]
        self._sift(source, action, certain=True)  # a rebuilt tree, or a vote, may know better
        if self._targets[source][action] == target:
            length = _parting(self._answer([*self._access[source], action], suffix), expected)
            leaf = self._leaves[target]
            leaf.word, leaf.children = suffix[:length], {expected[:length]: target}
            self._sift(source, action, certain=True)


def _parting(one: Response, other: Response) -> int:
    """How many outputs it takes to see that two responses differ; 0 if they do not."""
    return 0 if one == other else next(n for n in range(len(one)) if one[n] != other[n]) + 1
