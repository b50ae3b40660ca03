"""Telling glitches, which fall anywhere at a low rate, from chance that sits on some transitions.

A glitch is a wrong reply or a lost input. A lost input goes unseen at a step whose output is the
same as the last, and shows later. So each step has an exposure: one, and one more for each such
quiet step before it. Under glitches, no step fails more often for its exposure than the steps that
are not quiet do.
"""

import math
from collections import Counter
from collections.abc import Hashable
from typing import NamedTuple, cast

from ...core.environment import Environment, Resettable

MOST_RATE = 0.1  # of glitches in a step; a box that fails more often is one of chance
UNEVEN = 2.5  # wrong replies and lost inputs may both strike, and not quite evenly
SIGMAS = 4.5  # thousands of steps are judged, over and over
FEWEST = 3  # failures of one transition that call for a closer look
MOST_READINGS = 5  # of one sensor at one moment
MASK = 0.25  # a reading that stands for so many glitches, as a time-out does, hides them too

Transition = tuple[int, int]  # a state's number, and a move


class Glitch(NamedTuple):
    """An action's reading that was outvoted, and the one that won if that is known; as text."""

    action: str
    wrong: str
    right: str = ""


class Ledger:
    """How often each transition was taken in a run that had been right so far, and failed."""

    def __init__(self) -> None:
        # By transition and by the scale of the exposure, so that quiet runs do not drown the rest.
        self._exposure: Counter[tuple[Transition, int]] = Counter()
        self._failures: Counter[tuple[Transition, int]] = Counter()
        # For steps that are not quiet, by transition and output.
        self._trials: Counter[tuple[Transition, Hashable]] = Counter()
        self._failed: Counter[tuple[Transition, Hashable]] = Counter()
        self._readings: Counter[Hashable] = Counter()  # that were wrong, and not the last again
        self._masks: set[Hashable] = set()

    def hides(self, output: Hashable) -> bool:
        return output in self._masks

    def step(
        self, transition: Transition, exposure: int, last: Hashable, right: Hashable, seen: Hashable
    ) -> bool:
        """Count it. True if it failed, and does so too often for glitches."""
        quiet = right == last or self.hides(right)
        key = transition, exposure.bit_length()
        self._exposure[key] += exposure
        self._trials[transition, right] += not quiet
        if seen == right:
            return False
        self._failures[key] += 1
        self._failed[transition, right] += not quiet
        self._readings[seen] += seen != last
        often = MASK * self._failures.total()
        self._masks = {reading for reading, count in self._readings.items() if count > often}
        least = bounds(self._failures[key], self._exposure[key])[0]
        looks = self._failures[key].bit_count() <= 2  # ever more seldom, since looking is slow
        return least > MOST_RATE or (least > 0 and looks and least > UNEVEN * self.most_rate())

    @property
    def uneven(self) -> bool:
        """Whether some transition seems to fail too often, though that is not yet certain."""
        trials, failed = self._trials.total(), self._failed.total()
        own: Counter[Transition] = Counter()
        for (transition, _), count in self._failed.items():
            own[transition] += count
        return any(
            bounds(count, self._exposure[key], SIGMAS / 2)[0] * trials
            > UNEVEN * (failed - own[key[0]])
            for key, count in self._failures.items()
            if count >= FEWEST
        )

    def most_rate(self) -> float:
        """Of glitches, going by the transition or the action that fails least."""
        trials: Counter[Hashable] = Counter()
        failures: Counter[Hashable] = Counter()
        for (transition, output), count in self._trials.items():
            for group in (transition, transition[1]) if count and not self.hides(output) else ():
                trials[group] += count
                failures[group] += self._failed[transition, output]
        return min((bounds(failures[group], n)[1] for group, n in trials.items()), default=1.0)


def bounds(events: int, trials: int, sigmas: float = SIGMAS) -> tuple[float, float]:
    """Of a rate, by the square-root transform of a Poisson count."""
    root = math.sqrt(events)
    return max(0.0, root - sigmas / 2) ** 2 / trials, (root + 1 + sigmas / 2) ** 2 / trials


class Rereading:
    """A box whose sensors are read until two readings agree, which sensing does not disturb."""

    def __init__(self, box: Environment) -> None:
        self.actions, self.sensors = box.actions, box.sensors
        self._box, self._last = box, ""
        self.outvoted: list[Glitch] = []
        self.extra = 0  # readings

    def act(self, action: str, /) -> None:
        self._box.act(action)
        self._last = action

    def reset(self) -> None:
        cast(Resettable, self._box).reset()

    def sense(self, sensor: str, /) -> Hashable:
        seen = [self._box.sense(sensor)]
        while (value := self._box.sense(sensor)) not in seen and len(seen) < MOST_READINGS:
            seen.append(value)
        self.extra += len(seen)
        self.outvoted += [Glitch(self._last, repr(v), repr(value)) for v in seen if v != value]
        return value
