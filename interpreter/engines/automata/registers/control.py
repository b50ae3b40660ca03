"""The control automaton: the state learner's tree, with patterns for answers."""

import random
from collections.abc import Iterator

from ..states.tree import Tree
from . import tuning
from .alphabet import Letters
from .errors import AdriftError
from .patterns import Patterns
from .tracks import Clash, Tracks


class ControlLearner(Tree):
    """Its moves are letters. Any two states were seen to give different patterns."""

    def __init__(self, patterns: Patterns, rng: random.Random) -> None:
        self._patterns, self._alphabet, self._rng = patterns, patterns.alphabet, rng
        super().__init__(len(self._alphabet), patterns, fallible=not patterns.anchor.is_reset)
        self._classify([], certain=True)
        self.targets = [[0] * len(self._alphabet)]  # a new list whenever it has changed
        self._tracks = Tracks(self.targets, patterns)
        self._untested: list[tuple[int, int]] = []
        self._telling: list[Letters] = []  # suffixes that have split states
        self._tests = self._false_alarms = 0
        for _ in self._close():
            pass

    @property
    def depth(self) -> int:
        return max(map(len, self._access))

    @property
    def span(self) -> int:
        """The length of a test."""
        return min(max(self.size * len(self._actions), tuning.SHORTEST), tuning.LONGEST)

    def test(self, scale: int) -> Iterator[None]:
        """Asks a random suffix after the next transition, and holds it against all earlier ones."""
        rng, alphabet = self._rng, self._alphabet
        if not self._untested:
            self._untested = [(s, n) for s in range(self.size) for n in self._actions]
            rng.shuffle(self._untested)
        state, letter = self._untested.pop()
        prefix = (*self._access[state], letter)
        self._tests += 1
        if self._tests % tuning.DRAINING == 1:
            self._patterns.answer(prefix, alphabet.fill_and_drain(scale))
        elif self._tests % tuning.RETELLING or not self._telling:
            self._patterns.answer(prefix, alphabet.ramble(self.span))
        else:
            self._patterns.answer(prefix, self._retold())
        while clash := next(self._tracks.clashes(), None):
            yield from self._resolve(clash)
        yield

    def _retold(self) -> Letters:
        """Suffixes that have split states, for long tracks seldom meet by chance."""
        word: Letters = ()
        while len(word) < self.span:
            word += self._alphabet.stroll(self._rng.randint(0, tuning.STROLL))
            word += self._rng.choice(self._telling)
        return word

    def examine(self, prefix: Letters, suffix: Letters) -> Iterator[None]:
        """Adds states until the prefix gives the suffix the pattern that its state does."""

        def surprises(cut: int) -> bool:
            one, other = self._shortcut(prefix, cut), self._shortcut(prefix, len(prefix))
            asks = self._patterns.answer, self._patterns.certain
            return one != other and all(ask(one, suffix) != ask(other, suffix) for ask in asks)

        while surprises(0):
            targets = self.targets
            self._telling.append(suffix)
            self._blame([*prefix, *suffix], len(prefix), surprises)
            yield from self._close()
            if targets == self.targets:
                raise AdriftError

    def shortened(self, word: Letters, length: int) -> Letters:
        """Its last letters, behind the access word of the state before them."""
        return self._shortcut(word, max(0, len(word) - length))

    def _shortcut(self, word: Letters, cut: int) -> Letters:
        return *self._access[self._states_along(word[:cut])[-1]], *word[cut:]

    def _resolve(self, clash: Clash) -> Iterator[None]:
        targets = self.targets
        for length in tuning.LEAST_SCALE, 5 * tuning.LEAST_SCALE, tuning.LEAD_UP:
            for prefix in clash.prefixes:
                yield from self.examine(self.shortened(prefix, length), clash.suffix)
                if targets is not self.targets:
                    return
        self._false_alarms += 1
        if self._false_alarms > tuning.FALSE_ALARMS + self.size:
            raise AdriftError
        for query in clash.queries:
            self._patterns.certain(*query)
        self._tracks = Tracks(self.targets, self._patterns)

    def _close(self) -> Iterator[None]:
        while self._unsifted:
            self._sift(*self._unsifted.popleft())
            yield
        self.targets = [*map(list, self._targets)]
        self._tracks = Tracks(self.targets, self._patterns)
