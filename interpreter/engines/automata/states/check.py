"""The final check: tests aimed at the transitions that have had the fewest."""

import itertools
import random
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from ..minimisation import Table
from ..routes import routes
from ..trace import RESET, Word
from .record import Record

WANDER = 0.8  # the chance of one more move between a transition and the test of where it led
DAWDLE = 0.35  # the share of tests that first make every move that seems to change nothing
DOOMED = 0.2  # the share of rounds that test a move into a state with no way out
AFRESH = 0.3  # the share of tests that begin with a reset, where there is one


class Style(NamedTuple):
    busy: float  # the share of wandering moves that are chosen to change the state
    tests: int  # in a row, after the wandering


BRISK = Style(busy=0.6, tests=1)
# A missed state is mostly the twin of a known one. Moves that seem idle lead to it, and it may
# pass the first test, and show only in a state that comes after it.
PATIENT = Style(busy=0.1, tests=2)


class SurpriseError(Exception):
    """The box gave an output that the machine did not expect."""


class Check:
    """Drives the box alongside a complete machine. The generators pause after each test."""

    def __init__(
        self, record: Record, rng: random.Random, table: Table, here: int, start: int | None
    ) -> None:
        self._record, self._rng = record, rng
        self.table, self.start = table, start
        self.state, self.rounds = here, 0
        self._actions = range(record.width)
        self._sinks = sinks = [set(row) == {state} for state, row in enumerate(table.targets)]
        self._busy = [
            [action for action, target in enumerate(row) if target != state and not sinks[target]]
            for state, row in enumerate(table.targets)
        ]
        # [state][action]: the actions that have not yet been tried right after that transition
        self._untried = [[set(self._actions) for _ in row] for row in table.targets]
        self._next_untried: set[int] = set()

    def round(self, style: Style) -> Iterator[None]:
        """Take each transition once, wander a little, and see that the state is as expected."""
        rng = self._rng
        todo = [self._worth_testing(row) for row in self.table.targets]
        self.rounds += 1
        while self._go_to_any(todo, afresh=rng.random() < AFRESH):
            if self.rounds > 1 and rng.random() < DAWDLE:
                self._follow(self._idle_moves(self.state))
            self._follow([todo[self.state].pop()])
            while rng.random() < (WANDER / 2 if self._sinks[self.state] else WANDER):
                self._follow([self._wandering_move(style)])
            for _ in range(style.tests):
                self._follow(rng.choice(self.table.tests[self.state] or [[]]))
            yield

    def pairs(self) -> Iterator[None]:
        """Follow each transition by each action that has not yet followed it."""
        todo = [list(self._actions) for _ in self.table.targets]
        while self._go_to_any(todo):
            action = todo[self.state][-1]
            if not self._untried[self.state][action]:
                todo[self.state].pop()
                continue
            self._follow([action])
            while self._next_untried:
                self._follow([self._wandering_move(BRISK)])
            yield

    def detours(self) -> Iterator[None]:
        """In each state, every move that seems idle, and then each pair of moves that do not.

        The idle moves come in both orders, since one of them may undo what another did.
        """
        todo: list[list[Word]] = []
        for state, row in enumerate(self.table.targets):
            idle = self._idle_moves(state)
            orders = [idle, idle[::-1]][: len(idle)]
            pairs = [(a, b) for a in self._busy[state] for b in self._leaving_moves(row[a])]
            todo.append([[*order, *pair] for order in orders for pair in pairs])
        while self._go_to_any(todo):
            self._follow(todo[self.state].pop())
            yield

    def exhaust(self, extra: int) -> Iterator[None]:
        """Each state, then each word of `extra` moves, then each test: the W-method.

        Its proof needs each state to be reached from a reset, always by the same route.
        """
        words = list(itertools.product(self._actions, repeat=extra))
        self._rng.shuffle(words)
        targets = self.table.targets
        for state, route in routes(self.start or 0, lambda here: enumerate(targets[here])):
            for word in words:
                for test in self.table.tests[self._after(state, word)] or [[]]:
                    if self.start is not None:
                        self._follow([RESET, *route, *word, *test])
                    else:
                        self.retrace([*word, *test], state)
                    yield

    def retrace(self, word: Word, state: int) -> None:
        if self._go_to_any([other == state for other in range(len(self.table.targets))]):
            self._follow(word)

    def _idle_moves(self, state: int) -> Word:
        """Those that seem to leave the state as it is, shuffled."""
        loops = [a for a, target in enumerate(self.table.targets[state]) if target == state]
        return self._rng.sample(loops, len(loops))

    def _leaving_moves(self, state: int) -> Word:
        return [a for a, target in enumerate(self.table.targets[state]) if target != state]

    def _worth_testing(self, row: Sequence[int]) -> Word:
        shuffled = self._rng.sample(self._actions, len(row))
        if not self.rounds or len(self._sinks) == 1:
            return shuffled
        return [a for a in shuffled if not self._sinks[row[a]] or self._rng.random() < DOOMED]

    def _after(self, state: int, word: Iterable[int]) -> int:
        for action in word:
            state = self.table.targets[state][action]
        return state

    def _wandering_move(self, style: Style) -> int:
        if self._next_untried:
            return self._rng.choice(sorted(self._next_untried))
        busy = self._busy[self.state]
        return self._rng.choice(busy if busy and self._rng.random() < style.busy else self._actions)

    def _go_to_any(self, todo: Sequence[object], afresh: bool = False) -> bool:
        """Go to the nearest state that has something to do, if one is within reach."""
        if afresh and self.start is not None and self._record.moves[-1] != RESET:
            self._follow([RESET])
        for state, route in routes(self.state, self._exits):
            if todo[state]:
                self._follow(route)
                return True
        return False

    def _exits(self, state: int) -> Iterable[tuple[int, int | None]]:
        exits = list(enumerate(self.table.targets[state]))
        cut = self._rng.randrange(len(exits))
        return [*exits[cut:], *exits[:cut], (RESET, self.start)]

    def _follow(self, word: Iterable[int]) -> None:
        targets, outputs, _ = self.table
        for move in word:
            (output,) = self._record.run((move,))
            if move == RESET:
                assert self.start is not None
                self.state, self._next_untried = self.start, set()
                continue
            if output != outputs[self.state][move]:
                raise SurpriseError
            self._next_untried.discard(move)
            self._next_untried = self._untried[self.state][move]
            self.state = targets[self.state][move]
