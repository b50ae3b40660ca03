"""Telling a box that acts by chance from one that is only complex.

With a reset, the same moves must give the same readings. Without one, repeat a word: a
deterministic box with n states, or n test classes, falls into a cycle within n rounds. Readings
that keep breaking every earlier pattern show chance, or more states than rounds.
"""

import random

from .learner import DeadEndError
from .probe import Probe
from .trace import RESET, Trace

FIRST_LOOK = 4_000  # moves; each later look waits at least until the trace has doubled
SHARE = 12  # a look costs one move in so many
LONG_RUN = 10_000  # moves, for a word whose readings look irregular
FEWEST_ROUNDS = 200
BREAKS = 6  # in the second half of a run; the bits of a counter make one or two
LONGEST_WORD = 20
EPISODE = 50  # moves after a reset
SHOWN = 12  # moves in a message


class ChanceWatch:
    """Looks for chance now and then, while learning drags on."""

    def __init__(self, probe: Probe, rng: random.Random, use_reset: bool) -> None:
        self._probe, self._rng, self._use_reset = probe, rng, use_reset
        self._actions = range(len(probe.trace.actions))
        self._due = probe.moves + min(FIRST_LOOK, probe.moves_left // 2)
        self.looked = False

    def look_if_due(self) -> None:
        now = self._probe.moves
        if now >= max(self._due, 2 * FEWEST_ROUNDS):
            self.look(self._probe.trace.now // SHARE)
            self._due = max(2 * now, now + SHARE // 2 * (self._probe.moves - now))

    def look(self, moves: int) -> None:
        """Spend about so many moves on it. Raises DeadEndError with the evidence, if any."""
        if self._use_reset:
            for _ in range(1 + moves // (2 * EPISODE)):
                began = self._probe.trace.now + 1
                _read_along(self._probe, [RESET, *self._rng.choices(self._actions, k=EPISODE)])
                repeat_from_reset(self._probe, began, self._probe.trace.now)
        else:
            # Many actions show one that is random; a long run of one shows a rare wrong reading.
            word = self._rng.sample(self._actions, min(LONGEST_WORD, len(self._actions)))
            _Run(self._probe, word).examine(max(moves // 4, 8 * len(word)))
            _Run(self._probe, word[:1]).examine(moves * 3 // 4)
        self.looked = True


def repeat_from_reset(probe: Probe, began: int, ended: int) -> None:
    """Reset, and make again the moves that followed a reset. Raises if a reading differs."""
    again = probe.trace.now + 1
    _read_along(probe, [RESET, *probe.trace.moves[began:ended]])
    require_same_readings(probe.trace, began, again, ended - began)


def require_same_readings(trace: Trace, first: int, second: int, length: int) -> None:
    """Both times follow a reset, and so many like moves follow both."""
    for step in range(1, length + 1):
        one, other = trace.readings[first + step], trace.readings[second + step]
        for sensor in (s for s in one if one[s] != other.get(s, one[s])):
            names = [trace.actions[move] for move in trace.moves[first : first + step]]
            if step > SHOWN:
                names[:-SHOWN] = [f"the {step - SHOWN:,} moves from move {first + 1:,} on"]
            raise DeadEndError(
                "nondeterministic",
                f"After a reset and then {', '.join(names)}, {trace.sensors[sensor]} was "
                f"{trace.values[one[sensor]]!r:.80} at move {first + step:,} but "
                f"{trace.values[other[sensor]]!r:.80} at move {second + step:,}. "
                "The box is not deterministic, or its reset does not restore the same state.",
            )


def _read_along(probe: Probe, moves: list[int]) -> list[list[int]]:
    """Every sensor's reading after each move."""
    rows = []
    for move in moves:
        if move == RESET:
            probe.reset()
        else:
            probe.act(move)
        rows.append([probe.sense(sensor) for sensor in range(len(probe.trace.sensors))])
    return rows


class _Run:
    """One word, repeated.

    A text holds one sensor's readings at one place in the word, a letter for each round, so that
    `find` can match patterns. Mixing the places would multiply their periods.
    """

    def __init__(self, probe: Probe, word: list[int]) -> None:
        self._probe, self._word = probe, word
        self._began = probe.trace.now
        self._texts = [[""] * len(word) for _ in probe.trace.sensors]
        self._rounds = 0

    def examine(self, moves: int) -> None:
        """Double the run until it settles into a cycle, or is long enough to be evidence."""
        self._extend(max(1, moves // len(self._word)))
        short, glitched = self._rounds, self._glitched()
        irregular = self._breaks(after=0.25)[0] > 0
        while glitched or irregular:
            more = min(self._rounds, self._probe.moves_left // len(self._word))
            self._extend(more)
            moves, (breaks, sensor) = self._rounds * len(self._word), self._breaks(after=0.5)
            long = moves >= LONG_RUN or (not more and self._rounds >= FEWEST_ROUNDS)
            if long and breaks >= BREAKS:
                raise DeadEndError("nondeterministic", self._evidence(breaks, sensor))
            if moves >= 4 * LONG_RUN or not more:
                return
            # A lone glitch is dismissed once it recurs as part of a cycle, or after a long calm.
            glitched = glitched and not self._recurs(short)
            calm = moves >= LONG_RUN // 2 and not self._breaks(after=0.125)[0]
            glitched, irregular = glitched and not calm, breaks > 0

    def _extend(self, rounds: int) -> None:
        rows = _read_along(self._probe, self._word * rounds)
        for sensor, texts in enumerate(self._texts):
            letters = "".join([chr(row[sensor] % 0x110000) for row in rows])
            texts[:] = [text + letters[place :: len(texts)] for place, text in enumerate(texts)]
        self._rounds += rounds

    def _breaks(self, after: float) -> tuple[int, int]:
        """The most breaks that a sensor shows after that share of the run, and the sensor."""
        start = int(self._rounds * after)
        counts = [sum(_breaks(text, start) for text in texts) for texts in self._texts]
        return max(counts), counts.index(max(counts))

    def _glitched(self) -> bool:
        """Whether some sensor broke its early pattern, and then went back to it."""
        start = self._rounds // 4
        return start >= 25 and any(
            _match(text, start) < len(text) - start and text[-start // 2 :] in text[:start]
            for texts in self._texts
            for text in texts
        )

    def _recurs(self, rounds: int) -> bool:
        start = rounds // 4
        return all(text[start:rounds] in text[rounds:] for texts in self._texts for text in texts)

    def _evidence(self, breaks: int, sensor: int) -> str:
        trace = self._probe.trace
        word = ", ".join(trace.actions[action] for action in self._word)
        return (
            f"From move {self._began:,}, [{word}] was done {self._rounds:,} times in a row, and "
            f"{trace.sensors[sensor]} never fell into a cycle: in the second half it broke with "
            f"every earlier pattern {breaks:,} times. So an action or a reading is random, or "
            f"else the box has over {self._rounds // 2:,} states along those moves alone; "
            "without a reset the two cannot be told apart."
        )


def _breaks(text: str, position: int) -> int:
    """How often the longest match with earlier text ends. A value that is new does not count."""
    count = 0
    while (position := position + _match(text, position)) < len(text):
        count += text.find(text[position], 0, position) >= 0
        position += 1
    return count


def _match(text: str, position: int) -> int:
    """The length of the longest stretch from that position that also begins earlier."""
    length, step = 0, 1
    while step:
        end = position + length + step
        if end <= len(text) and text.find(text[position:end], 0, end - 1) >= 0:
            length, step = length + step, step * 2
        else:
            step //= 2
    return length
