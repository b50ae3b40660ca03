"""The one record of everything done and sensed, which all learners share."""

from collections.abc import Hashable
from dataclasses import dataclass, field

RESET = -1


@dataclass
class Trace:
    """Time i is the moment after i moves. Actions, sensors and sensed values are numbered."""

    actions: tuple[str, ...]
    sensors: tuple[str, ...]
    moves: list[int] = field(default_factory=list)  # moves[i] leads from time i; or RESET
    readings: list[dict[int, int]] = field(default_factory=lambda: [{}])  # [time][sensor]
    values: list[Hashable] = field(default_factory=list)  # what each reading's number stands for
    senses: int = 0
    _numbers: dict[tuple[type, Hashable], int] = field(default_factory=dict)

    @property
    def now(self) -> int:
        return len(self.moves)

    def add_move(self, action: int) -> None:
        self.moves.append(action)
        self.readings.append({})

    def add_reading(self, sensor: int, value: Hashable) -> int:
        # The type is in the key because True == 1.
        number = self._numbers.setdefault((type(value), value), len(self.values))
        if number == len(self.values):
            self.values.append(value)
        self.readings[-1][sensor] = number
        self.senses += 1
        return number
