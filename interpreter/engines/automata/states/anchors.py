"""The known state that queries begin in, and how to get there."""

from collections import Counter
from collections.abc import Hashable, Iterator
from itertools import compress, count, cycle, groupby, product
from typing import Protocol

from ..trace import RESET, Word
from . import tuning
from .record import Record


class LostAnchorError(Exception):
    """The same moves from the anchor gave different outputs, or it is too hard to get to."""


class Anchor(Protocol):
    def go(self) -> None: ...

    def starts(self, since: int) -> list[int]:
        """The times, from that one on, at which the box was there."""

    def leads_here(self, move: int, output: int) -> bool: ...


class Reset:
    def __init__(self, record: Record) -> None:
        self._record = record

    def go(self) -> None:
        if self._record.moves[-1:] != [RESET]:
            self._record.run([RESET])

    def starts(self, since: int) -> list[int]:
        first = max(0, since - 1)
        return [*compress(count(first + 1), map(RESET.__eq__, self._record.moves[first:]))]

    def leads_here(self, move: int, output: int) -> bool:
        return False


class SyncMove:
    """One move with one output that seems always to end in the same state, as logging out does.

    It is a homing sequence of one move, used as Rivest and Schapire (1993) use theirs: as a reset.
    """

    def __init__(self, record: Record, move: int, output: int) -> None:
        self._record, self._sign = record, (move, output)
        self._detours = list(range(record.width))  # the one that last worked comes first
        self._tries, self._began, self._searched = 1, record.now, 0

    def go(self) -> None:
        """Try the move, with another action in between, for longer and longer."""
        record, (move, output) = self._record, self._sign
        if record.moves and self.leads_here(record.moves[-1], record.outputs[-1]):
            return
        most = tuning.FIRST_SEARCH + tuning.SEARCH_SHARE * (
            record.now - self._began - self._searched
        )
        while True:
            for detour in self._detours:
                for _, step in zip(range(2 * self._tries), cycle((move, detour)), strict=False):
                    self._searched += 1
                    if self._searched > most:
                        raise LostAnchorError
                    if record.run([step]) == (output,) and step == move:
                        self._detours.sort(key=lambda other: other != detour)
                        return
            self._tries *= 2

    def starts(self, since: int) -> list[int]:
        first = max(0, since - 1)
        steps = zip(self._record.moves[first:], self._record.outputs[first + 1 :], strict=True)
        return [time for time, step in enumerate(steps, first + 1) if step == self._sign]

    def leads_here(self, move: int, output: int) -> bool:
        return (move, output) == self._sign


class SyncRun:
    """One action, so many times that it seems always to end in the same state, as waiting does."""

    def __init__(self, record: Record, times: int, move: int) -> None:
        self._record, self._word = record, [move] * times

    def go(self) -> None:
        if self._record.moves[-len(self._word) :] != self._word:
            self._record.run(self._word)

    def starts(self, since: int) -> list[int]:
        """One for each run, and `since`, which is a start that was given before."""
        starts, time = [since] if since else [], since
        for move, run in groupby(self._record.moves[since:]):
            length = sum(1 for _ in run)
            if move == self._word[0] and length >= len(self._word):
                starts.append(time + length)
            time += length
        return starts

    def leads_here(self, move: int, output: int) -> bool:
        return False


def anchors(record: Record, deep: Word, tried: set[Hashable]) -> Iterator[Anchor]:
    """What might stand in for a reset, once it has taken the `deep` word to tell states apart."""
    end = record.now + tuning.MOST_ON_ANCHORS
    for sign, n in Counter(zip(record.moves, record.outputs[1:], strict=True)).most_common():
        if record.now < end and sign[0] >= 0 and n >= tuning.FEWEST_SIGHTINGS and sign not in tried:
            tried.add(sign)
            yield SyncMove(record, *sign)
    clocks = [move for move, n in Counter(deep).most_common() if 4 * n > len(deep)]
    for run in product(tuning.WAITS, clocks):
        if (wait := ("run", *run)) not in tried:
            tried.add(wait)
            yield SyncRun(record, *run)
