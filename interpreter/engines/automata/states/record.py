"""The trace as a Mealy machine's run: each move, and the one output that followed it."""

from collections.abc import Sequence

from ..probe import Probe
from ..trace import RESET, Word

BLIND = -2  # stands for a move after which some sensor was not read

Response = tuple[int, ...]


class Record:
    """`moves[t]` leads from time t to time t + 1, where the sensors show `outputs[t + 1]`."""

    def __init__(self, probe: Probe) -> None:
        self.probe = probe
        self.trace = probe.trace
        self.width = len(self.trace.actions)
        self.moves: Word = []
        self.outputs = [BLIND]
        self.readings = self.trace.outputs  # what each output's number stands for
        self._sensors = range(len(self.trace.sensors))

    @property
    def now(self) -> int:
        return len(self.moves)

    def catch_up(self) -> None:
        """Take in the moves that others made."""
        for sensor in self._sensors:
            self.probe.sense(sensor)
        for time in range(self.now, self.trace.now):
            move, seen = self.trace.moves[time], self.trace.readings[time + 1]
            if len(seen) == len(self._sensors):
                self.outputs.append(self.trace.output(tuple([seen[s] for s in self._sensors])))
                self.moves.append(move)
            else:
                self.outputs.append(BLIND)
                self.moves.append(RESET if move == RESET else BLIND)

    def run(self, word: Sequence[int]) -> Response:
        """Make the moves and resets, read every sensor after each, and return the outputs."""
        outputs = self.probe.run(word)
        self.outputs += outputs
        self.moves += word
        return tuple(outputs)

    def erase(self, time: int) -> None:
        """Forget a reading that may be wrong."""
        self.moves[time - 1] = self.outputs[time] = BLIND

    def word(self, time: int, length: int) -> Word:
        return self.moves[time : time + length]

    def response(self, time: int, length: int) -> Response:
        return tuple(self.outputs[time + 1 : time + 1 + length])

    def parting(self, first: int, second: int, limit: int) -> int:
        """How many like moves it took to tell two moments apart; 0 if `limit` moves did not."""
        moves, outputs = self.moves, self.outputs
        for step in range(min(limit, len(moves) - max(first, second))):
            if not 0 <= moves[first + step] == moves[second + step]:
                break
            if outputs[first + step + 1] != outputs[second + step + 1]:
                return step + 1
        return 0
