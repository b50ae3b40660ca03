"""How much work a figure or a proof may take."""

import time

_MOST_ENTRIES = 50_000_000  # in all the states that a search holds: some 400 MB


class TooHardError(Exception):
    """One way to an answer is closed. The message says why, as a clause."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self.end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self.end - time.monotonic())

    def share(self, fraction: float) -> "Clock":
        """A clock for one stage, so that later stages still have time."""
        return Clock(self.left * fraction)

    def check(self) -> None:
        if time.monotonic() >= self.end:
            raise TooHardError("time ran out")


def affordable(count: int, sample: object) -> int:
    """So many states, or fewer if they are as large as the sample and would fill the memory."""
    return min(count, _MOST_ENTRIES // _entries(sample))


def _entries(value: object) -> int:
    if isinstance(value, tuple):
        return 1 + sum(map(_entries, value))
    return 1 + value.bit_length() // 64 if isinstance(value, int) else 1
