"""The tests. Each begins where the one before it ended, so they are written one at a time."""

import itertools
import random
from collections import Counter, defaultdict
from collections.abc import Callable, Container, Hashable, Iterable, Iterator, Sequence
from functools import cached_property, lru_cache
from typing import TypeVar

from ....core.graphs import routes
from ..minimisation import Table
from ..trace import RESET, Word

REPEATS, PAIR_REPEATS = 128, 32
LONGEST = 1000  # moves in a test of overlapping sequences, so that other tests get their turn
CODE, FEWEST_KEYS = 3, 4  # codes on fewer keys are among the plain sequences
PUMPS, LEAD = 3, 3  # repeated laps in a pumped walk; the most moves before each
LAPS = 1, 1, 1, 1, 2, 2, 3  # the moves that begin a lap, drawn evenly
WAY_BACK, NEAR = 8, 300  # the moves that may close it; the states searched for them
SEARCHES = 200  # for routes, that are kept
WAYS = 6  # the shortest that use several actions, which are tried from every state
WANDER = 0.8  # the chance of one more move in a random test
AFRESH = 0.3  # the share of random tests that begin with a reset, where there is one
DAWDLE = 0.35  # the share that first make every move that seems to change nothing
DOOMED = 0.2  # the share of rounds that test a move into a state with no way out
IDENTIFIERS = 2  # in a row, at the end of one
ONWARD = 0.25  # the share of random tests whose every move changes the state

Tests = Iterator[Word]
Item = TypeVar("Item")


