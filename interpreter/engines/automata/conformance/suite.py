"""The tests. Each begins where the one before it ended, so they are written one at a time."""

import itertools
import random
from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from functools import cached_property
from typing import TypeVar

from ..minimisation import Table
from ..routes import routes
from ..trace import RESET, Word

REPEATS, PAIR_REPEATS = 128, 32
LONGEST = 1000  # moves in a test of overlapping sequences, so that other tests get their turn
CODE, FEWEST_KEYS = 3, 4  # codes on fewer keys are among the plain sequences
MOST_IDLE = 12  # actions that are combined in one state; no allowance pays for more
WANDER = 0.8  # the chance of one more move in a random test
ONWARD = 0.5  # the share of random tests whose every move changes the state
BURST = 0.02  # the chance that such a move is repeated, up to REPEATS times

Tests = Iterator[Word]
Item = TypeVar("Item")


class Suite:
    """`here` tells which state the box should be in. Without it, each test resets to `origin`."""

    def __init__(
        self, table: Table, origin: int, here: Callable[[], int] | None, rng: random.Random
    ) -> None:
        self._targets, self._outputs, self._identifiers = table
        self._start, self._here, self._rng = None if here else origin, here, rng
        self._actions = range(len(table.targets[0]))
        self._access = dict(routes(origin, self._exits))
        self.states = list(self._access)
        self.missed = False  # whether some state was out of reach when its turn came
        self.covered: set[tuple[int, int]] = set()  # transitions whose every test has passed
        self.repeated = 0  # tests of `repeats` that have passed
        self.length = 0  # every sequence of so many moves has passed, from each state

    # What the tests cost, roughly

    @cached_property
    def overhead(self) -> float:
        """The moves that it takes to get to a state and, after a test, to identify another."""
        tests = [test for state in self.states for test in self._identifiers[state]]
        return 1 + _mean_length(self._access.values()) + _mean_length(tests)

    @property
    def transition_count(self) -> int:
        return len(self.states) * len(self._actions)

    @property
    def repeat_tests(self) -> int:
        return len(self.states) * len(self._actions) ** 2

    def cost_of_repeats(self) -> int:
        width = len(self._actions)
        moves = width * (REPEATS + width) + width * (width - 1) * 2 * PAIR_REPEATS
        return int(len(self.states) * moves + self.repeat_tests * self.overhead)

    def cost_of_sequences(self, length: int) -> int:
        """From one state."""
        overlap = self._start is None and len(self.states) == 1
        return int(len(self._actions) ** length * (1.2 if overlap else length + self.overhead))

    def cost_of_armed_repeats(self) -> int:
        count = sum(n * n * (n - 1) for n in (len(self._idle(state)) for state in self.states))
        return int(count * (2 + REPEATS + len(self._actions) + self.overhead))

    def cost_of_codes(self) -> int:
        count = sum(len(keys) ** CODE * (len(self._actions) - len(keys)) for keys in self._keypads)
        return int(len(self.states) * count * (CODE + 2 + self.overhead))

    # The fault model

    def transitions(self, whole: bool) -> Tests:
        """Each transition, followed by each identifier of its target, or else by the finest."""
        some = slice(None if whole else -1, None)

        def tests(state: int) -> Tests:
            if state == self._start:
                yield from self._identifiers[state][some]
            for action in self._shuffled(self._actions):
                for identifier in self._identifiers[self._targets[state][action]][some]:
                    yield [action, *identifier]
                self.covered.add((state, action))

        yield from self._from_each_state(tests)
        self.length = int(not self.missed)

    def repeats(self) -> Tests:
        def tests(state: int) -> Tests:
            for action in self._shuffled(self._actions):
                yield self._identified(state, [action] * REPEATS) + self._shuffled(self._actions)
                self.repeated += 1
            for pair in self._shuffled([*itertools.permutations(self._actions, 2)]):
                yield self._identified(state, [*pair] * PAIR_REPEATS)
                self.repeated += 1

        return self._from_each_state(tests)

    def sequences(self) -> Tests:
        """Every word of 2 moves from each state, then every word of 3, and so on."""
        for length in itertools.count(2):
            words = self._words(length)
            yield from self._from_each_state(words, self.states[:1])  # most codes begin there
            yield from self._from_each_state(words)
            if self.missed:
                return
            self.length = length

    def _words(self, length: int) -> Callable[[int], Tests]:
        """With no reset to begin each, the words overlap, as in a de Bruijn sequence."""
        width, targets = len(self._actions), self._targets
        stems = width ** (length - 1)  # a stem is a word but for its last move, as a number
        used = [0] * (len(targets) * stems)  # [state, stem]: the last moves that were tried
        longest = length + (LONGEST if self._start is None else 0)
        salt = self._rng.randrange(width)

        def run(state: int, stem: int) -> Word:
            word = [stem // width**place % width for place in reversed(range(length - 1))]
            while len(word) < longest and (tried := used[state * stems + stem]) < width:
                used[state * stems + stem] = tried + 1
                word.append((tried + stem // width + salt) % width)
                state, stem = targets[state][word[-length]], (stem * width + word[-1]) % stems
            return word

        def tests(state: int) -> Tests:
            for stem in self._shuffled(range(stems)):
                while used[state * stems + stem] < width:
                    yield self._identified(state, run(state, stem))

        return tests

    # Beyond the fault model

    def longer_repeats(self) -> Tests:
        """A count may show only to the very next action, or take more than the stated repeats."""

        def tests(state: int) -> Tests:
            for times in (REPEATS << doubling for doubling in range(8)):
                for one, other in self._shuffled([*itertools.product(self._actions, repeat=2)]):
                    yield self._identified(state, [one] * times + [other])
                    if one < other:
                        yield self._identified(state, [one, other] * times)

        return self._from_each_state(tests)

    def armed_repeats(self) -> Tests:
        """Two moves that seem to do nothing may start a count, as lifting and pressing a key do."""

        def tests(state: int) -> Tests:
            idle = self._shuffled(self._idle(state))[:MOST_IDLE]
            for *arming, action in self._shuffled([*itertools.product(idle, repeat=3)]):
                if arming[-1] != action:
                    word = self._identified(state, arming + [action] * REPEATS)
                    yield word + self._shuffled(self._actions)

        return self._from_each_state(tests)

    def codes(self) -> Tests:
        """Actions that look alike may be keys: each code of them, then each other action."""

        def tests(state: int) -> Tests:
            for length, keys in itertools.product((CODE, CODE + 1), self._keypads):
                others = [action for action in self._actions if action not in keys]
                for *code, enter in itertools.product(*[self._shuffled(keys)] * length, others):
                    # With no reset, keys from the last test may have to be cleared first.
                    clear = self._start is None and self._targets[state][enter] == state
                    yield [enter] * clear + code + [enter]

        return self._from_each_state(tests)

    @cached_property
    def _keypads(self) -> list[tuple[int, ...]]:
        """Sets of actions that have the same targets; or the same targets and outputs."""
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for action in self._actions:
            targets = tuple(row[action] for row in self._targets)
            alike[targets].append(action)
            alike[targets, tuple(row[action] for row in self._outputs)].append(action)
        sets = dict.fromkeys(map(tuple, alike.values()))
        return [keys for keys in sets if FEWEST_KEYS <= len(keys) < len(self._actions)]

    def random_walks(self) -> Tests:
        """The random Wp-method (Smeenk and others, 2015)."""
        rng = self._rng

        def tests(state: int) -> Tests:
            while True:
                word: Word = []
                here, onward = state, rng.random() < ONWARD
                while len(word) < 2 or rng.random() < WANDER:
                    times = rng.randint(2, REPEATS) if rng.random() < BURST else 1
                    word += (
                        step := [rng.choice((onward and self._leaving(here)) or self._actions)]
                        * times
                    )
                    here = self._after(here, step)
                yield self._identified(state, self._identified(state, word))

        return self._from_each_state(tests)

    def _idle(self, state: int) -> Word:
        return [action for action, target in enumerate(self._targets[state]) if target == state]

    def _leaving(self, state: int) -> Word:
        return [action for action, target in enumerate(self._targets[state]) if target != state]

    # Getting about

    def _from_each_state(self, tests: Callable[[int], Tests], among: Sequence[int] = ()) -> Tests:
        """In rounds of one test for each state, so that a short run is spread over all."""
        pending = {state: tests(state) for state in among or self.states}
        while pending:
            for state, route in self._tour(set(pending)):
                if route is None or (test := next(pending[state], None)) is None:
                    self.missed |= route is None and next(pending[state], None) is not None
                    del pending[state]
                else:
                    yield route + test

    def _tour(self, states: set[int]) -> Iterator[tuple[int, Word | None]]:
        """Each state, with the moves that lead to it now: None if none do."""
        if self._here is None:
            yield from ((s, [RESET, *self._access[s]]) for s in self._shuffled(sorted(states)))
            return
        while states:
            near = (found for found in routes(self._here(), self._exits) if found[0] in states)
            state, route = next(near, None) or (min(states), None)
            states.remove(state)
            yield state, route

    def _exits(self, state: int) -> Iterable[tuple[int, int]]:
        return enumerate(self._targets[state])

    def _identified(self, state: int, word: Word) -> Word:
        return word + self._rng.choice(self._identifiers[self._after(state, word)])

    def _after(self, state: int, word: Word) -> int:
        targets = self._targets
        for action in word:
            state = targets[state][action]
        return state

    def _shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self._rng.sample(items, len(items))


def _mean_length(words: Iterable[Word]) -> float:
    lengths = [*map(len, words)]
    return sum(lengths) / len(lengths)
