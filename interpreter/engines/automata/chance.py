"""Telling a box that acts by chance from one that is only complex, with no reset.

Repeat a word: a deterministic box with n states, or n test classes, falls into a cycle within n
rounds. Readings that keep breaking every earlier pattern show chance, or more states than rounds.
"""

import random

from .learner import DeadEndError
from .probe import Probe

FIRST_LOOK = 4_000  # moves; each later look waits at least until the trace has doubled
SHARE = 12  # a look costs one move in so many
LONG_RUN = 10_000  # moves, for a word whose readings look irregular
FEWEST_ROUNDS = 200
BREAKS = 6  # in the second half of a run; the bits of a counter make one or two
LONGEST_WORD = 20
RARE = 0.01  # breaks for each move; fewer may be wrong readings


class RareBreaksError(DeadEndError):
    """The readings keep breaking their pattern, but seldom."""


class ChanceWatch:
    """Looks for chance now and then, while learning drags on."""

    def __init__(self, probe: Probe, rng: random.Random) -> None:
        self._probe, self._rng = probe, rng
        self._actions = range(len(probe.trace.actions))
        self._due = probe.kept + min(FIRST_LOOK, probe.moves_left // 2)
        self.looked = False

    def look_if_due(self) -> None:
        now = self._probe.kept
        if now >= max(self._due, 2 * FEWEST_ROUNDS):
            self.look(now // SHARE)
            self._due = max(2 * now, now + SHARE // 2 * (self._probe.kept - now))

    def look(self, moves: int) -> None:
        """Spend about so many moves on it. Raises DeadEndError with the evidence, if any."""
        word = self._rng.sample(self._actions, min(LONGEST_WORD, len(self._actions)))
        # Many actions show one that is random; a long run of one shows wrong readings.
        _Run(self._probe, word).examine(max(moves // 4, 8 * len(word)))
        _Run(self._probe, word[:1]).examine(moves * 3 // 4)
        self.looked = True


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
                kind = RareBreaksError if breaks < RARE * moves / 2 else DeadEndError
                raise kind("nondeterministic", self._evidence(breaks, sensor))
            if moves >= 4 * LONG_RUN or not more:
                return
            # A lone glitch is dismissed once it recurs as part of a cycle, or after a long calm.
            glitched = glitched and not self._recurs(short)
            calm = moves >= LONG_RUN // 2 and not self._breaks(after=0.125)[0]
            glitched, irregular = glitched and not calm, breaks > 0

    def _extend(self, rounds: int) -> None:
        outputs = self._probe.trace.outputs
        rows = [outputs[output] for output in self._probe.run(self._word * rounds)]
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
            "without a reset the two cannot be told apart. "
            'To learn the chances, use method="chance".'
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
