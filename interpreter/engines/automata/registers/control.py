"""The control automaton: Kearns and Vazirani's learner, with patterns for answers."""

from __future__ import annotations

import random
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice

from . import tuning
from .alphabet import Alphabet, Letters
from .patterns import AdriftError, Pattern, Patterns
from .tracks import Clash, Tracks
from .walk import Walk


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
        self._tests = self._false_alarms = 0
        self._tracks = Tracks(self.targets, patterns)

    def after(self, letters: Iterable[int], state: int = 0) -> int:
        for letter in letters:
            state = self.targets[state][letter]
        return state

    def test(self, scale: int) -> Iterator[None]:
        """Asks a random suffix after the next transition, and holds it against all earlier ones."""
        rng, alphabet = self._rng, self._alphabet
        if not self._untested:
            self._untested = [(s, n) for s in range(len(self.access)) for n in range(len(alphabet))]
            rng.shuffle(self._untested)
        state, letter = self._untested.pop()
        prefix, suffix = (*self.access[state], letter), self._patterns.suffix(scale, self._tests)
        self._tests += 1
        if self._tests % 3:
            self._patterns.of(prefix, suffix)
        else:  # long tracks seldom meet by chance
            if self._suffixes and self._tests % 2:
                suffix = alphabet.scatter(rng.randint(0, 2)) + rng.choice(self._suffixes)
            yield from self.examine(prefix + alphabet.bursts(rng.randrange(3), scale), suffix)
        yield from self._settle()

    def watch(self, walk: Walk) -> Iterator[None]:
        """Holds the walk's new moves against the queries."""
        targets = self.targets
        for clash in islice(self._tracks.clashes_with(walk), 2):
            yield from self._resolve(clash)
            if targets is not self.targets:
                yield from self._settle()
                return

    def _settle(self) -> Iterator[None]:
        while clash := next(self._tracks.clashes(), None):
            yield from self._resolve(clash)
        yield

    def _resolve(self, clash: Clash) -> Iterator[None]:
        targets = self.targets
        for length in tuning.LEAST_SCALE, 5 * tuning.LEAST_SCALE, tuning.LEAD_UP:
            for prefix in clash.prefixes:
                yield from self.examine(self.shortened(prefix, length), clash.suffix)
                if targets is not self.targets:
                    return
        self._false_alarms += 1
        if self._false_alarms > tuning.FALSE_ALARMS + len(self.access):
            raise AdriftError
        for query in clash.queries:
            self._patterns.confirmed(*query)
        self._tracks = Tracks(self.targets, self._patterns)

    def shortened(self, word: Letters, length: int) -> Letters:
        """Its last letters, behind the access word of the state before them."""
        return self.access[self.after(word[:-length])] + word[-length:]

    def examine(self, prefix: Letters, suffix: Letters) -> Iterator[None]:
        """Adds states until the prefix gives the suffix the pattern that its state does."""
        while self._differ(prefix, self.access[self.after(prefix)], suffix):
            targets = self.targets
            self._split(*self._culprit(prefix, suffix))
            yield from self._close()
            if targets == self.targets:
                raise AdriftError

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

        wrong, right, stride = 0, len(prefix), 1
        while wrong + 1 < right:
            cut, stride = max(right - stride, (wrong + right) // 2), 2 * stride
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
        self.targets, self._tracks = targets, Tracks(targets, self._patterns)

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
