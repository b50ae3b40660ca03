"""The known state that queries begin in, and how to get there."""

from collections import Counter
from itertools import compress, count, cycle
from typing import Protocol

from ..trace import RESET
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


def sync_candidates(record: Record) -> list[tuple[int, int]]:
    """Moves and outputs that might serve, the commonest first."""
    counts = Counter(zip(record.moves, record.outputs[1:], strict=True))
    return [
        sign for sign, n in counts.most_common() if sign[0] >= 0 and n >= tuning.FEWEST_SIGHTINGS
    ]
