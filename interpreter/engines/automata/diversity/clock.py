"""What the moves alone say about each moment."""

from ..trace import RESET, Trace


class Clock:
    """By time: the mode, and the round. A round ends when every action has been done in it."""

    def __init__(self, trace: Trace, toggles: list[bool]) -> None:
        self._trace = trace
        self._toggles = toggles
        self._done: set[int] = set()
        self.modes = [0]
        self.rounds = [0]

    def catch_up(self) -> None:
        for move in self._trace.moves[len(self.modes) - 1 :]:
            if move != RESET:
                self._done.add(move)
            complete = len(self._done) == len(self._toggles)
            self.modes.append(0 if move == RESET else self.modes[-1] ^ self._toggles[move])
            self.rounds.append(self.rounds[-1] + 1 if complete else self.rounds[-1])
            if complete:
                self._done.clear()