class Suite:
    """`start` is the state after a reset, if there is one; `here` tells the box's present state."""

    def __init__(
        self, table: Table, start: int | None, here: Callable[[], int], rng: random.Random
    ) -> None:
        self._targets, self._outputs, self._identifiers = table
        self._start, self._here, self._rng = start, here, rng
        self._actions = range(len(table.targets[0]))
        self._searches = lru_cache(SEARCHES)(lambda s: itertools.tee(routes(s, self._exits), 1)[0])
        self._access = dict(self._routes(here() if start is None else start))
        self.states = list(self._access)
        rows = list(enumerate(table.targets))
        self._idle = [[a for a in self._actions if row[a] == state] for state, row in rows]
        self._onward = [[a for a in self._actions if row[a] != state] for state, row in rows]
        self.afresh, self.pumps = AFRESH, PUMPS
        self.missed = False  # whether some state was out of reach when its turn came
        self.covered: set[tuple[int, int]] = set()  # transitions whose every test has passed
        self.repeated = 0  # tests of `repeats` that have passed
        self.length = 0  # every sequence of so many moves has passed, from each state

    @property
    def silent(self) -> bool:
        return len({output for row in self._outputs for output in row}) == 1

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

    def cost_of_pumped_walks(self) -> int:
        """A count hides behind moves that seem idle: two that start it, and one that is counted."""
        leads = sum(len(self._idle[state]) ** 2 for state in self.states)
        return REPEATS * len(self._actions) * max(leads, len(self.states) // 2)

    def cost_of_transplants(self) -> int:
        tests = sum(1 + len({*self._targets[state]}) for state in self.states)
        return int(2 * WAYS * tests * (CODE + 2 + self.overhead)) * (len(self.states) > CODE)

    def cost_of_codes(self) -> int:
        pads = itertools.product(self.states, self._keypads)
        count = sum(len(keys) ** CODE * len(self._enters(state, keys)) for state, keys in pads)
        return int(count * (CODE + 2 + self.overhead))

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
            words = self._words(length, overlap=self._start is None)
            yield from self._from_each_state(words, self.states[:1])  # most codes begin there
            yield from self._from_each_state(words)
            if self.missed:
                return
            self.length = length

    def _words(self, length: int, overlap: bool) -> Callable[[int], Tests]:
        """Words that overlap, as in a de Bruijn sequence, cost about one move each."""
        width, targets = len(self._actions), self._targets
        stems = width ** (length - 1)  # a stem is a word but for its last move, as a number
        used = [0] * (len(targets) * stems)  # [state, stem]: the last moves that were tried
        longest = length + LONGEST * overlap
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
                    word = run(state, stem)
                    yield word if overlap else self._identified(state, word)

        return tests

    # Beyond the fault model

    def pumped_walks(self) -> Tests:
        """Random walks with one more kind of move: a lap, repeated until a hidden count runs out.

        The moves before it may start the count, and those after it may show it, or start another.
        Between the first walks, each idle move is repeated before each identifier.
        """

        def tests(state: int) -> Tests:
            waits = [*itertools.product(self._idle[state], self._identifiers[state])]
            for action, identifier in self._shuffled(waits):
                yield self._pumped(state)
                yield [action] * REPEATS + identifier
            while True:
                yield self._pumped(state)

        return self._from_each_state(tests)

    def _pumped(self, state: int) -> Word:
        rng, word, lap = self._rng, list[int](), list[int]()
        for _ in range(self.pumps):
            lead = self._shuffled(self._actions)[: rng.randint(0, LEAD)]
            state = self.after(state, lead)
            lap = lap if lap and rng.getrandbits(1) else self._lap(state)
            run = lap * rng.choice((REPEATS, int(REPEATS ** rng.random())))
            run = self._identified(state, run) if rng.getrandbits(1) else run
            word += lead + run
            state = self.after(state, run)
        return word + self._shuffled(self._actions)

    def _lap(self, state: int) -> Word:
        """A few moves, and a short way back if there is one, since a box may count whole jobs."""
        lap = self._shuffled(self._actions)[: self._rng.choice(LAPS)]
        near = itertools.islice(self._routes(self.after(state, lap)), NEAR)
        ways = itertools.takewhile(lambda way: len(way[1]) < WAY_BACK, near)
        return lap + next((route for there, route in ways if there == state), [])

    def transplants(self) -> Tests:
        """A code that works in one state may work in others, or with a move before its last."""
        entries = Counter(target for state in self.states for target in self._targets[state])
        ((hub, _),) = entries.most_common(1)
        long = (way for _, way in self._routes(hub) if len({*way}) >= CODE)
        ways = [*itertools.islice(long, WAYS)]

        def tests(state: int) -> Tests:
            unlike = {target: [action] for action, target in self._exits(state)}
            for (*first, last), between in itertools.product(ways, [[], *unlike.values()]):
                word = [*first, *between, last]
                yield from (word + test for test in self._identifiers[self.after(state, word)][-2:])

        return self._from_each_state(tests)

    def codes(self) -> Tests:
        """Actions that look alike may be keys: each code of them, and then what may enter it."""

        def tests(state: int) -> Tests:
            for length, keys in itertools.product((CODE, CODE + 1), self._keypads):
                for enter in self._enters(state, keys):
                    # With no reset, keys from the last test may have to be cleared first.
                    clear = [enter] * (self._start is None and enter in self._idle[state])
                    for code in itertools.product(self._shuffled(keys), repeat=length):
                        yield [*clear, *code, enter]

        return self._from_each_state(tests)

    def _enters(self, state: int, keys: Sequence[int]) -> Word:
        """The other actions; and, if it seems to do nothing, any that was taken for a key."""
        others = [action for action in self._actions if action not in keys]
        return others + [key for key in keys if key in self._idle[state]]

    @cached_property
    def _keypads(self) -> list[tuple[int, ...]]:
        """Sets of actions that have the same targets; or the same targets and outputs."""
        alike: defaultdict[Hashable, list[int]] = defaultdict(list)
        for action in self._actions:
            targets = tuple(row[action] for row in self._targets)
            alike[targets].append(action)
            alike[targets, tuple(row[action] for row in self._outputs)].append(action)
        sets = dict.fromkeys(map(tuple, alike.values()))
        return [keys for keys in sets if len(keys) >= FEWEST_KEYS]

    def random_walks(self) -> Tests:
        """The random Wp-method (Smeenk and others, 2015), taking the transitions in rounds.

        A missed state is mostly the twin of a known one. Moves that seem idle lead to it, and it
        may pass one identifier and show only in a state that comes after it.
        """
        chance = self._rng.random
        for doomed in itertools.chain([1.0], itertools.repeat(DOOMED)):
            todo = {s: actions for s in self.states if (actions := self._worth_testing(s, doomed))}
            untouched = len(todo)
            while found := self._nearest(todo, afresh=chance() < self.afresh):
                state, word = found
                action, untouched = todo[state].pop(), 0
                if not todo[state]:
                    del todo[state]
                if chance() < DAWDLE:
                    word += self._shuffled(self._idle[state])
                yield word + self._wandering(state, action)
            if untouched:
                return

    def _worth_testing(self, state: int, doomed: float) -> Word:
        """A move into a state with no way out is worth it only that often."""
        chance, row, onward = self._rng.random, self._targets[state], self._onward
        if len(self.states) == 1 or self._start is None:
            doomed = 1
        return [a for a in self._shuffled(self._actions) if onward[row[a]] or chance() < doomed]

    def _wandering(self, state: int, action: int) -> Word:
        """The action, a few random ones, and then identifiers."""
        chance, targets, onward, word = self._rng.random, self._targets, self._onward, []
        busy = chance() < ONWARD
        while True:
            word.append(action)
            state = targets[state][action]
            if chance() > (WANDER if onward[state] else WANDER / 2):
                break
            choices = (busy and onward[state]) or self._actions
            action = choices[int(chance() * len(choices))]
        for _ in range(IDENTIFIERS if onward[state] else 1):
            tests = self._identifiers[state]
            word += (test := tests[int(chance() * len(tests))])
            state = self.after(state, test)
        return word

    def pairs(self) -> Tests:
        """Each transition, followed by each action."""
        return self._from_each_state(self._words(2, overlap=True))

    def detours(self) -> Tests:
        """Into a state by each way, then every move that seems idle there, and out by each way."""

        def ways(state: int) -> list[tuple[int, int]]:
            exits = ((action, self._targets[state][action]) for action in self._onward[state])
            return [(action, target) for action, target in exits if self._onward[target]]

        def tests(state: int) -> Tests:
            for entry, middle in ways(state):
                for action, target in ways(middle) if self._idle[middle] else ():
                    idle = self._shuffled(self._idle[middle])
                    yield [entry, *idle, action, *self._identifiers[target][-1]]

        return self._from_each_state(tests)

    def bounded(self, extra: int) -> Tests:
        """The W-method: each word of so many moves from each state, and then each identifier."""

        def tests(state: int) -> Tests:
            for word in map(list, itertools.product(self._actions, repeat=extra)):
                yield from (word + test for test in self._identifiers[self.after(state, word)])

        return self._from_each_state(tests)

    def from_everywhere(self, word: Word) -> Tests:
        return self._from_each_state(lambda state: iter([word]))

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
        if self._start is not None:
            yield from ((s, [RESET, *self._access[s]]) for s in self._shuffled(sorted(states)))
            return
        while states:
            state, route = self._nearest(states) or (min(states), None)
            states.remove(state)
            yield state, route

    def _nearest(self, states: Container[int], afresh: bool = False) -> tuple[int, Word] | None:
        """The nearest of the states that can be reached, and the way there."""
        if not (afresh and self._start is not None):
            for state, route in self._routes(self._here()):
                if state in states:
                    return state, route.copy()
        for state in () if self._start is None else self.states:
            if state in states:
                return state, [RESET, *self._access[state]]
        return None

    def route_to(self, state: int) -> Word | None:
        found = self._nearest([state])
        return found and found[1]

    def _routes(self, state: int) -> Iterator[tuple[int, Word]]:
        """Nearest first. Long repeats end in the same few states, so searches are kept."""
        return itertools.tee(self._searches(state))[1]

    def _exits(self, state: int) -> Iterable[tuple[int, int]]:
        return enumerate(self._targets[state])

    def _identified(self, state: int, word: Word) -> Word:
        return word + self._rng.choice(self._identifiers[self.after(state, word)])

    def after(self, state: int, word: Word) -> int:
        targets = self._targets
        for action in word:
            state = targets[state][action]
        return state

    def _shuffled(self, items: Sequence[Item]) -> list[Item]:
        chance = self._rng.random
        return sorted(items, key=lambda _: chance())  # several times quicker than `sample`


def _mean_length(words: Iterable[Word]) -> float:
    lengths = [*map(len, words)]
    return sum(lengths) / len(lengths)
