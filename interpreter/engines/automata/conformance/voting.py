"""Testing a box that has been seen to glitch: a surprise counts only if it comes again."""

from collections import Counter
from collections.abc import Callable, Iterator
from typing import NamedTuple

from ..glitches import Ledger
from ..protocol import Output
from ..trace import RESET, Word

LEAD = 4  # runs with the same surprise, beyond those without it
MOST_RUNS = 3  # of a long test whose every run is derailed somewhere else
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


class Votes:
    """`run` makes the moves of a word one at a time, for as long as they are asked for."""

    def __init__(self, run: Callable[[Word], Iterator[Step]]) -> None:
        self._run = run
        self.ledger = Ledger()
        self.outvoted: list[Dispute] = []
        self.repeats = 0  # moves that went on making a test again

    def settle(self, word: Word) -> Dispute | None:
        """Run a test that begins with a reset, until each of its readings has once been right."""
        doubts = set(range(1, len(word)))
        surprises: dict[int, Counter[Output]] = {}
        runs = 0
        while doubts:
            first = min(doubts)
            lead = max(surprises.get(first, Counter()).values(), default=0)
            if runs >= MOST_RUNS + (lead > 1) * 4 * LEAD:
                break
            end = max(doubts) if runs < MOST_RUNS else first
            if dispute := self._once(word[: end + 1], doubts, surprises, again=runs > 0):
                return dispute
            runs += 1
        return None

    def _once(
        self, word: Word, doubts: set[int], surprises: dict[int, Counter[Output]], again: bool
    ) -> Dispute | None:
        ledger, last, exposure, strays, clean = self.ledger, None, 1, 0, True
        for number, (transition, expected, actual) in enumerate(self._run(word)):
            self.repeats += again
            if word[number] == RESET:
                last = actual
                continue
            quiet = expected == last or ledger.hides(expected)
            if clean:
                ledger.step(transition, exposure, expected, quiet)
            last, exposure = expected, exposure + quiet
            if expected == actual:
                strays = 0
                if number in doubts:
                    doubts.remove(number)
                    for reading in surprises.pop(number, ()):
                        self.outvoted.append(Dispute(word[: number + 1], expected, reading))
                continue
            if number in doubts:
                votes = surprises.setdefault(number, Counter())
                votes[actual] += 1
                if number == min(doubts) and votes[actual] >= LEAD + exposure // 4:
                    return Dispute(word[: number + 1], expected, actual)
            if clean and not again:  # a repeat would count a real fault many times
                ledger.failed(transition, expected, actual)
                if ledger.is_chance(transition):
                    return Dispute(word[: number + 1], expected, actual, chance=True)
            strays, clean = strays + 1, False
            if strays >= MOST_STRAY:
                break
        return None
