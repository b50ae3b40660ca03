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
        modes, rounds, done, toggles = self.modes, self.rounds, self._done, self._toggles
        mode, turn, actions = modes[-1], rounds[-1], len(toggles)
        for move in self._trace.moves[len(modes) - 1 :]:
            if move == RESET:
                mode = 0
            else:
                mode ^= toggles[move]
                done.add(move)
                if len(done) == actions:
                    turn += 1
                    done.clear()
            modes.append(mode)
            rounds.append(turn)
