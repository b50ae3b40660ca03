"""The known state that queries begin in, and how to get there."""

import random
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from itertools import compress, count, product
from typing import Protocol

from ..trace import RESET, Word
from . import tuning
from .record import Record, Response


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


class Sign:
    """Moves with outputs that seem always to end in the same state, as logging out does.

    It is a homing sequence with one of its responses, used as Rivest and Schapire (1993) use
    theirs: as a reset. Repeating one of the `ways` leads to it, in about `cost` moves.
    """

    def __init__(
        self,
        record: Record,
        word: Word,
        response: Response,
        ways: list[Word],
        cost: int = 0,
        telling: bool = True,
    ) -> None:
        self._record, self._word, self._response = record, word, [*response]
        self._ways, self._tries, self.cost, self.telling = ways, 1, cost, telling
        self._credit, self._arrived = tuning.FIRST_SEARCH, 0
        self._oldest = record.now - tuning.REMEMBERED
        self.key = (*word, *response)

    def go(self) -> None:
        """Try each way, for longer and longer. The one that worked comes first next time."""
        record = self._record
        since = record.now - (self._arrived or record.now)
        self._credit += tuning.SEARCH_SHARE * (min(since, tuning.TAIL) + self.cost)
        while not self._ends_at(record.now):
            if not any(map(self._works, self._ways)):
                self._tries *= 2
        self._arrived = record.now

    def _works(self, way: Word) -> bool:
        for _ in range(self._tries):
            self._credit -= len(way)
            if self._credit < 0:
                raise LostAnchorError
            self._record.run(way)
            if self._ends_at(self._record.now):
                self._ways.sort(key=way.__ne__)
                return True
        return False

    def _ends_at(self, time: int) -> bool:
        record, began = self._record, time - len(self._word)
        return (
            record.moves[began:time] == self._word
            and record.outputs[began + 1 : time + 1] == self._response
        )

    def starts(self, since: int) -> list[int]:
        """Of those that overlap, the first."""
        starts, since = [], max(since, self._oldest)
        free = since
        alike = map(self._response[-1].__eq__, self._record.outputs[since:])
        for time in compress(count(since), alike):
            if time >= free and self._ends_at(time):
                starts.append(time)
                free = time + len(self._word)
        return starts

    def leads_here(self, move: int, output: int) -> bool:
        return (move, output) == self.key


def anchors(
    record: Record, rng: random.Random, deep: Word, tried: set[Hashable]
) -> Iterator[Anchor]:
    """What might stand in for a reset, once it has taken the `deep` word to tell states apart."""
    for signs in _single_moves(record), _of_cycles(record, rng, deep):
        left = tuning.ON_SIGNS * min(len(deep), tuning.WAIT)
        for sign in signs:
            if sign.key not in tried:
                tried.add(sign.key)
                began = record.now
                yield sign
                left -= min(record.now - began, tuning.FIRST_SEARCH)  # some fail only late
            if left < 0:
                break


def _single_moves(record: Record) -> Iterator[Sign]:
    """The ways to one are those that have led to it since its move was last made, or a detour."""
    seen: defaultdict[tuple[int, int], Counter[tuple[int, ...]]] = defaultdict(Counter)
    first, last = max(0, record.now - tuning.REMEMBERED), dict[int, int]()
    for time, move in enumerate(record.moves[first:], first + 1):
        way = record.moves[max(last.get(move, 0), time - tuning.DEEP) : time]
        if min(way) >= 0:
            seen[move, record.outputs[time]][tuple(way)] += 1
        last[move] = time
    for (move, output), ways in sorted(seen.items(), key=lambda item: -item[1].total()):
        known = [way for way, _ in ways.most_common(tuning.WAYS)]
        detours = [(other, move) for other in range(record.width) if other != move]
        if ways.total() >= tuning.FEWEST_SIGHTINGS:
            every = dict.fromkeys([(move,), *known, *detours])
            yield Sign(record, [move], (output,), [*map(list, every)])


def _of_cycles(record: Record, rng: random.Random, deep: Word) -> Iterator[Sign]:
    """A word that is repeated clears some counts, and takes the others round a cycle.

    The words are the deep word's period, its commonest moves, and all actions in some orders, at
    last with a long wait among them.
    """
    clocks = [move for move, n in Counter(deep).most_common() if 4 * n > len(deep)]
    middle = deep[len(deep) // 4 : -len(deep) // 4]
    periods = [middle[:n] for n in range(2, len(middle) // 2 + 1) if middle[n:] == middle[:-n]]
    orders = [rng.sample(range(record.width), record.width) for _ in range(tuning.ORDERS)]
    circles = {(*order[order.index(0) :], *order[: order.index(0)]) for order in orders}
    short = [*periods[:1], *([clock] for clock in clocks), *map(list, sorted(circles))]
    signs = sorted((s for word in short for s in _in_cycle(record, word)), key=_promise)
    yield from (sign for sign in signs if _promise(sign) < tuning.WAIT)
    for clock, order in product(clocks, orders):
        signs += _in_cycle(record, order[: rng.randint(1, len(order))] + [clock] * tuning.WAIT)
    yield from sorted(signs, key=_promise)


def _promise(sign: Sign) -> int:
    """Less is better. A word that shows nothing of a count seldom clears it."""
    return sign.cost * (1 if sign.telling else tuning.MUTE)


def _in_cycle(record: Record, word: Word) -> Iterator[Sign]:
    """The rarest response in the word's cycle marks a place in it. So do more rounds up to it."""
    half = min(tuning.WAIT, tuning.FIRST_SEARCH // len(word) // 4 + 2)
    seen = [record.run(word) for _ in range(2 * half)]
    rarest, sightings = Counter(seen[half:]).most_common()[-1]
    end = seen.index(rarest, half) + 1
    telling = sightings < half or len({*zip(word, rarest, strict=True)}) > len({*word})
    for rounds in tuning.ROUNDS:
        if rounds <= half and rounds * len(word) <= tuning.TAIL:
            response = tuple(output for each in seen[end - rounds : end] for output in each)
            way = word * (1 + rounds // 8 if sightings == half else 1)
            ways = [way] + [
                [other, *way] for other in range(record.width) if len(word) > tuning.WAIT
            ]
            cost = len(word) * (rounds + half // sightings // 2)
            yield Sign(record, word * rounds, response, ways, cost, telling)
