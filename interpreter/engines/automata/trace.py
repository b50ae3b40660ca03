"""The one record of everything done and sensed, which all learners share."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, replace
from numbers import Number

from ...core.errors import InputError

RESET = -1
SHOWN = 12  # moves in a message

Word = list[int]  # actions by number, or RESET


@dataclass
class Trace:
    """Time i is the moment after i moves. Actions, sensors and sensed values are numbered."""

    actions: tuple[str, ...]
    sensors: tuple[str, ...]
    moves: list[int] = field(default_factory=list)  # moves[i] leads from time i; or RESET
    readings: list[dict[int, int]] = field(default_factory=lambda: [{}])  # [time][sensor]
    values: list[Hashable] = field(default_factory=list)  # what each reading's number stands for
    senses: int = 0
    glitchy: bool = False  # whether the box has been seen to glitch, so that readings may be wrong
    outputs: list[tuple[int, ...]] = field(default_factory=list)  # distinct readings of all sensors
    _outputs: dict[tuple[int, ...], int] = field(default_factory=dict)
    _numbers: dict[tuple[type, Hashable], int] = field(default_factory=dict)

    @property
    def now(self) -> int:
        return len(self.moves)

    def add_move(self, action: int) -> None:
        self.moves.append(action)
        self.readings.append({})

    def add_reading(self, sensor: int, value: Hashable) -> int:
        self.readings[-1][sensor] = number = self.number(sensor, value)
        self.senses += 1
        return number

    def number(self, sensor: int, value: Hashable) -> int:
        key = type(value), value  # with the type, because True == 1
        try:
            number = self._numbers.get(key)
        except TypeError:
            raise self._refusal(
                sensor, value, "is not hashable; give a number, a string or a tuple of them"
            ) from None
        if number is None:
            if _has_nan(value):
                raise self._refusal(
                    sensor, value, "cannot be foretold, as NaN equals nothing; give None for NaN"
                )
            number = self._numbers[key] = len(self.values)
            self.values.append(value)
        return number

    def spelt(self, word: Word) -> str:
        names = [self.actions[move] for move in word if move != RESET]
        if len(names) > SHOWN:
            names[:-SHOWN] = [f"{len(names) - SHOWN:,} moves"]
        return f"[{', '.join(names)}]"

    def shown(self, output: int) -> str:
        return shown([self.values[reading] for reading in self.outputs[output]])

    def copy(self) -> "Trace":
        """One that can go on differently, but numbers its values as this one does."""
        return replace(self, moves=self.moves.copy(), readings=self.readings.copy())

    def extend(self, other: "Trace", since: int) -> None:
        self.moves += other.moves[since:]
        self.readings += other.readings[since + 1 :]

    def erase(self, time: int, sensor: int) -> None:
        """Forget a reading that may be wrong. Moments may share their readings, hence the copy."""
        self.readings[time] = {s: n for s, n in self.readings[time].items() if s != sensor}

    def output(self, readings: tuple[int, ...]) -> int:
        """The number of a reading of all sensors."""
        number = self._outputs.setdefault(readings, len(self.outputs))
        if number == len(self.outputs):
            self.outputs.append(readings)
        return number

    def _refusal(self, sensor: int, value: object, fault: str) -> InputError:
        return InputError(f"sensor {self.sensors[sensor]!r} gave {value!r:.80}, which {fault}")


def _has_nan(value: object) -> bool:
    if isinstance(value, tuple | frozenset):
        return any(map(_has_nan, value))
    return isinstance(value, Number) and bool(value != value)


def shown(values: Sequence[Hashable]) -> str:
    """What the sensors read, for a message."""
    return f"{values[0] if len(values) == 1 else tuple(values)!r:.80}"
