"""How much work a figure or a proof may take."""

import time


class TooHardError(Exception):
    """One way to an answer is closed. The message says why, as a clause."""


class Clock:
    def __init__(self, seconds: float) -> None:
        self._end = time.monotonic() + seconds

    @property
    def left(self) -> float:
        return max(0.0, self._end - time.monotonic())

    def share(self, fraction: float) -> "Clock":
        """A clock for one stage, so that later stages still have time."""
        return Clock(self.left * fraction)

    def check(self) -> None:
        if time.monotonic() >= self._end:
            raise TooHardError("time ran out")
