"""The one record of everything done and sensed, which all learners share."""

from collections.abc import Hashable
from dataclasses import dataclass, field

from ...core.errors import InputError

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
        try:
            hash(value)
        except TypeError:
            raise InputError(
                f"sensor {self.sensors[sensor]!r} gave a {type(value).__name__}, which is not"
                " hashable; give a number, a string or a tuple"
            ) from None
        # The type is in the key because True == 1. A NaN equals nothing, not even itself.
        key = type(value), "NaN" if value != value else value
        number = self._numbers.setdefault(key, len(self.values))
        if number == len(self.values):
            self.values.append(value)
        self.readings[-1][sensor] = number
        self.senses += 1
        return number
