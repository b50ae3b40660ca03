"""Telling glitches, which fall anywhere at a low rate, from chance that sits on some transitions.

A glitch is a wrong reply or a lost input. A lost input goes unseen at a step whose output is the
same as the last, and shows later. So each step has an exposure: one, and one more for each such
quiet step before it. Under glitches, no step fails more often for its exposure than the steps that
are not quiet do.
"""

import math
from collections import Counter
from collections.abc import Hashable

MOST_RATE = 0.1  # of glitches in a step; a box that fails more often is one of chance
UNEVEN = 2.5  # wrong replies and lost inputs may both strike, and not quite evenly
SIGMAS = 4.5  # thousands of steps are judged, over and over
MASK = 0.25  # a reading that stands for so many glitches, as a time-out does, hides them too


class Ledger:
    """How often each transition was taken in a run that had been right so far, and failed."""

    def __init__(self) -> None:
        self.exposure: Counter[Hashable] = Counter()
        self.failures: Counter[Hashable] = Counter()
        self.readings: Counter[Hashable] = Counter()  # that were outvoted
        # For steps that are not quiet, by transition and by action.
        self._trials: Counter[tuple[Hashable, Hashable]] = Counter()
        self._failed: Counter[tuple[Hashable, Hashable]] = Counter()

    def step(
        self, transition: tuple[int, int], exposure: int, output: Hashable, quiet: bool
    ) -> None:
        self.exposure[transition] += exposure
        if not quiet:
            self._trials[transition, output] += 1

    def failed(self, transition: tuple[int, int], output: Hashable, reading: Hashable) -> None:
        self.failures[transition] += 1
        self._failed[transition, output] += 1
        self.readings[reading] += 1

    def hides(self, output: Hashable) -> bool:
        return self.readings[output] > MASK * self.readings.total()

    def is_chance(self, transition: tuple[int, int]) -> bool:
        """Whether it fails too often for glitches, going by the steps that fail least."""
        least = bounds(self.failures[transition], self.exposure[transition])[0]
        return least > 0 and (least > MOST_RATE or least > UNEVEN * self._most_rate())

    def _most_rate(self) -> float:
        trials: Counter[Hashable] = Counter()
        failures: Counter[Hashable] = Counter()
        for key, count in self._trials.items():
            if not self.hides(key[1]):
                for group in key, key[0][1]:  # type: ignore[index]
                    trials[group] += count
                    failures[group] += self._failed[key]
        return min((bounds(failures[group], n)[1] for group, n in trials.items()), default=1.0)


def bounds(events: int, trials: int) -> tuple[float, float]:
    """Of a rate, by the square-root transform of a Poisson count."""
    root = math.sqrt(events)
    return max(0.0, root - SIGMAS / 2) ** 2 / trials, (root + 1 + SIGMAS / 2) ** 2 / trials
