"""Testing a box that has been seen to glitch: a surprise counts only if it comes again."""

import itertools
import math
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from ..glitches import Ledger
from ..protocol import Output
from ..trace import Word

# Runs that are right up to a surprise, and more after quiet steps. A check has a million steps.
LEAD, MOST_LEAD = 8, 24
FEW_RUNS = 3  # of a long test whose every run is derailed somewhere else
MOST_RUNS = 400  # up to a surprise that keeps coming; after those it is judged
UNLIKELY = 0.1  # odds of a reading, by lost inputs; wrong replies are no likelier
REBUTTAL = 2.5  # times those odds: the votes that a right reading takes back
MOST_STRAY = 3  # wrong readings in a row, after which a run is taken to be derailed


class Step(NamedTuple):
    transition: tuple[int, int]  # the state's number, and the move
    expected: Output
    actual: Output


class Dispute(NamedTuple):
    """The last of the moves gives `actual`: always, or else by `chance`."""

    moves: Word
    expected: Output
    actual: Output
    chance: bool = False


@dataclass(slots=True)
class _Doubt:
    """A step that has not yet given the expected reading."""

    expected: Output = ()
    readings: Counter[Output] = field(default_factory=Counter)
    votes: float = 0  # from runs that were right until then
    odds: float = math.inf  # by lost inputs, once it has come twice
    rebutted: bool = False
    confirmed: bool = False


class ByLoss(Protocol):
    def __call__(self, word: Word, actual: Output, derailed: bool = False) -> float: ...


class Votes:
    """`run` makes the moves of a word one at a time, for as long as they are asked for.

    `by_loss` bounds the odds that lost inputs alone make a word end in that reading.
    """

    def __init__(self, run: Callable[[Word], Iterator[Step]], by_loss: ByLoss) -> None:
        self._run, self._by_loss = run, by_loss
        self.ledger = Ledger()
        self.outvoted: list[Dispute] = []
        self.repeats = 0  # moves that went on making a test again

    def settle(self, word: Word) -> Dispute | None:
        """Run a test that begins with a reset, until each of its readings has once been right.

        A lost input can also make a wrong model look right, so it takes more to clear a doubt
        that such losses would seldom raise.
        """
        doubts: dict[int, _Doubt | None] = dict.fromkeys(range(1, len(word)))
        for runs in itertools.count():
            if not doubts:
                break
            doubt = doubts[first := next(iter(doubts))] or _Doubt()
            reading, count = doubt.readings.most_common(1)[0] if doubt.readings else ((), 0)
            if doubt.confirmed or (runs >= MOST_RUNS and self._stands(word[: first + 1], doubt)):
                return Dispute(word[: first + 1], doubt.expected, reading)
            if runs >= MOST_RUNS or (runs >= FEW_RUNS and count < 2):
                break
            end = max(doubts) if runs < FEW_RUNS else first
            if chance := self._once(word[: end + 1], doubts, again=runs > 0):
                return chance
        return None

    def _stands(self, word: Word, doubt: _Doubt) -> bool:
        """With few runs right that far: whether the others should have given the right reading.

        In a long test, one lost input may derail nearly every run in the same way.
        """
        if doubt.rebutted or not doubt.readings:
            return False
        ((reading, count),) = doubt.readings.most_common(1)
        right, wrong = (self._by_loss(word, r, derailed=True) for r in (doubt.expected, reading))
        return count >= MOST_LEAD and count * right >= MOST_LEAD * wrong

    def _once(self, word: Word, doubts: dict[int, _Doubt | None], again: bool) -> Dispute | None:
        ledger, exposure, strays, clean = self.ledger, 1, 0, True
        steps = enumerate(self._run(word))
        _, (_, _, last) = next(steps)
        self.repeats += again
        for number, (transition, expected, actual) in steps:
            self.repeats += again
            quiet, wrong = expected == last or ledger.hides(expected), expected != actual
            # A repeat would count a real fault many times.
            if clean and not again and ledger.step(transition, exposure, last, expected, actual):
                return Dispute(word[: number + 1], expected, actual, chance=True)
            if wrong and number in doubts:
                doubt = doubts[number] = doubts[number] or _Doubt()
                doubt.expected = expected
                doubt.readings[actual] += 1
                doubt.votes += clean
                if clean and doubt.readings[actual] == 2:
                    doubt.odds = max(self._by_loss(word[: number + 1], actual), UNLIKELY)
                lead = MOST_LEAD if doubt.rebutted else min(LEAD + exposure // 2, MOST_LEAD)
                doubt.confirmed = doubt.votes >= lead
            elif (held := doubts.get(number)) and held.odds < min(1, held.votes / REBUTTAL):
                held.votes, held.rebutted = held.votes - REBUTTAL * held.odds * clean, True
            elif over := doubts.pop(number, None):
                self.outvoted += [Dispute(word[: number + 1], expected, r) for r in over.readings]
            last, exposure, clean = expected, exposure + quiet, clean and not wrong
            if (strays := strays + 1 if wrong else 0) >= MOST_STRAY:
                break
        return None
