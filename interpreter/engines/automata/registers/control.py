"""The control automaton: Kearns and Vazirani's learner, with patterns for answers."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from .alphabet import Alphabet, Letters
from .patterns import AdriftError, Pattern, Patterns


@dataclass
class _Node:
    """A leaf has a state and no suffix."""

    state: int
    suffix: Letters = ()
    children: dict[Pattern, _Node] = field(default_factory=dict)


class ControlLearner:
    """State 0 is where the anchor leads. Any two states were seen to give different patterns."""

    def __init__(self, patterns: Patterns, alphabet: Alphabet, rng: random.Random) -> None:
        self._patterns, self._alphabet, self._rng = patterns, alphabet, rng
        self.access: list[Letters] = [()]
        self.targets = [[0] * len(alphabet)]
        self._leaves = [_Node(0)]
        self._root = self._leaves[0]
        self._suffixes: list[Letters] = []
        self._untested: list[tuple[int, int]] = []
        self._tests = 0

    def after(self, letters: Iterable[int], state: int = 0) -> int:
        for letter in letters:
            state = self.targets[state][letter]
        return state

    def test(self, scale: int) -> Iterator[None]:
        """Compares the next transition, and some moves after it, with where they should lead."""
        rng, alphabet = self._rng, self._alphabet
        if not self._untested:
            self._untested = [(s, n) for s in range(len(self.access)) for n in range(len(alphabet))]
            rng.shuffle(self._untested)
        state, letter = self._untested.pop()
        prefix = (*self.access[state], letter, *alphabet.bursts(rng.randrange(3), scale))
        if self._suffixes and self._tests % 3 == 2:
            suffix = alphabet.scatter(rng.randint(0, 2)) + rng.choice(self._suffixes)
        else:
            suffix = self._patterns.suffix(scale, self._tests - self._tests // 3)
        self._tests += 1
        yield from self.examine(prefix, suffix)

    def examine(self, prefix: Letters, suffix: Letters) -> Iterator[None]:
        """Adds states until the prefix gives the suffix the pattern that its state does."""
        while self._differ(prefix, self.access[self.after(prefix)], suffix):
            size = len(self.access)
            self._split(*self._culprit(prefix, suffix))
            targets = self.targets
            yield from self._close()
            if size == len(self.access) and targets == self.targets:
                raise AdriftError
        yield

    def _differ(self, one: Letters, other: Letters, suffix: Letters) -> bool:
        of, confirmed = self._patterns.of, self._patterns.confirmed
        return (
            one != other
            and of(one, suffix) != of(other, suffix)
            and confirmed(one, suffix) != confirmed(other, suffix)
        )

    def _culprit(self, prefix: Letters, suffix: Letters) -> tuple[Letters, Letters]:
        """Rivest and Schapire's search for a transition, and a suffix that shows it to be wrong."""

        def shortcut(cut: int) -> Letters:
            return self.access[self.after(prefix[:cut])] + prefix[cut:]

        wrong, right = 0, len(prefix)
        while wrong + 1 < right:
            cut = (wrong + right) // 2
            if self._differ(shortcut(cut), shortcut(len(prefix)), suffix):
                wrong = cut
            else:
                right = cut
        return (*self.access[self.after(prefix[:wrong])], prefix[wrong]), prefix[right:] + suffix

    def _split(self, word: Letters, suffix: Letters) -> None:
        state = self.after(word)
        if self._sift(word, sure=True) == state:
            node, self._leaves[state] = self._leaves[state], _Node(state)
            node.suffix = suffix
            node.children[self._patterns.confirmed(self.access[state], suffix)] = self._leaves[
                state
            ]
            self._suffixes.append(suffix)

    def _close(self) -> Iterator[None]:
        """Sifts every transition, which is free where its answers are known."""
        targets = []
        for access in self.access:
            targets.append([self._sift((*access, n)) for n in range(len(self._alphabet))])
            yield
        self.targets = targets

    def _sift(self, word: Letters, sure: bool = False) -> int:
        node = self._root
        while node.suffix:
            pattern = self._patterns.of(word, node.suffix)
            if sure or pattern not in node.children:
                pattern = self._patterns.confirmed(word, node.suffix)
            if pattern not in node.children:
                node.children[pattern] = _Node(len(self.access))
                self._leaves.append(node.children[pattern])
                self.access.append(word)
            node = node.children[pattern]
        return node.state
