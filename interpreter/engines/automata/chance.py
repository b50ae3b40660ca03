"""Telling a box that acts by chance from one that is only complex, without a reset.

Repeat one word, and a deterministic box with n states must fall into a cycle within n rounds.
Readings that keep breaking every earlier pattern show chance, or more states than rounds.
"""

import random

from .learner import DeadEndError
from .probe import Probe

FIRST_LOOK = 8_000  # moves; each later look comes when the trace has doubled
SHARE = 16  # a look costs one move in so many
LONG_RUN = 10_000  # moves, for a word whose readings look irregular
FEWEST_ROUNDS = 200
BREAKS = 6  # in the second half of a run; the bits of a counter make one or two


class ChanceWatch:
    """Looks for chance now and then, while learning drags on."""

    def __init__(self, probe: Probe, rng: random.Random) -> None:
        self._probe, self._rng = probe, rng
        self._due = probe.trace.now + min(FIRST_LOOK, probe.moves_left * 2 // 3)
        self.looked = False

    def look_if_due(self) -> None:
        now = self._probe.trace.now
        if now >= max(self._due, 2 * FEWEST_ROUNDS):
            self.look(max(now, FIRST_LOOK // 2) // SHARE)
            self._due = 2 * now

    def look(self, moves: int) -> None:
        """Spend about so many moves on it. Raises DeadEndError with the evidence, if any."""
        actions = range(len(self._probe.trace.actions))
        words = [[action] for action in actions]
        words += [self._rng.choices(actions, k=length) for length in (2, 3, 5)]
        self._rng.shuffle(words)
        for word in words:
            run = _Run(self._probe, word)
            run.extend(moves // len(words))
            if run.breaks(after=0.25)[0]:
                self._pursue(run)
        self.looked = True

    def _pursue(self, run: "_Run") -> None:
        """Double the run until it settles into a cycle, or is long enough to be evidence."""
        # A lone glitch needs a long calm stretch before it can be dismissed.
        calm = LONG_RUN // 2 if run.glitched() else 0
        while (more := min(run.moves, self._probe.moves_left)) >= len(run.word):
            run.extend(more)
            breaks, _ = run.breaks(after=0.5)
            if run.moves >= calm and not (run.breaks(after=0.125)[0] if calm else breaks):
                return
            if run.moves >= (LONG_RUN if breaks >= BREAKS else 4 * LONG_RUN):
                break
        breaks, sensor = run.breaks(after=0.5)
        if breaks >= BREAKS and run.rounds >= FEWEST_ROUNDS:
            raise DeadEndError("nondeterministic", run.evidence(breaks, sensor))


class _Run:
    """One word, repeated. Each sensor's readings are text, so that `find` can match patterns."""

    def __init__(self, probe: Probe, word: list[int]) -> None:
        self._probe, self.word = probe, word
        self._began = probe.trace.now
        self._texts = [""] * len(probe.trace.sensors)

    @property
    def moves(self) -> int:
        return len(self._texts[0])

    @property
    def rounds(self) -> int:
        return self.moves // len(self.word)

    def extend(self, moves: int) -> None:
        probe, sensors = self._probe, range(len(self._texts))
        rows = []
        for action in self.word * (moves // len(self.word)):
            probe.act(action)
            rows.append([chr(probe.sense(sensor) % 0x110000) for sensor in sensors])
        for sensor in sensors:
            self._texts[sensor] += "".join(row[sensor] for row in rows)

    def breaks(self, after: float) -> tuple[int, int]:
        """The most breaks that a sensor shows after that share of the run, and the sensor."""
        start = int(self.moves * after)
        return max((_breaks(text, start), sensor) for sensor, text in enumerate(self._texts))

    def glitched(self) -> bool:
        """Whether some sensor broke its early pattern, and then went back to it."""
        start = self.moves // 4
        return start >= 12 and any(
            _breaks(text, start) and text[-start * 3 // 4 :] in text[:start] for text in self._texts
        )

    def evidence(self, breaks: int, sensor: int) -> str:
        trace = self._probe.trace
        word = ", ".join(trace.actions[action] for action in self.word)
        return (
            f"From move {self._began:,}, [{word}] was done {self.rounds:,} times in a row, and "
            f"{trace.sensors[sensor]} never fell into a cycle: in the second half it broke with "
            f"every earlier pattern {breaks:,} times. So an action or a reading is random, or "
            f"else the box has over {self.rounds // 2:,} states along those moves alone; "
            "without a reset the two cannot be told apart."
        )


def _breaks(text: str, position: int) -> int:
    """How often the longest match with earlier text ends. A value that is new does not count."""
    count = 0
    while True:
        length, step = 0, 1
        while step:
            end = position + length + step
            if end <= len(text) and text.find(text[position:end], 0, end - 1) >= 0:
                length, step = length + step, step * 2
            else:
                step //= 2
        position += length
        if position >= len(text):
            return count
        count += text.find(text[position], 0, position) >= 0
        position += 1
